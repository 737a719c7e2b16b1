"""Values that only say what belongs in their place, such as `YOUR_API_KEY`."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.facts.literals import context_at, literal_at
from detectors.model import Context, Span
from detectors.wording.terms import words_of

_CUES = (
    *b"your here change replace insert placeholder xxxxxx fill todo".split(),
    *b"key> token> secret> password>".split(),
)
_SECRET = "(?:key|token|secret|password|passwd|pass|pwd|credentials?|id|sid|dsn|arn)"
_THING = (
    f"(?:{_SECRET}|url|uri|endpoint|domain|host|hostname|server|bucket|email|username|user|name"
    "|project|org|organization|company|account|region|database|db|address|ip|string|path|webhook"
    "|repo|app|site|website|value|number|tenant|cluster|registry)"
)
_WORD = "(?:[a-z0-9]+ )"
_CREDENTIAL = "(?:api ?key|token|secret|password)"
_VENDOR = "(?:sk|pk|ghp|xox[bp]|akia|hf|key|api|ant|proj|test|live|com)"
#: Over a value's words, in lower case with a space between them.
_FORMS = (
    f"^{_VENDOR} {_WORD}?your {_WORD}{{0,4}}(?:{_THING}|here)$",
    f"^(?:(?:insert|enter|paste|put|add|set) )?your ?{_WORD}{{0,4}}(?:api)?(?:{_THING}|here)\\b",
    f"^(?:insert|enter|paste|put) {_WORD}{{1,4}}here$",
    "^(?:insert|replace (?:this )?with) (?:your|actual|real)\\b",
    f"^(?:insert|replace(?: with)?|placeholder|todo) {_WORD}{{0,2}}{_CREDENTIAL}$",
    f"(?:{_THING} goes|{_CREDENTIAL}) here$",
    f"\\b(?:change|replace) ?(?:me|this)(?:$| (?:in|before|please|now|to|with|\\d+|{_SECRET})\\b)",
    "^fill (?:me|this) in$",
    f"^{_VENDOR} {_WORD}{{0,2}}x{{6,}}$",
)
_VALUE = re.compile(
    rb"""(?P<quote>["'`])(?P<quoted>(?:(?!(?P=quote)).){0,200})(?P=quote)"""
    rb"""|(?P<bare><(?i:your|insert)[\w -]{1,60}>|[^\s"'`=,;(){}<>]{6,})"""
)
_LONGEST_LINE = 600


class Placeholder(NamedTuple):
    span: Span
    value: str
    context: Context
    #: What stands before and after it on its line.
    before: str
    after: str
    is_quoted: bool


@fact(Placeholder, where=lambda language: language.kind != "prose")
def placeholders(file: Facts) -> Iterator[Placeholder]:
    lowered = file.source.lower()
    for start, end in lines_with(lowered, _CUES):
        if not _worth_reading().search(lowered, start, end):
            continue
        for match in _VALUE.finditer(file.source, start, end):
            group = "quoted" if match["quote"] else "bare"
            value = match[group].decode(errors="replace")
            context = context_at(file, match.start(group))
            if context is Context.COMMENT or not _is_placeholder(value):
                continue
            literal = literal_at(file, match.start(group))
            if literal and _is_running_text(literal.text, value, file):
                continue
            before, after = file.source[start : match.start()], file.source[match.end() : end]
            span = file.span_at(*match.span())
            yield Placeholder(
                span, value, context, before.decode(), after.decode(), group != "bare"
            )


def lines_with(source: bytes, cues: tuple[bytes, ...]) -> list[tuple[int, int]]:
    """Where the lines that hold any of some cues start and end. Very long ones are data."""
    lines = set()
    for cue in cues:
        at = source.find(cue)
        while at >= 0:
            end = source.find(b"\n", at)
            end = len(source) if end < 0 else end
            start = source.rfind(b"\n", 0, at) + 1
            if end - start <= _LONGEST_LINE:
                lines.add((start, end))
            at = source.find(cue, end)
    return sorted(lines)


@cache
def _worth_reading() -> re.Pattern[bytes]:
    return re.compile(
        rb"your|[-_ ]here[\"'`>\]]|[-_]here|(?:change|replace|fill)[-_ ]?(?:me|this|with)"
        rb"|xxxxxx|[\"']<[a-z_]+>"
        rb"|(?:insert|replace|placeholder|todo)[-_][\w-]{0,30}(?:key|token|secret|password)"
    )


def _is_placeholder(value: str) -> bool:
    """Whether the value, or one part of a URL, a path or a header, is a placeholder."""
    value = re.sub(r"^(?:[\w-]+: )?(?:(?:Bearer|Basic|Token|Bot) )?", "", value)
    if re.search(r"(?i)\bpath/to/your\b|^<[A-Z_]*(?:API_KEY|TOKEN|SECRET|PASSWORD)>$", value):
        return " " not in value
    is_marked = value[:1] + value[-1:] in ("<>", "[]") or value.isupper()
    if " " in value and not is_marked:
        return re.fullmatch(r"(?i)your [\w ]+ here|(?:change|replace) me", value) is not None
    parts = re.split(r"[/:@?&=.;]", value.partition("#")[0])
    # In a route or a translation's key, "your" speaks to the user.
    if value.startswith("/") or re.search("your[A-Z]", value):
        parts = [part for part in parts if re.search(f"(?i){_CREDENTIAL}|_", part)]
    return any(_forms().search(" ".join(words_of(part))) for part in parts)


@cache
def _forms() -> re.Pattern[str]:
    return re.compile("|".join(_FORMS))


def _is_running_text(literal: str, value: str, file: Facts) -> bool:
    """Whether the value is only mentioned, in a message, a template or some help."""
    if file.language.kind == "code" and "\n" in literal:
        return True
    if "\n" in literal:
        # A block in a data file holds a script or settings, unless it is Markdown.
        return "`" in literal
    return literal.count(" ") - value.count(" ") > 2
