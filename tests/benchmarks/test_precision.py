import json

from benchmarks.precision import main


def test_rows_added_for_a_rare_rule_do_not_count_in_the_whole(tmp_path, capsys):
    rows = [
        {"rule": "common", "worth_asking": True},
        {"rule": "rare", "worth_asking": True, "drawn": True},
        {"rule": "rare", "worth_asking": False, "drawn": False},
    ]
    file = tmp_path / "labels.jsonl"
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    main(file)
    printed = capsys.readouterr().out
    assert "| `rare` | 2 | 1 | 50% |" in printed
    assert "| All | 2 | 2 | 100% |" in printed
