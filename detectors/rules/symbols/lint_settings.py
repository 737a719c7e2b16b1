"""The checks that a project has told its own linter to leave out."""

import re

from detectors.engine.select import settled_text
from detectors.repo import Repo, memo
from detectors.symbols.resolution.tree import files_above

_PYTHON_SETTINGS = ("pyproject.toml", "ruff.toml", ".ruff.toml", ".flake8", "setup.cfg", "tox.ini")
#: A TOML list, or an INI value with its indented lines. `per-file-ignores` is neither.
_IGNORED = r"(?m)^(?:lint\.)?(?:extend[-_])?ignore *+=\s*+(\[[^\]]{0,8000}+\]|.*+(?:\n[ \t].*+)*+)"


def python_ignorer(repo: Repo, path: str, code: str) -> str | None:
    """The settings file above a path that switches a Ruff or Flake8 check off, if one does.

    It is read on the base, so that a change cannot excuse itself.
    """
    present = files_above(repo, path, *_PYTHON_SETTINGS)
    ignored = {name: _ignored_codes(repo, name) for name in present}
    return next((name for name, codes in ignored.items() if code in codes), None)


@memo
def _ignored_codes(repo: Repo, path: str) -> set[str]:
    settings = re.sub(r"#.*", "", settled_text(repo, path) or "")
    return {code for value in re.findall(_IGNORED, settings) for code in re.findall(r"\w+", value)}
