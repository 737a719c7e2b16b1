"""When two spellings are one version."""

from collections.abc import Collection

from detectors.needs import Ecosystem


def is_published(ecosystem: Ecosystem, version: str, published: Collection[str]) -> bool:
    if version in published:
        return True
    wanted = _normal(ecosystem, version)
    return any(_normal(ecosystem, each) == wanted for each in published)


def _normal(ecosystem: Ecosystem, version: str) -> str:
    """Without a build's label, such as "+cu121", and without the zeros that may pad a release."""
    public = version.partition("+")[0].lower().removeprefix("v")
    if ecosystem is Ecosystem.PYPI:
        from packaging.utils import canonicalize_version

        return canonicalize_version(public)
    if ecosystem is Ecosystem.MAVEN:
        return public
    release, mark, rest = public.partition("-")
    parts = release.split(".")
    while parts[1:] and parts[-1] == "0":
        parts.pop()
    return ".".join(parts) + mark + rest
