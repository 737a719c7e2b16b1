"""Python files that declare dependencies themselves: scripts with metadata, and notebooks."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from detectors.model import Found, Side, Unknown
from detectors.needs import Ecosystem
from detectors.packages.addresses import beside
from detectors.packages.governance import Scope, scope_of
from detectors.packages.manifests import has_script_metadata, manifest_at, unverified_manifest
from detectors.packages.names import canonical
from detectors.packages.readers import Malformed
from detectors.packages.records import Dependency
from detectors.repo import Repo, memo

_INSTALL = r"(?m)^[^#\n]{0,80}?\b(?:pip3?|conda|mamba|uv)(?: -\w++){0,3} (?:install|add) ([^#\n]++)"
#: What runs a notebook supplies these.
_KERNEL = (Dependency("ipykernel", 1), Dependency("ipywidgets", 1))


@memo
def scope_of_file(repo: Repo, ecosystem: Ecosystem, path: str) -> Scope:
    """What a changed file may import."""
    scope = scope_of(repo, ecosystem, path)
    if path.endswith(".ipynb"):
        own = (*_KERNEL, *_notebook_installs(repo, path))
        return replace(scope, dependencies=[*scope.dependencies, *own])
    if ecosystem is Ecosystem.PYPI and has_script_metadata(repo, path):
        return _script_scope(repo, path, scope)
    return scope


def _script_scope(repo: Repo, path: str, around: Scope) -> Scope:
    """A script with metadata runs in an environment of its own."""
    script, ecosystem = manifest_at(repo, Side.HEAD, path), around.ecosystem
    if isinstance(script, Unknown):
        return Scope(ecosystem, path, gaps=[unverified_manifest(path, script.reason)])
    if not (isinstance(script, Found) and script.value.governs):
        return around
    own = script.value.dependencies
    # One that depends on the project around it gets that project's dependencies too.
    projects = {canonical(ecosystem, each.name) for each in around.local if each.name}
    is_member = any(canonical(ecosystem, each.name) in projects for each in own)
    return Scope(ecosystem, path, [*own, *(around.dependencies if is_member else ())])


def _notebook_installs(repo: Repo, path: str) -> Iterator[Dependency]:
    from detectors.packages.readers.requirements import requirement

    code = "\n".join(filter(None, repo.lines(Side.HEAD, path))).replace("\\\n", " ")
    for arguments in re.findall(_INSTALL, code):
        words = [word.strip("\"'") for word in arguments.split()]
        for option, word in zip(["", *words], words, strict=False):
            if option in ("-r", "--requirement"):
                listed = manifest_at(repo, Side.HEAD, beside(path, word))
                yield from listed.value.dependencies if isinstance(listed, Found) else ()
            elif not word.startswith("-"):
                with suppress(Malformed):
                    yield requirement(path, word, 1)
