"""What a scan may not lose and still count as complete."""

from collections.abc import Iterator

from detectors.files.paths import PathKind, is_kind
from detectors.languages import language_of
from detectors.model import Gap, GapKind
from detectors.needs import Extract, Failed, OutOfTime, Search
from detectors.packages.governance import is_test_input
from detectors.packages.kinds import kind_of
from detectors.repo import Repo


def must_be_read(path: str, text: str = "") -> bool:
    """Source code, or what says how that is built and checked. Data and prose may be too large."""
    if language_of(path, text).kind == "code":
        return True
    kind = kind_of(path)
    is_manifest = kind is not None and not kind.is_platform
    is_pipeline = is_kind(path, PathKind.CI) and is_kind(path, PathKind.COMMANDS)
    builds = is_manifest or is_pipeline or is_kind(path, PathKind.BUILD_ENVIRONMENT)
    return builds and not is_test_input(path)


def failures(repo: Repo) -> Iterator[Gap]:
    """The work for checks that crashed or was stopped, whatever those made of the answer.

    An unchanged file that defeats its parser is left to them, or it would fail every change nearby.
    """
    for need, answer in repo.snapshot.items():
        if isinstance(answer, OutOfTime):
            yield Gap("", answer.reason, GapKind.LOST)
        elif isinstance(answer, Failed) and isinstance(need, Search):
            yield Gap("", f"a search did not finish: {answer.reason}", GapKind.LOST)
        elif isinstance(answer, Failed) and isinstance(need, Extract):
            is_changed = need.path in repo.files and must_be_read(need.path)
            if is_changed or is_kind(need.path, PathKind.LOCK_FILE):
                yield Gap(need.path, answer.reason, GapKind.LOST)
