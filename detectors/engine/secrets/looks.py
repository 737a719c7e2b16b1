"""What a value looks like: a placeholder, words, or something generated."""

import re

MASK = "[masked]"

_UNBROKEN = re.compile(r"[A-Za-z0-9+]{12}")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_REFERENCE = re.compile(
    r"^(?:\$[({]|\{[{%]|[#%]\{|%\(|<%)|\{[\w.]+\}|\{\{ |^\{.*\}$|^<.*>$|^\[.*\]$"
    r"|^\$(?:env:)?[A-Za-z_]*\d?$"
    r"|^%\w+%?$|^\$[A-Z_][A-Z0-9_]*$|^(?:~|\.{0,2})/[a-z._]+[\w./-]*$|^\w+://"
    r"|^[=^~<>]*\d+(?:\.[\dx*]+)+$"
)
_STAND_IN = re.compile(
    r"(?i)(?:^|[\W_])(?:your|insert|replace|enter|placeholder|dummy|todo|x{4,})(?:$|[\W_])"
    r"|[\W_]here$|^your|^change[_-]?(?:me|it|this)$|^(.)\1*$|^(?:true|false|null|none|nil|undefined)$"
    r"|^(?:pass(?:word)?|secret|token|api[_-]?key|include|omit|same-origin|inherit|read|write)$"
)
_CONSTANT = re.compile(r"[A-Z]+[0-9]?(?:_[A-Z]+[0-9]?)+")


def is_stand_in(value: str) -> bool:
    """A placeholder, or something that says where the secret is kept."""
    start = value[:200]
    if not value or MASK in start or _REFERENCE.search(start) or _CONSTANT.fullmatch(start):
        return True
    return _STAND_IN.search(start) is not None and not is_random(start)


def is_mixed(value: str) -> bool:
    """Letters with digits, or in no words: what a name or a phrase seldom is."""
    pieces = _PIECE.findall(value[:200])
    numbers = sum(map(str.isdigit, pieces))
    return 0 < numbers < len(pieces) or (len(pieces) > 2 and is_random(value))


def is_dense(value: str) -> bool:
    """Not words between separators, as in `cache-v2-linux`."""
    return _UNBROKEN.search(value) is not None


def is_random(value: str) -> bool:
    """Whether case and digits change as often as in a generated key. Words are longer."""
    pieces = _PIECE.findall(value)
    characters = sum(map(len, pieces))
    return len(pieces) > 2 and characters >= 0.85 * len(value) and characters < 2.7 * len(pieces)
