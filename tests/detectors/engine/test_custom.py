import pytest

from detectors import limits
from detectors.engine.custom import problem_with
from detectors.model import Config, Context, CustomRule, Severity, Vector
from tests.detectors.engine.scans import NO_DEBUG, custom
from tests.support import places, prompts, scan_change, swallow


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
