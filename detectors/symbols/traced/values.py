"""What a term comes to, across files."""

from collections.abc import Iterator
from typing import NamedTuple

from detectors.model import Unknown
from detectors.names import Import
from detectors.symbols.index import Resolved, resolve
from detectors.symbols.index.tree import Tree, Unanswered, tree_memo
from detectors.symbols.scripts.records import (
    AWAIT,
    CALL,
    EXPORTS,
    NEW,
    THIS,
    Member,
    Objects,
    Term,
    Thing,
)

SUFFIXES = (".js", ".mjs", ".cjs", ".jsx")
#: How many terms one question may lead through.
_FURTHEST = 12
_EMITTER = """on once off emit addListener removeListener removeAllListeners prependListener
prependOnceListener listeners rawListeners listenerCount eventNames setMaxListeners getMaxListeners
_events _eventsCount _maxListeners domain defaultMaxListeners"""


class Traced(NamedTuple):
    path: str
    #: Of its thing, in that file.
    key: int
    is_instance: bool = False
    #: It is `this`, and so may be of a subclass.
    is_receiver: bool = False
    is_promised: bool = False


class Family(NamedTuple):
    #: A value, and then its bases.
    values: list[Traced]
    #: The names that a base outside the repository adds. None where there may be any.
    inherited: frozenset[str] | None


def objects_in(tree: Tree, path: str) -> Objects | None:
    return tree.summary(path).objects if path.endswith(SUFFIXES) else None


def thing_of(tree: Tree, value: Traced) -> Thing:
    objects = objects_in(tree, value.path)
    assert objects is not None
    return objects.things[value.key]


def members_of(tree: Tree, value: Traced) -> dict[str, Member]:
    thing = thing_of(tree, value)
    return thing.of_instances if value.is_instance else thing.own


def value_of(tree: Tree, path: str, term: Term | None, depth: int = 0) -> Traced | None:
    return _value_of(tree, path, term, depth + 1) if term and depth < _FURTHEST else None


@tree_memo
def _value_of(tree: Tree, path: str, term: Term, depth: int) -> Traced | None:
    root = term.root
    value = Traced(path, root) if isinstance(root, int) else _imported(tree, path, root, depth)
    for step in term.steps:
        value = _after(tree, value, step, depth) if value else None
    return value


def _imported(tree: Tree, path: str, imported: Import, depth: int) -> Traced | None:
    found = resolve(tree.repo, tree.side, path, imported._replace(name=None))
    if isinstance(found, Unknown):
        raise Unanswered(found)
    files = found.module.files if isinstance(found, Resolved) and found.module else ()
    files = tuple(each for each in files if ".d." not in each)
    objects = objects_in(tree, files[0]) if len(files) == 1 else None
    if objects is None:
        return None
    module = value_of(tree, files[0], objects.exported, depth)
    is_whole = imported.name == "default" and "default" not in objects.things[EXPORTS].own
    if module is None or imported.name is None or is_whole:
        return module
    return _after(tree, module, imported.name, depth)


def _after(tree: Tree, value: Traced, step: str, depth: int) -> Traced | None:
    thing = thing_of(tree, value)
    if step == AWAIT:
        return value._replace(is_promised=False)
    if value.is_promised:
        return None
    if step == THIS:
        return value._replace(is_receiver=True)
    if step == NEW:
        return value._replace(is_instance=True) if thing.is_class else None
    if step == CALL:
        result = value_of(tree, value.path, thing.returns, depth)
        return result._replace(is_promised=True) if result and thing.is_async else result
    for owner in family_of(tree, value, depth).values:
        if member := members_of(tree, owner).get(step):
            return value_of(tree, owner.path, member.value, depth)
    return None


@tree_memo
def family_of(tree: Tree, value: Traced, depth: int) -> Family:
    values = [value]
    inherited: frozenset[str] | None = frozenset()
    for each in values:  # The list grows.
        if thing_of(tree, each).is_open:
            inherited = None
        for term, base in _bases(tree, each, depth):
            if base and base not in values:
                values.append(base)
            elif inherited is not None:
                inherited = frozenset(_EMITTER.split()) if _is_emitter(term) else None
    return Family(values, inherited)


def _bases(tree: Tree, value: Traced, depth: int) -> Iterator[tuple[Term, Traced | None]]:
    for term in thing_of(tree, value).bases:
        base = value_of(tree, value.path, term, depth)
        yield term, base._replace(is_instance=value.is_instance) if base else None


def _is_emitter(term: Term) -> bool:
    root = term.root
    if isinstance(root, int) or root.module.removeprefix("node:") != "events":
        return False
    return {root.name, *term.steps} <= {None, "default", "EventEmitter"}
