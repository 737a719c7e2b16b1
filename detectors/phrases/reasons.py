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
_POSTPONED = r"(?i)\W*(?:todo|fixme|xxx|tbd)\b"
_CAUSAL = frozenset({"because", "since", "until", "once", "when", "after", "otherwise", "so"})


def gives_reason(comment: str) -> bool:
    """Whether a comment, with or without its markers, explains anything.

    A tool's directive, a TODO that names no ticket or condition, and "ignore errors" do not.
    """
    if re.search(_REFERENCE, comment):
        return True
    prose = re.sub(_DIRECTIVE, " ", comment)
    words = set(re.findall(r"[^\W\d_]+", prose.lower()))
    if re.match(_POSTPONED, prose):
        return not words.isdisjoint(_CAUSAL)
    return not words <= word_list("dismissive")


def is_narration(comment: str) -> bool:
    """Whether a comment only says, in a few words, what the code does next."""
    words = words_of(comment)
    is_order = 0 < len(words) <= _LONGEST_NARRATION and words[0] in word_list("narrating_verbs")
    return is_order and word_list("explaining").isdisjoint(words)
