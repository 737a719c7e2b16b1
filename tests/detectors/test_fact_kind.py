import re
from dataclasses import replace

import pytest

from bot import config as configuration
from bot.commands import reference
from detectors.engine import rounds
from detectors.fact_kind import Observation
from detectors.files.text import squash
from detectors.model import Config, Gap, GapKind, Severity, Vector
from detectors.rules import fact_kinds
from scoring.brief import State
from scoring.verdict import Conclusion
from tests.support import InProcess, facts, places, scan_change, scan_example, scan_tree

EXAMPLES = [
    pytest.param(kind, example, id=f"{kind.id}-{verb}-{number}-{example.path}")
    for kind in fact_kinds().values()
    for verb, examples in (("shows", kind.shows), ("omits", kind.omits))
    for number, example in enumerate(examples)
]
CHANGE = {"shop/tax.py": "def tax(net):\n    return net * 0.2\n"}
TOKEN = "ghp_" + "a1B2" * 9


@pytest.mark.parametrize(("kind", "example"), EXAMPLES)
def test_example(kind, example):
    told = facts(scan_example(example), kind.id)
    assert sorted(fact.line for fact in told) == sorted(example.lines)
    assert all(fact.message.endswith(".") and fact.question.endswith("?") for fact in told)


@pytest.mark.parametrize("kind", fact_kinds().values(), ids=fact_kinds())
def test_declaration(kind, capsys):
    assert re.fullmatch(r"[a-z]+(-[a-z]+)*", kind.id)
    assert kind.shows or kind.check is None
    assert all(example.lines for example in kind.shows)
    assert not any(example.lines for example in kind.omits)
    message, question = (text.format(count=3, subjects="a", first="a") for text in kind.plural)
    assert message.endswith(".") and question.endswith("?")
    loaded = configuration.load([("hunkwise.yml", f"rules: {{{kind.id}: off}}".encode())])
    assert loaded.config.rules_off == {kind.id} and not loaded.problems
    reference.explain(kind.id, None)
    assert squash(kind.why) in squash(capsys.readouterr().out)


@pytest.mark.parametrize("form", ["text", "json", "markdown"])
def test_every_kind_is_listed(form, capsys):
    reference.list_rules(form, None)
    listed = capsys.readouterr().out
    assert all(kind in listed for kind in fact_kinds())


def with_check(monkeypatch, check):
    kind = replace(fact_kinds()["size"], id="probe", vector=Vector.SUPPLY_CHAIN, check=check)
    monkeypatch.setattr(rounds, "fact_kinds", lambda: {**fact_kinds(), "probe": kind})


def test_a_fact_sets_the_level_and_neither_annotates_nor_fails(monkeypatch):
    seen = Observation("It is so.", "Should it be?", "shop/tax.py", 1, level=Severity.HIGH)
    with_check(monkeypatch, lambda repo: [seen])
    report = scan_change(CHANGE, config=Config(fail_on=Severity.LOW, strict=True))
    said = report.brief.vectors[Vector.SUPPLY_CHAIN]
    assert (said.status, said.reason, said.question) == ("High", "It is so.", "Should it be?")
    assert report.verdict.conclusion is Conclusion.SUCCESS and not report.verdict.annotated


@pytest.mark.parametrize(
    "check", [lambda repo: 1 / 0, lambda repo: [Gap("a.lock", "unreadable", GapKind.LOST)]]
)
def test_a_check_that_fails_leaves_only_its_vector_unverified(monkeypatch, check):
    with_check(monkeypatch, check)
    report = scan_change(CHANGE, config=Config(fail_on=Severity.LOW), pool=InProcess())
    assert report.brief.vectors[Vector.SUPPLY_CHAIN].state is State.UNVERIFIED
    assert report.brief.vectors[Vector.OVER_ENGINEERING].state is State.NOTHING_FOUND
    assert report.verdict.conclusion is Conclusion.SUCCESS


def test_a_kind_can_be_switched_off_or_given_a_level():
    assert not facts(scan_change(CHANGE, config=Config(rules_off=frozenset({"size"}))), "size")
    report = scan_change(CHANGE, config=Config(severities={"size": Severity.HIGH}))
    assert report.score.level is Severity.HIGH


def test_a_teams_own_rule_may_have_the_id_of_a_kind():
    text = b"custom_rules: [{id: size, phrase: net, question: 'Why?'}]"
    report = scan_change(CHANGE, config=configuration.load([("hunkwise.yml", text)]).config)
    assert facts(report, "size") and places(report, "size")


def test_a_whole_tree_has_no_facts():
    assert scan_tree(CHANGE).analysis.facts == ()


def test_secrets_of_either_side_are_masked(monkeypatch):
    said = f"`hK3-old-v9Qz` became `pW7-new-x2Lm` and {TOKEN}."
    with_check(monkeypatch, lambda repo: [Observation(said, said, "db.py", 1, said)])
    report = scan_change(
        {"db.py": 'password = "pW7-new-x2Lm"\n'}, {"db.py": 'password = "hK3-old-v9Qz"\n'}
    )
    assert facts(report, "probe")
    assert not re.search(f"v9Qz|x2Lm|{TOKEN}", repr(report.analysis.facts))


def test_the_app_can_add_facts_of_its_own():
    seen = Observation(f"It meets {TOKEN}.", "Which goes first?", level=Severity.MEDIUM)
    report = scan_change(CHANGE).with_facts(fact_kinds()["repeated-edit"], [seen])
    assert report.score.level is Severity.MEDIUM
    assert report.brief.top.question == "Which goes first?"
    assert TOKEN not in report.brief.top.reason
