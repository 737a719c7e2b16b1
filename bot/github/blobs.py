"""The exact bytes of many files, in few requests."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from bot.github.client import Client, for_each, persist
from bot.github.errors import Refused, Unavailable
from detectors import limits
from detectors.model import Absent, Answer, Found, Unknown
from detectors.needs import TooLarge

PER_QUERY = 100
#: A query this small does not time out for its size, so halving it further would not help.
_SMALLEST_QUERY = 4
_FRAGMENT = "fragment file on Blob { oid byteSize isBinary text }"

INVISIBLE = Unknown("the App has no access to the repository")


class Place(NamedTuple):
    #: `owner/name`.
    repository: str
    revision: str
    path: str


def is_blob(oid: str, data: bytes) -> bool:
    """Whether these are the bytes that git gave this id."""
    digest = hashlib.new("sha1" if len(oid) == 40 else "sha256", usedforsecurity=False)
    digest.update(b"blob %d\0" % len(data))
    digest.update(data)
    return digest.hexdigest() == oid


async def read(gh: Client, places: Iterable[Place]) -> dict[Place, Answer[bytes]]:
    """Answer for every place. One in a repository that the App cannot see is `INVISIBLE`."""
    wanted = list(dict.fromkeys(places))
    batches = [wanted[start : start + PER_QUERY] for start in range(0, len(wanted), PER_QUERY)]
    answers = await for_each(batches, partial(_read_batch, gh))
    return {place: answer for batch in answers for place, answer in batch.items()}


async def _read_batch(gh: Client, places: Sequence[Place]) -> dict[Place, Answer[bytes]]:
    try:
        blobs = await persist(partial(_query, gh, places), pauses=(0.2,))
    except Unavailable:
        if len(places) <= _SMALLEST_QUERY:
            raise
        half = len(places) // 2
        return await _read_batch(gh, places[:half]) | await _read_batch(gh, places[half:])

    async def answer(place: Place) -> Answer[bytes]:
        return await _bytes_of(gh, place, blobs[place]) if place in blobs else INVISIBLE

    return dict(zip(places, await for_each(places, answer), strict=True))


async def _query(gh: Client, places: Sequence[Place]) -> dict[Place, dict[str, Any] | None]:
    """Names and paths travel as variables, so that none is ever read as GraphQL."""
    groups: dict[str, dict[str, Place]] = defaultdict(dict)
    for index, place in enumerate(places):
        groups[place.repository][f"f{index}"] = place
    variables: dict[str, str] = {}
    fields = []
    for n, (repository, group) in enumerate(groups.items()):
        variables[f"owner{n}"], variables[f"name{n}"] = repository.split("/")
        variables |= {alias: f"{place.revision}:{place.path}" for alias, place in group.items()}
        objects = " ".join(f"{alias}: object(expression: ${alias}) {{...file}}" for alias in group)
        fields.append(f"r{n}: repository(owner: $owner{n}, name: $name{n}) {{ {objects} }}")
    declared = ", ".join(f"${name}: String!" for name in variables)
    data = await gh.query(f"query({declared}) {{ {' '.join(fields)} }} {_FRAGMENT}", variables)
    return {
        place: data[f"r{n}"][alias]
        for n, group in enumerate(groups.values())
        if data.get(f"r{n}")
        for alias, place in group.items()
    }


async def _bytes_of(gh: Client, place: Place, blob: dict[str, Any] | None) -> Answer[bytes]:
    if not blob:
        return Absent()
    # GraphQL's text is cut short, transcoded or missing for some files. The id tells which.
    data = (blob["text"] or "").encode(errors="replace")
    if blob["byteSize"] > limits.file_bytes(place.path):
        opening = None if blob["isBinary"] else data[: limits.OPENING_BYTES]
        return TooLarge(opening=opening, blob=blob["oid"])
    if is_blob(blob["oid"], data):
        return Found(data)
    try:
        exact = await gh.getitem(f"/repos/{place.repository}/git/blobs/{blob['oid']}")
    except Refused as error:
        return Unknown(str(error))
    return Found(base64.b64decode(exact["content"]))
