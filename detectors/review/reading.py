"""The reading order: where behaviour changed, most demanding first, and why."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from detectors.facts import ChangedFile, Facts
from detectors.facts.comments import Comment
from detectors.facts.functions import Function, symbol_at
from detectors.model import Finding, Role, Span, Status, Stop, Tier
from detectors.text import count, squash

if TYPE_CHECKING:
    from detectors.examine import Examination

#: What each of these weighs, in changed lines of code.
_BRANCH, _SIGNATURE, _REMOVED_FUNCTION, _PROMPT = 4, 6, 6, 15
#: Demos and docs tooling ask less of a reviewer than the product does.
_SIDE_WORK = 0.3
_NAMED_FUNCTIONS = 3
#: Tests that live beside the code, as Rust's do.
_INLINE_TESTS = re.compile(r"^[ \t]*#\[cfg\((?:all\()?test\b", re.MULTILINE)


class Demand(NamedTuple):
    """How much one file's change asks of its reader."""

    weight: float
    line: int
    functions: tuple[str, ...]
    reasons: tuple[str, ...]
    is_program: bool
    touches_tests: bool


def demand_of(file: ChangedFile) -> Demand:
    head, base, lines = file.head, file.base, file.lines
    if base is None:
        return _demand_of_new(file)
    added = _code_lines(head, (n for edit in lines.edits for n in edit.new))
    removed = _code_lines(base, (n for edit in lines.edits for n in edit.old))
    # A line that was only indented or moved within the file asks for no reading.
    added, removed = _without(added, removed.values()), _without(removed, added.values())
    branches = len(_branch_lines(head) & added.keys()) or len(_branch_lines(base) & removed.keys())
    before, after = _signatures(base), _signatures(head)
    signatures = sum(name in before and before[name] != after[name] for name in after)
    gone, fresh = len(before.keys() - after.keys()), len(after.keys() - before.keys())

    places = [(symbol_at(head, line), line) for line in added]
    places += [(symbol_at(base, line), lines.to_head(line)) for line in removed]
    busiest = [name for name, _ in Counter(name for name, _ in places if name).most_common()]
    first = (line for name, line in places if not busiest or name == busiest[0])
    changed = max(len(added), len(removed))
    facts = (
        (changed, f"{count(changed, 'line')} of code changed"),
        (branches, f"{branches} in control flow"),
        (signatures, f"{count(signatures, 'signature')} changed"),
        (fresh, f"{count(fresh, 'function')} added"),
        (gone, f"{count(gone, 'function')} removed"),
    )
    weight = changed + _BRANCH * branches + _SIGNATURE * signatures + _REMOVED_FUNCTION * gone
    reasons = tuple(text for number, text in facts if number) or ("code moved or re-indented",)
    line = min(first, default=lines.to_head(lines.edits[0].old.start) if lines.edits else 1)
    return _demand(file, weight, line, busiest, reasons)


def _demand_of_new(file: ChangedFile) -> Demand:
    named = [function for function in file.head.all(Function) if function.name]
    named.sort(key=lambda function: function.span.line - function.span.end_line)
    added, branches = file.lines.added, len(_branch_lines(file.head))
    reasons = [f"{'new, ' if file.change.status is Status.ADDED else ''}{count(added, 'line')}"]
    reasons += [f"{branches} in control flow"] if branches else []
    names = [function.qualified_name for function in named]
    return _demand(file, added / 2 + _BRANCH * branches, 1, names, reasons)


def _demand(
    file: ChangedFile, weight: float, line: int, names: Sequence[str], reasons: Sequence[str]
) -> Demand:
    head = file.head
    is_program = head.role is Role.SOURCE
    tests = _INLINE_TESTS.search(head.text) if "#[cfg(" in head.text else None
    tests_line = head.text.count("\n", 0, tests.start()) + 1 if tests else None
    return Demand(
        weight if is_program else weight * _SIDE_WORK,
        line,
        tuple(dict.fromkeys(names))[:_NAMED_FUNCTIONS],
        tuple(reasons),
        is_program,
        bool(tests_line and file.lines.first_added(Span(tests_line, len(head.lines)))),
    )


def _code_lines(file: Facts, numbers: Iterable[int]) -> dict[int, str]:
    """Of some lines, those that hold code, without their white space."""
    prose: set[int] = set()
    for comment in file.all(Comment):
        span = comment.span
        alone = file.lines[span.line - 1].lstrip().startswith(file.text_of(span)[:2])
        prose.update(range(span.line + (not alone), span.end_line + 1))
    bare = ((number, squash(file.lines[number - 1])) for number in numbers if number not in prose)
    return {number: text for number, text in bare if re.search(r"\w", text)}


def _without(lines: dict[int, str], others: Iterable[str]) -> dict[int, str]:
    known = set(others)
    return {number: text for number, text in lines.items() if text not in known}


def _branch_lines(file: Facts) -> set[int]:
    if file.language.grammar is None:
        return set()
    return {node.start_point[0] + 1 for node in file.syntax.nodes("branch")}


def _signatures(file: Facts) -> dict[str, list[str]]:
    signatures: dict[str, list[str]] = {}
    for function in file.all(Function):
        if function.name and function.parent is None:
            text = squash(file.text_of(function.parameters)) if function.parameters else ""
            signatures.setdefault(function.qualified_name, []).append(text.replace(",)", ")"))
    return signatures


def reading_order(files: Iterable["Examination"], findings: Iterable[Finding]) -> tuple[Stop, ...]:
    prompts = Counter(finding.path for finding in findings if finding.tier is Tier.PROMPT)
    ranked = sorted(_stops(files, prompts), key=lambda pair: (-pair[0], pair[1].path))
    return tuple(stop for _, stop in ranked)


def _stops(files: Iterable["Examination"], prompts: Counter[str]) -> Iterator[tuple[float, Stop]]:
    for file in files:
        if demand := file.demand:
            asked = prompts[file.path]
            reason = ", ".join([*demand.reasons, *([count(asked, "prompt")] if asked else [])])
            stop = Stop(file.path, demand.line, demand.functions, reason)
            yield demand.weight + _PROMPT * asked, stop
