import base64
import os

import pytest

from bot.errors import InputError
from bot.server.credentials import save
from bot.server.settings import Settings, misspelt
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


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("'a${B}c'", "a${B}c"),
        (" 'a${B}c' # note", "a${B}c"),
        ('"a${B}c"', "abc"),
        ("a${B}${C}", "abc"),
    ],
)
def test_dotenv_expands_variables_except_in_single_quotes(load, tmp_path, written, read):
    (tmp_path / ".env").write_text(f"B=b\n\n# it's = so\nexport GITHUB_WEBHOOK_SECRET={written}\n")
    assert load(C="c").webhook_secret == read


def test_a_dotenv_line_that_cannot_be_read_is_named(load, tmp_path):
    (tmp_path / ".env").write_text("PORT=1\n\nHUNKWISE_ALLOWED_OWNERS='acme\n")
    with pytest.raises(InputError, match="Line 3 of"):
        load()


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("HUNKWISE_ALLOWED_OWNER", "HUNKWISE_ALLOWED_OWNERS"),
        ("HUNKWISE_RETENTION", "HUNKWISE_RETENTION_DAYS"),
        ("HUNKWIZE_OPERATOR_TOKEN", "HUNKWISE_OPERATOR_TOKEN"),
        ("DATABASE_URI", "DATABASE_URL"),
    ],
)
def test_a_near_miss_is_named_without_its_value(load, tmp_path, name, meant):
    (tmp_path / ".env").write_text(f"{name}=x")
    load(PATH="/bin", HOSTNAME="a", GITHUB_TOKEN="b", GITHUB_SERVER_URL="c", HUNKWISE_JOBS="1")
    assert misspelt() == [f"{name} is not a setting; did you mean {meant}?"]


def test_what_kubernetes_injects_is_no_setting(load):
    settings = load(
        HUNKWISE_PORT="tcp://10.0.0.1:80",
        HUNKWISE_METRICS_PORT="tcp://10.0.0.2:9090",
        HUNKWISE_SERVICE_HOST="10.0.0.1",
        HUNKWISE_SERVICE_PORT_HTTP="80",
        HUNKWISE_PORT_80_TCP_ADDR="10.0.0.1",
    )
    assert (settings.port, settings.metrics_port, misspelt()) == (3000, None, [])
    assert (load(HUNKWISE_PORT="81").port, misspelt()) == (81, [])
