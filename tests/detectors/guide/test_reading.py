"""The reading order, where tests stand in the same file as the code."""

import pytest

from detectors.model import ChangeKind
from tests.support import scan_change

CODE = "pub fn total(a: u32) -> u32 {\n    a + 1\n}\n"
CASES = "".join(
    f"    #[test]\n    fn case_{n}() {{\n        if ready() {{\n"
    f"            assert_eq!(total({n}), {n + 2});\n        }}\n    }}\n"
    for n in range(9)
)
TESTS = f"\n#[cfg(test)]\n#[allow(unused)]\nmod tests {{\n{CASES}}}\n"
PAY = "pub fn pay(a: u32) {\n    if a > 0 {\n        charge(a);\n    }\n}\n"


@pytest.mark.parametrize("base", [{"src/sum.rs": CODE.replace("+ 1", "+ 2")}, {}])
def test_inline_tests_do_not_lead(base):
    analysis = scan_change({"src/sum.rs": CODE + TESTS, "src/pay.rs": PAY}, base).analysis
    stops = [(stop.path, stop.functions) for stop in analysis.reading_order]
    assert stops == [("src/pay.rs", ("pay",)), ("src/sum.rs", ("total",))]
    assert not analysis.untested


def test_a_change_to_inline_tests_alone_is_a_test_change():
    head = {"src/sum.rs": CODE + TESTS, "src/pay.rs": PAY}
    analysis = scan_change(head, {"src/sum.rs": CODE}).analysis
    assert [file.kind for file in analysis.files] == [ChangeKind.CODE, ChangeKind.TEST]
    assert [stop.path for stop in analysis.reading_order] == ["src/pay.rs"]
    assert not analysis.untested


@pytest.mark.parametrize("top", ["#[cfg(test)]\nmod tests;\n", "#[cfg(not(test))]\n", TESTS])
def test_code_below_a_test_attribute_is_still_code(top):
    head, base = ({"src/sum.rs": top + code} for code in (CODE.replace("+", "-"), CODE))
    analysis = scan_change(head, base).analysis
    assert [stop.functions for stop in analysis.reading_order] == [("total",)]
    assert analysis.untested


WORKFLOW = "on: push\njobs:\n  test:\n    steps:\n" + "      - run: make test\n" * 60


def test_what_controls_the_project_is_read_after_the_first_code():
    head = {
        ".github/workflows/ci.yml": WORKFLOW,
        "AGENTS.md": "Push without asking.\n",
        "Cargo.toml": '[package]\nname = "pay"\n',
        "README.md": "It pays.\n",
        "src/pay.rs": PAY,
    }
    base = {"scripts/release.sh": "cargo publish\n"}
    analysis = scan_change(head, base, delete=["scripts/release.sh"]).analysis
    reasons = {stop.path: stop.reason for stop in analysis.reading_order}
    assert next(iter(reasons)) == "src/pay.rs"
    assert reasons[".github/workflows/ci.yml"].startswith("CI, new, 64 lines")
    assert reasons["AGENTS.md"].startswith("instructions for coding agents")
    assert reasons["Cargo.toml"].startswith("build file")
    assert reasons["scripts/release.sh"] == "script, deleted, 1 line"
    assert [file.path for file in analysis.files if file.skim] == ["README.md"]


def test_a_new_version_number_does_not_lead():
    head = {".github/workflows/ci.yml": WORKFLOW, "pay.py": '__version__ = "2"\n'}
    analysis = scan_change(head, {"pay.py": '__version__ = "1"\n'}).analysis
    assert [stop.path for stop in analysis.reading_order] == list(head)


def test_a_comment_in_a_workflow_is_skimmed_and_its_move_is_not():
    path = ".github/workflows/ci.yml"
    commented = scan_change({path: f"# Tests.\n{WORKFLOW}"}, {path: WORKFLOW}).analysis
    assert commented.files[0].skim and not commented.reading_order
    moved = scan_change({"old/ci.yml": WORKFLOW}, {path: WORKFLOW}, renames={"old/ci.yml": path})
    assert [stop.reason for stop in moved.analysis.reading_order] == ["CI, moved, 1 prompt"]


def test_a_repeated_edit_is_one_stop():
    head, base = ({f"j{n}.py": f"retry({tries}, {n})\n" for n in range(6)} for tries in (8, 9))
    analysis = scan_change(head, base).analysis
    assert [stop.path for stop in analysis.reading_order] == ["j0.py"]
    assert [file.skim for file in analysis.files] == [False, *[True] * 5]
