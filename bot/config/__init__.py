"""`.github/hunkwise.yml`: read, checked and merged.

Most repositories have no such file, so YAML and pydantic are imported only when one turns up.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from detectors.model import Config

PATH = ".github/hunkwise.yml"


class Loaded(NamedTuple):
    config: Config
    #: Plain text, each naming its file, line and key. A file with any problem is left out whole.
    problems: tuple[str, ...] = ()


def load(files: Sequence[tuple[str, bytes]]) -> Loaded:
    """Merge files, each a label and its content, key by key. Later ones win."""
    if not files:
        return Loaded(Config())
    from bot.config.merge import merge

    return Loaded(*merge(files))


def json_schema() -> dict[str, Any]:
    """The JSON Schema that editors check the file against."""
    from bot.config.editor_schema import editor_schema

    return editor_schema()
