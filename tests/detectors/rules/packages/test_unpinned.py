import pytest

from tests.detectors.rules.packages.scans import unpinned
from tests.support import places, scan_change, unverified

OUTSIDE = "dependency-outside-repository"
WORKFLOW = ".github/workflows/ci.yml"
#: Each names the path on its second line.
MANIFESTS = {
    "Gemfile": '\ngem "kit", path: "{}"',
    "package.json": '{{"dependencies":\n{{"kit": "file:{}"}}}}',
    "requirements.txt": "\n-e {}",
    "Cargo.toml": '[dependencies.kit]\npath = "{}"',
    "go.mod": "module m\nreplace a.dev/kit => {}\nrequire a.dev/kit v1.0.0",
    "pyproject.toml": '[tool.uv.sources]\nkit.path = "{}"\n[project]\ndependencies = ["kit"]',
    "Pipfile": '[packages]\nkit = {{ path = "{}" }}',
}


@pytest.mark.parametrize("name", MANIFESTS)
@pytest.mark.parametrize("folder", ["../../kit", "/Users/sam/kit", "~/kit", "C:/work/kit"])
def test_a_path_that_leaves_the_repository(name, folder):
    inside, outside = ({f"app/{name}": MANIFESTS[name].format(f)} for f in ("../kit", folder))
    assert places(scan_change(inside), OUTSIDE) == []
    assert len(places(scan_change(outside), OUTSIDE)) == 1
    assert places(scan_change(outside, inside), OUTSIDE) == [f"app/{name}:2"]


@pytest.mark.parametrize(
    ("path", "text", "count"),
    [
        ("requirements.txt", "kit @ file:///home/sam/kit-1.0-py3-none-any.whl", 1),
        ("requirements.txt", "kit @ file:///${PROJECT_ROOT}/kit", 0),
        ("requirements.txt", "./wheels/kit-1.0-py3-none-any.whl", 0),
        ("Gemfile", 'if ENV["LOCAL"]\n  gem "kit", path: "../kit"\nend', 0),
        ("Gemfile", 'path "../gems" do\n  gem "kit"\nend', 1),
        ("template/package.json", '{"dependencies": {"kit": "link:../../kit"}}', 0),
    ],
)
def test_other_ways_to_write_a_path(path, text, count):
    assert len(places(scan_change({path: text}), OUTSIDE)) == count


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("- uses: &a acme/kit@main\n- uses: *a\n", [1]),
        ("env:\n  A: &a acme/kit@main\nsteps:\n- uses: *a\n", [2]),
        ("- &step\n  'uses': >-\n    acme/kit@main\n- *step\n", [2]),
        ("- run: |\n    uses: acme/kit@main\n", []),
    ],
)
def test_a_workflow_is_read_as_yaml(text, lines):
    assert places(scan_change({WORKFLOW: text})) == [f"{WORKFLOW}:{line}" for line in lines]


def test_a_new_alias_of_an_old_anchor():
    old = "env:\n  A: &a acme/kit@main\nsteps:\n"
    assert places(scan_change({WORKFLOW: f"{old}- uses: *a\n"}, {WORKFLOW: old})) == [
        f"{WORKFLOW}:4"
    ]


def test_a_malformed_workflow_is_not_verified():
    gaps = unverified(scan_change({WORKFLOW: "- uses: *nowhere\n"}))
    assert any("its actions were not checked" in gap.reason for gap in gaps)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (WORKFLOW, "- uses: {}/kit@main\n"),
        ("a.sh", "curl -fsSL https://example.com/{}/kit/install.sh | sh\n"),
        ("main.tf", 'module "a" {{\n  source = "git::https://example.com/{}/kit.git?ref=main"\n}}'),
        ("Dockerfile", "RUN pip install git+https://example.com/{}/kit.git@main\n"),
    ],
)
def test_another_source_in_an_old_ones_place_is_new(path, text):
    assert len(places(scan_change({path: text.format("other")}, {path: text.format("acme")}))) == 1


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
