"""Whether the rest of the repository may give a free name to a JavaScript file."""

import re
from collections.abc import Iterable, Iterator, Mapping

from detectors.examination import FileSide
from detectors.files.paths import PathKind, folders_above, is_kind, name_of
from detectors.model import Found, Side, Status, Unknown, value_or
from detectors.needs import Search
from detectors.repo import Repo, memo, settled_text
from detectors.symbols.free_names import FreeName
from detectors.symbols.index.search import suffixes_of, texts_mentioning, words_in
from detectors.symbols.scripts.hosts import (
    GLOBAL_OBJECTS,
    Script,
    environments_with,
    is_module,
    is_plain_javascript,
)

_MOST_SOUGHT = 100
_PAGES = (
    *(".html", ".htm", ".ejs", ".hbs", ".handlebars", ".njk", ".jinja", ".jinja2", ".j2", ".erb"),
    *(".php", ".twig", ".pug", ".liquid", ".cshtml", ".razor", ".jsp", ".tmpl", ".gohtml", ".heex"),
)
_LINTERS = (
    r"\.eslintrc.*|eslint\.config\..*|\.jshintrc|biome\.jsonc?|\.oxlintrc\.json|package\.json"
)
_BUNDLERS = (
    r"(?:vite|vitest|webpack|rollup|rspack|rsbuild|esbuild|tsup|next|vue|craco|jest|karma|babel"
    r"|astro|svelte|electron[.-]vite|build|gulpfile|config-overrides)(?:[.-][\w.-]+)?\.[cm]?[jt]s"
)
#: With one of these above it, a file may use anything without importing it.
_AUTO_IMPORTS = r"(?:nuxt|nitro|wxt)\.config\.\w+|auto-imports?\.d\.ts|\.eslintrc-auto-import\.json"
_IMPORTS_FOR_YOU = r"unplugin-auto-import|unimport"
_SWITCHED_OFF = r"""no-undef["']?\s*:\s*\[?\s*["']?(?:off|0)|noUndeclaredVariables":\s*"off"""
#: An object or a list, with one level inside it, or a YAML block.
_LISTED = (
    r"""(?:[gG]lobals?|predef)["']?\s*[:=]"""
    r"(?:\s*[{\[](?:[^{}\[\]]++|[{\[][^{}\[\]]*+[}\]])*+|(?:\n[ \t].*+)++)"
)
_DIRECTIVE = r"/[*/]\s*(?:globals?|eslint-env)\b(?:[^*\n]|(?<=[,\s])\n|\n(?=[ \t]))*"
_KEYWORDS = ("var", "let", "const", "function", "class", "namespace")
#: A bundler's settings may lie anywhere, and so may their table of names within the file.
_DEFINES = ("DefinePlugin(", "ProvidePlugin(", "define: ", "define = {", "replace({", "inject({")
#: Ways to define globals whose names stand elsewhere in the file.
_WHOLESALE = (
    *(f"{call}({owner}" for call in ("assign", "defineProperty") for owner in ("global", "window")),
    *("global[", "globalThis[", "stubGlobal(", "exposeInMainWorld(", "exposeFunction("),
    *(*_DEFINES, "declare global"),
)
_SCRIPT_SOURCE = r"""<script\b[^>]{0,500}?\bsrc=["']?([^"'>\s]*)"""
#: Libraries whose address does not spell their global.
_ALIASES = {"L": "leaflet", "_": "lodash underscore", "io": "socket", "hljs": "highlight"}
_ALIASES |= {"Swal": "sweetalert", "tf": "tensorflow", "ReactDOM": "react", "M": "materialize"}


def may_be_global(repo: Repo, file: FileSide, free: FreeName) -> bool | Unknown:
    if file.side is Side.BASE:
        return free.name in lost_globals(repo)
    if not _is_suspect(repo, file, free) or _is_declared(repo, file, free.name):
        return True
    if repo.waiting:
        return True
    sought, texts, failure = _suppliers(repo)
    if free.name not in sought:
        return Unknown(f"more than {_MOST_SOUGHT} names seem to be undefined")
    if any(path != file.path for path in _definers(repo, free.name)):
        return True
    is_classic = bool(_script(repo, Side.HEAD, file.path))
    if is_classic and not _is_own_name(repo, file, free) and not _knows_its_pages(file, texts):
        return True
    return failure or False


