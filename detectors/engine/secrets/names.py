"""Secrets that are known by the name that they are given to, in any common syntax."""

import re
from collections.abc import Iterator

from detectors.engine.secrets.looks import is_dense, is_mixed, is_random, is_stand_in

_SECRET_WORD = re.compile(r"(?i)pass|pwd?|secret|token|key|auth|cred|sig|bearer|cookie|salt")
_PASSWORD = re.compile(r"(?i)pass(?:w|phrase|$)|pwd|secret")
_NAME = re.compile(r"[\w.-]+", re.ASCII)
#: A name that ends so holds a secret. With the word elsewhere, the value has to look like one.
_SECRET_NAME = re.compile(
    r"(?i)(?:pass(?:word|wd|phrase|code)|[_.-]pass|[_.-]pwd?|secret|credentials?"
    r"|(?:(?<![a-z])|auth|api|access)token|(?-i:[a-z](?:Pass|Pwd?|Token))"
    r"|(?:api|access|secret|private|account|signing|encryption|license|master|auth)[_.-]?key)\d*$"
)
_VALUE = re.compile(
    r"""(?:
        (?=[^=\n]{0,80}+=)
        ["'\]]{0,2}(?:(?::\ ?|\ )[\w&<>\[\].?|' ]{1,30}?|\[\d*\])?   # A declared type.
        [\ \t]{0,40}(?:[:?!=]?==?|=>)[\s(\[]{0,40}(?=[a-zA-Z@]{0,2}["']|`\w)
      | ["']?\s{1,40}value(?:=|:\ )   # A name, and then its value.
      | (?P<comma>["'],\ ?)(?=["']) | \((?=["']) | ["']?[)\]]?\ (?:or|\|\||\?\?)\ (?=["'])
      | (?P<joint>(?:\\?["'])?\]?[\ \t]{0,40}(?::-|[:?]?=>?|:(?!:))[\ \t]{0,40}
          (?:[|>]-?\n\s{1,40}|\n\s{1,40}(?=["']))? | >)
      | (?P<space>[\ \t]{1,40}(?:is:?\ )?)
    )(?:
        [a-zA-Z@]{0,2}\\?(?P<quote>"{3}|'{3}|["']|(?<=[=:]\ )`)
        (?P<quoted>(?:\\[^\n"]|\\"(?![,}\s])|(?!(?P=quote))[^\n…\\])*+)
      | (?P<bare>(?:\$\{\{[^}\n]{0,200}|[^\s"'`…<,;&()\[\]{}]|[&(](?=\w{1,20}+[^\w=.,()\[]))++)
        (?P<after>[(\[{]?)
    )""",
    re.VERBOSE,
)
_LINE_START = re.compile(r"^[ \t-]*\Z", re.MULTILINE)
_REST_OF_LINE = re.compile(r"[^\s…]++(?: ++[^\s#…][^\s…]*+)*+")
_EXPRESSION = re.compile(r"[*&!@:-]*[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)*[:?!.]?")


def by_name(text: str, is_code: bool) -> Iterator[tuple[int, int]]:
    position = 0
    for name in _NAME.finditer(text):
        if name.start() < position or not _SECRET_WORD.search(name[0]):
            continue
        found = _VALUE.match(text, name.end())
        if found is None:
            continue
        group = "bare" if found["bare"] else "quoted"
        before = text[max(name.start() - 4, 0) : name.start()]
        rest = None if is_code else _rest_of_line(text, name, found)
        if rest:
            yield rest.span()
            position = rest.end()
        elif _is_secret_value(before, name[0], found, is_code):
            yield found.span(group)
            position = found.end()
        elif len(found[0]) > 200:  # Reading it again for each name inside would be quadratic.
            position = found.end() - 200


def _rest_of_line(text: str, name: re.Match[str], found: re.Match[str]) -> re.Match[str] | None:
    """In a file of settings, a password with no quotes runs on to the line's end or a comment."""
    is_first = _LINE_START.search(text, max(name.start() - 40, 0), name.start())
    if not (is_first and found["joint"] and found["bare"] and _is_named(name[0])):
        return None
    rest = _REST_OF_LINE.match(text, found.start("bare"))
    return rest if rest and len(rest[0]) >= 3 and not is_stand_in(rest[0]) else None


def _is_named(name: str) -> bool:
    return _SECRET_NAME.search(name[-30:]) is not None or name.lower() in ("pwd", "pass", "_auth")


def _is_secret_value(before: str, name: str, found: re.Match[str], is_code: bool) -> bool:
    value = found["bare"] or found["quoted"]
    if len(value) < 3 or is_stand_in(value) or found["after"]:
        return False
    is_named, is_password = _is_named(name), _PASSWORD.search(name) is not None
    in_query = before.endswith(("?", "&", ";")) and found["joint"] == "="
    is_long = is_dense(value) or (len(value) >= 6 and (is_password or in_query))
    looks_secret = is_long and " " not in value and is_mixed(value)
    if found["comma"] and not name.isupper():  # More often a list of names than a name's value.
        return looks_secret
    if not found["bare"]:
        is_prose = found["space"] or "(" in found.string[found.start() : found.start("quote")]
        is_sentence = " " in value and (is_prose or not is_password)
        return (is_named and not is_sentence) or looks_secret
    if is_named and (in_query or _is_setting(before, name, found, is_code)):
        return not value.startswith("-")
    if _is_expression(value, found["joint"] or ""):
        return False
    is_likely = len(value) >= 6 and (is_mixed(value) or (is_password and value.isdigit()))
    return looks_secret or (is_named and is_likely)


def _is_setting(before: str, name: str, found: re.Match[str], is_code: bool) -> bool:
    """Whether a word with no quotes is itself the value here. In code, it would be a variable."""
    if name.startswith("--") or before == "ENV ":
        return True
    match found["joint"]:
        case ":-":  # A shell's default.
            return True
        case ">":
            return before.endswith("<")
        case "=" if name.isupper():
            return True
        case ": " if "-" in name:  # A header.
            return True
    return not (is_code or found["space"])


def _is_expression(value: str, joint: str) -> bool:
    """Such as `self.token2`, `new_key_1` or `token2`."""
    if not _EXPRESSION.fullmatch(value) or is_random(value):
        return False
    return "." in value or "_" in value or ("=" in joint and bool(_SECRET_WORD.match(value)))
