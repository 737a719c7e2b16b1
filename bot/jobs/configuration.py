"""The configuration that a job works under: today's files, or the last that could be read."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from bot.config import Loaded, load
from bot.github import config_files
from bot.jobs.attempt import Attempt
from bot.jobs.model import RepositoryJob
from detectors.model import Absent, Answer, Found, Unknown

#: The owner's file and the repository's own. None is one that does not exist.
Contents = Sequence[bytes | None]


async def load_config(attempt: Attempt[RepositoryJob], *, must_read: bool) -> Loaded:
    """With `must_read`, GitHub's failure to give a file raises, so that the job is tried again."""
    job, configs = attempt.job, attempt.store.configs
    last = await asyncio.to_thread(configs.last, job.repository.id)
    files = await config_files.fetch(attempt.gh, job.repository, last, must_read=must_read)
    labels = config_files.labels(job.repository)
    # In a thread, since it compiles the custom rules.
    loaded, to_keep = await asyncio.to_thread(settle, labels, files, last)
    if to_keep is not None and to_keep != last:
        await asyncio.to_thread(configs.keep, job.pull(0), to_keep, job.accepted_at)
    return loaded


def settle(
    labels: Sequence[str], files: Sequence[Answer[bytes]], last: Contents | None
) -> tuple[Loaded, Contents | None]:
    """What applies, and the contents to remember: None unless they give a `fail_on`.

    A file that cannot be fetched or parsed is replaced by its `last` version, whole: a severity
    or a custom rule holds the gate as much as `fail_on` does.
    """
    given = [_content(file) for file in files]
    today = _load(labels, given)
    known = [content for content in given if not isinstance(content, Unknown)]
    if last is None:
        return today, None if today.gate_problem or known != given else tuple(known)
    contents = tuple(
        old if label in today.unread or isinstance(new, Unknown) else new
        for label, new, old in zip(labels, given, last, strict=True)
    )
    loaded = today
    if today.unread:
        notes = (f"For {label}, what was last read applies." for label in today.unread)
        loaded = _load(labels, contents)._replace(problems=(*today.problems, *notes))
    if not loaded.gate_problem:
        return loaded, contents
    before = _load(labels, last)
    if before.gate_problem:
        return loaded, None
    fail_on = before.config.fail_on
    note = f"The last `fail_on` that was read applies: `{(fail_on or 'never').lower()}`."
    return Loaded(replace(loaded.config, fail_on=fail_on), (*loaded.problems, note)), None


def _content(file: Answer[bytes]) -> bytes | Unknown | None:
    return file.value if isinstance(file, Found) else None if isinstance(file, Absent) else file


def _load(labels: Sequence[str], contents: Sequence[bytes | Unknown | None]) -> Loaded:
    files = zip(labels, contents, strict=True)
    return load([(label, content) for label, content in files if content is not None])
