"""Changes of behaviour in code where a slip costs most."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from detectors.examination import Examination
from detectors.fact_kind import Observation, fact_kind
from detectors.facts.functions import Function
from detectors.facts.masked import has_functions
from detectors.files.ignores import matcher
from detectors.files.paths import PathKind, is_kind, name_of
from detectors.files.text import count, quote
from detectors.model import ChangeKind, Plural, Role, Severity, Side, Status, Vector
from detectors.phrases.terms import has_word
from detectors.repo import Repo
from detectors.rule import Example


class _Area(NamedTuple):
    name: str
    #: It holds `{}`, for the function or file that changed.
    question: str


#: Each is named as its list in `words.toml` is.
_AREAS = (
    _Area("authorisation", "Who can now do something through {} that they could not?"),
    _Area("authentication", "What does {} do with credentials that are missing, wrong or expired?"),
    _Area("cryptography", "Does {} still accept what was encrypted or signed before?"),
    _Area("payments", "What happens to the money if {} fails halfway, or runs twice?"),
)
_MIGRATION = _Area("a database migration", "Does {} keep the existing rows, and can it be undone?")
_MARKED = _Area("code that is marked as sensitive", "Has somebody who knows {} read this?")
#: `ql` ends `.sql`, and the suffixes of most other query languages.
_QUERIES = ("ql", ".cypher", ".xml", ".yml", ".yaml")
_MAY_DELETE = "def may_delete(user, order):\n    return {}user.id == order.owner_id\n"


class _Place(NamedTuple):
    weight: float
    path: str
    line: int
    function: str = ""


@fact_kind(
    id="sensitive-area",
    vector=Vector.OWNERSHIP,
    level=Severity.MEDIUM,
    weight=3,
    requires=(Function,),
    summary="Behaviour changes in access control, cryptography, payments or a migration.",
    why=(
        "A slip there costs more than elsewhere. The code is known by the words in its path and "
        "in the names of its functions, and `sensitive_paths` adds your own."
    ),
    plural=Plural(
        "Behaviour changes in {count} sensitive areas: {subjects}.",
        "Has somebody who knows {first} read that part?",
    ),
    exceptions=["comments, messages, imports and layout", "tests, examples and docs"],
    shows=[
        Example(
            "shop/permissions.py",
            _MAY_DELETE.format("user.is_staff or "),
            [2],
            base=_MAY_DELETE.format(""),
        )
    ],
    omits=[Example("blog/author.py", "def byline(author):\n    return author.name\n")],
)
def sensitive_area(repo: Repo) -> Iterator[Observation]:
    is_marked = matcher(repo.config.sensitive_paths)
    places: dict[_Area, list[_Place]] = defaultdict(list)
    for file in filter(_changes_behaviour, repo.files.values()):
        area, function = _area_of(repo, file)
        if area is None and (is_marked(file.path) or is_marked(file.change.base_path)):
            area = _MARKED
        if area is not None:
            places[area].append(_place(file, function))
    for area, found in sorted(places.items(), key=lambda each: -max(each[1]).weight):
        _, path, line, name = max(found)
        where = f"{quote(name)} in {quote(path, 200)}" if name else quote(path, 200)
        others = f", and {count(len(found) - 1, 'more file')}" if len(found) > 1 else ""
        yield Observation(
            f"Behaviour changes in {area.name}, at {where}{others}.",
            area.question.format(quote(name or name_of(path))),
            path,
            line,
            subject=area.name,
        )


def _changes_behaviour(file: Examination) -> bool:
    if file.role is not Role.SOURCE:
        return False
    if file.effort is not None:
        return file.effort.alters_logic and file.effort.alters_steps
    return file.kind in (ChangeKind.OTHER, ChangeKind.DELETED)


def _area_of(repo: Repo, file: Examination) -> tuple[_Area | None, Function | None]:
    """A function's name tells more than its file's path does."""
    side = Side.BASE if file.change.status is Status.DELETED else Side.HEAD

    def holds(words: str) -> bool:
        return has_word(repo.text_or_empty(side, file.path), words)

    if is_kind(file.path, PathKind.MIGRATION) and file.language.kind != "prose":
        is_script = file.path.endswith(_QUERIES) or file.language.kind == "code"
        if is_script and holds("schema_changes"):
            return _MIGRATION, None
    # A style sheet or a translation for the login page decides nothing.
    if not has_functions(file.language):
        return None, None
    named = [(each, each.name) for each in _changed_functions(file)]
    for function, name in (*named, *((None, part) for part in file.path.split("/")[::-1])):
        for area in _AREAS:
            if has_word(name, area.name) and (area.name != "cryptography" or holds("ciphers")):
                return area, function
    return None, None


def _changed_functions(file: Examination) -> Iterator[Function]:
    busiest = file.effort.functions if file.effort else ()
    for function in file.facts.get((Side.HEAD, Function), ()):
        span = function.span
        is_new = file.lines.added_within(span) > span.end_line - span.line > 1
        is_edited = file.lines.first_added(span) or file.lines.first_cut(span)
        if is_new or (is_edited and function.qualified_name in busiest):
            yield function


def _place(file: Examination, function: Function | None) -> _Place:
    effort, lines = file.effort, file.lines
    if effort is None:
        is_deleted = file.change.status is Status.DELETED
        return _Place(0, file.path, 0 if is_deleted else lines.nearest_edit(1) or 0)
    if function is None:
        return _Place(effort.weight, file.path, effort.line, "".join(effort.functions[:1]))
    line = lines.first_added(function.span) or function.span.line
    return _Place(effort.weight, file.path, line, function.qualified_name)
