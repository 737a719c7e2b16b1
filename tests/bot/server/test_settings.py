import base64
import os

import pytest

from bot.errors import InputError
from bot.server.credentials import save
from bot.server.settings import Settings
from tests.fake_github import credentials

KEY = credentials().private_key
COMPLETE = {"GITHUB_APP_ID": "1", "GITHUB_PRIVATE_KEY": KEY, "GITHUB_WEBHOOK_SECRET": "s"}


@pytest.fixture
def load(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def load(**variables):
        monkeypatch.setattr(os, "environ", variables)
        return Settings.load()

    return load


@pytest.mark.parametrize(
    "form",
    [
        KEY,
        KEY.replace("\n", "\\n"),
        KEY.replace("\n", "\r\n"),
        f'"{KEY}"',
        base64.b64encode(KEY.encode()).decode(),
        base64.encodebytes(KEY.encode()).decode(),
    ],
    ids=["pem", "one line", "crlf", "quoted", "base64", "wrapped base64"],
)
def test_the_key_in_every_form(load, form):
    key = load(**COMPLETE | {"GITHUB_PRIVATE_KEY": form}).credentials().private_key
    assert key.split() == KEY.split()


def test_a_dotenv_file_with_a_key_path(load, tmp_path):
    (tmp_path / "app.pem").write_text(KEY)
    lines = ["GITHUB_APP_ID=7", "GITHUB_PRIVATE_KEY_PATH=app.pem", "GITHUB_WEBHOOK_SECRET=s"]
    (tmp_path / ".env").write_text("\r\n".join([*lines, "PORT=1", "OTHER=x"]), "utf-8-sig")
    settings = load(PORT="8080")
    assert (settings.credentials().app_id, settings.port) == ("7", 8080)


def test_stored_credentials_serve_only_where_none_are_set(load, tmp_path):
    assert load(GITHUB_APP_ID="").credentials() is None
    save(tmp_path / ".hunkwise", credentials())
    assert load().credentials() == credentials()
    assert load(**COMPLETE).credentials().app_id == "1"


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("GITHUB_WEBHOOK_SECRET", ""),
        ("GITHUB_WEBHOOK_SECRET", "  "),
        ("GITHUB_APP_ID", ""),
        ("GITHUB_APP_ID", "Iv1.abc"),
        ("GITHUB_PRIVATE_KEY", ""),
        ("GITHUB_PRIVATE_KEY", "sëcret words"),
        ("GITHUB_PRIVATE_KEY", KEY[:400]),
        ("GITHUB_API_URL", "github.example"),
        ("PORT", "eighty"),
        ("HUNKWISE_JOBS", "0"),
        ("HUNKWISE_OFFLINE", "perhaps"),
        ("HUNKWISE_OPERATOR_TOKEN", "sëcret"),
    ],
    ids=lambda value: value[:24] if value.isupper() else "bad",
)
def test_a_bad_setting_is_named_but_not_shown(load, variable, value):
    with pytest.raises(InputError, match=variable) as caught:
        load(**COMPLETE | {variable: value}).credentials()
    assert "\n" not in str(caught.value) and "sëcret" not in str(caught.value)


def test_an_unreadable_key_file_is_named(load):
    with pytest.raises(InputError, match=r"GITHUB_PRIVATE_KEY_PATH.*No such file"):
        load(**COMPLETE | {"GITHUB_PRIVATE_KEY": "", "GITHUB_PRIVATE_KEY_PATH": "no"}).credentials()


def test_lists_and_addresses_are_tidied(load):
    settings = load(HUNKWISE_ALLOWED_OWNERS="Acme, other", GITHUB_API_URL="https://h/api/v3/")
    assert settings.allowed_owners == {"acme", "other"}
    assert settings.github_api_url == "https://h/api/v3"


def test_a_field_name_is_no_variable(load):
    assert load(APP_ID="9", PRIVATE_KEY="another program's", JOBS="x").credentials() is None
