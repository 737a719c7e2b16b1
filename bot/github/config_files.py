"""The configuration of a repository and of its owner, from their default branches."""

import asyncio
import base64

from bot.config import PATH, Loaded, load
from bot.github import blobs
from bot.github.client import Client
from bot.github.errors import Refused, Unavailable
from bot.github.models import Repository
from detectors import limits
from detectors.model import Absent, Answer, Found, Unknown


async def load_config(gh: Client, repository: Repository) -> Loaded:
    """Both files come in one request, and never from the pull request."""
    shared = f"{repository.owner}/.github"
    own = blobs.Place(repository.full_name, f"refs/heads/{repository.default_branch}", PATH)
    places = {f"{shared}:{PATH}": blobs.Place(shared, "HEAD", PATH), PATH: own}
    if repository.full_name.lower() == shared.lower():
        places = {PATH: own}
    try:
        answers = await blobs.read(gh, places.values())
    except (Refused, Unavailable):
        # Without `fail_on`, a scan that cannot finish would satisfy a required check.
        answers = {place: await _read_by_rest(gh, place) for place in places.values()}
    files, unread = [], []
    for label, place in places.items():
        answer = answers[place]
        if isinstance(answer, Found):
            files.append((label, answer.value))
        elif isinstance(answer, Unknown) and answer is not blobs.INVISIBLE:
            unread.append(f"{label} could not be read: {answer.reason}")
    loaded = await asyncio.to_thread(load, files)  # It compiles the custom rules.
    return Loaded(loaded.config, (*unread, *loaded.problems))


async def _read_by_rest(gh: Client, place: blobs.Place) -> Answer[bytes]:
    """This route reads the default branch unless told otherwise."""
    try:
        file = await gh.getitem(f"/repos/{place.repository}/contents/{place.path}")
    except Refused as error:
        if error.status == 404:
            return Absent()
        raise
    if not isinstance(file, dict) or file["type"] != "file":
        return Absent()
    if file["encoding"] != "base64":
        return Unknown(limits.TOO_LARGE)
    return Found(base64.b64decode(file["content"]))
