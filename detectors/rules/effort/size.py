"""How much there is to read."""

from collections import Counter
from collections.abc import Collection, Iterator

from detectors.fact_kind import Observation, fact_kind
from detectors.files.paths import folder_of
from detectors.files.text import count
from detectors.guide.reading_time import (
    ReadingTime,
    reading_time,
)
from detectors.model import Gap, Material, Plural, Severity, Vector
from detectors.packages.homes import package_of
from detectors.repo import Repo
from detectors.rule import Example
from detectors.rules.effort.questions import size_question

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
    question, path, line = size_question(repo, time, is_too_large=level is Severity.HIGH)
    yield Observation(_message(time, len(code), packages), question, path, line, level=level)


def _message(time: ReadingTime, files: int, packages: int) -> str:
    lines: Counter[Material] = Counter()
    for each in time.lines.values():
        lines.update(each)
    if not lines:
        if time.unmeasured:
            return "Its size is not known."
        return (
            f"{count(time.moved, 'line')} only moved." if time.moved else "No line needs reading."
        )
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
    is_spread = len({folder_of(path) for path in paths}) > 1
    return len({package_of(repo, path) for path in paths} - {None}) if is_spread else 0
