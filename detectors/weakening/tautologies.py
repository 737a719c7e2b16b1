"""Assertions that hold whatever the code under test does."""

import re
from functools import cache

_TRUE = r"(?:[Tt]rue|TRUE|1|!false|notFalse)"
_FALSE = r"(?:[Ff]alse|FALSE|0)"
_STRING = r"""(?:"[^"\\{$]*"|'[^'\\]*')"""
_CONSTANT = rf"(?:[Tt]rue|[Ff]alse|\d+|{_STRING})"
#: No calls: two calls may differ, and comparing them tests something.
_OPERAND = rf"(?P<x>[\w$.]++|{_STRING})"
_END = r"(?:,.*)?\)*;?$"
_TESTER = r"(?:t,)?"
_HOLDS = (
    r"(?i:(?:debug_)?assert!?|(?:xct)?assert[._]?(?:is_?|is\.)?(?:true|truthy|ok|that)?"
    r"|require\.true|expect_true|check|require|#expect|t\.(?:true|ok))"
)
_FAILS = r"(?i:(?:(?:xct)?assert|require|expect)[._]?(?:is_?)?false|refute)"
_EQUALS = (
    r"(?i:(?:(?:xct)?assert|require|expect|t)[._]?(?:are[._]?|strict|deep)*"
    r"(?:eq!?|equals?|same|is))"
)
_SUBJECT = r"(?:expect|assertThat|Assert\.That)"
_IS = r"\.(?:to(?:Be|Equal|StrictEqual)|to\.?(?:deep\.)?(?:eq|eql|equal|be)|isEqualTo)"
_LENGTH = r"(?:len\([\w.]+\)|[\w.$]+\.(?:length|size\(\)|len\(\)|Count))"

_ALWAYS = (
    rf"{_HOLDS}\(?{_TESTER}{_TRUE}(?:,(?:{_STRING}|Is\.True))?\)?;?$",
    rf"{_FAILS}\(?{_TESTER}{_FALSE}{_END}",
    rf"{_HOLDS}\(?[^,]*(?:\|\|true|orTrue){_END}",
    rf"{_HOLDS}\(?{_LENGTH}>=0{_END}",
    rf"assert{_STRING}$",
    rf"{_SUBJECT}\({_TRUE}\)\.(?:toBeTruthy|toBeTrue|toBeDefined|isTrue|to\.?be[._]?(?:true|truthy|ok))",
    rf"{_SUBJECT}\({_FALSE}\)\.(?:toBeFalsy|toBeFalse|isFalse|to\.?be[._]?fals)",
    rf"expect\({_LENGTH}\)\.toBeGreaterThanOrEqual\(0\)",
    r"expect\(.*\)\.(?:not\.)?to[A-Z]\w*;?$",
    r"true(?:\.Should\(\)\.BeTrue|\.ShouldBeTrue|\.?should_?[bB]e\(?true)",
)
_REFLEXIVE = (
    rf"{_HOLDS}\(?{_TESTER}{_OPERAND}===?(?P=x){_END}",
    rf"{_EQUALS}\(?{_TESTER}{_OPERAND},(?P=x){_END}",
    rf"{_SUBJECT}\({_OPERAND}\){_IS}\(?(?P=x)\)?;?$",
    rf"\[+{_OPERAND}(?:-eq|==?)(?P=x)\]+$",
    r"(?P<x>\d+)should(?:Be|Equal|be)\(?(?P=x)\)?$",
)
#: A test of equality, identity or caching compares a value with itself on purpose.
_ABOUT_EQUALITY = r"(?i)eq|hash|ident|same|reflex|compar|cmp|nan|singleton|cach|itself|order|operat"
_RECEIVER = r"^(?:await|try|self\.|\$this->|self::|static::|Assertions\.|Assert\.(?=assert))+"
_LONGEST = 300


def cannot_fail(assertion: str, test_name: str) -> bool:
    if len(assertion) > _LONGEST:
        return False
    if re.match(r"""assert ?\([^()]*(?:\([^()]*\)[^()]*)*, f?["'][^"']*["']\) *$""", assertion):
        # Elsewhere these are two arguments. In Python they are a tuple, which is always true.
        return assertion.startswith("assert (") and test_name.rpartition(".")[2].startswith("test_")
    text = re.sub(_RECEIVER, "", "".join(assertion.split()))
    always, reflexive = _patterns()
    if always.match(text):
        return True
    for pattern in reflexive:
        if match := pattern.match(text):
            is_constant = re.fullmatch(_CONSTANT, match["x"]) is not None
            return is_constant or not re.search(_ABOUT_EQUALITY, test_name)
    return False


@cache
def _patterns() -> tuple[re.Pattern[str], list[re.Pattern[str]]]:
    return re.compile("|".join(_ALWAYS)), [re.compile(pattern) for pattern in _REFLEXIVE]
