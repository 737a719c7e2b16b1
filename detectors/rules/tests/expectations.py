"""Assertions that stay, and expect something else."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from detectors.constructs.assertions import Assertion, assertions_in
from detectors.constructs.cases import TestCase
from detectors.constructs.claims import Check, Claim
from detectors.examination import Examination
from detectors.fact_kind import Observation, fact_kind
from detectors.files.text import quote, squash
from detectors.model import Found, Gap, Plural, Severity, Side, Unknown, Vector
from detectors.repo import Repo
from detectors.rule import Example
from detectors.rules.tests.successors import LITERAL, short_name
from detectors.rules.tests.survivors import survivors
from detectors.rules.tests.whereabouts import is_retired

_VALUE = rf"{LITERAL}|-(?=\d)|\b(?:[Tt]rue|[Ff]alse|None|null|nil)\b|(?<![\w:]):\w+|^/.+/"
#: How a value that is written out starts: as a literal, a collection or a constructor.
_WRITTEN_OUT = (
    r"""[&*]?(?:[a-z$@]{0,2}#*["'`]|[-\d\[{(/:]|%[wi]|(?:[Tt]rue|[Ff]alse|None|null|nil)$|new\b"""
    r"|(?:Some|Ok|Err|vec!|map|\w+Of|(?:List|Set|Map)\.of|(?:Arrays\.)?asList|(?:pytest\.)?approx"
    r"|u?int\d*|float\d*|expect\.\w+)[(\[])"
)
#: It only starts so: a lambda, a block, a comprehension, an expression in brackets, or a member
#: of a new object.
_COMPUTED = (
    r"^\([^()]*\) *(?:[-=]>|\w)|^\{\s*+[\w.]+[( ][^:=]*$| for |^\((?:await|new) |^\(.*\)\."
    r"|^new\b.*[)}]\s*\.\w"
)
_CONSTANT = r"((?:\w+(?:\.|::))*)([A-Z]\w+)(?:\.class|::class)?"
_ERROR_TYPE = r"[\w.:]+(?:Error|Exception|class)"
_INTERPOLATION = r"[$#]?\{[\w.\[\]()]+\}|\$\w+"
#: A condition that holds a subject and an expected value.
_CONTAINS = (
    r"(?s)(.+?)( (?:not )?in )(.+)()",
    r"(?is)(.+)(\.(?:contains|includes?|(?:start|end)s?_?with|equals|matches)\??\()(.+)(\))",
)
#: An expected value that stands apart from its assertion, as in a table of cases.
_NAMED = (
    r"\s*+(?:(?:const|let|va[lr]) )?(((?:want|expected)\w*+) *+(?::=|=|:) *+(.*[^,;(\[{]))[,;]?"
)
_NUMBER_FORM = r"_|(?:\.0*)?(?:[LlFfDd]|[iuf]\d+)?$"
#: An edit with more assertions than this is paired in order only.
_PAIRINGS = 20
_WIDTH, _LEAD = 60, 15
_TEST = 'test("grows", () => {{\n  expect(backoff({})).toBe({});\n}});\n'


class _Shift(NamedTuple):
    before: str
    after: str
    #: What is held to it. Empty where `before` and `after` are whole assertions.
    subject: str = ""


