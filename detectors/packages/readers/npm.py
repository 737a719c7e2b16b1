"""`package.json`, and the files beside it that list workspaces or imports."""

import re
from collections.abc import Iterable, Iterator

from detectors.needs import Ecosystem
from detectors.packages.addresses import archived_branch, beside, branch_of, without_file_scheme
from detectors.packages.readers.documents import Value, read_json, read_yaml
from detectors.packages.readers.hooks import PREPARING, script_hooks
from detectors.packages.records import Dependency, Manifest, Purpose, Supply
from detectors.packages.versions import exact_semantic

_TABLES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_HOOKS = ("preinstall", "install", "postinstall", *PREPARING)
_NAME = re.compile(r"(?:@[\w.-]++/)?[\w.-]++")
_GIT = re.compile(
    r"git[+:@]|(?:github|gitlab|bitbucket|gist):|[\w-]++/[\w.-]++(?:#|$)|[^#]*\.git(?:#|$)"
    r"|https://(?:github|gitlab)\.com/[\w.-]++/[\w.-]++/?(?:#|$)"
)


def read(path: str, text: str) -> Manifest:
    document = read_json(text)
    name, workspaces = document.get("name").text, document.get("workspaces")
    tables = [document.get(table) for table in _TABLES]
    installed = [
        each._replace(group=group, purpose=_purpose(group))
        for group, table in zip(_TABLES, tables, strict=True)
        for each in _dependencies(path, table)
    ]
    # An optional peer may be named here alone.
    peers = document.get("peerDependenciesMeta").entries().items()
    installed += (
        Dependency(peer, value.line, supply=Supply.ELSEWHERE, group="peerDependencies")
        for peer, value in peers
    )
    overrides = (("overrides",), ("resolutions",), ("pnpm", "overrides"))
    limits = [("overrides", document.get(*keys)) for keys in overrides]
    limits += [*_catalogs(document), *_catalogs(workspaces)]
    patterns = workspaces.texts() or workspaces.get("packages").texts()
    return Manifest(
        path,
        Ecosystem.NPM,
        name=name,
        private=document.get("private").data in (True, "true"),
        dependencies=(*installed, *_limits(path, limits)),
        governs=name is not None or any(table.exists for table in tables),
        version=document.get("version").stated,
        members=_members(path, patterns),
        outsiders=_outsiders(path, patterns),
        hooks=script_hooks(document.get("scripts"), _HOOKS),
        own_index=_own_scope(name, document.get("publishConfig", "registry")),
        layout=document.only("exports", "imports", "main", "module", "types", "browser"),
    )


def read_pnpm_workspace(path: str, text: str) -> Manifest:
    document = read_yaml(text)
    limits = [("overrides", document.get("overrides")), *_catalogs(document)]
    return Manifest(
        path,
        Ecosystem.NPM,
        dependencies=tuple(_limits(path, limits)),
        governs=False,
        members=_members(path, document.get("packages").texts()),
        outsiders=_outsiders(path, document.get("packages").texts()),
        indexes=(*document.get("registry").texts(), *document.get("registries", "default").texts()),
        own_index=("*",) if any(document.get(k).exists for k in ("registry", "registries")) else (),
    )


def read_deno(path: str, text: str) -> Manifest:
    document = read_json(text, comments=True)
    dependencies = (
        _dependency(path, key.rstrip("/"), value.text, value.line)._replace(range=value.text)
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


def _outsiders(path: str, patterns: Iterable[str]) -> tuple[str, ...]:
    return tuple(beside(path, pattern[1:]) for pattern in patterns if pattern.startswith("!"))


def _purpose(group: str) -> Purpose:
    return Purpose.DEVELOPMENT if group == "devDependencies" else Purpose.RUNTIME


def _catalogs(table: Value) -> list[tuple[str, Value]]:
    named = [("default", table.get("catalog")), *table.get("catalogs").entries().items()]
    return [(f"catalog:{name}", catalog) for name, catalog in named]


def _limits(path: str, tables: Iterable[tuple[str, Value]]) -> Iterator[Dependency]:
    for group, table in tables:
        for each in _dependencies(path, table):
            yield each._replace(installs=False, group=group)


def _dependencies(path: str, table: Value) -> Iterator[Dependency]:
    for name, spec in table.entries().items():
        # Other keys are comments, such as "//", or select a package by its parent.
        if spec.text is not None and _NAME.fullmatch(name):
            yield _dependency(path, name, spec.text.strip(), spec.line)._replace(range=spec.text)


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
