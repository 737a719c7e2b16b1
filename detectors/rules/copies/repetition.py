"""Code and documentation that a change writes a second time."""

from collections.abc import Iterator

from detectors.facts.bodies import Body, LongDoc
from detectors.files.text import count, quote
from detectors.model import Category, Context, Gap, Span, Tier
from detectors.repo import FileSide, Repo
from detectors.rule import Example, Hit, repo_rule, side_rule
from detectors.rules.copies.likeness import DOUBTS, length_of
from detectors.rules.copies.search import copies, doc_places, docs_in

_FILES_FOR_A_DOC = 3
_PARSER = """\
def parse_users(text):
    users = {}
    for line in text.splitlines():
        if not line.strip():
            continue
        key, _, value = line.partition("=")
        if not value:
            raise ValueError(key)
        users[key.strip()] = value.strip()
    return users
"""
_DOC = '''\
"""Reads the records from the configured store, checks each against the current schema, and
returns those that pass, in the order in which they were written. Records that fail are logged
with their keys and left where they are."""
'''


@repo_rule(
    id="repeated-body",
    category=Category.CROSS_FILE_REPETITION,
    tier=Tier.PROMPT,
    requires=(Body,),
    summary="A new function of 8 or more lines that repeats one in the change or in its folder.",
    exceptions=[
        "a function that only moved",
        "tests, examples, migrations, templates, benchmarks and translations",
        "constructors, tables, and methods such as `equals` that every type writes alike",
        "versions of one function for different platforms or releases",
        "a copy whose comment says that it is one",
    ],
    doubts=DOUBTS,
    question="Could the two share one function, or are they meant to grow apart?",
    why="A fix made to one copy is easily missed in the other.",
    flags=[
        Example(
            "groups.py", _PARSER.replace("users", "groups"), [1], siblings={"users.py": _PARSER}
        )
    ],
    allows=[Example("users_windows.py", _PARSER, siblings={"users_linux.py": _PARSER})],
)
def repeated_body(repo: Repo) -> Iterator[Hit | Gap]:
    for copy in copies(repo):
        if isinstance(copy, Gap):
            yield copy
            continue
        (path, body), (origin, original) = copy.place, copy.original
        line = repo.files[path].lines.first_added(body.span) or body.span.line
        verb = "repeats" if body.shape == original.shape else "nearly repeats"
        message = (
            f"{quote(body.name)} {verb} the {length_of(original)} lines of {quote(original.name)} "
            f"at {quote(f'{origin}:{original.span.line}', 200)}."
        )
        yield Hit(
            Span(line, body.span.end_line), message, doubts=copy.doubts, key=body.name, path=path
        )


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
    edited = [doc for doc in docs_in(repo, file) if file.touched(doc.span)]
    for doc in {doc.checksum: doc for doc in reversed(edited)}.values():
        first, *others = doc_places(repo, file.side)[doc.checksum]
        if first == file.path and 1 + len(others) >= _FILES_FOR_A_DOC:
            files = count(1 + len(others), "file")
            message = f"This docstring stands in {files}, such as {quote(others[0])}."
            yield Hit(doc.span, message, Context.COMMENT)
