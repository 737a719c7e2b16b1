"""How much one file's change asks of its reader, and where in it to start."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from detectors.facts import ChangedFile, Facts
from detectors.facts.comments import Comment
from detectors.facts.functions import Function, symbol_at
from detectors.files.text import count, squash
from detectors.guide.changed_functions import changed_functions
from detectors.guide.inline_tests import inline_test_lines
from detectors.model import ReviewEffort, Role, Span, Status

#: What each of these weighs, in changed lines of code.
_BRANCH, _SIGNATURE, _REMOVED_FUNCTION = 4, 6, 6
#: A new line has no old behaviour to break, and a demo asks less than the product does.
_NEW_LINE, _SIDE_WORK = 0.5, 0.3
_NAMED_FUNCTIONS = 3
_LONGEST_WORD = 200
_MOST_RESPELLED, _ALIKE = 5, 0.85
#: Where a line may be in a string or a comment: at its start, or from one of these marks.
_OPENER = re.compile(rb"""^.|["'`#/]|--""", re.MULTILINE)
_WORD = re.compile(r"\w")
#: Java imports a class just so that docs can link to it. Rust has attributes for docs and lints.
_FOR_DOCS_OR_LINT = (
    r"import [\w.]+;|\s*+#!?\[(?:doc\b|(?:allow|warn|expect)\(|cfg_attr\((?:docsrs|doc)\b).*"
)
#: Lines that often change along with documentation.
_HOUSEKEEPING = (
    r"\s*+(?:import |from \S+ import |use [\w:\\]+|using [\w.]+;|@[A-Z]\w*\s*$|\[[A-Z]\w*[(\]]"
    r"|(?:local|const) \w+ = require\(|(?:const )?_*(?i:version)_* ?="
    r"|(?:print|puts|console\.\w+|[\w.]*[lL]og(?:ger|ging|rus)?\.\w+)[( ])"
)
_NO_STEP = (
    r'"[ !#-~]{0,200}+[^\x00-\x7f][^"\n]{0,200}+"'
    r"""|https?://[^\s"'`]*(?:doc|wiki|guide|\.md)[^\s"'`]*|\b(?:const|let|var|local|pub)\b"""
)
#: A release's number in quotes. Where it is compared with, it decides something.
_VERSION = (
    r"""(?<![<>=!]= )(?<![<>] )["']v?\d++\.\d++\.\d++(?:(?:[-+]|\.?[A-Za-z])[\w.+-]*+)?["']"""
)


def effort_of(file: ChangedFile) -> ReviewEffort:
    effort = _of_new(file) if file.base is None else _of_edited(file, file.base)
    return effort._replace(
        weight=effort.weight * (1 if file.head.role is Role.SOURCE else _SIDE_WORK),
        functions=tuple(dict.fromkeys(effort.functions))[:_NAMED_FUNCTIONS],
    )


def _of_new(file: ChangedFile) -> ReviewEffort:
    tests = inline_test_lines(file.head)
    named = [each for each in file.head.all(Function) if each.name and each.span.line not in tests]
    named.sort(key=lambda function: function.span.line - function.span.end_line)
    added, branches = file.lines.added - len(tests), len(_branch_lines(file.head) - tests)
    starts = (function.span.line for function in named)
    size = f"{'new, ' if file.change.status is Status.ADDED else ''}{count(added, 'line')}"
    first = file.lines.first_added(Span(1, len(file.head.lines)))
    return ReviewEffort(
        weight=_NEW_LINE * added + _BRANCH * branches,
        lines=added,
        line=named[0].span.line if named else first or 1,
        functions=tuple(function.qualified_name for function in named[:_NAMED_FUNCTIONS]),
        reasons=(size, f"{branches} of them control flow") if branches else (size,),
        alters_logic=True,
        alters_steps=bool(file.head.text.strip()),
        touches_tests=bool(tests),
        edited=changed_functions(file, (n for n in starts if file.lines.first_added(Span(n, n)))),
    )


