"""A new run-time dependency that nothing uses."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from detectors.files.text import quote
from detectors.languages import language_of
from detectors.model import Category, Found, Gap, Side, Status, Tier, Unknown
from detectors.needs import Ecosystem, Search
from detectors.packages.kinds import kind_of
from detectors.packages.known import conventions, modules_in, popular
from detectors.packages.locks import lock_at, locked, locks_above
from detectors.packages.locks.formats import format_of
from detectors.packages.providers import ECOSYSTEM_OF_FAMILY
from detectors.packages.ranges import range_of
from detectors.packages.records import Purpose, Supply
from detectors.repo import Repo
from detectors.rule import Doubt, Example, Hit, repo_rule
from detectors.rules.packages.new_packages import hit_on
from detectors.rules.packages.newcomers import Newcomer, newcomers
from detectors.rules.packages.users import modules_of, users_of_newcomers
from detectors.symbols.index.search import texts_mentioning
from detectors.symbols.summary import Summary

_OTHER_NAME = Doubt("other-name", "Its modules are not known, and may go by another name.")
_WITH_OTHERS = Doubt("with-others", "A package that the change adds with it may be what needs it.")
_MAIN_LISTS = ("", "dependencies", "poetry", "workspace")
_PAD, _EMPTY = '{"dependencies": {"left-pad": "^1.3.0"}}\n', '{"dependencies": {}}\n'


@repo_rule(
    id="unused-dependency",
    category=Category.UNUSED_ADDITION,
    tier=Tier.PROMPT,
    summary="A new run-time dependency that no file imports or names.",
    question="What needs this package?",
    why="Everyone installs it, and trusts its publisher, for nothing.",
    doubts=(_OTHER_NAME, _WITH_OTHERS),
    exceptions=(
        "a package that any code, script or setting names",
        "a plug-in, a driver, a command, a peer of another package, or types",
        "an entry that may only set a version: an upper bound, or a package already in the lock",
        "extras, development packages, and a new manifest",
    ),
    requires=(Summary,),
    where=lambda language: language.family in ECOSYSTEM_OF_FAMILY,
    crowd=4,
    flags=[Example("package.json", _PAD, [1], _EMPTY, {"a.js": "run();\n"})],
    allows=[Example("package.json", _PAD, (), _EMPTY, {"a.js": 'require("left-pad");\n'})],
)
def unused_dependency(repo: Repo) -> Iterator[Hit | Gap]:
    yield from (each for each in newcomers(repo) if isinstance(each, Gap))
    if not any(isinstance(each, Newcomer) and _is_plain(repo, each) for each in newcomers(repo)):
        return
    users = users_of_newcomers(repo)
    idle = [each for each in users if not users[each].paths and _is_plain(repo, each)]
    idle = [each for each in idle if not _is_used_unseen(repo, each)]
    if not idle or repo.waiting:
        return
    words = {each: _words(each) for each in idle}
    search = Search(tuple(sorted({word for each in words.values() for word in each})), ("",))
    texts, failure = texts_mentioning(repo, search)
    if failure:
        yield Gap("", f"uses of new dependencies were not searched for: {failure.reason}")
        return
    for each in idle:
        if not any(_names(path, text, words[each]) for path, text in texts.items()):
            name = quote(each.dependency.name)
            message = f"{name} is new, and no file imports or names it."
            hit = hit_on(each.addition, message, *_doubts(repo, each))
            yield hit._replace(question=f"What needs {name} at run time?")


def _is_plain(repo: Repo, newcomer: Newcomer) -> bool:
    """Whether the product's own code should be what needs it."""
    dependency, file = newcomer.dependency, repo.files[newcomer.manifest]
    allowed = range_of(newcomer.addition.ecosystem, dependency.range)
    is_cap = allowed is not None and allowed.has_ceiling and not allowed.has_floor
    return (
        not (is_cap or "!=" in (dependency.range or ""))
        and dependency.purpose in (Purpose.RUNTIME, None)
        and dependency.group in _MAIN_LISTS
        and dependency.supply in (Supply.REGISTRY, Supply.GIT)
        and file.change.status is not Status.ADDED
    )


def _is_used_unseen(repo: Repo, newcomer: Newcomer) -> bool:
    ecosystem, name = newcomer.addition.ecosystem, newcomer.addition.name
    if any(fnmatchcase(name, each) for each in conventions(ecosystem).get("unimported", ())):
        return True
    earlier = locked(repo, ecosystem, newcomer.manifest, Side.BASE).values()
    locks = [lock_at(repo, Side.HEAD, p) for p in locks_above(repo, ecosystem, newcomer.manifest)]
    return any(name in names for names in earlier) or any(
        isinstance(lock, Unknown)
        or any(name in e.peers or (e.name == name and e.has_command) for e in lock.value.entries)
        for lock in locks
        if isinstance(lock, Found | Unknown)
    )


def _words(newcomer: Newcomer) -> list[str]:
    name = newcomer.dependency.name
    return list(dict.fromkeys([name, newcomer.addition.name, *modules_of(newcomer)]))


def _names(path: str, text: str, words: Sequence[str]) -> bool:
    """Prose and locks use nothing. A manifest names it once, and again if it runs it."""
    if format_of(path) or (language_of(path).kind == "prose" and not path.endswith(".mdx")):
        return False
    pattern = rf"(?<![A-Za-z0-9])(?:{'|'.join(map(re.escape, words))})(?![A-Za-z0-9])"
    lines = (line for line in text.split("\n") if not line.lstrip().startswith("#"))
    is_manifest = kind_of(path) is not None
    return len(re.findall(pattern, "\n".join(lines) if is_manifest else text)) > is_manifest


def _doubts(repo: Repo, newcomer: Newcomer) -> Iterator[Doubt]:
    ecosystem, name = newcomer.addition.ecosystem, newcomer.addition.name
    if ecosystem is not Ecosystem.PYPI:
        return
    if not (modules_in(name) or (modules_in(name) is None and name in popular(ecosystem))):
        yield _OTHER_NAME
    # Python's packages load optional helpers unasked, and its locks record no peers.
    users = users_of_newcomers(repo)
    if any(each.addition.ecosystem is ecosystem and users[each].paths for each in users):
        yield _WITH_OTHERS
