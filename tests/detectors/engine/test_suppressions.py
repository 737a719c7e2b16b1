import pytest

from tests.detectors.engine.scans import NO_DEBUG, custom
from tests.support import SNIPPETS, places, prompts, scan_change, swallow


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "x = 'debug me'  # hunkwise: ignore[no-debug] it is a fixture\n"),
        ("a.py", "# hunkwise: ignore[other, no-debug] it is a fixture\n# More.\nx = 'debug me'\n"),
        ("a.ts", "/* hunkwise: ignore[no-debug] it is a fixture */\nlet x = 'debug me'\n"),
        ("a.lua", "-- hunkwise: ignore[no-debug]: it is a fixture\nx = 'debug me'\n"),
        ("a.md", "<!-- hunkwise: ignore[no-debug] it is a fixture -->\ndebug me\n"),
        ("a.ini", "; Hunkwise: Ignore[No-Debug] it is a fixture\nx = debug me\n"),
        ("a.bat", "REM hunkwise: ignore[no-debug] it is a fixture\necho debug me\n"),
        ("a.vue", "<template>\n<!-- hunkwise: ignore[no-debug] it is a fixture -->\ndebug me\n"),
    ],
)
def test_a_comment_in_any_language_suppresses_a_finding(path, text):
    analysis = custom(NO_DEBUG, {path: text}).analysis
    assert not [finding for finding in analysis.findings if finding.rule == "no-debug"]
    assert [(h.finding.rule, h.reason) for h in analysis.hidden] == [
        ("no-debug", "it is a fixture")
    ]
    assert analysis.suppressions_added == 1


@pytest.mark.parametrize(
    "text",
    [
        "x = 'debug me # hunkwise: ignore[no-debug] in a string'\n",
        "x = 'debug me'  # hunkwise: ignore[no-debug]\n",
        "x = 'debug me'  # hunkwise: ignore[no-debug] -- ...\n",
        "# hunkwise: ignore[no-debug]:\nx = 'debug me'\n",
        "x = 'debug me'  # hunkwise: ignore[another-rule] not this one\n",
        "y = 1  # hunkwise: ignore[no-debug] its own line only\nx = 'debug me'\n",
        "# hunkwise: ignore[no-debug] the next line only\ny = 1\nx = 'debug me'\n",
    ],
)
def test_what_suppresses_nothing(text):
    assert len(places(custom(NO_DEBUG, {"a.py": text}), "no-debug")) == 1


def test_only_the_suppressions_that_the_change_adds_are_counted():
    old = "x = 1  # hunkwise: ignore[no-debug] old\n"
    head = f"if x:\n    {old}y = 2  # hunkwise: ignore[no-debug] new\n"
    assert scan_change({"a.py": head}, {"a.py": old}).analysis.suppressions_added == 1


def test_a_dismissed_finding_leaves_the_score_and_stays_countable():
    (finding,) = prompts(scan_change({"a.py": swallow()}))
    report = scan_change({"a.py": "\n" + swallow()}, dismissed={finding.id: "best effort"})
    assert (report.analysis.findings, report.score.points) == ((), 0)
    assert [(h.dismissed, h.reason) for h in report.analysis.hidden] == [(True, "best effort")]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.js", "/*\n * hunkwise: ignore[unused-import] why\n */\nimport a from 'a'\nrun()\n"),
        ("a.py", "from os import (  # hunkwise: ignore[missing-name] why\n  run,\n)\nrun()\n"),
        ("Dockerfile", "# hunkwise: ignore[piped-download] why\nRUN a && \\\n curl $URL | sh\n"),
    ],
)
def test_a_suppression_reaches_over_a_comment_and_through_a_statement(path, text):
    analysis = scan_change({path: text}, config=SNIPPETS).analysis
    assert (analysis.findings, len(analysis.hidden)) == ((), 1)
