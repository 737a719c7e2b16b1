"""Marks that switch tests off whatever the circumstances. A condition is its own reason."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from detectors.facts import Facts
from detectors.facts.comments import Passage
from detectors.facts.functions import Function
from detectors.facts.masked import STRING, code_of, lines_matching, statement_end
from detectors.facts.testcases import case_at
from detectors.model import Span
from detectors.phrases.reasons import gives_reason

_SUITE = r"(?:it|test|describe|context|suite|specify)"
#: The string after one of these is the test's title, and no reason.
_TITLED = rf"""
    {_SUITE}(?:\.\w+)?\.(?:skip|fixme)(?:\.each\b|(?=\(\s*(?:{STRING}\s*,|[\w.]+,\ (?!"))))
  | {_SUITE}\.skipIf\(true\)
  | x(?:it|test|describe|context|specify|scenario|example)(?=[(\ ]\s*(?:{STRING}|[A-Z]))
  | (?:pending|ignore)(?=\({STRING}(?:,\s*function|\)\ ?\{{))
  | {_SUITE}[(\ ]{STRING}(?:\.ignore\b|,\ (?:\{{\ ?)?(?:skip:\ true|:skip\b))
  | (?:(?:it|{STRING})\ (?:should|must)\ )?{STRING}\ ignore\b | ignore\ (?:should|must)\b
  | TEST(?:_[FP])?\((?:\w+,\s*)?DISABLED_
"""
_ANNOTATION = r"""
    (?:@|pytestmark\ =\ \[?)(?:pytest\.)?mark\.
    (?:skip\b|xfail\b(?!\((?!\)|reason|strict=False))|skipif\(True\b)
  | @(?:unittest\.)?(?:skip\b(?!\ *+\W?\W?=|\.)|expectedFailure\b
      |skipIf\(True\b|skipUnless\(False\b)
  | (?:@\w+\ )?@(?:[\w.]+\.)?(?:Disabled|Ignore)\b
  | @Test\([^)\n]*(?:enabled\ ?=\ ?false|\.disabled\(\))
  | (?:\#\[test\]\ ?)?\#\[ignore\b | \[(?:\w+,\ ?)?Ignore\b | \[(?:Fact|Theory)\(Skip\b
"""
_CALL = r"""
    (?:pytest\.(?:skip|xfail)|self\.skipTest|[tb]\.Skip(?:f|Now)?|s\.T\(\)\.Skip|(?:this|t|test|ctx)\.skip
      |(?:\$this->|self::)markTest(?:Skipped|Incomplete)|throw\ XCTSkip|GTEST_SKIP
      |Assert\.(?:Ignore|Inconclusive)|raise\ (?:unittest\.)?SkipTest|pending|cancel(?=\("))
    (?=\((?:\s*(?:reason=)?"|\)))
  | (?:skip|pending)(?=[ \t]*(?:$|"_*"[ \t]*$)) | (?:Assumptions\.)?assumeTrue\(false
"""
_SKIP = rf"(?xm)^[ \t]*+(?:(?P<titled>{_TITLED})|(?P<annotation>{_ANNOTATION})|(?P<call>{_CALL}))"
#: Every mark holds one of these, so only their lines need the pattern.
_HINTS = (
    "skip", "Skip", "SKIP", "gnore", "isabled", "DISABLED", "enabled", "xfail", "pending", "fixme",
    'cancel("', "Incom", "Incon", "expectedFailure", "assumeTrue", "xit(", "xit ", "xtest",
    "xdescribe", "xcontext", "xspecify", "xscenario", "xexample",
)  # fmt: skip
_DETAILED = 30
#: A comment with one of these explains a skip even if it stood there first.
_ABOUT_FAILURE = r"(?i)flak|broken|skipp|disabled|too slow|\bfail(?:s|ing) (?:on|in|since)|#\d|://"
_ABOUT_SKIP = r"(?i)\btest (?:requires|needs)\b|skip|omit|disabl|\A\W*(?:todo|fixme)\b"
_TITLED_REASON = (
    r"""(?i)(?: - |[ "'`][(\[])(?:needs?|requires?|flaky|broken|disabled|skipped|not yet)\b"""
    r"""|["'`]requires? (?-i:[A-Z]+_[A-Z])"""
)
_DESCRIPTION = (
    r"(?i)\W*(?:tests?(?! (?:is|are|fails?|hangs?|needs?|requires?|takes?|times|only|disabled)\b)"
    r"|checks?|verif(?:y|ies)|ensures?|arrange|given)\b"
)
_FOCUS = (
    rf"(?m)^[ \t]*+((?:{_SUITE}(?:\.\w+)?\.only|f(?:it|describe|context))"
    r"""(?:\.each\b|(?=[( ]\s*"_*"\s*(?:,|do\b))|(?<=only)(?=\()))"""
)


def explains(comment: str) -> bool:
    """Whether a comment gives a reason, as opposed to saying what a test is meant to check."""
    return gives_reason(comment) and not re.match(_DESCRIPTION, comment)


def bare_skips(file: Facts) -> Iterator[tuple[Span, Span | None]]:
    """The marks that hold no reason, each with the comment near it that may be one."""
    code = code_of(file)
    for match in lines_matching(_SKIP, _HINTS, file):
        start = match.start(match.lastgroup or 0)
        end = match.end() if match["titled"] else statement_end(code, start)
        span = file.span_at(start, end)
        if match["call"] and not _is_unconditional(file, span):
            continue
        # An inherited test can only be declined so, and its name says what does not apply.
        is_declined = "@Override" in "".join(file.lines[max(span.line - 2, 0) : span.line + 1])
        if is_declined or (match["titled"] and _is_notice(file, span)):
            continue
        strings = () if match["titled"] else re.finditer(STRING, code[start:end])
        reasons = (file.source[start + s.start() : start + s.end()] for s in strings)
        said = any(_is_reason(reason.decode(errors="replace")) for reason in reasons)
        named = match["annotation"] and re.search(
            r"\((?:reason=)?(?!True|False)[A-Z_]\w*\)", code[start:end]
        )
        remark = None if said or named else _remark_on(file, span)
        if not (said or named or (remark and re.search(_ABOUT_FAILURE, remark.text))):
            yield span, remark.span if remark else None


def focus_marks(file: Facts) -> Iterator[Span]:
    marks = lines_matching(_FOCUS, (".only", "fit", "fdescribe", "fcontext"), file)
    return (file.span_at(*match.span(1)) for match in marks)


def _is_reason(text: str) -> bool:
    """A TODO that goes into detail is a reason too."""
    return gives_reason(text) or len(text) > _DETAILED


def _is_notice(file: Facts, mark: Span) -> bool:
    """Whether a skipped test's title gives the reason, or a condition just above it does."""
    above = file.lines[mark.line - 2] if mark.line > 1 else ""
    is_conditional = re.match(r"[\s}]*+(?:if|unless|else)\b.*(?<![;}])$", above)
    return bool(is_conditional or re.search(_TITLED_REASON, file.lines[mark.line - 1][:300]))


def skipped_blocks(file: Facts) -> list[Span]:
    """The bodies of the tests and suites that their titles switch off."""
    functions = file.all(Function)
    blocks: list[Span] = []
    for match in lines_matching(_SKIP, _HINTS, file):
        index = bisect_left(functions, match.end(), key=lambda function: function.span.start)
        line = file.span_at(match.end(), match.end() + 1).line
        blocks += (
            f.body for f in functions[index : index + 1] if match["titled"] and f.span.line == line
        )
    return blocks


def _is_unconditional(file: Facts, call: Span) -> bool:
    """Whether a call is indented like the first statement of its test."""
    test = case_at(file, call.start)
    if test is None:
        return False
    code = code_of(file)
    start = file.span_of_lines(test.body.line, test.body.line).start
    opens_line = not code[start : test.body.start].strip() and code[test.body.start] != "{"
    first = re.compile(r"(?m)^[ \t]*+(?=\S)").search(
        code, start if opens_line else test.body.start + 1
    )
    line_start = file.span_of_lines(call.line, call.line).start
    return first is not None and len(first[0]) == call.start - line_start


def _remark_on(file: Facts, mark: Span) -> Passage | None:
    """A comment that says why: beside a mark, above it and its fellow annotations, or below."""
    top = mark.line
    while top > max(mark.line - 5, 1) and file.lines[top - 2].lstrip().startswith(("@", "#[", "[")):
        top -= 1
    passages, is_set_off = file.all(Passage), top > 1 and not file.lines[top - 2].strip()
    index = bisect_left(passages, top - 1 - is_set_off, key=lambda passage: passage.span.end_line)
    remarks = (
        passage
        for passage in passages[index : index + 3]
        if passage.span.line <= mark.end_line + bool(re.search(_ABOUT_SKIP, passage.text))
        and (passage.span.end_line >= top - 1 or re.search(_ABOUT_SKIP, passage.text))
        and (passage.is_alone or passage.span.line >= top)
        and _is_reason(passage.text)
        and not re.match(_DESCRIPTION, passage.text)
        and (not passage.is_doc or re.search(r"(?i)skip|ignor|disabl|manual|slow", passage.text))
    )
    return next(remarks, None)
