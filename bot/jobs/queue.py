"""Storing and finding jobs. This needs no worker in the process."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions, WorkflowStatus
from sqlalchemy import Engine, create_engine, event, make_url
from sqlalchemy.engine.interfaces import DBAPIConnection

from bot.jobs.model import JOBS, AnyJob, Job, scope_of
from bot.store.database import postgresql_engine, prepare_sqlite, scrub

T = TypeVar("T")

APPLICATION = "hunkwise"
#: DBOS would otherwise derive one from the source, and strand running jobs at every upgrade.
VERSION = "1"
#: Stored with every job. A change to the workflow's steps needs a new name beside this one.
WORKFLOW = "job.v1"
LIVE = "live"
BACKLOG = "backlog"

#: A finished job is what makes a repeated delivery harmless, and GitHub redelivers for 7 days.
_KEPT_FOR = timedelta(days=8)
_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
_WAITING = ["ENQUEUED", "DELAYED"]
_BATCH = 500
_THREADS = 4
#: The name of a job, and of a queue that no worker takes from.
_PROBE = "probe"


class Queue:
    """Raises `SQLAlchemyError` when the database is down, where DBOS itself would wait."""

    def __init__(self, database_url: str, connections: int = 3) -> None:
        url = make_url(database_url)
        #: None on PostgreSQL. On SQLite the jobs have a file, and so a write lock, of their own.
        self.file: Path | None = None
        if url.get_backend_name() == "sqlite":
            self.file = Path(url.database or "").with_name("jobs.db")
            url = url.set(database=str(self.file))
        self.url = url.render_as_string(hide_password=False)
        self.engine = (
            _sqlite_engine(self.url) if self.file else _postgresql_engine(self.url, connections)
        )
        self._client = DBOSClient(
            system_database_engine=self.engine,
            application_name=APPLICATION,
            serializer=DBOSPortableJSONSerializer(),
            retry_connection_errors=False,
            lazy=True,
        )
        # Threads of its own, so that no scan can keep a webhook waiting for one.
        self._threads = ThreadPoolExecutor(_THREADS, thread_name_prefix="queue")
        #: Told the name of a queue that has just been given a job.
        self.wake: Callable[[str], None] | None = None

    def migrate(self) -> None:
        DBOS.migrate(self.url)

    def register(self, slots: int) -> None:
        """One installation gets at most half of a worker, and the backlog takes none of that."""
        register = self._client.register_queue
        share = max(slots // 2, 1)
        register(
            LIVE,
            worker_concurrency=slots,
            partition_worker_concurrency=share,
            polling_interval_sec=0.1,
        )
        register(
            BACKLOG, worker_concurrency=1, partition_worker_concurrency=1, polling_interval_sec=0.5
        )

    async def put(self, job: Job, delay: float = 0) -> None:
        """Store a job for good. If it is already there, finished or not, nothing changes."""
        delay = delay or job.delay
        name = BACKLOG if job.in_backlog else LIVE
        options = EnqueueOptions(
            workflow_name=WORKFLOW,
            workflow_id=job.id,
            app_version=VERSION,
            queue_name=name,
            queue_partition_key=str(job.installation),
        )
        if delay:
            options["delay_seconds"] = delay
        await self._call(self._client.enqueue, options, job.model_dump(mode="json"))
        if self.wake and not delay:
            self.wake(name)

    async def probe(self) -> None:
        """Raise unless a job could be stored now."""
        options = EnqueueOptions(workflow_name=_PROBE, workflow_id=_PROBE, queue_name=_PROBE)
        await self._call(self._client.enqueue, options)
        await self._call(self._client.delete_workflows, [_PROBE])

    async def job(self, job_id: str) -> AnyJob | None:
        listing = partial(self._client.list_workflows, workflow_ids=[job_id], load_output=False)
        found = await self._call(listing)
        stored = found[0].input if found else None
        return JOBS.validate_python(stored["args"][0]) if stored else None

    async def cancel(self, job_id: str) -> None:
        await self._call(self._client.cancel_workflow, job_id)

    async def taken_by(self, worker: str) -> set[str]:
        return {job.workflow_id for job in await self._list(status="PENDING", executor_id=worker)}

    async def failed(self) -> set[str]:
        """The ids of the jobs that ended in an error of the queue's. A job handles its own."""
        return {job.workflow_id for job in await self._list(status="ERROR")}

    async def repositories(self, installation: int) -> set[int]:
        """The ids of an installation's repositories that have jobs, in any state."""
        found = await self._list(workflow_id_prefix=scope_of(installation))
        parts = {job.workflow_id.split("/")[1] for job in found}
        return {int(part) for part in parts if part.isdigit()}

    async def newest_in(self, scope: str, within: timedelta | None = None) -> str | None:
        """The id of the job that was stored last."""
        since = _ago(within) if within else None
        found = await self._list(
            workflow_id_prefix=scope, start_time=since, sort_desc=True, limit=1
        )
        return found[0].workflow_id if found else None

    async def first_in_line(self, scope: str) -> str | None:
        """The id of the oldest unfinished job, taking live work before the backlog."""
        found = await self._list(workflow_id_prefix=scope, status=["PENDING", *_WAITING])
        found.sort(key=lambda job: job.queue_name == BACKLOG)
        return found[0].workflow_id if found else None

    async def busy_workers(self) -> set[str]:
        return {job.executor_id for job in await self._list(status="PENDING") if job.executor_id}

    async def count_waiting(self, at_most: int) -> int:
        return len(await self._list(status=_WAITING, limit=at_most))

    async def delete(self, scope: str) -> None:
        """Delete jobs in any state. One that is running stops before its next write."""
        await self._delete(workflow_id_prefix=scope)
        await self._call(scrub, self.engine)

    async def delete_finished(self, scope: str) -> None:
        await self._delete(workflow_id_prefix=scope, status=_FINISHED)

    async def prune(self) -> None:
        await self._delete(status=_FINISHED, end_time=_ago(_KEPT_FOR))

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._client.destroy()
        self.engine.dispose()

    async def _delete(self, **filters: Any) -> None:
        while found := await self._list(limit=_BATCH, **filters):
            await self._call(self._client.delete_workflows, [job.workflow_id for job in found])

    async def _list(self, **filters: Any) -> list[WorkflowStatus]:
        listing = self._client.list_workflows
        return await self._call(partial(listing, load_input=False, load_output=False, **filters))

    async def _call(self, function: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, function, *arguments)


def _ago(time: timedelta) -> str:
    return (datetime.now(UTC) - time).isoformat()


def _postgresql_engine(url: str, connections: int) -> Engine:
    """Shared with the worker. Its limits leave time to refuse a webhook within GitHub's 10 s."""
    engine = postgresql_engine(url, connections, silent_seconds=5)
    event.listen(engine, "connect", _prepare_postgresql)
    return engine


def _prepare_postgresql(connection: DBAPIConnection, _record: object) -> None:
    """As DBOS does on its own engines, so that a frozen worker holds no lock for long."""
    connection.cursor().execute("SET idle_in_transaction_session_timeout = '60s'")
    connection.commit()


def _sqlite_engine(url: str) -> Engine:
    """One connection, shared with the worker: taking turns beats sleeping on SQLite's lock."""
    engine = create_engine(
        url, connect_args={"timeout": 30}, hide_parameters=True, pool_size=1, max_overflow=0
    )
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, record: object) -> None:
    prepare_sqlite(connection, record)
    # DBOS sets these two on its own engines, and relies on them.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.isolation_level = "IMMEDIATE"
