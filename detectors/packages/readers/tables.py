"""The table in which Cargo, Poetry, Pipenv, uv and pixi all say where a dependency comes from."""

from detectors.packages.addresses import beside, branch_of
from detectors.packages.readers.documents import Value
from detectors.packages.records import Dependency, Supply

_ELSEWHERE = ("url", "file", "registry", "registry-index")
#: With one of these, the lack of a version does not mean any version.
_CHOOSING = ("git", "path", "workspace", "url", "file")


def supplied(path: str, dependency: Dependency, spec: Value) -> Dependency:
    """The dependency with the source that its table, such as `{ git = "…" }`, gives it."""
    written = spec.text or spec.get("version").text
    is_chosen = any(spec.get(key).exists for key in _CHOOSING)
    if written or (dependency.installs and not is_chosen):
        dependency = dependency._replace(range=written or "")
    if spec.get("git").exists:
        return dependency._replace(supply=Supply.GIT, version=None, branch=_branch(spec))
    if folder := spec.get("path").text:
        return dependency._replace(supply=Supply.LOCAL, folder=beside(path, folder))
    if spec.get("workspace").data is True:
        return dependency._replace(supply=Supply.LOCAL)
    index = spec.get("index").text or spec.get("source").text or "pypi"
    if index.lower() != "pypi" or any(spec.get(key).exists for key in _ELSEWHERE):
        return dependency._replace(supply=Supply.ELSEWHERE)
    return dependency


def _branch(spec: Value) -> str | None:
    if spec.get("tag").exists:
        return None
    if reference := spec.get("rev").text or spec.get("ref").text:
        return branch_of(reference)
    address = (spec.get("git").text or "").split("://")[-1]
    return spec.get("branch").text or branch_of(address.partition("/")[2].partition("@")[2])