@fact_kind(
    id="expectation-changed",
    vector=Vector.OWNERSHIP,
    level=Severity.MEDIUM,
    weight=2,
    requires=(TestCase,),
    requires_base=(TestCase,),
    summary="An existing assertion expects something else.",
    why="Either the behaviour changed on purpose, or the test was changed to fit a bug.",
    plural=Plural(
        "{count} assertions expect something else: {subjects}.",
        "Is {first} intended, with the rest, or only what the code now gives?",
    ),
    exceptions=[
        "new assertions, and those that check another expression",
        "a reworded failure message, a renamed constant, or the same claim in another style",
        "snapshot files",
    ],
    shows=[Example("delay.test.js", _TEST.format(5, 1375), [2], _TEST.format(5, 1250))],
    omits=[Example("delay.test.js", _TEST.format("5, {}", 1250), base=_TEST.format(5, 1250))],
)
def expectation_changed(repo: Repo) -> Iterator[Observation | Gap]:
    for file in repo.files.values():
        if not (file.lines.removed and file.facts.get((Side.HEAD, TestCase))):
            continue
        pairs = [
            (old, new)
            for old, new in survivors(file, file.facts.get((Side.BASE, TestCase), ()))
            if file.lines.first_removed(old.body) and file.lines.first_added(new.body)
        ]
        for name, line, shift in _in_tables(repo, file):
            yield _told(file, name, line, shift)
        if not pairs:
            continue
        before = repo.facts(Side.BASE, file.change.base_path, Assertion)
        match before, repo.facts(Side.HEAD, file.path, Assertion):
            case Found(had), Found(has):
                for old, new in pairs:
                    sides = assertions_in(had, old.body), assertions_in(has, new.body)
                    for line, shift in _shifts(repo, file, *sides):
                        yield _told(file, short_name(new), line, shift)
            case (Unknown(reason), _) | (_, Unknown(reason)):
                yield Gap(file.path, f"its assertions were not compared: {reason}")


def _told(file: Examination, test: str, line: int, shift: _Shift) -> Observation:
    before, after = _where_they_differ(shift.before, shift.after)
    subject = quote(shift.subject, _WIDTH)
    claim = f"expects {after} of {subject}" if shift.subject else f"checks {after}"
    return Observation(
        f"The test {quote(test, _WIDTH)} now {claim}, in place of {before}.",
        f"Is {after} intended, or only what the code now gives?",
        file.path,
        line,
        subject=f"{after} in place of {before}",
    )


def _where_they_differ(*texts: str) -> list[str]:
    flat = [" ".join(text.split()).replace("( ", "(") for text in texts]
    unlike = (at for at, (old, new) in enumerate(zip(*flat, strict=False)) if old != new)
    start = next(unlike, min(map(len, flat))) - _LEAD
    is_cut = start > 0 and max(map(len, flat)) > _WIDTH
    return [quote(f"…{text[start:]}" if is_cut else text, _WIDTH) for text in flat]


def _in_tables(repo: Repo, file: Examination) -> Iterator[tuple[str, int, _Shift]]:
    """Edits of nothing but lines such as `want: 3,`."""
    before, after = (repo.edited_lines(side, file) for side in (Side.BASE, Side.HEAD))
    edited = (t for t in file.facts[Side.HEAD, TestCase] if file.lines.first_added(t.span))
    names = {
        n: short_name(test)
        for test in edited
        for n in range(test.span.line, test.span.end_line + 1)
    }
    for edit in file.lines.edits:
        olds = [re.fullmatch(_NAMED, before.get(number, "")) for number in edit.old]
        news = [re.fullmatch(_NAMED, after.get(number, "")) for number in edit.new]
        if len(olds) != len(news) or not all(olds + news):
            continue
        for line, old, new in zip(edit.new, olds, news, strict=True):
            is_same = old and new and old[2] == new[2] and line in names
            if old and new and is_same and _is_another_value(repo, old[3], new[3]):
                yield names[line], line, _Shift(old[1], new[1])


def _shifts(
    repo: Repo, file: Examination, had: Sequence[Assertion], has: Sequence[Assertion]
) -> Iterator[tuple[int, _Shift]]:
    """Each edited assertion is compared with those that the same edit replaced."""
    kept = {_essence(each) for each in had} & {_essence(each) for each in has}
    lost: dict[int, list[Assertion]] = {}
    for each in had:
        if _essence(each) not in kept and (line := file.lines.first_removed(each.span)):
            edit = file.lines.edit_at(file.lines.to_head(line))
            lost.setdefault(edit.old.start if edit else 0, []).append(each)
    for new in has:
        line = file.lines.first_added(new.span)
        edit = file.lines.edit_at(line) if line and _essence(new) not in kept else None
        olds = lost.get(edit.old.start, []) if edit else []
        for old in olds[:_PAIRINGS]:
            if line and (shift := _shift(repo, file, old, new)):
                olds.remove(old)
                yield line, shift
                break


