"""How alike two bodies are, and whether a maintainer would want them to be one."""

import re
from typing import NamedTuple

from detectors.facts.bodies import SHORTEST_BODY, Body
from detectors.files.paths import PathKind, folder_of, is_kind
from detectors.rule import Doubt
from detectors.rules.copies.tokens import CONTROL, Tokens, length_of, rows_of

_FEWEST_TOKENS = 32
_MOST_VALUES = 3
#: With more of them changed, the text is what the function is for.
_MOST_MESSAGES = 4
#: A body with no control flow is logic only if it uses this many names.
MANY_NAMES = 6
_ASSEMBLER = r"[Nn]ew[A-Z_]|_?[Mm]ain$"
_TABLE_SHARE = 0.6
#: A near copy may differ in one line, and in one more for every so many.
_LINES_PER_CHANGE = 12
_WRAPPER_LINES = 20
#: In these languages one function serves any type, so other annotations are no reason for two.
_UNTYPED = (".py", ".ts", ".tsx", ".php")
_CONSTRUCTORS = ("__init__", "__construct", "constructor", "init", "initialize", "new")
#: Methods that every type of a kind writes in the same way.
_PROTOCOL = (
    r"(?i)__\w+__|equals|hash_?code|to_?string|fmt|dispose|close|(?:un)?marshal\w*|deepcopy\w*"
)
_ACKNOWLEDGED = (
    rb"(?i)copied from|\bmirrors?\b|in sync with|(?:intentional|deliberate)\w* (?:duplicat|cop)"
)
_VARIANT = r"""(?x)(?<![a-z])(?:
    v?\d+[a-z]?\d*|win(?:dows)?|linux|darwin|mac(?:os)?|unix|posix|\w*bsd|android|ios|wasm|jvm|js|native
  | x86|amd|arm|aarch|cpu|gpu|cuda|npu|rocm|a?sync|asyncio|aio
  | firefox|chrome|safari|legacy|old|compat|deprecated|nocgo|cgo|other|stub
)(?![a-z])"""
_QUERY = rb"\W*+(?:SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER|DROP|WITH|MERGE)\s"
_DECLARES = r"\s*+\{?\s*+return \["
#: Each of these files stands alone by design.
_SELF_CONTAINED = (
    PathKind.MIGRATION
    | PathKind.TEMPLATE
    | PathKind.BENCHMARK
    | PathKind.TRANSLATION
    | PathKind.AGENT_INSTRUCTIONS
)

_DIFFERENT = Doubt(
    "different-work", "They differ in enough steps, values or text to do other work."
)
_NO_LOGIC = Doubt("little-logic", "They hold little logic to share.")
_APART = Doubt("ship-apart", "They are in different packages, or in one class for each backend.")
_TYPES = Doubt("other-types", "They take different types.")
_INTERFACE = Doubt("one-interface", "They may be two classes' versions of one method.")
_WRAPPERS = Doubt("wrappers", "They are short, and each passes its own values.")
_SCRIPTS = Doubt("scripts", "They are in two scripts, each of which may have to run alone.")
_GUARDS = Doubt("guards", "They are short, and mostly guards, error handling and messages.")
DOUBTS = (_DIFFERENT, _NO_LOGIC, _APART, _SCRIPTS, _TYPES, _INTERFACE, _WRAPPERS)
BLOCK_DOUBTS = (_DIFFERENT, _NO_LOGIC, _APART, _SCRIPTS, _INTERFACE, _GUARDS)


class _Difference(NamedTuple):
    in_steps: bool
    in_types: bool
    #: How many literals only one has. A message in other words does the same work.
    values: int
    messages: int


class Place(NamedTuple):
    path: str
    body: Body
    #: The folder whose files it can share code with.
    home: str = ""


def is_substantial(place: Place, tokens: Tokens) -> bool:
    """Whether a body is logic: long enough, and no table whose rows all look alike."""
    if len(tokens.outline) < _FEWEST_TOKENS or length_of(place.body) < SHORTEST_BODY:
        return False
    commonest = max((n for row, n in rows_of(place.body).items() if row.strip(b"{}")), default=0)
    is_table = commonest > _TABLE_SHARE * length_of(place.body)
    return not is_table and not is_kind(place.path, _SELF_CONTAINED)


def doubts_about(copy: Place, original: Place, ours: Tokens, theirs: Tokens) -> list[Doubt] | None:
    """Why one body's repeating another may be meant. None if it is no repeat worth reporting."""
    if copy.path != original.path:
        ours, theirs = (_unnamed(each, copy.body, original.body) for each in (ours, theirs))
    difference = _difference(ours, theirs)
    if difference is None or difference.values > _MOST_VALUES or _is_meant(copy, original):
        return None
    has_logic = not CONTROL.isdisjoint(ours.outline)
    if difference.in_steps:
        # Under another name and with another step, it is other work in the same scaffolding.
        is_akin = copy.body.name == original.body.name or _only_adds(ours, theirs)
        is_akin &= copy.path != original.path
        is_same = is_akin and difference.values <= 1 and _is_mostly_shared(ours, theirs)
    else:
        is_same = difference.values <= 2
        has_logic |= len(set(ours.names)) >= MANY_NAMES
    applies = {
        _DIFFERENT: not is_same or difference.messages > _MOST_MESSAGES,
        _NO_LOGIC: not has_logic or _only_assembles(copy.body),
        _APART: _stand_apart(copy, original),
        _SCRIPTS: _are_scripts(copy, original),
        _TYPES: difference.in_types and not copy.path.endswith(_UNTYPED),
        _INTERFACE: _fill_one_interface(copy.body, original.body, difference),
        _WRAPPERS: _are_wrappers(copy, original, difference),
    }
    return [doubt for doubt, holds in applies.items() if holds]


