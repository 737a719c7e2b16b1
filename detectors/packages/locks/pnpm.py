"""`pnpm-lock.yaml`, from version 5 on."""

import re
from collections.abc import Iterator
from typing import Any

from detectors.packages.locks.parts import integrity, origins
from detectors.packages.locks.records import Entry, Lock, Member, Want
from detectors.packages.readers.documents import load_yaml

_TABLES = ("dependencies", "devDependencies", "optionalDependencies")
#: `/name/1.0.0_peer` in version 5, `/name@1.0.0(peer)` in 6, and `name@1.0.0` since.
_KEY = re.compile(r"/?((?:@[^/]++/)?[^/@]++)[/@]?([^(_]*+)")
#: The peers in a key of version 6 can make it longer than YAML allows.
_PEERS = re.compile(r"""(?m)^( ++['"]?/[^(\s]++)\([^\s'":]{500,}+(['"]?:)""")
#: The package that an override such as `parent>name@<2` or `name@>1` replaces.
_OVERRIDDEN = re.compile(r"(?:.*[^@ |]>(?![\d=]))?(@?[^@]*+)")


def read(text: str) -> Lock:
    # Half of the file is the graph at its end, which says nothing that is wanted.
    document = load_yaml(_PEERS.sub(r"\1\2", text.rpartition("\nsnapshots:")[0] or text))
    overrides = document.get("overrides") or {}
    overridden = {found[1] for key in overrides if (found := _OVERRIDDEN.match(key))}
    importers = document.get("importers") or {".": document}
    limits = [Want(name, allowed, "overrides") for name, allowed in overrides.items()]
    for name, catalog in (document.get("catalogs") or {}).items():
        limits += (Want(key, each["specifier"], f"catalog:{name}") for key, each in catalog.items())
    return Lock(
        tuple(_entry(key, each or {}) for key, each in (document.get("packages") or {}).items()),
        tuple(
            Member(folder, wants=tuple(_wants(importer or {}, overridden)))
            for folder, importer in importers.items()
        ),
        tuple(limits),
    )


def _entry(key: str, package: dict[str, Any]) -> Entry:
    found = _KEY.match(key)
    name, version = (found[1], found[2]) if found else (key, "")
    resolution = package.get("resolution", {})
    address = resolution.get("tarball") or resolution.get("repo") or ""
    return Entry(
        package.get("name") or name,
        package.get("version") or version,
        origins([address]),
        () if address.startswith("file:") else integrity(resolution.get("integrity")),
        has_command="hasBin" in package,
        has_install_script="requiresBuild" in package and "optional" not in package,
        peers=tuple(package.get("peerDependencies", ())),
    )


def _wants(importer: dict[str, Any], overridden: set[str]) -> Iterator[Want]:
    """pnpm writes an override in place of the range that the manifest gave."""
    specifiers = importer.get("specifiers") or {}
    for table in _TABLES:
        for name, each in (importer.get(table) or {}).items():
            allowed = each["specifier"] if isinstance(each, dict) else specifiers.get(name)
            yield Want(name, None if name in overridden else allowed, table)
