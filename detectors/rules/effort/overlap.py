"""Another open pull request that does the same work. Only the App knows of others."""

from collections.abc import Sequence

from detectors.fact_kind import FactKind, Observation
from detectors.files.text import quote, some
from detectors.model import ChangedFunction, Plural, Severity, Vector

_NAMED = 3

OVERLAP = FactKind(
    id="overlap",
    vector=Vector.REVIEW_EFFORT,
    level=Severity.MEDIUM,
    weight=2,
    summary="Another open pull request changes the same functions, or closes the same issue.",
    why="One of two duplicates need not be read, and two edits of a function must agree.",
    plural=Plural(
        "{count} other open pull requests overlap this one: {subjects}.",
        "Is any of them a duplicate, and which should merge first?",
    ),
    exceptions=[
        "a scan from the command line, which knows of no other pull request",
        "pull requests of one stack, and those bound for different branches",
        "tests, comments, lock files, changelogs and whatever else lies outside a function",
    ],
)


def overlap_with(
    number: int, functions: Sequence[ChangedFunction], issues: Sequence[str]
) -> Observation:
    """`issues` are as GitHub writes them: `#12`, or `owner/name#12`."""
    said = [f"closes {some(issues, _NAMED)}"] if issues else []
    if functions:
        names = dict.fromkeys(quote(function.name) for function in functions)
        said.append(f"changes {some(list(names), _NAMED)}")
    question = (
        f"Is this a duplicate of #{number}?"
        if issues
        else f"Does this duplicate or conflict with #{number}?"
    )
    path, line = (functions[0].path, functions[0].line) if functions else ("", 0)
    message = f"Open pull request #{number} also {', and '.join(said)}."
    return Observation(message, question, path, line, subject=f"#{number}")
