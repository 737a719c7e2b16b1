"""Comments whose words say little."""

from collections.abc import Iterator
from functools import cache

from detectors.facts import Facts
from detectors.facts.comments import Passage
from detectors.facts.mentions import Mention, mentions_of
from detectors.files.text import quote
from detectors.languages import Language
from detectors.model import Category, Context, Span, Tier
from detectors.phrases.phrasebook import Kind
from detectors.phrases.sentences import Sentence, paragraphs, sentences, tokens_of, vocabulary
from detectors.phrases.tables import word_list
from detectors.phrases.terms import words_of
from detectors.rule import SOURCE_AND_TESTS, Example, Hit, rule

_WORDS_PER_INFLATED_WORD = 6
#: The words of each term, under the longest of them, and how much it weighs.
_Terms = dict[bytes, list[tuple[list[bytes], int]]]
_ENOUGH_WEIGHT = 2
_DENIALS = ("not", "never", "no", "todo", "until", "before", "if", "for-a")


def _is_not_prose(language: Language) -> bool:
    return language.kind != "prose"


def _is_whole_comment(mention: Mention) -> bool:
    words = len(mention.text.split())
    return len(mention.passage.text.split(maxsplit=words)) <= words


@rule(
    id="vague-todo",
    category=Category.TODO_PADDING,
    tier=Tier.SIGNAL,
    fault="comment",
    requires=(Mention,),
    where=_is_not_prose,
    roles=SOURCE_AND_TESTS,
    summary="A generic TODO with no owner, ticket or specifics.",
    question="What exactly is left to do here, and should it be done before this merges?",
    why="Nobody can act on it or tell when it is done, so it stays for good.",
    flags=[Example("a.py", "# TODO: add proper error handling\nrun()\n", [1])],
    allows=[
        Example("a.py", "# TODO: retry when the server answers 429\nrun()\n"),
        Example("a.py", "# TODO(maria): add tests\nrun()\n"),
    ],
)
def vague_todo(file: Facts) -> Iterator[Hit]:
    for mention in mentions_of(file, Kind.VAGUE_TODO):
        if not _has_specifics(mention):
            message = f"{quote(mention.text)} names no owner, ticket or specifics."
            yield Hit(mention.span, message, Context.COMMENT)


def _has_specifics(todo: Mention) -> bool:
    """Whether the comment goes on after the TODO with anything but another TODO."""
    first, last = todo.passage.span.line, todo.span.end_line
    own, *below = map(words_of, todo.passage.text.split("\n")[last - first :])
    if own[-1:] != words_of(todo.text)[-1:]:
        return True
    return bool(below and below[0]) and below[0][0] not in ("todo", "fixme")


@rule(
    id="self-describing-comment",
    category=Category.SELF_REFERENTIAL_COMMENTS,
    tier=Tier.SIGNAL,
    fault="comment",
    requires=(Mention,),
    where=_is_not_prose,
    roles=SOURCE_AND_TESTS,
    summary='A plain comment that only announces its code: "This function handles…".',
    question="Does this tell a reader anything that the name does not?",
    why="The name and signature already say what a thing is. A comment is for what they cannot.",
    flags=[Example("a.js", "// This function handles the login.\nfunction login() {}\n", [1])],
    allows=[Example("a.js", "/** This function handles expired tokens. */\nfunction login() {}\n")],
)
def self_describing_comment(file: Facts) -> Iterator[Hit]:
    for mention in mentions_of(file, Kind.SELF_REFERENCE):
        explains = not word_list("explaining").isdisjoint(mention.text.lower().split())
        if not explains and _is_whole_comment(mention):
            message = f"The comment {quote(mention.text)} only announces the code."
            yield Hit(mention.span, message, Context.COMMENT)


