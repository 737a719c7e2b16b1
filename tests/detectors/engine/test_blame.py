"""Blame and the engine's own doubts, shown with small rules that know nothing of either."""

import re

import pytest

from detectors.engine import rounds
from detectors.model import Category, Config, CustomRule, Found, Gap, Severity, Span, Tier
from detectors.rule import Cause, Hit, side_rule
from tests.support import places, prompts, scan_change, swallow

DECLARATION = {
    "id": "probe",
    "category": Category.REMOVED_SYMBOL,
    "tier": Tier.PROMPT,
    "summary": "",
    "question": "",
    "why": "",
    "flags": [],
    "allows": [],
    "reads_comments": True,
}


def broken_links(repo, file):
    """A line `see PATH WORD` is wrong unless that file holds the word."""
    for number, line in enumerate(repo.lines(file.side, file.path), 1):
        if line == "unreadable":
            yield Gap(file.path, "a line was not read")
        if link := re.search(r"see (\S+) (\w+)", line):
            path, word = link.groups()
            text = repo.text(file.side, path)
            if not (isinstance(text, Found) and f"has {word}" in text.value):
                cause = Cause(path, word=word)
                yield Hit(Span(number, number), f"No {word}.", key=word, cause=cause)


@pytest.fixture
def probe(monkeypatch):
    def scan(head, base=None, *, check=broken_links, fields=None, **options):
        rule = side_rule(**DECLARATION, **fields or {})(check)
        monkeypatch.setattr(rounds, "rules", lambda: {rule.id: rule})
        return scan_change(head, base, **options)

    return scan


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("", "see b.txt x\n", ["a.txt:1"]),
        ("see b.txt x\n", "top\nsee b.txt x\n", []),
        ("see b.txt x\n", "now see b.txt x\n", []),
        ("see b.txt x\none\ntwo\n", "one\ntwo\nsee b.txt x\n", []),
        ("see b.txt x\n", "see b.txt y\n", ["a.txt:1"]),
        ("top\nsee b.txt x\n", "also see b.txt x\ntop\nsee b.txt x\n", ["a.txt:1"]),
        ("see a.txt x\ntop\nhas x\nend\n", "see a.txt x\ntop\nend\n", ["a.txt:3"]),
    ],
)
def test_the_base_is_subtracted_by_key(probe, before, after, expected):
    assert places(probe({"a.txt": after}, {"a.txt": before})) == expected


def test_the_base_is_asked_only_where_the_head_has_hits(probe):
    asked = set()

    def check(repo, file):
        asked.add((file.side, file.path))
        return broken_links(repo, file)

    probe({"a.txt": "see c x\n", "b.txt": "new\n"}, {"a.txt": "a\n", "b.txt": "b\n"}, check=check)
    assert asked == {("head", "a.txt"), ("head", "b.txt"), ("base", "a.txt")}


@pytest.mark.parametrize(
    ("origin", "left", "expected"),
    [
        ("see c.txt x\n", "", []),
        ("see c.txt x\nmore x\n", "see c.txt x\n", ["b.txt:1"]),
        ("see a.txt x\nhas x\n", "has x\n", ["b.txt:1"]),
    ],
    ids=["moved", "copied", "sound where it came from"],
)
def test_a_hit_that_only_moved_between_files_is_old(probe, origin, left, expected):
    assert places(probe({"a.txt": left, "b.txt": "see c.txt x\n"}, {"a.txt": origin})) == expected


USERS = {"u.txt": "top\nsee lib.txt x\n", "v.txt": "see lib.txt x\nsee lib.txt never\n"}
AFFECTED = {"affected": lambda repo: USERS}


def test_untouched_lines_are_reported_once_at_the_edit_that_broke_them(probe):
    base = USERS | {"lib.txt": "a\nb\nhas x\nc\n"}
    (finding,) = prompts(probe({"lib.txt": "a\nb\nc\n"}, base, fields=AFFECTED))
    assert (finding.path, finding.line) == ("lib.txt", 3)
    assert finding.message == "No x. This edit breaks `u.txt:2`, `v.txt:1`."


@pytest.mark.parametrize(
    ("head", "how"),
    [({}, {"delete": ["lib.txt"]}), ({"new.txt": "has x\n"}, {"renames": {"new.txt": "lib.txt"}})],
)
def test_a_file_that_has_gone_is_reported_at_its_stale_references(probe, head, how):
    report = probe(head, USERS | {"lib.txt": "has x\n"}, fields=AFFECTED, **how)
    assert places(report) == ["u.txt:2", "v.txt:1"]


def test_an_unknown_base_supports_no_finding_on_a_rewritten_line(probe):
    head = {"a.txt": "see b x\nkept\nsee b y\n"}
    report = probe(head, {"a.txt": "unreadable\nkept\n"})
    assert places(report) == ["a.txt:3"]
    assert [gap.reason for gap in report.analysis.gaps] == ["a line was not read"]


@pytest.mark.parametrize(
    ("fail_on", "asked"), [(None, 1), (Severity.CRITICAL, 1), (Severity.HIGH, 3)]
)
def test_a_sweep_is_asked_about_once_unless_it_fails_the_check(probe, fail_on, asked):
    head = {f"{name}.txt": "see b x\n" for name in "abc"}
    report = probe(head, fields={"crowd": 3}, config=Config(fail_on=fail_on))
    doubts = [finding.doubts for finding in report.analysis.findings]
    assert doubts == [()] * asked + [("sweep",)] * (3 - asked)


def test_suppressing_the_first_of_a_sweep_leaves_the_others_asked(probe):
    head = {f"{name}.txt": "see b x\n" for name in "bcd"}
    head["a.txt"] = "see b x # hunkwise: ignore[probe] it is meant\n"
    assert [f.path for f in prompts(probe(head, fields={"crowd": 3}))] == ["b.txt"]


def test_a_habit_is_read_from_the_base_alone(probe):
    old, new = "see b x\nsee b y\n", "see b z\n"
    assert len(prompts(probe({"a.txt": old + new}, fields={"habit": 2}))) == 3
    report = probe({"a.txt": old + new}, {"a.txt": old}, fields={"habit": 2})
    assert [finding.doubts for finding in report.analysis.findings] == [("habit",)]


def test_lines_that_move_bring_the_fault_that_they_did_not_have_before():
    tail = "    total = add(rows)\n    save(total)\n    notify(total)\n"
    head = {"a.py": "def f(rows):\n    begin()\n", "b.py": f"def g(rows):\n    return 1\n{tail}"}
    base = {"a.py": f"def f(rows):\n    begin()\n{tail}", "b.py": "def g(rows):\n    return 1\n"}
    assert places(scan_change(head, base), category=Category.DEAD_CODE) == ["b.py:3"]


@pytest.mark.parametrize(("origin", "expected"), [("app/a.py", []), ("old/a.py", ["app/b.py:3"])])
def test_a_custom_rule_is_blamed_like_any_other(origin, expected):
    config = Config(custom_rules=(CustomRule("no-run", "Why?", phrase="job.run", paths=("app/",)),))
    report = scan_change({origin: "", "app/b.py": swallow()}, {origin: swallow()}, config=config)
    assert places(report, "no-run") == expected
