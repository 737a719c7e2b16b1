"""`pom.xml`."""

import re

from detectors.needs import Ecosystem
from detectors.packages.addresses import beside
from detectors.packages.readers.markup import Element, read_xml
from detectors.packages.records import Dependency, Manifest, Purpose, Supply
from detectors.packages.versions import exact_plain

_PROPERTY = re.compile(r"\$\{([\w.-]++)\}")
_COORDINATES = re.compile(r"[\w.-]++:[\w.-]++")


def read(path: str, text: str) -> Manifest:
    project = read_xml(text)
    group = project.child("groupid").text or project.child("parent").child("groupid").text
    properties = {each.tag: each.text for each in project.child("properties").children}
    properties["project.groupid"] = group

    def value(element: Element, tag: str) -> str:
        return _PROPERTY.sub(lambda m: properties.get(m[1].lower(), m[0]), element.child(tag).text)

    dependencies = []
    plugins = project.find("plugins")
    tools = {id(each) for listed in plugins for each in listed.find("dependency", "plugin")}
    for element in project.find("dependency", "plugin"):
        name = f"{value(element, 'groupid')}:{value(element, 'artifactid')}"
        found = artifact(name, value(element, "version"), element.child("artifactid").line)
        if found and (file := value(element, "systempath")):
            found = Dependency(name, found.line, supply=Supply.LOCAL, folder=beside(path, file))
        if found:
            is_test = value(element, "scope") == "test"
            purpose = Purpose.DEVELOPMENT if is_test else Purpose.RUNTIME
            is_tool = id(element) in tools
            dependencies.append(found._replace(purpose=Purpose.BUILD if is_tool else purpose))
    repositories = list(project.find("repositories", "pluginrepositories"))
    return Manifest(
        path,
        Ecosystem.MAVEN,
        name=f"{group}:{project.child('artifactid').text}",
        dependencies=tuple(dependencies),
        members=tuple(beside(path, module.text) for module in project.find("module")),
        governs=project.child("packaging").text != "pom",
        own_index=("*",) if any(each.children for each in repositories) else (),
        indexes=tuple(url.text for each in repositories for url in each.find("url")),
    )


def artifact(name: str, version: str, line: int) -> Dependency | None:
    """None where a variable hides part of "group:artifact"."""
    if not _COORDINATES.fullmatch(name):
        return None
    if version.endswith("-SNAPSHOT"):
        return Dependency(name, line, supply=Supply.ELSEWHERE, range=version)
    is_stated = version and "$" not in version
    return Dependency(name, line, exact_plain(version), range=version if is_stated else None)
