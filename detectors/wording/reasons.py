"""Whether a comment says why."""

import re
from functools import cache

_DIRECTIVE = r"""(?ix)
    \bnoqa\b(?::\s?[a-z]+\d+(?:[,\s]+[a-z]+\d+)*)?
  | \b(?:type|pyright|ty|pyrefly|hunkwise):\s?ignore(?:\s?\[[^\]\[]*\])?
  | \b(?:pylint|mypy|ruff|flake8|pragma|fmt|isort|rubocop|swiftlint|phpcs|shellcheck|lint)
    :?\s?(?:no\s\w+|[\w-]+(?:[=\s][\w/.-]+(?:,\s?[\w/.-]+)*)?)
  | \b(?:es|ts|ox|style)lint-(?:dis|en)able[\w-]*(?:\s[@\w][\w/@-]*(?:,\s?[\w/@-]+)*)?
  | \b(?:biome|deno-lint|prettier)-ignore[\w-]*(?:\s[\w/-]+)?
  | @(?:ts|phpstan|psalm)-[\w-]+ | \b(?:istanbul|c8|v8)\signore(?:\s\w+)?
  | \bno(?:lint\w*|sec|sonar|pmd|inspection\s\w+)\b(?::[\w,-]+|\([^()]*\)|\s[bg]\d+)?
"""
_REFERENCE = r"https?://|#\d|\b[A-Z]{2,10}-\d"
_POSTPONED = r"(?i)\W*(?:todo|fixme|xxx|tbd)\b"
_CAUSAL = frozenset({"because", "since", "until", "once", "when", "after", "otherwise", "so"})
#: These say that something is ignored or switched off, and nothing of why.
_EMPTY_WORDS = """
    a all an and any anything are be blank block body case catch caught check checks continue
    disable disabled do e empty err error errors ex except exception exceptions fail fails failure
    failures file fix fixme for gracefully handle handled handler handling here ignore ignored
    ignoring is it just later left line lint linter move no noop nop nothing now on op out pass
    quietly silence silent silently simply skip skipped skipping suppress suppressed swallow
    swallowed temp temporarily temporary test tests that the them these this to todo warning warnings
"""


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
    return not words <= _empty_words()


@cache
def _empty_words() -> frozenset[str]:
    return frozenset(_EMPTY_WORDS.split())
