"""Who else could read what its own file does not. "Nobody" takes a complete search."""

from collections.abc import Iterator, Mapping

from detectors.constructs.unread import Form, Unread, is_constructor
from detectors.examination import Examination
from detectors.files.paths import role_of
from detectors.files.text import places_of, quote
from detectors.languages import language_of, languages
from detectors.model import Gap, Role, Side, Status, Unknown
from detectors.names import Definition, Visibility
from detectors.needs import Search
from detectors.repo import Repo, memo
from detectors.rules.unused.hooks import is_hook
from detectors.symbols.index.ancestry import has_unseen_base
from detectors.symbols.index.search import texts_mentioning
from detectors.symbols.summary import Summary, summary_at

#: Views call into the program too.
_TEMPLATES = (
    ".erb", ".haml", ".slim", ".jbuilder", ".jinja", ".jinja2", ".j2", ".twig", ".hbs", ".ejs",
    ".pug", ".tmpl", ".gohtml", ".templ", ".razor", ".cshtml", ".aspx", ".axaml", ".jsp", ".ftl",
)  # fmt: skip
#: Flask takes every upper-case attribute of a class, for its extensions to read.
_LOADS_A_CLASS = "from_object"


def unread_additions(repo: Repo, *forms: Form) -> Iterator[tuple[str, Unread, list[str]] | Gap]:
    """What the change adds and its file does not read, with the other files that hold its word."""
    suspects = [(path, each) for path, each in _suspects(repo) if each.form in forms]
    if not suspects or repo.waiting:
        return
    texts, failure = _search(repo)
    for path, unread in suspects:
        word = _sought(unread)
        holders = [p for p, text in texts.items() if p != path and any(places_of(word, text))]
        if failure is None or not word:
            yield path, unread, holders
        elif not holders:
            yield Gap(path, f"uses of {quote(word)} were not verified: {failure.reason}")


def is_read_in(repo: Repo, path: str, unread: Unread) -> bool:
    """A file of data only sets a key, and `name=` in a call only passes an argument."""
    text = repo.text_or_empty(Side.HEAD, path)
    is_data = language_of(path).kind == "data" and unread.form is not Form.FUNCTION
    for match in places_of(unread.word, text) if unread.word in text else ():
        after = text[match.end() : match.end() + 4].lstrip("\"' ")
        is_member = text[match.start() - 1 : match.start()] == "."
        is_passed = unread.form is Form.STORED and after[:1] == "=" != after[1:2]
        if is_member or not (is_passed or (is_data and after.startswith((":", "=")))):
            return True
    return False


def uses_of(repo: Repo, definition: Definition, home: str, path: str) -> Iterator[bool]:
    """For each mention in a file, whether it is a call. To import or export it is no use."""
    text = repo.text_or_empty(Side.HEAD, path)
    name = definition.name.lstrip("#")
    if name not in text:
        return
    summary = summary_at(repo, Side.HEAD, path)
    defined = {each.span.end_line for each in summary.definitions}
    listings = [each.statement for each in summary.imports]
    listings += (e.span for e in summary.exports.values() if e.span.end_line not in defined)
    line, position = 1, 0
    for match in places_of(name, text):
        line += text.count("\n", position, match.start())
        position = match.start()
        is_header = path == home and line == definition.span.line
        if not is_header and not any(span.line <= line <= span.end_line for span in listings):
            yield text.startswith(("(", "<"), match.end())


def on_base(repo: Repo, path: str, qualified_name: str) -> bool:
    """Whether a changed file had a definition of this name before."""
    change = repo.files[path].change
    return change.status is not Status.ADDED and (
        qualified_name in summary_at(repo, Side.BASE, change.base_path).by_name
    )


def is_loaded_with_its_class(repo: Repo, unread: Unread) -> bool:
    return _is_constant(unread) and any(_LOADS_A_CLASS in t for t in _search(repo)[0].values())


def _is_constant(unread: Unread) -> bool:
    return unread.form is Form.FIELD and unread.name.isupper()


def is_test(path: str) -> bool:
    return role_of(path, language_of(path)) is Role.TEST


def _sought(unread: Unread) -> str:
    """For a parameter it is the function, which other code may hold to a signature."""
    if unread.form is not Form.PARAMETER or unread.definition is None:
        return unread.word
    return "" if is_constructor(unread.definition) else unread.definition.name.strip("#?!=")


@memo
def _suspects(repo: Repo) -> list[tuple[str, Unread]]:
    """Most new names are read within the change, which spares the search."""
    added = [
        (path, each)
        for path, file in (() if repo.whole_tree else repo.files.items())
        for each in file.facts.get((Side.HEAD, Unread), ())
        if file.lines.edit_at(each.span.line) and _is_new(repo, file, each)
    ]
    code = [
        path
        for path, file in repo.files.items()
        if file.language.kind != "prose" and file.role is not Role.TEST
    ]
    return [
        (path, each)
        for path, each in added
        if each.form is Form.PARAMETER
        or not any(other != path and is_read_in(repo, other, each) for other in code)
        if not _may_serve_a_base(repo, path, each)
    ]


def _is_new(repo: Repo, file: Examination, unread: Unread) -> bool:
    definition = unread.definition
    if definition is None:
        removed = (line for each in repo.files.values() for run in each.removed for line in run)
        return not any(unread.name in line for line in removed)
    if unread.form in (Form.FUNCTION, Form.FIELD):
        is_called = unread.form is Form.FUNCTION and is_hook(
            definition, file.language.family, repo.lines(Side.HEAD, file.path)
        )
        return not is_called and unread.name not in _old_names(repo)
    if (definition.name, unread.name) in _old_names(repo):
        return False
    # A new public function often takes what its callers' convention says.
    is_free = unread.is_optional or definition.visibility is Visibility.PRIVATE
    return is_free or on_base(repo, file.path, definition.qualified_name)


@memo
def _old_names(repo: Repo) -> set[str | tuple[str, str]]:
    """What the changed files declared on the base, so that what only moved is not new."""
    names: set[str | tuple[str, str]] = set()
    for file in repo.files.values():
        for summary in file.facts.get((Side.BASE, Summary), ()):
            for each in summary.definitions:
                parameters = each.signature.parameters if each.signature else ()
                names.update([each.name], ((each.name, p.name) for p in parameters))
    return names


def _may_serve_a_base(repo: Repo, path: str, unread: Unread) -> bool:
    definition = unread.definition
    if definition is None or not definition.parent:
        return False
    is_private = definition.visibility is Visibility.PRIVATE and definition.signature is not None
    if is_private and language_of(path).family in ("java", "kotlin"):
        return False  # There it can override nothing.
    is_own = unread.form is Form.PARAMETER and is_constructor(definition)
    return not is_own and has_unseen_base(repo, path, definition)


@memo
def _search(repo: Repo) -> tuple[Mapping[str, str], Unknown | None]:
    """One search serves every rule of the family."""
    words = {_sought(each) for _, each in _suspects(repo)} - {""}
    words |= {_LOADS_A_CLASS for _, each in _suspects(repo) if _is_constant(each)}
    kinds = (language for language in languages().values() if language.kind != "prose")
    suffixes = tuple(sorted({*_TEMPLATES, *(s for language in kinds for s in language.extensions)}))
    return texts_mentioning(repo, Search(tuple(sorted(words)), suffixes)) if words else ({}, None)
