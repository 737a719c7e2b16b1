import pytest

from tests.support import places, scan_change

FLAGGED = [
    ("a.py", 'KEY = "<your-api-key>"'),
    ("a.py", 'KEY = "<YOUR API KEY>"'),
    ("a.py", 'KEY = os.getenv("KEY", "your_api_key_here")'),
    ("a.py", 'SECRET_KEY = "change-me-in-production"'),
    ("a.py", 'SECRET_KEY = "your-secret-key-change-this"'),
    ("a.py", 'PASSWORD = "changeme"'),
    ("a.py", 'KEY = "INSERT_API_KEY_HERE"'),
    ("a.py", 'KEY = "REPLACE_WITH_YOUR_TOKEN"'),
    ("a.py", 'KEY = "REPLACE_ME"'),
    ("a.py", 'KEY = "sk-xxxxxxxxxxxxxxxx"'),
    ("a.py", 'KEY = "sk-your-openai-key"'),
    ("a.py", 'KEY = "Your API key here"'),
    ("a.py", 'KEY = "api-key-goes-here"'),
    ("a.py", 'KEY = "<API_KEY>"'),
    ("a.py", 'KEY = "PLACEHOLDER_API_KEY"'),
    ("a.py", 'MODEL = "/path/to/your/model.bin"'),
    ("a.py", "connect(key=YOUR_API_KEY)"),
    ("a.py", 'login("admin", "your_password")'),
    ("a.py", 'logger = Client(token="YOUR_TOKEN")'),
    ("a.py", 'URL = f"https://api.test/{path}?key=YOUR_API_KEY"'),
    ("a.js", 'const headers = { Authorization: "Bearer YOUR_ACCESS_TOKEN" };'),
    ("a.js", "const url = `https://your-domain.com/api/${id}`;"),
    ("a.js", 'const key = process.env.KEY || "yourApiKey";'),
    ("a.go", 'const bucket = "your-bucket-name"'),
    ("a.rb", "KEY = 'PASTE_TOKEN_HERE'"),
    ("a.php", "<?php $db = ['password' => 'your_db_password'];"),
    ("a.sh", "export TOKEN=your_token_here"),
    ("a.sh", 'curl -s -H "Authorization: Bearer YOUR_TOKEN" "$URL"'),
    ("a.sql", "CREATE USER app WITH PASSWORD 'your_password';"),
    ("a.html", '<script src="https://maps.test/js?key=YOUR_API_KEY"></script>'),
    ("a.yml", "token: YOUR_TOKEN_HERE"),
    ("a.yml", "token: <your-token>  # for the registry"),
    ("a.yml", "- POSTGRES_PASSWORD=changeme"),
    ("a.toml", 'token = "CHANGE_ME"'),
    ("a.json", '{"apiKey": "YOUR_API_KEY"}'),
    ("a.ini", "password = your_password"),
    ("a.properties", "db.password=YOUR_DB_PASSWORD"),
    ("a.xml", "<key>YOUR_API_KEY</key>"),
    (".env", "API_KEY=your-api-key-here"),
    ("Dockerfile", "ENV API_KEY=your_api_key"),
    ("src/main/java/com/example/A.java", 'class A { String password = "changeme"; }'),
    ("a.py", 'API_KEY = "TODO"'),
    ("a.py", 'client = Client(api_key="xxx")'),
    ("a.py", 'CLIENT_SECRET: str = "placeholder"'),
    ("a.py", 'PROJECT_ID = "<project-id>"'),
    ("a.py", 'KEY = "API_KEY_PLACEHOLDER"'),
    ("a.py", 'KEY = "TODO_ADD_API_KEY"'),
    ("a.py", 'KEY = "replace-with-a-strong-secret"'),
    ("a.py", 'KEY = "<insert token here>"'),
    ("a.py", 'KEY = "{{YOUR_API_KEY}}"'),
    ("a.py", 'DATA = "/path/to/data.csv"'),
    ("a.js", 'const base = "https://your-api.example.com/v1";'),
    ("a.go", 'var key = "ADD_KEY_HERE"'),
    ("a.sh", "TOKEN=PUT_TOKEN_HERE"),
    ("a.yml", "password: <password>"),
    ("a.yml", "api_key: TODO"),
    ("a.tf", 'subscription_id = "your-subscription"'),
    ("a.go", 'var auth = "token <YOUR_GITHUB_TOKEN>"'),
    ("a.py", 'DB = "Server=your_server;User Id=your_username;Password=your_password;"'),
    ("a.yml", "dsn: REPLACE_WITH_SENTRY_DSN"),
    ("a.sh", "aws s3 sync dist s3://YOUR-BUCKET-NAME/releases/"),
    ("a.dart", "const key = 'YOUR_API_KEY';"),
    ("a.py", 'HOOK = "https://hooks.slack.com/services/YOUR/WEBHOOK/URL"'),
    ("a.py", 'HOOK = "https://chat.test/services/T000/B000/XXXXXXXXXXXX"'),
    ("a.py", 'TENANT = "{your-tenant-id}"'),
    ("a.yml", "tenant: {your-tenant-id}"),
    ("a.yml", "url: https://<your-gateway>.cloud.test/"),
    ("a.sh", "docker login -u YOUR_USERNAME -p YOUR_PASSWORD"),
    ("a.sh", "mysql -u root -pYOUR_PASSWORD app"),
    ("a.sh", "ssh your-user@your-server-ip"),
    ("a.sh", "git clone https://git.test/yourusername/yourrepo.git"),
    ("a.ps1", "Connect-Vault -Token YOUR_TOKEN"),
    ("Dockerfile", "RUN docker login -u YOUR_USERNAME -p YOUR_PASSWORD"),
    ("a.yml", "run: docker login -u YOUR_USERNAME -p YOUR_PASSWORD"),
    ("a.js", 'const tag = "G-XXXXXXXXXX";'),
    ("a.js", 'const form = "YOUR_MAILER_FORM";'),
    ("a.py", 'PROJECT = "[INSERT PROJECT ID]"'),
    ("a.py", 'DATA = "C:\\\\path\\\\to\\\\your\\\\file.csv"'),
    ("a.yml", "host: your.domain.com"),
    ("a.yml", 'secret: "${SECRET:-change-me}"'),
    ("a.js", 'const sid = "ACXXXXXXXXXXXXXXXXXXXXXXXX";'),
]
ALLOWED = [
    ("README.md", "API_KEY=YOUR_API_KEY"),
    ("tests/test_a.py", 'KEY = "YOUR_API_KEY"'),
    ("config.sample.yml", "token: YOUR_TOKEN"),
    ("a.py", '# KEY = "YOUR_API_KEY"'),
    ("a.py", 'print("Run: export KEY=YOUR_API_KEY and try again")'),
    ("a.py", 'HELP = """\nKEY=YOUR_API_KEY\n"""'),
    ("a.py", 'ok = key not in ("", "changeme", "YOUR_API_KEY")'),
    ("a.py", 'PLACEHOLDERS = {\n    "YOUR_API_KEY",\n    "changeme",\n}'),
    ("a.py", 'DEFAULT = "changeme"\nassert key != "changeme"'),
    ("a.py", 'UNSET = "changeme"'),
    ("a.py", 'DEFAULT_KEY = "YOUR_API_KEY"\nif key == DEFAULT_KEY:\n    fail()'),
    ("a.py", 'text = text.replace("YOUR_API_KEY", key)'),
    ("a.py", 'key = input("Enter your API key here")'),
    ("a.py", "your_name = ask()\nname = your_name"),
    ("a.js", 'const title = t("settings.yourAccount");'),
    ("a.js", 'const route = "/your-account";'),
    ("a.js", 'const docs = "https://docs.test/guide/managing-your-account";'),
    ("a.js", 'const docs = "https://docs.test/guide#find-your-api-key";'),
    ("a.js", 'const event = "changeMessage";'),
    ("a.jsx", 'let a = <input placeholder="your-api-key" />;'),
    ("a.jsx", "let a = <code>KEY=YOUR_API_KEY</code>;"),
    ("a.py", 'EOS = "<end_token>"'),
    ("a.py", 'state = "TODO"'),
    ("a.json", '{"yourName": "Your name"}'),
    ("a.ini", "; password = your_password"),
    ("a.vue", '<template>\n<!--\n key="YOUR_API_KEY"\n-->\n</template>'),
    ("a.sh", 'sed -i "s/YOUR_TOKEN/$TOKEN/" app.conf'),
    ("a.sh", "cat > .env <<EOF\nKEY=your_key_here\nEOF"),
    ("a.py", 'text = f"{your_name}"'),
    ("a.js", "const key = `${YOUR_API_KEY}`;"),
    ("a.sh", 'curl -u "$YOUR_TOKEN" "$URL"'),
    ("a.sh", "read YOUR_NAME"),
    ("a.sh", "grep -q YOUR_TOKEN app.conf"),
    ("a.sh", "echo Pass -p YOUR_PASSWORD"),
    ("a.sh", "git switch update-your-project"),
    ("a.sh", "docker run -e YOUR_TOKEN app"),
    ("a.yml", "token: ${{ secrets.YOUR_TOKEN }}"),
    ("a.yml", "motd: |\n  1. Log in:\n     login --password 'YOUR_PASSWORD'"),
    ("a.js", 'const text = t("your_name");'),
    ("a.js", 'const key = "settings.your_account";'),
    ("a.js", 'const heading = "YOUR ACCOUNT";'),
    ("a.js", 'const link = "https://docs.test/your-account/billing";'),
    ("a.js", 'const PRESETS = [\n  {\n    url: "https://your-server/dav",\n  },\n];'),
    ("a.go", 'var state = "YOUR_TURN"'),
    ("a.sh", "curl -u ${YOUR_TOKEN} api.test"),
]