def _essence(assertion: Assertion) -> str:
    return squash(assertion.text).replace("'", '"')


def _shift(repo: Repo, file: Examination, old: Assertion, new: Assertion) -> _Shift | None:
    if len(old.claims) > 1 or len(new.claims) > 1:
        return None
    (was,), (now,) = old.claims, new.claims
    before, after = _operands(was, file), _operands(now, file)
    whole = _Shift(_claim_in(old), _claim_in(new))
    if not before or not after:
        return None
    if {was.check, now.check} == {Check.NULL, Check.EQUAL}:
        (subject,), compared = sorted((before, after), key=len)
        is_exact = not (was.is_negated or now.is_negated) and any(map(_is_written_out, compared))
        return whole if is_exact and subject in compared else None
    if was.check is not now.check or len(before) != len(after):
        return None
    differing = [(a, b) for a, b in zip(before, after, strict=True) if squash(a) != squash(b)]
    if was.is_negated != now.is_negated:
        return whole if not differing and was.check is not Check.OTHER else None
    if len(differing) != 1:
        return None
    [(gone, come)] = differing
    subjects = [each for each in after if each is not come]
    is_same_matcher = squash(old.text.replace(gone, "")) == squash(new.text.replace(come, ""))
    if not (is_same_matcher or was.check is Check.EQUAL) or not _is_another_value(repo, gone, come):
        return None
    if not subjects:
        return whole if was.check is Check.OTHER else None
    if _is_written_out(subjects[0]) or re.fullmatch(_ERROR_TYPE, subjects[0]):
        return None  # The expected value stays, and its input changes.
    is_plain = was.check is Check.EQUAL and not was.is_negated
    return _Shift(gone, come, subjects[0]) if is_plain else whole


def _claim_in(assertion: Assertion) -> str:
    """Go's condition, without the failure under it."""
    text = assertion.text
    return text.partition(" {\n")[0] if text.startswith("if ") else text


def _operands(claim: Claim, file: Examination) -> Sequence[str]:
    """What a claim compares, without its failure message."""
    operands = claim.operands
    if claim.check is Check.TRUE:
        found = (re.fullmatch(pattern, operands[0][:2000]) for pattern in _CONTAINS)
        return next((each.group(1, 3) for each in found if each), operands[:1])
    if claim.check is Check.NULL:
        return operands[:1]
    is_junit = file.language.family in ("java", "kotlin") and len(operands) == 3
    if is_junit and operands[0].startswith('"') and not operands[2].startswith('"'):
        return operands[1:]
    return operands if claim.check is Check.EXACTLY else operands[:2]


def _is_written_out(operand: str) -> bool:
    code = re.sub(LITERAL, "", operand)
    return re.match(_WRITTEN_OUT, operand) is not None and re.search(_COMPUTED, code) is None


def _is_another_value(repo: Repo, old: str, new: str) -> bool:
    if _is_written_out(old) and _is_written_out(new):
        return _values(old) != _values(new)
    was, now = re.fullmatch(_CONSTANT, old), re.fullmatch(_CONSTANT, new)
    if not (was and now) or was[1] != now[1] or was[2] == now[2]:
        return False
    return bool(was[1] or re.fullmatch(_ERROR_TYPE, old)) and not is_retired(repo, was[2])


def _values(operand: str) -> str:
    """Its literals, however they are quoted, split over lines or typed."""
    found = re.findall(_VALUE, re.sub(_INTERPOLATION, "", operand))
    plain = (re.sub(_NUMBER_FORM, "", v) if v[0].isdigit() else v for v in found)
    return re.sub(r"""["'`\\:]""", "", "".join(plain))
