from dataclasses import replace

import pytest

from bot.render.payload import payload
from bot.scan.report import EarlierPrompt
from bot.store.since import compare
from detectors.model import Category, Config, Gap, GapKind, Hidden, Tier
from tests.bot.render.samples import finding, report, signal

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


@pytest.mark.parametrize("path", ["", PACKAGE.path])
def test_a_registry_outage_fixes_no_package_but_hides_no_other_fix(path):
    result = since([HANDLER, PACKAGE], report(gaps=(Gap(path, "the registry timed out"),)))
    assert [prompt.id for prompt in result.fixed] == [HANDLER.id]


@pytest.mark.parametrize("category", [Category.CUSTOM, Category.UNEXPLAINED_CHANGE])
def test_a_pattern_that_was_stopped_fixes_nothing(category):
    before = [finding(category=category)]
    assert since(before, report()).fixed
    assert not since(before, report(gaps=(Gap("", "the pattern was stopped"),))).fixed
