"""Documentation that was filled in from a template."""

import re
from collections.abc import Iterator
from functools import cache

from detectors.facts import Facts
from detectors.facts.comments import Passage
from detectors.facts.functions import symbol_at
from detectors.model import Category, Context, Tier
from detectors.phrases.tables import word_list
from detectors.phrases.terms import stem, terms_of, words_of
from detectors.rule import SOURCE_AND_TESTS, Example, Hit, rule

_CUES = frozenset([b"param", b"args", b"arguments", b"parameters"])
_SECTIONS = "Args Arguments Parameters Return Returns Yields Raises Throws Errors"
_HEADINGS = frozenset(
    f"{mark}{name}{colon}"
    for mark in ("", "# ")
    for name in _SECTIONS.split()
    for colon in ("", ":")
)
#: Each form of entry, with the name and type that it is about, and what it says of them.
_TAGGED = (
    r"[@\\]param(?:\[\w+\])? +(?P<about>(?:\{[^}]*\} +|\S+ +(?=\$))?\S+)(?P<says>.*)",
    r"[@\\](?:returns?|throws)\b(?P<about> *\{[^}]*\}|)(?P<says>.*)",
    r":(?:param|returns?|raises)\b(?P<about>[^:]*):(?P<says>.*)",
    r"<(?:param name=\"(?P<about>\w+)\"|returns)>(?P<says>[^<]*)",
    r"- (?:Parameter (?P<about>\w+)|Returns):(?P<says>.*)",
)
_LISTED = r"(?:[*-] )?(?P<about>[`*\w.\[\], |]{1,60}?(?: \([^()]*\))?) ?(?::| -)(?P<says>.*)"
_FEWEST_ENTRIES = 2


@rule(
    id="template-docstring",
    category=Category.DOCSTRING_BLOCK_STRUCTURE,
    tier=Tier.SIGNAL,
    fault="comment",
    requires=(Passage,),
    where=lambda language: language.kind == "code",
    roles=SOURCE_AND_TESTS,
    summary="A doc comment whose parameter and return sections only repeat the signature.",
    question="What should a caller know that the signature does not say: units, limits, failures?",
    why="It looks like documentation and tells nothing, yet it must change with every signature.",
    flags=[
        Example(
            "a.js",
            "/**\n * @param user The user.\n * @returns The result.\n */\nfunction save(user) {}\n",
            [1],
        )
    ],
    allows=[
        Example(
            "a.js",
            "/**\n * @param t In seconds.\n * @returns The result.\n */\nfunction wait(t) {}\n",
        )
    ],
)
def template_docstring(file: Facts) -> Iterator[Hit]:
    for passage in file.all(Passage):
        if not passage.is_doc or passage.words.isdisjoint(_CUES):
            continue
        span = passage.span
        name = symbol_at(file, span.line) or symbol_at(file, span.end_line + 1)
        worded = _count_empty_entries(passage.text, terms_of(name))
        if worded >= _FEWEST_ENTRIES:
            message = f"All {worded} entries of this doc comment only repeat the signature."
            yield Hit(span, message, Context.COMMENT, key=name)


def _count_empty_entries(text: str, known: set[str]) -> int:
    """How many entries have words that add nothing; 0 as soon as one of them informs.

    An entry of one word or none is there for its type, and is not counted.
    """
    count = 0
    for about, says in _entries(text):
        known |= terms_of(about)
        said = set(words_of(says))
        if not known.issuperset(map(stem, said - _filler())):
            return 0
        count += sum(word[0].isalnum() for word in says.split()) > 1
    return count


@cache
def _filler() -> frozenset[str]:
    return word_list("function_words") | word_list("generic_nouns") | word_list("template_filler")


def _entries(text: str) -> Iterator[tuple[str, str]]:
    """What each line of the sections is about, and what it says."""
    is_open = False
    for line in text.split("\n"):
        line = line.strip()[:300]
        tagged = line.startswith(("@", "\\", ":", "<", "-")) and _tagged_entry(line)
        if tagged or line in _HEADINGS:
            is_open = True
            if tagged:
                yield tagged["about"] or "", tagged["says"]
        elif is_open and not line.startswith((":type", ":rtype")):
            listed = re.match(_LISTED, line)
            yield (listed["about"], listed["says"]) if listed else ("", line)


def _tagged_entry(line: str) -> re.Match[str] | None:
    return next(filter(None, (form.match(line) for form in _tagged_forms())), None)


@cache
def _tagged_forms() -> list[re.Pattern[str]]:
    return [re.compile(form) for form in _TAGGED]
