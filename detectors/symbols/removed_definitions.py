"""What a change takes away from other files, and which of them still ask for it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from detectors.engine.examine import Examination
from detectors.files.paths import folder_of, folders_above
from detectors.files.skips import skip_by_path
from detectors.languages import languages
from detectors.model import Found, Gap, Role, Side, Status, Unknown
from detectors.needs import Search
from detectors.repo import Repo, memo
from detectors.symbols.imports import EVERYTHING, is_resolved
from detectors.symbols.outlines import Definition, Outline
from detectors.symbols.resolution.references import (
    Reference,
    edited_programs,
    identities_on_base,
    is_specimen,
    references_in,
)
from detectors.symbols.resolution.tree import name_of
from detectors.symbols.resolution.verdicts import Missing, Resolved, Step

#: The files that one search may bring up for a closer look.
_MOST_CANDIDATES = 600
_NOT_VERIFIED = "uses of removed names were not verified"
#: Files that are imported by their folder's name.
_FOLDER_MODULES = ("__init__", "index", "mod")
_MODULE_FORMS = {
    "javascript": ('/{}"', "/{}'", "/{}.", "/{}/index", '/{}/"', "/{}/'", 'm "{}"', "m '{}'"),
    "rust": ("{}::", "::{}", "mod {};"),
    "go": ('/{}"',),
}
_RUN_BY_A_TOOL = r"(?i)test|benchmark|example|fuzz"


class Removal(NamedTuple):
    file: Examination
    #: As in `Outline.definitions`. Empty for the file itself, or for its wildcard re-export.
    name: str
    definition: Definition | None = None

    @property
    def word(self) -> str:
        """What a file that imports it is bound to contain."""
        if self.name and self.name != "default":
            return self.name.rpartition(".")[2]
        path = self.file.change.base_path
        stem = name_of(path).partition(".")[0]
        by_folder = stem in _FOLDER_MODULES or self.file.language.family == "go"
        return name_of(folder_of(path)) or stem if by_folder else stem

    @property
    def spellings(self) -> tuple[str, ...]:
        """What to search for. A module's name is often a common word, but not in these forms."""
        is_module = self.name in ("", "default")
        forms = _MODULE_FORMS.get(self.file.language.family) if is_module else None
        return tuple(form.format(self.word) for form in forms or ["{}"])


class Stale(NamedTuple):
    """A reference that held on the base and fails on the head."""

    path: str
    reference: Reference
    missing: Missing


@memo
def removals(repo: Repo) -> Mapping[Step, Removal]:
    """By base path and name. Something that moved to a file beside it in Go is not removed."""
    files = [file for file in edited_programs(repo) if is_resolved(file.language)]
    found = (each for file in files if not is_specimen(file.path) for each in _from(repo, file))
    kept_in_go = {
        (folder_of(file.path), name)
        for file in files
        if file.language.family == "go"
        for name in _offered_by(repo, Side.HEAD, file)
    }
    return {
        (each.file.change.base_path, each.name): each
        for each in found
        if (folder_of(each.file.change.base_path), each.name) not in kept_in_go
    }


def _outline(repo: Repo, side: Side, file: Examination) -> Outline | None:
    found = repo.facts(side, file.change.base_path if side is Side.BASE else file.path, Outline)
    return found.value[0] if isinstance(found, Found) and found.value else None


def _offered_by(repo: Repo, side: Side, file: Examination) -> dict[str, Definition]:
    """A file's definitions, and the imports that it passes on."""
    outline = _outline(repo, side, file)
    if outline is None:
        return {}
    passed_on = {
        ".".join((*each.scope, each.exported_as)): Definition(each.span, True, True)
        for each in outline.imports
        if each.exported_as and each.exported_as != EVERYTHING
    }
    return passed_on | dict(outline.definitions)


def _from(repo: Repo, file: Examination) -> Iterator[Removal]:
    before, after = _outline(repo, Side.BASE, file), _outline(repo, Side.HEAD, file)
    if before is None:
        return
    is_gone = file.change.status in (Status.DELETED, Status.RENAMED)
    is_test = file.role is Role.TEST
    remaining = set() if is_gone else set(_offered_by(repo, Side.HEAD, file))
    if after is not None and not is_gone:
        remaining.update(each.binding or "" for each in after.imports)
    names = {
        name: definition
        for name, definition in _offered_by(repo, Side.BASE, file).items()
        if name not in remaining and _is_importable(file, before, name, definition)
        if not (is_test and re.search(_RUN_BY_A_TOOL, name))
    }
    if is_gone and (names or not is_test):
        yield Removal(file, "")
    for name, definition in names.items():
        if name.rpartition(".")[0] not in names:
            yield Removal(file, name, definition)
    if after is not None and not is_gone:
        yield from _wildcards_dropped(file, before, after)


