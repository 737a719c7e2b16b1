"""Values that only say what belongs in their place, such as `YOUR_API_KEY`."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.facts.comments import comment_at
from detectors.facts.literals import context_at, literal_at
from detectors.model import Context, Span
from detectors.phrases.notation import Reading
from detectors.phrases.tables import lines_of
from detectors.phrases.terms import words_of

_WORD_CUES = ("your", "here", "change", "place", "insert", "xxx", "fill", "todo", "path/to")
_BRACKET_CUES = (b'"<', b"'<", b"=<", b": <")
#: Words that are often run together, and a run of crosses.
_RUN_TOGETHER = r"\b(your|change(?=me|this)|replace(?=me|this)|xxxxxx)(?:(?<=x)x+|(?=\w))"
_VALUE = (
    rb"""(?P<quote>["'`])(?P<quoted>(?:(?!(?P=quote)).){0,200})(?P=quote)"""
    rb"""|(?P<bare><(?i:your|insert)[\w -]{1,60}>|(?<=: )\{(?i:your)-[\w-]{1,60}\}"""
    rb"""|(?<=[= ])<[\w-]{3,40}>$|[^\s"'`=,;(){}<>]{4,})"""
)
_WORTH_READING = (
    rb"your|[-_ ]here[\"'`>\]]|[-_]here|(?:change|replace|fill)[-_ ]?(?:me|this|with|in\b)|be_repl"
    rb"|xxxxxx|path/to/|_placeholder|\[insert "
    rb"|(?:key|token|secret|pass|pwd|_id|url|arn).{1,24}?(?:<|todo|xxx|placeh)"
    rb"|[\"']<[\w -]+>[\"']"
    rb"|(?:insert|replace|placeholder|todo)[-_][\w-]{0,30}(?:key|token|secret|password)"
)
#: These say nothing by themselves, and are placeholders where a credential is due.
_BLANK = r"(?i)todo|placeholder|x{3,}[x-]*|<[a-z][\w -]+>"
_FOR_A_CREDENTIAL = (
    r"(?i)(?:(?:api|access|secret|private)[-_]?key|(?:api|auth|access|bot)[-_]?token|secret|password"
    r"|(?:client|project|account|tenant)[-_]?id)[\"'\]]{0,2}(?:: ?\w+)? ?(?::?=|:|=>) ?$"
)
#: A variable that a string or a command takes its text from.
_INTERPOLATED = r"[$#]\{[\w.]*\}|\$\w+|(?<!\{)\{your(?:_[a-z_]+|[A-Z]\w*)\}"
#: The words of a placeholder as the steps of a path, and a webhook's secret crossed out.
_IN_A_PATH = r"/YOUR(?:/[A-Z]+)+(?:/|$)|/(?:services|webhooks)/[\w/]*/X{8,}$"
#: These leave no doubt, whatever the thing is called: brackets, a long name in capitals, a host.
_UNMISTAKABLE = (
    r"(?i:<your[-_ ][\w -]+>|\{your-[\w-]+\}|\[your[-_][\w-]+\])"
    r"|^[<\[]INSERT [A-Z ]+[>\]]$|^[A-W]{2}X{16,}$"
    r"|^YOUR(?:_[A-Z\d]{3,}){2,}$|(?:^|//|@)your\.(?:domain|server|host|company|email)[.@]"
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
    cues = (*map(str.encode, _WORD_CUES), *(_BRACKET_CUES if b"<" in lowered else ()))
    for start, end in lines_with(lowered, file.lexicon.possible(cues, any_case=True)):
        comment = comment_at(file, end - 1)
        if comment and not file.source[start : comment.span.start].strip():
            continue
        if not re.compile(_WORTH_READING).search(lowered, start, end):
            continue
        for match in re.compile(_VALUE).finditer(file.source, start, end):
            group = "quoted" if match["quote"] else "bare"
            value = match[group].decode(errors="replace")
            before = file.source[start : match.start()].decode()
            is_blank = re.fullmatch(_BLANK, value) and re.search(_FOR_A_CREDENTIAL, before)
            if not (is_blank or _is_placeholder(value)):
                continue
            context, literal = (
                context_at(file, match.start(group)),
                literal_at(file, match.start(group)),
            )
            if context is Context.COMMENT or (
                literal and _is_running_text(literal.text, value, file)
            ):
                continue
            after = file.source[match.end() : end].decode()
            span = file.span_at(*match.span())
            yield Placeholder(span, value, context, before, after, group != "bare")


def lines_with(source: bytes, cues: Iterable[bytes]) -> list[tuple[int, int]]:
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


def _is_placeholder(value: str) -> bool:
    """Whether the value, or one part of a URL, a path or a header, is a placeholder."""
    if "<" not in value and not any(map(value.lower().__contains__, _WORD_CUES)):
        return False
    value = re.sub(r"(?i)^(?:[\w-]+: )?(?:(?:Bearer|Basic|Token|Bot) )?", "", value)
    value = re.sub(rf"{_INTERPOLATED}|\\+", "/", value)
    if re.search(_IN_A_PATH, value) or re.search(
        r"(?i)\bpath/to/your|^/?path/to/\w|^<\w*(?:api[-_]key|(?:api|access|auth)[-_]token|secret|password)>$|^(?-i:<[A-Z_]*TOKEN>)$",
        value,
    ):
        return " " not in value
    # A connection string has spaces only in the names of its settings.
    if value.count(";") > 1:
        value = re.sub(r"(?:^|(?<=;))[\w ]+=", "", value)
    is_marked = value[:1] + value[-1:] in ("<>", "[]") or value.isupper()
    # In capitals, words with spaces between them are a heading unless they name a credential.
    if re.fullmatch(r"YOUR(?: (?!KEY|TOKEN|SECRET|PASSWORD|URL|ID\b|HERE)[A-Z]+)+", value):
        return False
    if " " in value and not is_marked:
        return (
            re.fullmatch(
                r"(?i)(?:(?:insert|put|paste) )?your [\w ]+ here|(?:change|replace) me", value
            )
            is not None
        )
    if re.search(_UNMISTAKABLE, value):
        return True
    # A password may be joined to its option.
    value = re.sub(r"^-[a-z](?=YOUR_)", "", value)
    parts = re.split(r"[/:@?&=.;]", value.partition("#")[0])
    # In a route or a translation's key, "your" speaks to the user.
    if re.match(r"/|https?://(?:docs|help|support)\.", value) or re.search("your[A-Z]", value):
        parts = [part for part in parts if re.search("(?i)api ?key|token|secret|password|_", part)]
    return any(map(_reads_as_placeholder, parts))


def _reads_as_placeholder(part: str) -> bool:
    reading = Reading(re.sub(_RUN_TOGETHER, r"\1 ", " ".join(words_of(part))).split())
    return any(map(reading.has, lines_of("values", "placeholder")))


def _is_running_text(literal: str, value: str, file: Facts) -> bool:
    """Whether the value is only mentioned, in a message, a template or some help."""
    if file.language.kind == "code" and "\n" in literal:
        return True
    if "\n" in literal:
        # A block in a data file holds a script or settings, unless it is Markdown or lists steps.
        return re.search(r"`|\n[ \t]*+\d\. \S", literal) is not None
    option = rf" --?\w[\w-]* {re.escape(value)}"
    is_command = file.language.kind != "code" and re.search(option, literal)
    return not is_command and literal.count(" ") - value.count(" ") > 2
