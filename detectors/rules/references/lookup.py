"""Whether a path that a file names is provably missing, and what may have been meant."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from detectors.files.paths import PathKind, folder_of, folders_above, is_kind, join, name_of
from detectors.model import Side
from detectors.references.records import Claim, Mention
from detectors.rules.references.departures import Departure, departures_by_name
from detectors.symbols.index.generated import is_ignored
from detectors.symbols.index.tree import Tree, by_stem, inside, together, tree_memo
from detectors.symbols.near_names import nearest

_PLACEHOLDER = r"(?i)path[/_-]to|(?<![a-z])(?:your|foo|x{3,}|xyz|yyyy)(?![a-z])"
#: Real files have such names too, so these count only where a name may be an illustration.
ILLUSTRATION = (
    rf"{_PLACEHOLDER}|(?<![a-z])(?:my|bar|baz|some|name|custom|new|file|script|module|feature)(?![a-z])"
    r"|(?<![a-z])(?:your|myapp|mypro|example[._])|(?-i:\b(?:My|Your)[A-Z])"
)
_OUTPUT_FOLDERS = (
    *("build", "_build", "out", "output", "outputs", "target", "tmp", "temp", "logs", "coverage"),
    *("gen", "_autosummary", "checkpoints", "results"),
)
#: A compiler writes the first beside, or in place of, the others.
_COMPILED = {".js": (".ts", ".tsx"), ".mjs": (".mts", ".ts"), ".cjs": (".cts", ".ts")}
_MOST_NAMESAKES = 200
_MOST_NEIGHBOURS = 500
_MOST_WORDS_APART = 2


class Dangling(NamedTuple):
    #: Where it would be, from the repository's top.
    path: str
    #: What this change did to it.
    departure: Departure | None = None
    #: The real path that was probably meant.
    meant: str | None = None


def dangling(tree: Tree, mention: Mention) -> Dangling | None:
    """On the base any missing path counts, so that an old fault is never taken for a new one."""
    start = mention.start
    folders = [each for each in start.folders if each in tree.folders]
    places = [inside(folder, mention.path) for folder in folders or [""]]
    paths = [path for path in places if path is not None]
    if not paths or any(exists(tree, path, mention.is_page) for path in paths):
        return None
    # The likeliest place is the one that gets furthest.
    path = min(paths, key=lambda path: _absent_part(tree, path).count("/"))
    is_exact = start.is_exact and bool(folders)
    departure = _departure(tree, mention, paths, is_exact) if tree.side is Side.HEAD else None
    if not is_exact and _may_start_elsewhere(tree, mention, departure):
        return None
    if tree.side is Side.BASE:
        return Dangling(path)
    if departure:
        is_credible = bool(folders) or "/" in _tail(mention.path)
        # A file that was moved and rewritten shows as a deletion and an addition.
        heir = None if departure.moved_to else _namesake(tree, path)
        path, meant = departure.path, heir if heir in tree.repo.changed_paths else None
    else:
        meant = _namesake(tree, path)
        is_credible = bool(folders) and _is_meant_to_exist(tree, mention, path, meant)
    if not is_credible or any(together(lambda each: _is_made(tree, each), {path, *paths})):
        return None
    if not departure and _is_in_submodule(tree, path):
        return None
    meant = meant or (None if departure else _neighbour(tree, path))
    return Dangling(path, departure, meant)


def exists(tree: Tree, path: str, is_page: bool = False) -> bool:
    if path in tree.files or path in tree.folders or tree.is_opaque(path):
        return True
    stem, extension = posixpath.splitext(path)
    if is_page and twins(tree, path):
        return True
    return any(stem + source in tree.files for source in _COMPILED.get(extension, ()))


def twins(tree: Tree, path: str) -> list[str]:
    """The paths that differ from one only in their extension."""
    folder = folder_of(path)
    names = by_stem(tree, folder).get(name_of(path).partition(".")[0], [])
    return [join(folder, name) for name in names]


def _tail(written: str) -> str:
    """What any path that a mention leads to must end with."""
    return re.sub(r"^(?:\.\.?/)+", "", posixpath.normpath(written))


def _absent_part(tree: Tree, path: str) -> str:
    there = next((folder for folder in folders_above(path) if folder in tree.folders), "")
    return path[len(there) :].lstrip("/")


@tree_memo
def _by_ending(tree: Tree) -> Mapping[str, list[str]]:
    """The files and folders by their last name, and by their last two."""
    found = defaultdict(list)
    for path in (*tree.files, *tree.folders):
        for ending in {name_of(path), "/".join(path.split("/")[-2:])}:
            found[ending].append(path)
    return dict(found)


def _ending_with(tree: Tree, tail: str) -> list[str]:
    paths = _by_ending(tree).get("/".join(tail.split("/")[-2:]), [])
    if len(paths) > _MOST_NAMESAKES:
        return paths
    return [path for path in paths if f"/{path}".endswith(f"/{tail}")]


def _may_start_elsewhere(tree: Tree, mention: Mention, departure: Departure | None) -> bool:
    """Whether the path is there from some other folder."""
    others = _ending_with(tree, _tail(mention.path))
    has_just_moved = departure is not None and others == [departure.moved_to]
    return bool(others) and not (has_just_moved and mention.claim is Claim.INPUT)


def _departure(tree: Tree, mention: Mention, paths: list[str], is_exact: bool) -> Departure | None:
    tail = _tail(mention.path)
    names = [name_of(tail), f"{name_of(tail)}.rst"][: 1 + mention.is_page]
    gone = [each for name in names for each in departures_by_name(tree.repo).get(name, [])]
    for each in gone:
        if each.path in paths or each.path.removesuffix(".rst") in paths:
            return each
    is_telling = not is_exact and "/" in tail and bool(mention.start.folders)
    return next((each for each in gone if is_telling and each.path.endswith(f"/{tail}")), None)


def _is_meant_to_exist(tree: Tree, mention: Mention, path: str, namesake: str | None) -> bool:
    """Whether a path that the change did not remove is this repository's, and no illustration."""
    absent, tail = _absent_part(tree, path), _tail(mention.path)
    if mention.claim is Claim.CERTAIN:
        # A site's build adds whole folders of pages, such as a reference to the code.
        may_be_built = mention.is_page and "/" in absent and not namesake
        return not (may_be_built or re.search(_PLACEHOLDER, absent))
    # What stands before a real path may be the name of the checkout.
    if re.search(ILLUSTRATION, absent) or tail.partition("/")[2] == namesake:
        return False
    is_anchored = absent.count("/") < tail.count("/")
    shared = _shared_names(tail, namesake or "")
    if mention.claim is Claim.INPUT:
        return is_anchored or shared >= 2
    is_file = "." in name_of(path)
    return is_anchored and is_file and shared >= (2 if mention.claim is Claim.TOLD else 1)


