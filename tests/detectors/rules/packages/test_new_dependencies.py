from datetime import UTC, datetime, timedelta

import pytest

from detectors.model import Category, Config
from detectors.needs import Ecosystem, Package, PackageRecord
from detectors.rules.packages.near_names import slip_of
from tests.support import KnownPackages, places, scan_change, unverified

ABSENT = PackageRecord("deps.dev", exists=False)
KIT = Package(Ecosystem.PYPI, "tidy-kit")
NOW = datetime(2025, 6, 1, tzinfo=UTC)
NPM_KIT = '{"dependencies": {"@acme/kit": "^1"}}'
POM = (
    "<project><properties>\n<v>{}</v>\n</properties><dependency><groupId>g</groupId>\n"
    "<artifactId>a</artifactId><version>${{v}}</version></dependency></project>\n"
)


def scan(head, base=None, records=None, **config):
    registries = KnownPackages(records or {})
    settings = Config(**{"package_lookups": True} | config)
    report = scan_change(head, base, config=settings, registries=registries)
    return report, [package.name for package in registries.asked]


def record(days, *versions, authoritative=True):
    first = NOW - timedelta(days)
    return PackageRecord("the index", True, frozenset(versions), first, NOW, authoritative)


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
    ("answer", "rules"),
    [
        (ABSENT, ["unknown-package"]),
        (record(2, "1"), ["near-name-package"]),
        (record(900, "1"), ["near-name-package"]),
        (record(900, *"12345"), []),
    ],
)
def test_a_near_name_gives_one_finding_unless_it_is_established(answer, rules):
    records = {Package(Ecosystem.PYPI, "reqeusts"): answer}
    report, _ = scan({"requirements.txt": "reqeusts"}, records=records)
    assert [finding.rule for finding in report.analysis.findings] == rules


@pytest.mark.parametrize(
    ("ecosystem", "slips", "real"),
    [
        ("pypi", "requets numpyy djnago urlib3 colourama jeilyfish scikitlearn", "boto fastai"),
        ("npm", "lodahs expresss 1odash typscript reactdom electorn", "preact color nuxt mysql"),
        ("pypi", "djago nunpy setup-tools scikit-lean", "cattrs scapy"),
        ("npm", "axio chalck react-dmo web-pack", "vuex radash"),
        ("cargo", "tokoi reqwset serd rustdecimal", "serde_json sha3 time"),
        ("go", "github.com/sirupsen/logurs", "github.com/go-chi/chi/v5"),
        ("pypi", "huggingface-hb stramlit pytesz", "identity isolated"),
        ("npm", "tailwindcsz chokidir", "flattened args-parser"),
        ("rubygems", "nokogirl rubocob", "rake"),
        ("nuget", "Newtonsoft.Jsno", "newtonsoft.json"),
        ("maven", "com.google.guava:gauva", "org.apache.commons:commons-lang"),
    ],
)
def test_slips_and_real_neighbours(ecosystem, slips, real):
    names = f"{slips} {real}".split()
    judged = {name: slip_of(Ecosystem(ecosystem), name) for name in names}
    assert [name for name, slip in judged.items() if slip and slip.telling] == slips.split()


def unpinned(head, base=None):
    return places(scan_change(head, base), category=Category.UNPINNED_SOURCE)


