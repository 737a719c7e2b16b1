"""The configuration of a repository and of its owner, from their default branches."""

import asyncio

from bot.config import PATH, Loaded, load
from bot.github import blobs
from bot.github.client import Client
from bot.github.models import Repository
from detectors.model import Found, Unknown


async def load_config(gh: Client, repository: Repository) -> Loaded:
    """Both files come in one request, and never from the pull request."""
    shared = f"{repository.owner}/.github"
    own = blobs.Place(repository.full_name, f"refs/heads/{repository.default_branch}", PATH)
    places = {f"{shared}:{PATH}": blobs.Place(shared, "HEAD", PATH), PATH: own}
    if repository.full_name.lower() == shared.lower():
        places = {PATH: own}
    answers = await blobs.read(gh, places.values())
    files, unread = [], []
    for label, place in places.items():
        answer = answers[place]
        if isinstance(answer, Found):
            files.append((label, answer.value))
        elif isinstance(answer, Unknown) and answer is not blobs.INVISIBLE:
            unread.append(f"{label} could not be read: {answer.reason}")
    loaded = await asyncio.to_thread(load, files)  # It compiles the custom rules.
    return Loaded(loaded.config, (*unread, *loaded.problems))
