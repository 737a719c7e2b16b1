"""The package that a file belongs to: the nearest folder above it that has a manifest."""

from detectors.files.paths import folder_of
from detectors.model import Found
from detectors.packages.kinds import kind_of
from detectors.repo import Repo, memo


def package_of(repo: Repo, path: str) -> str | None:
    """None where no manifest lies above a file of the head, or the files cannot be listed."""
    return _home(repo, folder_of(path))


@memo
def _home(repo: Repo, folder: str) -> str | None:
    folders = repo.folders()
    if not isinstance(folders, Found):
        return None
    kinds = filter(None, map(kind_of, folders.value.get(folder, ())))
    if any(not kind.is_loose for kind in kinds):
        return folder
    return _home(repo, folder_of(folder)) if folder else None
