import pytest

from detectors.model import Category, Proposal
from tests.support import scan_change

LARGE = {"app.py": "".join(f"VALUE_{n} = load({n})\n" for n in range(80))}
TEMPLATE = "### What does this do?\n<!-- Say why. -->\n> Add one line.\n\n- [ ] I ran the tests\n"


def unexplained(head, base, title, description=None):
    report = scan_change(head, base, proposal=Proposal(title, description))
    found = [f for f in report.analysis.findings if f.category is Category.UNEXPLAINED_CHANGE]
    assert all((finding.path, finding.line) == ("", 0) for finding in found)
    return [finding.rule for finding in found]


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        (None, []),
        ("", ["empty-description"]),
        ("<!-- Describe your change in some detail. -->", ["empty-description"]),
        ("wip", ["empty-description"]),
        (TEMPLATE.replace("[ ]", "[x]").replace("\n", "\r\n"), ["empty-description"]),
        (TEMPLATE + "Loads each value at start-up.", []),
        (TEMPLATE + "Fixes #12", []),
        ("启动时加载所有的配置值", []),
    ],
)
def test_a_description_is_set_against_the_template(description, expected):
    base = {".github/PULL_REQUEST_TEMPLATE.md": TEMPLATE}
    assert unexplained(LARGE, base, "Load values", description) == expected


@pytest.mark.parametrize(
    ("title", "after", "asked"),
    [
        ("[docs] Add docstrings", "fail('no such key', 2)\n", True),
        ("[docs] refactor: add docstrings and pages", "fail('no such key', 2)\n", True),
        ("docs(api): tidy", "fail('no such key', 2)\n", True),
        ("Update README.md", "fail('no such key', 2)\n", True),
        ("Fix typos in the docs", "fail('no such key', 2)\n", True),
        ("docs: fix a typo", "fail('there is no such key', 1)\n", False),
        ("[doc, trainer] feat: exit with 2", "fail('no such key', 2)\n", False),
        ("docs: explain exits and fix the status", "fail('no such key', 2)\n", False),
        ("Docker: exit with 2", "fail('no such key', 2)\n", False),
    ],
)
def test_a_docs_title_is_set_against_the_code(title, after, asked):
    found = unexplained({"app.py": after}, {"app.py": "fail('no such key', 1)\n"}, title)
    assert found == ["docs-title-over-code"] * asked
