"""Assertions that hold whatever the code under test does."""

import re
from collections.abc import Iterator
from functools import lru_cache

_TRUE = r"(?:[Tt]rue|TRUE|1|!(?:[Ff]alse|None|0))"
_FALSE = r"(?:[Ff]alse|FALSE|0)"
_STRING = r"""(?:"[^"\\{$]*"|'[^'\\]*')"""
_CONSTANT = rf"(?:None|null|nil|[Tt]rue|[Ff]alse|\d+|{_STRING})"
#: No calls: two calls may differ, and comparing them tests something.
_OPERAND = rf"(?P<x>(?:[\w$.]|\[[\w'\"]*\])++|\{{\}}|{_STRING})"
_ARITHMETIC = r"\d+[-+*]\d+"
_END = r"(?:,.*)?\)*;?$"
_IS = r"\.(?:to(?:Be|Equal|StrictEqual)|to\.?(?:deep\.)?(?:eq|eql|equal|be)|isEqualTo)"
_LENGTH = r"(?:len\([\w.]+\)|[\w.$]+\.(?:length|size\(\)|len\(\)|Count))"

#: By an assertion's first word, in lower case: the arguments, without spaces, that prove nothing.
_VACUOUS = {
    r"(?:debug_)?assert!?|(?:xct)?assert[._]?(?:is_?|is\.)?(?:true|truthy|ok|that)?"
    r"|test_assert(?:_true)?|require\.true|expect_true|check|require|#expect|t\.(?:true|ok)": (
        rf"(?:{_STRING},(?!1))?{_TRUE}(?:,(?:f?[\"'`].*|Is\.True))?\)?;?$",
        rf"(?:{_ARITHMETIC}===?\d+|[1-9]>0|2>1|0<1|1<2|1!=[02]|isinstance\([\w.]+,object\)){_END}",
        rf"[Tt]rue\|\||(?:[^,]*\|\|[Tt]rue|{_LENGTH}>=0){_END}|{_STRING}$",
        rf"{_OPERAND}(?:(?:===?|\|\|!)(?P=x)|==None\|\|(?P=x)!=None|!=None\|\|(?P=x)==None){_END}",
        r"(?P<x>\w+)\.is_(?:ok|some)\(\)\|\|(?P=x)\.is_(?:err|none)\(\)",
    ),
    r"(?:(?:xct)?assert|require|expect)[._]?(?:is_?)?false|refute": (rf"{_FALSE}{_END}",),
    r"(?:(?:xct)?assert|require|expect|t)[._]?(?:are[._]?|strict|deep)*(?:eq!?|equals?|same|is)": (
        rf"(?:{_ARITHMETIC},\d+|\d+,{_ARITHMETIC})\)",
        rf"{_OPERAND},(?P=x){_END}",
    ),
    r"(?:assert|require)\.?(?:is)?(?:none|null|nil|noerror)": (r"(?:None|null|nil)\)",),
    r"assertgreaterequal": (rf"{_LENGTH},0\)",),
    r"expect|assert\.?that": (
        rf"{_ARITHMETIC}\){_IS}\(?\d+\)?;?$",
        rf"{_TRUE}\)\.(?:toBeTruthy|toBeTrue|toBeDefined|isTrue|to\.?be[._]?(?:true|truthy|ok))",
        rf"{_FALSE}\)\.(?:toBeFalsy|toBeFalse|isFalse|to\.?be[._]?fals|not\.toBe\(true\))",
        rf"{_OPERAND}\){_IS}\(?(?P=x)\)?;?$",
    ),
    r"expect": (
        r"[\w.$]+\);?$|.*\)\.(?:not\.)?to[A-Z]\w*;?$",
        r"null\)\.toBeNull|undefined\)\.toBeUndefined|[1-9]\)\.toBeGreaterThan\(0",
        rf"[^,]*\|\|true\)(?:\.toBeTruthy|{_IS}\(true)|{_LENGTH}\)\.toBeGreaterThanOrEqual\(0\)",
    ),
    r"if": (rf"(?:{_OPERAND}!=(?P=x)|false)\{{",),
    r"\[+": (rf"{_OPERAND}(?:-eq|==?)(?P=x)\]+$",),
    r"true": (r"should_?(?:[bB]e|Equal)\(?true",),
    r"1": (r"should_?(?:[bB]e|Equal)\(?1\)?$",),
    r"true\.should\w*(?:\.be)?": (r"\)\.BeTrue|\);?$|true",),
    r"[\w.]+\.assert_(?:not_)?called\w*": (r"$",),
}
#: A test of equality, identity or caching compares a value with itself on purpose.
_ABOUT_EQUALITY = r"(?i)eq|hash|ident|same|reflex|compar|cmp|nan|singleton|cach|itself|order|operat"
#: What stands before an assertion's first word, the word, and what leads to its arguments.
_OPENING = (
    r"(?:await |try |self\.|\$this->|self::|static::|Assertions\.|Assert\.(?=assert))*+"
    r"([\w.#!]++|\[+)\s*+\(?\s*+(?:t,)?"
)
_SURVIVAL = (
    r"""(?i)["'].*\b(?:no|not|without) (?:an? |have )?(?:exception|throw|rais|crash|panic)"""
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


def marks_survival(assertion: str) -> bool:
    """Whether its message says that reaching this line is the check."""
    return re.search(_SURVIVAL, assertion) is not None


def compares_a_property(assertion: str) -> bool:
    """Whether it reads one member twice, which tests a cache where members can be computed."""
    return (
        re.search(r"(?<![\w.])(\w++\.[\w.]++)(?:, | ===? |\)\.\w+\()\1(?![\w.])", assertion)
        is not None
    )


def cannot_fail(assertion: str, test_name: str) -> bool:
    opening = re.match(_OPENING, assertion) if len(assertion) <= _LONGEST else None
    if opening is None:
        return False
    if re.match(r"""assert ?\([^()]*(?:\([^()]*\)[^()]*)*, f?["'][^"']*["']\) *$""", assertion):
        # Elsewhere these are two arguments. In Python they are a tuple, which is always true.
        return assertion.startswith("assert (") and test_name.rpartition(".")[2].startswith("test_")
    arguments = "".join(_symbols(assertion[opening.end() :]))
    for pattern in _patterns_for(opening[1].lower()):
        if match := re.match(pattern, arguments):
            operand = match.groupdict().get("x")
            is_constant = not operand or re.fullmatch(_CONSTANT, operand) is not None
            return is_constant or not re.search(_ABOUT_EQUALITY, test_name)
    return False


@lru_cache
def _patterns_for(word: str) -> list[str]:
    return [
        each for words, forms in _VACUOUS.items() if re.fullmatch(words, word) for each in forms
    ]


def _symbols(assertion: str) -> Iterator[str]:
    """Its words, with operators that are words written as symbols."""
    # Whether two reads of a property give one object is a real question.
    text = (
        assertion
        if "." in assertion
        else assertion.replace(" is not ", " != ").replace(" is ", " == ")
    )
    return ({"or": "||", "not": "!"}.get(word, word) for word in text.split())
