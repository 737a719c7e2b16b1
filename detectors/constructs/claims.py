"""What an assertion claims, in one form for every framework.

`assert a == b`, `assertEquals(a, b)` and `expect(a).toBe(b)` all claim `EQUAL` of `a` and `b`.
"""

import re
from enum import StrEnum, auto
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from detectors.constructs.calls import (
    Argument,
    Link,
    chain_around,
    chain_of,
    is_call_or_member,
    text_of,
)
from detectors.constructs.frameworks import names
from detectors.facts.statements import parts_of, unwrapped
from detectors.phrases.terms import words_of
from detectors.syntax.parse import Syntax


class Check(StrEnum):
    TRUE = auto()
    EQUAL = auto()
    NULL = auto()
    EMPTY = auto()
    GREATER = auto()
    AT_LEAST = auto()
    TYPE = auto()
    CALLED = auto()
    #: Something about the subject is exactly so, such as its length or the calls made to it.
    EXACTLY = auto()
    FAIL = auto()
    #: It lacks its matcher, or the call of it, and so checks nothing.
    NOTHING = auto()
    OTHER = auto()


class Claim(NamedTuple):
    check: Check
    #: As written. Frameworks disagree on whether the expected value comes first.
    operands: tuple[str, ...] = ()
    is_negated: bool = False


_EQUALS = ("==", "===", "=", "is", "-eq", "shouldBe", "shouldEqual", "mustBe")
#: Each operator's check, and whether it negates that.
_OPERATORS = {
    **dict.fromkeys(_EQUALS, (Check.EQUAL, False)),
    **dict.fromkeys(("!=", "!==", "~=", "is not", "-ne"), (Check.EQUAL, True)),
    ">": (Check.GREATER, False),
    "<=": (Check.GREATER, True),
    ">=": (Check.AT_LEAST, False),
    "<": (Check.AT_LEAST, True),
    "instanceof": (Check.TYPE, False),
}
_EITHER, _BOTH = ("or", "||"), ("and", "&&")
_NULLS = ("None", "null", "nil", "undefined", "NULL", "nullptr")
#: Rust asks a value whether it is there. For each ending, whether it says so.
_ASKS = {".is_ok()": True, ".is_some()": True, ".is_err()": False, ".is_none()": False}
#: These take a matcher as their last argument: `expect(a).to eq(3)`, `assertThat(a, is(3))`.
_TAKE_MATCHER = {"to": 1, "not_to": 1, "to_not": 1, "should": 1, "That": 2, "assertThat": 2}
#: Where a third argument, the message, stands among those of Hamcrest and of NUnit.
_MESSAGE_AT = {"assertThat": 0, "That": 2}
#: A string, alone or with more joined to it, a formatted one, or a function that supplies one.
_MESSAGE = r'(?s)s?"(?:[^"\\]|\\.)*+"(?:\s*+\+.*|\.formatted\(.*)?|String\.format\(.*|\(\) ?->.*'
_OF_ONE_VALUE = (Check.TRUE, Check.NULL, Check.EMPTY)
_FOLLOW_SUBJECT = ("should", "must", "wont", "assert_called", "assert_not_called")


def claims_at(syntax: Syntax, offset: int) -> list[Claim]:
    """The claims of the assertion whose word starts at an offset. Any one of them will do."""
    word = syntax.root.descendant_for_byte_range(offset, offset + 1)
    parent = word.parent if word else None
    if word is None or parent is None:
        return [Claim(Check.OTHER)]
    if parent.type in syntax.kinds.conditionals:  # Go fails a test under a condition.
        return _of_condition(syntax, parent.children_by_field_name("condition"), is_negated=True)
    if not word.is_named:  # The keyword `assert`, or the shell's `[`.
        return _of_condition(syntax, parts_of(parent)[:1], is_negated=False)
    if syntax.text(word) in _EQUALS:
        return _of_condition(syntax, [parent], is_negated=False)
    chain = chain_around(syntax, word)
    links = [link for link in chain.links if link.node.end_byte > offset]
    if not links:
        return [Claim(Check.OTHER)]
    receiver = (
        word.prev_named_sibling if links[0].name.lower().startswith(_FOLLOW_SUBJECT) else None
    )
    return _of_call(syntax, _with_matcher(syntax, links), [[receiver]] if receiver else [])


def _with_matcher(syntax: Syntax, links: list[Link]) -> list[Link]:
    *before, last = links
    arguments = list(last.arguments or ())
    if len(arguments) == 3 and last.name in _MESSAGE_AT:
        del arguments[_MESSAGE_AT[last.name]]
    if len(arguments) != _TAKE_MATCHER.get(last.name):
        return links
    if not is_call_or_member(syntax.kinds, arguments[-1]):
        return [*links, Link("other", last.node)]
    return [
        *before,
        last._replace(arguments=arguments[:-1]),
        *chain_of(syntax, arguments[-1][0]).links,
    ]


def _of_call(syntax: Syntax, links: list[Link], operands: list[Argument]) -> list[Claim]:
    *before, last = links
    operands += (link.arguments[0] for link in before if link.arguments)
    given = last.arguments or []
    # Go hands every assertion its test.
    takes_test = before and not operands and given and text_of(syntax, given[0]) == "t"
    operands += given[1:] if takes_test else given
    texts = tuple(text_of(syntax, operand) for operand in operands)
    if _lacks_matcher(syntax, links, texts):
        return [Claim(Check.NOTHING, texts)]
    check, is_negated = _check_named(tuple(link.name for link in links))
    if check is Check.TRUE and len(operands) > 1 and words_of(last.name)[-1:] in (["be"], ["is"]):
        check = Check.EQUAL
    if len(given) == len(operands) and _opens_with_message(syntax, check, texts):
        del operands[0]
    return _compared(syntax, check, operands, is_negated)


