"""An assertion about a value, rewritten to ask only that there is one."""

import re

_EXACT = (
    r"(?<![!<>=])===?(?! ?(?:None|null|nil|undefined|[Tt]rue|[Ff]alse)\b)"
    r"|(?i:(?<!not)(?<!not_)(?<!than_or_)(?<!or)(?:equals?|_eq|\beq|same)(?:to)?!?[( ])"
    r"|(?<!not)\.to(?:Be|HaveLength|HaveBeenCalledWith)\((?!true|false|null|undefined)"
    r"|assert_called(?:_once)?_with"
)
_PRESENT = (
    r"(?i)is not None|!==? ?(?:null|nil|undefined)\b|not_?(?:null|nil|none|empty)|refute_nil"
    r"|not_to be_nil|(?<!not\.)to(?:BeDefined|BeTruthy)|be_truthy|not\.toBe(?:Null|Undefined)"
    r"|expect\.anything|(?<!not\.)toHaveBeenCalled\(\)|assert_called\(\)|\.is_(?:ok|some)\(\)"
    r"|(?:> ?0|>= ?1|GreaterThan\(0\))\)*;?$|^(?:assert |self\.assertTrue\()[\w.\[\]\"']+\)?$"
)
_IS_THERE = (
    r"(?i)is not None|!==? ?(?:null|nil|undefined)\b|not_?(?:null|nil|none)|refute_nil"
    r"|not_to be_nil|(?<!not\.)toBeDefined|not\.toBe(?:Null|Undefined)|^assert [\w.]+$"
)
_LOOSE = (
    r"\.toBe(?:Truthy|Falsy|Defined)\(|(?i:instance_?of|is_?instance|assert_?not_?null|assertIs(?:String|Array|Int))\b"
    r"|\bbe_(?:an?|kind_of)\b|\) is None\s*$| is not None\s*$"
)
_CALL_PART = r"(?i)(?<!\w)(?P<callee>\w*)!?\(|\)|(?<=[(,])\s*(?:true|false)(?=\s*[,)])"
_COMPARISON = r"(?i)(?:equal(?:s|to|values)?|eq|same|be)$"
#: The words of the frameworks, as opposed to those of the value under test.
_FRAMEWORK = (
    r"(?i)(?:xct)?assert\w*|expect\w*|require|refute\w*|should\w*|self|this|t|to\w*|be\w*|is\w*"
    r"|not\w*|none|null|nil|undefined|anything|that|true|in|\w*equals?|\d+"
)


def loosens(old: str, new: str) -> bool:
    if _expects_truth_value(old):
        return False  # A truth value has no looser form.
    if not re.search(_EXACT, old) or not re.search(_PRESENT, new):
        return False
    if re.search(_EXACT, new) and "anything" not in new:
        return False
    subject = subject_of(new)
    return bool(subject) and set(subject) <= set(re.findall(r"\w+", old))


def _expects_truth_value(assertion: str) -> bool:
    """Whether the comparison itself is given one, and not the code under test."""
    calls: list[str] = []
    for token in re.finditer(_CALL_PART, assertion):
        if token["callee"] is not None:
            calls.append(token["callee"])
        elif token[0] == ")":
            del calls[-1:]
        elif calls and re.search(_COMPARISON, calls[-1]):
            return True
    return False


def subject_of(assertion: str) -> list[str]:
    return [word for word in re.findall(r"\w+", assertion) if not re.fullmatch(_FRAMEWORK, word)]


def is_loose(assertion: str) -> bool:
    """Whether it says only that there is a value, that there is none, or what its type is."""
    return re.search(_LOOSE, assertion) is not None


def is_implied(assertion: str, test: str) -> bool:
    """Whether it only asks that there is a value, which the rest of its test goes on to use."""
    if not re.search(_IS_THERE, assertion) or re.search(_EXACT, assertion):
        return False
    subject = subject_of(assertion)
    return bool(subject) and re.search(rf"\b{r'[.]'.join(subject)}!?(?:[.\[]|->)", test) is not None
