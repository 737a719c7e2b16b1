"""Each file checked on its own, and the good ones merged."""

from collections.abc import Iterator, Sequence
from itertools import islice

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from bot.config.document import Document, Invalid, Location, parse
from bot.config.schema import MATCHERS, CustomRuleKeys, FileKeys
from bot.config.values import either, spelling, suggestion
from detectors.files.text import quote
from detectors.model import Config, CustomRule

_PROBLEMS_PER_FILE = 20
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


def merge(files: Sequence[tuple[str, bytes]]) -> tuple[Config, tuple[str, ...]]:
    merged = FileKeys()
    problems: list[str] = []
    for label, content in files:
        document = Document()
        try:
            document = parse(content)
            keys = FileKeys.model_validate({} if document.value is None else document.value)
        except Invalid as fault:
            faults: Iterator[Invalid] = iter([fault])
        except ValidationError as error:
            faults = map(_translated, error.errors())
        else:
            faults = _unusable(keys, merged)
        found = [_worded(label, document, fault) for fault in islice(faults, _PROBLEMS_PER_FILE)]
        problems += [text for _, text in sorted(found)]
        if not found:
            merged = keys.over(merged)
    return merged.config(), tuple(problems)


def _translated(error: ErrorDetails) -> Invalid:
    location = error["loc"]
    if error["type"] == "extra_forbidden":
        return Invalid(_unknown_key(location), location)
    reason = _EXPECTED.get(error["type"]) or error["msg"].removeprefix("Value error, ")
    return Invalid(reason if location else f"the file {reason}", location)


def _unknown_key(location: Location) -> str:
    key = str(location[-1])
    known = (FileKeys if len(location) == 1 else CustomRuleKeys).spellings()
    if key in known:
        return f"sets {quote(known[key])} a second time"
    documented = dict.fromkeys(known.values())
    return "unknown key" + (suggestion(key, documented) or f"; use {either(documented)}")


def _unusable(keys: FileKeys, earlier: FileKeys) -> Iterator[Invalid]:
    """What is well formed, but names no rule or would not run."""
    if not (keys.rules or keys.custom_rules or keys.title_pattern):
        return
    from detectors.engine.custom import problem_with
    from detectors.languages import languages
    from detectors.rules import rules

    categories = {rule.id: rule.category.label for rule in rules().values()}
    taken = set(categories)
    for index, custom in enumerate(keys.custom_rules):
        if custom.id in taken:
            yield Invalid(f"another rule is called `{custom.id}`", ("custom_rules", index, "id"))
        elif problem := problem_with(custom.rule()):
            key = next(matcher for matcher in MATCHERS if getattr(custom, matcher))
            if not languages().keys() >= set(custom.rule().languages):
                key = "languages"
            yield Invalid(problem, ("custom_rules", index, key))
        taken.add(custom.id)
    taken.update(custom.id for custom in earlier.custom_rules)
    for rule in keys.rules:
        if rule.lower() not in taken:
            yield Invalid(_unknown_rule(rule, taken, categories), ("rules", rule))
    title_rule = CustomRule("title", "", regex=keys.title_pattern)
    if keys.title_pattern and (problem := problem_with(title_rule)):
        yield Invalid(problem, ("title_pattern",))


def _unknown_rule(name: str, known: set[str], categories: dict[str, str]) -> str:
    if members := [rule for rule, label in categories.items() if spelling(label) == spelling(name)]:
        return f"this is a category; name its rules: {', '.join(map(quote, members))}"
    return "unknown rule" + (suggestion(name, sorted(known)) or "; `hunkwise rules` lists them")


def _worded(label: str, document: Document, fault: Invalid) -> tuple[int, str]:
    location = _as_written(fault.location, document)
    line = fault.line or document.line_of(location)
    key = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in location)[1:]
    return line, f"{label}, line {line}: {quote(key) + ': ' if key else ''}{fault.reason}"


def _as_written(location: Location, document: Document) -> Location:
    """A custom rule's key under the spelling that the file uses, such as `pattern` for `regex`."""
    names = CustomRuleKeys.spellings()
    others = [(*location[:-1], other) for other, name in names.items() if (name,) == location[2:]]
    return next((each for each in (location, *others) if each in document.lines), location)
