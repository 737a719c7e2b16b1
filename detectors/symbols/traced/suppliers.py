"""Whether some other code may give a member to a class or an object, judged from its text."""

import re
from collections.abc import Mapping

from detectors.files.paths import name_of

#: With the owner's name: the ways to extend it from afar.
_FROM_AFAR = (
    *("extends {}", "{}.prototype", "assign({}", "extend({}", "defineProperties({}", "{}["),
    ".{} {{",
)
_MODIFIERS = r"(?:(?:static|async|get|set|public|protected|private|override|readonly) |\* ?)*"


def words_to_seek(member: str, owners: list[str]) -> list[str]:
    return [member, *(form.format(owner) for owner in owners if owner for form in _FROM_AFAR)]


def is_assigned(texts: Mapping[str, str], member: str, owners: list[str]) -> bool:
    """By name, on anything but `this` or a module's exports; or wholesale, on one of its owners."""
    word, owner = re.escape(member), "|".join(map(re.escape, filter(None, owners))) or "(?!)"
    by_name = re.compile(
        rf"""(?:\.(?<!this\.)(?<!exports\.){word}|\[["']{word}["']\])\s*(?:\|\||\?\?)?=(?![=>])"""
        rf"""|(?:defineProperty|Reflect\.set|\bset|stub)\([\w$.]+,\s*["']{word}["']"""
        rf"|(?:assign|extend|defineProperties)\([\w$.]+,\s*\{{[^{{}}]{{0,2000}}\b{word}\b"
    )
    wholesale = re.compile(
        rf"(?:assign|extend|defineProperties)\((?:{owner})\b|"
        rf"""(?<!create)\((?:{owner})\.prototype(?!\.|,\s*["'])"""
        rf"|\b(?:{owner})(?:\.prototype)?\[[\w$.]+\] ?=[^=]"
    )
    return any(
        (member in text and by_name.search(text))
        or (any(each and each in text for each in owners) and wholesale.search(text))
        for text in texts.values()
    )


def may_be_in_subclass(texts: Mapping[str, str], member: str, owner: str, path: str) -> bool:
    """Whether a class has heirs, and some class that extends another defines the member."""
    if re.match(r"Base|Abstract|\w+(?:Base|Mixin)$", owner):
        return True
    heirs = {name: text for name, text in texts.items() if "extends " in text}
    definers = [text for text in heirs.values() if member in text and _defines(member).search(text)]
    # A default export may be imported under any name.
    stem = name_of(path.rpartition(".")[0].removesuffix("/index"))
    is_named = re.compile(rf"extends [\w$.(, ]{{0,200}}\b{re.escape(owner)}\b")
    return any(f"/{stem}" in text for text in definers) or bool(
        definers and any(map(is_named.search, heirs.values()))
    )


def may_be_lent(texts: Mapping[str, str], member: str, owner: str, is_stateless: bool) -> bool:
    """Whether a class's methods may run on another object, as with `Users.list.bind(router)`."""
    name = rf"(?i:{re.escape(owner)})"
    lends = re.compile(rf"\b{name}(?:\.prototype)?\.\w+\.(?:bind|call|apply)\((?!{name}\b|null)")
    hosts = [text for text in texts.values() if member in text and _defines(member).search(text)]
    return any(is_stateless or lends.search(text) for text in hosts)


def _defines(member: str) -> re.Pattern[str]:
    word = re.escape(member)
    return re.compile(rf"(?m)(?:^|[{{}};])[ \t]*+{_MODIFIERS}{word} ?[(=;:]|this\.{word} ?=[^=]")


def is_only_async(texts: Mapping[str, str], method: str) -> bool:
    """Whether no file defines anything else under a method's name."""
    word = re.escape(method)
    other = re.compile(
        rf"(?m)^[ \t]*+(?:static |get )?{word} ?\([^()]*\)(?:: [^{{;]{{1,99}})? ?\{{"
        rf"|\b{word} ?(?::|=(?![=>]))\s*+(?!async\b)|function {word}\b(?<!async function {word})"
    )
    return not any(method in text and other.search(text) for text in texts.values())
