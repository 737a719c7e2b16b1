"""`go.mod` and `go.work`."""

import re
from collections.abc import Iterator

from detectors.needs import Ecosystem
from detectors.packages.addresses import beside, branch_of
from detectors.packages.readers import Malformed
from detectors.packages.records import Dependency, Manifest, Supply
from detectors.packages.versions import exact_semantic

_WORD = re.compile(r'"[^"]*"|`[^`]*`|=>|[()]|[^\s()]+')
#: A pseudo-version names a commit, and no registry lists it.
_PSEUDO = re.compile(r"\d{14}-[0-9a-f]{12}")


def read(path: str, text: str) -> Manifest:
    name = None
    lines = text.split("\n")
    required: list[Dependency] = []
    replaced: dict[str, Dependency] = {}
    members = []
    for line, words in _directives(text):
        match words:
            case ["module", module]:
                name = module
            case ["require", module, version]:
                is_indirect = "// indirect" in lines[line - 1]
                required.append(_module(module, version, line)._replace(indirect=is_indirect))
            case ["replace", module, *_, "=>", folder]:
                local = Dependency(module, line, None, Supply.LOCAL, folder=beside(path, folder))
                replaced[module] = local
            case ["replace", module, *_, "=>", other, version]:
                replaced[module] = _module(other, version, line)
            case ["use", folder]:
                members.append(beside(path, folder))
            case ["module" | "require" | "replace" | "<<<<<<<", *_]:
                raise Malformed(f"line {line} is not a valid directive")
    is_module = path.endswith(".mod")
    if is_module and name is None:
        raise Malformed("it names no module")
    dependencies = [_replaced(each, replaced.get(each.name)) for each in required]
    dependencies += (each._replace(installs=False) for each in replaced.values())
    return Manifest(
        path,
        Ecosystem.GO,
        name=name,
        dependencies=tuple(dependencies),
        governs=is_module,
        members=tuple(members),
    )


def _module(name: str, version: str, line: int) -> Dependency:
    if version.startswith("v") and exact_semantic(version):
        return Dependency(name, line, None if _PSEUDO.search(version) else version, range=version)
    branch = branch_of(version)
    return Dependency(name, line, supply=Supply.GIT if branch else Supply.REGISTRY, branch=branch)


def _replaced(required: Dependency, by: Dependency | None) -> Dependency:
    if by is None:
        return required
    supply = Supply.LOCAL if by.supply is Supply.LOCAL else Supply.ELSEWHERE
    return required._replace(version=None, supply=supply, folder=by.folder, branch=None, range=None)


def _directives(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each line's words; inside a block, after the word that opened it."""
    block: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        words = [word.strip('"`') for word in _WORD.findall(line.partition("//")[0])]
        if words[1:] == ["("]:
            block = words[:1]
        elif words[-1:] == [")"]:
            block = []
        elif words:
            yield number, block + words
    if block:
        raise Malformed("a block is not closed")
