"""The kinds of fact, as the catalogue shows them after the rules."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from bot.render.examples import WIDTH, example_markdown, example_text, list_text
from bot.render.markdown import code, header, prose, row
from bot.render.wording import VECTOR_LABELS
from detectors.fact_kind import FactKind
from detectors.rule import Example

ABOUT = (
    "A fact says what a change does that a reviewer must know. It sets its vector's level, and is "
    "never annotated and never fails the check."
)
_LEAVES_OUT = "It leaves out:"


def listed(kinds: Sequence[FactKind], width: int) -> list[str]:
    lines = [f"  {k.id:<{width}}  fact    {k.level.lower():<8}  {k.summary}" for k in kinds]
    return ["Facts", *lines] if lines else []


def as_json(kind: FactKind) -> dict[str, Any]:
    """With a rule's keys, so that whatever reads the list can read this entry too."""
    return {
        "id": kind.id,
        "category": "Facts",
        "tier": "fact",
        "severity": kind.level,
        "vectors": [kind.vector],
        "summary": kind.summary,
        "question": "",
        "why": kind.why,
        "exceptions": list(kind.exceptions),
        "doubts": [],
        "languages": [],
    }


def explained(kind: FactKind) -> str:
    blocks = [
        f"{kind.id}\n{textwrap.fill(_standing(kind), WIDTH)}",
        *(textwrap.fill(text, WIDTH) for text in (kind.summary, f"Why: {kind.why}", ABOUT)),
        *([list_text(_LEAVES_OUT, kind.exceptions)] if kind.exceptions else []),
        *(example_text(verdict, example) for verdict, example in _examples(kind)),
        f"To switch it off, configure: rules: {{{kind.id}: off}}",
    ]
    return "\n\n".join(blocks) + "\n"


def markdown(kinds: Sequence[FactKind]) -> Iterator[str]:
    if not kinds:
        return
    yield "## Facts"
    yield f"{ABOUT} There are none under `--all`. `rules` switches a kind off, or sets its level."
    yield header("Kind", "Vector", "Level", "Says") + "\n".join(
        row(f"[{code(k.id)}](#{k.id})", VECTOR_LABELS[k.vector], _level(k), prose(k.summary))
        for k in kinds
    )
    for kind in kinds:
        yield f"### {kind.id}"
        yield prose(_standing(kind))
        yield prose(f"{kind.summary} {kind.why}")
        if kind.exceptions:
            yield from (_LEAVES_OUT, "\n".join(f"- {prose(item)}" for item in kind.exceptions))
        for verdict, example in _examples(kind):
            yield from example_markdown(verdict, example)


def _standing(kind: FactKind) -> str:
    return f"A fact about {VECTOR_LABELS[kind.vector].lower()}. Its level is {_level(kind)}."


def _level(kind: FactKind) -> str:
    return "; ".join(filter(None, [kind.level.lower(), kind.levels]))


def _examples(kind: FactKind) -> list[tuple[str, Example]]:
    sides = (("Reported", kind.shows), ("Not reported", kind.omits))
    return [(verdict, examples[0]) for verdict, examples in sides if examples]