def found(path, text, rule="placeholder-value"):
    return places(scan_change({path: text + "\n"}), rule)


@pytest.mark.parametrize(("path", "text"), FLAGGED)
def test_a_placeholder_in_use_is_reported(path, text):
    assert found(path, text) == [f"{path}:1"]


@pytest.mark.parametrize(("path", "text"), ALLOWED)
def test_a_placeholder_that_is_shown_rejected_or_only_alike_is_not(path, text):
    assert found(path, text) == []


@pytest.mark.parametrize(
    "value",
    ["John Doe", "jane.doe@example.com", "Lorem ipsum dolor", "123 Main St", "555-123-4567"],
)
def test_sample_data_counts_only_outside_tests(value):
    assert found("app/a.js", f'save("{value}");', "sample-data") == ["app/a.js:1"]
    assert found("app/a.test.js", f'save("{value}");', "sample-data") == []


@pytest.mark.parametrize(
    ("setting", "is_reported"),
    [
        ("POSTGRES_PASSWORD: changeme", False),
        ("SA_PASSWORD: Your_password123", False),
        ("DATABASE_URL: postgres://app:changeme@localhost/app", False),
        ("API_KEY: YOUR_API_KEY", True),
        ("run: docker login -u me --password YOUR_PASSWORD", True),
    ],
)
def test_a_container_of_a_ci_job_may_have_any_password(setting, is_reported):
    text = f"services:\n  db:\n    image: postgres\n    env:\n      {setting}"
    assert bool(found(".github/workflows/ci.yml", text)) == is_reported


def test_a_deployed_container_may_not():
    text = "services:\n  db:\n    environment:\n      POSTGRES_PASSWORD: changeme"
    assert found("compose.yml", text) == ["compose.yml:4"]
