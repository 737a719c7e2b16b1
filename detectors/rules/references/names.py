"""Entry points and documented examples that ask for first-party code which is not there."""

import re
from collections.abc import Callable, Iterable, Iterator

from detectors.examination import FileSide
from detectors.files.paths import PathKind, is_kind
from detectors.files.text import quote
from detectors.model import Category, Gap, Role, Side, Span, Tier, Unknown
from detectors.names import Definition, dotted
from detectors.needs import Search
from detectors.references.reading import PAGE_ENDINGS
from detectors.references.records import Call, Named, References
from detectors.repo import Repo, memo
from detectors.rule import Cause, Example, Hit, side_rule
from detectors.rules.references.callees import objections, refusing_callee
from detectors.rules.references.departures import (
    MOST_SOUGHT,
    affected,
    departures_by_name,
    references_in,
    to_check,
    unverified,
)
from detectors.rules.references.lookup import ILLUSTRATION
from detectors.rules.references.modules import follow_javascript, follow_python, is_shipped
from detectors.symbols.index.changes import name_changes, removals
from detectors.symbols.index.search import texts_mentioning, words_in
from detectors.symbols.index.tree import Tree, answered, tree_of
from detectors.symbols.index.verdicts import Missing, Resolved, Verdict
from detectors.symbols.near_names import nearest

_LISTS_NAMES = r"import|require|^\s*+[\w$]++\s*+$|,\s*+(?:$|#|//)"
_USED_AS_CODE = r"(?<=[.:])[\w$]++|\b\w++(?= ?[=(])"
_SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\n',
    "shop/__init__.py": "",
    "shop/pricing.py": "def total(prices, tax=0):\n    return sum(prices) + tax\n",
}
_ENTRY = '[project]\nname = "shop"\n\n[project.scripts]\nshop = "shop.pricing:{}"\n'
_USAGE = "```python\nfrom shop.pricing import {}\n\ntotal([3, 4], {}=2)\n```\n"


@memo
def _dropped(repo: Repo) -> list[set[str]]:
    """For each name or parameter that the change drops, the words that a use of it must spell."""
    dropped = [
        {name}
        for (_, name), each in removals(repo).items()
        if name.isidentifier() and name[0] != "_" and name != "default"
        if each.file.language.family in ("python", "javascript") and each.file.role is not Role.TEST
    ]
    gone = {name for _, name in removals(repo)}
    for each in name_changes(repo):
        owner, _, member = each.name.rpartition(".")
        is_python = each.file.language.family == "python"
        if is_python and each.before and not each.after and owner and member[0] != "_":
            is_method = any(definition.signature for definition in each.before.definitions)
            is_sought = is_method and each.file.role is not Role.TEST and owner not in gone
            dropped += [{owner.rpartition(".")[2], member}] * is_sought
        elif is_python and each.before and each.after:
            before, after = (_parameters(side.definitions) for side in (each.before, each.after))
            callee = each.name.removesuffix(".__init__").rpartition(".")[2]
            dropped += ({callee, name} for name in before - after if callee[:1] != "_")
    return dropped


def _parameters(definitions: list[Definition]) -> set[str]:
    signatures = (each.signature for each in definitions if each.signature)
    return {each.name for signature in signatures for each in signature.parameters}


def _code_words(text: str) -> set[str]:
    """The words that may be imported, called or passed. A page is not parsed for its prose."""
    listing = (line for line in text.split("\n") if re.search(_LISTS_NAMES, line))
    return {*words_in(" ".join(listing)), *re.findall(_USED_AS_CODE, text)}


@memo
def _users(repo: Repo) -> list[str | Gap]:
    sought = _dropped(repo)[:MOST_SOUGHT]
    if repo.waiting or not sought:
        return affected(repo)
    words = {max(sorted(each), key=len) for each in sought}
    endings = (*PAGE_ENDINGS, "pyproject.toml", "setup.py", "setup.cfg")
    texts, failure = texts_mentioning(repo, Search(tuple(sorted(words)), endings))
    spelled = {path: _code_words(text) for path, text in texts.items()}
    users = [path for path, has in spelled.items() if any(each <= has for each in sought)]
    if len(_dropped(repo)) > MOST_SOUGHT:
        failure = Unknown(f"more than {MOST_SOUGHT} names were removed")
    return [*affected(repo), *to_check(repo, users, failure)]


@side_rule(
    id="stale-entry-point",
    category=Category.STALE_REFERENCE,
    tier=Tier.PROMPT,
    requires=(References,),
    affected=_users,
    exceptions=["what a build may generate", "fixtures and project templates"],
    summary="A Python entry point or `python -m` names a module or function that does not exist.",
    question="Which function should this command start?",
    why="The package installs without complaint, and the command fails as soon as it is typed.",
    flags=[Example("pyproject.toml", _ENTRY.format("main"), [5], siblings=_SHOP)],
    allows=[Example("pyproject.toml", _ENTRY.format("total"), siblings=_SHOP)],
)
def stale_entry_point(repo: Repo, file: FileSide) -> Iterator[Hit | Gap]:
    for item in references_in(repo, file):
        if isinstance(item, Gap):
            yield item
            continue
        for named in item.entry_points:
            yield from _missing(repo, file, named, _entry_point)
        for named in () if is_kind(file.path, PathKind.RECORD) else item.modules_run:
            yield from _missing(repo, file, named, _example)


