"""Confirms that a call does not fit its first-party callee."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from detectors.files.text import first_few, quote
from detectors.languages.nodes import child_of_type, field_text, lineage, parts_of, span_of, text_of
from detectors.model import Role
from detectors.symbols.misfits import Ground, Misfit, Mismatch
from detectors.symbols.typed import decorators, sites
from detectors.symbols.typed.classes import Class, Classes, class_around, ground_of
from detectors.symbols.typed.decorators import Decorators
from detectors.symbols.typed.project import Project
from detectors.symbols.typed.records import Checker, Diagnostic

ABSTRACT = "abstract-class-instantiation"
_MISSING, _TOO_MANY = "missing-argument", "too-many-positional-arguments"
#: What each of the checker's complaints about arguments says of the callee.
COMPLAINTS = {
    "unknown-argument": "has no parameter {}",
    "pydantic-discarded-extra-argument": "has no field {}",
    _MISSING: "is called without {}",
    _TOO_MANY: "is given too many arguments",
    "parameter-already-assigned": "is given {} twice",
    "positional-only-parameter-as-kwarg": "takes {} only by position",
}
#: The foreign bases whose way of making a constructor the checker knows.
_KNOWN_BASES = {"pydantic.BaseModel", "typing.NamedTuple"}
#: With one of these, a model may take keywords that are not its fields, or fill fields in.
_REWORKS_INPUT = r"root_validator|mode=.(?:before|wrap)|alias|extra ?= ?\S{0,6}allow|: .allow"
_WIDEST_SIGNATURE = 200
_MOST_NAMED = 8


class Callee(NamedTuple):
    path: str
    node: Node

    @property
    def ground(self) -> Ground:
        return ground_of(self.path, self.node)


class Calls:
    """Judges the calls of one file."""

    def __init__(
        self, project: Project, classes: Classes, kept: Decorators, checker: Checker, path: str
    ) -> None:
        self._project, self._classes, self._decorators = project, classes, kept
        self._checker, self._path = checker, path

    def arguments(self, call: Node, complaints: Sequence[Diagnostic]) -> Misfit | None:
        is_instance = all(".__call__`" in each.message for each in complaints)
        callees = self._call_method(call) if is_instance else self._callees(call)
        is_spread = any(e.type.endswith("splat") for e in parts_of(parts_of(call)[-1]))
        sure = [each for each in complaints if not is_spread or self._is_at_keyword(each)]
        if not callees or not sure or sites.expects(call, "TypeError"):
            return None
        callee = callees[0]
        if callee.node.type == "class_definition":
            return self._construction(call, Class(*callee), sure)
        if len(callees) > 1 or not self._takes_as_written(callee.node):
            return None
        if any(_shape(rival) != _shape(callee.node) for rival in self._rivals(call, callee)):
            return None
        return _misfit(Mismatch.ARGUMENTS, call, callee, _described(sure))

    def abstract(self, call: Node, diagnostic: Diagnostic) -> Misfit | None:
        callees = self._callees(call)
        if not callees or callees[0].node.type != "class_definition":
            return None
        owner = Class(*callees[0])
        kin = self._classes.ancestry(owner)
        # Without `ABCMeta`, Python lets such a class be made.
        is_enforced = any("ABC" in text_of(base) for e in kin.classes for base in e.heritage)
        if not is_enforced or kin.foreign - _KNOWN_BASES or not self._is_made_as_written(owner):
            return None
        if sites.expects(call, "TypeError") or self._project.holding("__abstractmethods__"):
            return None
        names = re.findall(r"`\w+`", diagnostic.message.partition("\n")[0])[1:]
        left = first_few(names, _MOST_NAMED) or "methods"
        detail = f"cannot be instantiated: it leaves {left} abstract"
        grounds = tuple(each.ground for each in kin.classes)
        return Misfit(Mismatch.ABSTRACT, span_of(call), owner.name, detail, "", grounds)

    def results(self, call: Node, wanted: int) -> Misfit | None:
        callee = self._only_function(call)
        lengths = sites.result_lengths(callee.node) if callee else set()
        if not callee or not lengths or wanted in lengths or sites.expects(call, "ValueError"):
            return None
        if any(sites.result_lengths(rival) != lengths for rival in self._rivals(call, callee)):
            return None
        returned = " or ".join(map(str, sorted(lengths)))
        detail = f"returns {returned} values, which are unpacked into {wanted}"
        return _misfit(Mismatch.RESULTS, call, callee, detail)._replace(hint="")

    def unawaited(self, call: Node) -> Misfit | None:
        if not sites.is_never_awaited(call, self._project.binder(self._path)):
            return None
        callee = self._only_function(call)
        if not callee or not _is_coroutine(callee.node) or sites.expects(call, "TypeError"):
            return None
        if not all(map(_is_coroutine, self._rivals(call, callee))):
            return None
        return _misfit(Mismatch.UNAWAITED, call, callee, "")._replace(hint="")

    def dropped(self, call: Node) -> Misfit | None:
        """A coroutine of the standard library that the checker saw go unused."""
        name = self._project.binder(self._path).qualified_name(parts_of(call)[0]) or ""
        if not name.startswith("asyncio.") or sites.expects(call, "TypeError"):
            return None
        return Misfit(Mismatch.UNAWAITED, span_of(call), name)

    def _callees(self, call: Node) -> list[Callee]:
        """Classes first. None unless all that the callee may be is declared in the repository."""
        name = sites.callee_name(call)
        if name is None or self._is_patched(text_of(name)):
            return []
        if text_of(call.child_by_field_name("function")) == "cls":
            return self._own_class(name)
        found = []
        for place in self._checker.definitions(self._path, name.start_byte):
            node = self._project.declaration(place)
            if node is None or not self._project.is_surely_meant(place.path, self._path):
                return []
            found.append(Callee(place.path, node))
        if len({each for each in found if each.node.type == "class_definition"}) > 1:
            return []
        return sorted(found, key=lambda each: each.node.type != "class_definition")

    def _own_class(self, name: Node) -> list[Callee]:
        """What `cls` makes in a class method, unless a subclass may be made differently."""
        owner = class_around(self._path, name)
        if owner is None or owner.awaits_heirs or self._classes.relatives(owner).classes:
            return []
        function = next((up for up, _ in lineage(name) if up.type == "function_definition"), name)
        is_class_method = "classmethod" in map(text_of, decorators.decorators_on(function))
        return [Callee(*owner)] if is_class_method else []

    def _call_method(self, call: Node) -> list[Callee]:
        """The `__call__` of an instance's class."""
        name = sites.callee_name(call)
        places = self._checker.classes(self._path, name.start_byte) if name else []
        node = self._project.declaration(places[0]) if len(places) == 1 else None
        if node is None or node.type != "class_definition":
            return []
        return list(filter(None, [self._method(Class(places[0].path, node), "__call__")]))

    def _method(self, owner: Class, name: str) -> Callee | None:
        family = self._classes.ancestry(owner).classes
        bodies = ((each.path, self._classes.members(each).get(name)) for each in family)
        return next((Callee(path, node) for path, node in bodies if node), None)

    def _only_function(self, call: Node) -> Callee | None:
        callees = self._callees(call)
        is_one = len(callees) == 1 and callees[0].node.type == "function_definition"
        is_sound = is_one and not callees[0].node.has_error
        return callees[0] if is_sound and self._decorators.keep_result(callees[0].node) else None

    def _takes_as_written(self, node: Node) -> bool:
        is_sound = node.type == "function_definition" and not node.has_error
        return is_sound and self._decorators.keep_arguments(node)

    def _construction(
        self, call: Node, owner: Class, complaints: Sequence[Diagnostic]
    ) -> Misfit | None:
        kin = self._classes.ancestry(owner)
        if not self._is_made_as_written(owner) or self._is_patched("__init__"):
            return None
        written = self._method(owner, "__init__")
        is_generated = any(decorators.decorators_on(each.node) for each in kin.classes)
        if written and not self._takes_as_written(written.node):
            return None
        if kin.foreign - _KNOWN_BASES and (is_generated or not written):
            return None
        if not written and any(re.search(_REWORKS_INPUT, text_of(e.node)) for e in kin.classes):
            return None
        if sites.expects(call, "ValidationError") or (kin.foreign and sites.expects(call, "Error")):
            return None
        is_shown = written is not None and not is_generated
        hint = _signature(owner.name, written.node) if written and is_shown else ""
        grounds = tuple(each.ground for each in kin.classes)
        detail = _described(complaints)
        return Misfit(Mismatch.ARGUMENTS, span_of(call), owner.name, detail, hint, grounds)

    def _is_made_as_written(self, owner: Class) -> bool:
        return all(
            decorators.is_as_written(each) and "__new__" not in self._classes.members(each)
            for each in self._classes.ancestry(owner).classes
        )

    def _rivals(self, call: Node, callee: Callee) -> list[Node]:
        """What a method call may reach instead. The call itself stands for what cannot be seen."""
        receiver, name = sites.receiver_of(call), field_text(callee.node, "name")
        owner = class_around(callee.path, callee.node)
        if owner is None or (receiver is None and name != "__call__"):
            return []
        is_super = sites.is_super(receiver)
        if is_super or (text_of(receiver) in ("self", "cls") and name != "__call__"):
            owner = class_around(self._path, call) or owner
        elif text_of(receiver) == owner.name:
            return []
        kin = self._classes.relatives(owner)
        others = kin.classes
        if is_super:  # Its subclasses come before it, and only their other bases after.
            others = [e for e in others if owner not in self._classes.ancestry(e).classes]
        found = [node for each in others if (node := self._classes.members(each).get(name))]
        # An instance's own attribute hides its class's method.
        family = () if is_super else self._classes.ancestry(owner).classes
        found += (node for each in family if (node := self._classes.attributes(each).get(name)))
        return [*found, call] if is_super and kin.foreign else found

    def _is_patched(self, name: str) -> bool:
        """Whether a test puts a stand-in in the place of something with this name."""
        file, word = self._project.file(self._path), re.escape(name)
        pattern = rf"""(?:patch|setattr)[\w.]*+\([^()]{{0,200}}["'.]{word}["']|\.{word} = """
        return file.role is Role.TEST and re.search(pattern, file.text) is not None

    def _is_at_keyword(self, complaint: Diagnostic) -> bool:
        node = self._project.node(self._path, complaint.start, complaint.end)
        return node.type == "keyword_argument" and complaint.code != "parameter-already-assigned"