def _shared_names(one: str, other: str) -> int:
    """How many names two paths have in common at their ends."""
    pairs = zip(reversed(one.split("/")), reversed(other.split("/")), strict=False)
    return [*(a == b for a, b in pairs), False].index(False)


def _namesake(tree: Tree, path: str) -> str | None:
    """The path of the same name that is most like this one, if one stands out."""
    paths = _by_ending(tree).get(name_of(path), [])
    if not 0 < len(paths) <= _MOST_NAMESAKES:
        return None
    ranks = {each: (_shared_names(path, each), -_words_apart(path, each)) for each in paths}
    best, *others = sorted(paths, key=ranks.__getitem__, reverse=True)
    is_close = ranks[best][0] > 1 or _words_apart(path, best) <= _MOST_WORDS_APART
    return best if not others or (is_close and ranks[best] > ranks[others[0]]) else None


def _words_apart(one: str, other: str) -> int:
    return len(set(re.split(r"[/_.-]", one)) ^ set(re.split(r"[/_.-]", other)))


def _neighbour(tree: Tree, path: str) -> str | None:
    """The same path with its first wrong name put right."""
    absent = _absent_part(tree, path)
    folder, (name, slash, rest) = path.removesuffix(absent).rstrip("/"), absent.partition("/")
    stem = name.partition(".")[0] or name
    stems = by_stem(tree, folder)
    if len(stems) > _MOST_NEIGHBOURS:
        return None
    longer = [each for each in stems if each.startswith((f"{stem}_", f"{stem}-"))]
    similar = stem if stem in stems else min(longer, key=len, default=nearest(stem, stems))
    mended = (join(folder, each) + slash + rest for each in stems.get(similar or "", []) if similar)
    real = [each for each in mended if exists(tree, each)][:_MOST_NEIGHBOURS]
    return min(real, key=lambda each: _words_apart(path, each), default=None)


def _is_made(tree: Tree, path: str) -> bool:
    """Whether a build, an installer or the user is expected to make a path."""
    absent = _absent_part(tree, path)
    if is_kind(f"{absent}/", PathKind.GENERATED | PathKind.VENDORED):
        return True
    if is_kind(path, PathKind.GENERATED) or any(e in _OUTPUT_FOLDERS for e in absent.split("/")):
        return True
    patterns = (f"{path}.{each}" for each in ("example", "sample", "template", "in", "dist"))
    if name_of(path).startswith(".env") or any(each in tree.files for each in patterns):
        return True
    return any(together(lambda each: is_ignored(tree, each), (path, f"{path}/")))


def _is_in_submodule(tree: Tree, path: str) -> bool:
    """An export of a repository has no entry for a submodule, only its line in `.gitmodules`."""
    if ".gitmodules" not in tree.files:
        return False
    declared = re.findall(r"(?m)^[ \t]*+path *= *(\S+)", tree.text(".gitmodules"))
    return not {path, *folders_above(path)}.isdisjoint(declared)
