"""What a file declares and never reads again: functions, parameters, settings and flags.

A name counts as read wherever its word stands outside a comment, even in a string.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from detectors.constructs.calls import chains_with, text_of
from detectors.facts import Facts, fact
from detectors.facts.comments import Comment
from detectors.facts.functions import Function
from detectors.files.text import blanked
from detectors.languages.dialect import has_dialect
from detectors.model import Role, Span
from detectors.names import Definition, Kind, Parameter, Passing, Visibility
from detectors.phrases.terms import names_in, words_of
from detectors.symbols.summary import Summary

#: With one of these, a function reads its parameters without naming them.
_TAKES_ALL = re.compile(
    r"\b(?:locals|vars|eval|save_hyperparameters)\(|\barguments\b|\bsuper$", re.M
)
#: A body of no more words, such as `pass` or `return nil`, only fills in a signature.
_STUB_WORDS = 2
_UNWRITTEN = {
    "NotImplementedError",
    "NotImplementedException",
    "UnsupportedOperationException",
    "unimplemented",
    "todo",
    "TODO",
}
#: These decorators hand their function to nobody.
_INERT = {"staticmethod", "classmethod", "property", "inline", "must_use"}
_GO_FLAG = re.compile(r"= p?flag\.(?:Bool|String|Duration|Float|U?[Ii]nt)\w*\(")
_CONSTRUCTORS = ("__init__", "constructor", "initialize")
_CONVENTIONAL = ("self", "cls", "this", "ctx", "context", "cancellationToken")
#: The last word in the name of a class of settings.
_SETTINGS = ("config", "configuration", "settings", "options", "opts", "arguments", "args", "flags")
#: A flag that is declared with one of these words is stored under another name, or not at all.
_ACTS_ITSELF = {"dest", "version", "callback", "SUPPRESS", "deprecated", "Deprecated"}
#: The calls that declare a flag, each with whether it is then read in camel case.
_DECLARE_FLAGS = {"add_argument": False, "option": True, "requiredOption": True}


class Form(Enum):
    FUNCTION = auto()
    PARAMETER = auto()
    #: A constructor's optional parameter, which is only kept in an attribute.
    STORED = auto()
    #: A field of a class of settings.
    FIELD = auto()
    FLAG = auto()


class Unread(NamedTuple):
    form: Form
    span: Span
    #: As it is declared, and the word by which other code would read it.
    name: str
    word: str
    #: The function or field itself, or the function of a parameter. None for a flag.
    definition: Definition | None = None
    is_optional: bool = False


def is_constructor(definition: Definition) -> bool:
    names = (*_CONSTRUCTORS, definition.parent.rpartition(".")[2])
    return bool(definition.parent) and definition.name in names


@fact(Unread, where=has_dialect)
def unread(file: Facts) -> Iterator[Unread]:
    if file.role is not Role.SOURCE:
        return
    reader = _Reader(file)
    for definition in file.all(Summary)[0].definitions:
        is_plain = all(_INERT.issuperset(names_in(each)) for each in definition.decorators)
        if definition.kind is Kind.FUNCTION and is_plain:
            yield from reader.function(definition)
        elif definition.kind is Kind.VARIABLE and _is_setting(file, definition):
            yield from reader.once(Form.FIELD, definition)
    yield from reader.flags()


def _is_setting(file: Facts, field: Definition) -> bool:
    is_own = file.language.family == "go" and field.visibility is not Visibility.PUBLIC
    if is_own and _GO_FLAG.search(file.lines[field.span.line - 1]):
        return True
    # A class within a class, such as a model's `Config`, is read by its framework.
    words = [] if "." in field.parent else words_of(field.parent)
    return bool(words) and words[-1] in _SETTINGS and not field.name.startswith("_")


class _Reader:
    def __init__(self, file: Facts) -> None:
        self._file = file
        code = bytearray(file.source)
        for comment in file.all(Comment):
            start, end = comment.span.start, min(comment.span.end, len(code))
            code[start:end] = blanked(file.source[start:end])
        self._code = code.decode("latin-1")
        self._functions: dict[str, list[Function]] = defaultdict(list)
        for function in file.all(Function):
            self._functions[function.name].append(function)

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(names_in(self._code))

    def once(self, form: Form, definition: Definition) -> Iterator[Unread]:
        word = definition.name.strip("#?!=")
        count, span = self._counts[word], definition.span
        # A function that only calls itself has no caller either.
        may_recur = form is Form.FUNCTION and count > 1
        own = names_in(self._code[span.start : span.end]).count(word) if may_recur else 1
        if count == own:
            yield Unread(form, definition.span, definition.name, word, definition)

    def function(self, definition: Definition) -> Iterator[Unread]:
        # Overloads and accessors share one list of parameters, which each may use in part.
        span = definition.span
        found = self._functions[definition.name]
        if len(found) > 1 and is_constructor(definition):
            found = [
                each
                for each in found
                if each.span.line <= span.end_line and span.line <= each.span.end_line
            ]
        if len(found) != 1:
            return
        is_private = definition.visibility in (Visibility.PRIVATE, Visibility.INTERNAL)
        if is_private and not is_constructor(definition):
            yield from self.once(Form.FUNCTION, definition)
        yield from self._parameters(definition, found[0])

    def _parameters(self, definition: Definition, function: Function) -> Iterator[Unread]:
        listed, whole = function.parameters, self._code[function.span.start : function.span.end]
        if listed is None or definition.signature is None or not definition.signature.parameters:
            return
        counts = Counter(names_in(whole))
        for parameter in filter(_is_named, definition.signature.parameters):
            name, form, word = parameter.name, Form.PARAMETER, parameter.name
            if counts[name] != 1:
                may_be_kept = parameter.optional and is_constructor(definition)
                form, word = Form.STORED, self._kept_as(name, whole, counts) if may_be_kept else ""
            if word and not self._may_ignore(function) and not self._is_field(definition, name):
                at = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])").search(
                    self._code, listed.start
                )
                span = self._file.span_at(*at.span()) if at else listed
                yield Unread(form, span, name, word, definition, parameter.optional)

    def _kept_as(self, name: str, function: str, counts: Counter[str]) -> str:
        """The attribute that a parameter is copied to, if the file does no more with either."""
        spelled = re.escape(name)
        copy = rf"(?:\b(?:self|this)\.#?|@)(_?{spelled}) *(?::[^=\n]+)?= *{spelled} *[;\n]"
        match = re.search(copy, function + "\n") if counts[name] <= 3 else None
        if match is None or counts[name] != 2 + (match[1] == name):
            return ""
        return match[1] if self._counts[match[1]] == (3 if match[1] == name else 1) else ""

    def _may_ignore(self, function: Function) -> bool:
        body = self._code[function.body.start : function.body.end]
        words = names_in(body)
        is_stub = len(words) <= _STUB_WORDS or not _UNWRITTEN.isdisjoint(words)
        return is_stub or _TAKES_ALL.search(body) is not None

    def _is_field(self, function: Definition, name: str) -> bool:
        """Whether a parameter also declares a field, as TypeScript's `private size` does."""
        fields = self._file.all(Summary)[0].by_name.get(f"{function.parent}.{name}", ())
        return any(each.kind is Kind.VARIABLE and function.span.holds(each.span) for each in fields)

    def flags(self) -> Iterator[Unread]:
        if "--" not in self._code:
            return
        syntax = self._file.syntax
        for link in (
            each for chain in chains_with(self._file, _DECLARE_FLAGS) for each in chain.links
        ):
            arguments = link.arguments if link.name in _DECLARE_FLAGS else None
            texts = [text_of(syntax, each) for each in arguments or ()]
            flag = re.search(r"--([a-z][\w-]*)", " ".join(texts[:2]))
            words = names_in(" ".join(texts))
            if flag is None or not _ACTS_ITSELF.isdisjoint(words):
                continue
            # Click passes an option to its function, whose header therefore names it once.
            is_passed = link.name == "option" and self._file.language.family == "python"
            word = _spelled(flag[1], is_camel=_DECLARE_FLAGS[link.name] and not is_passed)
            uses = max(self._counts[w] - words.count(w) for w in (word, _spelled(flag[1], False)))
            is_read = uses != 1 if is_passed else uses > 0
            if not is_read and self._code.count(flag[0]) == 1:
                yield Unread(Form.FLAG, self._file.span_at(*link.node.byte_range), flag[0], word)


def _is_named(parameter: Parameter) -> bool:
    """Whether it is one plain name, and not one that a convention puts there or marks as unused."""
    name = parameter.name
    is_plain = parameter.passing in (Passing.POSITION, Passing.NAME, Passing.EITHER)
    is_marked = name.startswith(("_", "unused", "ignored")) or name in _CONVENTIONAL
    return is_plain and name.isidentifier() and not is_marked


def _spelled(flag: str, is_camel: bool) -> str:
    if not is_camel:
        return flag.replace("-", "_")
    first, *rest = flag.removeprefix("no-").split("-")
    return first + "".join(map(str.capitalize, rest))
