"""A second definition, key or case of one name."""

from collections.abc import Iterator

from detectors.examination import FileSide
from detectors.facts.repeats import Repeat, Repeated, can_shadow
from detectors.files.paths import is_specimen
from detectors.files.text import quote
from detectors.model import Category, Found, Role, Tier
from detectors.repo import Repo
from detectors.rule import Cause, Example, Hit, side_rule
from detectors.symbols.waivers import Check, is_waived

_EXCEPTIONS = [
    "fixtures, project templates, and TypeScript, whose compiler refuses them",
    "a line on which the repository had already switched that check off",
]
_TOTAL = "def test_total():\n    assert total([2]) == 2\n"


@side_rule(
    id="shadowed-definition",
    category=Category.SHADOWED_DEFINITION,
    tier=Tier.PROMPT,
    requires=(Repeat,),
    where=lambda language: language.kind == "code" and can_shadow(language),
    summary="A second function, method, class or test that silently replaces the first.",
    question="Which of the two is meant, or does one need another name?",
    why="The language keeps only the last. The other is dead code, or a test that never runs.",
    exceptions=[
        "overloads, accessors, and a first definition that a decorator may have registered",
        "definitions in different branches, and a first one that is used before the second",
        *_EXCEPTIONS,
    ],
    flags=[
        Example("test_a.py", f"{_TOTAL}\n\n{_TOTAL.replace('2', '3')}", [5], base=_TOTAL),
        Example("a.js", "class Timer {\n  reset() {}\n  reset(laps) {}\n}\n", [3]),
    ],
    allows=[Example("a.rb", "def total; 1; end\nalias net total\ndef total; net + 1; end\n")],
)
def shadowed_definition(repo: Repo, file: FileSide) -> Iterator[Hit]:
    return _hits(repo, file, Repeated.DEFINITION)


@side_rule(
    id="repeated-key",
    category=Category.SHADOWED_DEFINITION,
    tier=Tier.PROMPT,
    requires=(Repeat,),
    crowd=5,
    summary="A key or a `case` that appears twice in one literal, settings file or `switch`.",
    question="Which of the two is meant?",
    why="Only one of them has any effect, and whoever edits the other will wonder why.",
    exceptions=[
        "a getter with its setter, YAML's `<<`, and keys such as `//` that serve as comments",
        "settings files with a template's conditions in them",
        *_EXCEPTIONS,
    ],
    flags=[
        Example("a.yml", "timeout: 30\nqueue: orders\ntimeout: 120\n", [3]),
        Example("a.js", "switch (kind) {\n  case 'c': one();\n  case \"c\": two();\n}\n", [3]),
    ],
    allows=[Example("a.json", '{"read": {"limit": 1}, "write": {"limit": 2}}\n')],
)
def repeated_key(repo: Repo, file: FileSide) -> Iterator[Hit]:
    return _hits(repo, file, Repeated.KEY, Repeated.CASE)


def _hits(repo: Repo, file: FileSide, *kinds: Repeated) -> Iterator[Hit]:
    found = repo.facts(file.side, file.path, Repeat)
    if not isinstance(found, Found) or not found.value or is_specimen(file.path, file.role):
        return
    for each in found.value:
        spans = (each.first, each.second)
        if each.kind not in kinds or any(is_waived(repo, file, s, Check.REPEATS) for s in spans):
            continue
        place = next(filter(file.touched, reversed(spans)), each.second)
        yield Hit(place, _message(each, file.role), key=each.name, cause=Cause())


def _message(repeat: Repeat, role: Role) -> str:
    name, first, second = quote(repeat.name), repeat.first.line, repeat.second.line
    lines = f"twice on line {first}" if first == second else f"on lines {first} and {second}"
    if repeat.kind is Repeated.CASE:
        return f"The case {name} stands {lines}, so the second is never chosen."
    if repeat.kind is Repeated.KEY:
        return f"The key {name} is set {lines}, so the first has no effect."
    is_test = role is Role.TEST and repeat.name.lower().startswith("test")
    outcome = "the first test never runs" if is_test else "the second replaces the first"
    return f"{name} is defined {lines}, so {outcome}."
