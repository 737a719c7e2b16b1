"""New interfaces, abstract classes, factories and registries that have one implementation."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from detectors.constructs.cases import TestCase
from detectors.examination import Examination
from detectors.fact_kind import Observation, fact_kind
from detectors.files.text import quote
from detectors.model import Gap, Plural, Role, Severity, Side, Span, Unknown, Vector
from detectors.names import Definition, Kind
from detectors.phrases.terms import words_of
from detectors.repo import Repo, memo
from detectors.rule import Example
from detectors.rules.design.implementations import (
    base_names,
    declared,
    is_structural,
    structural,
    summary_of,
    text_of,
)
from detectors.symbols.index.tree import answered
from detectors.symbols.summary import Summary

#: Lambdas implement these, and a sealed type lists its forms on purpose.
_OTHER_PURPOSE = r"@FunctionalInterface|@interface|\bfun interface|\bsealed\b"
_UNWRITTEN = r"@(?:abc\.)?abstractmethod|raise NotImplementedError"
_RETURNED = r"(?:\breturn\b|=>|\) =|^\s*+(?=[A-Z][\w:]*+\.new\b|Box::new))\s*+([^\n]*)"
_BUILT = r"(?:new |&|(?:Box|Arc|Rc)::new\()?(?:[a-z]\w*\.)?([A-Z]\w*+)(?:[({<]|\.new\b|::new\b| \{)"
_NOTHING = r"(?:nil|null|None)\b"
_ONE_ENTRY = r"""(?s)[^=]*+=[^{(]*+[{(]\s*+["':]?[\w.-]++["']?(?::| to| =>|,) *+&?([A-Za-z]\w*+)"""
_ENTRY_END = r"(?:\(\)|\{\}|::class)?,?\s*+[})](?:\.freeze)?;?\s*"
_DECLARES = r"\s*+(?:def|fun|func|fn|function|public|pub|export|import|from)\b"
_REGISTERS = rf"(?i)^(?!{_DECLARES}).*register\w*+(?:[( ]|$)"

_INTERFACE = "interface Distance {\n    double between(double x, double y);\n}\n"


def _example(names: Sequence[str], lines: Sequence[int] = ()) -> Example:
    classes = {f"{name}.java": f"class {name} implements Distance {{}}\n" for name in names}
    return Example("Distance.java", _INTERFACE, lines, also=classes)


@fact_kind(
    id="new-abstraction",
    vector=Vector.OVER_ENGINEERING,
    level=Severity.MEDIUM,
    requires=(Summary,),
    requires_base=(Summary,),
    summary="A new interface, abstract class, factory or registry has one implementation.",
    why="Every reader pays for the extra step, whether or not a second implementation comes.",
    plural=Plural(
        "{count} new abstractions have one implementation each: {subjects}.",
        "What second implementation is {first} for, and each of the others?",
    ),
    exceptions=[
        "an abstraction in tests or examples, or one that a test implements too",
        "an interface without methods, a sealed one, or one that is meant for lambdas",
        "a Rust extension trait, whose name ends in `Ext`",
        "a type that only moved",
    ],
    shows=[_example(["Straight"], [1])],
    omits=[_example(["Straight", "ByRoad"])],
)
def new_abstraction(repo: Repo) -> Iterator[Observation | Gap]:
    for file, definition in _new_definitions(repo):
        found = answered(_sole_implementation, repo, file, definition)
        if isinstance(found, Unknown):
            yield Gap(file.path, f"its new interfaces were not verified: {found.reason}")
        elif found:
            (noun, sole), name = found, quote(definition.name)
            has = {"factory": "builds only", "registry": "holds only"}
            yield Observation(
                f"The new {noun} {name} {has.get(noun, 'has one implementation,')} {quote(sole)}.",
                f"What needs {name}, that could not use {quote(sole)} directly?",
                file.path,
                definition.span.line,
                subject=name,
            )


@memo
def _new_definitions(repo: Repo) -> list[tuple[Examination, Definition]]:
    """Not those that a change moves or renames: their first line is new, and so is the rest."""
    old = [each for f in repo.files.values() for each in summary_of(f, Side.BASE).definitions]
    names = {each.qualified_name for each in old}
    bodies = {(each.kind, each.fingerprint) for each in old if each.fingerprint}
    found = []
    for file in (repo.files[path] for path in repo.program_changes()):
        tests: Sequence[TestCase] = file.facts.get((Side.HEAD, TestCase), ())
        for each in summary_of(file, Side.HEAD).definitions:
            is_old = each.qualified_name in names or (each.kind, each.fingerprint) in bodies
            is_test = bool(tests) and each.parent.startswith("test")
            if not (is_old or is_test) and _is_mostly_new(file, each.span):
                found.append((file, each))
    return found


def _is_mostly_new(file: Examination, span: Span) -> bool:
    return file.lines.added_within(span) * 2 > span.end_line - span.line + 1


def _sole_implementation(
    repo: Repo, file: Examination, definition: Definition
) -> tuple[str, str] | None:
    """What sort of abstraction a definition is, and the one thing behind it."""
    last_word = "".join(words_of(definition.name)[-1:])
    if noun := _abstract_noun(repo, file, definition):
        sole = _implementer(repo, file, definition)
    elif last_word == "factory" and definition.kind in (Kind.CLASS, Kind.FUNCTION, Kind.MODULE):
        noun, sole = last_word, _product(repo, file, definition)
    elif last_word == "registry" and definition.kind in (Kind.CLASS, Kind.VARIABLE):
        noun, sole = last_word, _entry(repo, file, definition)
    else:
        return None
    return (noun, sole) if sole else None


def _abstract_noun(repo: Repo, file: Examination, definition: Definition) -> str | None:
    family = file.language.family
    if (
        definition.kind not in (Kind.CLASS, Kind.INTERFACE)
        or not _methods(repo, file)[definition.qualified_name]
    ):
        return None
    text = text_of(repo, file, definition)
    header = text.partition(f" {definition.name}")[0]
    if re.search(_OTHER_PURPOSE, header) or (family == "rust" and definition.name.endswith("Ext")):
        return None
    if is_structural(definition):
        return {"rust": "trait", "python": "protocol"}.get(family, "interface")
    is_marked = "abstract" in header.split() or {"ABC", "ABCMeta"} & {*base_names(definition)}
    is_unwritten = (
        family in ("python", "ruby") and not definition.bases and re.search(_UNWRITTEN, text)
    )
    return "abstract class" if is_marked or is_unwritten else None


@memo
def _methods(repo: Repo, file: Examination) -> dict[str, set[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for each in summary_of(file, Side.HEAD).definitions:
        if each.kind is Kind.FUNCTION:
            found[each.parent].add(each.name)
    return found


def _implementer(repo: Repo, file: Examination, definition: Definition) -> str | None:
    found = set(declared(repo).get(definition.name, ()))
    if file.language.family in ("go", "python") and is_structural(definition):
        found |= set(structural(repo, file, _methods(repo, file)[definition.qualified_name]))
    if len(found) != 1 or repo.lost:
        return None
    [(name, role)] = found
    return name if role is Role.SOURCE and name not in declared(repo) else None


def _product(repo: Repo, file: Examination, definition: Definition) -> str | None:
    """The class that every `return` of a factory builds. One with a base fills another's need."""
    returned = re.findall(_RETURNED, text_of(repo, file, definition), re.MULTILINE)
    built = [re.match(_BUILT, each) for each in returned if not re.match(_NOTHING, each)]
    names = {each[1] if each else None for each in built}
    if len(names) != 1 or definition.bases or (definition.parent and definition.signature):
        return None
    [name] = names
    return None if name == definition.name else name


def _entry(repo: Repo, file: Examination, definition: Definition) -> str | None:
    """The one entry that a registry is written with, or the one class that is registered in it."""
    name, writes = definition.name, []
    for user in repo.files.values():
        if name.encode() in summary_of(user, Side.HEAD).words:
            for number, line in repo.edited_lines(Side.HEAD, user).items():
                if re.search(_REGISTERS, line) or re.search(rf"{re.escape(name)}\[.*\] =", line):
                    writes.append((user, number, line))
    written = re.fullmatch(_ONE_ENTRY + _ENTRY_END, text_of(repo, file, definition))
    if written:
        return None if writes else written[1]
    uses = [each for each in writes if not _is_own(file, definition, *each[:2])]
    if len(uses) != 1 or uses[0][0].role is not Role.SOURCE:
        return None
    user, number, line = uses[0]
    if line.lstrip().startswith("@"):
        below = (
            each for each in summary_of(user, Side.HEAD).definitions if each.span.line > number
        )
        return next((each.name for each in below), None)
    classes = re.findall(r"[(,=] ?(?:new |&)?([A-Z][a-z]\w*)", line)
    return classes[0] if len(classes) == 1 else None


def _is_own(file: Examination, registry: Definition, user: Examination, line: int) -> bool:
    """Whether a line is in the registry itself, or in the function that registers for it."""
    owners = (
        each
        for each in summary_of(file, Side.HEAD).definitions
        if each is registry or each.name.lower().startswith("register")
    )
    return user is file and any(each.span.line <= line <= each.span.end_line for each in owners)
