import pytest

from bot.github.auth import App
from bot.github.client import new_session
from tests.app.fake_github import FakeGitHub, credentials


@pytest.fixture
async def github(tmp_path):
    async with FakeGitHub(tmp_path / "github").running() as fake:
        yield fake
    assert not fake.violations


@pytest.fixture
async def app(github):
    async with new_session() as session:
        yield App(session, github.api_url, credentials())
