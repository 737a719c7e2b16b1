"""The configuration files of a repository and of its owner, from their default branches."""

import base64
from collections.abc import Sequence

from bot.config import PATH
from bot.github import blobs
from bot.github.client import Client
from bot.github.errors import Refused, Unavailable
from bot.github.models import Repository
from detectors import limits
from detectors.model import Absent, Answer, Found, Unknown


def labels(repository: Repository) -> tuple[str, str]:
    """The names of the owner's file and the repository's own, in the order in which they merge."""
    return f"{repository.owner}/.github:{PATH}", PATH


async def fetch(
    gh: Client, repository: Repository, last: Sequence[bytes | None] | None, *, must_read: bool
) -> list[Answer[bytes]]:
    """Both files, usually in one request, and never from the pull request.

    A file that is missing sets no `fail_on`, and GraphQL can say so in error. So REST is asked
    too, unless the file was also missing from the `last` ones read.

    With `must_read`, a failure raises. Without, that file is `Unknown`.
    """
    shared = blobs.Place(f"{repository.owner}/.github", "HEAD", PATH)
    own = blobs.Place(repository.full_name, f"refs/heads/{repository.default_branch}", PATH)
    places = [own] if own.repository.lower() == shared.repository.lower() else [shared, own]
    try:
        answers = await blobs.read(gh, places)
    except (Refused, Unavailable):
        answers = {}
    files: list[Answer[bytes]] = []
    for place, before in zip((shared, own), last or (None, None), strict=True):
        answer = answers.get(place) if place in places else Absent()
        if answer is blobs.INVISIBLE and place is shared and last:
            answer = Absent()  # Most owners have no such repository.
        if answer is None or isinstance(answer, Unknown) or (answer == Absent() and before):
            answer = await _read_by_rest(gh, place, must_read)
        files.append(answer)
    return files


async def _read_by_rest(gh: Client, place: blobs.Place, must_read: bool) -> Answer[bytes]:
    """This route reads the default branch unless told otherwise."""
    try:
        file = await gh.getitem(f"/repos/{place.repository}/contents/{place.path}")
    except (Refused, Unavailable) as error:
        if isinstance(error, Refused) and error.status == 404:
            return Absent()
        if must_read:
            raise
        return Unknown(str(error))
    if not isinstance(file, dict) or file["type"] != "file":
        return Absent()
    if file["encoding"] != "base64":
        return Unknown(limits.TOO_LARGE)
    return Found(base64.b64decode(file["content"]))
