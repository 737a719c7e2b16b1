"""What every server process opens, and how it starts and stops."""

import asyncio
import logging
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from dbos import error as dbos_error
from sqlalchemy.exc import SQLAlchemyError

from bot.errors import InputError
from bot.jobs.queue import Queue
from bot.server import logs, metrics
from bot.server.credentials import Credentials
from bot.server.platform import warn_if_fleeting
from bot.server.settings import Settings, misspelt
from bot.store import Store
from bot.store.database import database_url

log = logging.getLogger(__name__)

#: Platforms send SIGKILL 30 s after SIGTERM.
_EXIT_SECONDS = 23


@dataclass(frozen=True, slots=True)
class Services:
    settings: Settings
    credentials: Credentials
    store: Store
    queue: Queue

    @property
    def public_url(self) -> str:
        return self.settings.public_url or self.credentials.public_url

    @property
    def link_secret(self) -> str:
        return self.settings.link_secret or self.credentials.webhook_secret


def begin() -> Settings:
    settings = Settings.load()
    logs.configure(settings.log_format, settings.log_level)
    for sentence in misspelt():
        log.warning(sentence)
    return settings


@contextmanager
def open_services(settings: Settings, credentials: Credentials) -> Iterator[Services]:
    url = database_url(settings.database_url, settings.data_dir)
    warn_if_fleeting(url)
    for_history = settings.database_connections * 2 // 5
    for_jobs = settings.database_connections - for_history
    with closing(Store(url, for_history)) as store, closing(Queue(url, for_jobs)) as queue:
        try:
            store.migrate()
            queue.migrate()
        except (SQLAlchemyError, dbos_error.DBOSException) as error:
            setting = "DATABASE_URL" if settings.database_url else "HUNKWISE_DATA_DIR"
            cause = logs.redact(" ".join(str(getattr(error, "orig", error)).split()))
            raise InputError(f"{setting}: cannot open the database: {cause}") from None
        if settings.metrics_port:
            metrics.expose(settings.host, settings.metrics_port)
        yield Services(settings, credentials, store, queue)


def stop_signal() -> asyncio.Event:
    """Set by SIGTERM or SIGINT. From then on, the process has `_EXIT_SECONDS` to live."""
    stop = asyncio.Event()

    def on_signal() -> None:
        log.info("stopping")
        stop.set()
        # A thread that waits for a dead database would keep the interpreter from exiting.
        # Nothing is lost by ending it: whatever was acknowledged is stored.
        deadline = threading.Timer(_EXIT_SECONDS, os._exit, [0])
        deadline.daemon = True
        deadline.start()

    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, on_signal)
    return stop
