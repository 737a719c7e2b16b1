"""The sentences of a file's comments, or of its prose, that are of a known kind of phrase."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.facts.comments import Passage, has_comments, plain_passage
from detectors.model import Fix, Span
from detectors.wording.phrasebook import Kind, Phrase, candidates
from detectors.wording.sentences import Sentence, paragraphs, sentences, vocabulary

_FIXTURES = re.compile(r"(?i)(?:fixtures?_*|test[-_]?data|snapshots?_*|golden|corpus)/")


class Mention(NamedTuple):
    """Sentences of one kind in one paragraph."""

    kind: Kind
    span: Span
    text: str
    passage: Passage
    #: Deletes it, if it has its lines to itself.
    fix: Fix | None


@fact(Mention, where=lambda language: has_comments(language) or language.kind == "prose")
def mentions(file: Facts) -> Iterator[Mention]:
    if is_fixture(file):
        return
    for passage in _prose(file) if file.language.kind == "prose" else file.all(Passage):
        if passage.is_alone or not _labels_a_string(file, passage):
            yield from mentions_in(file, passage)


def mentions_of(file: Facts, *kinds: Kind) -> Iterator[Mention]:
    return (mention for mention in file.all(Mention) if mention.kind in kinds)


def is_fixture(file: Facts) -> bool:
    return _FIXTURES.search(file.path) is not None


def mentions_in(file: Facts, passage: Passage) -> Iterator[Mention]:
    possible = candidates(passage.words)
    if file.language.kind == "prose":
        possible = [phrase for phrase in possible if phrase.kind is Kind.REPLY]
    if not possible:
        return
    for line, paragraph in paragraphs(passage.text, passage.span.line):
        words = passage.words if paragraph == passage.text else vocabulary(paragraph)
        fitting = tuple(phrase for phrase in possible if phrase.fits(words))
        if fitting and (kinds := _kinds_in(paragraph, fitting)):
            yield from _grouped(file, passage, list(sentences(paragraph, line)), kinds)


@lru_cache(maxsize=256)
def _kinds_in(paragraph: str, phrases: tuple[Phrase, ...]) -> list[Kind | None]:
    """Each sentence's kind, if any has one. Licence headers make the same paragraphs recur."""
    kinds = [
        next((phrase.kind for phrase in phrases if phrase.is_in(sentence)), None)
        for sentence in sentences(paragraph, 1)
    ]
    return kinds if any(kinds) else []


def _grouped(
    file: Facts, passage: Passage, said: list[Sentence], kinds: list[Kind | None]
) -> Iterator[Mention]:
    shared = {s.line for s, kind in zip(said, kinds, strict=True) if kind is None}
    shared |= {s.end_line for s, kind in zip(said, kinds, strict=True) if kind is None}
    for kind, pairs in groupby(zip(kinds, said, strict=True), key=lambda pair: pair[0]):
        if kind is not None:
            run = [sentence for _, sentence in pairs]
            line, end_line = run[0].line, run[-1].end_line
            text = " ".join(" ".join(sentence.text for sentence in run).split())
            fix = passage.deletion(line, end_line) if shared.isdisjoint((line, end_line)) else None
            yield Mention(kind, file.span_of_lines(line, end_line), text, passage, fix)


def _labels_a_string(file: Facts, comment: Passage) -> bool:
    """Whether a trailing comment stands beside a bare string, as in a list of patterns."""
    line = file.lines[comment.span.line - 1].lstrip()
    return re.match(r"(?:\(|re\.compile\()?(?:r?[\"'`]|/[^/*])", line) is not None


def _prose(file: Facts) -> Iterator[Passage]:
    """A document without its indented blocks, which hold code or quotations."""
    if file.lines:
        text = re.sub(r"(?m)^(?: {3}|\t)(?![ \t]*(?:```|~~~)).*", "", file.text)
        yield plain_passage(file.span_of_lines(1, len(file.lines)), text)
