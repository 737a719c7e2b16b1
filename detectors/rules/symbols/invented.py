"""The references that a change adds to things that do not exist."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from detectors.engine.examine import Examination
from detectors.files.paths import folder_of
from detectors.model import Found, Gap, Role, Side, Span, Status, Unknown
from detectors.needs import Search
from detectors.repo import PENDING, Repo, memo
from detectors.symbols.imports import Import, is_resolved
from detectors.symbols.resolution.references import (
    Reference,
    edited_programs,
    identities_on_base,
    is_specimen,
    references_in,
)
from detectors.symbols.resolution.verdicts import Missing, Resolved

#: Finding the nearest real name compares with every choice, so only this many get one.
_MOST_SUGGESTIONS = 200
_MOST_NAMESAKES = 20
#: The author has told a checker that this line does not resolve.
_ACKNOWLEDGED = (
    r"@ts-(?:ignore|expect-error)|(?:type|pyright|ty): ?ignore|no-unresolved|no-missing-|E0401"
    r"|E0611|import-error|no-name-in-module|no-member|PyUnresolvedReferences|\$FlowFixMe"
    r"|import/named"
)
#: The file supplies some of its modules itself. Apart, each is found by its literal start.
_SUPPLIES_MODULES = (r"virtual: ?true", r"createRequire\((?!import\.meta|__filename)")
#: Python's way, which reaches only the imports that run after it.
_REGISTERS_MODULE = r"sys\.modules(?:\[[^\]\n]{1,200}\] =|[\"']?,|\.(?:update|setdefault))"
_MOCKS = r"ock(?:Module|\.module)?\(\s*+[\"']([^\"'\n]{1,300})[\"']\s*+,"


class Invention(NamedTuple):
    path: str
    reference: Reference
    missing: Missing


class _Source(NamedTuple):
    supplies_modules: bool
    #: The first line that writes to `sys.modules`.
    registers_at: int | None
    mocked: set[str]

    def may_supply(self, imported: Import) -> bool:
        if self.supplies_modules or imported.module in self.mocked:
            return True
        if self.registers_at is None:
            return False
        return imported.in_function or imported.statement.line > self.registers_at


@memo
def inventions(repo: Repo) -> list[Invention | Gap]:
    found, misses = [], repo.misses
    for file in filter(_is_checked, edited_programs(repo)):
        found += _in_file(repo, file.path)
        if repo.misses != misses and repo.paths(Side.HEAD) is PENDING:
            return []  # Every other file would wait for the listing too.
    suspects = [item for item in found if isinstance(item, Invention)]
    gaps = [item for item in found if isinstance(item, Gap)]
    suspects[_MOST_SUGGESTIONS:] = (
        each._replace(missing=each.missing._replace(choices=()))
        for each in suspects[_MOST_SUGGESTIONS:]
    )
    return [*dict.fromkeys(gaps), *_unless_supplied_elsewhere(repo, suspects)]


def _is_checked(file: Examination) -> bool:
    is_live = file.change.status is not Status.DELETED and file.role is not Role.DOCS
    return is_live and is_resolved(file.language) and not is_specimen(file.path)


@memo
def _in_file(repo: Repo, path: str) -> list[Invention | Gap]:
    """Remembered for each file, so that a round redoes only the files that were waiting."""
    return list(_in(repo, repo.files[path]))


def _in(repo: Repo, file: Examination) -> Iterator[Invention | Gap]:
    references = references_in(repo, Side.HEAD, file.path)
    has_moved = folder_of(file.change.base_path) != folder_of(file.path)
    reported = set()
    for reference in references.value if isinstance(references, Found) else ():
        is_stranded = has_moved and reference.imported.module.startswith(".")
        if not (is_stranded or file.lines.first_added(_extent(reference))):
            continue
        verdict = reference.resolve(repo, Side.HEAD, file.path)
        if isinstance(verdict, Unknown):
            yield _unverified(file.path, verdict)
        elif isinstance(verdict, Missing) and _full_name(verdict) not in reported:
            reported.add(_full_name(verdict))
            if not _is_new(repo, file, reference, is_stranded) or _has_moved(repo, file, reference):
                continue
            if not _is_meant(repo, file, reference, verdict):
                yield Invention(file.path, reference, verdict)


def _full_name(missing: Missing) -> str:
    """The same for a missing submodule, whether it is imported or reached through its package."""
    return f"{missing.within}.{missing.name}" if missing.within else missing.name


def _extent(reference: Reference) -> Span:
    """A name in a long list is new too when only the list's module was edited."""
    return reference.span if reference.members else reference.imported.statement


