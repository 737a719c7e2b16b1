"""MSBuild projects, `packages.config` and `NuGet.config`."""

from collections.abc import Iterator

from detectors.needs import Ecosystem
from detectors.packages.addresses import is_stock_index
from detectors.packages.names import letters
from detectors.packages.readers.markup import Element, read_xml
from detectors.packages.records import Dependency, Manifest
from detectors.packages.versions import exact_plain

_REFERENCES = ("packagereference", "packageversion", "globalpackagereference", "package")


def read(path: str, text: str) -> Manifest:
    root = read_xml(text)
    feeds = (feed for sources in root.find("packagesources") for feed in sources.find("add"))
    restores = root.find("restoresources", "restoreadditionalprojectsources")
    has_own_feed = any(restores) or not all(
        is_stock_index(feed.attributes.get("value", "")) for feed in feeds
    )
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
    version = exact_plain((stated or element.child("version").text).strip("[]"))
    names = attributes.get("include") or attributes.get("update") or attributes.get("id") or ""
    for name in map(str.strip, names.split(";")):
        if letters(name).isalnum():
            yield Dependency(name, element.line, version)
