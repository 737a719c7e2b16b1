import re
import sys

import pytest

from detectors.engine.doubts import doubts_of
from detectors.rule import Doubt
from detectors.rules import rules
from tests.support import scan_example

EXAMPLES = [
    pytest.param(rule, example, id=f"{rule.id}-{verb}-{number}-{example.path}")
    for rule in rules().values()
    for verb, examples in (("flags", rule.flags), ("allows", rule.allows))
    for number, example in enumerate(examples)
]


@pytest.mark.parametrize(("rule", "example"), EXAMPLES)
def test_example(rule, example):
    report = scan_example(example)
    lines = [finding.line for finding in report.analysis.findings if finding.rule == rule.id]
    assert lines == list(example.lines)


@pytest.mark.parametrize("rule", rules().values(), ids=rules())
def test_declaration(rule):
    assert re.fullmatch(r"[a-z]+(-[a-z]+)*", rule.id)
    assert rule.question.endswith("?")
    assert rule.flags and all(example.lines for example in rule.flags)
    assert rule.allows and not any(example.lines for example in rule.allows)
    names = [doubt.name for doubt in doubts_of(rule)]
    assert len(set(names)) == len(names)
    assert all(doubt.sentence.endswith(".") for doubt in rule.doubts)


def test_every_doubt_is_declared_by_a_rule():
    declared = {doubt for rule in rules().values() for doubt in rule.doubts}
    modules = [each for name, each in sys.modules.items() if name.startswith("detectors.rules.")]
    values = (value for module in modules for value in vars(module).values())
    assert {value for value in values if isinstance(value, Doubt)} <= declared
