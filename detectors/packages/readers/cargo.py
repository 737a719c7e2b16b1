"""`Cargo.toml`."""

from collections.abc import Iterator

from detectors.needs import Ecosystem
from detectors.packages.addresses import beside
from detectors.packages.readers.documents import Value, read_toml
from detectors.packages.readers.tables import supplied
from detectors.packages.records import Dependency, Manifest, Purpose
from detectors.packages.versions import exact_semantic

_TABLES = {
    "dependencies": Purpose.RUNTIME,
    "dev-dependencies": Purpose.DEVELOPMENT,
    "build-dependencies": Purpose.BUILD,
}


def read(path: str, text: str) -> Manifest:
    """An inherited dependency is `LOCAL` with no folder: its source is the workspace's entry."""
    document = read_toml(text)
    package, workspace = document.get("package"), document.get("workspace")
    installed = (
        dependency._replace(purpose=purpose)
        for scope in (document, *document.get("target").entries().values())
        for table, purpose in _TABLES.items()
        for spelling in {table, table.replace("-", "_")}
        for dependency in _dependencies(path, scope.get(spelling))
    )
    offered = (
        dependency._replace(installs=False, group="overrides" if place else "workspace")
        for place, table in enumerate(
            (workspace.get("dependencies"), *document.get("patch").entries().values())
        )
        for dependency in _dependencies(path, table)
    )
    name = package.get("name").text
    library = document.get("lib", "name").text or name
    return Manifest(
        path,
        Ecosystem.CARGO,
        name=name,
        private=package.get("publish").data in (False, []),
        version=package.get("version").stated,
        shared_version=workspace.get("package", "version").stated,
        inherits_version=package.get("version", "workspace").data is True,
        dependencies=tuple(sorted((*installed, *offered), key=lambda each: each.line)),
        governs=package.exists,
        members=tuple(beside(path, pattern) for pattern in workspace.get("members").texts()),
        outsiders=tuple(beside(path, folder) for folder in workspace.get("exclude").texts()),
        modules=(library.replace("-", "_"),) if library else (),
        layout=document.only("lib", "bin", "test", "example", "bench")
        | {"package": package.only("build")},
    )


def _dependencies(path: str, table: Value) -> Iterator[Dependency]:
    for key, spec in table.entries().items():
        # A bare version allows later ones, so only "=" asks for exactly one.
        versions = spec.text or spec.get("version").text or ""
        exact = exact_semantic(versions) if versions.startswith("=") else None
        package = spec.get("package").text
        dependency = Dependency(package or key, spec.line, exact)
        group = "workspace" if spec.get("workspace").data is True else ""
        yield supplied(path, dependency._replace(alias=key if package else None, group=group), spec)
