"""What the base, the title or the repository shows about a fault, that its own file does not."""

import json

import pytest

from detectors.model import Proposal, Tier
from tests.support import asked, scan_change, swallow


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("# Get the pid\n    pid = child.pid()", "# Get the child pid\n    pid = child.pid()"),
        (
            "key = 1  # Replace with your actual key",
            "key = load(2, 3, 4)  # Replace with your actual key",
        ),
        ("# Fermer le fichier\n    file.close()", "# Close the file\n    file.close()"),
        ('connect(key="YOUR_API_KEY")', 'connect(key="YOUR_BANK_API_KEY")'),
    ],
)
def test_a_fault_that_was_only_reworded_is_old(old, new):
    before, after = ({"a.py": f"def f():\n    {body}\n"} for body in (old, new))
    assert len(asked(after)) == 1
    assert asked(after, before) == []


@pytest.mark.parametrize(("before", "expected"), [(2, ["swallowed-error"]), (3, [])])
def test_one_more_of_what_a_file_is_full_of_is_a_signal(before, expected):
    old = "".join(swallow(f"run{number}") for number in range(before))
    assert asked({"a.py": old + swallow()}, {"a.py": old}) == expected


def test_an_assertion_that_goes_while_its_test_is_adapted_is_a_signal():
    old = "def test_pay():\n    bill = pay()\n    assert bill.coupon\n    assert bill.total\n"
    new = old.replace("    assert bill.coupon\n", "")
    assert asked({"test_a.py": new}, {"test_a.py": old}) == ["removed-assertion"]
    assert asked({"test_a.py": new.replace("= pay()", "= queue.get()")}, {"test_a.py": old}) == []


@pytest.mark.parametrize("title", ['Revert "Log jobs"', "Vendor Kit", "Merge branch 'main' into a"])
def test_old_code_is_asked_only_about_what_it_breaks(title):
    head = {"a.py": swallow() + "from os import joinpath\njoinpath()\n"}
    assert asked(head, title="Reverting is hard") == ["swallowed-error", "missing-name"]
    report = scan_change(head, proposal=Proposal(title))
    restored, broken = report.analysis.findings
    assert (restored.tier, broken.tier) == (Tier.SIGNAL, Tier.PROMPT)
    assert "title" in restored.message


@pytest.mark.parametrize(
    ("removed", "expected"),
    [
        ("assert bill.coupon", ["removed-assertion"]),
        ("assert bill.lines is not None", []),
        ("assert 'not paid' in bill.note", ["removed-assertion"]),
        ("assert 'rebate' not in bill.note", []),
        ("assert 'refund' not in bill.note", ["removed-assertion"]),
        ("assert not hasattr(bill, 'old')", []),
        ("refund = bill.undo()\n    assert refund.total == 3", []),
        ("spy = watch()\n    assert not spy.called", []),
    ],
)
def test_an_assertion_may_be_implied_or_overtaken(removed, expected):
    start, end = "def test_pay():\n    bill = pay()\n", "    assert bill.lines.total == 3\n"
    head = {"test_a.py": start + end, "pay.py": "NOTE = 'rebate'\n"}
    assert asked(head, {"test_a.py": f"{start}    {removed}\n{end}"}) == expected


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("config/importmap.rb", 'pin "dayjs", to: "dayjs.js"\n'),
        ("deno.json", '{"imports": {"dayjs/": "npm:/dayjs/"}}\n'),
    ],
)
def test_an_import_map_declares_a_package(path, text):
    base = {"package.json": '{"dependencies": {"zod": "*"}}', path: text}
    assert asked({"a.js": 'import "dayjs";\n'}, base) == []
    assert asked({"a.js": 'import "axios";\n'}, base) == ["undeclared-dependency"]


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("#[diagnostic::do_not_recommend]\nimpl A for B {}\n", "diagnostic", "kit"),
        ("#[case::empty(0)]\nfn a() {}\n", "case", "kit"),
        (
            "pub use std::fs;\nmod tests {\nuse super::*;\nfn a() { fs::read(); }\n}\n",
            "{ fs",
            "{ kit",
        ),
        ("fn a() {\n    mod kit {}\n    kit::read();\n}\n", "mod kit", "mod other"),
        ("pub use std::prelude::*;\nfn a() { kit::read(); }\n", "prelude::*", "fs"),
    ],
)
def test_not_every_rust_path_starts_with_a_crate(text, old, new):
    base = {"Cargo.toml": '[package]\nname = "app"\nedition = "2021"\n'}
    assert asked({"src/lib.rs": text}, base) == []
    assert asked({"src/lib.rs": text.replace(old, new)}, base) == ["undeclared-dependency"]


