import json

from bot.render import catalogue
from detectors.rules import rules


def test_every_rule_is_listed_in_every_form():
    text, page = catalogue.rules_text(), catalogue.rules_markdown()
    listed = json.loads(catalogue.rules_json())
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
