"""Checks that were switched off without a word."""

from collections.abc import Iterator

from detectors.facts import Facts
from detectors.facts.comments import Comment
from detectors.facts.silencers import Silencer
from detectors.files.paths import PathKind, is_kind
from detectors.files.text import quote
from detectors.model import Category, Role, Tier
from detectors.phrases.reasons import gives_reason, is_narration
from detectors.rule import SOURCE_AND_TESTS, Doubt, Example, Hit, rule

_HEADER_CUES = ("#!", "copyright", "license", "licence", "coding:", "coding=")
_ONE_LINE = Doubt("one-line", "It covers one line only, which is the custom of many projects.")


@rule(
    id="blanket-suppression",
    category=Category.SILENCED_CHECKS,
    tier=Tier.PROMPT,
    requires=(Silencer,),
    crowd=3,
    roles=SOURCE_AND_TESTS,
    summary="A lint or type suppression that names no check and gives no reason.",
    exceptions=["`@ts-expect-error` in a test, where it is an assertion", "fixtures"],
    doubts=[_ONE_LINE],
    question="Which complaint does this silence, and could it name that one and say why?",
    why="It also hides every later mistake in its reach, and nobody can tell when it may go.",
    flags=[
        Example("a.ts", "// @ts-nocheck\nexport const limit = 3;\n", [1]),
        Example("a.py", "total = add(rows)  # type: ignore\n", [1]),
    ],
    allows=[
        Example("a.py", "total = add(rows)  # type: ignore[arg-type]\n"),
        Example(
            "a.ts", "// @ts-ignore: the published typings lack this field\nshow(window.build);\n"
        ),
    ],
)
def blanket_suppression(file: Facts) -> Iterator[Hit]:
    found = file.all(Silencer)
    if not found or is_kind(file.path, PathKind.FIXTURE):
        return
    comments = {comment.span.end_line: comment for comment in file.all(Comment)}
    for silencer in found:
        if _is_explained(file, silencer, comments) or _is_assertion(file, silencer):
            continue
        reach = "every check from here on" if silencer.is_wide else "every check of a line"
        yield Hit(
            silencer.span,
            f"{quote(silencer.directive)} switches off {reach}, and gives no reason.",
            silencer.context,
            doubts=[] if silencer.is_wide else [_ONE_LINE],
            key=silencer.directive,
        )


def _is_explained(file: Facts, silencer: Silencer, comments: dict[int, Comment]) -> bool:
    """Whether a reason stands in the directive's comment, beside it, or on the line above."""
    line = silencer.span.line
    beside, above = comments.get(line), comments.get(line - 1)
    remarks = [silencer.remark]
    if beside and beside.span != silencer.span:
        remarks.append(beside.text)
    if above and not above.is_doc and _is_own_remark(file, above):
        remarks.append(above.text)
    return any(map(gives_reason, remarks))


def _is_own_remark(file: Facts, comment: Comment) -> bool:
    is_alone = file.lines[comment.span.line - 1].lstrip()[:2] == comment.text[:2]
    is_header = any(cue in comment.text.lower() for cue in _HEADER_CUES)
    return is_alone and not is_header and not is_narration(comment.text)


def _is_assertion(file: Facts, silencer: Silencer) -> bool:
    return file.role is Role.TEST and silencer.directive == "@ts-expect-error"
