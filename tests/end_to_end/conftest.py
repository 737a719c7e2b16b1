import itertools

import pytest
import pytest_asyncio

from tests.end_to_end import harness

_NUMBERS = itertools.count(100)


@pytest.fixture
async def world(tmp_path):
    """For a test that starts and stops processes of its own."""
    async with harness.world(tmp_path) as made:
        yield made


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def _server(tmp_path_factory):
    settings = {"HUNKWISE_PUBLIC_URL": "https://hunkwise.example", "HUNKWISE_BACKFILL": "3"}
    async with harness.world(tmp_path_factory.mktemp("server"), **settings) as made:
        await made.serve()
        yield made


@pytest.fixture
def w(_server):
    """One running server for many tests, which must run on the session's event loop."""
    yield _server
    _server.github.faults = []
    _server.github.reads_allowed.set()
    assert not _server.github.violations


@pytest.fixture
def pull(w):
    """Makes a repository with a pull request, under an owner and installation new to this test."""
    number = next(_NUMBERS)

    def pull(head=None, base=None, name="app"):
        head = {"a.py": harness.swallow("a")} if head is None else head
        return w.github.pull(head, base, f"owner{number}/{name}", number)

    return pull
