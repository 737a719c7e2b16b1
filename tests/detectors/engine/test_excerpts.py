import json

import pytest

from detectors.model import Config, CustomRule
from tests.fake_github import credentials
from tests.support import prompts, scan_change, scan_tree, swallow

MARKS = {"kept": " ", "added": "+", "removed": "-", "omitted": "~"}
HERE = Config(custom_rules=(CustomRule("here", "Why here?", phrase="here"),))


def diff(report):
    (found,) = prompts(report)
    return [f"{row.number}{MARKS[row.kind]}{row.text}" for row in found.excerpt]


def test_it_shows_both_sides_with_their_own_numbers_and_no_shared_indentation():
    base = "top\n" * 2 + "x\ny\nz\n  a\n  b\n    old\n  c\n  d\n  e\n"
    head = base.replace("top\n", "", 2).replace("old", "here")
    shown = diff(scan_change({"a.txt": head}, {"a.txt": base}, config=HERE))
    assert shown == ["4 a", "5 b", "8-  old", "6+  here", "7 c", "8 d"]


def test_a_long_removal_and_a_long_line_are_cut():
    base = "".join(f"old {number}\n" for number in range(90))
    shown = diff(scan_change({"a.txt": "here " + "x " * 300}, {"a.txt": base}, config=HERE))
    assert shown[:5] == ["1-old 0", "2-old 1", "3-old 2", "4-old 3", "0~"]
    assert shown[5:] == ["1+" + ("here " + "x " * 300)[:200] + "…"]


def test_lines_that_ended_a_renamed_file_are_shown():
    base, head = {"old.txt": "a\nb\nlast\n"}, {"new.txt": "a\nhere\nb\n"}
    report = scan_change(head, base, renames={"new.txt": "old.txt"}, config=HERE)
    assert diff(report) == ["1 a", "2+here", "3 b", "3-last"]


def test_a_whole_tree_has_no_added_lines():
    assert diff(scan_tree({"a.txt": "\na\nhere\n\n"}, HERE)) == ["2 a", "3 here"]


def test_a_notebook_shows_its_code_at_the_lines_of_the_file():
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": swallow()}]})
    assert diff(scan_change({"a.ipynb": notebook}))[-2:] == ["1+except Exception:", "1+    pass"]


def test_only_the_worst_fifty_prompts_have_one():
    files = {f"a{number:02}.txt": f"here {number}\n" for number in range(60)}
    report = scan_change(files | {"z.py": swallow()}, config=HERE)
    shown = [each.path for each in prompts(report) if each.excerpt]
    assert len(shown) == 50 and "z.py" in shown


KEY = credentials().private_key.partition("-----END")[0]


@pytest.mark.parametrize(
    ("path", "base", "head", "secret"),
    [
        ("a.py", "", 'password = "hunter2prod"\n# here\n', "hunter2prod"),
        ("a.py", 'password = "hunter2prod"\n', "# here\n", "hunter2prod"),
        ("a.py", 'password = "hunter2prod"\n', 'open("hunter2prod")  # here\n', "hunter2prod"),
        ("a.py", 'open("hunter2prod")\n', 'password = "hunter2prod"  # here\n', "hunter2prod"),
        ("a.yml", "", "- name: DB_PASSWORD\n  value: swordfish\na: 1\nb: here\n", "swordfish"),
        (
            "a.py",
            "",
            f'x = [{"1, " * 55}dict(password="{"hunter2prod" * 9}")]\n# here\n',
            "hunter2",
        ),
        ("a.txt", "", f"{KEY}Qx7z==\n---\nhere\n", "Qx7z"),
    ],
    ids=["beside", "removed", "named before", "named now", "named above", "cut", "end of a key"],
)
def test_a_secret_near_a_prompt_is_masked(path, base, head, secret):
    report = scan_change({path: head}, {path: base}, config=HERE)
    shown = json.dumps([each.excerpt for each in prompts(report)])
    assert "[masked]" in shown and secret not in shown
