import json
from dataclasses import replace

from bot.render import catalogue
from detectors.rule import Doubt
from detectors.rules import rules


def test_every_rule_is_listed_in_every_form():
    every = list(rules().values())
    text, page = catalogue.rules_text(every), catalogue.rules_markdown(every)
    listed = json.loads(catalogue.rules_json(every))
    assert [entry["id"] for entry in listed] == list(rules())
    assert all(entry["languages"] for entry in listed)
    assert all(f"  {rule} " in text and f"\n### {rule}\n" in page for rule in rules())


def test_an_explanation_gives_the_reason_and_marks_the_flagged_line():
    for rule in rules().values():
        text = " ".join(catalogue.explain_text(rule).split())
        assert rule.why.split()[0] in text
        assert f"hunkwise: ignore[{rule.id}]" in text
    rule = rules()["chat-reply"]
    assert f"> {rule.flags[0].lines[0]:>2} | " in catalogue.explain_text(rule)


def test_exceptions_and_doubts_are_listed_in_every_form():
    doubt = Doubt("in-cleanup", "It is in clean-up code.")
    rule = replace(rules()["chat-reply"], exceptions=["a quoted reply"], doubts=[doubt], habit=2)
    for text in (
        catalogue.explain_text(rule),
        catalogue.rules_markdown([rule]),
        catalogue.rules_json([rule]),
    ):
        assert all(part in text for part in ("a quoted reply", "in-cleanup", "habit"))
