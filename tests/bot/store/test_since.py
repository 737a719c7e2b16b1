from dataclasses import replace

import pytest

from bot.render.payload import payload
from bot.scan.report import EarlierPrompt
from bot.store.since import compare
from detectors import limits
from detectors.model import Category, Config, Gap, GapKind, Hidden, Tier
from detectors.rules import rules
from tests.bot.render.samples import finding, report, signal
from tests.support import prompts, scan_change, scan_example

HANDLER = finding()
PACKAGE = finding("requirements.txt", 2, Category.UNKNOWN_PACKAGE)


def since(before, after):
    return compare("c" * 40, payload(report(*before))["findings"], after)


def test_prompts_are_new_fixed_or_still_open_and_signals_are_left_out():
    added = finding("b.py")
    result = since([HANDLER, PACKAGE, signal()], report(replace(HANDLER, line=90), added))
    assert (result.head, result.new, result.still_open) == ("c" * 40, {added.id}, {HANDLER.id})
    assert result.fixed == (EarlierPrompt(PACKAGE.id, PACKAGE.rule, PACKAGE.path, PACKAGE.message),)


@pytest.mark.parametrize(
    "after",
    [
        report(hidden=(Hidden(HANDLER, dismissed=True),)),
        report(hidden=(Hidden(HANDLER, dismissed=False),)),
        report(replace(HANDLER, tier=Tier.SIGNAL)),
        report(config=Config(rules_off=frozenset({HANDLER.rule}))),
        report(gaps=(Gap(HANDLER.path, "its parser crashed", GapKind.LOST),)),
        report(gaps=(Gap(HANDLER.path, "excluded", GapKind.SKIPPED),)),
        report(gaps=(Gap("", "too many files", GapKind.LOST),)),
    ],
    ids=["dismissed", "suppressed", "demoted", "off", "lost", "excluded", "incomplete"],
)
def test_a_prompt_that_was_not_looked_for_is_not_called_fixed(after):
    result = since([HANDLER], after)
    assert not (result.fixed or result.new or result.still_open)


@pytest.mark.parametrize("name", ["unknown-package", "young-package"])
def test_a_registry_outage_fixes_no_package_but_hides_no_other_fix(name):
    example = rules()[name].flags[0]
    before = [*prompts(scan_example(example)), HANDLER]
    assert name in [each.rule for each in before]
    result = since(before, scan_example(example._replace(registry={})))
    assert [prompt.id for prompt in result.fixed] == [HANDLER.id]


def test_a_call_that_was_not_checked_is_not_called_fixed(monkeypatch):
    base = {"a.py": "def f(x):\n    return x\n"}
    head = {"b.py": "from a import f\n\nf(1, 2)\n"}
    before = prompts(scan_change(head, base))
    mended = scan_change({"b.py": "from a import f\n\nf(1)\n"}, base)
    assert [prompt.rule for prompt in since(before, mended).fixed] == ["broken-call"]
    monkeypatch.setattr(limits, "TYPE_CHECK_BYTES", 1)
    assert not since(before, scan_change(head, base)).fixed
