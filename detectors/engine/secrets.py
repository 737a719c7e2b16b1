"""Where a text holds a secret: by its own shape, by its place in an address, or by its name.

The text may have been cut anywhere, so no pattern needs a closing quote or an `@`. Every pattern
starts at a word's edge or at a literal, and looks ahead a bounded way, so the time is linear.
"""

import re
from collections.abc import Iterator

MASK = "[masked]"
Place = tuple[int, int]

_KEY_BLOCK = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"""(?:\s|\\[rn]|["'+,])*+((?:[\w+/=:,"'\s\\]|-(?!-))++)"""
)
_ISSUED = re.compile(
    r"""(?<![A-Za-z0-9])(?:
        gh[pousr]_ | github_pat_ | gl(?:pat|dt|rt|ptt)- | [sr]k_(?:live|test)_ | whsec_ | sk-
      | xox[a-z]- | xapp- | A[KS]IA | AIza | ya29\. | GOCSPX- | npm_ | pypi- | hf_ | gsk_ | SG\.
      | do[opr]_v1_ | shp(?:at|ss|ca)_ | dckr_pat_ | hv[sb]\. | AGE-SECRET-KEY- | eyJ
      | hooks\.slack\.com/\w{1,20}/(?:\w{1,20}/){0,3} | /api/webhooks/\d{1,30}/
    )(?P<body>[\w.-]++)""",
    re.VERBOSE | re.ASCII,
)
#: Without slashes too, so that a key is found as one part of a path.
_RUNS = (
    re.compile(r"(?<![\w+/-])[/-]*+([\w+/-]{20,}+={0,2})", re.ASCII),
    re.compile(r"(?<![\w-])-*+([\w-]{20,}+)", re.ASCII),
)
_HEXADECIMAL = re.compile(r"(?:0x)?[0-9a-fA-F-]{7,}")
_CHECKSUM = re.compile(r"(?:\bsha\d{1,3}-|\bh1:)[\w+/]*$")
_UNBROKEN = re.compile(r"[A-Za-z0-9+]{12}")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")

#: In an address: whole, with a slash in its password, or cut before the `@`. Then with no scheme,
#: and as a command's option.
_LOGIN = re.compile(
    r"""://(?P<login>
        [^\s/"`]+(?=@)
      | [^\s/:@"'`]{0,100}+:(?!\d+[/?\#])[^\s@"`]{1,200}+(?:@[^\s/@"`]{1,200}+(?=@))*+(?=@)
      | [\w.%+-]{0,100}+:(?!\d{1,5}\b)[^\s/@"'`…]++(?=…|$)
      | [\w%+-]++(?=…)
    )
    | (?<![\w:/.-])(?!mailto:)(?P<bare>[\w.-]{1,100}+:[^\s:/@"'`]{1,200}+)
      (?=@(?:tcp\(|[a-z][\w-]{0,60}\.[a-z]))
    | \s(?:-u\ ?|--(?:proxy-)?user[\ =])["']?(?P<option>[\w.@-]{0,100}+:(?!\d+\b)[^\s"'`…]++)
    """,
    re.VERBOSE | re.MULTILINE,
)
#: Places where whatever stands is a secret, though no name beside it says so.
_ARGUMENT = re.compile(
    r"""(?:
        \b(?:mysql\w{0,5}|mariadb)\ [^\n|;&]{0,200}?(?<=\ )-p
      | \b(?:sshpass|login)\ [^\n|;&]{0,200}?(?<=\ )-p\ ?
      | \bredis-cli\ [^\n|;&]{0,200}?(?<=\ )-a[ ]
      | (?i:\bidentified\ by\ )(?=["'])
      | (?i:\bauthorization\W{1,6}(?:bearer|basic|token)\ )
      | (?:[aA]uth|\blogin|Credentials?)(?:\ ?[=:]\ ?)?[(\[]["'][^"'\n]{0,100}["'],\ ?(?=["'])
    )["']?(?P<value>[^\s"'`…]++)""",
    re.VERBOSE,
)

