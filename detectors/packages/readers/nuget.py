"""MSBuild projects, `packages.config` and `NuGet.config`."""

from collections.abc import Iterator

from detectors.files.paths import name_of
from detectors.needs import Ecosystem
from detectors.packages.addresses import is_stock_index
from detectors.packages.names import letters
from detectors.packages.readers.markup import Element, read_xml
from detectors.packages.records import Dependency, Manifest, Purpose
from detectors.packages.versions import exact_plain

_REFERENCES = ("packagereference", "packageversion", "globalpackagereference", "package")


def read(path: str, text: str) -> Manifest:
    root = read_xml(text)
    feeds = (feed for sources in root.find("packagesources") for feed in sources.find("add"))
    addresses = [feed.attributes.get("value", "") for feed in feeds]
    restores = list(root.find("restoresources", "restoreadditionalprojectsources"))
    has_own_feed = restores or not all(map(is_stock_index, addresses))
    addresses += (address for each in restores for address in each.text.split(";"))
    stem, _, extension = name_of(path).rpartition(".")
    names = (element.text for element in root.find("packageid"))
    return Manifest(
        path,
        Ecosystem.NUGET,
        name=next(names, stem if extension.endswith("proj") else None),
        private=any(element.text.lower() == "false" for element in root.find("ispackable")),
        dependencies=tuple(d for element in root.find(*_REFERENCES) for d in _references(element)),
        own_index=("*",) if has_own_feed else (),
        indexes=tuple(addresses),
    )


def _references(element: Element) -> Iterator[Dependency]:
    attributes = element.attributes
    stated = attributes.get("versionoverride") or attributes.get("version")
    stated = stated or element.child("version").text
    allowed = stated if stated and "$" not in stated else None
    version = exact_plain(stated.strip("[]"))
    assets = attributes.get("privateassets") or element.child("privateassets").text
    is_tool = assets.lower() == "all" or attributes.get("developmentdependency") == "true"
    # A central list of versions does not say which projects use them.
    used = None if element.tag == "packageversion" else Purpose.RUNTIME
    purpose = Purpose.DEVELOPMENT if is_tool else used
    names = attributes.get("include") or attributes.get("update") or attributes.get("id") or ""
    for name in map(str.strip, names.split(";")):
        if letters(name).isalnum():
            yield Dependency(name, element.line, version, purpose=purpose, range=allowed)
