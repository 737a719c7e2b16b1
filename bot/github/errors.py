"""The ways in which a request to GitHub fails, sorted by what the caller should do next."""

import json
import time
from collections.abc import Mapping


class GitHubError(Exception):
    """The message is fit for a check run: it holds no token and no address."""


class Unavailable(GitHubError):
    """A 5xx, a timeout or a broken connection. The request may still have taken effect."""


class RateLimited(GitHubError):
    """`seconds` is None where GitHub did not say how long to wait."""

    def __init__(self, seconds: float | None) -> None:
        super().__init__("GitHub's rate limit was reached")
        self.seconds = seconds


class Refused(GitHubError):
    """Any other 4xx. Asking again at once would get the same answer."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(f"GitHub answered {status}: {message}")
        self.status = status


class InstallationGone(GitHubError):
    """The installation was deleted or suspended, so nothing more can be done for it."""


def error_for(status: int, headers: Mapping[str, str], body: bytes) -> GitHubError:
    if status >= 500 or status == 408:
        return Unavailable(f"GitHub answered {status}")
    message = _message(body)
    wait = wait_in(headers)
    if status == 429 or (status == 403 and (wait is not None or names_a_limit(message))):
        return RateLimited(wait)
    return Refused(status, message)


def names_a_limit(message: str) -> bool:
    """A secondary rate limit can come with no header, and be told only by its words."""
    return "rate limit" in message.lower() or "abuse detection" in message.lower()


def wait_in(headers: Mapping[str, str]) -> float | None:
    """The seconds for which an answer's headers ask the client to hold back, if they do."""
    try:
        if "retry-after" in headers:
            return max(int(headers["retry-after"]), 1)
        if headers.get("x-ratelimit-remaining") == "0":
            return max(int(headers["x-ratelimit-reset"]) - time.time(), 0) + 1
    except (KeyError, ValueError):
        return None
    return None


def _message(body: bytes) -> str:
    try:
        return str(json.loads(body)["message"])[:200]
    except (ValueError, KeyError, TypeError):
        return "no reason given"
