"""MSBuild projects, `packages.config` and `NuGet.config`."""

import re
from collections.abc import Iterator

from detectors.needs import Ecosystem
from detectors.packages.addresses import is_stock_index
from detectors.packages.readers.markup import Element, read_xml
from detectors.packages.records import Dependency, Manifest

_REFERENCES = ("packagereference", "packageversion", "globalpackagereference", "package")
_NAME = re.compile(r"\w[\w.-]*")
_VERSION = re.compile(r"\[?(\d[\w.-]*+)\]?")


def read(path: str, text: str) -> Manifest:
    root = read_xml(text)
    feeds = (feed for sources in root.find("packagesources") for feed in sources.find("add"))
    restores = root.find("restoresources", "restoreadditionalprojectsources")
    has_own_feed = not all(map(_is_stock_feed, feeds)) or any(restores)
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    names = (element.text for element in root.find("packageid"))
    return Manifest(
        path,
        Ecosystem.NUGET,
        name=next(names, stem if extension.endswith("proj") else None),
        private=any(element.text.lower() == "false" for element in root.find("ispackable")),
        dependencies=tuple(d for element in root.find(*_REFERENCES) for d in _references(element)),
        own_index=("*",) if has_own_feed else (),
    )


def _references(element: Element) -> Iterator[Dependency]:
    attributes = element.attributes
    stated = attributes.get("versionoverride") or attributes.get("version")
    version = _VERSION.fullmatch(stated or element.child("version").text)
    names = attributes.get("include") or attributes.get("update") or attributes.get("id") or ""
    for name in map(str.strip, names.split(";")):
        if _NAME.fullmatch(name):
            yield Dependency(name, element.line, version[1] if version else None)


def _is_stock_feed(feed: Element) -> bool:
    """The public feed is served at `api.` under the public index's domain."""
    address = feed.attributes.get("value", "").removesuffix("/v3/index.json")
    return is_stock_index(address.replace("://api.", "://"))
