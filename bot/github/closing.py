"""The issues that a pull request says it closes, by GitHub's closing keywords."""

import re

from bot.github.models import PullRequest, Repository
from bot.server.comments import unquoted_lines

_MOST_ISSUES = 50
_CLOSES = re.compile(
    r"(?<![\w-])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)[:*]{0,3}[ \t]{1,9}\[?"
    r"(?:(?P<named>[\w.-]{1,100}/[\w.-]{1,100})?#|GH-"
    r"|(?P<site>https?://[^/\s]{1,200})/(?P<linked>[\w.-]{1,100}/[\w.-]{1,100})/issues/)"
    r"(?P<number>[1-9]\d{0,9})\b",
    re.IGNORECASE | re.ASCII,
)
#: A template's example stands in a comment or in code, and an updater quotes release notes.
_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<blockquote.*?(?:</blockquote>|\Z)|`[^`\n]*+`", re.DOTALL)


def closed_issues(pull: PullRequest, repository: Repository) -> list[str]:
    """Each as `#12`, or as `owner/name#12` for one in another repository.

    The title counts too, since a squash makes it a commit's message.
    """
    own = repository.full_name.lower()
    body = "\n".join(unquoted_lines(pull.body)) if _CLOSES.search(pull.body) else ""
    issues = []
    for text in (pull.title, body):
        for found in _CLOSES.finditer(_UNSEEN.sub("\n", text)):
            site = (found["site"] or "").lower()
            if not site or repository.html_url.lower().startswith(f"{site}/"):
                name = (found["named"] or found["linked"] or own).lower()
                issues.append(f"{'' if name == own else name}#{found['number']}")
    return list(dict.fromkeys(issues))[:_MOST_ISSUES]
