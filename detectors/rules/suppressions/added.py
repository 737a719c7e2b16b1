"""What the change's own `hunkwise: ignore` comments hide."""

from collections.abc import Collection, Sequence

from detectors.fact_kind import FactKind, Observation
from detectors.files.text import count, quote
from detectors.model import Finding, Plural, Severity, Vector
from detectors.rule import Example

_SUPPRESSED = 'KEY = "YOUR_API_KEY"  # hunkwise: ignore[placeholder-value] set on install\n'

SUPPRESSION_ADDED = FactKind(
    id="suppression-added",
    vector=Vector.OWNERSHIP,
    level=Severity.LOW,
    levels="up to the severity of the finding that it hides",
    summary="A new `hunkwise: ignore` comment, with what it hides and its reason.",
    why="A change must not excuse itself unseen. Whether the reason holds is the reviewer's call.",
    plural=Plural("{count} new suppressions: {subjects}.", "Does each reason hold?"),
    exceptions=["a comment that the file already had"],
    shows=[Example("maps.py", _SUPPRESSED, [1])],
    omits=[Example("maps.py", f"{_SUPPRESSED}ZOOM = 3\n", base=_SUPPRESSED)],
)


def suppression_added(
    path: str, line: int, rules: Collection[str], reason: str, hides: Sequence[Finding]
) -> Observation:
    """The engine calls this, since only it knows what a comment hides."""
    named = quote(", ".join(sorted({finding.rule for finding in hides} or rules)))
    if hides:
        what = f"hides {count(len(hides), 'finding')} of {named}"
        question = f"Does that reason hold? {hides[0].question}"
    else:
        what, question = f"of {named} hides nothing in this change", "Is the comment needed?"
    level = max((f.severity for f in hides), key=lambda severity: severity.rank, default=None)
    message = f"A new suppression {what}, for this reason: {quote(reason, 160)}."
    return Observation(message, question, path, line, named, level)