@rule(
    id="wordy-comment",
    category=Category.VERBOSITY_INDICATORS,
    tier=Tier.SIGNAL,
    fault="comment",
    requires=(Mention,),
    where=_is_not_prose,
    roles=SOURCE_AND_TESTS,
    summary='A comment with a long lead-in: "The following code block is used to…".',
    question="Could this be said in fewer words, or left to the code?",
    why="The reader has to get through the lead-in to learn whether there is a point.",
    flags=[Example("a.py", "# The following line is used to start it.\nstart()\n", [1])],
    allows=[Example("a.py", "# The following line must run before any import.\nstart()\n")],
)
def wordy_comment(file: Facts) -> Iterator[Hit]:
    for mention in mentions_of(file, Kind.WORDY):
        message = f"The comment {quote(mention.text)} takes many words to begin."
        yield Hit(mention.span, message, Context.COMMENT)


@rule(
    id="inflated-words",
    category=Category.AI_SLOP_VOCABULARY,
    tier=Tier.SIGNAL,
    fault="comment",
    requires=(Passage,),
    summary="Several inflated words in one sentence of a comment.",
    question="What does the code do, in plain words?",
    why="Such words praise the code and say nothing that a reader could check.",
    flags=[Example("a.py", "# Leverages a robust cache for seamless reads.\nCACHE = {}\n", [1])],
    allows=[Example("a.py", "# The median is robust to outliers.\nAVERAGE = median\n")],
)
def inflated_words(file: Facts) -> Iterator[Hit]:
    for sentence in _sentences_with(file, _terms(weak="inflated")):
        words = [token for token in tokens_of(sentence.said) if token.isalnum()]
        found = sorted(word_list("inflated").intersection(words))
        if len(found) > 2 or (len(found) == 2 and len(words) <= 2 * _WORDS_PER_INFLATED_WORD):
            message = f"The comment leans on {', '.join(map(quote, found))}."
            yield Hit(Span(sentence.line, sentence.end_line), message, Context.COMMENT)


@rule(
    id="self-praise",
    category=Category.META_VOCABULARY,
    tier=Tier.SIGNAL,
    fault="comment",
    requires=(Passage,),
    summary='A comment that advertises its code: "production-ready", "enterprise-grade".',
    question="What backs this claim, and does a reader of the code need it?",
    why="A claim of quality is no evidence of it, and it invites a lighter review.",
    flags=[Example("a.py", "# A battle-tested, blazing fast parser.\nPARSER = None\n", [1])],
    allows=[Example("a.py", "# Not production-ready: it keeps every row in memory.\nROWS = []\n")],
)
def self_praise(file: Facts) -> Iterator[Hit]:
    for sentence in _sentences_with(file, _terms(weak="buzzwords", strong="boasts")):
        text = f"-{'-'.join(tokens_of(sentence.said))}-"
        boasts = [term for term in word_list("boasts") if f"-{term}-" in text]
        found = boasts + [term for term in word_list("buzzwords") if f"-{term}-" in text]
        is_denied = any(f"-{word}-" in text for word in _DENIALS)
        if (boasts or len(found) > 1) and not is_denied:
            message = f"The comment calls its code {', '.join(map(quote, sorted(found)))}."
            yield Hit(Span(sentence.line, sentence.end_line), message, Context.COMMENT)


def _sentences_with(file: Facts, terms: _Terms) -> Iterator[Sentence]:
    """The sentences of those paragraphs that have the words for enough of the terms."""
    for passage in file.all(Passage):
        if not terms.keys().isdisjoint(passage.words) and _has_enough(passage.words, terms):
            for line, paragraph in paragraphs(passage.text, passage.span.line):
                if _has_enough(vocabulary(paragraph), terms):
                    yield from sentences(paragraph, line)


def _has_enough(words: set[bytes], terms: _Terms) -> bool:
    begun = (term for word in terms.keys() & words for term in terms[word])
    return sum(weight for parts, weight in begun if words.issuperset(parts)) >= _ENOUGH_WEIGHT


@cache
def _terms(weak: str, strong: str | None = None) -> _Terms:
    """The terms of two word lists. A strong one is enough by itself."""
    weights = dict.fromkeys(word_list(weak), 1)
    if strong:
        weights |= dict.fromkeys(word_list(strong), _ENOUGH_WEIGHT)
    terms: _Terms = {}
    for term, weight in weights.items():
        parts = term.encode().split(b"-")
        terms.setdefault(max(parts, key=len), []).append((parts, weight))
    return terms
