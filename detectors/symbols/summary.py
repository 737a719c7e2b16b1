"""All that other files need to know of one blob. It holds no judgement, and ignores the path."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from detectors.facts import Facts, fact
from detectors.names import Definition, Export, Import, Kind, Origin, Reference, Visibility
from detectors.symbols.imports import is_resolved
from detectors.symbols.outlines import Outline
from detectors.symbols.uses import Member


@dataclass(frozen=True)
class Summary:
    """A file has exactly one."""

    #: In order. Overloads, and a name that is defined twice, stand once each.
    definitions: tuple[Definition, ...] = ()
    #: In order, those within functions included.
    imports: tuple[Import, ...] = ()
    #: What `export ... from` passes on is among the imports instead.
    exports: Mapping[str, Export] = field(default_factory=dict)
    references: tuple[Reference, ...] = ()
    #: The scopes ("" is the file) that may hold names which their source does not show.
    open_scopes: frozenset[str] = frozenset()
    #: The package that it declares.
    package: str = ""
    #: It changes where modules are found, as Python's `__path__` and Rust's `#[path]` do.
    redirects: bool = False
    #: Its distinct words, those of comments and strings included.
    words: frozenset[bytes] = frozenset()

    @cached_property
    def by_name(self) -> Mapping[str, list[Definition]]:
        """The definitions by qualified name. Those of the file itself have no dot."""
        found: dict[str, list[Definition]] = {}
        for definition in self.definitions:
            found.setdefault(definition.qualified_name, []).append(definition)
        return found

    @cached_property
    def members(self) -> list[Reference]:
        """The references whose members another file can confirm. Each has a `source`."""
        return [reference for reference in self.references if reference.is_member]


@fact(Summary, where=is_resolved)
def summaries(file: Facts) -> Iterator[Summary]:
    (outline,) = file.all(Outline)
    family = file.language.family
    kinds = {"enum": Kind.ENUM, "trait": Kind.INTERFACE}
    kinds |= dict.fromkeys(("module", "inline", "either"), Kind.MODULE)
    definitions = []
    for qualified, old in outline.definitions.items():
        parent, _, name = qualified.rpartition(".")
        hidden = Visibility.INTERNAL if old.shared else Visibility.PRIVATE
        is_public = not name.startswith("_") if family == "python" else old.public
        seen = Visibility.PUBLIC if is_public else hidden
        new = Definition(kinds.get(old.kind, Kind.VARIABLE), name, parent, old.span, seen)
        bodies: dict[str, list[int | None]] = {"module": [None], "either": [None, 0]}
        definitions += [new._replace(fingerprint=body) for body in bodies.get(old.kind, [0])]
    exports = {
        name: Export(old.span, name, not old.public)
        for name, old in outline.definitions.items()
        if family == "javascript" or (family == "python" and old.public)
    }
    if family == "python":
        exports |= {
            each.exported_as: Export(each.span, each.exported_as)
            for each in outline.imports
            if each.exported_as
        }
    references = tuple(
        Reference(
            each.span,
            (each.source.binding or each.source.module, *each.names),
            Origin.IMPORT,
            each.source,
            is_member=True,
            lines=(each.span.line,),
        )
        for each in file.all(Member)
    )
    yield Summary(
        tuple(definitions),
        file.all(Import),
        exports,
        references,
        outline.open_scopes,
        outline.package,
        outline.redirects,
        frozenset(file.lexicon.words),
    )