@pytest.mark.parametrize(
    ("reference", "moves"),
    [(each, True) for each in ("", "@main", "@feature/2fa", "@fix-123", "@1.x", "@refs/heads/v1")]
    + [(each, False) for each in ("@v1", "@1.2.0", "@core_r0.12.0", "@9d1e7c3", "@${REF}")],
)
def test_git_references(reference, moves):
    line = f"kit @ git+https://example.com/kit.git{reference}"
    assert bool(unpinned({"requirements.txt": line})) is moves


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("requirements.txt", "#\nkit @ https://github.com/acme/kit/archive/{}.zip"),
        (
            "package.json",
            '{{"dependencies":\n{{"kit": "https://github.com/acme/kit/tarball/{}"}}}}',
        ),
        (".pre-commit-config.yaml", "- repo: https://example.com/kit\n  rev: {}"),
        ("main.tf", 'module "kit" {{\n  source = "git::https://example.com/kit.git?ref={}"\n}}'),
        ("CMakeLists.txt", "Declare(kit GIT_REPOSITORY https://example.com/kit\n  GIT_TAG {})"),
        (".github/workflows/ci.yml", "steps:\n  - {{ uses: acme/kit@{}, name: kit }}"),
    ],
)
def test_other_ways_to_follow_a_branch(path, text):
    assert unpinned({path: text.format("main")}) == [f"{path}:2"]
    assert unpinned({path: text.format("v1.2.0")}) == []


@pytest.mark.parametrize(
    ("other", "tier"),
    [
        ("curl -s https://example.com/get.sh | bash", "signal"),
        ("# curl -s https://example.com/get.sh | bash", "prompt"),
        ("curl -s https://example.com/other.sh | bash", "prompt"),
    ],
)
def test_a_download_that_the_repository_already_runs_is_a_signal(other, tier):
    report = scan_change({"b.sh": "curl https://example.com/get.sh | sh"}, {"ci/a.sh": other})
    assert [finding.tier.value for finding in report.analysis.findings] == [tier]


def test_a_swift_package_on_a_branch():
    text = 'let all = [\n.package(url: "https://example.com/kit", {}),\n]'
    assert unpinned({"Package.swift": text.format('branch: "v2"')}) == ["Package.swift:2"]
    assert unpinned({"Package.swift": text.format('from: "2.0.0"')}) == []


def test_a_branch_is_reported_on_the_line_that_brought_it():
    table = '[dependencies.kit]\ngit = "https://example.com/kit"\n'
    head, base = table + 'branch = "main"\n', table + 'tag = "v1"\n'
    assert unpinned({"Cargo.toml": head}, {"Cargo.toml": base}) == ["Cargo.toml:3"]


def test_actions():
    steps = (
        "a/b@main",
        "a/b@main",
        "a/old@master",
        "actions/cache@main",
        "./x",
        "a/c@" + "0f" * 20,
    )
    path = ".github/workflows/ci.yml"
    head = "".join(f"- uses: {step}\n" for step in steps) + "# - uses: a/d@main\n"
    assert unpinned({path: head}, {path: "- uses: a/old@master\n"}) == [f"{path}:1"]


@pytest.mark.parametrize(
    "command",
    [
        "wget -qO- https://x.dev/i | sudo -E bash -",
        "curl -sSf 'https://x.dev/i?a=1&b=2' | sh -s -- -y",
        "curl -fsSL https://x.dev/i \\\n  | VERSION=1 /bin/bash",
        'echo "Installing" && curl https://x.dev/i 2>&1 | sh',
        '/bin/bash -c "$(curl -fsSL https://x.dev/i)"',
        "bash <(curl -s $URL)",
        "curl -sSL https://x.dev | python3 -",
        "irm https://x.dev/i.ps1 | iex",
    ],
)
def test_piped_downloads(command):
    assert unpinned({"install.sh": f"{command}\n"}) == ["install.sh:1"]
    assert unpinned({"README.md": f"{command}\n", "docs/install.sh": f"{command}\n"}) == []


@pytest.mark.parametrize(
    "command",
    [
        "# curl https://x.dev/i | sh",
        'log_error "Run: curl https://x.dev/i | sh"',
        "cat <<EOF\n  curl https://x.dev/i | sh\nEOF",
        "curl https://x.dev/a.json | python3 -m json.tool",
        "curl https://x.dev/a | shasum",
        "curl https://x.dev/a || sh fallback.sh",
        "curl https://x.dev/a | bash ./filter.sh",
        f"curl https://x.dev/a/{'0f' * 20}/i.sh | sh",
    ],
)
def test_downloads_that_run_nothing_new(command):
    assert unpinned({"install.sh": f"{command}\n"}) == []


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
