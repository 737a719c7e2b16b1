import pytest

from detectors.needs import Ecosystem, Package
from tests.detectors.rules.packages.scans import ABSENT, record, scan
from tests.support import places, unverified

KIT = Package(Ecosystem.PYPI, "tidy-kit")
NPM_KIT = '{"dependencies": {"@acme/kit": "^1"}}'
POM = (
    "<project><properties>\n<v>{}</v>\n</properties><dependency><groupId>g</groupId>\n"
    "<artifactId>a</artifactId><version>${{v}}</version></dependency></project>\n"
)


@pytest.mark.parametrize(
    ("path", "text", "package"),
    [
        ("requirements.txt", "Tidy_Kit>=1", KIT),
        ("package.json", NPM_KIT, Package(Ecosystem.NPM, "@acme/kit")),
        ("go.mod", "require a.dev/b v1.0.0\nmodule m", Package(Ecosystem.GO, "a.dev/b")),
        ("Cargo.toml", 'dependencies.tidy_kit = "1"', Package(Ecosystem.CARGO, "tidy_kit")),
        ("build.gradle", "api 'g:a:1'", Package(Ecosystem.MAVEN, "g:a")),
        ("a.csproj", '<PackageReference Include="T.Kit"/>', Package(Ecosystem.NUGET, "t.kit")),
        ("Gemfile", "gem 'tidy_kit'", Package(Ecosystem.RUBYGEMS, "tidy_kit")),
    ],
)
def test_an_unknown_package_in_each_ecosystem(path, text, package):
    report, _ = scan({path: text}, records={package: ABSENT})
    assert places(report, "unknown-package") == [f"{path}:1"]


@pytest.mark.parametrize(
    ("head", "base"),
    [
        ({"requirements.txt": "--extra-index-url https://index.example.com\nkit"}, {}),
        ({"lists/requirements.txt": "kit"}, {"pip.conf": "[global]\nindex-url = https://x.dev"}),
        ({"a/requirements.txt": "-r ../b/c.txt\nkit"}, {"b/c.txt": "-i https://x.dev"}),
        ({"requirements.txt": "Own_Lib"}, {"lib/pyproject.toml": '[project]\nname = "own-lib"'}),
        ({"requirements.txt": "kit @ https://example.com/kit.whl"}, {}),
        ({"environment.yml": "dependencies: [cudatoolkit]"}, {}),
        ({"a/package.json": NPM_KIT}, {".npmrc": "@acme:registry=https://npm.example.com"}),
        ({"a/package.json": NPM_KIT}, {".yarnrc.yml": "a: ["}),
        ({"a/package.json": NPM_KIT}, {"b/package.json": '{"name": "@acme/kit"}'}),
        ({"Cargo.toml": 'dependencies.kit = { version = "1", registry = "work" }'}, {}),
        ({"Cargo.toml": 'dependencies.kit = "1"\npatch.crates-io.kit.path = "k"'}, {}),
        ({"Gemfile": "source 'https://gems.example.com'\ngem 'kit'"}, {}),
        ({"a/build.gradle": "api 'g:a:1'"}, {"settings.gradle": "maven { url 'https://x.dev' }"}),
        ({"tests/fixtures/a/package.json": NPM_KIT}, {}),
        ({"requirements.txt": "b\nkit==1"}, {"requirements.txt": "kit==1\nb"}),
    ],
)
def test_names_that_are_never_sent(head, base):
    report, asked = scan(head, base)
    assert (asked, places(report, "unknown-package")) == ([], [])


def test_private_packages_are_never_sent():
    head = {"requirements.txt": "Acme_Billing\ntidy-kit", "package.json": NPM_KIT}
    assert scan(head, private_packages=("acme-*", "@acme"))[1] == ["tidy-kit"]


def test_an_explicit_index_keeps_only_its_own_packages_back():
    manifest = (
        '[project]\ndependencies = ["inner", "tidy-kit"]\n[tool.uv.sources]\ninner.index = "w"\n'
        '[[tool.uv.index]]\nname = "w"\nurl = "https://x.dev"\nexplicit = true\n'
    )
    assert scan({"pyproject.toml": manifest})[1] == ["tidy-kit"]


def test_a_sibling_module_s_repository_keeps_nothing_back():
    base = {"b/build.gradle": "maven { url 'https://x.dev' }", "settings.gradle": "google()"}
    assert scan({"a/build.gradle": "group = 'g'\napi 'g:kit:1'"}, base)[1] == ["g:kit"]


def test_switched_off_is_said_once():
    head = {"requirements.txt": "a1\nb1\nc1", "package.json": NPM_KIT}
    report, asked = scan(head, package_lookups=None)
    assert asked == []
    assert ["look-ups are off" in gap.reason for gap in unverified(report)] == [True]


@pytest.mark.parametrize(
    ("line", "answer", "base"),
    [
        ("tidy-kit==2", record(99, "1", authoritative=False), {}),
        ("tidy-kit", None, {}),
        ("tidy-kit", ABSENT, {"uv.lock": '[[package]]\nname = "tidy-kit"'}),
        ("tidy-kit==2", ABSENT, {"requirements.txt": "tidy-kit==1"}),
        ("tidy-kit=2", ABSENT, {}),
    ],
)
def test_what_is_not_proved_is_not_verified(line, answer, base):
    report, _ = scan({"requirements.txt": line}, base, answer and {KIT: answer})
    assert (places(report), len(unverified(report))) == ([], 1)


@pytest.mark.parametrize(("group", "findings"), [("g", 0), ("other", 1)])
def test_an_unknown_artefact_of_the_projects_own_group_may_be_private(group, findings):
    own = f"<project><groupId>{group}</groupId><artifactId>app</artifactId>"
    head = {"pom.xml": POM.format("1.0").replace("<project>", own)}
    report, _ = scan(head, records={Package(Ecosystem.MAVEN, "g:a"): ABSENT})
    assert len(places(report)) == findings


def test_a_version_is_reported_where_it_changed():
    records = {Package(Ecosystem.MAVEN, "g:a"): record(99, "1.0")}
    report, _ = scan({"pom.xml": POM.format("7.7")}, {"pom.xml": POM.format("1.0")}, records)
    assert places(report) == ["pom.xml:2"]


@pytest.mark.parametrize(
    ("path", "is_asked"),
    [
        ("create-kit/template/package.json", True),
        ("templates/vue/package.json", True),
        ("tests/templates/vue/package.json", False),
        ("templates/fixtures/package.json", False),
    ],
)
def test_a_project_template_ships_its_dependencies_to_users(path, is_asked):
    report, _ = scan({path: '{"dependencies": {"typescirpt": "^5"}}'})
    assert places(report, "near-name-package") == [f"{path}:1"] * is_asked


@pytest.mark.parametrize(
    "text",
    [
        '{"dependencies": {"@my-project/ui": "*", "PROJECT_NAME-kit": "1", "__kit__": "1"}}',
        '{"name": <%= name %>}',
        '{"dependencies": {"tidy-ui": "*"}}',
    ],
)
def test_a_templates_blanks_and_members_are_not_looked_up(text):
    member = {"template/ui/package.json": '{"name": "tidy-ui"}'}
    report, sent = scan({"template/package.json": text}, member)
    assert not (sent or report.analysis.findings or report.analysis.gaps)