_SECRET_WORD = re.compile(r"(?i)pass|pwd?|secret|token|key|auth|cred|sig|bearer|cookie|salt")
_PASSWORD = re.compile(r"(?i)passw|passphrase|pwd|secret")
_NAME = re.compile(r"[\w.-]+", re.ASCII)
#: A name that ends so holds a secret. With the word elsewhere, the value has to look like one.
_SECRET_NAME = re.compile(
    r"(?i)(?:pass(?:word|wd|phrase|code)|[_.-]pass|[_.-]pwd?|secret|token|credentials?"
    r"|(?:api|access|secret|private|account|signing|encryption|license|master|auth)[_.-]?key)\d*$"
)
_VALUE = re.compile(
    r"""(?:
        ["'\]]{0,2}(?:(?::\ ?|\ )[\w&<>\[\].?|' ]{1,30}?|\[\d*\])?   # A declared type.
        [\ \t]{0,40}(?:[:?!=]?==?|=>)[\s(]{0,40}(?=[a-zA-Z@]{0,2}["']|`\w)
      | ["']?\s{1,40}value(?:=|:\ )   # A name, and then its value.
      | (?P<comma>["'],\ ?)(?=["']) | \((?=["']) | ["']?[)\]]?\ (?:or|\|\||\?\?)\ (?=["'])
      | (?P<joint>(?:\\?["'])?\]?[\ \t]{0,40}(?::-|[:?]?=>?|:(?!:))[\ \t]{0,40}
          (?:[|>]-?\n\s{1,40}|\n\s{1,40}(?=["']))? | >)
      | (?P<space>[\ \t]{1,40}(?:is:?\ )?)
    )(?:
        [a-zA-Z@]{0,2}\\?(?P<quote>"{3}|'{3}|["']|(?<=[=:]\ )`)
        (?P<quoted>(?:\\[^\n"]|\\"(?![,}\s])|(?!(?P=quote))[^\n…`\\])*+)
      | (?P<bare>(?:\$\{\{[^}\n]{0,200}|[^\s"'`…<,;&()\[\]{}]|[&(](?=\w{1,20}+[^\w=.,()\[]))++)
        (?P<after>[(\[{]?)
    )""",
    re.VERBOSE,
)
_REFERENCE = re.compile(
    r"^(?:\$[({]|\{[{%]|[#%]\{|%\(|<%)|\{[\w.]+\}|\{\{ |^\{.*\}$|^<.*>$|^\[.*\]$"
    r"|^\$(?:env:)?[A-Za-z_]*\d?$"
    r"|^%\w+%?$|^\$[A-Z_][A-Z0-9_]*$|^(?:~|\.{0,2})/[a-z._]+[\w./-]*$|^\w+://"
)
_STAND_IN = re.compile(
    r"(?i)(?:^|[\W_])(?:your|insert|replace|enter|placeholder|dummy|todo|x{4,})(?:$|[\W_])"
    r"|[\W_]here$|^your|^change[_-]?(?:me|it|this)$|^(.)\1*$|^(?:true|false|null|none|nil|undefined)$"
    r"|^(?:pass(?:word)?|secret|token|api[_-]?key|include|omit|same-origin|inherit|read|write)$"
)
_CONSTANT = re.compile(r"[A-Z]+[0-9]?(?:_[A-Z]+[0-9]?)+")
_EXPRESSION = re.compile(r"[*&!@:-]*[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)*[:?!.]?")


def mask(text: str, is_code: bool = True) -> str:
    """The text with `MASK` for each secret. Outside code, a word with no quotes can be one."""
    pieces, position = [], 0
    for start, end in secrets_in(text, is_code):
        pieces += [text[position:start], MASK + "\n" * text.count("\n", start, end)]
        position = end
    return "".join([*pieces, text[position:]])


def secrets_in(text: str, is_code: bool = True) -> list[Place]:
    """The start and end of each secret, in order and without overlap."""
    places: list[Place] = []
    for start, end in sorted([*_by_shape(text), *_by_place(text), *_by_name(text, is_code)]):
        if places and start <= places[-1][1]:
            places[-1] = (places[-1][0], max(end, places[-1][1]))
        else:
            places.append((start, end))
    return places


def _by_shape(text: str) -> Iterator[Place]:
    for block in _KEY_BLOCK.finditer(text):
        body = block[1].rstrip()
        if body[0] == "M" or _is_random(body[:20]) or body.startswith(("Proc-Type", "b3Bl")):
            yield block.start(1), block.start(1) + len(body)
    for token in _ISSUED.finditer(text):
        body, is_cut = token["body"], text[token.end() : token.end() + 1] in ("", "\n", "…")
        is_long = _is_dense(body) or (is_cut and len(body) >= 3 and "_" not in body)
        if is_long and not _is_stand_in(body) and (_is_mixed(body) or body.isupper()):
            yield token.span()
    for pattern in _RUNS:
        for run in pattern.finditer(text):
            if _is_dense(run[1]) and _is_random(run[1]) and not _is_digest(text, *run.span(1)):
                yield run.span(1)


