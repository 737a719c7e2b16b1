import json
from collections import Counter
from random import Random

import pytest

from benchmarks import draw
from benchmarks.precision import main


def labelled(folder, rows):
    file = folder / "labels.jsonl"
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file


def change(commit, rules=(), kinds=()):
    return {
        "repository": "shop",
        "commit": commit,
        "title": "",
        "findings": [{"rule": rule, "annotates": [1]} for rule in rules],
        "facts": [{"kind": kind} for kind in kinds],
    }


def test_true_and_wanted_are_counted_apart(tmp_path, capsys):
    rows = [{"rule": "a", "true": True, "wanted": wanted} for wanted in (True, False)]
    main(labelled(tmp_path, rows))
    printed = capsys.readouterr().out
    assert "| `a` | 2 | 2 | 1 |" in printed
    assert "| All | 2 | 2 (100%; 34%–100%) | 1 (50%; 9%–91%) |" in printed


def test_a_row_without_a_label_is_named(tmp_path):
    with pytest.raises(SystemExit, match="line 1: set `true`"):
        main(labelled(tmp_path, [{"kind": "size", "true": None}]))


def test_one_change_cannot_fill_a_draw_of_prompts():
    results = [change("1", ["a"] * 9 + ["unused-import", "b"]), change("2", ["a"])]
    assert Counter(row["rule"] for row in draw.prompts(results, Random(1))) == {"a": 4, "b": 1}


def test_the_kinds_of_fact_take_turns():
    results = [change(str(n), kinds=["size", "size"]) for n in range(5)] + [
        change("6", (), ["rare"])
    ]
    drawn = [row["kind"] for row in draw.facts(results, Random(1))]
    assert len(drawn) == 6 and "rare" in drawn[:2]
