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
#: The words of the frameworks, as opposed to those of the value under test.
_FRAMEWORK = (
    r"(?i)(?:xct)?assert\w*|expect\w*|require|refute\w*|should\w*|self|this|t|to\w*|be\w*|is\w*"
    r"|not\w*|none|null|nil|undefined|anything|that|true|\d+"
)


def loosens(old: str, new: str) -> bool:
    if not re.search(_EXACT, old) or not re.search(_PRESENT, new):
        return False
    if re.search(_EXACT, new) and "anything" not in new:
        return False
    subject = {word for word in re.findall(r"\w+", new) if not re.fullmatch(_FRAMEWORK, word)}
    return bool(subject) and subject <= set(re.findall(r"\w+", old))
