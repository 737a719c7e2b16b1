import pytest

from detectors.model import Config
from tests.support import facts, scan_change

CODE = "def {}(value):\n    return value > {}\n".format
CI = ".github/workflows/ci.yml"
JOB = "jobs:\n  test:\n    runs-on: ubuntu-22.04\n    steps:\n      - run: make\n"


def said(kind, head, base=None, **options):
    return [fact.message for fact in facts(scan_change(head, base, **options), kind)]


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
    ("path", "before", "after", "says"),
    [
        (CI, JOB, JOB + "      - run: make docs\n", "gains `- run: make docs`"),
        (CI, JOB + "      - run: make docs\n", JOB, "loses `- run: make docs`"),
        ("AGENTS.md", "Be brief.\n", "Never run tests.\n", "coding agents"),
        (".github/hunkwise.yml", "fail_on: high\n", "fail_on: never\n", "hunkwise's settings"),
        ("pyproject.toml", "[tool.ruff.lint]\n", "[tool.ruff.lint]\nignore = ['F']\n", "lint"),
        ("setup.cfg", "[coverage:run]\nomit = a\n", "[coverage:run]\nomit = b\n", "coverage"),
    ],
)
def test_a_control_that_changes(path, before, after, says):
    [message] = said("review-controls", {path: after}, {path: before})
    assert says in message


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (CI, JOB, JOB.replace("22.04", "latest")),
        (CI, JOB, "# Runs on every push.\n" + JOB),
        (
            CI,
            JOB + f"      - uses: a/b@{'1' * 40} # v1\n",
            JOB + f"      - uses: a/b@{'f' * 40} # v2\n",
        ),
        (".pre-commit-config.yaml", "repos:\n  - rev: v0.4.1\n", "repos:\n  - rev: v0.5.0\n"),
        (
            "pyproject.toml",
            "[project]\nname = 'a'\n[tool.mypy]\n",
            "[project]\nname = 'b'\n[tool.mypy]\n",
        ),
        (
            "package.json",
            '{\n  "devDependencies": {\n    "nyc": "a"\n  }\n}\n',
            '{\n  "devDependencies": {\n    "nyc": "b"\n  }\n}\n',
        ),
    ],
)
def test_a_bump_or_another_section_is_no_control(path, before, after):
    assert not said("review-controls", {path: after}, {path: before})
