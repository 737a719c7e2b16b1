"""Suppressions, dismissals, custom rules, and the title and description."""

import pytest

from detectors import limits
from detectors.engine.custom import problem_with
from detectors.model import Category, Config, Context, CustomRule, Proposal, Severity, Vector
from tests.support import SNIPPETS, places, prompts, scan_change, swallow

NO_DEBUG = CustomRule("no-debug", "Should this ship?", phrase="debug me")


def custom(rule, head, base=None, **options):
    return scan_change(head, base, config=Config(custom_rules=(rule,)), **options)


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


def test_a_phrase_matches_whole_words_in_any_case_on_added_lines():
    base = "é = 'debug me'\n"
    head = base + "a = 'debug menu'\n# Debug  ME\n"
    assert places(custom(NO_DEBUG, {"a.py": head}, {"a.py": base}), "no-debug") == ["a.py:3"]


def test_a_regular_expression_keeps_to_its_paths_and_contexts():
    rule = CustomRule(
        "no-sleep",
        "Could this wait on an event?",
        Severity.HIGH,
        Vector.OVER_ENGINEERING,
        regex=r"sleep\(\d+\)",
        paths=("src/",),
        contexts=(Context.CODE,),
    )
    text = "# sleep(1)\nsleep(2)\n"
    report = custom(rule, {"src/a.py": text, "b.py": text})
    assert places(report, "no-sleep") == ["src/a.py:2"]
    assert report.score.vectors[Vector.OVER_ENGINEERING].level is Severity.HIGH


def test_a_query_reports_its_capture():
    query = '(call function: (identifier) @name (#eq? @name "eval")) @finding'
    rule = CustomRule("no-eval", "Is this input trusted?", query=query, languages=("python",))
    head = {"a.py": "x = 'eval(1)'\neval(x)\n", "a.js": "eval(x)\n"}
    assert places(custom(rule, head), "no-eval") == ["a.py:2"]


@pytest.mark.parametrize(
    "pattern",
    [
        {"regex": r"(a+)+$"},
        {"query": '((string) @s (#match? @s "^.(a+)+.$x|^.a.$"))', "languages": ("python",)},
    ],
)
def test_a_runaway_pattern_is_stopped_and_named(one_shot, monkeypatch, pattern):
    monkeypatch.setattr(limits, "SECONDS_PER_CUSTOM_RULE", 0.3)
    head = {"a.py": f"x = '{'a' * 60}!'\n", "b.py": "x = 'a' 'a'\naa\n", "z.py": swallow()}
    config = Config(custom_rules=(CustomRule("runaway", "Why?", **pattern),))
    report = scan_change(head, config=config, pool=one_shot)
    assert [(gap.path, gap.reason) for gap in report.verdict.lost] == [
        ("a.py", "the custom rule `runaway` was stopped: it ran past the limit of 0.3 s")
    ]
    assert {finding.path for finding in prompts(report)} == {"b.py", "z.py"}


def test_a_pattern_that_runs_away_everywhere_is_given_up(one_shot, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS_PER_CUSTOM_RULE", 0.05)
    head = {f"f{n}.txt": f"{'a' * 60}!\n" for n in range(20)}
    report = custom(CustomRule("runaway", "Why?", regex=r"(a+)+$"), head, pool=one_shot)
    assert len(report.verdict.lost) == 20
    assert any("already failed on 10 files" in gap.reason for gap in report.verdict.lost)


@pytest.mark.parametrize(
    ("pattern", "problem"),
    [
        ({"regex": "("}, "not a regular expression"),
        ({"query": "(call) @x"}, "needs the language"),
        ({"query": "(nonsense) @x", "languages": ("python",)}, "not a Python query"),
        ({"query": "(call)", "languages": ("python",)}, "captures nothing"),
        ({"phrase": "a", "languages": ("cobol",)}, "unknown language"),
    ],
)
def test_a_pattern_that_cannot_run_is_explained(pattern, problem):
    assert problem in problem_with(CustomRule("bad", "Why?", **pattern))


LARGE = {"app.py": "".join(f"VALUE_{n} = load({n})\n" for n in range(80))}
TEMPLATE = "### What does this do?\n<!-- Say why. -->\n> Add one line.\n\n- [ ] I ran the tests\n"


def unexplained(head, base, title, description=None):
    report = scan_change(head, base, proposal=Proposal(title, description))
    found = [f for f in report.analysis.findings if f.category is Category.UNEXPLAINED_CHANGE]
    assert all((finding.path, finding.line) == ("", 0) for finding in found)
    return [finding.rule for finding in found]


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        (None, []),
        ("", ["empty-description"]),
        ("<!-- Describe your change in some detail. -->", ["empty-description"]),
        ("wip", ["empty-description"]),
        (TEMPLATE.replace("[ ]", "[x]").replace("\n", "\r\n"), ["empty-description"]),
        (TEMPLATE + "Loads each value at start-up.", []),
        (TEMPLATE + "Fixes #12", []),
        ("启动时加载所有的配置值", []),
    ],
)
def test_a_description_is_set_against_the_template(description, expected):
    base = {".github/PULL_REQUEST_TEMPLATE.md": TEMPLATE}
    assert unexplained(LARGE, base, "Load values", description) == expected


@pytest.mark.parametrize(
    ("title", "after", "asked"),
    [
        ("[docs] Add docstrings", "fail('no such key', 2)\n", True),
        ("[docs] refactor: add docstrings and pages", "fail('no such key', 2)\n", True),
        ("docs(api): tidy", "fail('no such key', 2)\n", True),
        ("Update README.md", "fail('no such key', 2)\n", True),
        ("Fix typos in the docs", "fail('no such key', 2)\n", True),
        ("docs: fix a typo", "fail('there is no such key', 1)\n", False),
        ("[doc, trainer] feat: exit with 2", "fail('no such key', 2)\n", False),
        ("docs: explain exits and fix the status", "fail('no such key', 2)\n", False),
        ("Docker: exit with 2", "fail('no such key', 2)\n", False),
    ],
)
def test_a_docs_title_is_set_against_the_code(title, after, asked):
    found = unexplained({"app.py": after}, {"app.py": "fail('no such key', 1)\n"}, title)
    assert found == ["docs-title-over-code"] * asked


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
