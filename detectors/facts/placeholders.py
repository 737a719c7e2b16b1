"""Values that only say what belongs in their place, such as `YOUR_API_KEY`."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.facts.literals import context_at, literal_at
from detectors.model import Context, Span

_CUES = (
    b"your",
    b"here",
    b"change",
    b"replace",
    b"insert",
    b"placeholder",
    b"xxxxxx",
    b"fill",
    b"todo",
)
_SECRET = "(?:key|token|secret|password|passwd|pass|pwd|credentials?|id|sid|dsn|arn)"
_THING = (
    f"(?:{_SECRET}|url|uri|endpoint|domain|host|hostname|server|bucket|email|username|user|name"
    "|project|org|organization|company|account|region|database|db|address|ip|string|path|webhook"
    "|repo|app|site|website|value|number|tenant|cluster|registry)"
)
_WORD = "(?:[a-z0-9]+ )"
#: Over a value's words, in lower case with a space between them.
_PLACEHOLDER = rf"""
    (?:^|\ )(?:
        your\ {_WORD}{{0,4}}(?:api|access|secret|auth)?(?:{_THING}|here)\b
      | (?:insert|enter|paste|put|add)\ {_WORD}{{0,4}}here$
      | (?:insert|replace\ with|replace\ this\ with)\ (?:your|actual|real)\b
      | ^(?:insert|replace(?:\ with)?)\ {_WORD}{{0,2}}(?:api\ key|token|secret|password)$
      | (?:api)?{_THING}\ goes\ here$ | (?:api\ ?key|token|secret|password)\ here$
      | (?:change|replace)\ ?(?:me|this)(?:$|\ (?:in|before|please|now|to|with|\d+|{_SECRET})\b)
      | ^fill\ (?:me|this)\ in$
      | ^(?:placeholder|todo)\ {_WORD}{{0,2}}(?:api\ key|secret|password)$
      | (?:sk|pk|ghp|xox[bp]|akia|hf|key)\ {_WORD}{{0,2}}x{{6,}}$
    )
""".replace("]+ )", r"]+\ )")
_VALUE = re.compile(
    rb"""(?P<quote>["'`])(?P<quoted>(?:(?!(?P=quote)).){4,200})(?P=quote)"""
    rb"""|(?P<bare><[\w -]{4,60}>|[^\s"'`=,;(){}]{6,})"""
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
            if literal and _is_running_text(literal.span, literal.text, value, file):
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
        rb"your|[-_ ]here[\"'`>\]]|[-_]here|(?:change|replace|fill)[-_ ]?(?:me|this|with)|xxxxxx"
        rb"|(?:insert|replace|placeholder|todo)[-_][\w-]{0,30}(?:key|token|secret|password)"
    )


def _is_placeholder(value: str) -> bool:
    """Whether the value, or one part of a URL or a header, is a placeholder."""
    value = re.sub(r"^(?:Bearer|Basic|Token|Bot) ", "", value)
    is_bracketed = value[0] + value[-1] in ("<>", "[]")
    if " " in value and not is_bracketed and not re.fullmatch(r"(?i)[\w ]+ here", value):
        return bool(re.fullmatch(r"YOUR [A-Z ]+|(?i:(?:change|replace) me)", value))
    for part in re.split(r"[/:@?&=.;]", value):
        words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", part)
        if _placeholder().search(" ".join(words).lower()):
            return True
    return False


@cache
def _placeholder() -> re.Pattern[str]:
    return re.compile(_PLACEHOLDER, re.VERBOSE)


def _is_running_text(span: Span, literal: str, value: str, file: Facts) -> bool:
    """Whether the value is only mentioned, in a message, a template or some help."""
    if file.language.kind == "code" and span.end_line > span.line:
        return True
    return span.end_line == span.line and literal.count(" ") - value.count(" ") > 2
