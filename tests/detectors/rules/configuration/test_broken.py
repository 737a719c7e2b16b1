import pytest

from detectors.config_faults import CONFIG_PATH
from detectors.model import Config, CustomRule
from tests.support import scan_change

TAB = "rules:\n\tchat-reply: off\n"
MINE = "custom_rules:\n  - id: mine\n    phrase: x\n    question: Why?\n"


def faults(head, base=None, **options):
    report = scan_change({CONFIG_PATH: head}, base and {CONFIG_PATH: base}, **options)
    found = [f for f in report.analysis.findings if f.rule == "broken-configuration"]
    return [(f.line, f.severity.lower()) for f in found]


@pytest.mark.parametrize(
    ("base", "head", "expected"),
    [
        ("fail_on: high\n", f"fail_on: high\n{TAB}", [(3, "high")]),
        ("fail_on: high\n", "fail-on: high\n", [(1, "high")]),
        (None, "fail_on: high\nexclud: a\n", [(2, "medium")]),
        ("exclud: a\n", "profile: strict\nexclud: a\n", []),
        (f"exclud: a\n{TAB}", "exclud: a\nrules:\n  chat-reply: off\n", []),
        (TAB, "rules:\n  chat-repyl: off\n", [(2, "medium")]),
        (MINE, MINE.replace("    phrase: x\n", ""), [(3, "medium")]),
    ],
    ids=["tab", "gate", "new file", "old", "hidden before", "half mended", "removed line"],
)
def test_only_a_fault_that_the_change_brought_is_asked_about(base, head, expected):
    assert faults(head, base) == expected


def test_the_owners_custom_rule_may_be_named():
    config = Config(custom_rules=(CustomRule("theirs", "Why?", phrase="zzz"),))
    assert faults("rules: {theirs: off}\n", config=config) == []


def test_excluding_the_folder_does_not_hide_it():
    assert faults(TAB, config=Config(exclude=(".github/",))) == [(2, "high")]
