"""A class's family: its bases, its subclasses, and the classes that it is mixed with."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from detectors.languages.nodes import field_text, lineage, parts_of, text_of
from detectors.symbols.misfits import Ground
from detectors.symbols.typed.project import Project, reachable, stem_of

#: A family with more classes than this is not read, and so may hold anything.
_MOST_RELATIVES = 120
_HEADER = re.compile(rb"class +(\w++)(?:\[[^:\n]{0,300}\])?(?:\(([^:]{0,2000}+)|:)")
#: Bases that bring no member and no constructor.
_EMPTY_BASES = ("object", "ABC", "Generic", "Protocol")
_INCOMPLETE = re.compile(r"Mix[iI]n|^_?(?:Base|Abstract)|Base$")
#: Stands for the relatives that were not read.
_UNREAD = "?"


class Class(NamedTuple):
    path: str
    node: Node

    @property
    def name(self) -> str:
        return field_text(self.node, "name")

    @property
    def ground(self) -> Ground:
        return ground_of(self.path, self.node)

    @property
    def awaits_heirs(self) -> bool:
        """Whether its name says that others complete it, perhaps outside the repository."""
        return _INCOMPLETE.search(self.name) is not None

    @property
    def heritage(self) -> list[Node]:
        """Its bases, and keywords such as `metaclass`."""
        return parts_of(self.node.child_by_field_name("superclasses"))


class Kin(NamedTuple):
    classes: list[Class]
    #: Their bases that the repository does not hold, by qualified name.
    foreign: set[str]


class Classes:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._bases: dict[Class, Kin] = {}
        self._relatives: dict[Class, Kin] = {}

    def named(self, name: str) -> list[Class]:
        return [each for path in self._outline[0].get(name, ()) for each in self._in(path, name)]

    def heirs_names(self, name: str) -> set[str]:
        """A class's name, and those of all that may inherit from it. It parses nothing."""
        return reachable([name], lambda each: (heir for _, heir in self._outline[1].get(each, ())))

    def members(self, owner: Class) -> dict[str, Node]:
        """What a class binds in its body, or assigns to `self`, with the declaration of each."""
        scope = self._project.binder(owner.path).scopes.of(owner.node.child_by_field_name("body"))
        bound = scope.bindings if scope else {}
        declared = {name: bindings[-1].declaration for name, bindings in bound.items()}
        return self.attributes(owner) | declared

    def attributes(self, owner: Class) -> dict[str, Node]:
        """What a class assigns to `self`."""
        binder, inside = self._project.binder(owner.path), range(*owner.node.byte_range)
        assigned = (
            each
            for each in binder.member_bindings
            if each.node.start_byte in inside and each.declaration.type != "augmented_assignment"
        )
        return {binder.dialect.attribute_name(each.node): each.declaration for each in assigned}

    def ancestry(self, start: Class) -> Kin:
        """A class itself, and then all that it inherits from."""
        found, foreign = [start], set()
        for each in found:
            bases = self._bases_of(each) if len(found) <= _MOST_RELATIVES else Kin([], {_UNREAD})
            found += (base for base in bases.classes if base not in found)
            foreign |= bases.foreign
        return Kin(found, foreign)

    def relatives(self, start: Class) -> Kin:
        """What else an instance may be: its subclasses, and their other bases."""
        if start not in self._relatives:
            self._relatives[start] = self._find_relatives(start)
        return self._relatives[start]

    def _find_relatives(self, start: Class) -> Kin:
        heirs = [start]
        for each in heirs:
            heirs += (heir for heir in self._heirs_of(each) if heir not in heirs)
            if len(heirs) > _MOST_RELATIVES:
                return Kin(heirs[1:], {_UNREAD})
        own, lines = self.ancestry(start), [self.ancestry(heir) for heir in heirs[1:]]
        classes = dict.fromkeys(each for line in lines for each in line.classes)
        foreign = {name for line in lines for name in line.foreign}
        return Kin([each for each in classes if each not in own.classes], foreign - own.foreign)

    def _heirs_of(self, base: Class) -> Iterator[Class]:
        for path, name in self._outline[1].get(base.name, ()):
            yield from (e for e in self._in(path, name) if base in self._bases_of(e).classes)

    def _bases_of(self, heir: Class) -> Kin:
        if heir not in self._bases:
            kin = self._bases[heir] = Kin([], set())
            for base in heir.heritage:
                while base.type == "subscript":
                    base = base.named_children[0]
                name = self._project.binder(heir.path).qualified_name(base) or text_of(base)
                if base.type != "keyword_argument" and name.split(".")[-1] not in _EMPTY_BASES:
                    meant = [each for each in self._meant(heir.path, name) if each != heir]
                    kin.classes.extend(meant)
                    kin.foreign.update(() if meant else [name])
        return self._bases[heir]

    def _meant(self, path: str, qualified: str) -> list[Class]:
        """The classes that a file may mean by a name. Where that is unclear, all its namesakes."""
        module, _, name = qualified.rpartition(".")
        if own := [] if module else self._in(path, name):
            return own
        if module[:1] not in ("", ".") and not self._project.has_module(module):
            return []
        paths, folder = self._outline[0].get(name, []), module.strip(".").replace(".", "/")
        within = [each for each in paths if f"/{folder}/" in f"/{stem_of(each)}/"]
        return [found for each in within or paths for found in self._in(each, name)]

    def _in(self, path: str, name: str) -> list[Class]:
        nodes = self._project.binder(path).captures.get("definition.class", ())
        return [Class(path, node) for node in nodes if field_text(node, "name") == name]

    @cached_property
    def _outline(self) -> tuple[dict[str, list[str]], dict[str, list[tuple[str, str]]]]:
        """From headers alone: the files that may define each class, and its possible heirs."""
        homes: dict[str, dict[str, None]] = defaultdict(dict)
        heirs = defaultdict(list)
        for path, data in self._project.files.items():
            headers = _HEADER.findall(data)
            aliases = _aliases_in(data) if headers else {}
            for name, bases in headers:
                homes[name.decode()][path] = None
                words = re.findall(rb"\w+", bases)
                for word in {*words, *(aliases[each] for each in words if each in aliases)}:
                    heirs[word.decode()].append((path, name.decode()))
        return {name: list(paths) for name, paths in homes.items()}, dict(heirs)


def _aliases_in(data: bytes) -> dict[bytes, bytes]:
    renamings = re.finditer(rb" as ([A-Z_]\w*+)", data)
    before = ((each[1], data[max(each.start() - 99, 0) : each.start()]) for each in renamings)
    return {alias: re.split(rb"\W", text)[-1] for alias, text in before}


def class_around(path: str, node: Node) -> Class | None:
    found = next((up for up, _ in lineage(node) if up.type == "class_definition"), None)
    return found and Class(path, found)


def ground_of(path: str, declaration: Node) -> Ground:
    around = [up for up, _ in lineage(declaration) if up.type.endswith("_definition")]
    names = (field_text(each, "name") for each in (*reversed(around), declaration))
    return Ground(path, ".".join(filter(None, names)))
