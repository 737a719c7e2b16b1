"""New functions that nothing calls, and new parameters that their function ignores."""

from collections.abc import Iterator

from detectors.constructs.unread import Form, Unread, is_constructor
from detectors.files.text import quote
from detectors.model import Category, Gap, Side, Span, Tier
from detectors.names import Definition
from detectors.repo import Repo
from detectors.rule import Doubt, Example, Hit, repo_rule
from detectors.rules.unused.readers import on_base, unread_additions, uses_of
from detectors.symbols.summary import Summary, summary_at

_NEW_FUNCTION = Doubt(
    "new-function", "The function is new, and may take what others of its kind take."
)
#: A function that more files than this mention is taken for part of an interface.
_MOST_USERS = 20
#: After the start of a name in a string, these join the rest to it at run time.
_JOINS = ("{", "%", '"', "'", "$", "#{")
_TOTAL = "def total(prices):\n    return sum(prices)\n"
_ROUND = "\n\ndef _round_up(amount, step):\n    return -(-amount // step) * step\n"
_LABEL = "def label(day{}):\n    return day.strftime('%d %B')\n\n\nprint({})\n"


@repo_rule(
    id="unused-function",
    category=Category.UNUSED_ADDITION,
    tier=Tier.PROMPT,
    requires=(Unread,),
    requires_base=(Summary,),
    summary="A new private function that nothing calls.",
    exceptions=[
        "an exported or decorated function, and one that the language itself calls",
        "one whose name appears elsewhere in code or configuration, or may be built from strings",
        "a method of a class that extends code from outside the repository",
        "tests and examples",
    ],
    question="Is a call to it missing, or can it go?",
    why="It is either a step that was never wired in, or code to keep up for nothing.",
    flags=[Example("pricing.py", _TOTAL + _ROUND, [5], base=_TOTAL)],
    allows=[
        Example(
            "pricing.py", _TOTAL + _ROUND, siblings={"till.py": "from pricing import _round_up\n"}
        )
    ],
)
def unused_function(repo: Repo) -> Iterator[Hit | Gap]:
    for found in unread_additions(repo, Form.FUNCTION):
        if isinstance(found, Gap):
            yield found
            continue
        path, unread, holders = found
        if not holders and not _is_put_together(unread.word, repo.text_or_empty(Side.HEAD, path)):
            message = f"{quote(unread.name)} is new, and nothing calls it."
            yield Hit(Span(unread.span.line, unread.span.line), message, key=unread.name, path=path)


def _is_put_together(name: str, text: str) -> bool:
    """Whether a string holds the start of a name, as in `getattr(self, f"_on_{event}")`."""
    starts = [name[: at + 1] for at, letter in enumerate(name) if letter == "_" and at > 1]
    starts += [name[:at] for at, letter in enumerate(name) if letter.isupper() and at > 1]
    return any(
        f"{mark}{start}{join}" in text for start in starts for mark in "\"'`" for join in _JOINS
    )


@repo_rule(
    id="unused-parameter",
    category=Category.UNUSED_ADDITION,
    tier=Tier.PROMPT,
    requires=(Unread, Summary),
    requires_base=(Summary,),
    summary="A new parameter that its function never reads.",
    exceptions=[
        "an override, a callback, a decorated function, or one of several with the same name",
        "a required parameter of a new public function",
        "a name that marks it as unused, and a function with no real body",
        "tests and examples",
    ],
    doubts=[_NEW_FUNCTION],
    question="Should the function use it, or can it go?",
    why="Callers who pass it expect an effect, and get none.",
    flags=[
        Example(
            "due.py",
            _LABEL.format(", locale", "label(today, 'fr')"),
            [1],
            base=_LABEL.format("", "label(today)"),
        )
    ],
    allows=[
        Example(
            "due.py",
            _LABEL.format(", locale", "register(label)"),
            base=_LABEL.format("", "register(label)"),
        )
    ],
)
def unused_parameter(repo: Repo) -> Iterator[Hit | Gap]:
    for found in unread_additions(repo, Form.PARAMETER):
        if isinstance(found, Gap):
            yield found
            continue
        path, unread, holders = found
        function = unread.definition
        assert function is not None
        if is_constructor(function) or not _is_bound(repo, function, path, holders):
            name = function.qualified_name
            message = f"{quote(name)} takes {quote(unread.name)}, and never reads it."
            promises_effect = unread.is_optional or on_base(repo, path, name)
            doubts = [] if promises_effect else [_NEW_FUNCTION]
            yield Hit(unread.span, message, doubts=doubts, key=f"{name} {unread.name}", path=path)


def _is_bound(repo: Repo, function: Definition, path: str, holders: list[str]) -> bool:
    """Whether other code fixes a function's parameters: by a namesake, or by passing it on."""
    if len(holders) > _MOST_USERS or function.name.startswith("__"):
        return True
    summaries = {each: summary_at(repo, Side.HEAD, each) for each in (path, *holders)}
    definitions = (each for summary in summaries.values() for each in summary.definitions)
    if sum(each.name == function.name for each in definitions) > 1:
        return True
    calls = [call for each in summaries for call in uses_of(repo, function, path, each)]
    # What nothing calls is found by its name, from outside.
    return not calls or not all(calls)
