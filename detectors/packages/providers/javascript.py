"""From JavaScript's specifiers to npm's packages."""

import re

from detectors.names import Import
from detectors.needs import Ecosystem
from detectors.packages.governance import Scope
from detectors.packages.known import conventions, popular
from detectors.packages.providers import Wanted, is_brought

_TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")
SUFFIXES = (".js", ".jsx", ".mjs", ".cjs", *_TYPESCRIPT, ".vue", ".svelte", ".astro", ".mdx")
_NPM = Ecosystem.NPM
_PACKAGE = re.compile(r"(@\w[\w.-]*+/[\w.-]++|[A-Za-z0-9][\w.-]*+)(?:[/?]|$)")


def wanted_by(imported: Import, path: str) -> Wanted | None:
    package = _PACKAGE.match(imported.module)
    # A "!" chains webpack's loaders, whose names need not be those of their packages.
    if package is None or "!" in imported.module or package[1] == "node_modules":
        return None
    # TypeScript lets a type be imported without `type`, and types are capitalised.
    may_be_type = path.endswith((*_TYPESCRIPT, ".astro")) and (imported.name or "")[:1].isupper()
    return Wanted(package[1], typed=imported.type_only or may_be_type or ".d." in path)


def is_declared(wanted: Wanted, scope: Scope) -> bool:
    return is_among(wanted, scope.names) or is_brought(_NPM, wanted.package, scope.names)


def is_among(wanted: Wanted, names: frozenset[str]) -> bool:
    package = wanted.package
    types = "@types/" + package.removeprefix("@").replace("/", "__")
    needs_only_types = wanted.typed or package in conventions(_NPM)["types_only"]
    return package in names or (needs_only_types and types in names)


def known_as(wanted: Wanted) -> str | None:
    return wanted.package if wanted.package in popular(_NPM) else None


def search_words(package: str) -> tuple[str, ...]:
    return tuple(f"{mark}{package}{end}" for mark in "'\"" for end in (mark, "/"))
