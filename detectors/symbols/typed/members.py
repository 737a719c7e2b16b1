"""Confirms that nothing in the repository gives a first-party class a member."""

import re

from tree_sitter import Node

from detectors.languages.nodes import field_text, lineage, span_of, text_of
from detectors.model import Role
from detectors.symbols.misfits import Misfit, Mismatch
from detectors.symbols.near_names import nearest
from detectors.symbols.typed import decorators, sites
from detectors.symbols.typed.classes import Class, Classes, class_around
from detectors.symbols.typed.libraries import is_known_to_checker
from detectors.symbols.typed.project import Project
from detectors.symbols.typed.records import Checker, Diagnostic

MISSING = "missing-attribute"
#: Ways in which a class makes members at run time.
_DYNAMIC = re.compile(
    r"setattr(?:__)?\(\s*+(?:self|cls|type\(self\))[\w.]*+,\s*+(?![\"'])|__getattr(?:ibute)?__"
    r"|__setattr__\((?!self)\w|(?:__dict__|vars\(self\))(?:\.update|\.setdefault| \|?= )"
    r"|(?:__dict__|vars\(self\))\[[^\n]{1,200}\] = |= (?:self\.__dict__|vars\(self\))\n"
    r"|__class__ = |extra ?= ?\S{0,6}allow|extra.: .allow"
)

#: What a test such as `if order:` rules out. It gives the value no other member.
_EXCLUDED = re.compile(r" & ~(?:AlwaysFalsy|None)\b")
#: A base that makes a metaclass, whose `cls` has the members of other classes.
_METACLASS = re.compile(r"^(?:builtins\.)?type\b|(?:Meta|Metaclass|EnumType)$")


