"""Why a package that no manifest declares may be there all the same, or not be needed."""

import re

from detectors.files.paths import role_of
from detectors.files.text import quote
from detectors.languages import language_of
from detectors.model import Role, Side
from detectors.needs import Ecosystem
from detectors.packages.governance import Scope, home_of, scope_of
from detectors.packages.known import conventions
from detectors.packages.locks import locked
from detectors.packages.providers import Wanted, provider_of
from detectors.repo import Repo, memo
from detectors.rules.packages.new_imports import Undeclared, Use
from detectors.symbols.imports import Import
from detectors.symbols.resolution.tree import files_above

_SIDE_FOLDER = r"(?:^|/)(?:\.\w+|bench(?:es|marks?)?|notebooks?)/"
#: Scripts that are run by hand, after installing whatever they name.
_TRIAL = r"(?:^|/)(?:baselines|experiments|(?:\w+_)?eval(?:s|uations))/|[-_]demo\.py$"
_ADAPTERS = r"/(?:providers|adapters|backends|integrations|drivers)/"
_INSTALLS = r"\b(?:pip3?|conda|uv|npm|poetry) (?:install|add) ([^\n`]{0,200}+)"
_RUNNER = "A test runner is often installed apart."
_CHECK_LINES = 6
_CHECKS_FOR = (
    r"(?i:check|requir|ensure|find_spec|install|availab|depend)\w{0,30}+"
    r"""\(\s*+["']([\w-]++)"""
)
_MAY_BE_ABSENT = r"import-not-found|reportMissingImports|import-error|E0401|unresolved"


def excuse_for(repo: Repo, package: Undeclared) -> str | None:
    """Why the missing declaration is only a signal, if it is."""
    provider, wanted = provider_of(package.ecosystem), package.uses[0].wanted
    if _is_runner(package.ecosystem, package.package):
        return _RUNNER
    is_known = bool(provider.known_as(wanted))
    if is_known and all(is_aside(use, package) for use in package.uses):
        return "It is a well-known package, imported only on the side or on a condition."
    if package.ecosystem is Ecosystem.PYPI and all(_is_trial(use, package) for use in package.uses):
        return "Only an example or an experiment imports it."
    if all(use.imported.type_only for use in package.uses):
        return "Only its types are imported, and another package may bring those."
    if all(use.role is Role.TEST and use.imported.in_function for use in package.uses):
        return "Only the body of a test imports it, and a fixture may supply it."
    if all(_is_foreseen(repo, use.path, use.imported) for use in package.uses):
        return "The code shows that it may not be installed."
    if is_known and all(map(_is_in_adapter, package.uses)):
        return "Only its own adapter imports it, when that is used."
    if not is_known and (ignore_file := _ignorer(repo, package)):
        return f"{quote(ignore_file)} names it, so a build may write it."
    if note := _install_notes(repo).get(_plain(package.package)):
        return f"{quote(note)} tells users to install it."
    path = package.uses[0].path
    scope = scope_of(repo, package.ecosystem, path)
    if wrapper := _wrappers(repo, scope).get(_plain(package.package)):
        return f"The declared {quote(wrapper)} probably brings it."
    if path != package.manifest and provider.is_declared(wanted, scope):
        return "Only a workflow's requirements list it."
    return _only_locked(repo, package.ecosystem, package.manifest, wanted)


def excuse_for_dropping(
    repo: Repo, ecosystem: Ecosystem, manifest: str, wanted: Wanted
) -> str | None:
    if _is_runner(ecosystem, wanted.package):
        return _RUNNER
    return _only_locked(repo, ecosystem, manifest, wanted)


def _is_in_adapter(use: Use) -> bool:
    """Whether a file or folder that is named after it imports it, and only when that is used."""
    own, imported = (
        set(re.findall(r"[a-z]{4,}", each.lower())) for each in (use.path, use.imported.module)
    )
    is_loaded_late = use.imported.in_function or re.search(_ADAPTERS, use.path)
    return bool(is_loaded_late) and not own.isdisjoint(imported)


