"""Imports that look like a package's, but that the repository may supply itself."""

import re

from detectors.files.paths import folders_above
from detectors.model import Side, value_or
from detectors.names import Import
from detectors.needs import Ecosystem
from detectors.packages.governance import Scope, home_of
from detectors.packages.known import popular
from detectors.packages.providers import Wanted, provider_of
from detectors.repo import Repo, memo

#: A rank among Python's most used distributions.
_FAMOUS = 1_500
_PYTHON_MODULES = (".py", ".pyx")
_FROM_PROTOBUF = ("_pb2", "_pb2_grpc")
#: Ambient modules are declared near a package's top, so only the shallowest files are read.
_DECLARATION_FILES = 20
_AMBIENT = r"""declare module ["']([^"'*\n]++)"""
#: Tables of aliases that tools keep in `package.json`.
_ALIAS_TABLES = r'"(?:moduleNameMapper|_moduleAliases|alias|browser)"\s*+:\s*+\{([^{}]*+)\}'
_ALIAS = r'"\^?([@\w][\w@.-]*+)[^"]{0,200}+"\s*+:'
_IMPORT_MAPS = (
    "importmap.rb", "importmap.php", "importmap.json", "import_map.json", "import-map.json",
    "deno.json", "deno.jsonc",
)  # fmt: skip
_MAPPED = r"""(?:\bpin |\bunder: )["']([^"'\n]++)|["']([@\w][^"'\n]{0,200}+)["'] ?(?:: ?"|=> ?\[)"""


def may_be_own(repo: Repo, scope: Scope, wanted: Wanted) -> bool:
    """A widely used name means the widely used package, whatever else goes by it."""
    provider = provider_of(scope.ecosystem)
    if scope.ecosystem is Ecosystem.NPM and wanted.package in _mapped_names(repo):
        return True
    if scope.ecosystem is Ecosystem.NPM and scope.manifest and not provider.known_as(wanted):
        names = _javascript_names(repo, scope.manifest)
        return wanted.package in names or wanted.package.partition("/")[0] in names
    if scope.ecosystem is not Ecosystem.PYPI or wanted.package not in _python_names(repo):
        return False
    known = provider.known_as(wanted)
    # A package may also ship a stray module, such as `conftest`, which is not known by it.
    is_its_name = known is not None and wanted.package.lower() in known.replace("-", "_")
    return known is None or not is_its_name or popular(scope.ecosystem)[known] >= _FAMOUS


def is_generated(imported: Import) -> bool:
    """Whether it takes a protobuf module, alone or straight from a package, as a build writes."""
    names = imported.module, imported.name or ""
    return "." not in imported.module and any(name.endswith(_FROM_PROTOBUF) for name in names)


@memo
def _python_names(repo: Repo) -> frozenset[str]:
    """Python's search path can take in any folder."""
    stems = (path.rpartition(".")[0] for path in _paths_ending(repo, _PYTHON_MODULES))
    return frozenset(stem.removesuffix("/__init__").rpartition("/")[2] for stem in stems)


@memo
def _javascript_names(repo: Repo, manifest: str) -> frozenset[str]:
    """The modules that a package's type declarations, or its manifest's aliases, bring about."""
    declarations = _declarations_below(repo).get(home_of(manifest), [])
    own, *texts = (repo.text_or_empty(Side.HEAD, path) for path in (manifest, *declarations))
    names = {name for table in re.findall(_ALIAS_TABLES, own) for name in re.findall(_ALIAS, table)}
    return frozenset(names.union(map(_package_of, re.findall(_AMBIENT, "\n".join(texts)))))


@memo
def _mapped_names(repo: Repo) -> frozenset[str]:
    """The packages that an import map supplies to browsers or to Deno, with no manifest."""
    maps = sorted(_paths_ending(repo, _IMPORT_MAPS), key=len)[:_DECLARATION_FILES]
    keys = re.findall(_MAPPED, "\n".join([repo.text_or_empty(Side.HEAD, path) for path in maps]))
    return frozenset(_package_of("".join(key)) for key in keys)


def _package_of(module: str) -> str:
    return "/".join(module.split("/")[: 1 + module.startswith("@")])


@memo
def _declarations_below(repo: Repo) -> dict[str, list[str]]:
    below: dict[str, list[str]] = {}
    for path in sorted(_paths_ending(repo, (".d.ts",)), key=lambda path: (path.count("/"), path)):
        for folder in folders_above(path):
            if len(below.setdefault(folder, [])) < _DECLARATION_FILES:
                below[folder].append(path)
    return below


def _paths_ending(repo: Repo, endings: tuple[str, ...]) -> list[str]:
    return [p for p in value_or(repo.paths(Side.HEAD), ()) if p.endswith(endings)]