@memo
def lost_globals(repo: Repo) -> Mapping[str, str]:
    """The names that the change takes from the top of a classic script, each with that script."""
    lost: dict[str, str] = {}
    for path, file in repo.files.items():
        if is_plain_javascript(file.language) and file.lines.removed and not file.is_inert:
            before = _script(repo, Side.BASE, file.change.base_path)
            # A deleted script may have given way to the same library from elsewhere.
            if before and (after := _script(repo, Side.HEAD, path)):
                lost |= dict.fromkeys(sorted(before.names - after.names), path)
    return lost


@memo
def users_of_lost_globals(repo: Repo) -> list[str]:
    names = sorted(lost_globals(repo))[:_MOST_SOUGHT]
    texts, _ = texts_mentioning(repo, Search(tuple(names), (".js",))) if names else ({}, None)
    return [path for path, text in texts.items() if not set(names).isdisjoint(words_in(text))]


def _script(repo: Repo, side: Side, path: str) -> Script | None:
    found = repo.facts(side, path, Script)
    return found.value[0] if isinstance(found, Found) and found.value else None


def _is_suspect(repo: Repo, file: FileSide, free: FreeName) -> bool:
    """Searching is dear, so it is spared for a name that the change has nothing to do with."""
    is_lost = free.name in lost_globals(repo) or free.name in _removed_words(repo, file)
    return is_lost or any(map(file.touched, free.uses))


@memo
def _removed_words(repo: Repo, file: FileSide) -> set[str]:
    if file.changed is None or not file.changed.lines.removed:
        return set()
    return set(words_in("\n".join(repo.edited_lines(Side.BASE, file.changed).values())))


def _is_own_name(repo: Repo, file: FileSide, free: FreeName) -> bool:
    """No library supplies a name that the project has just lost, or uses for a local variable."""
    return free.name in lost_globals(repo) or (free.is_bound_elsewhere and free.name[0].islower())


def _is_declared(repo: Repo, file: FileSide, name: str) -> bool:
    """Comments and lint settings count as they stood on the base. A bundler's are code."""
    lists, names = _declared_words(repo, file), (name, *environments_with(name))
    return lists is None or any(not words.isdisjoint(names) for words in lists)


@memo
def _declared_words(repo: Repo, file: FileSide) -> list[set[str]] | None:
    """Those of the file and of each settings file above it. None where every name is allowed."""
    is_new = file.changed and file.changed.change.status is Status.ADDED and not repo.whole_tree
    own = file.changed.change.base_path if file.changed else file.path
    declared = re.findall(_DIRECTIVE, "" if is_new else settled_text(repo, own) or "")
    above = (path for folder in folders_above(file.path) for path in _settings_in(repo, folder))
    settings = [_declared_by(repo, path) for path in above if path != file.path or _lints(path)]
    if None in settings:
        return None
    return [set(words_in(" ".join(declared))), *filter(None, settings)]


@memo
def _settings_in(repo: Repo, folder: str) -> list[str]:
    paths = value_or(repo.folders(), {}).get(folder, ())
    return [p for p in paths if _lints(p) or re.fullmatch(_BUNDLERS, name_of(p))]


def _lints(path: str) -> bool:
    return re.fullmatch(f"{_AUTO_IMPORTS}|{_LINTERS}", name_of(path)) is not None


@memo
def _declared_by(repo: Repo, path: str) -> set[str] | None:
    if re.fullmatch(_AUTO_IMPORTS, name_of(path)):
        return None
    declared = []
    if _lints(path):
        text = settled_text(repo, path) or ""
        if re.search(f"{_SWITCHED_OFF}|{_IMPORTS_FOR_YOU}", text):
            return None
        for pattern in (_LISTED, r'(\w+)"?: true', r"--define[: ](\w+)"):
            declared += re.findall(pattern, text)
    else:
        text = "\n".join(repo.lines(Side.HEAD, path))
        if re.search(r"\bdefine\b|DefinePlugin|ProvidePlugin|globals|inject|replace\(\{", text):
            declared = re.findall(r"""([\w$]+)["']?\s*:""", text)
    return set(words_in(" ".join(declared)))


@memo
def _definers(repo: Repo, name: str) -> list[str]:
    return [path for path, text in _suppliers(repo)[1].items() if _defines(path, text, name)]


