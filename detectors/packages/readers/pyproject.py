"""Python's TOML manifests: `pyproject.toml`, `Pipfile`, `uv.toml` and inline script metadata."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from detectors.needs import Ecosystem
from detectors.packages.addresses import beside
from detectors.packages.names import canonical
from detectors.packages.readers import Malformed
from detectors.packages.readers.conda import pixi_dependencies
from detectors.packages.readers.documents import Value, read_toml
from detectors.packages.readers.poetry_hash import content_hashes
from detectors.packages.readers.purposes import purpose_of
from detectors.packages.readers.python_indexes import of_sources, of_tools, of_uv, with_indexes
from detectors.packages.readers.requirements import requirement
from detectors.packages.readers.tables import supplied
from detectors.packages.records import Dependency, Manifest, Purpose, Supply
from detectors.packages.versions import exact_python

_PIPFILE_SETTINGS = ("source", "requires", "scripts", "pipenv")


class _List(NamedTuple):
    requirements: Value
    purpose: Purpose | None = Purpose.DEVELOPMENT
    #: "tool" is for those that only their own tool installs.
    group: str = "tool"


def read(path: str, text: str) -> Manifest:
    document = read_toml(text)
    project, tool = document.get("project"), document.get("tool")
    poetry = tool.get("poetry")
    declared = [
        *_requirements(path, _lists(document)),
        *_poetry_dependencies(path, poetry),
        *pixi_dependencies(path, tool.get("pixi")),
    ]
    for_builds = _requirements(
        path, [_List(document.get("build-system", "requires"), Purpose.BUILD)]
    )
    limits = _requirements(
        path,
        (
            _List(tool.get("uv", f"{kind}-dependencies"), None, f"{kind}s")
            for kind in ("constraint", "override")
        ),
    )
    dependencies = [*declared, *for_builds, *(each._replace(installs=False) for each in limits)]
    includes = [beside(path, name) for name in _included_files(tool)]
    is_dynamic = "dependencies" in project.get("dynamic").texts()
    classifiers = project.get("classifiers").texts() + poetry.get("classifiers").texts()
    manifest = Manifest(
        path,
        Ecosystem.PYPI,
        name=project.get("name").text or poetry.get("name").text,
        private=any(each.startswith("Private ::") for each in classifiers)
        or poetry.get("package-mode").data is False
        or tool.get("uv", "package").data is False,
        dependencies=tuple(_with_uv_sources(path, dependencies, tool.get("uv", "sources"))),
        governs=project.exists or poetry.exists or bool(declared),
        members=tuple(
            beside(path, pattern)
            for manager in ("uv", "rye")
            for pattern in tool.get(manager, "workspace", "members").texts()
        ),
        outsiders=tuple(beside(path, p) for p in tool.get("uv", "workspace", "exclude").texts()),
        version=project.get("version").stated,
        requires_python=project.get("requires-python").stated,
        includes=tuple(includes),
        content_hashes=content_hashes(document),
        defers=is_dynamic and not includes and not poetry.get("dependencies").exists,
    )
    return with_indexes(manifest, of_tools(tool))


def read_pipfile(path: str, text: str) -> Manifest:
    document = read_toml(text)
    dependencies = (
        supplied(path, Dependency(name, spec.line, exact_python(_versions(spec))), spec)._replace(
            purpose=purpose_of(category)
        )
        for category, table in document.entries().items()
        if category not in _PIPFILE_SETTINGS
        for name, spec in table.entries().items()
    )
    manifest = Manifest(path, Ecosystem.PYPI, dependencies=tuple(dependencies))
    return with_indexes(manifest, of_sources(document.get("source")))


def read_uv(path: str, text: str) -> Manifest:
    return with_indexes(Manifest(path, Ecosystem.PYPI, governs=False), of_uv(read_toml(text)))


def read_script(path: str, text: str) -> Manifest:
    """The `# /// script` block of PEP 723."""
    lines = [line.rstrip() for line in text.split("\n")]
    if "# /// script" not in lines:
        return Manifest(path, Ecosystem.PYPI, governs=False)
    block = [""] * (lines.index("# /// script") + 1)
    for line in lines[len(block) :]:
        if line == "# ///":
            break
        if not line.startswith("#"):
            raise Malformed("its script metadata is not closed")
        block.append(line[1:])
    document = read_toml("\n".join(block))
    listed = _requirements(path, [_List(document.get("dependencies"), None)])
    dependencies = _with_uv_sources(path, listed, document.get("tool", "uv", "sources"))
    manifest = Manifest(path, Ecosystem.PYPI, dependencies=tuple(dependencies))
    return with_indexes(manifest, of_tools(document.get("tool")))


def _lists(document: Value) -> Iterator[_List]:
    """Every list of requirements that something installs."""
    tool = document.get("tool")
    yield _List(document.get("project", "dependencies"), Purpose.RUNTIME, "")
    for name, extra in document.get("project", "optional-dependencies").entries().items():
        yield _List(extra, purpose_of(name), f"extra:{canonical(Ecosystem.PYPI, name)}")
    for name, group in document.get("dependency-groups").entries().items():
        yield _List(group, group=f"group:{canonical(Ecosystem.PYPI, name)}")
    yield _List(tool.get("uv", "dev-dependencies"), group="group:dev")
    yield _List(tool.get("rye", "dev-dependencies"))
    yield from map(_List, tool.get("pdm", "dev-dependencies").entries().values())
    yield _List(tool.get("flit", "metadata", "requires"), Purpose.RUNTIME)
    for name, extra in tool.get("flit", "metadata", "requires-extra").entries().items():
        yield _List(extra, purpose_of(name))
    for app in tool.get("briefcase", "app").entries().values():
        for each in (app, *app.entries().values()):
            yield _List(each.get("requires"), Purpose.RUNTIME)
    for environment in tool.get("hatch", "envs").entries().values():
        yield _List(environment.get("dependencies"))
        yield _List(environment.get("extra-dependencies"))


def _requirements(path: str, lists: Iterable[_List]) -> Iterator[Dependency]:
    for values, purpose, group in lists:
        listed = (requirement(path, v.text, v.line) for v in values.elements() if v.text)
        yield from (each._replace(purpose=purpose, group=group) for each in listed)


def _poetry_dependencies(path: str, poetry: Value) -> Iterator[Dependency]:
    groups = (group.get("dependencies") for group in poetry.get("group").entries().values())
    tables = (poetry.get("dependencies"), poetry.get("dev-dependencies"), *groups)
    for place, table in enumerate(tables):
        purpose = Purpose.DEVELOPMENT if place else Purpose.RUNTIME
        for name, specs in table.entries().items():
            for spec in specs.alternatives() if name != "python" else ():
                # To Poetry, a bare version means exactly that one.
                version = exact_python("==" + _versions(spec).lstrip("="))
                group = "poetry:optional" if spec.get("optional").data is True else "poetry"
                found = Dependency(name, spec.line, version, purpose=purpose, group=group)
                yield supplied(path, found, spec)


def _versions(spec: Value) -> str:
    return spec.text or spec.get("version").text or ""


def _with_uv_sources(
    path: str, dependencies: Iterable[Dependency], sources: Value
) -> Iterator[Dependency]:
    """A source stands as an entry of its own, since that is the line that names a branch."""
    redirected = {}
    for name, specs in sources.entries().items():
        for spec in specs.alternatives():
            source = supplied(path, Dependency(name, spec.line, installs=False), spec)
            redirected[canonical(Ecosystem.PYPI, name)] = source
            yield source
    for each in dependencies:
        found = redirected.get(canonical(Ecosystem.PYPI, each.name))
        supply = Supply.ELSEWHERE if found and found.supply is Supply.GIT else None
        yield each._replace(supply=supply or found.supply, folder=found.folder) if found else each


def _included_files(tool: Value) -> Iterator[str]:
    dynamic = tool.get("setuptools", "dynamic")
    extras = dynamic.get("optional-dependencies").entries().values()
    for source in (dynamic.get("dependencies"), *extras):
        yield from source.get("file").texts()
    hook = tool.get("hatch", "metadata", "hooks", "requirements_txt")
    extras = hook.get("optional-dependencies").entries().values()
    for files in (hook.get("files"), hook.get("filename"), *extras):
        yield from files.texts()
