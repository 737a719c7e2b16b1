"""Addresses and hashes, as the formats share them."""

from collections.abc import Iterable

from detectors.packages.addresses import origin_of


def origins(addresses: Iterable[str | None]) -> tuple[str, ...]:
    """An entry can have hundreds of files, whose addresses differ only far along."""
    starts = dict.fromkeys("/".join(each.split("/", 4)[:4]) for each in addresses if each)
    return tuple(filter(None, dict.fromkeys(map(origin_of, starts))))


def integrity(text: str | None) -> tuple[tuple[str, str], ...]:
    """The digests in `sha1-… sha512-…`, by algorithm."""
    return tuple(each.partition("-")[::2] for each in (text or "").split())


def split_specifier(text: str) -> tuple[str, str]:
    """The two halves of `@scope/name@^1.2`."""
    name, _, rest = text[1:].partition("@")
    return text[:1] + name, rest
