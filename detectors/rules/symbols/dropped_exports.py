"""Names that a library takes away from users who are not in its repository."""

import re
from collections.abc import Iterator

from detectors.files.text import quote
from detectors.model import Category, Gap, Proposal, Severity, Span, Status, Tier, Unknown
from detectors.repo import Repo
from detectors.rule import Example, Hit, repo_rule
from detectors.rules.symbols.exports import DOUBTS, Dropped, dropped_by
from detectors.rules.symbols.wording import quote_all
from detectors.symbols.index import is_indexed
from detectors.symbols.index.changes import removals
from detectors.symbols.index.tree import answered
from detectors.symbols.index.users import stale_uses
from detectors.symbols.summary import Summary

_BREAKING_TITLE = (
    r"(?i)^\s*\w+(?:\([^)]*\))?!:|(?<!non-)(?<!non )(?<!not )(?<!no )\bbreaking\b|💥|\[major\]"
)
_BREAKING_FOOTERS = ("BREAKING CHANGE:", "BREAKING-CHANGE:", "BREAKING CHANGES:")

_BEFORE, _AFTER = "def score(text):\n    return 1\n", "def rate(text):\n    return 1\n"
_LIBRARY = {"pyproject.toml": '[project]\nname = "app"\n', "app/__init__.py": ""}


@repo_rule(
    id="dropped-export",
    category=Category.REMOVED_SYMBOL,
    severity=Severity.MEDIUM,
    tier=Tier.PROMPT,
    requires=(Summary,),
    requires_base=(Summary,),
    where=is_indexed,
    summary="A library drops, with no alias, a name that it exported or shared between modules.",
    question="Could users of the package import it, and so need an alias or a release note?",
    why="The library's users are not in this repository, so no test here fails for them.",
    doubts=DOUBTS,
    exceptions=[
        "a change that is declared to be breaking",
        "a package that is private or has no name",
        "tests, examples, and folders such as `internal/`",
    ],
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
    stale, _ = stale_uses(repo)
    breaking = {path for path, _ in stale}
    dropped: list[Dropped] = []
    for step, removal in removals(repo).items():
        if step in stale or (removal.file_has_left and removal.path in breaking):
            continue  # `removed-symbol` reports it.
        found = answered(dropped_by, repo, removal)
        if isinstance(found, Unknown):
            yield Gap(removal.path, f"its removed exports were not verified: {found.reason}")
        elif found:
            dropped.append(found)
    if dropped:
        yield _one_hit([each for each in dropped if not each.doubts] or dropped)


def _one_hit(dropped: list[Dropped]) -> Hit:
    first = min(dropped, key=lambda each: each.removal.file.change.status is Status.DELETED)
    removal, package = first.removal, first.package
    alike = (e for e in dropped if (e.package, e.doubts) == (package, first.doubts))
    names = quote_all(list(dict.fromkeys(each.removal.name for each in (first, *alike))))
    message = f"{quote(package)} no longer offers {names} where it did, and leaves no alias."
    is_deleted = removal.file.change.status is Status.DELETED
    span, path = (Span(0, 0), "") if is_deleted else (removal.former_place, removal.file.path)
    return Hit(span, message, doubts=first.doubts, key=removal.name, path=path)


def _is_declared_breaking(proposal: Proposal) -> bool:
    lines = (proposal.description or "").splitlines()
    has_footer = any(line.startswith(_BREAKING_FOOTERS) for line in lines)
    return has_footer or re.search(_BREAKING_TITLE, proposal.title or "") is not None
