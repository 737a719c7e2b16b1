"""`.github/hunkwise.yml`: read, checked and merged.

Most repositories have no such file, so YAML and pydantic are imported only when one turns up.
"""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from detectors.config_faults import CONFIG_PATH, ConfigFault
from detectors.model import Answer, Config, Found, Unknown

PATH = CONFIG_PATH

#: A label for messages, and the file's content or the reason why it could not be fetched.
Labelled = tuple[str, bytes | Unknown]


class Loaded(NamedTuple):
    config: Config
    #: Plain text, each naming its file, line and key. What it names is left out; the rest applies.
    problems: tuple[str, ...] = ()
    #: The problem that leaves `fail_on` unknown. No scan may pass while there is one.
    gate_problem: str | None = None
    #: The labels of the files that could not be fetched or parsed at all.
    unread: tuple[str, ...] = ()


def load(files: Sequence[Labelled]) -> Loaded:
    """Merge files key by key. Later ones win."""
    if not files:
        return Loaded(Config())
    from bot.config.merge import merge

    return Loaded(*merge(files))


def faults_in(content: bytes, inherited_rules: Collection[str]) -> Answer[tuple[ConfigFault, ...]]:
    """For a change's own version of the file, in a parser process: its patterns can run away."""
    from bot.config.checking import check

    return Found(check(content, inherited_rules).faults)


def json_schema() -> dict[str, Any]:
    """The JSON Schema that editors check the file against."""
    from bot.config.editor_schema import editor_schema

    return editor_schema()