def _misfit(kind: Mismatch, call: Node, callee: Callee, detail: str) -> Misfit:
    ground = callee.ground
    hint = _signature(field_text(callee.node, "name"), callee.node)
    return Misfit(kind, span_of(call), ground.name, detail, hint, (ground,))


def _is_coroutine(function: Node) -> bool:
    return child_of_type(function, "async") is not None and not sites.is_generator(function)


def _shape(function: Node) -> list[str]:
    """Its parameters without annotations or defaults: `rows`, `limit=`, `**options`."""
    return [
        re.split("[:=]", text_of(each))[0].strip() + ("=" if "default" in each.type else "")
        for each in parts_of(function.child_by_field_name("parameters"))
    ]


def _signature(name: str, function: Node) -> str:
    shown = (each.replace("=", "=…") for each in _shape(function) if each not in ("self", "cls"))
    return quote(f"{name}({', '.join(shown)})", _WIDEST_SIGNATURE)


def _described(complaints: Sequence[Diagnostic]) -> str:
    names: dict[str, list[str]] = {}
    for each in sorted(complaints):
        about = re.split(r" of | does not | is discarded", each.message)[0]
        names.setdefault(each.code, []).extend(re.findall(r"`\w+`", about))
    return " and ".join(
        phrase.format(first_few(names[code], _MOST_NAMED))
        for code, phrase in COMPLAINTS.items()
        if code in names
    )
