"""Who relies on some names: search for their words, and follow only the imports that hold them."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from detectors.files.paths import folder_of, name_of
from detectors.model import Found, Gap, Side, Status, Unknown
from detectors.names import EVERYTHING
from detectors.needs import Search
from detectors.repo import Repo, memo
from detectors.symbols.index import Missing, Resolved, resolve
from detectors.symbols.index.changes import NameChange, removals
from detectors.symbols.index.finders import FINDERS
from detectors.symbols.index.search import suffixes_of, texts_mentioning, words_in
from detectors.symbols.index.uses import Use, runs_in_place, uses_in
from detectors.symbols.index.verdicts import Step, Verdict

#: Files that are imported by their folder's name.
_FOLDER_MODULES = ("__init__", "index", "mod")
#: An importer asks for these by their module's name alone.
_NAMELESS = ("", "default", EVERYTHING)


class Stale(NamedTuple):
    """A use that held on the base and fails on the head."""

    path: str
    use: Use
    missing: Missing


def possible_uses(
    repo: Repo, names: Collection[NameChange]
) -> tuple[list[tuple[str, Use]], list[tuple[str, Unknown]]]:
    """The head's uses that spell one of some names, by path, and what could not be looked at.

    The trail of a use's verdict says whether it means that name or a namesake.
    """
    if not names:
        return [], []
    families = {each.file.language.family for each in names}
    spellings = {form for each in names for form in _spellings(each)}
    search = Search(tuple(sorted(spellings)), suffixes_of(families))
    texts, failure = texts_mentioning(repo, search, {folder_of(each.path) for each in names})
    words = {max(words_in(_word(each)), key=len, default="") for each in names}
    paths = [path for path, text in texts.items() if not words.isdisjoint(words_in(text))]
    if failure and not repo.waiting:
        # The changed files are at hand whatever became of the search.
        paths += (path for path, file in repo.files.items() if file.language.family in families)
    found, failures = [], [("", failure)] if failure else []
    for path in filter(runs_in_place, dict.fromkeys(paths)):
        uses = uses_in(repo, Side.HEAD, path)
        if isinstance(uses, Unknown):
            failures.append((path, uses))
        elif isinstance(uses, Found):
            found += [(path, use) for use in uses.value if may_spell(use, words)]
    return found, failures


def may_spell(use: Use, words: set[str]) -> bool:
    spelled = " ".join((use.imported.module, use.imported.name or "", *use.members))
    return not words.isdisjoint(words_in(spelled)) or not use.imported.module.strip("./")


def _word(change: NameChange) -> str:
    """What a file that imports a name is bound to contain."""
    if change.name not in _NAMELESS:
        return change.name.rpartition(".")[2]
    stem = name_of(change.path).partition(".")[0]
    by_folder = stem in _FOLDER_MODULES or FINDERS[change.file.language.family].folder_is_module
    return name_of(folder_of(change.path)) or stem if by_folder else stem


def _spellings(change: NameChange) -> list[str]:
    forms = FINDERS[change.file.language.family].spellings if change.name in _NAMELESS else ["{}"]
    return [form.format(_word(change)) for form in forms]


@memo
def stale_uses(repo: Repo) -> tuple[Mapping[Step, list[Stale]], list[Gap]]:
    """The uses that each removal breaks, and what could not be checked."""
    uses, failures = possible_uses(repo, [e for e in removals(repo).values() if _is_sought(e)])
    stale: dict[Step, list[Stale]] = defaultdict(list)
    for path, use in uses:
        verdict = resolve(repo, Side.HEAD, path, use.imported, use.members)
        if isinstance(verdict, Unknown):
            failures.append(("", verdict))
        elif isinstance(verdict, Missing) and (step := removal_breaking(repo, path, use, verdict)):
            stale[step].append(Stale(path, use, verdict))
    unchecked = "uses of removed names were not verified"
    return stale, [Gap(path, f"{unchecked}: {why.reason}") for path, why in dict.fromkeys(failures)]


def _is_sought(removal: NameChange) -> bool:
    """Where a whole module went, its importers are found by the module's name."""
    is_whole_module = not FINDERS[removal.file.language.family].folder_is_module
    return not (removal.file_has_left and removal.name and is_whole_module)


def removal_breaking(repo: Repo, path: str, use: Use, missing: Missing) -> Step | None:
    """The removal that broke a use of the head, if the base had that use and it held."""
    file = repo.files.get(path)
    if not removals(repo) or (file and file.change.status is Status.ADDED):
        return None
    base_path = file.change.base_path if file else path
    if file and use.identity not in _identities(repo, base_path):
        return None
    if folder_of(base_path) != folder_of(path) and use.imported.module.startswith("."):
        return None  # The importer's own move is what broke it.
    return removal_behind(repo, base_path, use, lacks_module=not missing.within)


def before_move(repo: Repo, path: str, use: Use) -> Verdict | Unknown:
    """What a use came to where its file lay before. Any other than a moved one counts as sound."""
    change = repo.files[path].change
    if change.status is Status.RENAMED and use.identity in _identities(repo, change.base_path):
        return resolve(repo, Side.BASE, change.base_path, use.imported, use.members)
    return Resolved()


def removal_behind(repo: Repo, base_path: str, use: Use, lacks_module: bool = False) -> Step | None:
    """The removal, if any, of something that a use rested on in the base.

    Where the module itself is gone, that is the cause, whatever became of the names behind it.
    """
    verdict = resolve(repo, Side.BASE, base_path, use.imported, use.members)
    trail = verdict.trail if isinstance(verdict, Resolved) else ()
    ordered = sorted(trail, key=lambda step: (step[1] in ("", EVERYTHING)) != lacks_module)
    return next((step for step in ordered if step in removals(repo)), None)


@memo
def _identities(repo: Repo, base_path: str) -> set[object]:
    uses = uses_in(repo, Side.BASE, base_path)
    return {use.identity for use in uses.value} if isinstance(uses, Found) else set()
