"""Public signatures that change so that callers outside the repository could break."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from detectors.examination import Examination
from detectors.fact_kind import Observation, fact_kind
from detectors.files.text import quote
from detectors.model import ChangeKind, Gap, Plural, Role, Severity, Side, Unknown, Vector
from detectors.names import Definition, Parameter, Passing
from detectors.repo import Repo
from detectors.rule import Example
from detectors.rules.design.compatibility import Function, first_break
from detectors.rules.design.surface import has_surface, is_public
from detectors.rules.design.withdrawn import withdrawn
from detectors.symbols.index.tree import answered
from detectors.symbols.summary import Summary

#: Python's other special methods are called by the language, and by position.
_CALLED_SPECIALS = ("__init__", "__new__", "__call__")
#: A name with more overloads than this is not compared.
_MOST_OVERLOADS = 40
_WIDTH, _MOST_SHOWN = 100, 100
_MARKS = {Passing.REST: "*", Passing.NAMED_REST: "**", Passing.BLOCK: "&"}
_LIBRARY = {
    "pyproject.toml": '[project]\nname = "shop"\n',
    "shop/__init__.py": "from .shipping import quote\n",
}


def _example(parameters: str, lines: Sequence[int] = ()) -> Example:
    head = f"def quote({parameters}):\n    return weight * zone\n"
    return Example(
        "shop/shipping.py", head, lines, "def quote(weight):\n    return weight\n", _LIBRARY
    )


@fact_kind(
    id="api-changed",
    vector=Vector.OWNERSHIP,
    level=Severity.MEDIUM,
    weight=4,
    requires=(Summary,),
    requires_base=(Summary,),
    summary="A library's public signature changes, or a method is removed, so callers could break.",
    why="Those callers are not in this repository, so no test here fails for them.",
    plural=Plural(
        "{count} public signatures change: {subjects}.",
        "How will outside callers of {first} and the others learn what to change?",
    ),
    exceptions=[
        "a new optional last parameter, a new overload, or a parameter that accepts more values",
        "a removed method that moves, or that a base class or an annotation may still supply",
        "private, internal and test code, overrides, and packages that are private or programs",
        "type hints in Python, and types in TypeScript other than `string`, `number` and the like",
    ],
    shows=[_example("weight, zone", [1])],
    omits=[_example("weight, zone=1")],
)
def api_changed(repo: Repo) -> Iterator[Observation | Gap]:
    for file in repo.files.values():
        is_code = file.kind is ChangeKind.CODE and file.role is Role.SOURCE
        if not (is_code and has_surface(file.language.family)):
            continue
        for old, observation in (*_changed(repo, file), *withdrawn(repo, file)):
            is_api = answered(is_public, repo, file, old)
            if isinstance(is_api, Unknown):
                yield Gap(file.path, f"its changed signatures were not verified: {is_api.reason}")
            elif is_api:
                yield observation


def _changed(repo: Repo, file: Examination) -> Iterator[tuple[Definition, Observation]]:
    for old, new, callers in _breaks(repo, file):
        name = quote(old.definition.short_name)
        observation = Observation(
            f"The public {name} changes from {_shown(old, new)} to {_shown(new, old)}.",
            f"What happens to outside callers of {name} that {callers}?",
            file.path,
            file.lines.first_added(new.definition.span) or new.definition.span.line,
            subject=name,
        )
        yield old.definition, observation


def _breaks(repo: Repo, file: Examination) -> Iterator[tuple[Function, Function, str]]:
    """Each old signature that no new one of its name stands in for, with the likeliest heir."""
    sides = [file.facts.get((side, Summary)) for side in (Side.BASE, Side.HEAD)]
    if not (sides[0] and sides[1]):
        return
    before: Summary = sides[0][0]
    after: Summary = sides[1][0]
    for name, olds in before.by_name.items():
        news, short = after.by_name.get(name, []), olds[0].name
        had = {each.signature for each in olds}
        has = {each.signature for each in news}
        is_special = short.startswith("__") and short not in _CALLED_SPECIALS
        if had <= has or is_special or len(olds) + len(news) > _MOST_OVERLOADS:
            continue
        if before.could_hide(short) or after.could_hide(short):
            continue
        heirs = list(_functions(repo, Side.HEAD, file, news))
        heirs.sort(key=lambda each: each.signature in had)
        for old in _functions(repo, Side.BASE, file, olds) if heirs else ():
            faults = [first_break(old, new) for new in heirs]
            if faults[0] and all(faults):
                yield old, heirs[0], faults[0]


def _functions(
    repo: Repo, side: Side, file: Examination, definitions: Sequence[Definition]
) -> Iterator[Function]:
    lines = repo.lines(side, file.path if side is Side.HEAD else file.change.base_path)
    for each in definitions:
        if each.signature is not None:
            text = "\n".join(lines[each.span.line - 1 : each.span.end_line])
            yield Function(each, each.signature, file.language.family, text)


def _shown(function: Function, other: Function) -> str:
    """Types are shown only where they differ, and a long list loses what is shared."""
    parts, theirs = _parts(function, other), _parts(other, function)
    if max(len(", ".join(each)) for each in (parts, theirs)) > _WIDTH // 2:
        shortened: list[str] = []
        for verb, start, end, _, _ in SequenceMatcher(None, parts, theirs).get_opcodes():
            is_shared = verb == "equal" and end - start > 1
            shortened += (
                ["…", parts[end - 1]][: 1 + (end < len(parts))] if is_shared else parts[start:end]
            )
        parts = shortened
    signature = function.signature
    is_async = signature.is_async and not other.signature.is_async
    is_telling = function.family != "python" and signature.returns != other.signature.returns
    result = f" -> {signature.returns}" if is_telling and signature.returns else ""
    call = f"{'async ' * is_async}{function.definition.name}({', '.join(parts)}){result}"
    return quote(call, _WIDTH)


def _parts(function: Function, other: Function) -> list[str]:
    types = {each.name: each.annotation for each in other.parameters}
    return [_part(each, function.family, types) for each in function.parameters[:_MOST_SHOWN]]


def _part(parameter: Parameter, family: str, other_types: dict[str, str]) -> str:
    name, annotation, passing = parameter.name, parameter.annotation, parameter.passing
    mark = _MARKS.get(passing, "") if family in ("python", "ruby") else "..." * (passing in _MARKS)
    is_telling = other_types.get(name) != annotation and family != "python"
    typed = ": ".join(filter(None, [name, annotation if is_telling or not name else ""]))
    by_name = ":" if family == "ruby" else " (by name)"
    return f"{mark}{typed}{by_name * (passing is Passing.NAME)}{'=…' * parameter.optional}"
