"""Which files are manifests, and of what kind, judged by their paths alone."""

import re
from functools import cache
from typing import NamedTuple

from detectors.needs import Ecosystem


class Kind(NamedTuple):
    ecosystem: Ecosystem
    #: "module:function" in `detectors.packages.readers`, which is imported at first use.
    reader: str


REQUIREMENTS = Kind(Ecosystem.PYPI, "requirements:read")
CONDA = Kind(Ecosystem.PYPI, "conda:read")
SCRIPT = Kind(Ecosystem.PYPI, "pyproject:read_script")
_GRADLE = Kind(Ecosystem.MAVEN, "gradle:read")
_CATALOG = Kind(Ecosystem.MAVEN, "gradle:read_catalog")
_MSBUILD = Kind(Ecosystem.NUGET, "nuget:read")
_BUNDLER = Kind(Ecosystem.RUBYGEMS, "bundler:read")

_BY_NAME = {
    "pyproject.toml": Kind(Ecosystem.PYPI, "pyproject:read"),
    "pipfile": Kind(Ecosystem.PYPI, "pyproject:read_pipfile"),
    "pixi.toml": Kind(Ecosystem.PYPI, "conda:read_pixi"),
    "setup.py": Kind(Ecosystem.PYPI, "setup_script:read"),
    "setup.cfg": Kind(Ecosystem.PYPI, "ini:read_setup"),
    "tox.ini": Kind(Ecosystem.PYPI, "ini:read_tox"),
    "uv.toml": Kind(Ecosystem.PYPI, "pyproject:read_uv"),
    "pip.conf": Kind(Ecosystem.PYPI, "ini:read_pip"),
    "pip.ini": Kind(Ecosystem.PYPI, "ini:read_pip"),
    "package.json": Kind(Ecosystem.NPM, "npm:read"),
    "pnpm-workspace.yaml": Kind(Ecosystem.NPM, "npm:read_pnpm_workspace"),
    "deno.json": Kind(Ecosystem.NPM, "npm:read_deno"),
    "deno.jsonc": Kind(Ecosystem.NPM, "npm:read_deno"),
    ".npmrc": Kind(Ecosystem.NPM, "npm:read_npmrc"),
    ".yarnrc": Kind(Ecosystem.NPM, "npm:read_npmrc"),
    ".yarnrc.yml": Kind(Ecosystem.NPM, "npm:read_yarnrc"),
    "bunfig.toml": Kind(Ecosystem.NPM, "npm:read_bunfig"),
    "go.mod": Kind(Ecosystem.GO, "go:read"),
    "go.work": Kind(Ecosystem.GO, "go:read"),
    "cargo.toml": Kind(Ecosystem.CARGO, "cargo:read"),
    "pom.xml": Kind(Ecosystem.MAVEN, "maven:read"),
    "packages.config": _MSBUILD,
    "nuget.config": _MSBUILD,
    "gemfile": _BUNDLER,
    "gems.rb": _BUNDLER,
}
_BY_ENDING = {
    ".gradle": _GRADLE,
    ".gradle.kts": _GRADLE,
    ".versions.toml": _CATALOG,
    ".gemspec": _BUNDLER,
    ".gemfile": _BUNDLER,
    **dict.fromkeys((".csproj", ".fsproj", ".vbproj", ".props", ".targets"), _MSBUILD),
}
_ENDINGS = tuple(_BY_ENDING)
_REQUIREMENT_FOLDERS = ("requirements", "reqs")


def kind_of(path: str) -> Kind | None:
    folder, _, name = path.lower().rpartition("/")
    if name in _BY_NAME:
        return _BY_NAME[name]
    if name.endswith((".txt", ".in", ".pip")):
        in_folder = any(part in _REQUIREMENT_FOLDERS for part in folder.split("/")[-2:])
        named = _requirements_name().search(name)
        return REQUIREMENTS if named or (in_folder and "readme" not in name) else None
    if name.endswith((".yml", ".yaml")):
        return CONDA if _conda_name().search(name) and "workflows" not in folder else None
    if name.endswith(_ENDINGS):
        return next(kind for ending, kind in _BY_ENDING.items() if name.endswith(ending))
    if name in ("config", "config.toml") and folder.rpartition("/")[2] == ".cargo":
        return Kind(Ecosystem.CARGO, "cargo:read_config")
    return None


@cache
def _requirements_name() -> re.Pattern[str]:
    return re.compile(r"(?:^|[-_.])(?:requirements?|reqs|constraints)[-_.\d]")


@cache
def _conda_name() -> re.Pattern[str]:
    return re.compile(r"(?:^|[-_.])(?:environment|conda|env)[-_.](?!lock)")
