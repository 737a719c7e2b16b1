"""Short comments that tell what the next statement does, and how much they add to it."""

import re
from collections.abc import Iterator
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.facts.comments import Passage, comment_at
from detectors.facts.statements import Statement, StatementKind, statement_after
from detectors.wording.phrasebook import word_list
from detectors.wording.terms import stem, term_list, terms_of, words_of

_MOST_WORDS = 12
_LEAD_IN = re.compile(r"(?i)\s*(?:(?:step \d+\W|\d+[.)]|now,?|then,?|next,?|finally,?|we)\s+)*")
_PLAIN_WORDS = re.compile(r"[A-Za-z][a-z]+\s[\w\s.,'`\"]+(?:\(\)\.?\s*)?")
#: The words that syntax says without spelling them out.
_SAID_BY_SYNTAX = {
    r"\+\+|\+=|\+ 1\b": "increment increase add 1",
    r"--|-=|- 1\b": "decrement decrease subtract 1",
    r" \+ ": "add sum plus together",
    r" - ": "subtract minus difference",
    r" \*=? ": "multiply times product",
    r" //?=? ": "divide",
    r"[^=!<>+-]=[^=]": "set assign",
    r"= ?(?:0|0\.0|\[\]|\{\}|\"\"|''|(?i:none|null|nil|false|true));?$": (
        "initialize initialise init reset declare define create empty"
    ),
    r"^if\b.*(?:not |!|== 0)": "empty",
    r"\bnew\b": "create instantiate",
    r"^(?:for|foreach|while)\b|\.(?:forEach|each)\b": "loop iterate over through go",
    r"^(?:if|unless|guard)\b": "check whether",
    r"\b(?:raise|throw)\b": "raise throw error exception",
    r"\b(?:print\w*|Print\w*|puts|echo|console\.log|WriteLine)\b": "print log output console",
    r"\.(?:append|push|push_back|add|Add)\(|= append\(": "add append push",
    r"\b(?:len|length|size)\b": "length size",
    r"\b(?:None|null|nil)\b": "none null nil",
    r"\w\(": "call invoke",
    r"^(?:import|from|use|using|require)\b": "import",
}
_SAID_BY_SHAPE = terms_of("if empty")
#: Any statement might be said to do these.
_LOOSE_VERBS = frozenset(
    [
        "build",
        "calculate",
        "compute",
        "construct",
        "create",
        "declare",
        "define",
        "determine",
        "execute",
        "extract",
        "fetch",
        "get",
        "grab",
        "init",
        "initialise",
        "initialize",
        "instantiate",
        "make",
        "obtain",
        "perform",
        "retrieve",
        "run",
        "set",
        "setup",
        "store",
    ]
)


class Echo(IntEnum):
    """How much of a comment is in the statement below it."""

    LITTLE = auto()
    MOST = auto()
    #: All but a verb that fits any statement.
    NEARLY_ALL = auto()
    ALL = auto()


class Narration(NamedTuple):
    passage: Passage
    echo: Echo
    #: The first line of the code below.
    code: str


@fact(Narration, where=lambda language: "function" in language.captures)
def narrations(file: Facts) -> Iterator[Narration]:
    verbs, explaining = term_list("narrating_verbs"), word_list("explaining")
    for passage in file.all(Passage):
        span = passage.span
        is_short = span.end_line - span.line < 2 and span.end_line < len(file.lines)
        if passage.is_doc or not (is_short and passage.is_alone):
            continue
        if len(passage.words) > _MOST_WORDS:
            continue
        text = _LEAD_IN.sub("", passage.text, count=1)
        if not _PLAIN_WORDS.fullmatch(text):
            continue
        words, code = words_of(text), file.lines[span.end_line].strip()
        is_order = stem(words[0]) in verbs or f"{words[0]}(" in code
        if is_order and len(words) > 1 and code and explaining.isdisjoint(words):
            yield Narration(passage, _echo(words, code[:300]), code)


def _echo(words: list[str], code: str) -> Echo:
    spelled = terms_of(code)
    verb, *rest = map(stem, words)
    named = set(rest) - term_list("function_words")
    if named.isdisjoint(spelled) and named - term_list("generic_nouns") - _SAID_BY_SHAPE:
        return Echo.LITTLE
    said = spelled.union(*(terms for syntax, terms in _syntax_terms() if syntax.search(code)))
    added = named - said - term_list("generic_nouns")
    if added or not named:
        return Echo.MOST if 2 * len(added) <= len(named) else Echo.LITTLE
    if verb in said:
        return Echo.ALL
    return Echo.NEARLY_ALL if words[0] in _LOOSE_VERBS else Echo.MOST


@cache
def _syntax_terms() -> list[tuple[re.Pattern[str], set[str]]]:
    return [(re.compile(syntax), terms_of(words)) for syntax, words in _SAID_BY_SYNTAX.items()]


def narrated_statement(file: Facts, narration: Narration) -> Statement | None:
    """The statement right below, unless it is a definition, which such a comment documents."""
    last = comment_at(file, narration.passage.span.end - 1)
    statement = statement_after(file, last.span) if last else None
    if statement is None or statement.span.line != narration.passage.span.end_line + 1:
        return None
    return None if statement.kind is StatementKind.DEFINITION else statement
