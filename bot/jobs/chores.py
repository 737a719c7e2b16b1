"""Work that a process repeats in the background for as long as it lives."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy.exc import SQLAlchemyError

from bot.github.errors import GitHubError

log = logging.getLogger(__name__)


class Chore(NamedTuple):
    name: str
    #: The pause after each time.
    seconds: float
    do: Callable[[], Awaitable[object]]


@contextmanager
def repeating(*chores: Chore) -> Iterator[None]:
    """Each starts at once, and outlives its own failures."""
    tasks = [asyncio.create_task(_repeat(chore)) for chore in chores]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()


async def _repeat(chore: Chore) -> None:
    while True:
        try:
            await chore.do()
        except Exception as error:
            expected = isinstance(error, GitHubError | SQLAlchemyError)
            reason = str(getattr(error, "orig", error))
            log.warning("%s failed", chore.name, extra={"reason": reason}, exc_info=not expected)
        await asyncio.sleep(chore.seconds)
