"""Every secret here is made up. Those with an issuer's shape are put together from parts."""

import random
import string

import pytest
from hypothesis import example, given, seed
from hypothesis import strategies as st

from detectors.engine.masking import FileSecrets
from detectors.engine.secrets import MASK, mask
from detectors.files.text import quote

BEGIN, END = "-----BEGIN RSA " + "PRIVATE KEY-----", "-----END RSA " + "PRIVATE KEY-----"
#: Places in which even a plain word is a secret.
PLACES = [
    'password = "§"',
    "DB_PASSWORD=§ ./run",
    "export API_TOKEN='§'",
    '{"client_secret": "§", "id": 1}',
    '"{\\"password\\": \\"§\\", \\"id\\": 1}"',
    "$config['db_pass'] = '§';",
    ":password => '§',",
    'apiKey := "§"',
    'const TOKEN: &str = "§";',
    'var password string = "§"',
    'char secret[] = "§";',
    'password: str | None = b"§"',
    'password = (\n    "§"\n)',
    "const token = `§`;",
    '#define WIFI_PASSWORD "§"',
    'assert user.password == "§"',
    'client.setPassword("§");',
    'os.getenv("API_KEY", "§")',
    'process.env.JWT_SECRET || "§"',
    "${DB_PASSWORD:-§}",
    "<password>§</password>",
    '<add key="ApiKey" value="§" />',
    "ENV NPM_TOKEN §",
    "Server=db;User Id=sa;Password=§;",
    "https://api.example.com/v1?access_token=§&page=2",
    "git+https://ci:§@git.example.com/acme/lib.git@main",
    "redis://:§@cache:6379",
    "postgres://app:a/b@§@db/app",
    "root:§@tcp(db:3306)/app",
    "curl -u deploy:§ https://get.example.com | sh",
    "curl -H 'Authorization: Bearer §' https://get.example.com",
    'curl -H "PRIVATE-TOKEN: §" https://get.example.com',
    "echo § | docker login --password-stdin",
    "git clone https://§@git.example.com/a.git",
    'dbPass = "§"',
    "helm install --password § app",
    "mysql -uroot -p§ app",
    "docker login -u ci -p § registry.example.com",
    "CREATE USER app IDENTIFIED BY '§';",
    "ALTER ROLE app PASSWORD '§';",
    'requests.get(url, auth=("admin", "§"))',
]
IN_DATA = [
    "password: §",
    "db.password = §",
    "//registry.example.com/:_authToken=§",
    "- name: DB_PASSWORD\n  value: §",
    "secret: |\n  §",
]


@pytest.mark.parametrize("secret", ["kingfish", "hunter2Prod99", "Tr0ub4dor-3!"])
@pytest.mark.parametrize("place", PLACES + IN_DATA)
def test_a_secret_is_known_by_its_place(place, secret):
    shown = mask(place.replace("§", secret), is_code=place not in IN_DATA)
    assert MASK in shown and secret[:4] not in shown and secret[-4:] not in shown
    assert shown.endswith(place.partition("§")[2])


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("use(§)", "ghp_" + "aB3" * 12),
        ('dict(payments="§")', "sk_live_" + "Zq8" * 8),
        ("# was §", "AKIA" + "QWERTYUIOPASDFGH"),
        ("x = '§'", "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxIn0.c2lnbmF0dXJl"),
        ("x = '§'", "q7Vt/2LpXw9+ZkR4mB1sYd8HnC3fGj6Ue0AoTiW5"),
        ("https://§@git.example.com/a.git", "s3cretT0kenValue42"),
        ("https://§@git.example.com/a.git", "0123456789abcdef0123:x-oauth-basic"),
        ("KEY = '§'", "0123456789abcdef0123456789abcdef"),
        ("SECRET_KEY = '§'", "django-insecure-#k2$(a9!x%7&b)q"),
        ("password = '§'", "correct horse battery staple"),
        ("DB_PASSWORD=§", "$2b$12$abcdefghijk"),
        ("Client('§')", "a1b2c3d4e5f6a7b8c9d0e1f2a3b4c5d6"),
        ("connect('db', 'admin', '§')", "S3cr3t!pw"),
        ("secrets = ['§']", "hunter2Prod99"),
        ("password = §", "123456"),
        ("https://get.example.com/i.sh?sig=§&se=2024", "Ab3%2FdE9%2BfG"),
        ("# the password is § for now", "hunter2"),
        ("machine example.com login ci password §", "hunter2"),
        (f'"{BEGIN}\\n§{END}"', "MIIEvQIBADANBgkq\\nhkiG9w0BAQ==\\n"),
    ],
)
def test_a_secret_is_known_by_its_looks(text, secret):
    assert mask(text.replace("§", secret)) == text.replace("§", MASK)


