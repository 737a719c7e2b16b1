"""Titles and descriptions, set against what a change did."""

import pytest

from detectors.model import Category, Proposal
from tests.support import places, scan_change

LARGE = {"limits.py": "".join(f"LIMIT_{n} = load({n})\n" for n in range(60))}
FORM = "## What\n\nGive a one-line overview of what this aims to achieve.\n\n- [ ] Tests added\n"
BEFORE = {"doctor.py": "def check(a):\n    if a:\n        mend()\n    report()\n"}
AFTER = {"doctor.py": "def check(a):\n    if a:\n        mend()\n        report()\n"}


def is_asked(head, base, *proposal):
    report = scan_change(head, base, proposal=Proposal(*proposal))
    return bool(places(report, category=Category.UNEXPLAINED_CHANGE))


@pytest.mark.parametrize(
    ("description", "asked"),
    [
        ("_No description provided._", True),
        ("As the title says", True),
        ("Load limits at start", True),
        ("## Summary\n\n## Test plan\n\n## Related issues\n", True),
        (FORM + "\nSigned-off-by: A Person <a@example.com>", True),
        (FORM.replace("overview of", "overview\nof"), True),
        (FORM + "Operators can now raise limits without a release.", False),
        ("## Operators can now raise limits", False),
        ("Fixes #12", False),
    ],
)
def test_a_description_needs_words_of_its_own(description, asked):
    base = {".github/pull_request_template.md": FORM}
    assert is_asked(LARGE, base, "Load limits at start", description) is asked


@pytest.mark.parametrize(
    ("title", "asked"),
    [
        ("📝 docs: explain checks", True),
        ("[OPS-12] docs: explain checks", True),
        ("DOC Explain checks", True),
        ("Add docstrings to the checks", True),
        ("docs: explain checks and add examples", True),
        ("docs: explain checks and fix reporting", False),
        ("Add docs search endpoint", False),
        ("docker: report less", False),
    ],
)
def test_a_docs_title_over_a_line_that_changed_blocks(title, asked):
    assert is_asked(AFTER, BEFORE, title) is asked


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", 'fail("it\'s not here")\n', 'fail("it isn\'t here")\n'),
        ("a.py", 'fail(f"no such key")  # one\n', 'fail("no such key")  # two\n'),
        ("A.java", "class A {}\n", "import a.B;\n/** See {@link B}. */\nclass A {}\n"),
        ("scripts/demo.ts", "build(1)\n", "build(2)\n"),
        ("vite.config.ts", "build(1)\n", "build(2)\n"),
    ],
)
def test_wording_and_tooling_may_change_under_a_docs_title(path, before, after):
    assert not is_asked({path: after}, {path: before}, "docs: tidy")
