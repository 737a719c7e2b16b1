"""Which files are manifests, and of what kind, judged by their paths alone."""

from typing import NamedTuple

from detectors.needs import Ecosystem
from detectors.packages.names import words_of


class ManifestKind(NamedTuple):
    ecosystem: Ecosystem
    #: "module:function" in `detectors.packages.readers`, which is imported at first use.
    reader: str
    #: It belongs to no package, so it may be put away in a folder such as `ci/` or `.config/`.
    is_loose: bool = False

    @property
    def is_platform(self) -> bool:
        """Whether it is a plug-in's or an app's manifest, whose name other tools use too."""
        return self is _PLATFORM


REQUIREMENTS = ManifestKind(Ecosystem.PYPI, "requirements:read", is_loose=True)
SCRIPT = ManifestKind(Ecosystem.PYPI, "pyproject:read_script")
_PLATFORM = ManifestKind(Ecosystem.PYPI, "platforms:read")
_CONDA = ManifestKind(Ecosystem.PYPI, "conda:read", is_loose=True)
_PIP = ManifestKind(Ecosystem.PYPI, "settings:read_pip", is_loose=True)
_NPMRC = ManifestKind(Ecosystem.NPM, "settings:read_npmrc", is_loose=True)
_CARGO = ManifestKind(Ecosystem.CARGO, "settings:read_cargo", is_loose=True)
_GRADLE = ManifestKind(Ecosystem.MAVEN, "gradle:read")
_MSBUILD = ManifestKind(Ecosystem.NUGET, "nuget:read")
_BUNDLER = ManifestKind(Ecosystem.RUBYGEMS, "bundler:read")

_BY_NAME = {
    "pyproject.toml": ManifestKind(Ecosystem.PYPI, "pyproject:read"),
    "pipfile": ManifestKind(Ecosystem.PYPI, "pyproject:read_pipfile"),
    "pixi.toml": ManifestKind(Ecosystem.PYPI, "conda:read_pixi"),
    "setup.py": ManifestKind(Ecosystem.PYPI, "setup_script:read"),
    "setup.cfg": ManifestKind(Ecosystem.PYPI, "ini:read_setup"),
    "tox.ini": ManifestKind(Ecosystem.PYPI, "ini:read_tox"),
    "uv.toml": ManifestKind(Ecosystem.PYPI, "pyproject:read_uv", is_loose=True),
    "pdm.toml": ManifestKind(Ecosystem.PYPI, "settings:read_pdm"),
    "pip.conf": _PIP,
    "pip.ini": _PIP,
    "manifest.json": _PLATFORM,
    "info.json": _PLATFORM,
    "cog.yaml": _PLATFORM,
    "bentofile.yaml": _PLATFORM,
    "pyscript.toml": _PLATFORM,
    "pyscript.json": _PLATFORM,
    "__manifest__.py": _PLATFORM,
    "package.json": ManifestKind(Ecosystem.NPM, "npm:read"),
    "pnpm-workspace.yaml": ManifestKind(Ecosystem.NPM, "npm:read_pnpm_workspace"),
    "deno.json": ManifestKind(Ecosystem.NPM, "npm:read_deno"),
    "deno.jsonc": ManifestKind(Ecosystem.NPM, "npm:read_deno"),
    ".yarnrc": _NPMRC,
    ".yarnrc.yml": ManifestKind(Ecosystem.NPM, "settings:read_yarnrc", is_loose=True),
    "bunfig.toml": ManifestKind(Ecosystem.NPM, "settings:read_bunfig"),
    "go.mod": ManifestKind(Ecosystem.GO, "go:read"),
    "go.work": ManifestKind(Ecosystem.GO, "go:read"),
    "cargo.toml": ManifestKind(Ecosystem.CARGO, "cargo:read"),
    "pom.xml": ManifestKind(Ecosystem.MAVEN, "maven:read"),
    "packages.config": _MSBUILD,
    "nuget.config": _MSBUILD,
    "composer.json": ManifestKind(Ecosystem.COMPOSER, "composer:read"),
    "gemfile": _BUNDLER,
    "gems.rb": _BUNDLER,
}
_BY_ENDING = {
    ".npmrc": _NPMRC,
    "/.cargo/config": _CARGO,
    "/.cargo/config.toml": _CARGO,
    ".gradle": _GRADLE,
    ".gradle.kts": _GRADLE,
    ".versions.toml": ManifestKind(Ecosystem.MAVEN, "gradle:read_catalog"),
    "/.mvn/maven.config": ManifestKind(Ecosystem.MAVEN, "settings:read_maven_options"),
    ".gemspec": _BUNDLER,
    ".gemfile": _BUNDLER,
    "/.bundle/config": ManifestKind(Ecosystem.RUBYGEMS, "settings:read_bundler", is_loose=True),
    **dict.fromkeys((".csproj", ".fsproj", ".vbproj", ".props", ".targets"), _MSBUILD),
}
_ENDINGS = tuple(_BY_ENDING)
_MAVEN_SETTINGS = ManifestKind(Ecosystem.MAVEN, "settings:read_maven")
_REQUIREMENT_WORDS = {"requirement", "requirements", "reqs", "constraints"}
_CONDA_WORDS = {"environment", "conda", "env"}


def kind_of(path: str) -> ManifestKind | None:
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
