"""When two spellings are one package, and whether a pattern names one."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from detectors.needs import Ecosystem

_SEPARATORS = str.maketrans("-_./:@", "      ")


def canonical(ecosystem: Ecosystem, name: str) -> str:
    """The spelling under which the ecosystem's registry tells packages apart."""
    if ecosystem is Ecosystem.PYPI:
        from packaging.utils import canonicalize_name

        return canonicalize_name(name)
    if ecosystem is Ecosystem.CARGO:
        return name.replace("_", "-").lower()
    return name.lower() if ecosystem in (Ecosystem.NUGET, Ecosystem.COMPOSER) else name


def words_of(name: str) -> list[str]:
    return name.translate(_SEPARATORS).split()


def letters(name: str) -> str:
    """A name without hyphens, underscores and dots, in lower case."""
    return name.replace("-", "").replace("_", "").replace(".", "").lower()


def matches(ecosystem: Ecosystem, name: str, patterns: Iterable[str]) -> bool:
    """Whether a glob pattern names the package, or its npm scope, Go prefix or Maven group."""
    spelt = canonical(ecosystem, name).lower()
    globs = (canonical(ecosystem, pattern).lower().rstrip("/:") for pattern in patterns)
    return any(fnmatchcase(spelt, glob) or fnmatchcase(spelt, f"{glob}[/:]*") for glob in globs)


def split_major(module: str) -> tuple[str, int]:
    """A Go module's path without its `/v2` or `.v2`, and that major version; else 1."""
    stem, _, number = module.rpartition(".v" if module.startswith("gopkg.in/") else "/v")
    # With more digits it is a date, as in the folder `v20240522`.
    return (stem, int(number)) if stem and number.isdecimal() and len(number) < 4 else (module, 1)


def publisher_of(ecosystem: Ecosystem, name: str) -> str | None:
    """The part of a name under which only one account can publish."""
    if ecosystem is Ecosystem.GO:
        return repository_of(split_major(name)[0])
    if ecosystem is Ecosystem.MAVEN:
        return name.partition(":")[0]
    return name.partition("/")[0] if name.startswith("@") else None


def repository_of(path: str) -> str:
    """The start of a Go path that names a repository: on a forge, its host, owner and name."""
    forges = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org", "golang.org")
    parts = path.split("/")
    return "/".join(parts[: 3 if parts[0] in forges else 2])
