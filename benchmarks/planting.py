"""Where a fault can go in a real file. Each place offers the ways to plant a fault in one host."""

import re
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from string import Template
from typing import NamedTuple, TypeAlias

from benchmarks.hosts import Host, patterns
from detectors.facts import Facts
from detectors.facts.functions import Function
from detectors.facts.statements import StatementKind, statements_in
from detectors.files.paths import folder_of
from detectors.model import Category, Role

#: With fewer files than this, a language is a repository's tooling and has no manifest there.
_PROJECT_FILES = 10
_SHORTEST_COPY = 12
_PLAIN_STATEMENTS = (StatementKind.ASSIGN, StatementKind.CALL, StatementKind.BRANCH)
_DEFINER = r"\b(?:def|class|function|const|func|struct|enum|trait|interface) "


class Fault(NamedTuple):
    category: Category
    #: A language, or a kind of file in hosts.toml.
    kind: str
    place: str
    text: str
    #: Its meaning depends on the place.
    detail: str = ""


class Splice(NamedTuple):
    """From `line` on, `removed` lines give way to `added`."""

    line: int
    added: Sequence[str]
    removed: int = 0


class Plant(NamedTuple):
    host: Host
    splices: Sequence[Splice]

    @property
    def text(self) -> str:
        lines = list(self.host.lines)
        for line, added, removed in sorted(self.splices, reverse=True):
            lines[line - 1 : line - 1 + removed] = added
        return "\n".join(lines)

    @property
    def lines(self) -> set[int]:
        """The planted lines. A removal has the lines on both sides of its gap."""
        planted: set[int] = set()
        shift = 0
        for line, added, removed in sorted(self.splices):
            at = line + shift
            planted.update(range(at, at + len(added)) if added else (at - 1, at))
            shift += len(added) - removed
        return planted


Place: TypeAlias = Callable[[Fault, Host, Random], Iterator[Plant]]


def plant(
    fault: Fault, hosts: Mapping[tuple[str, Role], Sequence[Host]], random: Random
) -> Plant | None:
    """A seeded choice among the ways to plant a fault that leave its file parsing."""
    role = Role.TEST if fault.place.endswith("-test") else Role.SOURCE
    files = hosts.get((fault.kind, role), ())
    is_stray_fence = fault.text.startswith("```")
    for host in random.sample(files, len(files)):
        if not host.is_usable:
            continue
        ways = list(PLACES[fault.place](fault, host, random))
        way = random.choice(ways) if ways else None
        if way and (is_stray_fence or _parses(way)):
            return way
    return None


def _parses(way: Plant) -> bool:
    """Macros leave errors in most C and C++ files, so a plant need only add none."""
    after = Facts(way.host.path, way.text)
    return not after.broken or _parse_errors(after) <= _parse_errors(way.host.facts)


def _parse_errors(file: Facts) -> int:
    return len(re.findall(r"\((?:ERROR|MISSING)", str(file.syntax.root)))


def _insertion(line: int, text: str, indent: str = "") -> Splice:
    return Splice(line, textwrap.indent(text, indent).split("\n"))


def _before(host: Host, line: int, text: str) -> Splice:
    return _insertion(line, text, host.indent_at(line))


def _after(host: Host, function: Function, text: str) -> Splice:
    return _insertion(function.span.end_line + 1, f"\n{text}", host.indent_at(function.span.line))


def _statement_lines(host: Host) -> list[int]:
    """Where a function's statement starts a line, with no comment to be parted from."""
    return [
        span.line
        for function in host.facts.all(Function)
        for span, kind, text in statements_in(host.facts, function.body)
        if kind in _PLAIN_STATEMENTS
        and span.line > function.span.line
        and host.lines[span.line - 1].lstrip().startswith(text.partition("\n")[0])
        and not host.lines[span.line - 2].lstrip().startswith(("#", "/", "*", "--", "@"))
        and not host.lines[span.line - 2].endswith(("=>", "=", "("))
    ]


def _start(fault: Fault, host: Host, random: Random) -> Iterator[Plant]:
    """On the first line."""
    if not host.text.startswith(("#!", "\ufeff")):
        yield Plant(host, [_insertion(1, fault.text)])


def _end(fault: Fault, host: Host, random: Random) -> Iterator[Plant]:
    """At the top level, after everything else."""
    if not re.search(r"^(exit|exec)\b", host.text, re.MULTILINE):
        yield Plant(host, [_insertion(len(host.lines), f"\n{fault.text}")])


def _body(fault: Fault, host: Host, random: Random) -> Iterator[Plant]:
    """Among the statements of a function."""
    return (Plant(host, [_before(host, line, fault.text)]) for line in _statement_lines(host))


def _member(fault: Fault, host: Host, random: Random) -> Iterator[Plant]:
    """After a function or a method, as its sibling."""
    return (Plant(host, [_after(host, function, fault.text)]) for function in host.definitions())


def _entry(fault: Fault, host: Host, random: Random) -> Iterator[Plant]:
    """Among the dependencies of a manifest, or the steps of a build."""
    for match in host.matches(patterns()["entry"][fault.kind]):
        yield Plant(host, [_before(host, host.line_at(match.start()), fault.text)])


def _imports(fault: Fault, host: Host, random: Random) -> Iterator[Plant]:
    """Among the imports. The detail is a statement that uses it, and goes in a function."""
    if len(host.kin) >= _PROJECT_FILES or fault.category is Category.UNUSED_IMPORTS:
        for match in host.code_matches(patterns()["imports"][fault.kind])[:1]:
            yield from _import_with_use(host, match, fault.text, fault.detail)


