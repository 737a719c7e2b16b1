"""The checks that a project has told its own linter to leave out."""

import re

from detectors.examination import FileSide
from detectors.repo import Repo, memo, settled_text
from detectors.symbols.index.tree import files_above

_SETTINGS = {
    "python": ("pyproject.toml", "ruff.toml", ".ruff.toml", ".flake8", "setup.cfg", "tox.ini")
}
#: A TOML list, or an INI value with its indented lines. `per-file-ignores` is neither.
_IGNORED = r"(?m)^(?:lint\.)?(?:extend[-_])?ignore *+=\s*+(\[[^\]]{0,8000}+\]|.*+(?:\n[ \t].*+)*+)"


def ignores_unused_imports(repo: Repo, file: FileSide) -> bool:
    """Whether Ruff's or Flake8's settings above a file switch their check of imports off.

    They are read on the base, so that a change cannot excuse itself.
    """
    present = files_above(repo, file.path, *_SETTINGS.get(file.language.family, ()))
    ignored = [_ignored_codes(repo, name) for name in present]
    return any("F401" in codes for codes in ignored)


@memo
def _ignored_codes(repo: Repo, path: str) -> set[str]:
    settings = re.sub(r"#.*", "", settled_text(repo, path) or "")
    return {code for value in re.findall(_IGNORED, settings) for code in re.findall(r"\w+", value)}
