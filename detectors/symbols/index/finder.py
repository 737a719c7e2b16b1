"""All that the walk needs to be told about a family of languages: how a specifier finds a file."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from detectors.names import EVERYTHING, Import, Kind
from detectors.symbols.index.tree import Tree
from detectors.symbols.index.verdicts import Missing, Module, Origin, Verdict


class Start(NamedTuple):
    """A module that an import may mean, and the names to look up from there, each in the last."""

    module: Module
    names: Sequence[str] = ()
    #: False where a name after a type's may be declared outside the type's body.
    enters_types: bool = True


@dataclass(frozen=True, kw_only=True)
class Finder:
    #: Who provides the module that a file imports.
    origin: Callable[[Tree, str, Import], Origin]
    #: Each place that a file's import, with the members after it, may lead to. It is read lazily,
    #: until one resolves, so a last `None` can say that a failure would prove nothing.
    locate: Callable[[Tree, str, Import, Sequence[str]], Iterable[Start | Verdict]]
    #: Where importers look for what a file defines, or defined. None if that module is gone.
    address: Callable[[Tree, str], Start | None]
    #: The submodule of a given name; None where there is no such thing.
    submodule: Callable[[Tree, Module, str], Verdict] = lambda *_: None
    #: The last word on a name that a module's sources lack. None if a build could still supply it.
    confirm: Callable[[Tree, Module, Missing], Missing | None] = lambda _, __, missing: missing
    #: The kinds of definition whose members all stand in their own bodies, and so can be checked.
    enters: Sequence[Kind] = ()
    #: What joins a module's name to a member's.
    separator: str = "."
    #: The names that a wildcard never brings.
    not_in_wildcards: Sequence[str] = ()
    #: The forms in which an importer spells a module's name, which alone may be a common word.
    spellings: Sequence[str] = ("{}",)
    #: All the files of a folder are one module.
    folder_is_module: bool = False


def names_asked(imported: Import, members: Sequence[str]) -> list[str]:
    """The names that are looked up in an import's module, each in the last."""
    named = [imported.name] if imported.name and imported.name != EVERYTHING else []
    return [*named, *members]
