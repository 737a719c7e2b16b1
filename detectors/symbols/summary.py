"""All that other files need to know of one blob. It holds no judgement, and ignores the path."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from detectors.facts import Facts, fact
from detectors.languages.dialect import has_dialect
from detectors.model import Side, value_or
from detectors.names import EVERYTHING, Definition, Export, Import, Reference
from detectors.repo import Repo
from detectors.symbols.binder import binder_of
from detectors.symbols.definitions import Definitions
from detectors.symbols.references import references_of
from detectors.symbols.scripts.objects import objects_of
from detectors.symbols.scripts.records import Objects
from detectors.syntax.regions import Region, hiding

_PASS_ON = ("import", "export", "use")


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
    #: Its distinct words with spaces between them, which is quicker to send than a set.
    vocabulary: bytes = b""
    #: What the grammar could not read. Claim no absence of a name that is among their words.
    broken: tuple[Region, ...] = ()
    #: Only plain JavaScript has them.
    objects: Objects | None = None

    def could_hide(self, name: str) -> Region | None:
        """A broken region that may define a name, or bring it in with a wildcard."""
        passes_on = (each for each in self.broken if not each.words.isdisjoint(_PASS_ON))
        return hiding(self.broken, name) or hiding(passes_on, EVERYTHING)

    @cached_property
    def words(self) -> frozenset[bytes]:
        """Those of comments and strings included."""
        return frozenset(self.vocabulary.split())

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


@fact(Summary, where=has_dialect)
def summaries(file: Facts) -> Iterator[Summary]:
    binder = binder_of(file)
    dialect, definitions = binder.dialect, Definitions(binder)
    open_scopes = set(definitions.open_scopes())
    if file.language.embedded:
        open_scopes.add("")  # A compiler adds to a component.
    yield Summary(
        definitions=tuple(definitions.all),
        imports=tuple(binder.imports),
        exports=dialect.exports(),
        references=tuple(references_of(file)),
        open_scopes=frozenset(open_scopes),
        package=dialect.package(),
        redirects=dialect.redirects(),
        vocabulary=b" ".join(file.lexicon.words),
        broken=file.broken,
        objects=objects_of(file),
    )


def summary_at(repo: Repo, side: Side, path: str) -> Summary:
    """An empty one where the file has none, or cannot be had."""
    found = value_or(repo.facts(side, path, Summary), ())
    return found[0] if found else Summary()