@pytest.mark.parametrize(
    ("path", "text", "other"),
    [
        ("a.ts", 'import { A } from "kit";\nA();\n', 'import type { A } from "kit";\nlet a: A;\n'),
        ("test_a.py", "import kit\nkit.a()\n", "def test_a():\n    import kit\n    kit.a()\n"),
    ],
)
def test_an_import_that_something_else_may_supply(path, text, other):
    base = {"package.json": '{"dependencies": {"zod": "*"}}', "requirements.txt": "attrs\n"}
    assert asked({path: text}, base) == ["undeclared-dependency"]
    assert asked({path: other}, base) == []


def test_a_script_that_depends_on_its_project_has_the_projects_dependencies():
    base = {"pyproject.toml": '[project]\nname = "app"\ndependencies = ["rich"]\n'}
    script = '# /// script\n# dependencies = ["{}"]\n# ///\nimport rich\n\nrich.print()\n'
    assert asked({"a.py": script.format("app")}, base) == []
    assert asked({"a.py": script.format("attrs")}, base) == ["undeclared-dependency"]


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("src/a.rs", "fn a() {}\n", '#[cfg_attr(docsrs, doc(cfg(feature = "a")))]\nfn a() {}\n'),
        ("version.go", 'package a\n\nconst V = "1"\n', 'package a\n\nconst V = "2"\n'),
    ],
)
def test_docs_attributes_and_versions_may_change_under_a_docs_title(path, before, after):
    assert asked({path: after}, {path: before}, "docs: describe the release") == []


LIBRARY = {
    "pyproject.toml": '[project]\nname = "app"\n',
    "app/__init__.py": '__all__ = ["score"]\nscore = 1\n',
}
EMPTIED = {"app/__init__.py": "__all__ = []\n"}


def test_a_removal_that_is_announced_needs_no_question():
    assert asked(EMPTIED, LIBRARY, "Tidy up") == ["dropped-export"]
    assert asked(EMPTIED, LIBRARY, "Remove score") == []
    assert asked(EMPTIED, LIBRARY, "Tidy up", "This drops `score`, which never worked.") == []
    assert asked(EMPTIED | {"CHANGELOG.md": "- Removed `score`.\n"}, LIBRARY) == []


@pytest.mark.parametrize(
    ("fields", "expected"), [({}, []), ({"repository": "a/b"}, ["dropped-export"])]
)
def test_a_workspace_member_is_a_library_only_if_it_is_published(fields, expected):
    manifest = json.dumps({"name": "kit", "main": "src/index.ts", **fields})
    base = {"package.json": "{}", "kit/package.json": manifest}
    base["kit/src/index.ts"] = "export const score = 1;\n"
    assert asked({"kit/src/index.ts": "export const rate = 1;\n"}, base) == expected


def test_the_library_target_of_a_program_is_its_own():
    base = {"Cargo.toml": '[package]\nname = "app"\n', "src/lib.rs": "pub fn score() {}\n"}
    head = {"src/lib.rs": "pub fn rate() {}\n"}
    assert asked(head, base) == ["dropped-export"]
    assert asked(head, base | {"src/main.rs": "fn main() {}\n"}) == []


def test_a_name_that_was_missing_before_is_not_newly_missing():
    base = {"app/__init__.py": "", "app/kit.py": "", "app/text.py": ""}
    text = "from app.{} import fake\n\nfake()\n"
    assert asked({"a.py": text.format("text")}, base) == ["missing-name"]
    assert asked({"a.py": text.format("text")}, base | {"a.py": text.format("kit")}) == []
