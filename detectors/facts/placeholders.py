"""Values that only say what belongs in their place, such as `YOUR_API_KEY`."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.facts.literals import context_at, literal_at
from detectors.model import Context, Span
from detectors.phrases.notation import Reading
from detectors.phrases.tables import lines_of
from detectors.phrases.terms import has_word, names_in, words_of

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
#: These leave no doubt, whatever the thing is called.
_UNMISTAKABLE = r"""(?x)
    (?i: <your[-_\ ][\w\ -]+> | \{your-[\w-]+\} | \[your[-_][\w-]+\] )
  | ^[<\[]INSERT\ [A-Z\ ]+[>\]]$
  | (?i: ^<\w*(?:api[-_]key|(?:api|access|auth)[-_]token|secret|password)>$ ) | ^<[A-Z_]*TOKEN>$
  | ^YOUR(?:_[A-Z\d]{3,}){2,}$ | (?:^|//|@)your\.(?:domain|server|host|company|email)[.@]
  | (?i: ^\S*\bpath/to/your\S*$ | ^/?path/to/\w\S*$ ) | /YOUR(?:/[A-Z]+)+(?:/|$)
  | (?:^[A-W]{2}X{8}|/)X{8,}$
"""
#: What stands before an unquoted value: a setting's name, or a command's option.
_TAKES_VALUE = (
    r"(?:[\w\]\"']\s?=\s?|\w:\s+|\w>|^\s*(?:ENV|ARG)\s+\w+\s+|\s-(?!e |-env )[-\w]+\s+)"
    r"(?:Bearer |\w+://)?$"
)
_COMMENT_MARKS = ("#", "//", ";", "-- ", "<!--", "/*", "* ", "rem ", "REM ", "::")
_SPEAKS_TO_USER = r"/[^_]*$|https?://(?:docs|help|support)\.|.*your[A-Z]|[a-z]+(?:\.\w+)*\.your_"
_SCHEMES = ("Bearer", "Basic", "Token", "Bot", "token", "bearer")
_LONGEST_LINE = 600


class Placeholder(NamedTuple):
    """One that stands as a value, and not as a name or as a word in a text."""

    span: Span
    value: str
    context: Context
    #: What stands before and after it on its line.
    before: str
    after: str

    @property
    def callee(self) -> str:
        """The function or command that its line hands it to, if any."""
        opened, bracket, rest = self.before.rpartition("(")
        if bracket and ")" not in rest:
            return "".join(names_in(opened)[-1:])
        return "" if "=" in self.before else "".join(names_in(self.before.rpartition(":")[2])[:1])


@fact(Placeholder, where=lambda language: language.kind != "prose")
def placeholders(file: Facts) -> Iterator[Placeholder]:
    lowered = file.source.lower()
    cues = (*map(str.encode, _WORD_CUES), *(_BRACKET_CUES if b"<" in lowered else ()))
    for start, end in lines_with(lowered, file.lexicon.possible(cues, any_case=True)):
        if not re.compile(_WORTH_READING).search(lowered, start, end):
            continue
        for match in re.compile(_VALUE).finditer(file.source, start, end):
            group = "quoted" if match["quote"] else "bare"
            value, offset = match[group].decode(errors="replace"), match.start(group)
            before = file.source[start : match.start()].decode()
            is_blank = re.fullmatch(_BLANK, value) and re.search(_FOR_A_CREDENTIAL, before)
            if is_blank or _is_placeholder(value):
                span, after = file.span_at(*match.span()), file.source[match.end() : end].decode()
                found = Placeholder(span, value, context_at(file, offset), before, after)
                is_value = not after.startswith(":") if match["quote"] else _is_given(file, found)
                if is_value and not _is_text(file, found, offset):
                    yield found


def _is_given(file: Facts, word: Placeholder) -> bool:
    """Whether an unquoted word is given to a setting or a command, and is no variable's name."""
    if word.after.startswith(("=", "(")) or word.before.endswith(("{", "{!")):
        return False
    if file.language.family == "bash" and word.context is Context.CODE and "-" not in word.before:
        return "/" in word.value or "@" in word.value or word.before.endswith("=")
    if file.language.statements and word.context is Context.CODE and word.value.isidentifier():
        is_defined = file.source.find(word.value.encode(), 0, word.span.start) >= 0
        if is_defined or not (word.value.isupper() or word.value == "changeme"):
            return False
    is_last = not word.after.lstrip()[:1].isalnum()
    is_joined_to_option = word.value.startswith("-")
    return is_joined_to_option or (is_last and re.search(_TAKES_VALUE, word.before) is not None)


def _is_text(file: Facts, found: Placeholder, offset: int) -> bool:
    """Whether it is only mentioned: in a comment, a message, a page or some help."""
    if found.context is Context.COMMENT or has_word(found.value, "sentence_words"):
        return True
    if file.language.grammar is None:
        return found.before.lstrip().startswith(_COMMENT_MARKS) or " #" in found.before
    if (literal := literal_at(file, offset)) is None:
        return False
    is_code = file.language.kind == "code"
    if "\n" in literal.text:
        # A block in a data file holds a script or settings, unless it is Markdown or lists steps.
        return is_code or "`" in literal.text or " 1. " in literal.text
    is_command = not is_code and " -" in found.before
    return not is_command and literal.text.count(" ") - found.value.count(" ") > 2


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
    header, space, last = value.rpartition(" ")
    if space and value[0] != "<" and header.endswith((":", *_SCHEMES)):
        value = last
    value = re.sub(rf"{_INTERPOLATED}|\\+", "/", value)
    if "<" in value and value.partition("<")[0].count(" ") > 1:
        return False  # A command's usage.
    if re.search(_UNMISTAKABLE, value):
        return True
    if value.count(";") > 1:  # A connection string.
        return any(_is_placeholder(each.partition("=")[2]) for each in value.split(";"))
    if " " in value and value[:1] + value[-1:] not in ("<>", "[]"):
        # Unless it says where the value goes, this is a label or a heading.
        words = value.lower().split()
        is_slot = words[-1] == "me" or (words[-1] == "here" and "your" in words[:2])
        if words[0] == "enter" or not (is_slot or (value.isupper() and _names_a_secret(value))):
            return False
    if value[2:].startswith("YOUR_") and value.startswith("-"):
        value = value[2:]  # A password may be joined to its option.
    parts = re.split(r"[/:@?&=.;]", value.partition("#")[0])
    # In a route, a link to docs or a translation's key, "your" speaks to the user.
    if re.match(_SPEAKS_TO_USER, value):
        parts = [part for part in parts if _names_a_secret(part)]
    return any(map(_reads_as_placeholder, parts))


def _names_a_secret(text: str) -> bool:
    return has_word(text, "secrets")


def _reads_as_placeholder(part: str) -> bool:
    reading = Reading(re.sub(_RUN_TOGETHER, r"\1 ", " ".join(words_of(part))).split())
    return any(map(reading.has, lines_of("values", "placeholder")))
