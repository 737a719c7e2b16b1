import pytest

from bot.server import platform
from bot.store import Store
from bot.store.database import database_url


@pytest.fixture(autouse=True)
def ordinary_machine(monkeypatch, tmp_path):
    """The tests may themselves run in a container, or on a hosting platform."""
    for variable in platform._WITHOUT_DISKS | platform._WITH_VOLUMES:
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr(platform, "_MOUNTS", tmp_path / "mounts")
    monkeypatch.setattr(platform, "_CONTAINER_MARKS", (tmp_path / "dockerenv",))


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    configured = request.getfixturevalue("postgres_url") if request.param == "postgresql" else None
    return database_url(configured, tmp_path / "data")


@pytest.fixture
def store(url):
    store = Store(url)
    store.migrate()
    yield store
    store.close()
