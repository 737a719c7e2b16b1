"""A commit's tarball: many files for the price of one request."""

import tarfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from bot.github.blobs import is_blob
from bot.github.client import Client, persist
from bot.github.downloads import Blobs
from bot.github.errors import Refused, Unavailable
from bot.github.models import RepositoryName
from bot.github.trees import Tree
from detectors import limits
from detectors.model import Unknown
from detectors.needs import Failed

#: With its headers and padding, a tar file is larger than the files in it.
_UNPACKED_BYTES = 2 * limits.SEARCH_BYTES
_NOT_DOWNLOADED = Failed("the repository could not be downloaded")


async def download(
    gh: Client, repository: RepositoryName, commit: str, into: IO[bytes]
) -> Unknown | None:
    """Why there is no tarball to be had, if so: the files can still be read one by one."""

    async def fetch() -> bool:
        into.seek(0)
        into.truncate()
        url = f"{repository.api}/tarball/{commit}"
        return await gh.download(url, into.write, limits.SEARCH_BYTES)

    try:
        return None if await persist(fetch) else Unknown(limits.SEARCH_TOO_LARGE)
    except (Refused, Unavailable):
        return _NOT_DOWNLOADED


def unpack(tarball: IO[bytes], tree: Tree, into: Blobs) -> None:
    """Keep what matches the tree. Git attributes can drop a file from it, or rewrite one."""
    tarball.seek(0)
    # What a damaged tarball did not deliver is read by other means.
    with suppress(tarfile.TarError, zlib.error, EOFError):
        for path, data in _members(tarball, tree):
            into.keep(tree[path].oid, data)


def _members(tarball: IO[bytes], tree: Tree) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(fileobj=tarball, mode="r|gz", encoding="utf-8") as members:
        for member in members:
            if member.offset_data + member.size > _UNPACKED_BYTES:
                return
            path = member.name.partition("/")[2]
            if member.isfile() and path in tree and member.size <= limits.FILE_BYTES:
                content = members.extractfile(member)
                if content and is_blob(tree[path].oid, data := content.read()):
                    yield path, data
