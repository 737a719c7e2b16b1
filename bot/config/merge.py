"""The sound keys of several files, laid over one another."""

from collections.abc import Sequence
from dataclasses import replace

from bot.config.checking import Checked, check
from bot.config.schema import FileKeys
from detectors.config_faults import ConfigFault
from detectors.engine.secrets import mask
from detectors.model import Config, Unknown

_PROBLEMS_PER_FILE = 20
#: Without these, the names of private packages could be sent to a public registry.
_PRIVACY_KEYS = {"private_packages", "package_lookups"}


def merge(
    files: Sequence[tuple[str, bytes | Unknown]],
) -> tuple[Config, tuple[str, ...], str | None, tuple[str, ...]]:
    """The fields of `Loaded`."""
    merged = FileKeys()
    problems: list[str] = []
    unread: list[str] = []
    gate_problem = None
    guards_names = False
    for label, content in files:
        file = _checked(content, merged)
        problems += [_worded(label, fault) for fault in file.faults[:_PROBLEMS_PER_FILE]]
        guards_names |= any(fault.costs(key) for fault in file.faults for key in _PRIVACY_KEYS)
        if hiding := next((fault for fault in file.faults if fault.costs("fail_on")), None):
            gate_problem = _worded(label, hiding)
        if file.keys is None:
            unread.append(label)
            continue
        merged = file.keys.over(merged)
        if "fail_on" in file.keys.model_fields_set and not hiding:
            gate_problem = None
    config = merged.config()
    if guards_names:
        config = replace(config, package_lookups=False)
    return config, tuple(problems), gate_problem, tuple(unread)


def _checked(content: bytes | Unknown, earlier: FileKeys) -> Checked:
    if isinstance(content, Unknown):
        return Checked(None, (ConfigFault(0, f"it could not be read: {content.reason}"),))
    return check(content, [rule.id for rule in earlier.custom_rules])


def _worded(label: str, fault: ConfigFault) -> str:
    place = f"{label}, line {fault.line}" if fault.line else label
    return f"{place}: {mask(fault.text)}"
