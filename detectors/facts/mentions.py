"""The sentences of a file's comments, or of its prose, that are of a known kind of phrase."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.facts.comments import Passage, has_comments
from detectors.files.paths import PathKind, is_kind
from detectors.model import Fix, Span
from detectors.phrases.phrasebook import Kind, phrasebook
from detectors.phrases.sentences import Sentence, paragraphs, sentences, vocabulary

_AT_HOME_IN_DOCS = {Kind.ADVICE, Kind.WORDY, Kind.SELF_REFERENCE}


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
    if is_kind(file.path, PathKind.FIXTURE):
        return
    if file.language.kind == "prose":
        yield from _in_document(file)
        return
    book = phrasebook()
    in_plain, in_docs = book.of_kinds(Kind), book.of_kinds(set(Kind) - _AT_HOME_IN_DOCS)
    for passage in file.all(Passage):
        possible = book.might_be_in(passage.words, in_docs if passage.is_doc else in_plain)
        if possible and (passage.is_alone or not _labels_a_string(file, passage)):
            yield from _in_passage(file, passage, possible)


def mentions_of(file: Facts, *kinds: Kind) -> Iterator[Mention]:
    return (mention for mention in file.all(Mention) if mention.kind in kinds)


def _in_document(file: Facts) -> Iterator[Mention]:
    """A document may present code anywhere but in its first sentence, where a reply opens."""
    if not file.lines:
        return
    # Indented blocks hold code or quotations.
    text = re.sub(r"\n(?: {3}|\t)(?![ \t]*(?:```|~~~)).*", "\n", file.text)
    book, span = phrasebook(), file.span_of_lines(1, len(file.lines))
    whole = Passage(span, text, is_doc=False, is_alone=True, is_linewise=True, words=set())
    found = list(_in_passage(file, whole, book.of_kinds([Kind.REPLY])))
    if file.lines[0].endswith(":") and not (found and found[0].span.line == 1):
        opening = whole._replace(text=file.lines[0].partition(". ")[0])
        yield from _in_passage(file, opening, book.of_kinds([Kind.HANDOVER]))
    yield from found


def _in_passage(file: Facts, passage: Passage, phrases: int) -> Iterator[Mention]:
    for offset, paragraph, kinds in _kinds_in(passage.text, phrases):
        said = list(sentences(paragraph, passage.span.line + offset))
        yield from _grouped(file, passage, said, kinds)


@lru_cache(maxsize=64)
def _kinds_in(text: str, phrases: int) -> list[tuple[int, str, list[Kind | None]]]:
    """The paragraphs in which a sentence has a kind. Licence headers make the same texts recur."""
    book, found = phrasebook(), []
    for offset, paragraph in paragraphs(text, 0):
        if paragraph == text or book.might_be_in(vocabulary(paragraph), phrases):
            kinds = [book.kind_of(sentence.said, phrases) for sentence in sentences(paragraph, 0)]
            if any(kinds):
                found.append((offset, paragraph, kinds))
    return found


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
    line = file.lines[comment.span.line - 1].lstrip().removeprefix("re.compile").lstrip("(r")
    return line.startswith(('"', "'", "`", "/"))