def _own_import(fault: Fault, host: Host, random: Random) -> Iterator[Plant]:
    """The same, beside a first-party import whose parts fill $module, $prefix, $last and $name."""
    for match, _ in _own_imports(fault, host):
        last = re.split(r"[./:]", match["module"])[-1]
        parts = match.groupdict() | {"last": last, "prefix": match["module"].removesuffix(last)}
        text, use = (Template(each).substitute(parts) for each in (fault.text, fault.detail))
        yield from _import_with_use(host, match, text, use)


def _own_imports(fault: Fault, host: Host) -> Iterator[tuple[re.Match[str], list[Host]]]:
    for match in host.code_matches(patterns()["own-import"][fault.kind]):
        module = f"{match['module']}.{match['name']}" if fault.kind == "java" else match["module"]
        if files := host.files_of(module):
            yield match, files


def _import_with_use(host: Host, beside: re.Match[str], text: str, use: str) -> Iterator[Plant]:
    line = host.line_at(beside.start())
    splices = [_before(host, line, text)] if text else []
    if not use:
        yield Plant(host, splices)
        return
    for later in _statement_lines(host):
        if later > line:
            yield Plant(host, [*splices, _before(host, later, use)])


def _remove(fault: Fault, host: Host, random: Random) -> Iterator[Plant]:
    """Rename a definition that the host imports, in its own file only. No text deletes it."""
    for match, files in _own_imports(fault, host):
        name = match["name"]
        for file in files:
            if not file.is_usable or not file.matches(rf"{_DEFINER}{name}\b"):
                continue
            if fault.text:
                new = Template(fault.text).substitute(name=name)
                renamed = (re.sub(rf"\b{name}\b", new, line) for line in file.lines)
                pairs = enumerate(zip(file.lines, renamed, strict=True), 1)
                yield Plant(file, [Splice(n, [now], 1) for n, (was, now) in pairs if was != now])
                continue
            spans = [f.span for f in file.definitions() if f.name == name and not f.owner]
            if len(spans) == 1:
                yield Plant(
                    file, [Splice(spans[0].line, [], spans[0].end_line - spans[0].line + 1)]
                )


def _copy(fault: Fault, host: Host, random: Random) -> Iterator[Plant]:
    """A function of the host, named by the text, in another file of its folder.

    Tests and overrides are left out. With the detail "rename", its locals are renamed too.
    """
    folder = folder_of(host.path)
    others = [other for other in host.kin if other is not host and folder_of(other.path) == folder]
    target = random.choice(others) if others else None
    if target is None or not target.is_usable:
        return
    for function in host.definitions():
        body = host.lines[function.body.line - 1 : function.body.end_line]
        code = re.sub(r'(?s)""".*?"""', "", "\n".join(body))
        is_dictated = function.decorators or "override " in host.lines[function.span.line - 1]
        if is_dictated or len(re.findall(r"(?m)^\s*[\w$]", code)) < _SHORTEST_COPY:
            continue
        text = textwrap.dedent(
            "\n".join(host.lines[function.span.line - 1 : function.span.end_line])
        )
        text = re.sub(rf"\b{re.escape(function.name)}\b", fault.text, text, count=1)
        if fault.detail == "rename":
            text = _with_locals_renamed(text)
        for sibling in target.definitions():
            if target.indent_at(sibling.span.line) == host.indent_at(function.span.line):
                yield Plant(target, [_after(target, sibling, text)])


def _with_locals_renamed(code: str) -> str:
    """A name that may also be a field, a key, a function or a word in a string is left alone."""
    strings = " ".join(re.findall(r"\".*?\"|'.*?'", code))
    for name in sorted(set(re.findall(r"\b([a-z]\w+) :?= ", code))):
        is_assigned_first = re.match(rf"(?s)((?!\b{name}\b).)*\b{name} :?= ", code)
        has_other_use = re.search(rf"[.>]{name}\b|\b{name}[(:=]|\{{ ?{name}\b", code)
        if is_assigned_first and not has_other_use and not re.search(rf"\b{name}\b", strings):
            code = re.sub(rf"\b{name}\b", f"{name}2", code)
    return code


def _before_test(fault: Fault, host: Host, random: Random) -> Iterator[Plant]:
    """Above a test: a marker for it, or another test."""
    for match in host.code_matches(patterns()["test"][fault.kind]):
        yield Plant(host, [_before(host, host.line_at(match.start()), fault.text)])


def _in_test(fault: Fault, host: Host, random: Random) -> Iterator[Plant]:
    """As a test's first statement."""
    for match in host.code_matches(patterns()["test"][fault.kind]):
        if host.lines[line := host.line_at(match.end())].strip():
            yield Plant(host, [_before(host, line + 1, fault.text)])


def _edit(fault: Fault, host: Host, random: Random) -> Iterator[Plant]:
    """The text is a regular expression for the start of a line, and the detail replaces it."""
    for match in host.matches(fault.text):
        line = host.line_at(match.start())
        edited = match.expand(fault.detail) + f"{host.lines[line - 1]}\n"[len(match[0]) :]
        yield Plant(host, [Splice(line, edited.splitlines(), 1)])


PLACES: Mapping[str, Place] = {
    "start": _start,
    "end": _end,
    "body": _body,
    "member": _member,
    "entry": _entry,
    "imports": _imports,
    "own-import": _own_import,
    "remove": _remove,
    "copy": _copy,
    "before-test": _before_test,
    "in-test": _in_test,
    "edit": _edit,
    "edit-test": _edit,
}
