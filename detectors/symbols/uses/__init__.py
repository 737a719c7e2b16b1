"""What a file does with its imports: which it never uses, and what it reaches through them."""

import re
from collections.abc import Iterable
from typing import NamedTuple, Protocol, cast

from detectors.facts import Facts, fact
from detectors.languages import Language
from detectors.model import Fix, Span
from detectors.symbols.imports import RESOLVED_FAMILIES, Import, hooks_of, is_resolved

_FAMILIES = (*RESOLVED_FAMILIES, "kotlin", "php", "scala", "csharp")
_KEPT_ON_PURPOSE = (
    r"(?i)unused|\bF401\b|\bW0611\b|\bnoqa\b(?!: ?[a-z]+\d)|@ts-(?:ignore|expect-error)|\bnolint\b"
    r"|(?:eslint|oxlint)-disable(?:-next)?-line\s*(?:$|\*/|--)|NOPMD|NOSONAR|side[- ]effect"
    r"|\bre-?export|\bregist(?:er|ration)|backwards?[- ]compat|\bmonkey-?patch|\bpolyfill"
    r"|\b(?:do not|don't) (?:remove|delete)|\bmust be imported|\bimported (?:for|so|to)\b"
)
_EXPLAINED_BESIDE = r"(?i)\b(?:needed|required|necessary|ensures?|triggers?|enables?|keep|kept)\b"


class UnusedImport(NamedTuple):
    imported: Import
    #: Its removal, where whole lines can go.
    fix: Fix | None


class Member(NamedTuple):
    """The first use of a name reached through a module, as `join` is in `os.path.join`."""

    span: Span
    #: The import that it starts from. In Rust, where a path needs none, the path's first name.
    source: Import
    names: tuple[str, ...]
    text: str


class _Hooks(Protocol):
    def unused(self, file: Facts) -> Iterable[Import]: ...

    def members(self, file: Facts) -> Iterable[Member]: ...


def _hooks(file: Facts) -> _Hooks:
    return cast(_Hooks, hooks_of(__name__, file.language.family))


def _has_hooks(language: Language) -> bool:
    return language.family in _FAMILIES and language.grammar is not None


@fact(Member, where=is_resolved)
def members(file: Facts) -> Iterable[Member]:
    return () if file.has_errors else _hooks(file).members(file)


def _is_kept_on_purpose(file: Facts, imported: Import) -> bool:
    """Whether a comment on the import, or just above it, says that it is there for a reason."""
    own = {imported.statement.line, imported.span.line, imported.statement.end_line}
    beside = "\n".join(_comment_on(file.lines[line - 1]) for line in own)
    lines_above = (file.lines[line - 2].strip() for line in own if line > 1)
    above = "\n".join(line for line in lines_above if line.startswith(("#", "//", "/*")))
    if not (beside.strip() or above):
        return False
    return bool(
        re.search(_KEPT_ON_PURPOSE, f"{beside}\n{above}", re.MULTILINE)
        or re.search(_EXPLAINED_BESIDE, beside)
    )


def _comment_on(line: str) -> str:
    marker = re.search(r"#|//|/\*", line)
    return line[marker.start() :] if marker else ""


def _removal(file: Facts, imported: Import) -> Fix | None:
    item, statement = imported.span, imported.statement
    line = file.lines[item.line - 1]
    above = file.lines[item.line - 2].strip() if item.line > 1 else ""
    if item.line != item.end_line or above.startswith(("#[", "//", "/*")) or imported.is_call:
        return None
    if statement.line < item.line < statement.end_line:
        has_company = statement.end_line - statement.line > 2 and "\\" not in above
        is_alone = has_company and line.strip().rstrip(",") == file.text_of(item)
    else:
        # An indented statement may be all that its block holds.
        is_alone = statement.line == statement.end_line and line == file.text_of(statement)
        is_alone = is_alone and "," not in line
    return Fix(item.line, item.line) if is_alone else None


def follows(file: Facts, offset: int, mark: bytes | tuple[bytes, ...]) -> bool:
    """Whether an offset comes right after a mark, such as the dot before a member's name."""
    return file.source.endswith(mark, 0, offset)


def text_before(file: Facts, offset: int, start: int) -> str:
    """The few lines that lead up to an offset, from no further back than `start`."""
    return file.source[max(start, offset - 300) : offset].decode(errors="replace")
