import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.github.closing import closed_issues
from bot.github.models import PullRequest, Repository

SITE = "https://git.example"
REPOSITORY = Repository(
    id=1, full_name="Acme/app", private=True, html_url=f"{SITE}/Acme/app", default_branch="main"
)


def closed(body, title="A change"):
    tip = {"sha": "a" * 40}
    pull = PullRequest(number=1, state="open", title=title, body=body, base=tip, head=tip)
    return closed_issues(pull, REPOSITORY)


@pytest.mark.parametrize(
    ("body", "issues"),
    [
        ("Fixes #12.", ["#12"]),
        ("CLOSES: #1, resolved #2 and #3\r\n- fix GH-4", ["#1", "#2", "#4"]),
        (f"Closes acme/APP#5, closes {SITE}/acme/app/issues/5", ["#5"]),
        ("**Fixes** #6, Fixes [#7](x), **Closes:** #8", ["#6", "#7", "#8"]),
        ("Resolves acme/Tracker#5", ["acme/tracker#5"]),
        ("Fixes https://elsewhere.example/acme/app/issues/5", []),
        ("See #12. Prefixes #3, hot-fix #4, fixes #5a, fixes #0000, fixes\n#6", []),
        ("<!--\nFixes #123\n\nCloses #4\n-->\nText <!-- fixes #1 --> and `fixes #2`", []),
        ("> Fixes #1\n\n```\nfixes #2\n```\n\nFixes #3", ["#3"]),
        ("<details>\n<blockquote>\n<ul>\n<li>Fixes #1</li>\n</ul>\n</blockquote>\n</details>", []),
    ],
)
def test_closing_keywords(body, issues):
    assert closed(body) == issues


def test_the_title_counts():
    assert closed("", "Retry uploads (fixes #9)") == ["#9"]


@given(st.lists(st.sampled_from(["fixes ", "#1", "a/b", "`", "<!--", "-->", "\n", "> ", "GH-2"])))
def test_any_text_gives_distinct_references(pieces):
    issues = closed("".join(pieces))
    assert len(set(issues)) == len(issues) and all(i.partition("#")[2].isdecimal() for i in issues)
