"""What the Python and JavaScript examples of a page import and call."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from textwrap import dedent

from tree_sitter import Node

from detectors.facts import Facts
from detectors.facts.bounds import refusal
from detectors.languages.nodes import field_text, parts_of, text_of
from detectors.names import Import
from detectors.references.pages import Block
from detectors.references.records import Call, Named
from detectors.symbols.summary import Summary

_EXTENSIONS = {
    **dict.fromkeys(("python", "py", "python3", "pycon"), ".py"),
    **dict.fromkeys(("javascript", "js", "jsx", "mjs", "tsx"), ".tsx"),
    **dict.fromkeys(("typescript", "ts"), ".ts"),
}
#: What a page says of code that is not meant to work today.
_NOT_CURRENT = (
    r"(?i)\b(?:before(?=\W*$| \()|old|previously|deprecated|legacy|removed|wrong|incorrect|bad"
    r"|no longer|migrat\w+|proposed|planned|future|hypothetical|pseudo\w*)\b|❌"
)
_COMMENT = r"(?m)(?:#|//).*"
_NOT_BY_POSITION = ("keyword_argument", "list_splat", "dictionary_splat", "ellipsis")


def read_examples(blocks: Sequence[Block]) -> tuple[list[Named], list[Call]]:
    """A page's blocks of one language are one program, as later ones use the first's imports."""
    programs: dict[str, list[Block]] = defaultdict(list)
    for block in blocks:
        if block.language in _EXTENSIONS and _is_current(block):
            programs[_EXTENSIONS[block.language]].append(block)
    names: list[Named] = []
    calls: list[Call] = []
    for extension, parts in programs.items():
        if any("import" in part.text or "require" in part.text for part in parts):
            program = Facts(f"example{extension}", _joined(parts, extension))
            for summary in program.all(Summary):
                names += _names(summary, extension)
                calls += _calls(program, summary, [part.line for part in parts])
    return names, calls


def _is_current(block: Block) -> bool:
    said = [*block.lead.split("\n"), *re.findall(_COMMENT, block.text)]
    return not any(re.search(_NOT_CURRENT, each) for each in said)


def _joined(blocks: Sequence[Block], extension: str) -> str:
    """Each block on its own lines of the page. Of one that does not parse, only the imports."""
    lines: list[str] = []
    for block in blocks:
        text = _without_prompts(dedent(block.text))
        alone = Facts(f"example{extension}", text)
        if refusal(alone) or alone.broken:
            text = "\n".join(line if _is_import(line) else "" for line in text.split("\n"))
        lines += [""] * (block.line - 1 - len(lines))
        lines += text.removesuffix("\n").split("\n")
    return "\n".join(lines) + "\n"


def _is_import(line: str) -> bool:
    forms = r"""from [\w.]+ import \w[\w, ]*(?<!,)|import [\w{}, ]+ from ["'][\w@/.-]+["'];?"""
    return re.fullmatch(forms, line.rstrip()) is not None


def _without_prompts(text: str) -> str:
    if not text.lstrip().startswith(">>> "):
        return text
    lines = text.split("\n")
    return "\n".join(line[4:] if line.startswith((">>> ", "... ")) else "" for line in lines)


def _names(summary: Summary, extension: str) -> Iterator[Named]:
    # A page that defines a name may be showing how to add it.
    for imported in summary.imports:
        is_own = imported.name in summary.by_name or imported.module.startswith(".")
        if not (is_own or imported.guarded):
            yield Named(imported.span.line, extension, imported)
    for each in summary.members:
        if each.source and not each.source.module.startswith("."):
            yield Named(each.span.line, extension, each.source, each.members)


def _calls(program: Facts, summary: Summary, block_starts: Sequence[int]) -> Iterator[Call]:
    imports = {each.names[0]: each.source for each in summary.references if each.source}
    #: What each variable was last given: an instance of a class, or something else.
    instances: dict[str, tuple[Import, tuple[str, ...]] | None] = {}
    made_in: dict[str, int] = {}

    def callee(call: Node | None) -> tuple[Import, tuple[str, ...]] | None:
        written = field_text(call, "function") if call and call.type == "call" else ""
        first, *members = written.split(".")
        source = instances.get(first, (imports[first], ()) if first in imports else None)
        is_plain = all(map(str.isidentifier, members)) and (members or first not in instances)
        return (source[0], (*source[1], *members)) if source and is_plain else None

    pending = [program.syntax.root]
    while pending:
        node = pending.pop()
        pending += reversed(node.named_children)
        line = node.start_point.row + 1
        if node.type == "assignment":
            made_in[field_text(node, "left")] = bisect(block_starts, line)
            instances[field_text(node, "left")] = callee(node.child_by_field_name("right"))
        elif node.type in ("parameters", "as_pattern_target", "pattern_list", "for_statement"):
            bound = field_text(node, "left") if node.type == "for_statement" else text_of(node)
            instances |= dict.fromkeys(re.findall(r"\w+", bound))
        elif target := callee(node):
            receiver = field_text(node, "function").rpartition(".")[0]
            is_bound = made_in.get(receiver) == bisect(block_starts, line)
            yield Call(*target, tuple(_keywords(node)), line, _positions(node), is_bound)


def _positions(call: Node) -> int:
    arguments = call.child_by_field_name("arguments")
    listed = parts_of(arguments) if arguments and arguments.type == "argument_list" else []
    return sum(each.type not in _NOT_BY_POSITION for each in listed)


def _keywords(call: Node) -> Iterator[tuple[str, int]]:
    for arguments in call.children_by_field_name("arguments"):
        for each in arguments.named_children:
            if each.type == "keyword_argument":
                yield field_text(each, "name"), each.start_point.row + 1
