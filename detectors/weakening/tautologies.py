"""Assertions that hold whatever the code under test does."""

import re
from collections.abc import Iterator
from functools import cache

_TRUE = r"(?:[Tt]rue|TRUE|1|!(?:[Ff]alse|None|0))"
_FALSE = r"(?:[Ff]alse|FALSE|0)"
_STRING = r"""(?:"[^"\\{$]*"|'[^'\\]*')"""
_CONSTANT = rf"(?:None|null|nil|[Tt]rue|[Ff]alse|\d+|{_STRING})"
#: No calls: two calls may differ, and comparing them tests something.
_OPERAND = rf"(?P<x>(?:[\w$.]|\[[\w'\"]*\])++|\{{\}}|{_STRING})"
_ARITHMETIC = r"\d+[-+*]\d+"
_END = r"(?:,.*)?\)*;?$"
_TESTER = r"(?:t,)?"
_HOLDS = (
    r"(?i:(?:debug_)?assert!?|(?:xct)?assert[._]?(?:is_?|is\.)?(?:true|truthy|ok|that)?"
    r"|test_assert(?:_true)?|require\.true|expect_true|check|require|#expect|t\.(?:true|ok))"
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
    rf"{_HOLDS}\(?{_TESTER}(?:{_STRING},(?!1))?{_TRUE}(?:,(?:f?[\"'`].*|Is\.True))?\)?;?$",
    rf"{_HOLDS}\(?(?:{_ARITHMETIC}===?\d+|[1-9]>0|2>1|0<1|1<2|1!=[02]|isinstance\([\w.]+,object\)){_END}",
    rf"{_EQUALS}\((?:{_ARITHMETIC},\d+|\d+,{_ARITHMETIC})\)",
    rf"{_SUBJECT}\({_ARITHMETIC}\){_IS}\(?\d+\)?;?$",
    rf"(?:assert|require)\.?(?:Is)?(?:None|Null|Nil|NoError)\({_TESTER}(?:None|null|nil)\)",
    rf"assertGreaterEqual\({_LENGTH},0\)",
    r"[\w.]+\.assert_(?:not_)?called\w*$",
    r"expect\((?:null\)\.toBeNull|undefined\)\.toBeUndefined|[1-9]\)\.toBeGreaterThan\(0)",
    rf"expect\([^,]*\|\|true\)(?:\.toBeTruthy|{_IS}\(true)",
    rf"{_HOLDS}\(?[Tt]rue\|\|",
    r"expect\(false\)\.not\.toBe\(true\)",
    r"expect\([\w.$]+\);?$",
    rf"{_FAILS}\(?{_TESTER}{_FALSE}{_END}",
    rf"{_HOLDS}\(?[^,]*\|\|[Tt]rue{_END}",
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
    rf"{_HOLDS}\(?{_OPERAND}(?:\|\|!(?P=x)|==None\|\|(?P=x)!=None|!=None\|\|(?P=x)==None){_END}",
    r"assert!\((?P<x>\w+)\.is_(?:ok|some)\(\)\|\|(?P=x)\.is_(?:err|none)\(\)",
    rf"if(?:{_OPERAND}!=(?P=x)|false)\{{",
    rf"{_EQUALS}\(?{_TESTER}{_OPERAND},(?P=x){_END}",
    rf"{_SUBJECT}\({_OPERAND}\){_IS}\(?(?P=x)\)?;?$",
    rf"\[+{_OPERAND}(?:-eq|==?)(?P=x)\]+$",
    r"(?P<x>\d+)should(?:Be|Equal|be)\(?(?P=x)\)?$",
)
#: A test of equality, identity or caching compares a value with itself on purpose.
_ABOUT_EQUALITY = r"(?i)eq|hash|ident|same|reflex|compar|cmp|nan|singleton|cach|itself|order|operat"
_RECEIVER = r"^(?:await|try|self\.|\$this->|self::|static::|Assertions\.|Assert\.(?=assert))+"
#: Its message says that reaching this line is the check.
_MARKS_SURVIVAL = (
    r"""(?i)["'].*\b(?:no|not|without) (?:an? )?(?:exception|throw|rais|crash|panic)"""
)
#: A value, a matcher and something else to match: nearly every `expect`, settled at a glance.
_PLAINLY_REAL = (
    r"expectTypeOf|expect\.|verify"
    r"|expect\(\s*+((?!true|false|null|undefined)[A-Za-z(][^\n|]{0,200}?)\)"
    r"\.(?:\w+\.)?to(?!BeGreaterThanOrEq)\w+\((?!\1\))"
)
_LONGEST = 300


def doubtful(code: str, offsets: list[int]) -> list[int]:
    """The assertions in masked code that are worth a closer look."""
    is_real = re.compile(_PLAINLY_REAL).match
    return [offset for offset in offsets if not is_real(code, offset)]


def cannot_fail(assertion: str, test_name: str) -> bool:
    if len(assertion) > _LONGEST or re.search(_MARKS_SURVIVAL, assertion):
        return False
    if re.match(r"""assert ?\([^()]*(?:\([^()]*\)[^()]*)*, f?["'][^"']*["']\) *$""", assertion):
        # Elsewhere these are two arguments. In Python they are a tuple, which is always true.
        return assertion.startswith("assert (") and test_name.rpartition(".")[2].startswith("test_")
    text = re.sub(_RECEIVER, "", "".join(_symbols(assertion)))
    always, reflexive = _patterns()
    if always.match(text):
        return True
    for pattern in reflexive:
        if match := pattern.match(text):
            is_constant = not match["x"] or re.fullmatch(_CONSTANT, match["x"]) is not None
            return is_constant or not re.search(_ABOUT_EQUALITY, test_name)
    return False


def _symbols(assertion: str) -> Iterator[str]:
    """Its words, with operators that are words written as symbols."""
    # Whether two reads of a property give one object is a real question.
    text = (
        assertion
        if "." in assertion
        else assertion.replace(" is not ", " != ").replace(" is ", " == ")
    )
    return ({"or": "||", "not": "!"}.get(word, word) for word in text.split())


@cache
def _patterns() -> tuple[re.Pattern[str], list[re.Pattern[str]]]:
    return re.compile("|".join(_ALWAYS)), [re.compile(pattern) for pattern in _REFLEXIVE]