def _is_new(repo: Repo, file: Examination, reference: Reference, is_stranded: bool) -> bool:
    """An old reference was broken before, or by a removal, unless its file moved away from it."""
    base_path = file.change.base_path
    old = references_in(repo, Side.BASE, base_path)
    if not isinstance(old, Found):
        return not isinstance(old, Unknown)
    if reference.identity not in identities_on_base(repo, base_path):
        # What could not be had from one place is no more missing for being sought in another.
        namesakes = _sought_on_base(repo, base_path).get(_sought(reference), [])[:_MOST_NAMESAKES]
        verdicts = [each.resolve(repo, Side.BASE, base_path) for each in namesakes]
        return not any(isinstance(each, Missing) for each in verdicts)
    return is_stranded and isinstance(reference.resolve(repo, Side.BASE, base_path), Resolved)


def _has_moved(repo: Repo, file: Examination, reference: Reference) -> bool:
    """Whether the change took the same broken reference out of another file."""
    places = _removed_references(repo).get(_sought(reference), [])[:_MOST_NAMESAKES]
    verdicts = [old.resolve(repo, Side.BASE, p) for p, old in places if p != file.change.base_path]
    return any(isinstance(each, Missing) for each in verdicts)


@memo
def _sought_on_base(repo: Repo, base_path: str) -> dict[str, list[Reference]]:
    old, sought = references_in(repo, Side.BASE, base_path), defaultdict(list)
    for each in old.value if isinstance(old, Found) else ():
        sought[_sought(each)].append(each)
    return sought


@memo
def _removed_references(repo: Repo) -> dict[str, list[tuple[str, Reference]]]:
    removed = defaultdict(list)
    for file in edited_programs(repo):
        if file.lines.removed and is_resolved(file.language):
            old = references_in(repo, Side.BASE, file.change.base_path)
            for each in old.value if isinstance(old, Found) else ():
                if file.lines.first_removed(each.span):
                    removed[_sought(each)].append((file.change.base_path, each))
    return removed


def _sought(reference: Reference) -> str:
    """The last name on the way to what it refers to."""
    if reference.members:
        return reference.members[-1]
    module = re.sub(r"\.[cm]?[jt]sx?$", "", reference.imported.module)
    return reference.imported.name or re.split(r"[./:]", module)[-1]


def _is_meant(repo: Repo, file: Examination, reference: Reference, missing: Missing) -> bool:
    """Whether the code shows that it knows better than the repository's files do."""
    if missing.is_standard and reference.imported.conditional:
        return True  # It may be for a version of Python newer than the table.
    if _source(repo, file.path).may_supply(reference.imported):
        return True
    lines, first = repo.lines(Side.HEAD, file.path), _extent(reference).line
    own = (first, reference.span.line, _extent(reference).end_line)
    near = "\n".join(lines[line - 1] for line in own if line <= len(lines))
    if 1 < first <= len(lines) and lines[first - 2].lstrip().startswith(("#", "//", "/*")):
        near += lines[first - 2]
    return re.search(_ACKNOWLEDGED, near) is not None


@memo
def _source(repo: Repo, path: str) -> _Source:
    text = repo.text(Side.HEAD, path)
    value = text.value if isinstance(text, Found) else ""
    registers = re.search(_REGISTERS_MODULE, value)
    return _Source(
        any(re.search(way, value) for way in _SUPPLIES_MODULES),
        value.count("\n", 0, registers.start()) + 1 if registers else None,
        set(re.findall(_MOCKS, value)),
    )


def _unless_supplied_elsewhere(repo: Repo, suspects: list[Invention]) -> Iterator[Invention | Gap]:
    """One search settles every suspect that some other file could still clear."""
    searches = [each.missing.unless for each in suspects if each.missing.unless]
    words = tuple(sorted({word for search in searches for word in search.words}))
    suffixes = tuple(sorted({suffix for search in searches for suffix in search.suffixes}))
    answer = repo.get(Search(words, suffixes)) if searches else Found(())
    texts = {p: repo.text(Side.HEAD, p) for p in answer.value} if isinstance(answer, Found) else {}
    failure = next((each for each in (answer, *texts.values()) if isinstance(each, Unknown)), None)
    for suspect in suspects:
        search = suspect.missing.unless
        if search and failure:
            yield _unverified(suspect.path, failure)
        elif not search or not any(
            re.search(rf"{re.escape(word)}(?![\w=])", text.value)
            for path, text in texts.items()
            if isinstance(text, Found) and path.endswith(search.suffixes)
            for word in search.words
        ):
            yield suspect


def _unverified(path: str, why: Unknown) -> Gap:
    return Gap(path, f"its imports were not verified: {why.reason}")
