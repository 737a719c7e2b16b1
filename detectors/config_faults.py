"""What can be wrong with hunkwise's own configuration file. `bot/config/` does the checking."""

from dataclasses import dataclass
from typing import NamedTuple

from detectors.model import Side
from detectors.needs import Need

CONFIG_PATH = ".github/hunkwise.yml"


class ConfigFault(NamedTuple):
    line: int
    #: Plain text that names the key and the reason.
    text: str
    #: The file's keys that it was meant to set. None where the whole file is lost.
    keys: frozenset[str] | None = None

    def costs(self, key: str) -> bool:
        return self.keys is None or key in self.keys


@dataclass(frozen=True, slots=True)
class ConfigCheck(Need[tuple[ConfigFault, ...]]):
    """The faults of one side's configuration file, in line order."""

    side: Side