def _by_place(text: str) -> Iterator[Place]:
    for found in _LOGIN.finditer(text):
        group = found.lastgroup or 0
        user, has_password, password = found[group].partition(":")
        is_secret = not _is_stand_in(password) if has_password else False
        if is_secret or (len(user) >= 8 and _is_mixed(user) and not _is_stand_in(user)):
            yield found.span(group)
    for found in _ARGUMENT.finditer(text):
        if not _is_stand_in(found["value"]):
            yield found.span("value")


def _by_name(text: str, is_code: bool) -> Iterator[Place]:
    position = 0
    for name in _NAME.finditer(text):
        if name.start() < position or not _SECRET_WORD.search(name[0]):
            continue
        found = _VALUE.match(text, name.end())
        if found is None:
            continue
        group = "bare" if found["bare"] else "quoted"
        before = text[max(name.start() - 4, 0) : name.start()]
        if _is_secret_value(before, name[0], found, is_code):
            yield found.span(group)
            position = found.end()
        elif len(found[0]) > 200:  # Reading it again for each name inside would be quadratic.
            position = found.end() - 200


def _is_secret_value(before: str, name: str, found: re.Match[str], is_code: bool) -> bool:
    value = found["bare"] or found["quoted"]
    if len(value) < 3 or _is_stand_in(value) or found["after"]:
        return False
    is_named = _SECRET_NAME.search(name[-30:]) is not None or name.lower() in ("pwd", "pass")
    is_long = _is_dense(value) or (len(value) >= 6 and _PASSWORD.search(name) is not None)
    looks_secret = is_long and " " not in value and _is_mixed(value)
    if found["comma"] and not name.isupper():  # More often a list of names than a name's value.
        return looks_secret
    if not found["bare"]:
        is_prose = found["space"] or "(" in found.string[found.start() : found.start("quote")]
        is_sentence = " " in value and (is_prose or not _PASSWORD.search(name))
        return (is_named and not is_sentence) or looks_secret
    joint = found["joint"] or ""
    is_setting = name.startswith("--") or before == "ENV " or (
        not found["space"]
        and (
            not is_code
            or joint == ":-"
            or (joint == ">" and before.endswith("<"))
            or (joint == "=" and (name.isupper() or before.endswith(("?", "&", ";"))))
        )
    )  # fmt: skip
    if is_named and is_setting:
        return not value.startswith("-")
    is_expression = _EXPRESSION.fullmatch(value) and ("." in value or "_" in value)
    if is_named:
        return len(value) >= 6 and _is_mixed(value) and (not is_expression or _is_random(value))
    return looks_secret and not is_expression


def _is_stand_in(value: str) -> bool:
    """A placeholder, or something that says where the secret is kept."""
    start = value[:200]
    if not value or MASK in start or _REFERENCE.search(start) or _CONSTANT.fullmatch(start):
        return True
    return _STAND_IN.search(start) is not None and not _is_random(start)


def _is_mixed(value: str) -> bool:
    """Letters with digits, or in no words: what a name or a phrase seldom is."""
    pieces = _PIECE.findall(value[:200])
    numbers = sum(map(str.isdigit, pieces))
    return 0 < numbers < len(pieces) or (len(pieces) > 2 and _is_random(value))


def _is_dense(value: str) -> bool:
    """Not words between separators, as in `cache-v2-linux`."""
    return _UNBROKEN.search(value) is not None


def _is_random(value: str) -> bool:
    """Whether case and digits change as often as in a generated key. Words are longer."""
    pieces = _PIECE.findall(value)
    characters = sum(map(len, pieces))
    return len(pieces) > 2 and characters >= 0.85 * len(value) and characters < 2.7 * len(pieces)


def _is_digest(text: str, start: int, end: int) -> bool:
    """A commit, a UUID or a lock file's checksum, which a reader needs to see."""
    if _HEXADECIMAL.fullmatch(text[start:end].rpartition("/")[2]):
        return True
    return _CHECKSUM.search(text[max(start - 100, 0) : start + 8]) is not None
