"""One reader for each kind of manifest. They run in a worker process, and run nothing they read."""

from importlib import import_module
from itertools import accumulate

from detectors.languages import language_of
from detectors.packages.kinds import REQUIREMENTS, SCRIPT, kind_of
from detectors.packages.records import Manifest


class Malformed(Exception):
    """Its text says what is wrong, and holds nothing of the file, which may have secrets."""


def read(path: str, text: str) -> Manifest:
    """A file that is not named as a manifest is a script, or was included as requirements."""
    is_python = language_of(path, text).family == "python"
    kind = kind_of(path) or (SCRIPT if is_python else REQUIREMENTS)
    module, _, function = kind.reader.partition(":")
    reader = getattr(import_module(f"{__name__}.{module}"), function)
    try:
        manifest: Manifest = reader(path, text.replace("\r", "\n"))
    except Malformed as error:
        return Manifest(path, kind.ecosystem, problem=str(error))
    except RecursionError:
        return Manifest(path, kind.ecosystem, problem="it is nested too deeply")
    return _on_git_lines(manifest, text) if "\r" in text else manifest


def _on_git_lines(manifest: Manifest, text: str) -> Manifest:
    """Package managers break lines at a lone carriage return too, but git does not."""
    ends = (character == "\n" for character in text if character in "\r\n")
    lines = list(accumulate(ends, initial=1))
    moved = (each._replace(line=lines[each.line - 1]) for each in manifest.dependencies)
    hooks = (each._replace(line=lines[each.line - 1]) for each in manifest.hooks)
    return manifest._replace(dependencies=tuple(moved), hooks=tuple(hooks))
