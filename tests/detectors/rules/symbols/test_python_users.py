"""Finding the Python files that a change breaks, and blaming the edit."""

import pytest

from tests.detectors.rules.symbols.python_misfits import CHECKOUT, QUOTE, ZONED, report_on
from tests.detectors.rules.symbols.scans import messages
from tests.support import places


def test_every_user_left_behind_is_named_at_the_edit():
    base = {"shipping.py": QUOTE, "checkout.py": CHECKOUT, "basket.py": "\n" + CHECKOUT}
    report = report_on({"shipping.py": "import os\n" + ZONED}, base)
    assert places(report) == ["shipping.py:2"]
    assert messages(report)[0].endswith("This edit breaks `basket.py:4`, `checkout.py:3`.")


@pytest.mark.parametrize(
    ("before", "after", "use", "rule"),
    [
        ("def f(): ...", "async def f(): ...", "f()", "unawaited-call"),
        ("def f():\n    return 1, 2", "def f():\n    return 1, 2, 3", "a, b = f()", "broken-call"),
        ("def f(a=1): ...", "def f(a): ...", "f()", "broken-call"),
        ("class f:\n    a = 1", "class f:\n    b = 1", "print(f.a)", "removed-member"),
        (
            "class f:\n    def __init__(self):\n        self.a = 1",
            "class f:\n    def __init__(self):\n        self.b = 1",
            "print(f().a)",
            "removed-member",
        ),
        (
            "class g:\n    a = 1\nclass f(g): ...",
            "class g:\n    a = 1\nclass f: ...",
            "print(f().a)",
            "removed-member",
        ),
    ],
)
def test_ways_to_break_an_untouched_file(before, after, use, rule):
    base = {"lib.py": before + "\n", "app.py": f"from lib import f\n\n{use}\n"}
    (finding,) = report_on({"lib.py": after + "\n"}, base).analysis.findings
    assert (finding.rule, finding.path) == (rule, "lib.py")
    assert "`app.py:3`" in finding.message


def test_an_old_fault_is_not_blamed_on_a_change_that_moves_or_rewrites_it():
    base = {"shipping.py": ZONED, "checkout.py": CHECKOUT}
    assert not places(report_on({"checkout.py": CHECKOUT.replace("2", "3")}, base))
    assert not places(report_on({"till.py": CHECKOUT, "checkout.py": "x = 1\n"}, base))


@pytest.mark.parametrize(
    "comment",
    ["# type: ignore[call-arg]", "# ty: ignore", "# pylint: disable=no-value-for-parameter"],
)
def test_a_suppression_counts_only_where_it_stood_on_the_base(comment):
    waived = CHECKOUT.replace("))\n", f"))  {comment}\n")
    assert not places(report_on({"shipping.py": ZONED}, {"shipping.py": QUOTE, "a.py": waived}))
    assert places(report_on({"a.py": waived}, {"shipping.py": ZONED})) == ["a.py:3"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("latin-1"),
        lambda text: text.replace("\n", "\r\n").rstrip().encode(),
    ],
)
def test_files_as_people_save_them(save):
    use = 'from shipping import \\\n    quote\n\nprint("é", quote(2))\n'
    base = {"shipping.py": save(QUOTE), "checkout.py": save(use)}
    (said,) = messages(report_on({"shipping.py": save(ZONED)}, base))
    assert said.endswith("This edit breaks `checkout.py:4`.")


@pytest.mark.parametrize("root", ["", "src/", "libs/shop/", "libs/shop/src/"])
def test_layouts(root):
    base = {
        f"{root.removesuffix('src/')}pyproject.toml": "[project]\nname = 'shop'\n",
        f"{root}shop/__init__.py": "from .shipping import quote\n",
        f"{root}shop/shipping.py": QUOTE,
        "tools/report.py": "import shop\n\nprint(shop.quote(2))\n",
    }
    (said,) = messages(report_on({f"{root}shop/shipping.py": ZONED}, base))
    assert said.endswith("`tools/report.py:3`.")


def test_a_script_means_the_module_beside_it():
    base = {"shipping.py": ZONED, "demo/shipping.py": QUOTE}
    assert not places(report_on({"demo/checkout.py": CHECKOUT}, base))


def test_tests_in_a_folder_called_data_are_users_and_fixtures_are_not():
    base = {"shipping.py": QUOTE, "tests/data/test_a.py": CHECKOUT, "tests/data/b.py": CHECKOUT}
    (said,) = messages(report_on({"shipping.py": ZONED}, base))
    assert said.endswith("This edit breaks `tests/data/test_a.py:3`.")


def test_a_namesake_casts_no_doubt_on_a_module_that_is_imported_by_its_full_name():
    base = {"shop/__init__.py": "", "shop/post/service.py": ZONED, "shop/till/tax/service.py": ""}
    use = CHECKOUT.replace("shipping", "shop.post.service") + "import shop.till.tax.service\n"
    assert places(report_on({"shop/till/service.py": use}, base)) == ["shop/till/service.py:3"]


@pytest.mark.parametrize("names", ["quote as rate", "(\n    quote as rate,\n)"])
def test_a_caller_that_renames_its_import_is_found(names):
    base = {"shipping.py": QUOTE, "checkout.py": f"from shipping import {names}\n\nrate(2)\n"}
    assert places(report_on({"shipping.py": ZONED}, base)) == ["shipping.py:1"]
