"""`rules` and `explain`, with a repository's own rules."""

import json

import pytest

from bot.cli import main
from tests.support import write

CONFIG = """\
custom_rules:
  - id: no-sleep
    question: Could this wait on an event?
    severity: high
    regex: 'sleep\\(\\d+\\)'
    languages: [python]
    paths: [src/]
"""


@pytest.fixture
def inside(tmp_path, monkeypatch):
    write(tmp_path, {".github/hunkwise.yml": CONFIG, ".git/HEAD": "", "src/a.py": ""})
    monkeypatch.chdir(tmp_path / "src")
    return tmp_path


def test_explain_knows_the_repositorys_rules_from_any_of_its_folders(inside, capsys):
    assert main(["explain", "no-sleep"]) == 0
    text = " ".join(capsys.readouterr().out.split())
    for part in ("high-severity prompt", "wait on an event?", r"sleep\(\d+\)", "Python", "src/"):
        assert part in text


@pytest.mark.parametrize("form", ["text", "json", "markdown"])
def test_rules_lists_them_beside_the_built_in_ones(inside, capsys, form):
    assert main(["rules", "--format", form]) == 0
    text = capsys.readouterr().out
    assert "no-sleep" in text and "swallowed-error" in text


def test_a_named_file_takes_the_place_of_the_repositorys(inside, capsys):
    write(inside, {"src/other.yml": CONFIG.replace("no-sleep", "no-nap")})
    assert main(["rules", "--config", "other.yml", "--format", "json"]) == 0
    listed = json.loads(capsys.readouterr().out)
    assert [rule["id"] for rule in listed if rule["category"] == "Custom Rule"] == ["no-nap"]


def test_a_nested_repository_does_not_take_the_outer_ones_rules(inside, capsys):
    write(inside, {"src/.git/HEAD": ""})
    assert main(["explain", "no-sleep"]) == 2
    assert "there is no rule" in capsys.readouterr().err


def test_a_broken_file_is_refused_only_when_it_is_named(inside, capsys):
    write(inside, {".github/hunkwise.yml": "custom_rules: [\n"})
    assert main(["explain", "swallowed-error"]) == 0
    assert "hunkwise.yml" in capsys.readouterr().err
    assert main(["rules", "--config", "../.github/hunkwise.yml"]) == 2
