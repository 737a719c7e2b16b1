import pytest

from detectors.model import Config
from tests.detectors.rules.attention.scans import said

CODE = "def {}(value):\n    return value > {}\n".format


@pytest.mark.parametrize(
    ("path", "function", "area"),
    [
        ("app/OAuth2Client.py", "step", "authentication"),
        ("app/auth/permissions.py", "step", "authorisation"),
        ("app/users.py", "check_password", "authentication"),
        ("app/billing/plans.py", "step", "payments"),
        ("app/store.py", "decrypt", "cryptography"),
    ],
)
def test_an_area_by_its_path_or_function(path, function, area):
    [message] = said("sensitive-area", {path: CODE(function, 2)}, {path: CODE(function, 1)})
    assert area in message and f"`{function}`" in message


@pytest.mark.parametrize(
    "path",
    ["app/authors.py", "app/crypto/prices.py", "tests/auth/test_a.py", "migrations/moves.py"],
)
def test_what_only_sounds_sensitive(path):
    assert not said("sensitive-area", {path: CODE("step", 2)}, {path: CODE("step", 1)})


def test_wording_and_styles_are_no_behaviour():
    fail = "def login(user):\n    raise Refused('{} is not known')\n".format
    assert not said("sensitive-area", {"auth.py": fail("The user")}, {"auth.py": fail("That one")})
    assert not said("sensitive-area", {"login/page.css": "a { color: red }\n"})


def test_a_migration_and_the_files_of_one_area():
    head = {f"db/migrations/{n}.sql": f"ALTER TABLE a DROP COLUMN c{n};\n" for n in (1, 2)}
    [message] = said("sensitive-area", head)
    assert "database migration" in message and "1 more file" in message


def test_the_team_marks_its_own_paths():
    head, config = {"ledger/limits.yml": "most: 5\n"}, Config(sensitive_paths=("ledger/",))
    assert said("sensitive-area", head, config=config) and not said("sensitive-area", head)


@pytest.mark.parametrize(
    ("name", "text"),
    [("7.surrealql", "DEFINE FIELD a ON TABLE b;\n"), ("7.yml", "changes:\n  - addColumn: a\n")],
)
def test_a_migration_in_another_notation(name, text):
    assert said("sensitive-area", {f"db/migrations/{name}": text})


@pytest.mark.parametrize("name", ["oauth2_callback", "handleOAuth2Callback"])
def test_a_function_is_not_masked_as_if_it_were_a_credential(name):
    [message] = said("sensitive-area", {"server.py": CODE(name, 2)}, {"server.py": CODE(name, 1)})
    assert message == f"Behaviour changes in authentication, at `{name}` in `server.py`."
