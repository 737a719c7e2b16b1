"""Whether a comment says why."""

import re

from detectors.phrases.tables import word_list
from detectors.phrases.terms import words_of

_DIRECTIVE = r"""(?aix)
    \bnoqa\b(?::\s?[a-z]+\d+(?:[,\s]+[a-z]+\d+)*)?
  | \b(?:type|pyright|ty|pyrefly|hunkwise):\s?ignore(?:\s?\[[^\]\[]*\])?
  | \b(?:pylint|mypy|ruff|flake8|pragma|fmt|isort|rubocop|swiftlint|phpcs|shellcheck|lint)
    :?\s?(?:no\s\w+|[\w-]+(?:[=\s][\w/.-]+(?:,\s?[\w/.-]+)*)?)
  | \b(?:es|ts|ox|style)lint-(?:dis|en)able[\w-]*(?:\s[@\w][\w/@-]*(?:,\s?[\w/@-]+)*)?
  | \b(?:biome|deno-lint|prettier)-ignore[\w-]*(?:\s[\w/-]+)?
  | @(?:ts|phpstan|psalm)-[\w-]+ | \b(?:istanbul|c8|v8)\signore(?:\s\w+)?
  | \bno(?:lint\w*|sec|sonar|pmd|inspection\s\w+)\b(?::[\w,-]+|\([^()]*\)|\s[bg]\d+)?
"""
_LONGEST_NARRATION = 6
_REFERENCE = r"https?://|#\d|\b[A-Z]{2,10}-\d"
_POSTPONED = ("todo", "fixme", "xxx", "tbd")
_CAUSAL = frozenset({"because", "since", "until", "once", "when", "after", "otherwise", "so"})


def gives_reason(comment: str) -> bool:
    """Whether a comment, with or without its markers, explains anything.

    A tool's directive, a TODO that names no ticket or condition, "ignore errors" and
    "something went wrong" do not.
    """
    if cites_ticket(comment):
        return True
    words = re.findall(r"[^\W\d_]+", re.sub(_DIRECTIVE, " ", comment).lower())
    if words and words[0] in _POSTPONED:
        return not _CAUSAL.isdisjoint(words)
    return not word_list("dismissive").issuperset(words)


def cites_ticket(comment: str) -> bool:
    """Whether a comment has an address, or the number of an issue."""
    return re.search(_REFERENCE, comment) is not None


def is_narration(comment: str) -> bool:
    """Whether a comment only says, in a few words, what the code does next."""
    words = words_of(comment)
    is_order = 0 < len(words) <= _LONGEST_NARRATION and words[0] in word_list("narrating_verbs")
    return is_order and word_list("explaining").isdisjoint(words)
