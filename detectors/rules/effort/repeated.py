"""The same edit, over and over."""

from collections.abc import Iterator

from detectors.fact_kind import Observation, fact_kind
from detectors.files.text import quote
from detectors.guide.reading_time import (
    REPEATED_IN,
    repeated_edits,
)
from detectors.model import Plural, Severity, Vector
from detectors.repo import Repo
from detectors.rule import Example


def _jobs(retries: int, number: int) -> dict[str, str]:
    return {f"jobs/job_{n}.py": f"queue.retry({retries}, job={n})\n" for n in range(2, number + 1)}


def _retries(number: int, lines: list[int]) -> Example:
    before, after = "queue.retry(3, job=1)\n", "queue.retry(5, job=1)\n"
    return Example("jobs/job_1.py", after, lines, before, _jobs(3, number), also=_jobs(5, number))


@fact_kind(
    id="repeated-edit",
    vector=Vector.REVIEW_EFFORT,
    level=Severity.LOW,
    summary=f"The same edit in {REPEATED_IN} or more files.",
    why="Whoever has read one has read them all, so it counts once to the size.",
    plural=Plural(
        f"{{count}} edits each recur in {REPEATED_IN} or more files, so read one of each: "
        "{subjects}.",
        "Is each right in every file, and was none missed?",
    ),
    exceptions=["new and deleted files", "edits of more than 12 lines, which are copies"],
    shows=[_retries(REPEATED_IN, [1])],
    omits=[_retries(REPEATED_IN - 1, [])],
)
def repeated_edit(repo: Repo) -> Iterator[Observation]:
    for (gone, come), files in repeated_edits(repo).items():
        path, line = next(iter(files.items()))
        edit = _told(gone, come)
        # More files may have it as part of a larger edit.
        yield Observation(
            f"The same edit is in at least {len(files):,} files, so read one: {edit}.",
            "Is it right in every file, and was none missed?",
            path,
            line,
            subject=edit,
        )


def _told(gone: str, come: str) -> str:
    old, new = quote(gone, 40), quote(come, 40)
    if gone == come:
        return f"{old} moves within the file"
    if gone and come:
        return f"{old} becomes {new}"
    return f"{old} is removed" if gone else f"{new} is added"
