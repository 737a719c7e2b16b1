"""The kinds of value that keys take, read generously, with errors in the user's terms."""

import re
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BeforeValidator, PlainValidator, WithJsonSchema

from detectors.files.ignores import is_pattern
from detectors.files.text import quote
from detectors.model import Context, Severity, Tier, Vector

T = TypeVar("T")

_ON = ("on", "true", "yes")
_OFF = ("off", "false", "no")
_SEVERITIES = {severity.lower(): severity for severity in Severity}
_VECTORS = {
    "ownership": Vector.OWNERSHIP,
    "supply-chain": Vector.SUPPLY_CHAIN,
    "over-engineering": Vector.OVER_ENGINEERING,
    "review-effort": Vector.REVIEW_EFFORT,
}
_SWITCH = dict.fromkeys(_ON, True) | dict.fromkeys(_OFF, False)
_RULE_ID = re.compile(r"[a-z0-9][a-z0-9_.-]{0,63}")


def spelling(word: str) -> str:
    """One form for "Supply chain", "supply_chain" and "SUPPLY-CHAIN"."""
    return word.strip().lower().replace("_", "-").replace(" ", "-")


def nearest(word: str, known: Iterable[str]) -> str | None:
    names = {spelling(name): name for name in known}
    near = get_close_matches(spelling(word[:100]), names, n=1)
    return names[near[0]] if near else None


def suggestion(word: str, known: Iterable[str]) -> str:
    """Such as "; did you mean `exclude`?", or nothing when no known name is near."""
    near = nearest(word, known)
    return f"; did you mean {quote(near)}?" if near else ""


def either(names: Collection[str]) -> str:
    *others, last = map(quote, names)
    return f"{', '.join(others)} or {last}"


class _Choice:
    """One of some words. Errors and editors offer `listed`; `also` are understood as well."""

    def __init__(self, listed: Mapping[str, T], also: Mapping[str, T] | None = None) -> None:
        self.listed = list(listed)
        self.meanings = {spelling(word): v for word, v in {**listed, **(also or {})}.items()}

    def read(self, value: object) -> object:
        if not isinstance(value, str):
            raise ValueError(f"must be {either(self.listed)}")
        if spelling(value) not in self.meanings:
            hint = suggestion(value, self.listed)
            raise ValueError(f"must be {either(self.listed)}, not {quote(value)}{hint}")
        return self.meanings[spelling(value)]

    def schema(self) -> WithJsonSchema:
        """The enum gives an editor its completions; the pattern admits every other spelling."""
        words = "|".join("".join(map(_any_case, word)) for word in self.meanings)
        forms: list[dict[str, object]] = [
            {"enum": self.listed},
            {"type": "string", "pattern": f"^({words})$"},
        ]
        if switches := [value for value in (True, False) if str(value).lower() in self.meanings]:
            forms.append({"enum": switches})
        return WithJsonSchema({"anyOf": forms})


def _any_case(char: str) -> str:
    return "[-_ ]" if char == "-" else f"[{char}{char.upper()}]"


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be empty")
    return text


def _path_pattern(pattern: str) -> str:
    if not is_pattern(pattern):
        raise ValueError(f"{quote(pattern)} is not a gitignore-style pattern")
    return pattern


def _rule_id(text: str) -> str:
    if not _RULE_ID.fullmatch(text.lower()):
        raise ValueError("must be up to 64 letters, digits and hyphens, such as `no-print`")
    return text.lower()


def _rule_setting(value: object) -> object:
    """Also read the long form, `{enabled: false}` or `{severity: high}`."""
    if isinstance(value, dict) and value and value.keys() <= {"enabled", "severity"}:
        enabled = _switch.read(value.get("enabled", "on"))
        return _severity.read(value["severity"]) if enabled and "severity" in value else enabled
    return _setting.read(value)


_switch = _Choice({"true": True, "false": False}, _SWITCH)
_severity = _Choice(_SEVERITIES)
_threshold = _Choice({"never": None} | _SEVERITIES, dict.fromkeys((*_OFF, "none")))
_profile = _Choice({"default": "default", "strict": "strict"})
_setting = _Choice({"off": False, "on": True} | _SEVERITIES, _SWITCH)
_vector = _Choice(_VECTORS, {vector.value: vector for vector in Vector})
_tier = _Choice({tier.value: tier for tier in Tier})
_context = _Choice({c.lower(): c for c in Context}, {f"{c.lower()}s": c for c in Context})

Switch = Annotated[bool, PlainValidator(_switch.read), _switch.schema()]
SeverityName = Annotated[Severity, PlainValidator(_severity.read), _severity.schema()]
Threshold = Annotated[Severity | None, PlainValidator(_threshold.read), _threshold.schema()]
Profile = Annotated[str, PlainValidator(_profile.read), _profile.schema()]
RuleSetting = Annotated[bool | Severity, PlainValidator(_rule_setting), _setting.schema()]
VectorName = Annotated[Vector, PlainValidator(_vector.read), _vector.schema()]
TierName = Annotated[Tier, PlainValidator(_tier.read), _tier.schema()]
ContextName = Annotated[Context, PlainValidator(_context.read), _context.schema()]
Text = Annotated[str, AfterValidator(_filled)]
PathPattern = Annotated[Text, AfterValidator(_path_pattern)]
RuleId = Annotated[str, AfterValidator(_rule_id)]
#: A list, or a single value that stands for a list of one.
Several = Annotated[tuple[T, ...], BeforeValidator(_listed)]
