"""Whether files written here survive a restart."""

import logging
import os
import re
from pathlib import Path

from sqlalchemy import make_url

log = logging.getLogger(__name__)

#: A variable that each platform sets, for those that offer no local disk that lasts.
_WITHOUT_DISKS = {"DYNO": "Heroku", "K_SERVICE": "Cloud Run", "GAE_APPLICATION": "App Engine"}
#: The same, for those where only an attached volume lasts.
_WITH_VOLUMES = {
    "RENDER": "Render",
    "FLY_APP_NAME": "Fly.io",
    "RAILWAY_PROJECT_ID": "Railway",
    "ECS_CONTAINER_METADATA_URI_V4": "Amazon ECS",
    "KUBERNETES_SERVICE_HOST": "Kubernetes",
}
_CONTAINER_MARKS = (Path("/.dockerenv"), Path("/run/.containerenv"))
_MOUNTS = Path("/proc/self/mounts")


def wiping_platform(folder: Path) -> str | None:
    """The hosting platform that will wipe `folder` at the next restart, if there is one."""
    platforms = _WITHOUT_DISKS | (_WITH_VOLUMES if _mount_of(folder)[0] == "/" else {})
    return next((name for variable, name in platforms.items() if os.environ.get(variable)), None)


def why_fleeting(folder: Path) -> str | None:
    """Why files in `folder` will not last, as a clause. None where they appear to."""
    if platform := wiping_platform(folder):
        return f"{platform} wipes {folder} at every restart"
    point, kind = _mount_of(folder)
    if kind in ("tmpfs", "ramfs"):
        return f"{folder} is held in memory"
    if point == "/" and any(mark.exists() for mark in _CONTAINER_MARKS):
        return f"{folder} is inside a container, on no volume"
    return None


def sqlite_risk(url: str) -> str | None:
    """A warning with its remedy, if the database at `url` is SQLite on a disk that won't last."""
    parsed = make_url(url)
    if parsed.get_backend_name() != "sqlite" or not parsed.database:
        return None
    reason = why_fleeting(Path(parsed.database).parent)
    return reason and (
        f"SQLite is on a disk that does not last: {reason}, so queued jobs, history and dismissals "
        "will be lost. Set DATABASE_URL to PostgreSQL, or put HUNKWISE_DATA_DIR on a lasting disk."
    )


def warn_if_fleeting(url: str) -> None:
    if risk := sqlite_risk(url):
        log.warning(risk)


def _mount_of(folder: Path) -> tuple[str, str]:
    """The mount point that holds `folder`, and its kind of file system."""
    try:
        table = _MOUNTS.read_text(errors="replace")
    except OSError:
        return "/", ""
    mounts = {_unescape(row[1]): row[2] for row in map(str.split, table.splitlines()) if row[2:]}
    place = folder.resolve()
    point = next((str(path) for path in (place, *place.parents) if str(path) in mounts), "/")
    return point, mounts.get(point, "")


def _unescape(point: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda match: chr(int(match[1], 8)), point)