def doubts_about_block(
    copy: Place, original: Place, other_strings: set[bytes], has_logic: bool, is_mostly_guards: bool
) -> list[Doubt] | None:
    """The same for a part of a body, given the strings that only the copy has."""
    if _is_meant(copy, original) or any(is_kind(p.path, _SELF_CONTAINED) for p in (copy, original)):
        return None
    messages = sum(map(is_message, other_strings))
    applies = {
        _DIFFERENT: len(other_strings) - messages > 2 or messages > _MOST_MESSAGES,
        _NO_LOGIC: not has_logic,
        _APART: _stand_apart(copy, original),
        _SCRIPTS: _are_scripts(copy, original),
        _INTERFACE: _are_namesakes(copy.body, original.body),
        _GUARDS: has_logic and is_mostly_guards,
    }
    return [doubt for doubt, holds in applies.items() if holds]


def _difference(ours: Tokens, theirs: Tokens) -> _Difference | None:
    """None for bodies that are not even near copies."""
    if ours.outline == theirs.outline:
        names = {pair for pair in zip(ours.names, theirs.names, strict=True) if pair[0] != pair[1]}
        in_steps, is_near = bool(names), len(names) <= 1
    else:
        shared = (ours.lines & theirs.lines).total()
        changed = max(ours.lines.total(), theirs.lines.total()) - shared
        in_steps = True
        is_near = shared >= SHORTEST_BODY - 1 and changed <= 1 + shared // _LINES_PER_CHANGE
    first, second = set(ours.literals), set(theirs.literals)
    literals = max(first - second, second - first, key=len)
    messages = sum(map(is_message, literals))
    in_types = bool(ours.types and theirs.types) and ours.types != theirs.types
    return _Difference(in_steps, in_types, len(literals) - messages, messages) if is_near else None


def is_message(literal: bytes) -> bool:
    """A query has words too, but in other words it does other work."""
    return b" " in literal and not re.match(_QUERY, literal)


def _only_assembles(body: Body) -> bool:
    """A factory, an entry point or one list puts parts together, and does not compute."""
    return bool(re.match(_ASSEMBLER, body.name) or re.match(_DECLARES, body.code))


def _are_namesakes(body: Body, other: Body) -> bool:
    return body.may_override and body.name == other.name


def _fill_one_interface(body: Body, other: Body, difference: _Difference) -> bool:
    """Sibling classes often fill in one interface alike. Only a long, exact repeat is asked."""
    is_exact = not difference.in_steps and not difference.values
    return _are_namesakes(body, other) and not (is_exact and length_of(body) >= 2 * SHORTEST_BODY)


def _are_wrappers(copy: Place, original: Place, difference: _Difference) -> bool:
    """A few lines with other literals are one wrapper for each endpoint or column."""
    body, literals = copy.body, (difference.values, difference.messages)
    if (
        length_of(body) >= _WRAPPER_LINES
        or not any(literals)
        or _are_namesakes(body, original.body)
    ):
        return False
    return copy.path == original.path or (body.name != original.body.name and literals != (0, 1))


def _stand_apart(copy: Place, other: Place) -> bool:
    """Whether two files ship separately, or hold the same class for two backends."""
    if folder_of(copy.path) == folder_of(other.path):
        return False
    ours, theirs = copy.path.split("/")[-2:], other.path.split("/")[-2:]
    is_backend = bool(copy.body.owner) and (ours[0] == theirs[0] or ours[-1] == theirs[-1])
    return is_backend or copy.home != other.home


def _are_scripts(copy: Place, other: Place) -> bool:
    return copy.path != other.path and copy.body.in_script and other.body.in_script


def _is_meant(copy: Place, original: Place) -> bool:
    body = copy.body
    if body.name in (*_CONSTRUCTORS, body.owner) or re.fullmatch(_PROTOCOL, body.name):
        return True
    if is_kind(original.path, PathKind.BACKUP):
        return True
    return _are_variants(copy, original) or re.search(_ACKNOWLEDGED, body.source) is not None


def _unnamed(tokens: Tokens, body: Body, other: Body) -> Tokens:
    """Without what was renamed with the function: its calls to itself, or `User` in `loadUser`."""
    own = {word.removesuffix("s") for word in _words(body.name) ^ _words(other.name)}

    def unnamed(name: str) -> str:
        is_own = name in (body.name, other.name) or (name[0].isupper() and name.lower() in own)
        return "" if is_own else name

    names, types = map(unnamed, tokens.names), map(unnamed, tokens.types)
    return tokens._replace(names=tuple(names), types=frozenset(types))


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+", name)}


def _is_mostly_shared(ours: Tokens, theirs: Tokens) -> bool:
    """Whether one only adds a step to the other, or they share enough to outweigh a changed one."""
    shared = ours.lines & theirs.lines
    return len(shared) >= SHORTEST_BODY + (-1 if _only_adds(ours, theirs) else 1)


def _only_adds(ours: Tokens, theirs: Tokens) -> bool:
    return ours.lines < theirs.lines or theirs.lines < ours.lines


def _are_variants(one: Place, other: Place) -> bool:
    """Whether two functions are one, written for different platforms, versions or overloads."""
    first, second = (f"{p.path}/{p.body.owner}/{p.body.name}" for p in (one, other))
    return _without_variant(first) == _without_variant(second) and (
        one.path != other.path or not re.search(r"\d$", one.body.name + other.body.name)
    )


def _without_variant(label: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[A-Z])", "_", label).lower()
    return re.sub(r"[\W_]", "", re.sub(_VARIANT, "", words))
