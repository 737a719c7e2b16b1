"""What follows from an assertion's claims: whether it can fail, and how much it asks."""

import re

from detectors.constructs.assertions import Assertion
from detectors.constructs.claims import Check, Claim
from detectors.files.text import squash
from detectors.languages import Language
from detectors.phrases.terms import names_in

_CONSTANT = r"""None|null|nil|undefined|[Tt]rue|[Ff]alse|\d+|"[^"\\{$]*"|'[^'\\]*'"""
_ARITHMETIC = r"\d+(?:[-+*]\d+)*"
_LENGTH = r"len\([\w.]+\)|[\w.$]+\.(?:length|size\(\)|len\(\)|Count)"
_NULLS = ("None", "null", "nil", "undefined")
_HAS_KEY = r"(?i)assert_?in(?:cludes)?\b|ha(?:s|ve)_?(?:key|property)|contains_?key"
#: A test of equality, identity or caching compares a value with itself on purpose.
_ABOUT_EQUALITY = r"(?i)eq|hash|ident|same|reflex|compar|cmp|nan|singleton|cach|itself|order|operat"


def cannot_fail(assertion: Assertion, test: str, language: Language) -> bool:
    claims = assertion.claims
    opposites = {claim._replace(is_negated=not claim.is_negated) for claim in claims}
    if any(claim in opposites and claim.check is not Check.OTHER for claim in claims):
        return True
    return any(_outcome(claim) or _compares_with_itself(claim, test, language) for claim in claims)


def always_fails(assertion: Assertion) -> bool:
    return all(_outcome(claim) is False for claim in assertion.claims)


def is_loose(assertion: Assertion) -> bool:
    """Whether it says only that there is a value, that there is none, or what its type is."""
    return all(claim.check in (Check.NULL, Check.TYPE) for claim in assertion.claims)


def is_implied(assertion: Assertion, test: str) -> bool:
    """Whether it only asks that there is a value, which the rest of its test goes on to use."""
    claim = assertion.claims[0]
    uses = (f"{each}{use}" for each in claim.operands[:1] for use in (".", "[", "!.", "->"))
    return _asks_presence(claim) and any(use in test for use in uses)


def is_still_used(assertion: Assertion, code: str) -> bool:
    """Whether it only asks that a value or a key is there, and some code reads that."""
    reads = (rf"(?<![\w.$]){re.escape(each)}(?!\w|\s*+:?=(?!=))" for each in _sought(assertion))
    return any(re.search(read, code) for read in reads)


def _sought(assertion: Assertion) -> list[str]:
    """The ways to spell what an assertion asks to be there."""
    claim = assertion.claims[0]
    if _asks_presence(claim) and claim.operands:
        pair = claim.operands[0].split(" in ")
        if len(pair) != 2:
            return [claim.operands[0]]
    elif len(claim.operands) == 2 and not claim.is_negated and re.search(_HAS_KEY, assertion.text):
        pair = list(claim.operands)
    else:
        return []
    return [
        spelling
        for key, holder in (pair, pair[::-1])
        for spelling in (f"{holder}[{key}]", f"{holder}.get({key})", f"{holder}.{key[1:-1] or key}")
    ]


def loosens(old: Assertion, new: Assertion) -> bool:
    """Whether a check of a value became one that there is a value."""
    before, after = old.claims[0], new.claims[0]
    if before.check not in (Check.EQUAL, Check.EXACTLY) or before.is_negated or not after.operands:
        return False
    bound = after.check, after.operands[1:2]
    is_some = bound in ((Check.GREATER, ("0",)), (Check.AT_LEAST, ("1",)))
    is_weak = is_some or after.check is Check.CALLED or "expect.anything()" in after.operands
    is_weak = _asks_presence(after) or (is_weak and not after.is_negated)
    return is_weak and set(names_in(after.operands[0])) <= {"len", "length", *names_in(old.text)}


def _asks_presence(claim: Claim) -> bool:
    if claim.check is Check.TRUE:
        return not claim.is_negated and "(" not in claim.operands[0]
    return claim.check in (Check.NULL, Check.EMPTY) and claim.is_negated


def _outcome(claim: Claim) -> bool | None:
    """Whether a claim holds, where its own text settles that."""
    outcome = None
    match claim.check, [squash(operand) for operand in claim.operands]:
        case Check.NOTHING, _:
            return True
        case Check.FAIL, _:
            return False
        case Check.TRUE, [value] if re.fullmatch(_CONSTANT, value):
            outcome = value not in (*_NULLS, "false", "False", "0", '""', "''")
        case Check.NULL, [value, *_] if re.fullmatch(_CONSTANT, value):
            outcome = value in _NULLS
        case Check.EQUAL, [left, right, *_] if re.fullmatch(
            f"{_ARITHMETIC},{_ARITHMETIC}", f"{left},{right}"
        ):
            outcome = left == right or not (left + right).isdigit()
        case Check.GREATER | Check.AT_LEAST, [left, right, *_] if re.fullmatch(
            r"[0-9]{1,9},[0-9]{1,9}", f"{left},{right}"
        ):
            outcome = int(left) + (claim.check is Check.AT_LEAST) > int(right)
        case Check.AT_LEAST, [length, "0", *_] if re.fullmatch(_LENGTH, length):
            outcome = True
        case Check.TYPE, [_, "object"] if not claim.is_negated:
            outcome = "(" not in claim.operands[0] or None
    return None if outcome is None else outcome != claim.is_negated


def _compares_with_itself(claim: Claim, test: str, language: Language) -> bool:
    if claim.check is not Check.EQUAL or claim.is_negated or len(claim.operands) < 2:
        return False
    left, right, *_ = claim.operands
    if left != right:
        return False
    if re.fullmatch(_CONSTANT, left):
        return True
    # Two calls may differ, and so may two reads of a member where members can be computed.
    may_differ = "(" in left or "++" in left or ("." in left and language.kinds.computed_members)
    return not may_differ and not re.search(_ABOUT_EQUALITY, test)