class Members:
    def __init__(self, project: Project, classes: Classes, checker: Checker) -> None:
        self._project, self._classes, self._checker = project, classes, checker
        self._verdicts: dict[tuple[Class, str], bool] = {}
        self._guests: dict[Class, bool] = {}

    def missing(self, path: str, diagnostic: Diagnostic) -> Misfit | None:
        node = self._project.node(path, diagnostic.start, diagnostic.end)
        name, receiver = field_text(node, "attribute"), node.child_by_field_name("object")
        is_own = sites.is_super(receiver) or text_of(receiver) in ("self", "cls")
        is_special = "__" in (name[1:] if is_own else name)
        if receiver is None or not name or is_special or self._is_tentative(path, node, name):
            return None
        if not is_own and self._may_be_misjudged(path, receiver, name):
            return None
        owners = self._owners(path, receiver, diagnostic.message)
        if not owners or not all(self._lacks(owner, name) for owner in owners):
            return None
        owner = owners[0]
        if is_own and self._awaits_a_host(owner):
            return None
        family = [each for one in owners for each in self._classes.ancestry(one).classes]
        # `__new__` may return an object of any class.
        if not is_own and any("__new__" in self._classes.members(each) for each in family):
            return None
        similar = nearest(name, {real for each in family for real in self._classes.members(each)})
        grounds = tuple(each.ground for each in family)
        return Misfit(Mismatch.MEMBER, span_of(node), owner.name, name, similar or "", grounds)

    def _is_tentative(self, path: str, node: Node, name: str) -> bool:
        probe = rf"""attr\([^\n]{{1,200}}["']{re.escape(name)}["']"""
        if sites.expects(node, "AttributeError") or re.search(probe, self._project.file(path).text):
            return True
        # A test for one member is taken to vouch for the others.
        asked = f"hasattr({field_text(node, 'object')},"
        return any(asked in field_text(up, "condition") for up, _ in lineage(node))

    def _may_be_misjudged(self, path: str, receiver: Node, name: str) -> bool:
        """Whether an annotation, which nothing enforces, may be wrong about a receiver."""
        if receiver.type == "subscript" and (hasattr(list, name) or hasattr(dict, name)):
            return True
        if self._project.file(path).role is not Role.TEST:
            return False
        # Tests put stand-ins of their own in the place of real objects, above all of inner ones.
        word, held = re.escape(name), re.escape(field_text(receiver, "attribute"))
        if held and re.search(rf"(?<!self)\.{held} = ", self._project.file(path).text):
            return True
        defined = re.compile(rf"def {word}\(|self\.{word}\b[^\n(=]{{0,200}}= ")
        files = map(self._project.file, self._project.holding(name) if held else [path])
        return any(each.role is Role.TEST and defined.search(each.text) for each in files)

    def _owners(self, path: str, receiver: Node, message: str) -> list[Class]:
        """The classes that a receiver may be, or be an instance of, if all are first-party."""
        shown = _EXCLUDED.sub("", message.partition("`")[2].partition("`")[0])
        if sites.is_super(receiver) or re.fullmatch(r"(?:type\[)?Self@\w+\]?", shown):
            return list(filter(None, [class_around(path, receiver)]))
        if re.search(r"Unknown|Any|&|^<module|^def ", shown) or message.startswith("Module"):
            return []
        name = receiver.child_by_field_name("attribute") or receiver
        if name.type != "identifier":
            namesakes = self._classes.named(shown.removesuffix(" | None"))
            return namesakes if len(namesakes) == 1 else []
        places = self._checker.classes(path, name.start_byte)
        if sum(not place.path for place in places) > ("None" in shown.split(" | ")):
            return []
        found = []
        for place in (place for place in places if place.path):
            node = self._project.declaration(place)
            if node is None or node.type != "class_definition":
                return []
            found.append(Class(place.path, node))
        return found if all(self._project.is_surely_meant(e.path, path) for e in found) else []

    def _awaits_a_host(self, owner: Class) -> bool:
        if self._classes.relatives(owner).classes:
            return False
        if owner not in self._guests:
            self._guests[owner] = owner.awaits_heirs or self._is_a_guest(owner)
        return self._guests[owner]

    def _is_a_guest(self, owner: Class) -> bool:
        """Whether it has no constructor, is never made, and relies on several members it lacks."""
        kin = self._classes.ancestry(owner)
        held = {name for each in kin.classes for name in self._classes.members(each)}
        if kin.foreign or "__init__" in held or "Test" in owner.name:
            return False
        lacking = set(re.findall(r"\bself\.(?!__)(\w+)", text_of(owner.node))) - held
        if len(lacking) < 2 or decorators.decorators_on(owner.node):
            return False
        made = re.compile(rf"(?<!class )\b{re.escape(owner.name)}\(")
        texts = (self._project.file(path).text for path in self._project.holding(owner.name))
        return not any(map(made.search, texts))

    def _lacks(self, owner: Class, name: str) -> bool:
        if (owner, name) not in self._verdicts:
            is_supplied = self._is_in_family(owner, name) or self._is_assigned_from_outside(name)
            self._verdicts[owner, name] = not is_supplied
        return self._verdicts[owner, name]

    def _is_in_family(self, owner: Class, name: str) -> bool:
        own = self._classes.ancestry(owner)
        # The checker's stubs leave private members out.
        if any(name.startswith("_") or not is_known_to_checker(base) for base in own.foreign):
            return True
        if any("Protocol" in text_of(base) for base in owner.heritage):
            return True
        if any(map(_METACLASS.search, own.foreign)):
            return True
        # Nothing enforces such an annotation, so a list's method shows only that it is wrong.
        if any(base.endswith("TypedDict") for base in own.foreign) and hasattr(list, name):
            return True
        if any(self._may_supply(each, name) for each in own.classes):
            return True
        others = self._classes.relatives(owner)
        return bool(others.foreign) or any(self._may_supply(e, name) for e in others.classes)

    def _may_supply(self, owner: Class, name: str) -> bool:
        if name in self._classes.members(owner) or not decorators.is_as_written(owner):
            return True
        if decorators.adds(owner, name):
            return True
        file = self._project.file(owner.path)
        return bool(file.could_hide(name) or _DYNAMIC.search(text_of(owner.node)))

    def _is_assigned_from_outside(self, name: str) -> bool:
        """Whether any code gives this member to something other than its own `self`."""
        word = re.escape(name)
        by_name = rf"""(?:setattr|patch)[\w.]*+\([^\n()]{{0,200}}\s*+["']{word}["']"""
        assigned = rf"\.{word}\b[^\n(=]{{0,200}}=(?!=)|\.{word}(?: in |:)"
        for path in self._project.holding(name):
            text = self._project.file(path).text
            if re.search(by_name, text):
                return True
            if re.search(assigned, text) and self._assigns(path, name):
                return True
        return False

    def _assigns(self, path: str, name: str) -> bool:
        binder = self._project.binder(path)
        return any(
            not (binder.dialect.attribute_name(each.node) and class_around(path, each.node))
            for each in binder.member_bindings
            if field_text(each.node, "attribute") == name
        )
