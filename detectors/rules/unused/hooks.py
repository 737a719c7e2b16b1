"""Private functions that a language or its platform calls, with no call written anywhere."""

import re
from collections.abc import Sequence

from detectors.names import Definition

_NAMES = {
    "python": r"_\w+_",
    "go": r"init|_",
    "java": r"(?:read|write)Object|readObjectNoData|readResolve|writeReplace|finalize",
    "csharp": r"Main|ShouldSerialize\w+|Deconstruct|GetEnumerator|PrintMembers|Page_\w+",
    "ruby": r"initialize_\w+|\w+_missing\??|marshal_\w+|inherited|included|extended|prepended"
    r"|\w*method_(?:added|removed|undefined)|coerce|to_(?:s|str|a|ary|hash|int|proc)",
}
_NAMES["kotlin"] = _NAMES["java"]
#: In its header or on the line above: an operator, a part that is declared elsewhere, or a
#: directive to the linker.
_MARKS = r"\boperator fun\b|\bpartial void\b|\bextern \"|^//(?:export|go:\w+) "


def is_hook(function: Definition, family: str, lines: Sequence[str]) -> bool:
    if function.name == "main" or re.fullmatch(_NAMES.get(family, ""), function.name):
        return True
    line = function.span.line
    return any(re.search(_MARKS, each) for each in lines[max(line - 2, 0) : line])