@memo
def _suppliers(repo: Repo) -> tuple[set[str], Mapping[str, str], Unknown | None]:
    """The scripts and the pages that may define any of the change's suspects."""
    paths = [p for p, file in repo.files.items() if file.change.status is not Status.DELETED]
    suspects = list(_suspects(repo, [*paths, *users_of_lost_globals(repo)]))
    names = list(dict.fromkeys(name for _, name in suspects))[:_MOST_SOUGHT]
    if repo.waiting:
        return set(names), {}, None
    forms = [*(f"{owner}.{{}}" for owner in GLOBAL_OBJECTS), *(f"{k} {{}}" for k in _KEYWORDS)]
    words = {form.format(name) for name in names for form in forms}
    if any(_script(repo, Side.HEAD, path) for path in {path for path, _ in suspects}):
        words |= {f"{name} =" for name in names}
    in_code = Search((*sorted(words), *_WHOLESALE), suffixes_of(["javascript"]))
    in_pages = Search(("<script", "script("), _PAGES)
    (code, failure), (pages, other) = (texts_mentioning(repo, each) for each in (in_code, in_pages))
    return set(names), {**code, **pages}, failure or other


def _suspects(repo: Repo, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    for file in (repo.file_side(Side.HEAD, path) for path in dict.fromkeys(paths)):
        is_read = is_plain_javascript(file.language) and not (
            file.changed and file.changed.is_inert
        )
        found = repo.facts(Side.HEAD, file.path, FreeName) if is_read else None
        for free in found.value if isinstance(found, Found) else ():
            if _is_suspect(repo, file, free) and not _is_declared(repo, file, free.name):
                yield file.path, free.name


def _defines(path: str, text: str, name: str) -> bool:
    if path.endswith(_PAGES) and _loads_library(text, name):
        return True
    if name not in text:
        return False
    word = rf"{re.escape(name)}(?![\w$])"
    if re.search(rf"\b(?:{'|'.join(GLOBAL_OBJECTS)})\.{word}\s*(?:\|\||\?\?)?=(?!=)", text):
        return True
    declares = rf"\b(?:{'|'.join(_KEYWORDS)}) {word}"
    if path.endswith(_PAGES):
        # A page also gives a name to each element that has an id.
        return (
            re.search(rf"""{declares}|\bid=["']{word}["']|^\s*{word} =""", text, re.M) is not None
        )
    if any(mark in text for mark in _WHOLESALE):
        listed = rf"""["']{word}["']|^\s*{word}[:,]|[{{,] ?{word}(?:[:,]| \}})|{declares}"""
        return re.search(listed, _after_wholesale(text), re.M) is not None
    at_top = (
        rf"^(?:async |declare )?{declares}|^\s*(?:this\.)?{word} ?=[^=>]|^(?:var|let) .*, {word}"
    )
    is_shared = path.endswith((".js", ".d.ts")) and not is_module(path, text)
    return is_shared and re.search(at_top, text, re.M) is not None


def _after_wholesale(text: str) -> str:
    """A table of names stands in the call, or else anywhere before a loop that assigns them."""
    start = min(text.find(mark) for mark in _WHOLESALE if mark in text)
    is_table = re.search(r"global(?:This)?\[\w+\] =|assign\(\w+, \w+\)", text)
    return text if is_table or any(mark in text for mark in _DEFINES) else text[start:]


def _loads_library(page: str, name: str) -> bool:
    spellings = _ALIASES.get(name, name).lower().split()
    sources = (each for each in re.findall(_SCRIPT_SOURCE, page) if _is_foreign(each))
    addresses = (re.sub(r"[-.]", "", each.lower()) for each in sources)
    return any(word in address for address in addresses for word in spellings if len(word) > 1)


def _is_foreign(source: str) -> bool:
    is_copied = is_kind(source.partition("?")[0], PathKind.VENDORED | PathKind.MINIFIED)
    return is_copied or re.search(r"//|[{<$]|\blibs?/", source) is not None or "." not in source


def _knows_its_pages(file: FileSide, texts: Mapping[str, str]) -> bool:
    """Whether whole pages load a script, and load none that could not be searched."""
    name = re.compile(rf"""[/"']{re.escape(name_of(file.path))}["'?]""")
    pages = [text for path, text in texts.items() if path.endswith(_PAGES) and name.search(text)]
    sources = [each for page in pages for each in re.findall(_SCRIPT_SOURCE, page)]
    is_assembled = any(re.search(r"\{%|<%|<\?|\{\{>", page) for page in pages)
    return bool(sources) and not is_assembled and not any(map(_is_foreign, sources))
