from pathlib import Path

import pytest

from bot.server import platform

MOUNTS = r"""overlay / overlay rw 0 0
/dev/sdb1 /lasting\040disk ext4 rw 0 0
tmpfs /memory tmpfs rw 0 0
"""


@pytest.fixture(autouse=True)
def mounts(tmp_path):
    (tmp_path / "mounts").write_text(MOUNTS)


@pytest.mark.parametrize(
    ("variable", "folder", "named"),
    [
        ("DYNO", "/app/data", "Heroku"),
        ("DYNO", "/lasting disk/data", "Heroku"),
        ("KUBERNETES_SERVICE_HOST", "/data", "Kubernetes"),
        ("UNRELATED", "/memory/data", "in memory"),
    ],
)
def test_sqlite_on_a_disk_that_is_wiped_is_warned_of(monkeypatch, caplog, variable, folder, named):
    monkeypatch.setenv(variable, "1")
    platform.warn_if_fleeting(f"sqlite:///{folder}/hunkwise.db")
    assert named in caplog.text and "DATABASE_URL" in caplog.text


def test_a_volume_postgresql_and_an_ordinary_machine_get_no_warning(monkeypatch):
    assert platform.sqlite_risk("sqlite:////srv/hunkwise.db") is None
    monkeypatch.setenv("FLY_APP_NAME", "hunkwise")
    assert platform.sqlite_risk("sqlite:////lasting disk/data/hunkwise.db") is None
    assert platform.sqlite_risk("postgresql+psycopg://db/hunkwise") is None


def test_a_container_needs_a_volume(tmp_path):
    (tmp_path / "dockerenv").touch()
    assert "on no volume" in platform.why_fleeting(Path("/data"))
    assert platform.why_fleeting(Path("/lasting disk")) is None


def test_a_system_with_no_mount_table_is_trusted(tmp_path):
    (tmp_path / "mounts").unlink()
    assert platform.why_fleeting(Path("/memory")) is None
