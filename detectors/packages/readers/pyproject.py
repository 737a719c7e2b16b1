"""Python's TOML manifests: `pyproject.toml`, `Pipfile`, `uv.toml` and inline script metadata."""

from collections.abc import Iterable, Iterator

from detectors.needs import Ecosystem
from detectors.packages.addresses import beside, is_stock_index
from detectors.packages.names import canonical
from detectors.packages.readers import Malformed
from detectors.packages.readers.conda import pixi_dependencies
from detectors.packages.readers.documents import Value, read_toml
from detectors.packages.readers.requirements import requirement
from detectors.packages.readers.tables import supplied
from detectors.packages.records import Dependency, Manifest, Supply
from detectors.packages.versions import exact_python

_PIPFILE_SETTINGS = ("source", "requires", "scripts", "pipenv")


def read(path: str, text: str) -> Manifest:
    document = read_toml(text)
    project, tool = document.get("project"), document.get("tool")
    poetry = tool.get("poetry")
    declared = [
        *_requirements(path, _lists(document)),
        *_poetry_dependencies(path, poetry),
        *pixi_dependencies(path, tool.get("pixi")),
    ]
    for_builds = _requirements(path, [document.get("build-system", "requires")])
    limits = _requirements(
        path, (tool.get("uv", f"{kind}-dependencies") for kind in ("constraint", "override"))
    )
    dependencies = [*declared, *for_builds, *(each._replace(installs=False) for each in limits)]
    includes = [beside(path, name) for name in _included_files(tool)]
    is_dynamic = "dependencies" in project.get("dynamic").texts()
    classifiers = project.get("classifiers").texts() + poetry.get("classifiers").texts()
    return Manifest(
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
        includes=tuple(includes),
        own_index=_own_index(tool),
        defers=is_dynamic and not includes and not poetry.get("dependencies").exists,
    )


def read_pipfile(path: str, text: str) -> Manifest:
    document = read_toml(text)
    dependencies = (
        supplied(path, Dependency(name, spec.line, exact_python(_versions(spec))), spec)
        for category, table in document.entries().items()
        if category not in _PIPFILE_SETTINGS
        for name, spec in table.entries().items()
    )
    return Manifest(
        path,
        Ecosystem.PYPI,
        dependencies=tuple(dependencies),
        own_index=_everything_if_own(_general_indexes(document.get("source"))),
    )


def read_uv(path: str, text: str) -> Manifest:
    own_index = _everything_if_own(_uv_indexes(read_toml(text)))
    return Manifest(path, Ecosystem.PYPI, governs=False, own_index=own_index)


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
    listed = _requirements(path, [document.get("dependencies")])
    dependencies = _with_uv_sources(path, listed, document.get("tool", "uv", "sources"))
    own_index = _own_index(document.get("tool"))
    return Manifest(path, Ecosystem.PYPI, dependencies=tuple(dependencies), own_index=own_index)


def _lists(document: Value) -> Iterator[Value]:
    """Every list of requirements that something installs."""
    tool = document.get("tool")
    yield document.get("project", "dependencies")
    yield from document.get("project", "optional-dependencies").entries().values()
    yield from document.get("dependency-groups").entries().values()
    yield tool.get("uv", "dev-dependencies")
    yield tool.get("rye", "dev-dependencies")
    yield from tool.get("pdm", "dev-dependencies").entries().values()
    yield tool.get("flit", "metadata", "requires")
    yield from tool.get("flit", "metadata", "requires-extra").entries().values()
    for app in tool.get("briefcase", "app").entries().values():
        yield from (each.get("requires") for each in (app, *app.entries().values()))
    for environment in tool.get("hatch", "envs").entries().values():
        yield environment.get("dependencies")
        yield environment.get("extra-dependencies")


def _requirements(path: str, lists: Iterable[Value]) -> Iterator[Dependency]:
    for values in lists:
        yield from (requirement(path, v.text, v.line) for v in values.elements() if v.text)


def _poetry_dependencies(path: str, poetry: Value) -> Iterator[Dependency]:
    groups = (group.get("dependencies") for group in poetry.get("group").entries().values())
    for table in (poetry.get("dependencies"), poetry.get("dev-dependencies"), *groups):
        for name, specs in table.entries().items():
            for spec in _alternatives(specs) if name != "python" else ():
                # To Poetry, a bare version means exactly that one.
                version = exact_python("==" + _versions(spec).lstrip("="))
                yield supplied(path, Dependency(name, spec.line, version), spec)


def _alternatives(value: Value) -> list[Value]:
    return value.elements() if isinstance(value.data, list) else [value]


def _versions(spec: Value) -> str:
    return spec.text or spec.get("version").text or ""


def _with_uv_sources(
    path: str, dependencies: Iterable[Dependency], sources: Value
) -> Iterator[Dependency]:
    """A source stands as an entry of its own, since that is the line that names a branch."""
    redirected = {}
    for name, specs in sources.entries().items():
        for spec in _alternatives(specs):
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


def _own_index(tool: Value) -> tuple[str, ...]:
    sources = (tool.get("poetry", "source"), tool.get("pdm", "source"), tool.get("rye", "sources"))
    addresses = [address for each in sources for address in _general_indexes(each)]
    pixi = tool.get("pixi", "pypi-options")
    addresses += (*pixi.get("index-url").texts(), *pixi.get("extra-index-urls").texts())
    for environment in tool.get("hatch", "envs").entries().values():
        variables = environment.get("env-vars").entries().items()
        addresses += (value.text or "" for name, value in variables if "_INDEX" in name)
    return _everything_if_own([*addresses, *_uv_indexes(tool.get("uv"))])


def _uv_indexes(settings: Value) -> Iterator[str]:
    yield from _general_indexes(settings.get("index"))
    for table in (settings, settings.get("pip")):
        for key in ("index-url", "extra-index-url", "find-links"):
            yield from table.get(key).texts()


def _general_indexes(sources: Value) -> Iterator[str]:
    """An explicit source serves only the dependencies that name it."""
    for source in _alternatives(sources):
        if source.get("explicit").data is not True and source.get("priority").text != "explicit":
            yield from source.get("url").texts()


def _everything_if_own(addresses: Iterable[str]) -> tuple[str, ...]:
    return () if all(map(is_stock_index, addresses)) else ("*",)
