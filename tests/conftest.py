import os

import pytest
from hypothesis import HealthCheck, settings

from bot.github.auth import App
from bot.github.client import new_session
from bot.scan.pool import Pool
from tests.fake_github import FakeGitHub, credentials
from tests.fake_github.registration import AppRecord
from tests.fake_github.reviews import Reviews
from tests.postgres import postgres_url

__all__ = ["postgres_url"]

_PATIENT = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", derandomize=True, max_examples=100, **_PATIENT)
settings.register_profile("fuzz", max_examples=20_000, **_PATIENT)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

# The user's own git settings must not decide what a test sees.
os.environ |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


@pytest.fixture(scope="session")
def pool():
    """Real parser processes, for the tests that need a file to be able to crash one."""
    with Pool(2) as processes:
        yield processes


@pytest.fixture
def one_shot():
    """The command line's pool. It analyses in this process, and so under a test's own limits."""
    with Pool(1, one_shot=True) as processes:
        yield processes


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
