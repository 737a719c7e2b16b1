"""Titles and descriptions, set against what a change did."""

import pytest

from detectors.model import Category, Proposal
from tests.support import places, scan_change

LARGE = {"limits.py": "".join(f"LIMIT_{n} = load({n})\n" for n in range(60))}
FORM = "## What\n\nGive a one-line overview of what this aims to achieve.\n\n- [ ] Tests added\n"
FOOTER = "🤖 Generated with [Claude Code](https://claude.com/claude-code)"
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
        ("https://example.com/issues/12", False),
        (FOOTER, True),
        (FORM + FOOTER, True),
        (f"{FOOTER}\n\nhttps://claude.ai/code/session_01AB\nCo-Authored-By: C <c@a.dev>", True),
        ("------\n[Codex Task](https://chatgpt.com/codex/tasks/task_e_68)", True),
        ("Link to Devin run: https://app.devin.ai/sessions/1\nRequested by: @someone", True),
        ("*PR created automatically by Jules for task [12](https://jules.google.com/t/12)*", True),
        ("Made with [Cursor](https://cursor.com)", True),
        ('<a href="https://cursor.com/agents?id=1"><img alt="Open in Web"></a>&nbsp;', True),
        ("💡 You can make Copilot smarter by setting up [this](https://gh.io/tips).", True),
        (f"Operators can now raise limits.\n\n{FOOTER}", False),
        (f"Fixes #12\n\n{FOOTER}", False),
        ("Generated with the new protoc, which keeps enum order", False),
        ("Claude now gets its limits from the settings", False),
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
        ("chore(docs): explain checks", True),
        ("fix(docs): report less", False),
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


@pytest.mark.parametrize(("settings", "asked"), [("pages/mkdocs.yml", False), ("mkdocs.yml", True)])
def test_the_code_of_a_documentation_site_is_docs(settings, asked):
    base = {settings: "site_name: Tool\n", "pages/links.py": "link(1)\n"}
    assert is_asked({"pages/links.py": "link(2)\n"}, base, "docs: mend links") is asked