def _ignorer(repo: Repo, package: Undeclared) -> str | None:
    """A `.gitignore` around its importer that names a folder or a module called so."""
    if package.ecosystem is not Ecosystem.PYPI:
        return None
    paths = files_above(repo, package.uses[0].path, ".gitignore")
    named = [path for path in paths if package.package in _ignored_names(repo, path)]
    return named[0] if named else None


@memo
def _ignored_names(repo: Repo, ignore_file: str) -> set[str]:
    entries = (line.strip() for line in repo.lines(Side.HEAD, ignore_file))
    stems = (re.sub(r"(?:/|\.py)$", "", each) for each in entries if each.endswith(("/", ".py")))
    return {stem.rpartition("/")[2] for stem in stems}


@memo
def _install_notes(repo: Repo) -> dict[str, str]:
    """The packages that the change tells users to install by hand, each with its document."""
    notes: dict[str, str] = {}
    for path, file in repo.files.items():
        if file.language.kind != "prose" or not file.lines.added:
            continue
        added = repo.edited_lines(Side.HEAD, file).values()
        for step in re.findall(_INSTALLS, "\n".join(added)):
            notes |= {_plain(word): path for word in re.findall(r"[@\w][\w./-]*+", step)}
    return notes


@memo
def _wrappers(repo: Repo, scope: Scope) -> dict[str, str]:
    """The declared plug-ins by what they wrap, as `langchain-openai` does `openai`."""
    names = sorted(scope.names) if scope.ecosystem is Ecosystem.PYPI else []
    wrappers = (name for name in names if not name.startswith("types"))
    return {_plain(name).partition("-")[2]: name for name in wrappers}


def _plain(name: str) -> str:
    return name.lower().replace("_", "-")


def _is_runner(ecosystem: Ecosystem, package: str) -> bool:
    return package in conventions(ecosystem).get("runners", ())


def _is_foreseen(repo: Repo, path: str, imported: Import) -> bool:
    """Whether a function checks for a package, or excuses its absence, where it imports it."""
    if not (imported.in_function and (lines := repo.lines(Side.HEAD, path))):
        return False
    line = imported.statement.line
    above = "\n".join(lines[max(line - 1 - _CHECK_LINES, 0) : line - 1])
    is_checked = _plain(imported.module.partition(".")[0]) in map(
        _plain, re.findall(_CHECKS_FOR, above)
    )
    return bool(is_checked or re.search(_MAY_BE_ABSENT, lines[line - 1]))


def _only_locked(repo: Repo, ecosystem: Ecosystem, manifest: str, wanted: Wanted) -> str | None:
    for path, names in locked(repo, ecosystem, manifest).items():
        if provider_of(ecosystem).is_among(wanted, names):
            return f"It is only in the lock file {quote(path)}."
    return None


def is_aside(use: Use, package: Undeclared) -> bool:
    """Examples and benchmarks with no manifest of their own often ask for more installs."""
    if package.ecosystem in (Ecosystem.GO, Ecosystem.CARGO):
        return False  # These do not compile without the declaration.
    within, role = _place_in_project(use, package)
    is_shown = role in (Role.EXAMPLE, Role.DOCS)
    return is_shown or use.imported.conditional or bool(re.search(_SIDE_FOLDER, within))


def _is_trial(use: Use, package: Undeclared) -> bool:
    within, role = _place_in_project(use, package)
    is_made_up = use.role is Role.EXAMPLE and re.match(r"my|your", package.package)
    return bool(role is Role.EXAMPLE or is_made_up or re.search(_TRIAL, within))


def _place_in_project(use: Use, package: Undeclared) -> tuple[str, Role]:
    """The importer's path and role, as seen from its manifest's folder."""
    within = use.path.removeprefix(home_of(package.manifest))
    return within, role_of(within, language_of(use.path))
