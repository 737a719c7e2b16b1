"""Gradle's scripts, read as text and never run, and its version catalogues."""

import re
from collections.abc import Iterator

from detectors.needs import Ecosystem
from detectors.packages.readers.documents import Value, read_toml
from detectors.packages.readers.maven import artifact
from detectors.packages.records import Dependency, Manifest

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
        if notation := _NOTATION.match(line, call.end()):
            yield artifact(notation[1], notation[2] or "", number)
        elif _NAMED.match(line, call.end()):
            parts = dict(_NAMED.findall(line, call.end(), call.end() + 400))
            name = f"{parts.get('group', '')}:{parts.get('name', '')}"
            yield artifact(name, parts.get("version", ""), number)


def _library(spec: Value, versions: Value) -> Dependency | None:
    by_parts = f"{spec.get('group').text or ''}:{spec.get('name').text or ''}"
    group, _, rest = (spec.text or spec.get("module").text or by_parts).partition(":")
    name, _, version = rest.partition(":")
    shared = versions.get(spec.get("version", "ref").text or "").text
    return artifact(
        f"{group}:{name}", version or spec.get("version").text or shared or "", spec.line
    )
