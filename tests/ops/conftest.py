import pytest

from bot import platform
from bot.github.auth import App
from bot.github.client import new_session
from bot.store import Store
from bot.store.database import database_url
from tests.app.fake_github import FakeGitHub, credentials
from tests.app.fake_github.registration import AppRecord
from tests.app.fake_github.reviews import Reviews
from tests.app.postgres import postgres_url

__all__ = ["postgres_url"]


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


@pytest.fixture
async def github(tmp_path):
    fake = FakeGitHub(tmp_path / "github")
    fake.record, fake.reviews = AppRecord(fake), Reviews(fake)
    async with fake.running([*fake.record.routes(), *fake.reviews.routes()]):
        yield fake
    assert not fake.violations


@pytest.fixture
async def app(github):
    async with new_session() as session:
        yield App(session, github.api_url, credentials())
