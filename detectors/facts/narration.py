"""Short comments that tell what the next statement does, and how much they add to it."""

import re
from collections.abc import Iterator
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.facts.comments import Passage, comment_at
from detectors.facts.statements import Statement, StatementKind, statement_after
from detectors.phrases.tables import word_list
from detectors.phrases.terms import stem, term_list, terms_of, words_of

_MOST_WORDS = 12
_LONGEST_CODE = 300
_LEAD_IN = (
    r"(?ai)\s*(?:(?:step \d+\W|\d+[.)]"
    r"|(?:now|then|next|finally|first|and),?|here|we|this(?: line)?)\s+)*"
)
_PLAIN_WORDS = r"[A-Za-z][a-z]+\s[\w\s.,'`\"]+(?:\(\)\.?\s*)?"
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
        "initialize initialise init reset"
    ),
    r"^(?:if|unless|guard)\b.*(?:not |!|== 0|nil|null|None)": "missing exists no",
    r" > ": "greater larger more than positive",
    r" < ": "less smaller than negative",
    r" ===? ": "equal",
    r"\bnew\b|= (?:&?[A-Z]\w*[({]|make\(|\[\]|\{\})": "create instantiate",
    r"^(?:var|let|int|char|float|double|bool) [\w ]+;?$": "declare",
    r"^cd ": "change directory",
    r"^mkdir ": "create make directory",
    r"\blog(?:ger|ging)\.": "log",
    r"(?i)\b(?:del|delete|remove|pop|erase|unset|rm)\b": "delete remove",
    r"(?i)\b(?:await|sleep)\b": "wait pause second",
    r"\bbreak\b": "exit out loop",
    r"\b(?:str|int|float|String|parseInt|Atoi|Itoa|toString|to_[si])\b": "convert cast integer",
    r"(?i)(?:low|upp)er": "convert lowercase uppercase",
    r"\berr\b": "error",
    r"^(?:for|foreach|while)\b|\.(?:forEach|each)\b": "loop iterate over through go",
    r"^(?:if|unless|guard)\b": "check if whether",
    r"\b(?:raise|throw)\b": "raise throw error exception",
    r"\b(?:print\w*|Print\w*|puts|echo|console\.log|WriteLine)\b": "print log output console",
    r"\.(?:append|push|push_back|add|Add)\(|= append\(": "add append push",
    r"\b(?:len|length|size)\b": "length size",
    r"\b(?:None|null|nil)\b": "none null nil",
    r"\w\(": "call invoke",
    r"^(?:import|from|use|using|require)\b": "import",
}
_NO_ACTION = r"^[\w ,.]+:?=(?!=)|\"[^\"]*\"|'[^']*'"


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
    #: The first line of the code below, or the code beside it.
    code: str

    @property
    def surplus(self) -> int:
        """How many terms the code has beyond the comment's. With many, the comment sums it up."""
        extra = terms_of(self.code) - terms_of(self.passage.text) - term_list("keywords")
        return sum(len(term) > 1 for term in extra)


@fact(Narration, where=lambda language: "function" in language.captures)
def narrations(file: Facts) -> Iterator[Narration]:
    verbs, explaining = term_list("narrating_verbs"), word_list("explaining")
    for passage in file.all(Passage):
        span = passage.span
        if passage.is_doc or span.end_line - span.line > 1 or len(passage.words) > _MOST_WORDS:
            continue
        text = re.sub(_LEAD_IN, "", passage.text, count=1)
        if not (re.fullmatch(_PLAIN_WORDS, text) and (code := _code_of(file, passage))):
            continue
        words = words_of(text)
        is_order = (
            stem(words[0]) in verbs or f".{words[0]}" in code or f"{words[0]}(" in code.lower()
        )
        if is_order and len(words) > 1 and explaining.isdisjoint(words):
            yield Narration(passage, _echo(words, code), code)


def _code_of(file: Facts, comment: Passage) -> str:
    span = comment.span
    if comment.is_alone:
        return "".join(file.lines[span.end_line : span.end_line + 1]).strip()[:_LONGEST_CODE]
    line = file.lines[span.line - 1][:_LONGEST_CODE]
    code = line.rpartition(file.text_of(span).strip())[0].strip()
    return "" if code.endswith(",") else code


def _echo(words: list[str], code: str) -> Echo:
    spelled = terms_of(code)
    verb, *rest = map(stem, words)
    named = set(rest) - term_list("function_words")
    specific = named - term_list("generic_nouns")
    if named.isdisjoint(spelled) and not specific <= _syntax_of_terms().keys():
        return Echo.LITTLE
    added = [term for term in specific - spelled if not _is_in_syntax(term, code)]
    if added or not named:
        return Echo.MOST if 2 * len(added) <= len(named) else Echo.LITTLE
    # A verb in a message, or in the name that is assigned to, is not what the statement does.
    if verb in terms_of(re.sub(_NO_ACTION, "", code)) or _is_in_syntax(verb, code):
        return Echo.ALL
    return Echo.NEARLY_ALL if verb in term_list("loose_verbs") else Echo.MOST


def _is_in_syntax(term: str, code: str) -> bool:
    return any(re.search(syntax, code) for syntax in _syntax_of_terms().get(term, ()))


@cache
def _syntax_of_terms() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for syntax, words in _SAID_BY_SYNTAX.items():
        for term in terms_of(words):
            found.setdefault(term, []).append(syntax)
    return found


def narrated_statement(file: Facts, narration: Narration) -> Statement | None:
    """The statement right below, unless it is a definition, which such a comment documents."""
    last = comment_at(file, narration.passage.span.end - 1)
    statement = statement_after(file, last.span) if last else None
    if statement is None or statement.span.line != narration.passage.span.end_line + 1:
        return None
    return None if statement.kind is StatementKind.DEFINITION else statement
