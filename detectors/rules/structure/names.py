"""Names that say too little, or too much."""

import re
from collections.abc import Iterator

from detectors.constructs.cases import case_at
from detectors.facts import Facts
from detectors.facts.functions import Function
from detectors.facts.masked import code_of
from detectors.files.text import quote
from detectors.model import Category, Span, Tier
from detectors.phrases.terms import words_of
from detectors.rule import SOURCE_ONLY, Example, Hit, rule

_GENERIC = r"""(?xi)
    (?:do|process|handle|manage|perform)_?(?:the_?|some_?)?(?:something|stuff|things?|it|everything)\d*
  | (?:process|handle|manage|manipulate)_?(?:the_?)?data\d*
  | (?:do|perform)_?(?:action|operation|task)
  | (?:my|some|helper|util|utility|generic|temp|example|sample|main)
    _?(?:func|function|method|helper)\d*
  | (?:func|function|method|helper)_?\d+ | helper | stuff | (?:foo|baz|qux|foobar)\d*
"""
_JOINERS = frozenset({"and", "then"})
_SHORTEST_VERBOSE = 32
_ASSIGNED = (
    r"\n[ \t]*+(?:(?:const|let|var|val|local|class) )?\$?"
    rf"([A-Za-z]\w{{{_SHORTEST_VERBOSE},}}+)(?= ?(?::?=(?!=)|[:{{]\n))"
)


def _chosen_here(file: Facts) -> Iterator[Function]:
    """The functions whose names are their author's own choice, as an override's is not."""
    for function in file.all(Function):
        if function.name and not any("verride" in mark for mark in function.decorators):
            yield function


def _header(function: Function) -> Span:
    return Span(function.span.line, function.span.line)


@rule(
    id="generic-name",
    category=Category.GENERIC_FUNCTION_NAMES,
    tier=Tier.SIGNAL,
    requires=(Function,),
    roles=SOURCE_ONLY,
    summary="A function name that could belong to any function.",
    question="What does this function do, and could its name say so?",
    why="Every caller has to open the function to learn what it is for.",
    flags=[Example("a.js", "function processData(rows) {\n  return rows.flat();\n}\n", [1])],
    allows=[Example("a.py", "def bar(labels, values):\n    return draw(labels)\n")],
)
def generic_name(file: Facts) -> Iterator[Hit]:
    generic = re.compile(_GENERIC)
    for function in _chosen_here(file):
        is_local = function.parent is not None and "helper" in function.name
        if generic.fullmatch(function.name.strip("_")) and not is_local:
            message = f"The name {quote(function.name)} does not say what the function does."
            yield Hit(_header(function), message, key=function.name)


@rule(
    id="narrating-name",
    category=Category.HYPER_VERBOSE_IDENTIFIERS,
    tier=Tier.SIGNAL,
    requires=(Function,),
    roles=SOURCE_ONLY,
    summary="A name that lists the steps of its implementation.",
    question="Is this one job, and what would you call it?",
    why="A name that lists steps goes stale with them, and often marks several jobs in one place.",
    flags=[Example("a.py", "def load_and_validate_and_save_all_user_records():\n    run()\n", [1])],
    allows=[Example("a.py", "def compute_grpo_outcome_advantage():\n    run()\n")],
)
def narrating_name(file: Facts) -> Iterator[Hit]:
    names = {f.name: f.span for f in _chosen_here(file) if len(f.name) >= _SHORTEST_VERBOSE}
    # A pattern that opens with a line break is sought far faster than one that opens with `^`.
    for match in re.finditer(_ASSIGNED, f"\n{code_of(file)}"):
        names.setdefault(match[1], file.span_at(match.start(1) - 1, match.end(1) - 1))
    for name, span in names.items():
        words = [word for word in words_of(name) if word.isalpha()]
        joiners = sum(word in _JOINERS for word in words)
        is_verbose = len(words) >= (9, 8, 6)[min(joiners, 2)]
        if (
            is_verbose
            and not name.isupper()
            and words[0] != "test"
            and not case_at(file, span.start)
        ):
            message = f"The name {quote(name)} takes {len(words)} words."
            yield Hit(Span(span.line, span.line), message, key=name)
