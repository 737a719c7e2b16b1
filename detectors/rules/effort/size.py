"""How much there is to read, and which of it is the same edit over again."""

from collections import Counter
from collections.abc import Collection, Iterator

from detectors.fact_kind import Observation, fact_kind
from detectors.files.paths import folder_of, folders_above
from detectors.files.text import count, quote
from detectors.guide.reading_time import (
    REPEATED_IN,
    ReadingTime,
    minutes_for,
    reading_time,
    repeated_edits,
)
from detectors.model import Found, Gap, Material, Plural, Severity, Side, Status, Vector
from detectors.packages.kinds import kind_of
from detectors.repo import Repo
from detectors.rule import Example

_MEDIUM_FROM, _HIGH_FROM = 15, 60
_RATES = ", ".join(f"{material.rate} {material.label}" for material in Material)


@fact_kind(
    id="size",
    vector=Vector.REVIEW_EFFORT,
    level=Severity.LOW,
    levels=f"medium from {_MEDIUM_FROM} minutes, and high from {_HIGH_FROM}",
    weight=1,
    summary="How many lines there are to read, in how many packages, and how long that takes.",
    why=(
        "Attention runs out after about an hour, so a larger change is better split. "
        f"The estimate takes these lines a minute: {_RATES}."
    ),
    plural=Plural("{count} parts to read: {subjects}.", "Which needs the closest reading?"),
    exceptions=[
        "blank, moved, formatted, generated and excluded lines",
        "all but the first of a repeated edit",
        "all but 200 lines of a deleted file, or of a file of data",
    ],
    shows=[Example("shop/tax.py", "def tax(net):\n    return net * 0.2\n", [1])],
    omits=[],
)
def size(repo: Repo) -> Iterator[Observation | Gap]:
    time = reading_time(repo)
    yield from (Gap(path, "its changed lines could not be counted") for path in time.unmeasured)
    minutes = round(time.minutes)
    level = Severity.LOW if minutes < _MEDIUM_FROM else Severity.MEDIUM
    level = Severity.HIGH if minutes >= _HIGH_FROM else level
    code = [path for path, lines in time.lines.items() if lines[Material.CODE]]
    packages = _packages(repo, code)
    question, path, line = _question(repo, time, level)
    yield Observation(_message(time, len(code), packages), question, path, line, level=level)


def _message(time: ReadingTime, files: int, packages: int) -> str:
    lines: Counter[Material] = Counter()
    for each in time.lines.values():
        lines.update(each)
    if not lines:
        return "No line needs reading." if not time.unmeasured else "Its size is not known."
    code = lines.pop(Material.CODE, 0)
    rest = [(material, lines[material]) for material in Material if lines[material]]
    parts = [f"{number:,} {material.label}" for material, number in rest]
    if code:
        spread = f" of {packages} packages" if packages > 1 else ""
        parts.insert(0, f"{count(code, 'line')} of code in {count(files, 'file')}{spread}")
    else:
        parts[0] = f"{count(rest[0][1], 'line')} {rest[0][0].label}"
    moved = f" Another {count(time.moved, 'line')} only moved." if time.moved >= 20 else ""
    minutes = round(time.minutes)
    duration = f"About {count(minutes, 'minute')}" if minutes else "Under a minute"
    return f"{duration} to read: {', '.join(parts)}.{moved}"


def _packages(repo: Repo, paths: Collection[str]) -> int:
    """How many manifests' folders hold some files; 0 where that is not known."""
    folders = {folder_of(path) for path in paths}
    listing = repo.paths(Side.HEAD) if len(folders) > 1 else None
    if not isinstance(listing, Found):
        return 0
    above = {folder for path in paths for folder in folders_above(path)}
    manifests = ((folder_of(p), kind_of(p)) for p in listing.value if folder_of(p) in above)
    homes = {folder for folder, kind in manifests if kind and not kind.is_loose}
    return len({next((f for f in folders_above(p) if f in homes), None) for p in paths} - {None})


def _question(repo: Repo, time: ReadingTime, level: Severity) -> tuple[str, str, int]:
    """About the part of the change that asks most, with its place."""
    efforts = {p: f.effort for p, f in repo.files.items() if f.effort and p in time.lines}
    if not time.lines:
        return "Was it meant to leave every line of source as it was?", "", 0
    if efforts:
        path = min(efforts, key=lambda p: (-efforts[p].weight, p))
        line, functions = efforts[path].line, efforts[path].functions
    else:
        path = min(time.lines, key=lambda p: (-minutes_for(time.lines[p]), p))
        file = repo.files.get(path)
        line, functions = file.rewrites[0].line if file else 0, ()
    name = quote(path.rpartition("/")[2])
    status = next(change.status for change in repo.changes if change.path == path)
    if status is Status.DELETED:
        return f"Does anything still need {name}?", path, 0
    if level is Severity.HIGH and len(time.lines) > 1:
        return f"Can it be split, so that {name} is reviewed in a smaller change?", path, line
    part = f"{quote(functions[0])} in {name}" if functions else name
    if status is Status.ADDED:
        return f"Does the new {part} do what the change sets out to do?", path, line
    return f"Is what changes in {part} all intended?", path, line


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
        old, new = quote(gone, 40), quote(come, 40)
        edit = f"{old} becomes {new}" if gone and come else f"{old} is removed"
        edit = edit if gone else f"{new} is added"
        yield Observation(
            f"The same edit is in {len(files):,} files, so read one: {edit}.",
            f"Is it right in all {len(files):,}, and was none missed?",
            path,
            line,
            subject=edit,
        )
