"""The least coverage that a project accepts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.files.paths import PathKind, is_kind
from detectors.files.text import quote
from detectors.model import Category, Role, Side, Span, Status, Tier
from detectors.repo import Repo
from detectors.rule import Example, Hit, repo_rule

_NUMBER = r"""["']?(?:[ =:(>]|BigDecimal\()+["']?(\d{1,3}(?:\.\d+)?)(?![\w.])"""
#: A name that means a floor in any file that speaks of coverage.
_ANYWHERE = (
    r"(?i)((?:cov-)?fail[-_]under(?:-\w+)?|min(?:imum)?[-_]?coverage\w*|coverage[-_]?(?:threshold|min)\w*"
    r"|(?<=p:)Threshold)"
)
#: A name that means one only shortly after one of the words that follow it here.
_MEASURES = r"\b(lines?|branch(?:es)?|functions|statements|target|minimum|minValue|minBound|total)"
_OPENER = re.compile(r"(?i)threshold|check-?coverage|minimum_coverage|jacoco|kover|status:|\"nyc\"")
_REACH = 25
_FLOOR = "[tool.coverage.report]\nfail_under = {}\n"


class Floor(NamedTuple):
    line: int
    name: str
    value: str


@fact(Floor, where=lambda language: language.kind != "prose")
def _floors(file: Facts) -> Iterator[Floor]:
    is_own = is_kind(file.path, PathKind.COVERAGE_SETTINGS)
    kinds = PathKind.SETTINGS | PathKind.COMMANDS | PathKind.TOOLING
    may_hold = is_kind(file.path, kinds) or file.path.endswith(("_helper.rb", "conf.js", "proj"))
    if not is_own and not (may_hold and file.lexicon.possible(["cov", "jacoco"], any_case=True)):
        return
    opened = 0 if is_own else -_REACH
    for number, line in enumerate(file.lines, 1):
        if line.lstrip().startswith(("#", "//")):
            continue
        opened = number if _OPENER.search(line) else opened
        names = (_ANYWHERE, _MEASURES) if number - opened < _REACH else (_ANYWHERE,)
        for match in (each for name in names for each in re.finditer(name + _NUMBER, line)):
            yield Floor(number, match[1], match[2])


@repo_rule(
    id="lowered-coverage",
    category=Category.WEAKENED_SAFEGUARD,
    tier=Tier.PROMPT,
    requires=(Floor,),
    requires_base=(Floor,),
    summary="The project's minimum test coverage is lowered or removed.",
    exceptions=["a minimum that only moves to another file"],
    question="Which code goes untested, and when does the minimum go back up?",
    why="A minimum that is lowered whenever it is missed protects nothing.",
    flags=[Example("pyproject.toml", _FLOOR.format(70), [2], base=_FLOOR.format(90))],
    allows=[Example("pyproject.toml", _FLOOR.format(95), base=_FLOOR.format(90))],
)
def lowered_coverage(repo: Repo) -> Iterator[Hit]:
    files = [file for file in repo.files.values() if not is_kind(file.path, PathKind.FIXTURE)]
    sets_another = any(
        file.lines.edit_at(floor.line)
        for file in files
        for floor in file.facts.get((Side.HEAD, Floor), ())
    )
    for file in files:
        if file.change.status is Status.DELETED or file.role in (Role.EXAMPLE, Role.DOCS):
            continue
        old, new = (_by_name(file.facts.get((side, Floor), ())) for side in (Side.BASE, Side.HEAD))
        hits = []
        for name, floors in old.items():
            if len(floors) == len(new[name]):
                pairs = zip(_unlike(floors, new[name]), _unlike(new[name], floors), strict=True)
                for before, now in pairs:
                    if float(now.value) < float(before.value):
                        hits.append((now.line, name, f"falls from {before.value} to {now.value}"))
            elif not new[name] and not sets_another and float(floors[0].value):
                line = file.lines.to_head(floors[0].line)
                hits.append((line, name, f"was {floors[0].value}, and is removed"))
        for line, name, what in sorted(hits)[:1]:
            message = f"The coverage floor {quote(name)} {what}."
            yield Hit(Span(line, line), message, key=name, path=file.path)


def _unlike(floors: list[Floor], others: list[Floor]) -> Iterator[Floor]:
    """Those whose value the other side lacks, so that a new order lowers nothing."""
    shared = Counter(each.value for each in others)
    for floor in floors:
        shared[floor.value] -= 1
        if shared[floor.value] < 0:
            yield floor


def _by_name(floors: tuple[Floor, ...]) -> dict[str, list[Floor]]:
    found = defaultdict(list)
    for floor in floors:
        found[floor.name].append(floor)
    return found
