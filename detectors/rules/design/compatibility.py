"""Whether a function still takes every call that it took, and what stops it if not."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from detectors.files.text import quote, squash
from detectors.names import Definition, Parameter, Passing, Signature

_BY_POSITION = (Passing.POSITION, Passing.EITHER)
_BY_NAME = (Passing.NAME, Passing.EITHER)
_RESTS = (Passing.REST, Passing.NAMED_REST)
#: What a function needs to go on taking an argument that it has no parameter for.
_REST_FOR = {
    Passing.POSITION: {Passing.REST},
    Passing.NAME: {Passing.NAMED_REST},
    Passing.EITHER: {Passing.REST, Passing.NAMED_REST},
}
#: Here a type is part of the call. In TypeScript only plain types can be told apart by name.
_NOMINAL = ("go", "rust", "java", "kotlin", "csharp")
_PLAIN_TYPE = r"(?:(?:string|number|boolean|bigint|null|undefined)(?:\[\])?\|?)+"
_TAKES_ANYTHING = r"any|Any\??|[Oo]bject|unknown|T|&?impl.*"
#: A parameter of these types takes all that one of a more specific type took.
_GENERAL = r"Reader|Writer|CharSequence|(?:Iterable|Collection|IEnumerable|IReadOnly\w+)<.*>"
_NO_RESULT = ("", "void", "Unit", "()")
#: Qualifiers, annotations, lifetimes and the names of Go's results are no part of a type.
_NO_PART = r"@\w+(?:\([^)]*\))?|\b\w+(?:\.|::)(?=\w)|'\w+,?|\b(?:final|dyn|scoped)\b"
_GO_NAMES = r"(?<=[(,])\s*+(?!chan\b|func\b)\w++ (?=[\w*\[.])"


class Function(NamedTuple):
    definition: Definition
    signature: Signature
    family: str
    #: Its whole declaration.
    text: str

    @property
    def parameters(self) -> list[Parameter]:
        """Those that a caller gives."""
        every = [each for each in self.signature.parameters if each.passing is not Passing.BLOCK]
        is_bound = self.family == "python" and every and every[0].name in ("self", "cls")
        return every[1:] if is_bound else every


def first_break(old: Function, new: Function) -> str | None:
    """Which callers could break, as a phrase that follows "callers that"."""
    return next(iter([*_of_parameters(old, new), *_of_result(old, new)]), None)


def _of_parameters(old: Function, new: Function) -> Iterator[str]:
    """Each old argument goes to the parameter in its place, or to that of its name."""
    unmet = dict(enumerate(new.parameters))
    places = (index for index, each in enumerate(new.parameters) if each.passing in _BY_POSITION)
    indexes = {each.name: index for index, each in unmet.items() if each.name.isidentifier()}
    ways, old_names = {each.passing for each in unmet.values()}, {p.name for p in old.parameters}
    for was in old.parameters:
        name, namesake = quote(was.name or was.annotation), indexes.get(was.name)
        if was.passing in _RESTS:
            yield from () if was.passing in ways else [f"pass more arguments through {name}"]
            continue
        index = namesake if was.passing is Passing.NAME else next(places, None)
        now = None if index is None else unmet.pop(index, None)
        if namesake not in (None, index):
            yield f"pass {name} by position"
        elif now is None:
            yield from () if _REST_FOR[was.passing] <= ways else [f"pass {name}"]
        elif now.name != was.name and now.name in old_names and now.name.isidentifier():
            yield f"pass {name}"
        else:
            yield from _of_parameter(was, now, old, new)
    for each in unmet.values():
        if _is_required(each, new):
            yield f"do not pass {quote(each.name or each.annotation)}"


def _of_parameter(was: Parameter, now: Parameter, old: Function, new: Function) -> Iterator[str]:
    name = quote(was.name or was.annotation)
    if _takes_less(_type(was, old), _type(now, new), new.family):
        yield f"pass {name} as {quote(was.annotation)}" if was.annotation else f"have only {name}"
    is_renamed = now.name.lstrip("_") != was.name.lstrip("_")
    if was.passing in _BY_NAME and (is_renamed or now.passing not in _BY_NAME):
        yield f"pass {name} by name"
    if was.optional and _is_required(now, new):
        yield f"leave out {name}"


def _is_required(parameter: Parameter, function: Function) -> bool:
    if parameter.optional or parameter.passing in _RESTS:
        return False
    if function.family != "javascript" or parameter.annotation:
        return True
    # Plain JavaScript shows that an argument may be missing only by testing for it.
    name = re.escape(parameter.name)
    tested = (
        rf"(?:if ?\(|!|typeof |&& |\[){name}\b(?![.(])|\b{name} ?(?:\?|\|\||&&|[!=]==? ?(?:un|nu))"
    )
    return re.search(tested, function.text) is None


def _of_result(old: Function, new: Function) -> Iterator[str]:
    before, after = (_plain(each.signature.returns, each) for each in (old, new))
    if old.signature.is_async != new.signature.is_async and not _is_awaited_alike(old, new):
        yield "do not await it" if new.signature.is_async else "await it"
    is_inferred = not after and new.family == "kotlin"
    if before not in _NO_RESULT and not is_inferred and _takes_less(after, before, new.family):
        yield f"use its result as {quote(old.signature.returns)}"


def _is_awaited_alike(old: Function, new: Function) -> bool:
    """A function need not be `async` to return what can be awaited."""
    if new.family == "javascript":
        return old.signature.is_async or re.search(r"Promise|\.then\(", old.text) is not None
    if new.family == "kotlin":
        return old.signature.is_async
    returns = old.signature.returns + new.signature.returns
    return new.family == "csharp" or re.search("Future|Awaitable|Coroutine", returns) is not None


def _type(parameter: Parameter, function: Function) -> str:
    is_receiver = function.family == "rust" and parameter.name.endswith("self")
    return _plain(
        parameter.name.removeprefix("mut ") if is_receiver else parameter.annotation, function
    )


def _plain(annotation: str, function: Function) -> str:
    """A type, without the ways in which it may be spelt."""
    if function.family == "go":
        annotation = re.sub(_GO_NAMES, "", annotation).replace("interface{}", "any")
    text = re.sub(r"\bSelf\b", function.definition.parent.rpartition(".")[2], annotation)
    text = squash(re.sub(r"\b[A-Z]\d?\b", "T", re.sub(_NO_PART, "", text)))
    text = text.replace("<>", "").replace(",)", ")").replace(",>", ">")
    if function.family == "go" and "," not in text:
        text = text.removeprefix("(").removesuffix(")") if text.startswith("(") else text
    # To C#, a reference that may be null is the same type.
    return text.replace("?", "") if function.family == "csharp" else text


def _takes_less(given: str, taken: str, family: str) -> bool:
    """Whether a value of one type may not do for the other."""
    if family not in _NOMINAL:
        is_plain = all(re.fullmatch(_PLAIN_TYPE, each) for each in (given, taken))
        return (
            family == "javascript" and is_plain and not {*given.split("|")} <= {*taken.split("|")}
        )
    wider = (given, f"{given}?", given.replace("&mut", "&"), re.sub(r"<.*>", "", given))
    if re.sub(r"\?(?:extends|super)|\b(?:out|in)(?=[A-Z])", "", taken) in wider:
        return False
    if re.fullmatch(_GENERAL, taken) and not re.fullmatch(_GENERAL, given):
        return False
    return taken not in wider and not (given and re.fullmatch(_TAKES_ANYTHING, taken))
