import os

import pytest
from hypothesis import HealthCheck, settings

from bot.pool import Pool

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