def _opens_with_message(syntax: Syntax, check: Check, arguments: tuple[str, ...]) -> bool:
    """JUnit 4 and its successors share their names, so only the arguments tell them apart."""
    has_spare = len(arguments) > (1 if check in _OF_ONE_VALUE else 2) and check is not Check.OTHER
    if not has_spare or syntax.language.family not in names("messages", "first"):
        return False
    first, second, last = arguments[0], arguments[1], arguments[-1]
    if re.fullmatch(_MESSAGE, last):
        return False
    # The expected value may serve as the message too. A number at the end is a tolerance.
    return bool(re.fullmatch(_MESSAGE, first)) or (first == second and not last[:1].isdigit())


def _lacks_matcher(syntax: Syntax, links: list[Link], operands: tuple[str, ...]) -> bool:
    last = links[-1]
    if last.arguments is None:
        is_matcher = last.name.startswith("to") and last.name[2:3].isupper()
        return is_matcher or last.name.startswith(("assert_called", "assert_not_called"))
    # Swift's `#expect` needs no matcher, nor do the C++ and Kotlin functions that take a condition.
    is_macro = syntax.source.endswith(b"#", 0, last.node.start_byte)
    is_bare = len(links) == len(operands) == 1 and last.name == "expect" and not is_macro
    return is_bare and operands[0].replace(".", "").lstrip("$").isidentifier()


@lru_cache(maxsize=1024)
def _check_named(links: tuple[str, ...]) -> tuple[Check, bool]:
    words = words_of(" ".join(links))
    is_negated = not names("matchers", "negations").isdisjoint(words)
    said = " ".join(word for word in words if word not in names("matchers", "filler", "negations"))
    for check in Check:
        if said in names("matchers", check):
            return check, is_negated
        if said in names("opposites", check):
            return check, not is_negated
    return Check.OTHER, is_negated


def _compared(
    syntax: Syntax, check: Check, operands: list[Argument], is_negated: bool
) -> list[Claim]:
    """A comparison with `true` is a condition, and one with `null` a test for null."""
    if check is Check.TRUE:
        return _of_condition(syntax, operands[0] if operands else [], is_negated)
    texts = tuple(text_of(syntax, operand) for operand in operands)
    for own, other in ((0, 1), (1, 0)) if check is Check.EQUAL and len(texts) > 1 else ():
        if texts[other] in _NULLS:
            return [Claim(Check.NULL, (texts[own],), is_negated)]
        if texts[other].lower() in ("true", "false"):
            return _of_condition(syntax, operands[own], is_negated != (texts[other][0] in "fF"))
    return [Claim(check, texts, is_negated)]


def _of_condition(syntax: Syntax, condition: Argument, is_negated: bool) -> list[Claim]:
    if not condition:
        return [Claim(Check.OTHER)]
    if len(condition) == 1:
        condition = [unwrapped(syntax.kinds, condition[0])]
        if condition[0].type == "tuple":  # `assert (a, "message")`
            return [Claim(Check.NOTHING, (text_of(syntax, condition),))]
    tokens = _tokens(syntax, condition)
    spelled = [syntax.text(token) if token.named_child_count == 0 else "" for token in tokens]
    inner = range(1, len(tokens) - 1)
    either = [index for index in inner if spelled[index] in _EITHER]
    comparisons = [index for index in inner if spelled[index] in _OPERATORS]
    if either and not is_negated:
        sides = tokens[: either[-1]], tokens[either[-1] + 1 :]
        return [claim for side in sides for claim in _of_condition(syntax, side, is_negated)]
    if either or len(comparisons) > 1 or any(word in _BOTH for word in spelled):
        return [Claim(Check.OTHER, (text_of(syntax, condition),), is_negated)]
    if comparisons:
        [index] = comparisons
        check, negates = _OPERATORS[spelled[index]]
        return _compared(
            syntax, check, [tokens[:index], tokens[index + 1 :]], is_negated != negates
        )
    if len(tokens) > 1 and spelled[0] in ("!", "not"):
        return _of_condition(syntax, tokens[1:], not is_negated)
    return [_of_value(text_of(syntax, condition), is_negated)]


def _tokens(syntax: Syntax, condition: Argument) -> list[Node]:
    """An operation's operands and operators. A macro's argument is such a list already."""
    node = condition[0]
    if len(condition) > 1 or node.child_count < 2 or is_call_or_member(syntax.kinds, condition):
        return condition
    if "string" in node.type:
        return condition
    return [child for child in node.children if not child.is_extra]


def _of_value(text: str, is_negated: bool) -> Claim:
    if text.startswith("isinstance(") and text.endswith(")"):
        value, _, kind = text.removeprefix("isinstance(")[:-1].partition(", ")
        return Claim(Check.TYPE, (value, kind), is_negated)
    for ending, is_there in _ASKS.items():
        if text.endswith(ending):
            return Claim(Check.NULL, (text.removesuffix(ending),), is_negated != is_there)
    return Claim(Check.TRUE, (text,), is_negated)
