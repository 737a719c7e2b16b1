"""Where a text holds a secret: by its own shape, by its place in an address, or by its name.

The text may have been cut anywhere, so no pattern needs a closing quote or an `@`. Every pattern
starts at a word's edge or at a literal, and looks ahead a bounded way, so the time is linear.
"""

import re
from collections.abc import Iterator

from detectors.engine.secrets.looks import MASK, is_dense, is_mixed, is_random, is_stand_in
from detectors.engine.secrets.names import by_name

__all__ = ["MASK", "mask", "secrets_in"]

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
_HEXADECIMAL = re.compile(r"[0-9a-fA-F]{32,}")
_COMMIT_OR_UUID = re.compile(r"[0-9a-f]{40}|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){4}[0-9a-fA-F]{8}")
_CHECKSUM = re.compile(r"(?i)(?:\bsha\d{1,3}|\bh1|md5|checksum|hash|digest)\W{1,4}[\w+/]*$")
#: A string with the four kinds of character that a password policy asks for.
_STRONG_PASSWORD = re.compile(
    r"""(?<=["'])(?=[^"'a-z]{0,40}[a-z])(?=[^"'A-Z]{0,40}[A-Z])(?=[^"'\d]{0,40}\d)"""
    r"""(?=[\w-]{1,40}+[!@#$&*])[\w!@#$%^&*-]{8,40}+(?=["'])"""
)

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
      | \becho\ (?=\S{1,200}+\ \|[^\n]{1,200}?--password-stdin)
      | (?i:\bidentified\ by\ )(?=["'])
      | (?i:\bauthorization\W{1,6}(?:bearer|basic|token)\ )
      | (?:[aA]uth|\blogin|Credentials?)(?:\ ?[=:]\ ?)?[(\[]["'][^"'\n]{0,100}["'],\ ?(?=["'])
    )["']?(?P<value>[^\s"'`…]++)""",
    re.VERBOSE,
)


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
    for start, end in sorted([*_by_shape(text), *_by_place(text), *by_name(text, is_code)]):
        if places and start <= places[-1][1]:
            places[-1] = (places[-1][0], max(end, places[-1][1]))
        else:
            places.append((start, end))
    return places


def _by_shape(text: str) -> Iterator[Place]:
    for block in _KEY_BLOCK.finditer(text):
        body = block[1].rstrip()
        if body[0] == "M" or is_random(body[:20]) or body.startswith(("Proc-Type", "b3Bl")):
            yield block.start(1), block.start(1) + len(body)
    for token in _ISSUED.finditer(text):
        body, is_cut = token["body"], text[token.end() : token.end() + 1] in ("", "\n", "…")
        is_long = is_dense(body) or (is_cut and len(body) >= 3 and "_" not in body)
        if is_long and not is_stand_in(body) and (is_mixed(body) or body.isupper()):
            yield token.span()
    for pattern in _RUNS:
        for run in pattern.finditer(text):
            is_key = _HEXADECIMAL.fullmatch(run[1]) or (is_dense(run[1]) and is_random(run[1]))
            if is_key and not is_stand_in(run[1]) and not _is_digest(text, *run.span(1)):
                yield run.span(1)
    yield from (found.span() for found in _STRONG_PASSWORD.finditer(text))


def _by_place(text: str) -> Iterator[Place]:
    for found in _LOGIN.finditer(text):
        group = found.lastgroup or 0
        user, has_password, password = found[group].partition(":")
        # Over HTTP, a login with no password is a token. Over SSH it is only a user.
        is_web = text.endswith(("http", "https"), 0, found.start())
        is_secret = not is_stand_in(password) if has_password else is_web and not is_stand_in(user)
        if is_secret or (len(user) >= 8 and is_mixed(user) and not is_stand_in(user)):
            yield found.span(group)
    for found in _ARGUMENT.finditer(text):
        if not is_stand_in(found["value"]):
            yield found.span("value")


def _is_digest(text: str, start: int, end: int) -> bool:
    """A commit, a UUID or a lock file's checksum, which a reader needs to see."""
    if any(map(_COMMIT_OR_UUID.fullmatch, text[start:end].split("/"))):
        return True
    return _CHECKSUM.search(text[max(start - 100, 0) : start + 8]) is not None
