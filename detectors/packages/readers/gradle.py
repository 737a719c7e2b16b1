"""Gradle's scripts, read as text and never run, and its version catalogues."""

import re
from collections.abc import Iterator

from detectors.needs import Ecosystem
from detectors.packages.readers.documents import Value, read_toml
from detectors.packages.readers.maven import artifact
from detectors.packages.records import Dependency, Manifest, Purpose

_COMMENT = re.compile(r"""("[^"\n]*+"|'[^'\n]*+')|//[^\n]*+|/\*.*?(?:\*/|\Z)""", re.DOTALL)
_CALL = re.compile(r"""(?:^|[{;])\s*+["']?(\w++)["']?[\s(]++(?:(?:enforcedP|p)latform\s*+\()?""")
#: How the names of the configurations that take a dependency end, in lower case.
_CONFIGURATIONS = (
    "implementation", "api", "compile", "compileonly", "runtime", "runtimeonly", "processor",
    "classpath", "developmentonly", "kapt", "ksp", "desugaring",
)  # fmt: skip
_NOTATION = re.compile(r"""["']([^"':\s]++:[^"':@\s]++)(?::([^"':@\s]*+))?""")
_NAMED = re.compile(r"""\b(group|name|version)\s*+[:=]\s*+["']([^"']*+)""")
_GROUP = re.compile(r"""^[ \t]*+group[ \t=]++["']([\w.-]++)""", re.MULTILINE)
_OWN_REPOSITORY = re.compile(r"\b(?:maven|ivy|flatDir|mavenLocal|jcenter)\s*+[({]")
_REPOSITORY = r"""\bmaven\s*+(?:\(|\{[^{}]{0,300}?(?:url|Url)\b)[\s=(urlUi]{0,20}+["']([^"'\n]++)"""
_FOR_BUILDS = ("processor", "classpath", "kapt", "ksp", "compileonly")


def read(path: str, text: str) -> Manifest:
    code = _COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    lines = enumerate(code.split("\n"), 1)
    found = (dependency for number, line in lines for dependency in _declared(line, number))
    group = _GROUP.search(code)
    *_, folder, name = f"/{path}".split("/")
    return Manifest(
        path,
        Ecosystem.MAVEN,
        dependencies=tuple(filter(None, found)),
        name=f"{group[1]}:{folder}" if group else None,
        governs=name.startswith("build.gradle"),
        own_index=("*",) if _OWN_REPOSITORY.search(code) else (),
        indexes=tuple(re.findall(_REPOSITORY, code)) if "publishing" not in code else (),
    )


def read_catalog(path: str, text: str) -> Manifest:
    document = read_toml(text)
    libraries = document.get("libraries").entries().values()
    found = (_library(spec, document.get("versions")) for spec in libraries)
    return Manifest(path, Ecosystem.MAVEN, dependencies=tuple(filter(None, found)), governs=False)


def _declared(line: str, number: int) -> Iterator[Dependency | None]:
    for call in _CALL.finditer(line):
        if not call[1].lower().endswith(_CONFIGURATIONS):
            continue
        found = None
        if notation := _NOTATION.match(line, call.end()):
            found = artifact(notation[1], notation[2] or "", number)
        elif _NAMED.match(line, call.end()):
            parts = dict(_NAMED.findall(line, call.end(), call.end() + 400))
            name = f"{parts.get('group', '')}:{parts.get('name', '')}"
            found = artifact(name, parts.get("version", ""), number)
        yield found._replace(purpose=_purpose(call[1].lower())) if found else None


def _purpose(configuration: str) -> Purpose:
    if any(word in configuration for word in ("test", "debug", "development", "jmh")):
        return Purpose.DEVELOPMENT
    return Purpose.BUILD if configuration.endswith(_FOR_BUILDS) else Purpose.RUNTIME


def _library(spec: Value, versions: Value) -> Dependency | None:
    by_parts = f"{spec.get('group').text or ''}:{spec.get('name').text or ''}"
    group, _, rest = (spec.text or spec.get("module").text or by_parts).partition(":")
    name, _, version = rest.partition(":")
    shared = versions.get(spec.get("version", "ref").text or "").text
    return artifact(
        f"{group}:{name}", version or spec.get("version").text or shared or "", spec.line
    )
