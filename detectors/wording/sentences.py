"""Running text as sentences in a plain form, without what it only quotes."""

import re
from collections.abc import Iterator
from string import punctuation
from typing import NamedTuple

_CONTRACTION = re.compile(
    r"\b(?:can't|won't|let's|(?:here|that|it|what|there)'s)\b|(?:n't|'(?:ve|re|ll|d|m))\b"
)
_IN_FULL = {
    "can't": "cannot",
    "won't": "will not",
    "let's": "let us",
    "n't": " not",
    "'ve": " have",
    "'re": " are",
    "'ll": " will",
    "'d": " would",
    "'m": " am",
}
_TO_SPACES = bytes.maketrans(punctuation.encode(), b" " * len(punctuation))

_QUOTATION = re.compile(
    r"``[^`]{1,400}``|`[^`]{1,400}`|\"[^\"]{1,400}\"|“[^“”]{1,400}”"
    r"|(?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,200}+['’](?!\w)"
)
_BOUNDARY = re.compile(
    r"(?<=[.!?])(?<!\.\.)(?<!e\.g\.)(?<!i\.e\.)(?<!etc\.)\s+|\n(?=[ \t]*+(?:[A-Z\d*•\[-]|\.\.\.))"
)
#: A line that ends so goes on in the next, even if that opens with a capital.
_RUNS_ON = re.compile(r"(?:,|\b(?:an?|the|of|to|by|with|and|or|as|if|that|but|in|for|is))[ \t]*$")
_TOKEN = re.compile(r"(\w+(?:\.\w+)*|\.\.\.|[!?])|[,;:()\[\]—–]|\s-+\s")
_SPEAKER = r"(?:user|human|assistant|ai|bot|model|system|agent|llm|q|a|input|output|response|reply)"
#: A line that starts a quotation which lasts to the end of its paragraph.
_QUOTED_LINE = re.compile(rf"(?i)[ \t]*(?:>|\$ |\||(?:[-*] )?\**{_SPEAKER}\**:)")
_INTRODUCES_EXAMPLE = re.compile(
    r"(?i)\b(?:e\.g\.|eg|such as|like|for (?:example|instance)|examples?|says?|saying"
    r"|phrases?|patterns?|preambles?|prefixes|openers?|repl(?:y|ies)|responses?|refusals?"
    r"|markers?|placeholders|matches|transcript|prompt|output)\b[^\n.:]{0,40}:\s"
    r"|\be\.g\.|\b(?:such as|(?:phrases|things|text|lines|comments|replies|responses) like)\b"
)


class Sentence(NamedTuple):
    line: int
    end_line: int
    text: str
    #: Lower-case words in full, each followed by a space, or by a comma where a clause ends.
    plain: str
    first_word: str
    words: set[bytes]


def vocabulary(text: str) -> set[bytes]:
    """At least the ASCII words and marks that its plain sentences have, and far cheaper to find."""
    text = _in_full(text)
    words = set(text.encode("ascii", "replace").translate(_TO_SPACES).split())
    if "..." in text:
        words.add(b"...")
    if "!" in text:
        words.add(b"!")
    return words


def sentences(paragraph: str, line: int) -> Iterator[Sentence]:
    """The sentences that a paragraph says itself. Quotations in them read as the word "quoted"."""
    masked = _QUOTATION.sub(_mask, paragraph)
    may_give_example = any(map(masked.__contains__, (":", ".g.", "uch as", " like")))
    example = _INTRODUCES_EXAMPLE.search(masked) if may_give_example else None
    said = masked[: example.end()] if example else masked
    counted = 0
    for start, end in _sentence_ranges(said):
        line += paragraph.count("\n", counted, start)
        counted = start
        last = line + paragraph.count("\n", start, end)
        plain = _plain(said[start:end])
        first_word = plain.partition(" ")[0].partition(",")[0]
        yield Sentence(line, last, paragraph[start:end], plain, first_word, vocabulary(plain))


def paragraphs(text: str, first_line: int) -> Iterator[tuple[int, str]]:
    """Runs of lines, leaving out code, doctests, tables and transcripts."""
    run: list[str] = []
    fence, is_quoting = "", False
    for number, line in enumerate([*text.split("\n"), ""], first_line):
        stripped = line.strip()
        is_fence = stripped.startswith(("```", "~~~")) and stripped.count("```") < 2
        if is_fence and stripped.startswith(fence):
            fence = "" if fence else stripped[: len(stripped) - len(stripped.lstrip("`~"))]
        is_quoting = bool(stripped) and (is_quoting or bool(_QUOTED_LINE.match(line)))
        is_nested_comment = stripped.startswith(("# ", "// "))
        if stripped and not (fence or is_fence or is_quoting or is_nested_comment):
            run.append(line)
        elif run:
            yield number - len(run), "\n".join(run)
            run = []


def _sentence_ranges(paragraph: str) -> Iterator[tuple[int, int]]:
    start = 0
    for gap in _BOUNDARY.finditer(paragraph):
        if not _RUNS_ON.search(paragraph, max(start, gap.start() - 12), gap.start()):
            yield start, gap.start()
            start = gap.end()
    if paragraph[start:].strip():
        yield start, len(paragraph.rstrip())


def _mask(quotation: re.Match[str]) -> str:
    """As long as the quotation, so that offsets still hold."""
    return "\0" + " " * (len(quotation[0]) - 1)


def _plain(sentence: str) -> str:
    parts: list[str] = []
    for word in _TOKEN.findall(_in_full(sentence).replace("\0", " quoted ")):
        if word:
            parts += (word, " ")
        elif parts:
            parts[-1] = ","
    return "".join(parts)


def _in_full(text: str) -> str:
    text = text.lower() if text.isascii() else text.lower().replace("’", "'").replace("…", "...")
    if "'" not in text:
        return text
    return _CONTRACTION.sub(lambda short: _IN_FULL.get(short[0]) or f"{short[0][:-2]} is", text)
