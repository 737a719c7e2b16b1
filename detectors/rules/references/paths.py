"""Links, commands and settings that name a path which the repository does not have."""

import posixpath
from collections.abc import Iterable, Iterator

from detectors.examination import FileSide
from detectors.files.paths import PathKind, is_kind
from detectors.files.text import quote
from detectors.model import Category, Gap, Side, Span, Tier, Unknown
from detectors.references.records import Claim, Mention, References
from detectors.repo import Repo
from detectors.rule import Cause, Doubt, Example, Hit, side_rule
from detectors.rules.references.departures import affected, departures, references_in, unverified
from detectors.rules.references.lookup import Dangling, dangling
from detectors.rules.references.sites import as_followed
from detectors.symbols.index.tree import Tree, answered, tree_of

_RECORD = Doubt("record", "The page is a plan or an archive, which need not be kept current.")
_EXCEPTIONS = [
    "changelogs, fixtures and templates",
    "build outputs, and what the base's `.gitignore` covers",
    "placeholders such as `path/to/file`",
    "what lies in a submodule or behind a symbolic link",
]
_WIDTH = 200


@side_rule(
    id="stale-link",
    category=Category.STALE_REFERENCE,
    tier=Tier.PROMPT,
    requires=(References,),
    reads_comments=True,
    affected=affected,
    doubts=[_RECORD],
    exceptions=[*_EXCEPTIONS, "the routes of a documentation site"],
    summary="A link in the documentation to a file that the repository does not have.",
    question="Where should this link lead now?",
    why="Readers who follow it get an error page, and no test notices.",
    flags=[
        Example(
            "README.md",
            "# Shop\n\nSee the [guide](docs/installation.md).\n",
            [3],
            siblings={"docs/install.md": "# Install\n"},
        )
    ],
    allows=[
        Example(
            "docs/index.md",
            "See [how to install](../install/).\n",
            siblings={"mkdocs.yml": "site_name: Shop\n", "docs/install.md": "# Install\n"},
        )
    ],
)
def stale_link(repo: Repo, file: FileSide) -> Iterator[Hit | Gap]:
    for item in references_in(repo, file):
        yield from [item] if isinstance(item, Gap) else _judged(repo, file, item.links, True)


@side_rule(
    id="stale-path",
    category=Category.STALE_REFERENCE,
    tier=Tier.PROMPT,
    requires=(References,),
    reads_comments=True,
    affected=affected,
    doubts=[_RECORD],
    exceptions=[
        *_EXCEPTIONS,
        "what the same script creates or tests for",
        "paths in another checkout or in a container",
        "plans, design records and blog posts",
    ],
    summary="A script, workflow, Dockerfile, manifest, CODEOWNERS or page names a missing path.",
    question="Which path is meant, or is a file missing from this change?",
    why="The step fails, or silently does nothing, when it next runs, often long after the merge.",
    flags=[
        Example(
            "scripts/reset.sh",
            "#!/bin/sh\npython3 scripts/seed.py\n",
            [2],
            siblings={"scripts/seed_db.py": "print('seeded')\n"},
        )
    ],
    allows=[
        Example("scripts/reset.sh", "./render > scripts/seed.py\npython3 scripts/seed.py\n"),
        Example("scripts/bench.sh", "cd ../upstream\npython3 scripts/seed.py\n"),
    ],
)
def stale_path(repo: Repo, file: FileSide) -> Iterator[Hit | Gap]:
    for item in () if is_kind(file.path, PathKind.RECORD) else references_in(repo, file):
        yield from [item] if isinstance(item, Gap) else _judged(repo, file, item.paths, False)


def _judged(
    repo: Repo, file: FileSide, mentions: Iterable[Mention], are_links: bool
) -> Iterator[Hit | Gap]:
    tree = tree_of(repo, file.side)
    for mention in dict.fromkeys(mentions):
        is_touched = file.touched(Span(mention.line, mention.line))
        if file.side is Side.HEAD and not is_touched and not departures(repo):
            continue
        found = answered(_look_up, tree, file.path, mention, are_links)
        if isinstance(found, Unknown):
            yield unverified(file.path, found)
        elif found and (file.side is Side.BASE or _is_blamed(file, mention, found, is_touched)):
            yield _hit(mention, found, _may_lapse(file.path, mention))


def _may_lapse(path: str, mention: Mention) -> bool:
    """A note's commands are still run and its links followed, and an agent obeys all it is told."""
    is_note = is_kind(path, PathKind.WORKING_NOTE) and not is_kind(
        path, PathKind.AGENT_INSTRUCTIONS
    )
    return is_kind(path, PathKind.RECORD) or (is_note and mention.claim is Claim.TOLD)


def _look_up(tree: Tree, path: str, mention: Mention, is_link: bool) -> Dangling | None:
    followed = as_followed(tree, path, mention) if is_link else mention
    return dangling(tree, followed) if followed else None


def _is_blamed(file: FileSide, mention: Mention, found: Dangling, is_touched: bool) -> bool:
    if found.departure is None:
        return is_touched
    # A sentence that is written as a file goes is about its going.
    return not (is_touched and mention.claim is Claim.TOLD)


def _hit(mention: Mention, found: Dangling, is_record: bool) -> Hit:
    written, departure = quote(mention.path, _WIDTH), found.departure
    is_plain = posixpath.normpath(mention.path) == found.path
    if departure:
        old, new = quote(found.path, _WIDTH), quote(departure.moved_to or "", _WIDTH)
        fate = f"moves {old} to {new}" if departure.moved_to else f"deletes {old}"
        seen = f"The change {fate}, and this line still names {'it' if is_plain else written}."
    elif is_plain or not mention.start.is_exact:
        seen = f"The repository has no {written}."
    else:
        seen = f"{written} leads to {quote(found.path, _WIDTH)}, which does not exist."
    if found.meant:
        seen += f" The nearest real path is {quote(found.meant, _WIDTH)}."
    return Hit(
        Span(mention.line, mention.line),
        seen,
        key=posixpath.normpath(mention.path),
        cause=Cause(departure.cause) if departure else None,
        doubts=[_RECORD] * is_record,
    )
