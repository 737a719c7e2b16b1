"""Definitions that a change removes from under the code that uses them."""

from collections import defaultdict
from collections.abc import Iterator

from detectors.files.text import quote
from detectors.model import Category, Gap, Span, Status, Tier
from detectors.names import EVERYTHING
from detectors.repo import Repo
from detectors.rule import Example, Hit, repo_rule
from detectors.rules.symbols.wording import quote_all
from detectors.symbols.index import is_indexed
from detectors.symbols.index.changes import NameChange, removals
from detectors.symbols.index.users import Stale, stale_uses
from detectors.symbols.summary import Summary

#: One deletion is one fault, however many files it breaks.
_MOST_IMPORTERS = 10

_BEFORE, _AFTER = "def score(text):\n    return 1\n", "def rate(text):\n    return 1\n"
_CALLER = {"app/__init__.py": "", "app/train.py": "from app.marks import score\n"}


@repo_rule(
    id="removed-symbol",
    category=Category.REMOVED_SYMBOL,
    tier=Tier.PROMPT,
    requires=(Summary,),
    requires_base=(Summary,),
    where=is_indexed,
    summary="A removed or renamed definition, or a deleted file, that another file still imports.",
    question="Should those imports be updated too, or the old name be kept?",
    why="The importing file is not in the diff, so nothing shows a reviewer that it now fails.",
    exceptions=[
        "a name that an alias or a re-export keeps",
        "an import that the code is ready to do without",
        "imports in fixtures, project templates and generated files",
    ],
    flags=[Example("app/marks.py", _AFTER, [1], base=_BEFORE, siblings=_CALLER)],
    allows=[Example("app/marks.py", f"{_AFTER}\n\nscore = rate\n", base=_BEFORE, siblings=_CALLER)],
)
def removed_symbol(repo: Repo) -> Iterator[Hit | Gap]:
    stale, gaps = stale_uses(repo)
    yield from gaps
    at_imports: dict[str, dict[str, Hit]] = defaultdict(dict)
    for step, users in stale.items():
        removal = removals(repo)[step]
        if not removal.file_has_left:
            yield _at_removal(removal, users)
            continue
        for user in users:
            at_imports[removal.path].setdefault(user.path, _at_import(removal, user))
    for by_importer in at_imports.values():
        first, *others = by_importer.values()
        if len(others) >= _MOST_IMPORTERS:
            first = first._replace(message=f"{first.message} So do {len(others)} other files.")
        yield from [first, *others][:_MOST_IMPORTERS]


def _at_removal(removal: NameChange, users: list[Stale]) -> Hit:
    name = users[0].missing.name if removal.name == EVERYTHING else removal.name
    places = list(dict.fromkeys(f"{user.path}:{user.use.span.line}" for user in users))
    message = f"{quote(name)} is gone from here, but is still used at {quote_all(places)}."
    return Hit(removal.former_place, message, key=name, path=removal.file.path)


def _at_import(removal: NameChange, user: Stale) -> Hit:
    change, use, asked = removal.file.change, user.use, quote(user.missing.name)
    fate = "deletes" if change.status is Status.DELETED else f"moves to {quote(change.path)}"
    of_module = use.imported.statement if use.imported.name else use.imported.span
    line = use.span.line if user.missing.within else of_module.line
    return Hit(
        Span(line, line),
        f"This still needs {asked}, from {quote(change.base_path)}, which the change {fate}.",
        question="Should this import be updated too?",
        key=user.missing.name,
        path=user.path,
    )
