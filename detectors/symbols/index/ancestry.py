"""Whether all that a class inherits from can be seen in the repository."""

from collections.abc import Iterator

from detectors.model import Side
from detectors.names import Definition
from detectors.repo import Repo
from detectors.symbols.index.finders import FINDERS
from detectors.symbols.index.tree import Tree, answered, tree_of
from detectors.symbols.index.verdicts import Resolved
from detectors.symbols.index.walk import Walk

#: Bases from outside that call no method and read no field of their own accord.
_PLAIN_BASES = ("object", "ABC", "Generic", "BaseModel", "BaseSettings", "TypedDict", "NamedTuple")
_DEEPEST = 5


def has_unseen_base(repo: Repo, path: str, member: Definition) -> bool:
    """Whether a member's class may extend code from outside, which could use it by name."""
    return answered(_is_open, tree_of(repo, Side.HEAD), path, member.parent, 0) is not False


def _is_open(tree: Tree, path: str, owner: str, depth: int) -> bool:
    written = (base for each in tree.summary(path).by_name.get(owner, ()) for base in each.bases)
    for name in (base.partition("[")[0].partition("<")[0] for base in written):
        if name.rpartition(".")[2] in _PLAIN_BASES:
            continue
        bases = list(_meant(tree, path, name)) if depth < _DEEPEST else []
        if not bases or any(_is_open(tree, *base, depth + 1) for base in bases):
            return True
    return False


def _meant(tree: Tree, path: str, name: str) -> Iterator[tuple[str, str]]:
    """The file and the qualified name of each class that a file may mean by a name."""
    summary, (first, *rest) = tree.summary(path), name.split(".")
    if name in summary.by_name:
        yield path, name
    finder = FINDERS.get(tree.family(path))
    for imported in (each for each in summary.imports if each.binding == first):
        verdict = Walk(tree, finder).follow(path, imported, rest, True) if finder else None
        if isinstance(verdict, Resolved):
            yield from ((verdict.trail[-1][0], e.qualified_name) for e in verdict.definitions)