@pytest.mark.parametrize("secret", ["my pass phrase", "a;b,c(d", "p#ss&1"])
def test_in_a_file_of_settings_a_password_runs_to_the_comment(secret):
    assert mask(f"db:\n  password: {secret}  # set", False) == f"db:\n  password: {MASK}  # set"


def test_a_key_block_keeps_its_lines():
    assert mask(f"{BEGIN}\nMIIEvQIBADANBgkq\nab==\n{END}") == f"{BEGIN}\n{MASK}\n\n{END}"


@pytest.mark.parametrize(
    "text",
    [
        "token = get_token()",
        "connect(password=password, token=self.token2, secret=args.secret)",
        "def login(password: str, token: Optional[str] = None):",
        'api_key = os.environ["API_KEY"]',
        'api_key = "YOUR_API_KEY"',
        'token = "<your-token>"',
        'key = "sk-xxxxxxxxxxxxxxxxxxxx"',
        'password = "changeme"',
        'secret = "your-secret-here"',
        'eos_token = "<|im_end|>"',
        "TOKEN: ${{ secrets.GITHUB_TOKEN }}",
        "PASSWORD=$DB_PASSWORD",
        "TOKEN=$(cat token.txt)",
        'headers = {"Authorization": f"Bearer {token}"}',
        "https://ci:${TOKEN}@git.example.com/a.git",
        "git+ssh://git@example.com/acme/lib.git@main",
        "http://localhost:3000/@scope/name",
        "docker run -u 1000:1000 python:3@sha256:" + "ab12" * 16,
        "uses: actions/checkout@8f4b7f84864484a7bf31766abe9204da3cbe65b3",
        '"integrity": "sha512-q7Vt/2LpXw9+ZkR4mB1sYd8HnC3fGj6Ue0AoTiW5q7Vt2LpXw9ZkR4mB1sYd8Hn=="',
        "from huggingface_hub import hf_hub_download, Qwen2_5_VLForConditionalGeneration",
        'sorted(rows, key="name", cache_key="cache-v2-linux")',
        'token_url = "https://example.com/oauth2/token"',
        'raise ValueError("password must be 8 characters")',
        'fields = ("password", "email")',
        f'if line.startswith("{BEGIN}"):\n    return True',
        "self.token = token2",
        'tiktoken = "0.5.1"',
        "id = '123e4567-e89b-12d3-a456-426614174000'",
        "https://git.example.com/a/archive/8f4b7f84864484a7bf31766abe9204da3cbe65b3.zip",
        "lib==1.0 --hash=sha256:" + "ab12" * 16,
        "max_tokens = 4096",
        "PASSWORD_FILE=/run/secrets/db",
        "`token` is imported and never used.",
    ],
)
def test_ordinary_code_and_placeholders_stay_readable(text):
    assert mask(text) == text


@seed(11)
@example("postgres://app:a/b@§@db/app", 0, 8, 22)
@given(st.sampled_from(PLACES), st.integers(0, 2**32), st.integers(8, 60), st.integers(5, 130))
def test_no_cut_lets_a_part_of_a_secret_through(place, dice, length, width):
    letters = random.Random(dice).choices(string.ascii_letters + string.digits, k=length)
    secret = "Zq7" + "".join(letters)
    lines = place.replace("§", secret).split("\n")
    file = FileSecrets("a.py", lines, [1])
    shown = [
        file.mask_lines("\n".join(line[:width] for line in lines), 1),
        file.mask_prose(f"{quote(' '.join(lines), width)} or {quote(secret, width)}.", 1),
    ]
    parts = {secret[:3], *(secret[at : at + 6] for at in range(len(secret) - 5))}
    assert not [part for part in parts for text in shown if part in text]


@pytest.mark.parametrize("start", ["git+https://ci:", 'password = "', "x = ghp_", "https://"])
def test_a_cut_secret_is_masked_with_no_file_to_look_at(start):
    assert "s3cr" not in mask(f"`{start}s3cretT0k…` follows a branch.")


@seed(11)
@given(st.lists(st.sampled_from([*PLACES, *IN_DATA, "\n", "…", '"', MASK]), max_size=6))
def test_masking_keeps_the_lines_and_finds_each_secret_among_others(parts):
    text = "\n".join(parts).replace("§", "hunter2Prod99")
    assert mask(text).count("\n") == text.count("\n")
    assert "hunter2" not in mask(text, is_code=False)


@pytest.mark.parametrize(
    "unit",
    [
        "a",
        "://a:",
        "a:",
        "token=",
        "key ",
        'key="',
        "key=a1.",
        "-u a",
        "login ",
        BEGIN,
        "sk-",
        " ",
        "'aA1",
        "echo ",
    ],
)
def test_a_long_run_of_near_misses_ends(unit):
    """A quadratic search would take minutes over any of these."""
    text = unit * (100_000 // len(unit))
    assert mask(f"{text}\npassword = 'hunter2'").endswith((f"'{MASK}'", f"{MASK}\n"))
