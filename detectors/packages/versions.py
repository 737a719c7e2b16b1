"""Exact versions, and when two spellings are one."""

import re
from collections.abc import Collection

from detectors.needs import Ecosystem


def exact_python(specifier: str) -> str | None:
    """The version in `==1.2`. None for a range, a wildcard or anything else."""
    from packaging.specifiers import InvalidSpecifier, Specifier

    try:
        parsed = Specifier(specifier)
    except InvalidSpecifier:
        return None
    return parsed.version if parsed.operator.startswith("==") and "*" not in specifier else None


def exact_semantic(text: str) -> str | None:
    """The version in `1.2.3`, `v1.2.3` or `=1.2.3`, without a build's label."""
    exact = re.fullmatch(r"=?\s*v?(\d+\.\d+\.\d+(?:-[\w.-]+)?)(?:\+[\w.-]+)?", text)
    return exact[1] if exact else None


def exact_plain(text: str) -> str | None:
    """A version of any shape, as Maven's and NuGet's are, unless it is a range or a variable."""
    return text if re.fullmatch(r"\d[\w.-]*", text) else None


def is_published(ecosystem: Ecosystem, version: str, published: Collection[str]) -> bool:
    if version in published:
        return True
    wanted = _normal(ecosystem, version)
    return any(_normal(ecosystem, each) == wanted for each in published)


def spelling_of(ecosystem: Ecosystem, allowed: str) -> frozenset[str]:
    """A range without the differences that its lock's tool makes in writing it down."""
    if ecosystem is Ecosystem.NPM:
        return frozenset({allowed.strip().removeprefix("npm:") or "*"})
    clauses = (
        re.fullmatch(r"([<>=!~]*+)(.*)", "".join(each.split())) for each in allowed.split(",")
    )
    spelt = (
        # Where the operator has a tilde, the number of parts is part of the meaning.
        each[0] if "~" in each[1] else (each[1] or "=") + _normal(ecosystem, each[2])
        for each in clauses
        if each and each[2]
    )
    return frozenset(spelt) - {">=0"}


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
