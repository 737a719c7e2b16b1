"""Documentation that a change writes once more."""

from collections import defaultdict
from collections.abc import Iterator

from detectors.examination import FileSide
from detectors.facts import exists_in
from detectors.facts.bodies import LongDoc
from detectors.files.paths import folder_of
from detectors.files.text import count, quote
from detectors.model import Category, Context, Found, Side, Tier, value_or
from detectors.repo import Repo, memo
from detectors.rule import Example, Hit, side_rule
from detectors.rules.copies.candidates import kind_of_file, records_in

_FILES_FOR_A_DOC = 3
_MOST_NEIGHBOURS = 300
_DOC = '''\
"""Reads the records from the configured store, checks each against the current schema, and
returns those that pass, in the order in which they were written. Records that fail are logged
with their keys and left where they are."""
'''


@side_rule(
    id="repeated-docstring",
    category=Category.CROSS_FILE_REPETITION,
    tier=Tier.SIGNAL,
    requires=(LongDoc,),
    reads_comments=True,
    summary="The same long docstring in 3 or more files of the change and its folders.",
    question="Does this text describe each of the places where it stands?",
    why="Pasted documentation tends to describe the original, and to go stale in the copies.",
    flags=[Example("a.py", _DOC, [1], siblings={"b.py": _DOC, "c.py": _DOC})],
    allows=[Example("a.py", _DOC)],
)
def repeated_docstring(repo: Repo, file: FileSide) -> Iterator[Hit]:
    edited = [doc for doc in _docs_in(repo, file) if file.touched(doc.span)]
    for doc in {doc.checksum: doc for doc in reversed(edited)}.values():
        first, *others = _places(repo, file.side)[doc.checksum]
        if first == file.path and 1 + len(others) >= _FILES_FOR_A_DOC:
            files = count(1 + len(others), "file")
            message = f"This docstring stands in {files}, such as {quote(others[0])}."
            yield Hit(doc.span, message, Context.COMMENT)


def _docs_in(repo: Repo, file: FileSide) -> tuple[LongDoc, ...]:
    return value_or(repo.facts(file.side, file.path, LongDoc), ())


@memo
def _places(repo: Repo, side: Side) -> dict[int, list[str]]:
    """For each long docstring, the files that hold it: those that edit it, then the others."""
    edited: list[tuple[str, LongDoc]] = []
    standing: list[tuple[str, LongDoc]] = []
    for file in (repo.file_side(side, path) for path in repo.files):
        for doc in _docs_in(repo, file) if exists_in(LongDoc, file.language) else ():
            (edited if file.touched(doc.span) else standing).append((file.path, doc))
    places: dict[int, dict[str, None]] = defaultdict(dict)
    for path, doc in (*edited, *standing, *records_in(repo, _neighbours(repo, edited), LongDoc)):
        places[doc.checksum][path] = None
    return {checksum: list(paths) for checksum, paths in places.items()}


def _neighbours(repo: Repo, docs: list[tuple[str, LongDoc]]) -> Iterator[str]:
    """The unchanged files beside some docstrings that hold the longest line of one."""
    sought: dict[tuple[str, str], set[str]] = defaultdict(set)
    for path, doc in docs:
        sought[folder_of(path), kind_of_file(path)].add(doc.longest_line)
    if not sought or repo.whole_tree or not isinstance(folders := repo.folders(), Found):
        return
    paths = [
        path
        for folder, kind in sorted(sought)
        for path in folders.value.get(folder, ())
        if kind_of_file(path) == kind and path not in repo.changed_paths
    ]
    for path in paths[:_MOST_NEIGHBOURS]:
        text, lines = repo.text(Side.HEAD, path), sought[folder_of(path), kind_of_file(path)]
        if isinstance(text, Found) and any(line in text.value for line in lines):
            yield path
