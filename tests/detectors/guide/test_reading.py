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
