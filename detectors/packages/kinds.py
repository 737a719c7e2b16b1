"""Which files are manifests, and of what kind, judged by their paths alone."""

from typing import NamedTuple

from detectors.needs import Ecosystem
from detectors.packages.names import words_of


class Kind(NamedTuple):
    ecosystem: Ecosystem
    #: "module:function" in `detectors.packages.readers`, which is imported at first use.
    reader: str
    #: It belongs to no package, so it may be put away in a folder such as `ci/` or `.config/`.
    is_loose: bool = False

    @property
    def is_platform(self) -> bool:
        """Whether it is a plug-in's or an app's manifest, whose name other tools use too."""
        return self is _PLATFORM


REQUIREMENTS = Kind(Ecosystem.PYPI, "requirements:read", is_loose=True)
SCRIPT = Kind(Ecosystem.PYPI, "pyproject:read_script")
_PLATFORM = Kind(Ecosystem.PYPI, "platforms:read")
_CONDA = Kind(Ecosystem.PYPI, "conda:read", is_loose=True)
_PIP = Kind(Ecosystem.PYPI, "settings:read_pip", is_loose=True)
_NPMRC = Kind(Ecosystem.NPM, "settings:read_npmrc", is_loose=True)
_CARGO = Kind(Ecosystem.CARGO, "settings:read_cargo", is_loose=True)
_GRADLE = Kind(Ecosystem.MAVEN, "gradle:read")
_MSBUILD = Kind(Ecosystem.NUGET, "nuget:read")
_BUNDLER = Kind(Ecosystem.RUBYGEMS, "bundler:read")

_BY_NAME = {
    "pyproject.toml": Kind(Ecosystem.PYPI, "pyproject:read"),
    "pipfile": Kind(Ecosystem.PYPI, "pyproject:read_pipfile"),
    "pixi.toml": Kind(Ecosystem.PYPI, "conda:read_pixi"),
    "setup.py": Kind(Ecosystem.PYPI, "setup_script:read"),
    "setup.cfg": Kind(Ecosystem.PYPI, "ini:read_setup"),
    "tox.ini": Kind(Ecosystem.PYPI, "ini:read_tox"),
    "uv.toml": Kind(Ecosystem.PYPI, "pyproject:read_uv", is_loose=True),
    "pdm.toml": Kind(Ecosystem.PYPI, "settings:read_pdm"),
    "pip.conf": _PIP,
    "pip.ini": _PIP,
    "manifest.json": _PLATFORM,
    "info.json": _PLATFORM,
    "cog.yaml": _PLATFORM,
    "bentofile.yaml": _PLATFORM,
    "pyscript.toml": _PLATFORM,
    "pyscript.json": _PLATFORM,
    "__manifest__.py": _PLATFORM,
    "package.json": Kind(Ecosystem.NPM, "npm:read"),
    "pnpm-workspace.yaml": Kind(Ecosystem.NPM, "npm:read_pnpm_workspace"),
    "deno.json": Kind(Ecosystem.NPM, "npm:read_deno"),
    "deno.jsonc": Kind(Ecosystem.NPM, "npm:read_deno"),
    ".yarnrc": _NPMRC,
    ".yarnrc.yml": Kind(Ecosystem.NPM, "settings:read_yarnrc", is_loose=True),
    "bunfig.toml": Kind(Ecosystem.NPM, "settings:read_bunfig"),
    "go.mod": Kind(Ecosystem.GO, "go:read"),
    "go.work": Kind(Ecosystem.GO, "go:read"),
    "cargo.toml": Kind(Ecosystem.CARGO, "cargo:read"),
    "pom.xml": Kind(Ecosystem.MAVEN, "maven:read"),
    "packages.config": _MSBUILD,
    "nuget.config": _MSBUILD,
    "composer.json": Kind(Ecosystem.COMPOSER, "composer:read"),
    "gemfile": _BUNDLER,
    "gems.rb": _BUNDLER,
}
_BY_ENDING = {
    ".npmrc": _NPMRC,
    "/.cargo/config": _CARGO,
    "/.cargo/config.toml": _CARGO,
    ".gradle": _GRADLE,
    ".gradle.kts": _GRADLE,
    ".versions.toml": Kind(Ecosystem.MAVEN, "gradle:read_catalog"),
    "/.mvn/maven.config": Kind(Ecosystem.MAVEN, "settings:read_maven_options"),
    ".gemspec": _BUNDLER,
    ".gemfile": _BUNDLER,
    "/.bundle/config": Kind(Ecosystem.RUBYGEMS, "settings:read_bundler", is_loose=True),
    **dict.fromkeys((".csproj", ".fsproj", ".vbproj", ".props", ".targets"), _MSBUILD),
}
_ENDINGS = tuple(_BY_ENDING)
_MAVEN_SETTINGS = Kind(Ecosystem.MAVEN, "settings:read_maven")
_REQUIREMENT_WORDS = {"requirement", "requirements", "reqs", "constraints"}
_CONDA_WORDS = {"environment", "conda", "env"}


def kind_of(path: str) -> Kind | None:
    path = f"/{path.lower()}"
    folder, _, name = path.rpartition("/")
    if name in _BY_NAME:
        return _BY_NAME[name]
    if path.endswith(_ENDINGS):
        return next(kind for ending, kind in _BY_ENDING.items() if path.endswith(ending))
    if name.endswith((".txt", ".in", ".pip")):
        in_folder = not {"requirements", "reqs"}.isdisjoint(folder.split("/")[-2:])
        is_named = any(word.rstrip("0123456789") in _REQUIREMENT_WORDS for word in words_of(name))
        return REQUIREMENTS if is_named or (in_folder and "readme" not in name) else None
    if name.endswith((".yml", ".yaml")):
        words = set(words_of(name))
        is_conda = words & _CONDA_WORDS and "lock" not in words and "workflows" not in folder
        return _CONDA if is_conda else None
    # Android keeps screens and strings under the same name.
    if name.endswith(".xml") and "settings" in words_of(name) and "/res/" not in path:
        return _MAVEN_SETTINGS
    return None