def _is_importable(file: Examination, outline: Outline, name: str, definition: Definition) -> bool:
    family = file.language.family
    if family == "rust":
        has_children = any(each.kind == "module" for each in outline.definitions.values())
        return not name.startswith("tests.") and (definition.shared or has_children)
    if family == "java":
        return definition.shared
    if family == "javascript":
        return definition.public
    return not name.startswith("__") and len(name) > 1


def _wildcards_dropped(file: Examination, before: Outline, after: Outline) -> Iterator[Removal]:
    kept = {each.module for each in after.imports if each.name == EVERYTHING}
    for each in before.imports:
        if each.name == EVERYTHING and each.module not in kept and not each.scope:
            yield Removal(file, "", Definition(each.span))
            return


@memo
def stale_references(repo: Repo) -> tuple[Mapping[Step, list[Stale]], list[Gap]]:
    """The references that each removal breaks, and what could not be checked."""
    removed = removals(repo)
    words = {each.word for each in removed.values() if _needs_its_own_word(each)}
    stale: dict[Step, list[Stale]] = defaultdict(list)
    failures: list[Unknown] = []
    unread: list[Gap] = []
    for path in _candidates(repo, words, failures):
        references = references_in(repo, Side.HEAD, path)
        if isinstance(references, Unknown):
            unread.append(Gap(path, f"{_NOT_VERIFIED}: {references.reason}"))
        for reference in references.value if isinstance(references, Found) else ():
            if not _may_be_affected(reference, words):
                continue
            verdict = reference.resolve(repo, Side.HEAD, path)
            if isinstance(verdict, Unknown):
                failures.append(verdict)
            elif isinstance(verdict, Missing) and (step := _blame(repo, path, reference)):
                stale[step].append(Stale(path, reference, verdict))
    reasons = dict.fromkeys(failure.reason for failure in failures)
    return stale, [*unread, *(Gap("", f"{_NOT_VERIFIED}: {why}") for why in reasons)]


def _needs_its_own_word(removal: Removal) -> bool:
    """Where a whole file went, its importers are found by the file's name. Go has no such name."""
    is_gone = removal.file.change.status in (Status.DELETED, Status.RENAMED)
    return not (is_gone and removal.name) or removal.file.language.family == "go"


def _candidates(repo: Repo, words: set[str], failures: list[Unknown]) -> list[str]:
    if not words:
        return []
    removed = removals(repo).values()
    families = {each.file.language.family for each in removed}
    endings = (
        e for each in languages().values() if each.family in families for e in each.extensions
    )
    repo.paths(Side.HEAD)
    spellings = {form for each in removed if _needs_its_own_word(each) for form in each.spellings}
    found = repo.get(Search(tuple(sorted(spellings)), tuple(sorted(endings))))
    if not isinstance(found, Found):
        failures += [found] if isinstance(found, Unknown) else []
        # The changed files are at hand whatever became of the search.
        return [p for p, file in repo.files.items() if file.language.family in families]
    paths = [path for path in found.value if not (skip_by_path(path) or is_specimen(path))]
    if len(paths) > _MOST_CANDIDATES:
        failures.append(Unknown(f"more than {_MOST_CANDIDATES} files mention them"))
        homes = {folder_of(each.file.change.base_path) for each in removed}
        paths.sort(key=lambda path: homes.isdisjoint(folders_above(path)))
    texts = {path: repo.text(Side.HEAD, path) for path in paths[:_MOST_CANDIDATES]}
    failures += (text for text in texts.values() if isinstance(text, Unknown))
    return [p for p, text in texts.items() if isinstance(text, Found) and _holds(text.value, words)]


def _holds(text: str, words: set[str]) -> bool:
    return not words.isdisjoint(re.findall(r"[\w$]+", text) + re.findall(r"[\w$-]+", text))


def _may_be_affected(reference: Reference, words: set[str]) -> bool:
    imported = reference.imported
    spelled = " ".join((imported.module, imported.name or "", *reference.members))
    return _holds(spelled, words) or not imported.module.strip("./")


def _blame(repo: Repo, path: str, reference: Reference) -> Step | None:
    """The removal that broke a reference, if the base had that reference and it held."""
    file = repo.files.get(path)
    base_path = file.change.base_path if file else path
    if file is not None and reference.identity not in identities_on_base(repo, base_path):
        return None
    if folder_of(base_path) != folder_of(path) and reference.imported.module.startswith("."):
        return None  # The importer's own move is reported as a missing module.
    return removal_behind(repo, base_path, reference)


def removal_behind(repo: Repo, base_path: str, reference: Reference) -> Step | None:
    """The removal, if any, of something that a reference rested on in the base."""
    verdict = reference.resolve(repo, Side.BASE, base_path)
    trail, removed = verdict.trail if isinstance(verdict, Resolved) else (), removals(repo)
    named = [step for step in trail if step[1]]
    return next((step for step in (*named, *trail) if step in removed), None)
