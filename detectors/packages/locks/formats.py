"""Which files are locks, and their readers. Those run in a worker process."""

from importlib import import_module
from typing import NamedTuple

from detectors.files.paths import name_of
from detectors.needs import Ecosystem
from detectors.packages.locks.records import Lock
from detectors.packages.readers import Malformed


class Format(NamedTuple):
    ecosystem: Ecosystem
    #: "module:function" in this package, which is imported at first use.
    reader: str
    #: The name of the manifests that it must agree with, and the command that makes it do so.
    manifest: str | None = None
    command: str = ""


_NPM = Format(Ecosystem.NPM, "npm:read", "package.json", "npm install")
FORMATS = {
    "uv.lock": Format(Ecosystem.PYPI, "python:read_uv", "pyproject.toml", "uv lock"),
    "poetry.lock": Format(Ecosystem.PYPI, "python:read_poetry", "pyproject.toml", "poetry lock"),
    "pdm.lock": Format(Ecosystem.PYPI, "python:read_poetry"),
    "pylock.toml": Format(Ecosystem.PYPI, "python:read_pylock"),
    "Pipfile.lock": Format(Ecosystem.PYPI, "python:read_pipenv"),
    "requirements.lock": Format(Ecosystem.PYPI, "python:read_requirements"),
    "package-lock.json": _NPM,
    "npm-shrinkwrap.json": _NPM,
    "pnpm-lock.yaml": Format(Ecosystem.NPM, "pnpm:read", "package.json", "pnpm install"),
    "yarn.lock": Format(Ecosystem.NPM, "yarn:read", "package.json", "yarn install"),
    "bun.lock": Format(Ecosystem.NPM, "npm:read_bun", "package.json", "bun install"),
    "Cargo.lock": Format(Ecosystem.CARGO, "others:read_cargo", "Cargo.toml", "cargo check"),
    "Gemfile.lock": Format(Ecosystem.RUBYGEMS, "bundler:read", "Gemfile", "bundle install"),
    "gems.locked": Format(Ecosystem.RUBYGEMS, "bundler:read", "gems.rb", "bundle install"),
    "go.sum": Format(Ecosystem.GO, "others:read_go"),
    "composer.lock": Format(Ecosystem.COMPOSER, "others:read_composer"),
    "packages.lock.json": Format(Ecosystem.NUGET, "others:read_nuget"),
    "gradle.lockfile": Format(Ecosystem.MAVEN, "others:read_gradle"),
}


def format_of(path: str) -> Format | None:
    return FORMATS.get(name_of(path))


def read(path: str, text: str) -> Lock:
    """Readers take a document's shape on trust: one of another shape is refused here."""
    module, _, function = FORMATS[name_of(path)].reader.partition(":")
    reader = getattr(import_module(f"{__package__}.{module}"), function)
    try:
        lock: Lock = reader(text)
        _require_text(lock)
    except Malformed as error:
        return Lock(problem=str(error))
    except RecursionError:
        return Lock(problem="it is nested too deeply")
    except (AttributeError, LookupError, TypeError, ValueError):
        return Lock(problem="it is not laid out as its tool writes it")
    return lock


def _require_text(lock: Lock) -> None:
    wants = (*lock.limits, *(want for member in lock.members for want in member.wants or ()))
    names = [each.name for each in lock.entries] + [each.version for each in lock.entries]
    names += (each.name for each in wants)
    names += (part for each in lock.entries for pair in each.hashes for part in pair)
    optional = [lock.requires_python, lock.content_hash, *(each.range for each in wants)]
    optional += (part for member in lock.members for part in member[:3])
    if not all(isinstance(each, str) for each in (*names, *(o for o in optional if o is not None))):
        raise TypeError
