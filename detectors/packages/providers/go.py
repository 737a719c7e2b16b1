"""From Go's import paths to modules."""

from detectors.names import Import
from detectors.needs import Ecosystem
from detectors.packages.governance import Scope
from detectors.packages.known import popular
from detectors.packages.names import repository_of, split_major
from detectors.packages.providers import Wanted

SUFFIXES = (".go",)


def wanted_by(imported: Import, path: str) -> Wanted | None:
    module = repository_of(imported.module)
    following = imported.module[len(module) + 1 :].partition("/")[0]
    return Wanted(f"{module}/{following}" if _is_major(following) else module, imported.module)


def is_declared(wanted: Wanted, scope: Scope) -> bool:
    return is_among(wanted, scope.names)


def is_among(wanted: Wanted, names: frozenset[str]) -> bool:
    """A later major version is another module, though its path begins with the first one's."""
    parts = wanted.path.split("/")
    return any(
        "/".join(parts[:end]) in names and not _is_major(following)
        for end, following in enumerate([*parts[1:], ""], 1)
    )


def known_as(wanted: Wanted) -> str | None:
    return wanted.package if wanted.package in popular(Ecosystem.GO) else None


def search_words(package: str) -> tuple[str, ...]:
    return (f'"{package}',)


def _is_major(folder: str) -> bool:
    return split_major(f"module/{folder}")[1] > 1
