"""`package.json`, and the files beside it that list workspaces or imports."""

import re
from collections.abc import Iterable, Iterator

from detectors.needs import Ecosystem
from detectors.packages.addresses import archived_branch, beside, branch_of, without_file_scheme
from detectors.packages.readers.documents import Value, read_json, read_yaml
from detectors.packages.records import Dependency, Manifest, Supply
from detectors.packages.versions import exact_semantic

_TABLES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_NAME = re.compile(r"(?:@[\w.-]++/)?[\w.-]++")
_GIT = re.compile(
    r"git[+:@]|(?:github|gitlab|bitbucket|gist):|[\w-]++/[\w.-]++(?:#|$)|[^#]*\.git(?:#|$)"
    r"|https://(?:github|gitlab)\.com/[\w.-]++/[\w.-]++/?(?:#|$)"
)


def read(path: str, text: str) -> Manifest:
    document = read_json(text)
    name, workspaces = document.get("name").text, document.get("workspaces")
    tables = [document.get(table) for table in _TABLES]
    installed = [each for table in tables for each in _dependencies(path, table)]
    # An optional peer may be named here alone.
    peers = document.get("peerDependenciesMeta").entries().items()
    installed += (Dependency(peer, value.line, supply=Supply.ELSEWHERE) for peer, value in peers)
    limits = [document.get("overrides"), document.get("resolutions")]
    limits += [document.get("pnpm", "overrides"), *_catalogs(document), *_catalogs(workspaces)]
    return Manifest(
        path,
        Ecosystem.NPM,
        name=name,
        private=document.get("private").data in (True, "true"),
        dependencies=(*installed, *_limits(path, limits)),
        governs=name is not None or any(table.exists for table in tables),
        members=_members(path, workspaces.texts() or workspaces.get("packages").texts()),
        own_index=_own_scope(name, document.get("publishConfig", "registry")),
        layout=document.only("exports", "imports", "main", "module", "types", "browser"),
    )


def read_pnpm_workspace(path: str, text: str) -> Manifest:
    document = read_yaml(text)
    return Manifest(
        path,
        Ecosystem.NPM,
        dependencies=tuple(_limits(path, [document.get("overrides"), *_catalogs(document)])),
        governs=False,
        members=_members(path, document.get("packages").texts()),
        own_index=("*",) if any(document.get(k).exists for k in ("registry", "registries")) else (),
    )


def read_deno(path: str, text: str) -> Manifest:
    document = read_json(text, comments=True)
    dependencies = (
        _dependency(path, key.rstrip("/"), value.text, value.line)
        for key, value in document.get("imports").entries().items()
        if value.text
    )
    return Manifest(
        path,
        Ecosystem.NPM,
        name=document.get("name").text,
        dependencies=tuple(dependencies),
        governs=False,
        computed=document.get("importMap").exists,
    )


def _own_scope(name: str | None, registry: Value) -> tuple[str, ...]:
    """A scope that is published to a registry of its own is installed from there too."""
    is_own = registry.text and "npmjs." not in registry.text
    return (f"{name.partition('/')[0]}/*",) if is_own and name and name[0] == "@" else ()


def _members(path: str, patterns: Iterable[str]) -> tuple[str, ...]:
    return tuple(beside(path, pattern) for pattern in patterns if not pattern.startswith("!"))


def _catalogs(table: Value) -> list[Value]:
    return [table.get("catalog"), *table.get("catalogs").entries().values()]


def _limits(path: str, tables: Iterable[Value]) -> Iterator[Dependency]:
    for table in tables:
        yield from (each._replace(installs=False) for each in _dependencies(path, table))


def _dependencies(path: str, table: Value) -> Iterator[Dependency]:
    for name, spec in table.entries().items():
        # Other keys are comments, such as "//", or select a package by its parent.
        if spec.text is not None and _NAME.fullmatch(name):
            yield _dependency(path, name, spec.text.strip(), spec.line)


def _dependency(path: str, name: str, spec: str, line: int) -> Dependency:
    if spec.startswith("npm:") and (real := _NAME.match(spec, 4)):
        if real[0][0].isdigit() and "@" not in spec:
            return Dependency(name, line, exact_semantic(spec[4:]))
        return Dependency(real[0], line, exact_semantic(spec[real.end() + 1 :]), alias=name)
    if spec.startswith("workspace:"):
        return Dependency(name, line, supply=Supply.LOCAL)
    if spec.startswith(("file:", "link:", "portal:", ".", "/", "~/")):
        folder = beside(
            path, without_file_scheme(spec.removeprefix("link:").removeprefix("portal:"))
        )
        return Dependency(name, line, supply=Supply.LOCAL, folder=folder)
    if _GIT.match(spec):
        return Dependency(name, line, supply=Supply.GIT, branch=_branch(spec.partition("#")[2]))
    if ":" in spec and not spec.startswith("catalog:"):
        return Dependency(name, line, supply=Supply.ELSEWHERE, branch=archived_branch(spec))
    return Dependency(name, line, exact_semantic(spec))


def _branch(fragment: str) -> str | None:
    """Yarn spells out what a reference is; pnpm may add a folder after it."""
    parts = [part for part in fragment.split("&") if not part.startswith(("path:", "workspace="))]
    reference = parts[0] if parts else ""
    if reference.startswith(("commit=", "tag=", "semver=")):
        return None
    return reference[5:] if reference.startswith("head=") else branch_of(reference)
