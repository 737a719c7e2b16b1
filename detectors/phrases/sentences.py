"""Running text as sentences in a plain form, without what it only quotes."""

import re
from collections.abc import Iterator
from string import punctuation
from typing import NamedTuple

from detectors.phrases.tables import word_list

_IN_FULL = {
    "can't": "cannot",
    "won't": "will not",
    "let's": "let us",
    "n't": " not",
    "'ve ": " have ",
    "'re ": " are ",
    "'ll ": " will ",
    "'d ": " would ",
    "i'm": "i am",
    **{f"{word}'s": f"{word} is" for word in ("here", "that", "it", "what")},
}
#: Tells the apostrophes of these from the quotes of code.
_CONTRACTION = re.compile("'(?:(?<=[a-z]')[tsm]|(?:ve|re|ll|d) )")
_TO_SPACES = bytes.maketrans(punctuation.encode(), b" " * len(punctuation))

_QUOTATION = (
    r"``[^`]{1,400}``|`[^`]{1,400}`|\"[^\"]{1,400}\"|“[^“”]{1,400}”"
    r"|['‘](?<!\w.)(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,200}+['’](?!\w)"
)
#: A final mark and the `space` after it, or a line's end before what looks like a new start.
_BOUNDARY = (
    r"[.!?\n](?:(?<!\n)(?<!\.\.)(?<!e\.g\.|i\.e\.|etc\.)(?P<space>\s+)"
    r"|(?<=\n)(?=[ \t]*+(?:[A-Z\d*•\[-]|\.\.\.|todo)))"
)
_TOKEN = r"(\w+(?:\.\w+)*|\.\.\.|[!?])|[,;:()\[\]—–]|\s-+\s"
_MARKS = (("...", b"..."), ("!", b"!"), ("?", b"?"), ("`", b"qq"))
_MOST_TOKENS = 120
#: These start a quotation which lasts to the end of its paragraph.
_QUOTING_MARKS = (">", "$ ", "|")
_NESTED_COMMENT_MARKS = ("# ", "// ", "///")
_FENCES = ("```", "~~~")
_INTRODUCES_EXAMPLE = (
    r"\b(?:(?:eg|like|for instance|examples?|says?|saying"
    r"|phrases?|patterns?|preambles?|prefixes|openers?|repl(?:y|ies)|responses?|refusals?"
    r"|markers?|placeholders|matches|transcript|prompt|output)\b[^\n.:]{0,40}:\s"
    r"|e\.g\.|such as\b|(?:phrases|things|text|lines|comments|replies|responses) like\b)"
)


class Sentence(NamedTuple):
    line: int
    end_line: int
    text: str
    #: With each quotation as one meaningless word.
    said: str


def vocabulary(text: str) -> set[bytes]:
    """At least the ASCII words and marks among its tokens, and far cheaper to find."""
    text = _in_full(text)
    words = set(text.encode("ascii", "replace").translate(_TO_SPACES).split())
    for mark, token in _MARKS:
        if mark in text:
            words.add(token)
    return words


def tokens_of(sentence: str) -> list[str]:
    """Lower-case words in full, final marks, and a comma wherever a clause ends."""
    return [token or "," for token in re.findall(_TOKEN, _in_full(sentence))[:_MOST_TOKENS]]


def sentences(paragraph: str, line: int) -> Iterator[Sentence]:
    """The sentences that a paragraph says itself, up to where it starts to give examples."""
    said = re.sub(_QUOTATION, _mask, paragraph)
    may_give_example = any(map(said.__contains__, (":", ".g.", "uch as", " like")))
    if may_give_example and (example := re.search(_INTRODUCES_EXAMPLE, said.lower())):
        said = said[: example.end()]
    counted = 0
    for start, end in _sentence_ranges(said):
        line += paragraph.count("\n", counted, start)
        counted = start
        last = line + paragraph.count("\n", start, end)
        yield Sentence(line, last, paragraph[start:end], said[start:end])


def paragraphs(text: str, first_line: int) -> Iterator[tuple[int, str]]:
    """Runs of lines, leaving out code, doctests, tables and transcripts."""
    run: list[str] = []
    fence, is_quoting = "", False
    for number, line in enumerate([*text.split("\n"), ""], first_line):
        stripped = line.strip()
        if not stripped:
            is_quoting = False
        elif stripped[0] in "`~" and stripped[:3] in _FENCES and stripped.count("```") < 2:
            if stripped.startswith(fence):
                fence = "" if fence else stripped[: len(stripped) - len(stripped.lstrip("`~"))]
        elif is_quoting:
            continue
        elif stripped.startswith(_QUOTING_MARKS) or (":" in stripped and _has_speaker(stripped)):
            is_quoting = True
        elif not (fence or stripped.startswith(_NESTED_COMMENT_MARKS)):
            run.append(line)
            continue
        if run:
            yield number - len(run), "\n".join(run)
            run = []


def _has_speaker(line: str) -> bool:
    return line.partition(":")[0].strip("-* ").lower() in word_list("speakers")


def _sentence_ranges(paragraph: str) -> Iterator[tuple[int, int]]:
    start = 0
    for gap in re.finditer(_BOUNDARY, paragraph):
        end = gap.start("space" if gap["space"] else 0)
        last = paragraph[max(start, end - 12) : end].rstrip().rpartition(" ")[2]
        if not (last.endswith(",") or last in word_list("connecting")):
            yield start, end
            start = gap.end()
    if paragraph[start:].strip():
        yield start, len(paragraph.rstrip())


def _mask(quotation: re.Match[str]) -> str:
    """As long as the quotation, so that offsets still hold."""
    return " qq".ljust(len(quotation[0]))


def _in_full(text: str) -> str:
    text = text.lower() if text.isascii() else text.lower().replace("’", "'").replace("…", "...")
    if "'" in text and _CONTRACTION.search(text):
        for short, full in _IN_FULL.items():
            text = text.replace(short, full)
    return text
