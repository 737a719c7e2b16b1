"""Definitions that a change removes from under the code that uses them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from detectors.facts.manifests import Manifest
from detectors.files.text import quote
from detectors.model import Category, Gap, Proposal, Severity, Span, Status, Tier
from detectors.repo import Repo, memo
from detectors.rule import Example, Hit, repo_rule
from detectors.rules.symbols.exports import exposure_of, is_before_release, library_of
from detectors.symbols.imports import Import
from detectors.symbols.outlines import Outline
from detectors.symbols.removed_definitions import Removal, Stale, removals, stale_references
from detectors.symbols.resolution.tree import Unsettled
from detectors.symbols.uses import Member

_MOST_NAMED = 5
#: One deletion is one fault, however many files it breaks.
_MOST_IMPORTERS = 10
#: A change to this many lines of a program is expected to change what it offers.
_REDESIGN_LINES = 200
_BREAKING_TITLE = (
    r"(?i)^\s*\w+(?:\([^)]*\))?!:|(?<!non-)(?<!non )(?<!not )(?<!no )\bbreaking\b|💥|\[major\]"
)
_RELEASE_NOTES = (
    r"(?i)(?:^|/)(?:(?:change(?:s|log)|history|news|release[-_]?notes|upgrad\w+|migrat\w+)"
    r"(?:\.(?:md|rst|txt|adoc))?|(?:\.changeset|changelog\.d|newsfragments)/.*|revapi\.json)$"
)
_TITLED_REMOVAL = (
    r"(?i)\b(?:(?:re)?mov(?:e|es|ing|al)|drop(?:s|ping)?|delet(?:e|es|ing)|migrat(?:e|ion))\b"
    r"|\bv\d+ |\bv?(?:0\.\d+|\d+\.0)\.0\b"
)
_TITLED_RESHAPING = (
    r"(?i)\b(?:re(?:structur|organi[sz]|design|writ|work|plac)|convert|extract"
    r"|consolidat|simplif|unif|decoupl)"
)
#: These promise that nothing changes for users, and only a first release lets that slip.
_TITLED_TIDYING = r"(?i)\b(?:refactor|renam|clean ?up)"
_SAYS_GONE = r"(?i)\b(?:remov|drop|delet|breaking|no longer)"

_BEFORE, _AFTER = "def score(text):\n    return 1\n", "def rate(text):\n    return 1\n"
_CALLER = {"app/__init__.py": "", "app/train.py": "from app.marks import score\n"}
_LIBRARY = {"pyproject.toml": '[project]\nname = "app"\n', "app/__init__.py": ""}


@repo_rule(
    id="removed-symbol",
    category=Category.REMOVED_SYMBOL,
    tier=Tier.PROMPT,
    requires=(Import, Member, Outline),
    requires_base=(Outline,),
    summary="A removed or renamed definition, or a deleted file, that another file still imports.",
    question="Should those imports be updated too, or the old name be kept?",
    why="The importing file is not in the diff, so nothing shows a reviewer that it now fails.",
    flags=[Example("app/marks.py", _AFTER, [1], base=_BEFORE, siblings=_CALLER)],
    allows=[Example("app/marks.py", f"{_AFTER}\n\nscore = rate\n", base=_BEFORE, siblings=_CALLER)],
)
def removed_symbol(repo: Repo) -> Iterator[Hit | Gap]:
    stale, gaps = stale_references(repo)
    yield from gaps
    at_imports: dict[str, dict[str, Hit]] = defaultdict(dict)
    for step, users in stale.items():
        removal = removals(repo)[step]
        if removal.definition is not None and removal.file.change.status is Status.MODIFIED:
            name = removal.name or users[0].missing.name
            places = list(dict.fromkeys(f"{s.path}:{s.reference.span.line}" for s in users))
            message = f"{quote(name)} is gone from here, but is still used at {_listed(places)}."
            yield Hit(_former_place(removal), message, key=name, path=removal.file.path)
            continue
        for user in users:
            at_imports[removal.file.path].setdefault(user.path, _at_import(removal, user))
    for by_importer in at_imports.values():
        first, *others = by_importer.values()
        if len(others) >= _MOST_IMPORTERS:
            first = first._replace(message=f"{first.message} So do {len(others)} other files.")
        yield from [first, *others][:_MOST_IMPORTERS]


def _at_import(removal: Removal, user: Stale) -> Hit:
    change, reference = removal.file.change, user.reference
    fate = "deletes" if change.status is Status.DELETED else f"moves to {quote(change.path)}"
    asked = quote(user.missing.name)
    imported = reference.imported
    span = imported.statement if imported.name else imported.span
    line = reference.span.line if user.missing.within else span.line
    return Hit(
        Span(line, line),
        f"This still needs {asked}, from {quote(change.base_path)}, which the change {fate}.",
        question="Should this import be updated too?",
        key=user.missing.name,
        path=user.path,
    )


@repo_rule(
    id="dropped-export",
    category=Category.REMOVED_SYMBOL,
    severity=Severity.MEDIUM,
    tier=Tier.PROMPT,
    requires=(Outline,),
    requires_base=(Outline,),
    summary="A library drops, with no alias, a name that it exported or shared between modules.",
    question="Could users of the package import it, and so need an alias or a release note?",
    why="The library's users are not in this repository, so no test here fails for them.",
    flags=[
        Example(
            "app/marks.py",
            f'__all__ = ["rate"]\n{_AFTER}',
            [2],
            base=f'__all__ = ["score"]\n{_BEFORE}',
            siblings=_LIBRARY,
        )
    ],
    allows=[
        Example("app/marks.py", _AFTER, base=_BEFORE, siblings=_LIBRARY),
        Example(
            "app/marks.py",
            f'__all__ = ["rate"]\n{_AFTER}',
            base=f'__all__ = ["score"]\n{_BEFORE}',
            siblings=_LIBRARY,
            proposal=Proposal("refactor!: rename score to rate"),
        ),
    ],
)
def dropped_export(repo: Repo) -> Iterator[Hit | Gap]:
    if _is_declared_breaking(repo.proposal):
        return
    stale, _ = stale_references(repo)
    breaking = {path for path, _ in stale}
    dropped: dict[Tier, list[tuple[Removal, str]]] = {Tier.PROMPT: [], Tier.SIGNAL: []}
    for step, removal in removals(repo).items():
        is_gone = removal.file.change.status is not Status.MODIFIED
        if not removal.name or step in stale or (is_gone and step[0] in breaking):
            continue
        try:
            library = library_of(repo, removal)
            if library and (tier := exposure_of(repo, removal, library)):
                is_meant = _is_announced(repo, removal.name) or _is_reshaping(repo, library)
                tier = Tier.SIGNAL if is_meant else tier
                dropped[tier].append((removal, library.name or ""))
        except Unsettled as unsettled:
            yield Gap(step[0], f"its removed exports were not verified: {unsettled.answer.reason}")
    tier = Tier.PROMPT if dropped[Tier.PROMPT] else Tier.SIGNAL
    if found := dropped[tier]:
        removal, package = min(found, key=lambda pair: pair[0].file.change.status is Status.DELETED)
        others = (each.name for each, owner in found if owner == package)
        names = _listed(list(dict.fromkeys([removal.name, *others])))
        message = f"{quote(package)} no longer offers {names} where it did, and leaves no alias."
        is_deleted = removal.file.change.status is Status.DELETED
        span, path = (Span(0, 0), "") if is_deleted else (_former_place(removal), removal.file.path)
        yield Hit(span, message, tier=tier, key=removal.name, path=path)


def _is_declared_breaking(proposal: Proposal) -> bool:
    has_footer = re.search(r"(?m)^BREAKING[ -]CHANGES?:", proposal.description or "")
    return bool(has_footer or re.search(_BREAKING_TITLE, proposal.title or ""))


def _is_announced(repo: Repo, name: str) -> bool:
    """Whether the change brings a release note, or its author says that the name is going."""
    is_named = name.rpartition(".")[2] in _said_to_go(repo)
    is_titled = re.search(_TITLED_REMOVAL, repo.proposal.title or "") is not None
    return is_named or is_titled or _has_release_note(repo)


def _is_reshaping(repo: Repo, library: Manifest) -> bool:
    """Whether the change is a redesign, by its size or by its title."""
    title = repo.proposal.title or ""
    if repo.program_lines() >= _REDESIGN_LINES or re.search(_TITLED_RESHAPING, title):
        return True
    return bool(re.search(_TITLED_TIDYING, title)) and is_before_release(repo, library.path)


@memo
def _said_to_go(repo: Repo) -> set[str]:
    said = [repo.proposal.title or "", *(repo.proposal.description or "").split("\n")]
    notices = (line for line in said if re.search(_SAYS_GONE, line))
    return {word for line in notices for word in re.findall(r"\w+", line)}


@memo
def _has_release_note(repo: Repo) -> bool:
    written = (file for file in repo.files.values() if file.lines.added)
    return any(re.search(_RELEASE_NOTES, file.path) for file in written)


def _former_place(removal: Removal) -> Span:
    assert removal.definition is not None
    line = removal.file.lines.to_head(removal.definition.span.line)
    return Span(line, line)


def _listed(items: Sequence[str]) -> str:
    shown = [quote(item, 160) for item in items[:_MOST_NAMED]]
    if len(items) > _MOST_NAMED:
        shown.append(f"{len(items) - _MOST_NAMED} more")
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"
