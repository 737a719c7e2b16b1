import pytest

from bot.store.database import Database


@pytest.fixture
def later(monkeypatch):
    """Move the database's clock on."""
    real = Database.now

    def move(seconds):
        monkeypatch.setattr(Database, "now", lambda *args: real(*args) + seconds)

    return move