@side_rule(
    id="stale-example",
    category=Category.STALE_REFERENCE,
    tier=Tier.PROMPT,
    requires=(References,),
    reads_comments=True,
    affected=_users,
    exceptions=[
        "changelogs, plans, design records, blog posts and migration guides",
        "code that the page calls old, wrong or proposed",
        "placeholders, and what the page itself defines",
        "a callee with `**kwargs`, a decorator or a base from another package",
    ],
    summary="An example in the documentation imports or calls this project in a way that fails.",
    question="Does this example run against the code in this change?",
    why="Examples are the first code that a new user runs, and no test or compiler reads them.",
    flags=[
        Example("README.md", _USAGE.format("grand_total", "tax"), [2], siblings=_SHOP),
        Example("README.md", _USAGE.format("total", "vat"), [4], siblings=_SHOP),
    ],
    allows=[Example("README.md", _USAGE.format("total", "tax"), siblings=_SHOP)],
)
def stale_example(repo: Repo, file: FileSide) -> Iterator[Hit | Gap]:
    for item in () if is_kind(file.path, PathKind.RECORD) else references_in(repo, file):
        if isinstance(item, Gap):
            yield item
            continue
        seen = [each for named in item.names for each in _missing(repo, file, named, _example)]
        yield from {(e.key, e.span) if isinstance(e, Hit) else e: e for e in seen}.values()
        for call in item.calls:
            yield from _refused(repo, file, call)


def _entry_point(tree: Tree, path: str, named: Named) -> Verdict:
    return follow_python(tree, path, named.imported)


def _example(tree: Tree, path: str, named: Named) -> Verdict:
    if named.extension != ".py":
        verdict = follow_javascript(tree, path, named.imported, named.members)
    elif is_shipped(tree, path, named.imported.module):
        verdict = follow_python(tree, path, named.imported, named.members)
    else:
        return None
    if not isinstance(verdict, Missing):
        return verdict
    name = verdict.name.rpartition(".")[2]
    # A missing module is reported where it is imported, and a page may ask the reader to write it.
    is_told = (named.members and name not in named.members) or f"{name}.py" in tree.text(path)
    return None if is_told or re.search(ILLUSTRATION, name) else verdict


@memo
def _words_at_stake(repo: Repo) -> set[str]:
    stems = (name.partition(".")[0] for name in departures_by_name(repo))
    return set(stems).union(*_dropped(repo))


def _may_be_new(repo: Repo, file: FileSide, line: int, words: Iterable[str | None]) -> bool:
    """Following a name takes rounds of requests, so only those at stake are followed."""
    return file.touched(Span(line, line)) or not _words_at_stake(repo).isdisjoint(words)


def _missing(
    repo: Repo, file: FileSide, named: Named, follow: Callable[[Tree, str, Named], Verdict]
) -> Iterator[Hit | Gap]:
    words = (*re.split(r"[./]", named.imported.module), named.imported.name, *named.members)
    if not _may_be_new(repo, file, named.line, words):
        return
    missing = answered(follow, tree_of(repo, file.side), file.path, named)
    if isinstance(missing, Unknown):
        yield unverified(file.path, missing)
    if not isinstance(missing, Missing):
        return
    seen = f"This repository has no module {quote(missing.name)}."
    if missing.within:
        seen = f"{quote(missing.within)} has no {quote(missing.name)}."
    if similar := nearest(missing.name, missing.choices):
        seen += f" The nearest real name is {quote(similar)}."
    before = (
        answered(follow, tree_of(repo, Side.BASE), file.path, named) if removals(repo) else None
    )
    trail = before.trail if isinstance(before, Resolved) else ()
    gone = [removals(repo)[step] for step in trail if step in removals(repo)]
    cause = Cause(gone[-1].file.path, word=gone[-1].name) if gone else None
    key = dotted(missing.within, missing.name)
    line = named.line if missing.within else named.imported.statement.line
    yield Hit(Span(line, line), seen, key=key, cause=cause)


def _refused(repo: Repo, file: FileSide, call: Call) -> Iterator[Hit | Gap]:
    keywords = tuple(each for each in call.keywords if _may_be_new(repo, file, each[1], each[:1]))
    call, tree = call._replace(keywords=keywords), tree_of(repo, file.side)
    if not (keywords or _may_be_new(repo, file, call.line, (call.imported.name, *call.members))):
        return
    if answered(is_shipped, tree, file.path, call.imported.module) is not True:
        return
    callee = answered(refusing_callee, tree, file.path, call)
    if isinstance(callee, Unknown):
        yield unverified(file.path, callee)
    elif callee:
        for line, seen, word, choices in objections(callee, call):
            if similar := nearest(word, choices):
                seen += f" The nearest real name is {quote(similar)}."
            edited = word or callee.name.rpartition(".")[2]
            cause = Cause(callee.path, word=edited) if callee.path in repo.files else None
            yield Hit(Span(line, line), seen, key=f"{callee.name}({word})", cause=cause)
