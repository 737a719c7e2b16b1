"""Every path of a commit, with its mode, size and blob id."""

import asyncio
from typing import Any, NamedTuple

from bot.github.client import Client, for_each
from bot.github.errors import Refused
from bot.github.models import RepositoryName
from bot.sources.trees import OPAQUE_MODES
from detectors.model import Unknown

#: What one listing may cost. GitHub gives 100,000 entries for a request.
_MOST_REQUESTS = 100
_TOO_MANY_PATHS = Unknown("the repository has more files than GitHub will list")
#: A refusal can pass, so the listing is asked for once more after this many seconds.
_PAUSE = 0.5


class Leaf(NamedTuple):
    oid: str
    size: int
    mode: str
    is_blob: bool

    @property
    def opaque(self) -> str | None:
        return OPAQUE_MODES.get(self.mode)


Tree = dict[str, Leaf]


class _TooLarge(Exception):
    """Listing the tree would take more than `_MOST_REQUESTS`."""


class Trees:
    """One repository's listings, each fetched once."""

    def __init__(self, gh: Client, repository: RepositoryName) -> None:
        self._gh = gh
        self._url = f"{repository.api}/git/trees"
        self._known: dict[str, Tree | Unknown] = {}
        # A change leaves most folders alone, so its two sides share their answers.
        self._folders: dict[str, Tree] = {}
        self._requests_left = 0

    def held(self, commit: str) -> Tree | None:
        """The listing, if it costs no request."""
        tree = self._known.get(commit)
        return None if isinstance(tree, Unknown) else tree

    async def of(self, commit: str) -> Tree | Unknown:
        """`Unknown` if the tree is too large to list, or GitHub refuses to."""
        if commit not in self._known:
            self._requests_left = _MOST_REQUESTS
            try:
                self._known[commit] = await self._walk(commit)
            except _TooLarge:
                self._known[commit] = _TOO_MANY_PATHS
            except Refused as error:
                if error.status == 401:  # Not about this tree: the job waits for its access.
                    raise
                self._known[commit] = Unknown(f"the files could not be listed ({error})")
        return self._known[commit]

    async def _walk(self, oid: str) -> Tree:
        if oid in self._folders:
            return self._folders[oid]
        answer = await self._get(f"{oid}?recursive=1")
        folders = []
        if answer["truncated"]:
            answer = await self._get(oid)
            folders = [row for row in answer["tree"] if row["type"] == "tree"]
            if answer["truncated"] or len(folders) > self._requests_left:
                raise _TooLarge
        tree = {
            row["path"]: Leaf(row["sha"], row.get("size", 0), row["mode"], row["type"] == "blob")
            for row in answer["tree"]
            if row["type"] != "tree"
        }
        inner = await for_each((folder["sha"] for folder in folders), self._walk)
        for folder, leaves in zip(folders, inner, strict=True):
            tree |= {f"{folder['path']}/{path}": leaf for path, leaf in leaves.items()}
        self._folders[oid] = tree
        return tree

    async def _get(self, rest: str) -> Any:
        self._requests_left -= 1
        if self._requests_left < 0:
            raise _TooLarge
        try:
            return await self._gh.getitem(f"{self._url}/{rest}")
        except Refused:
            await asyncio.sleep(_PAUSE)
        return await self._gh.getitem(f"{self._url}/{rest}")
