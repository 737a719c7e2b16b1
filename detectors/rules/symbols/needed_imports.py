"""Why an import that its own file never names may be needed all the same."""

import re
from itertools import pairwise

from detectors.examination import FileSide
from detectors.files.paths import join, name_of
from detectors.model import Found, Side, Status, value_or
from detectors.names import EVERYTHING, Import, Kind
from detectors.repo import Repo, memo
from detectors.symbols.index import definitions_of
from detectors.symbols.index.finders.rust_crates import children_folder, places_of
from detectors.symbols.index.search import words_in
from detectors.symbols.index.tree import Tree, answered, together, tree_memo, tree_of
from detectors.symbols.summary import Summary

_MOST_CHILDREN = 50
#: Well-known Rust types. A trait is used without being named, and looks like a type from outside.
_NOT_TRAITS = (
    r"(?:std|core|alloc|tokio|parking_lot)::(?:collections|sync|path|time|cell|rc|net|fs|ffi|process"
    r"|thread|num|task|marker|pin|mem)(?:::\w+)*::(?!To|Send|Sync|Sized|Copy|Unpin|Termination|Wake$)"
    r"[A-Z]\w*(?<!Ext)$|std::io::(?:Buf(?:Reader|Writer)|Cursor|Error(?:Kind)?|Result|SeekFrom)$"
    r"|std::(?:fmt::(?:Formatter|Result)|borrow::Cow|cmp::(?:Ordering|Reverse)|ops::Range)$"
    r"|serde_json::(?:Value|Map)$|anyhow::(?:Result|Error)$|uuid::Uuid$|regex::Regex$|url::Url$"
    r"|chrono::(?:DateTime|Utc|Local|Duration|Naive\w+)$|.*::(?:[a-z]\w*|[A-Z\d]+_[A-Z\d_]+)$"
)


def may_be_needed(repo: Repo, file: FileSide, imported: Import) -> bool:
    return any(need(repo, file.path, imported) for need in _NEEDS.get(file.language.family, ()))


def _is_passed_on(repo: Repo, path: str, imported: Import) -> bool:
    """Whether another changed file takes the name from this one."""
    module = name_of(path).partition(".")[0]
    names = {(module, imported.binding), (module, EVERYTHING)}
    return not imported.in_function and not _taken(repo).isdisjoint(names)


def _was_defined(repo: Repo, path: str, imported: Import) -> bool:
    """Whether the import keeps, for other files, a name whose definition has moved away."""
    before = repo.facts(Side.BASE, repo.files[path].change.base_path, Summary)
    summaries = before.value if isinstance(before, Found) and not imported.in_function else ()
    return any(imported.binding in summary.by_name for summary in summaries)


@memo
def _taken(repo: Repo) -> set[tuple[str, str]]:
    """Each name that the changed Python files ask a module for, with that module's last part."""
    pairs: set[tuple[str, str]] = set()
    for file in repo.files.values():
        if file.language.family == "python" and file.change.status is not Status.DELETED:
            for summary in value_or(repo.facts(Side.HEAD, file.path, Summary), ()):
                asked = [(each.source, each.members) for each in summary.members if each.source]
                for imported, members in (*asked, *((each, ()) for each in summary.imports)):
                    parts = [*imported.module.split("."), *filter(None, [imported.name]), *members]
                    pairs.update(pairwise(parts))
    return pairs


def _may_be_trait(repo: Repo, path: str, imported: Import) -> bool:
    if re.match(_NOT_TRAITS, f"{imported.module}::{imported.name}"):
        return False
    definitions = definitions_of(repo, Side.HEAD, path, imported)
    return not definitions or any(each.kind is Kind.INTERFACE for each in definitions)


def _may_serve_children(repo: Repo, path: str, imported: Import) -> bool:
    """A module's private imports are visible to the modules below it."""
    words = answered(_words_below, tree_of(repo, Side.HEAD), path)
    return not isinstance(words, set) or imported.binding in words


@tree_memo
def _words_below(tree: Tree, path: str) -> set[str] | None:
    """The words in a Rust file's descendants that look upwards. None if they cannot all be read."""
    summary = tree.summary(path)
    if not any(
        each.kind is Kind.MODULE and each.fingerprint is None for each in summary.definitions
    ):
        return set()
    is_root = any(not place.names for place in places_of(tree, path))
    folder = join(children_folder(path, is_root or name_of(path) in ("lib.rs", "main.rs")), "")
    below = [f for f in tree.files if f.startswith(folder) and f.endswith(".rs") and f != path]
    if summary.redirects or len(below) > _MOST_CHILDREN:
        return None
    texts = (text for text in together(tree.text, below) if "super::" in text or "crate::" in text)
    return {word for text in texts for word in words_in(text)}


#: Where one file's imports are visible to others, or act without being named.
_NEEDS = {"python": (_is_passed_on, _was_defined), "rust": (_may_be_trait, _may_serve_children)}
