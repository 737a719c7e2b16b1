"""A title, set against what the change did and against the team's pattern."""

import re
from collections.abc import Iterator

from detectors.files.paths import PathKind, folder_of, folders_above, is_kind, name_of
from detectors.files.text import count, quote
from detectors.model import (
    Category,
    Found,
    Gap,
    GapKind,
    Proposal,
    Side,
    Span,
    Tier,
    Unknown,
    value_or,
)
from detectors.needs import TitleMatch
from detectors.repo import Repo
from detectors.rule import Doubt, Example, Hit, repo_rule

_WHOLE_CHANGE = Span(0, 0)
_DOCS = r"(?:docs?|documentation|docstrings?|readme(?:\.\w+)?)"
_DOCS_TITLE = (
    r"(?i)[^\w\[]*+(?:\[?[a-z]{2,10}-\d++\]?:? *+)?"
    r"(?:\[(?:docs?|documentation)\](?!\s*\[)"
    r"|(?:docs?|documentation)(?:\([^)]*\))?(?:\s*:|/| - )|(?-i:DOC )|chore\(docs?\):"
    r"|(?:update|fix|improve|add|clarify)\w* (?:(?:a |some )?typos? in )?(?:the |missing )?"
    rf"{_DOCS}(?:\.?\s*$| (?:for|to|on|of|about|in) )|{_DOCS}(?: only| updates?)?\.?\s*$)"
)
#: A title that goes on to own up to other work is not a docs title.
_OTHER_WORK = (
    r"(?i)(?:\band|&|\+|;) *(?:fix|refactor|add|rename|remove|(?:code )?clean)\w*+"
    r"(?! (?:an? |some )?(?:examples?|typos?|links?|doc))|\b(?:auto-?)?generat(?:e|or)\b"
)
#: Pages hold documentation of their own, and types have no behaviour.
_PAGES_AND_TYPES = (".vue", ".svelte", ".astro", "/page.jsx", "/page.tsx", ".d.ts", "types.ts")
_HOUSEKEEPING = Doubt(
    "housekeeping",
    "Only imports, annotations, types, pages, links, log lines, spellings or a version change.",
)


@repo_rule(
    id="docs-title-over-code",
    category=Category.UNEXPLAINED_CHANGE,
    tier=Tier.PROMPT,
    summary="A title that says docs, over a change to what the program does.",
    exceptions=[
        "a title that also names other work, such as `fix(docs):` or `docs: explain and fix`",
        "changes to the wording of messages",
        "scripts, build files, benchmarks and the code of a documentation site",
    ],
    doubts=[_HOUSEKEEPING],
    question="Are the code changes meant to be here, and should the title say so?",
    why="A docs change gets a lighter review, and is left out of release notes.",
    flags=[
        Example(
            "score.py",
            "def score(text):\n    return len(text.split())\n",
            [0],
            base="def score(text):\n    return len(text)\n",
            proposal=Proposal("docs: explain scoring"),
        )
    ],
    allows=[
        Example(
            "score.py",
            'def score(text):\n    """Longer is better."""\n    return len(text)\n',
            base="def score(text):\n    return len(text)\n",
            proposal=Proposal("docs: explain scoring"),
        )
    ],
)
def docs_title_over_code(repo: Repo) -> Iterator[Hit]:
    title = None if repo.whole_tree else repo.proposal.title
    if not title or not re.match(_DOCS_TITLE, title) or re.search(_OTHER_WORK, title):
        return
    changes = repo.program_changes().items()
    code = {path: each for path, each in changes if each.alters_logic and not _is_side_work(path)}
    sites = _docs_sites(repo) if code else set()
    code = {path: each for path, each in code.items() if sites.isdisjoint(folders_above(path))}
    if code:
        largest = ", ".join(quote(path) for path in sorted(code, key=lambda p: -code[p].lines)[:3])
        where = f"{count(len(code), 'file')}{', such as' if len(code) > 3 else ':'} {largest}"
        acts = any(code[p].alters_steps and not p.endswith(_PAGES_AND_TYPES) for p in code)
        message = f"The title says docs, but code changes in {where}."
        yield Hit(_WHOLE_CHANGE, message, doubts=[] if acts else [_HOUSEKEEPING], key="")


@repo_rule(
    id="title-pattern",
    category=Category.UNEXPLAINED_CHANGE,
    tier=Tier.PROMPT,
    summary="A title that does not match the repository's `title_pattern`.",
    question="Could the title follow this repository's pattern?",
    why="Teams that set a pattern build changelogs and releases from titles.",
    flags=[
        Example("a.txt", "a\n", [0], proposal=Proposal("Tweaks"), title_pattern="^(feat|fix): ")
    ],
    allows=[Example("a.txt", "a\n", proposal=Proposal("fix: typo"), title_pattern="^(feat|fix): ")],
)
def title_pattern(repo: Repo) -> Iterator[Hit | Gap]:
    pattern, title = repo.config.title_pattern, repo.proposal.title
    if pattern is None or title is None:
        return
    matches = repo.get(TitleMatch(pattern, title))
    if isinstance(matches, Unknown):
        yield Gap("", f"`title_pattern` was stopped: {matches.reason}", GapKind.LOST)
    elif matches == Found(False):
        yield Hit(
            _WHOLE_CHANGE, f"The title {quote(title)} does not match {quote(pattern)}.", key=""
        )


def _docs_sites(repo: Repo) -> set[str]:
    """The folders, below the top, that held a documentation site's settings before the change."""
    paths = value_or(repo.paths(Side.BASE), ())
    return {folder_of(path) for path in paths if is_kind(path, PathKind.DOCS_SITE)} - {""}


def _is_side_work(path: str) -> bool:
    """Whether code serves the program's docs, build or release, and is not what it does."""
    name = name_of(path).lower().replace("_", " ").replace(".", " ").split()
    is_about_docs = "doc" in re.sub("docker|doctor|document(?!ation)", "", path.lower())
    is_version = name[:-1] in (["version"], ["versions"])
    return is_about_docs or is_version or is_kind(path, PathKind.TOOLING | PathKind.BENCHMARK)
