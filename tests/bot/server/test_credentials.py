import os
import stat

import pytest

from bot.errors import InputError
from bot.server.credentials import FILE_NAME, Credentials, save, stored

SOME = Credentials("12", "the\nkey\n", "the secret")


def test_only_the_owner_can_read_them_whatever_the_umask(tmp_path):
    before = os.umask(0)
    try:
        path = save(tmp_path / "data", SOME)
    finally:
        os.umask(before)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert stat.S_IMODE(path.parent.stat().st_mode) == 0o700
    assert list(path.parent.iterdir()) == [path]
    assert stored(tmp_path / "data") == SOME


def test_nothing_stored_is_no_error(tmp_path):
    assert stored(tmp_path / "missing") is None


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"", "is not JSON"),
        (b"\xff\x00\xfe", "is not JSON"),
        (b"[]", "has no app_id"),
        (b'{"app_id": "1", "private_key": "k", "webhook_secret": " "}', "has no webhook_secret"),
    ],
)
def test_a_damaged_file_is_named(tmp_path, content, named):
    (tmp_path / FILE_NAME).write_bytes(content)
    with pytest.raises(InputError, match=f"{FILE_NAME} {named}"):
        stored(tmp_path)


def test_an_unreadable_file_is_named(tmp_path):
    (tmp_path / FILE_NAME).mkdir()
    with pytest.raises(InputError, match="cannot read"):
        stored(tmp_path)


def test_printing_them_shows_no_secret():
    assert repr(SOME) == "Credentials(app_id='12')"