def _of_edited(file: ChangedFile, base: Facts) -> ReviewEffort:
    head, lines = file.head, file.lines
    new_tests, old_tests = inline_test_lines(head), inline_test_lines(base)
    added = _code_lines(head, (n for n in lines.added_numbers() if n not in new_tests))
    removed = _code_lines(base, (n for n in lines.removed_numbers() if n not in old_tests))
    # The trees differ though every line reads the same, so its place in a block has changed.
    is_parsed = head.language.grammar is not None and not head.language.embedded
    is_reindented = is_parsed and bool(added) and [*added.values()] == [*removed.values()]
    added, removed = _without(added, removed), _without(removed, added)
    changed = max(len(added), len(removed))
    branches = len(_branch_lines(head) & added.keys()) or len(_branch_lines(base) & removed.keys())
    before, after = _signatures(base, old_tests), _signatures(head, new_tests)
    signatures = sum(name in before and before[name] != after[name] for name in after)
    gone, fresh = len(before.keys() - after.keys()), len(after.keys() - before.keys())
    reasons = (
        (changed, f"{count(changed, 'line')} of code changed"),
        (branches, f"{branches} of them control flow"),
        (signatures, f"{count(signatures, 'signature')} changed"),
        (fresh, f"{count(fresh, 'function')} added"),
        (gone, f"{count(gone, 'function')} removed"),
    )
    places = [(symbol_at(head, line), line) for line in added]
    places += [(symbol_at(base, line), lines.to_head(line)) for line in removed]
    busiest = [name for name, _ in Counter(name for name, _ in places if name).most_common()]
    starts = [line for name, line in places if not busiest or name == busiest[0]]
    return ReviewEffort(
        weight=changed + _BRANCH * branches + _SIGNATURE * signatures + _REMOVED_FUNCTION * gone,
        lines=changed,
        line=min(starts, default=lines.to_head(lines.edits[0].old.start)),
        functions=tuple(busiest),
        reasons=tuple(text for number, text in reasons if number) or ("code moved or re-indented",),
        alters_logic=is_reindented
        or _without_wording(head, added) != _without_wording(base, removed),
        leads_with_new=bool(busiest) and busiest[0] in after.keys() - before.keys(),
        touches_tests=not new_tests.isdisjoint(lines.added_numbers()),
        alters_steps=is_reindented
        or not _is_respelling(_steps(base, removed), _steps(head, added)),
        edited=changed_functions(file, added, removed),
    )


def _steps(file: Facts, numbers: Iterable[int]) -> list[str]:
    lines = (file.lines[number - 1] for number in numbers)
    kept = (line for line in lines if not re.match(_HOUSEKEEPING, line))
    steps = (re.sub(f"{_NO_STEP}|{_VERSION}", "", line) for line in kept)
    return sorted(squash(step) for step in steps if _WORD.search(step))


def _is_respelling(before: list[str], after: list[str]) -> bool:
    """Whether lines differ only in words that are nearly the same, as when a typo is mended."""
    old, new = (Counter(re.findall(r"[^\W\d]+|\S", "\n".join(each))) for each in (before, after))
    gone, come = old - new, new - old
    if gone.total() != come.total() or not 0 < len(gone) <= _MOST_RESPELLED:
        return before == after
    return all(len(word) > 4 and get_close_matches(word, come, 1, _ALIKE) for word in gone)


def _code_lines(file: Facts, numbers: Iterable[int]) -> dict[int, str]:
    """Of some lines, those that hold code, without their white space."""
    prose: set[int] = set()
    for comment in file.all(Comment):
        span = comment.span
        alone = file.lines[span.line - 1].lstrip().startswith(comment.text[:2])
        prose.update(range(span.line + (not alone), span.end_line + 1))
    bare = ((number, squash(file.lines[number - 1])) for number in numbers if number not in prose)
    return {number: text for number, text in bare if _WORD.search(text)}


def _without(lines: dict[int, str], others: dict[int, str]) -> dict[int, str]:
    known = set(others.values())
    return {number: text for number, text in lines.items() if text not in known}


def _without_wording(file: Facts, numbers: Iterable[int]) -> list[str]:
    """The words of some lines' code, less the sentences in its strings."""
    if file.language.grammar is None:
        return [file.lines[number - 1] for number in numbers]
    numbers = (n for n in numbers if not re.fullmatch(_FOR_DOCS_OR_LINT, file.lines[n - 1]))
    code = b"\n".join(piece for number in numbers for piece in _outside_sentences(file, number))
    return re.findall(r"\w+|[^\s\w,+()\"'`]", code.decode(errors="replace"))


def _outside_sentences(file: Facts, line: int) -> Iterator[bytes]:
    """The pieces of a line that lie around its comment, and around its strings of several words."""
    span, source = file.span_of_lines(line, line), file.source
    position = span.start
    for opener in _OPENER.finditer(source, span.start, span.end):
        at = opener.start()
        if at < position:
            continue
        node = file.syntax.covering("comment", at) or file.syntax.covering("string", at)
        if node is None:
            continue
        if b" " in source[node.start_byte : min(node.end_byte, node.start_byte + _LONGEST_WORD)]:
            yield source[position : max(position, node.start_byte)]
            position = node.end_byte
    yield source[position : span.end]


def _branch_lines(file: Facts) -> set[int]:
    if file.language.grammar is None:
        return set()
    return {node.start_point[0] + 1 for node in file.syntax.nodes("branch")}


def _signatures(file: Facts, tests: set[int]) -> dict[str, list[str]]:
    signatures: dict[str, list[str]] = {}
    for function in file.all(Function):
        if function.name and function.parent is None and function.span.line not in tests:
            text = squash(file.text_of(function.parameters)) if function.parameters else ""
            signatures.setdefault(function.qualified_name, []).append(text.replace(",)", ")"))
    return signatures
