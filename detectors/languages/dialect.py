"""What the binder needs to know of a language beyond the captures of its `names.scm`.

Each language's folder has a `dialect.py` that overrides what differs. An instance reads one file.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import ClassVar

from tree_sitter import Node

from detectors.languages import Language
from detectors.languages.declarations import Declarations
from detectors.languages.nodes import text_of
from detectors.names import Definition, Export, Import, Reference

_FOLDER = Path(__file__).parent
NAME = rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+"


class Space(IntEnum):
    """Where a name can be used, as bits."""

    VALUE = 1
    TYPE = 2
    BOTH = 3


class Dialect(Declarations):
    #: Where a declaration or a pattern holds the names that it binds: in a field, or with "" in
    #: all of its children. A captured declaration that is not listed has them in `name`.
    patterns: ClassVar[Mapping[str, str]] = {}
    #: The kinds of node that are a name.
    identifiers: ClassVar[frozenset[str]] = frozenset({"identifier"})
    #: The kind of node that is a member of something, such as `self.size`.
    member = ""
    #: The declarations that name more than a value, or something else.
    spaces: ClassVar[Mapping[str, Space]] = {}
    #: The kinds of scope in which a name is seen only after its declaration.
    ordered: ClassVar[frozenset[str]] = frozenset()
    #: Every way to bind a name is captured, so a nearer binding surely hides an import.
    is_exact = False
    #: What a module or a class binds, by assignment or otherwise, is one of its definitions.
    binds_definitions = False
    #: A name that comes right after one of these is looked up in something else.
    selectors: tuple[bytes, ...] = (b".",)
    #: A regular expression for what stands between the names of a chain.
    separator = rb"\??\."
    receivers: tuple[str, ...] = ("this",)
    #: An import's path may start with a name that another import binds.
    imports_use_names = False
    #: A regular expression for what leads up to a name that a comment links to or uses as a type.
    doc_link = ""
    #: Regular expressions for lines that excuse all of a file's imports, each under a word in it.
    opt_outs: ClassVar[Mapping[str, str]] = {}

    def __init__(self, root: Node, source: bytes, captures: Mapping[str, list[Node]]) -> None:
        self.root, self.source, self._captures = root, source, captures

    @classmethod
    def queries(cls, language: Language) -> list[str]:
        return [f"{language.family}/names.scm"]

    # What the file declares.

    def imports(self) -> Iterable[Import]:
        return ()

    def passed_on(self) -> list[Node]:
        """Statements, other than `@import`, whose names are another module's."""
        return []

    def exports(self) -> Mapping[str, Export]:
        return {}

    def package(self) -> str:
        return ""

    def is_open(self) -> bool:
        """Whether the file may hold names that its source does not show."""
        return False

    def openings(self) -> Iterable[Node]:
        """What may add such names to the type or the module that it stands in."""
        return ()

    def redirects(self) -> bool:
        """Whether the file changes where modules are found."""
        return False

    def attribute_name(self, member: Node) -> str:
        """`size` for `self.size`, and nothing for a member of anything else."""
        owner, _, name = text_of(member).rpartition(".")
        return name if owner in self.receivers else ""

    def completed(self, definitions: list[Definition]) -> list[Definition]:
        """The file's definitions, with what the language adds to them."""
        return definitions

    # How it binds names.

    def targets_in(self, pattern: Node) -> list[Node]:
        """The parts of a declaration or a pattern that may hold the names that it binds."""
        field = self.patterns.get(pattern.type)
        if field is None:
            return []
        return pattern.children_by_field_name(field) if field else pattern.named_children

    def bound_by(self, declaration: Node) -> list[Node]:
        """The names, and the members of other things, that a declaration gives a value."""
        pending = [*(self.targets_in(declaration) or declaration.children_by_field_name("name"))]
        found = []
        while pending:
            node = pending.pop()
            if (kind := node.type) in self.identifiers or kind == self.member:
                found.append(node)
            else:
                pending += self.targets_in(node)
        return found[::-1]

    def evaluated_outside(self, comprehension: Node) -> list[Node]:
        """The parts of a comprehension that do not see its variables."""
        return []

    def is_sloppy(self) -> bool:
        """Whether a function outlives its block, and an assignment can make a global."""
        return False

    # What its names refer to.

    def meaning(self, imported: Import) -> Import:
        """An import of just what the binding stands for."""
        return imported

    def full_name(self, imported: Import) -> str:
        return ".".join(filter(None, (imported.module, imported.name)))

    def module_reached(
        self, names: Sequence[str], imported: Import | None, offset: int
    ) -> Import | None:
        """The import through which a chain asks a module for a member that must be there."""
        return None

    def expects_absence(self, name: Node) -> bool:
        """Whether the code around a name or a member is ready for it not to exist."""
        return False

    def promised_names(self) -> Iterable[Node]:
        """The strings by which a module says that it has a name."""
        return ()

    def implied_references(self) -> Iterable[Reference]:
        return ()

    # Whether an import is needed.

    def spellings(self, name: str, used: Iterable[str]) -> Iterable[str]:
        """The ways in which the code may write an imported name."""
        return (name,)

    def mentions(self, name: str, token: Node, offset: int) -> bool:
        """Whether a word uses an import, though it is not one of the code's references."""
        if not self.doc_link or "comment" not in token.type:
            return False
        return re.search(self.doc_link, self.before(offset, token.start_byte)) is not None

    def keeps(self, imported: Import, path: str, is_test: bool) -> bool:
        """Whether an import may serve a purpose without being named."""
        return False

    def guesses_binding(self, imported: Import) -> bool:
        """Whether only the imported source can confirm what the import is called."""
        return False

    def injects(self, declaration: Node, is_test: bool) -> bool:
        """Whether a declaration may ask a framework for the import that it hides."""
        return False

    # For the hooks themselves.

    def captured(self, capture: str) -> list[Node]:
        """The nodes of a capture, in order."""
        return sorted(self._captures.get(capture, ()), key=lambda node: node.start_byte)

    def token_at(self, offset: int) -> Node:
        return self.root.descendant_for_byte_range(offset, offset + 1) or self.root

    def tokens_with(self, text: bytes) -> Iterator[Node]:
        """The token in which each occurrence of a text starts."""
        offset = self.source.find(text)
        while offset >= 0:
            yield self.token_at(offset)
            offset = self.source.find(text, offset + len(text))

    def before(self, offset: int, start: int = 0) -> str:
        """The few lines that lead up to an offset, from no further back than `start`."""
        return self.source[max(start, offset - 300) : offset].decode(errors="replace")

    def has_line(self, patterns: Mapping[str, str]) -> bool:
        """Whether a pattern matches in some line that holds its key, which is quicker to find."""
        return any(
            re.search(pattern, line)
            for word, pattern in patterns.items()
            for line in self.lines_with(word.encode())
        )

    def lines_with(self, text: bytes) -> Iterator[str]:
        source, end = self.source, 0
        while (offset := source.find(text, end)) >= 0:
            end = source.find(b"\n", offset)
            end = len(source) if end < 0 else end
            yield source[source.rfind(b"\n", 0, offset) + 1 : end].decode(errors="replace")


@cache
def has_dialect(language: Language) -> bool:
    return language.grammar is not None and (_FOLDER / language.family / "names.scm").is_file()


def dialect_of(language: Language) -> type[Dialect]:
    found: type[Dialect] = import_module(f"detectors.languages.{language.family}.dialect").DIALECT
    return found


def names_query(language: Language) -> str:
    paths = dialect_of(language).queries(language)
    return "\n".join((_FOLDER / path).read_text("utf-8") for path in paths)
