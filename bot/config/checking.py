"""One file, parted into the keys that are sound and the faults of the others."""

from collections.abc import Collection, Iterator
from typing import NamedTuple, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from bot.config.document import Document, Invalid, Location, parse
from bot.config.schema import MATCHERS, CustomRuleKeys, FileKeys, Keys
from bot.config.values import either, nearest, spelling, suggestion
from detectors.config_faults import ConfigFault
from detectors.files.text import quote
from detectors.model import CustomRule

K = TypeVar("K", bound=Keys)

_EXPECTED = {
    "missing": "is required",
    "model_type": "must be keys with values",
    "dict_type": "must be keys with values",
    "tuple_type": "must be a list",
    "string_type": "must be text",
    "int_type": "must be a whole number",
    "int_parsing": "must be a whole number",
    "greater_than_equal": "must not be negative",
}


class Checked(NamedTuple):
    #: None where the file cannot be parsed.
    keys: FileKeys | None
    #: In line order.
    faults: tuple[ConfigFault, ...]


def check(content: bytes, inherited_rules: Collection[str] = ()) -> Checked:
    """`inherited_rules` are the ids of custom rules from another file, which `rules` may name."""
    try:
        document = parse(content)
    except Invalid as error:
        return Checked(None, (ConfigFault(error.line or 1, _text(error.location, error)),))
    errors = list(document.repeats)
    written = dict(document.keys)
    if isinstance(listed := written.get("custom_rules"), list):
        written["custom_rules"] = tuple(_custom_rules(listed, errors))
    keys = _sound(FileKeys, written, (), errors)
    if keys is None:
        return Checked(None, (ConfigFault(1, "a key is not valid text"),))
    keys = _usable(keys, inherited_rules, errors)
    faults = (_fault(error, document) for error in errors)
    return Checked(keys, tuple(sorted(faults, key=lambda fault: fault.line)))


def _sound(model: type[K], written: object, at: Location, errors: list[Invalid]) -> K | None:
    """The model without its bad keys and list items. None if too little is left."""
    try:
        return model.model_validate(written)
    except ValidationError as error:
        details = error.errors()
    errors += (_translated(detail, model, at) for detail in details)
    try:
        return model.model_validate(_without(written, {detail["loc"] for detail in details}))
    except ValidationError:
        return None


def _without(value: object, bad: set[Location], at: Location = ()) -> object:
    # A single value stands for a list of one, so its error is at position 0.
    def is_kept(key: str | int, item: object) -> bool:
        return (*at, key) not in bad and (isinstance(item, list) or (*at, key, 0) not in bad)

    if isinstance(value, dict):
        return {k: _without(v, bad, (*at, k)) for k, v in value.items() if is_kept(k, v)}
    if isinstance(value, list):
        return [item for index, item in enumerate(value) if is_kept(index, item)]
    return value


def _translated(error: ErrorDetails, model: type[Keys], at: Location) -> Invalid:
    location = (*at, *error["loc"])
    if error["type"] == "extra_forbidden":
        return Invalid(_unknown_key(str(location[-1]), model), location)
    if isinstance(error["input"], Invalid):
        return error["input"]
    reason = _EXPECTED.get(error["type"]) or error["msg"].removeprefix("Value error, ")
    return Invalid(reason, location)


def _unknown_key(key: str, model: type[Keys]) -> str:
    known = model.spellings()
    if key in known:
        return f"sets {quote(known[key])} a second time"
    documented = dict.fromkeys(known.values())
    return "unknown key" + (suggestion(key, documented) or f"; use {either(documented)}")


def _custom_rules(listed: list[object], errors: list[Invalid]) -> Iterator[CustomRuleKeys]:
    """Those that are well formed, have an id of their own, and would run."""
    from detectors.engine.custom import problem_with
    from detectors.languages import languages
    from detectors.rules import rules

    taken = set(rules())
    for index, written in enumerate(listed):
        at = ("custom_rules", index)
        custom = _sound(CustomRuleKeys, written, at, errors)
        if custom is None:
            continue
        if custom.id in taken:
            errors.append(Invalid(f"another rule is called `{custom.id}`", (*at, "id")))
        elif problem := problem_with(custom.rule()):
            key = next(matcher for matcher in MATCHERS if getattr(custom, matcher))
            if not languages().keys() >= set(custom.rule().languages):
                key = "languages"
            errors.append(Invalid(problem, (*at, key)))
        else:
            taken.add(custom.id)
            yield custom


def _usable(keys: FileKeys, inherited: Collection[str], errors: list[Invalid]) -> FileKeys:
    """Without the settings that name no rule, and a title pattern that would not run."""
    if not (keys.rules or keys.title_pattern):
        return keys
    from detectors.engine.custom import problem_with
    from detectors.rules import fact_kinds, rules

    categories = {rule.id: rule.category.label for rule in rules().values()}
    known = {*categories, *fact_kinds(), *inherited, *(custom.id for custom in keys.custom_rules)}
    given = {key: getattr(keys, key) for key in keys.model_fields_set}
    given["rules"] = {rule: value for rule, value in keys.rules.items() if rule.lower() in known}
    errors += (
        Invalid(_unknown_rule(rule, known, categories), ("rules", rule))
        for rule in keys.rules
        if rule not in given["rules"]
    )
    title_rule = CustomRule("title", "", regex=keys.title_pattern)
    if keys.title_pattern and (problem := problem_with(title_rule)):
        errors.append(Invalid(problem, ("title_pattern",)))
        del given["title_pattern"]
    return FileKeys.model_construct(**given)


def _unknown_rule(name: str, known: set[str], categories: dict[str, str]) -> str:
    if members := [rule for rule, label in categories.items() if spelling(label) == spelling(name)]:
        return f"this is a category; name its rules: {', '.join(map(quote, members))}"
    return "unknown rule" + (suggestion(name, sorted(known)) or "; `hunkwise rules` lists them")


def _fault(error: Invalid, document: Document) -> ConfigFault:
    location = _as_written(error.location, document)
    line = error.line or document.line_of(location)
    return ConfigFault(line, _text(location, error), _keys_meant(location, document))


def _text(location: Location, error: Invalid) -> str:
    key = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in location)[1:]
    return f"{quote(key)}: {error.reason}" if key else error.reason


def _as_written(location: Location, document: Document) -> Location:
    """A custom rule's key under the spelling that the file uses, such as `pattern` for `regex`."""
    names = CustomRuleKeys.spellings()
    others = [(*location[:-1], other) for other, name in names.items() if (name,) == location[2:]]
    return next((each for each in (location, *others) if each in document.lines), location)


def _keys_meant(location: Location, document: Document) -> frozenset[str]:
    """The file's keys that a fault costs: its own, the one it misspells, those indented into it."""
    names = {spelling(name): name for name in FileKeys.model_fields}
    inside = [str(location[-1]), *_keys_in(document.value_at(location))]
    own = nearest(str(location[0]), names.values())
    return frozenset(filter(None, [own, *(names.get(spelling(key)) for key in inside)]))


def _keys_in(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _keys_in(item)
