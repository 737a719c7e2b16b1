"""Conda environments and pixi manifests. Only their pip parts name packages of Python's index."""

import re
from collections.abc import Iterator

from detectors.files.paths import name_of
from detectors.needs import Ecosystem
from detectors.packages.readers.documents import Value, read_toml, read_yaml
from detectors.packages.readers.purposes import purpose_of, serving
from detectors.packages.readers.requirements import read_lines
from detectors.packages.readers.tables import supplied
from detectors.packages.records import Dependency, Manifest, Supply
from detectors.packages.versions import exact_python

_NAME = re.compile(r"\w[\w.-]*")


def read(path: str, text: str) -> Manifest:
    # Many files called `env.yml` belong to other tools, and some of those are templates.
    listed = read_yaml(text).get("dependencies") if "dependencies:" in text else Value(None, 1)
    if not isinstance(listed.data, list):
        return Manifest(path, Ecosystem.PYPI, governs=False)
    for_pip = (each for value in listed.elements() for each in value.get("pip").elements())
    manifest = read_lines(path, ((each.line, each.text) for each in for_pip if each.text))
    from_channels = (
        Dependency(name[0], value.line, supply=Supply.ELSEWHERE, range=_range(name))
        for value in listed.elements()
        if value.text and (name := _NAME.match(value.text.rpartition("::")[2]))
    )
    manifest = manifest._replace(dependencies=(*from_channels, *manifest.dependencies))
    return serving(manifest, purpose_of(name_of(path)))


def _range(name: re.Match[str]) -> str:
    """What follows the name, without the build in `numpy=1.26=py311_0`."""
    return re.sub(r"(?<=[\w*])=.*", "", name.string[name.end() :].strip())


def read_pixi(path: str, text: str) -> Manifest:
    dependencies = tuple(pixi_dependencies(path, read_toml(text)))
    own_index = ("*",) if "index-url" in text else ()
    return Manifest(path, Ecosystem.PYPI, dependencies=dependencies, own_index=own_index)


def pixi_dependencies(path: str, table: Value) -> Iterator[Dependency]:
    for name, spec in table.get("dependencies").entries().items():
        yield Dependency(name, spec.line, supply=Supply.ELSEWHERE, range=spec.text)
    for name, spec in table.get("pypi-dependencies").entries().items():
        yield supplied(path, Dependency(name, spec.line, exact_python(spec.text or "")), spec)
    for key in ("feature", "target"):
        for name, part in table.get(key).entries().items():
            for each in pixi_dependencies(path, part):
                yield each._replace(purpose=each.purpose or purpose_of(name))
