import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detectors.model import Category, Gap, Severity, Vector
from scoring.brief import State
from tests.bot.render.samples import fact, finding, report, signal
from tests.support import facts, scan_change

SUPPLY = Vector.SUPPLY_CHAIN
GAP = Gap("uv.lock", "it could not be parsed")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from(Severity), st.sampled_from(Vector), st.integers(0, 150))
def test_every_score_lies_inside_its_levels_band(level, vector, signals):
    noise = (signal(line=line) for line in range(1, signals + 1))
    score = report(*noise, facts=(fact(vector=vector, level=level),)).score
    assert score.level is score.vectors[vector].level is level
    scored = [(score.level, score.overall), *((v.level, v.score) for v in score.vectors.values())]
    assert all(level.rank == min(value // 25, 3) and value <= 100 for level, value in scored)


def test_a_quarter_of_the_density_figure_places_the_score():
    whole = report(finding(), whole_tree=True).score.vectors[Vector.OVER_ENGINEERING].score
    change = report(finding()).score.vectors[Vector.OVER_ENGINEERING].score
    assert change == pytest.approx(50 + whole / 4, abs=0.01)


@pytest.mark.parametrize(("level", "reason"), [("MEDIUM", "prompt"), ("HIGH", "fact")])
def test_the_worst_gives_the_reason_and_of_equals_the_prompt(level, reason):
    prompt = finding(category=Category.UNDECLARED_DEPENDENCY, message="prompt")
    brief = report(prompt, facts=(fact(level=Severity(level), message="fact"),)).brief
    assert (brief.vectors[SUPPLY].reason, brief.top.reason) == (reason, reason)


def test_signals_alone_are_nothing_found():
    assert report(signal()).brief.vectors[Vector.OVER_ENGINEERING].status == "Nothing found"


@pytest.mark.parametrize(
    ("levels", "status"), [([], "Unverified"), (["LOW"], "Unverified"), (["HIGH"], "High")]
)
def test_what_was_not_verified_is_never_low(levels, status):
    told = tuple(fact(level=Severity(level)) for level in levels)
    brief = report(facts=told, unverified={SUPPLY: GAP}).brief
    assert brief.vectors[SUPPLY].status == status
    assert not brief.is_quiet


def test_a_group_never_mixes_levels():
    told = [fact(f"p{n}", level=Severity.LOW if n < 4 else Severity.MEDIUM) for n in range(6)]
    groups = report(facts=tuple(told)).brief.groups
    assert [(g.fact.level, len(g.members)) for g in groups] == [("MEDIUM", 1)] * 2 + [("LOW", 4)]
    assert groups[2].fact.message == "4 new packages: `p0`, `p1`, `p2` and `p3`."


def test_code_without_a_grammar_is_unverified():
    said = scan_change({"lib/a.ex": "def a, do: 1\n"}).brief.vectors[Vector.OVER_ENGINEERING]
    assert (said.state, said.path) == (State.UNVERIFIED, "lib/a.ex")


def test_a_new_suppression_has_the_level_of_what_it_hides():
    comment = "# hunkwise: ignore[placeholder-value] set on install"
    scanned = scan_change({"a.py": f'KEY = "YOUR_API_KEY"  {comment}\nZOOM = 3  {comment}\n'})
    assert [each.level for each in facts(scanned, "suppression-added")] == ["HIGH", "LOW"]
    assert "set on install" in scanned.brief.top.reason
