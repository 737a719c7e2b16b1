"""`hunkwise worker`: run jobs from the queue until told to stop."""

import asyncio
import fcntl
import logging
import socket
import uuid
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer
from sqlalchemy.exc import SQLAlchemyError

from bot.errors import InputError
from bot.github.auth import App
from bot.github.client import new_session
from bot.github.downloads import Downloads
from bot.jobs import upkeep, workflow
from bot.jobs.attempt import Tools
from bot.jobs.chores import repeating
from bot.jobs.queue import APPLICATION, VERSION
from bot.registries import Registries
from bot.scan.pool import Pool
from bot.server.services import Services, begin, open_services, stop_signal
from bot.server.settings import Settings

log = logging.getLogger(__name__)

#: How long running jobs get to finish. What is left is run again by the next worker.
_DRAIN_SECONDS = 18


def work() -> int:
    asyncio.run(_work(begin()))
    return 0


async def _work(settings: Settings) -> None:
    credentials = settings.credentials()
    if credentials is None:
        raise InputError(
            "Missing setting: GITHUB_APP_ID, GITHUB_PRIVATE_KEY and GITHUB_WEBHOOK_SECRET. "
            "Set them, or run `hunkwise serve` to register the App."
        )
    stop = stop_signal()
    with open_services(settings, credentials) as services:
        async with working(services):
            await stop.wait()


@asynccontextmanager
async def working(services: Services) -> AsyncIterator[None]:
    """Run jobs on this event loop for the length of the block, then drain."""
    settings = services.settings
    async with AsyncExitStack() as stack:
        name = stack.enter_context(_name(services.queue.file))
        session = await stack.enter_async_context(new_session())
        pool = stack.enter_context(closing(Pool(settings.parsers)))
        pool.warm()
        app = App(session, settings.github_api_url, services.credentials)
        tools = Tools(services, app, pool, _registries(settings), Downloads())
        stack.enter_context(_present(tools, name))
        running: set[str] = set()
        await stack.enter_async_context(_launched(tools, name, running))
        stack.enter_context(repeating(*upkeep.housework(tools, name, running)))
        log.info("working", extra={"worker": name, "jobs": settings.jobs})
        yield


def _registries(settings: Settings) -> Registries | None:
    if settings.offline:
        return None
    return Registries(settings.python_index, settings.npm_registry, settings.deps_dev_url)


@contextmanager
def _name(sqlite_file: Path | None) -> Iterator[str]:
    """On SQLite the one worker keeps its name, and so resumes its own jobs the moment it starts."""
    if sqlite_file is None:
        yield f"{socket.gethostname()}-{uuid.uuid4().hex[:8]}"
        return
    with sqlite_file.with_suffix(".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                f"Another worker is using {sqlite_file}, and SQLite allows only one. Start the "
                "server with --no-worker, or set DATABASE_URL to PostgreSQL."
            ) from None
        yield "sqlite"


@contextmanager
def _present(tools: Tools, name: str) -> Iterator[None]:
    """The heartbeat starts before the first job is taken, and outlasts the drain."""
    workers = tools.services.store.workers
    workers.beat(name)
    with ThreadPoolExecutor(1) as thread, repeating(upkeep.heartbeat(tools, name, thread)):
        yield
    with suppress(SQLAlchemyError):  # Its silence then tells the others.
        workers.leave(name)


@asynccontextmanager
async def _launched(tools: Tools, name: str, running: set[str]) -> AsyncIterator[None]:
    queue, slots = tools.services.queue, tools.services.settings.jobs
    config = DBOSConfig(
        name=APPLICATION,
        application_version=VERSION,
        executor_id=name,
        serializer=DBOSPortableJSONSerializer(),
        system_database_url=queue.url,
        log_level="WARNING",
        system_database_engine=queue.engine,
        # It would hold a connection, to hear of messages and events, which no job sends.
        use_listen_notify=False,
    )
    DBOS(config=config)
    workflow.register(tools, running)
    await asyncio.to_thread(queue.register, slots)
    DBOS.launch()
    queue.wake = DBOS.wake_queue
    try:
        yield
    finally:
        queue.wake = None
        # DBOS has made its own threads the loop's default, and is about to shut them down.
        with ThreadPoolExecutor(1) as thread:
            await asyncio.wrap_future(
                thread.submit(DBOS.destroy, workflow_completion_timeout_sec=_DRAIN_SECONDS)
            )
