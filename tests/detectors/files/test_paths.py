import pytest

from detectors.files.paths import PathKind, is_kind, role_of
from detectors.files.skips import skip_by_path
from detectors.languages import language_of


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("tests/__fixtures__/a.js", PathKind.FIXTURE),
        ("pkg/testdata/a.go", PathKind.FIXTURE),
        ("src/test/resources/a.xml", PathKind.FIXTURE),
        ("{{cookiecutter.name}}/setup.py", PathKind.TEMPLATE),
        ("Benchmarks/Parse.cs", PathKind.BENCHMARK),
        ("db/migrate/001_users.rb", PathKind.MIGRATION),
        ("CHANGELOG.md", PathKind.CHANGELOG),
        ("web/AGENTS.md", PathKind.AGENT_INSTRUCTIONS),
        (".github/workflows/ci.yml", PathKind.CI),
    ],
)
def test_a_path_is_of_its_kind(path, kind):
    assert is_kind(path, kind)
    assert not is_kind("src/app.py", kind)


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("src/workbench/a.ts", PathKind.BENCHMARK),
        ("src/fixtures.py", PathKind.FIXTURE),
        ("src/history.py", PathKind.CHANGELOG),
    ],
)
def test_a_lookalike_is_not(path, kind):
    assert not is_kind(path, kind)


ROLES = {
    "test": "tests/a.py app/a_test.go Shop.Tests/A.cs src/androidTest/A.kt pkg/testdata/a.md",
    "example": "examples/a.py .env.example config.sample.yml",
    "docs": "README.md docs/conf.py tests/README.md LICENSE-MIT",
    "source": "src/latest/a.py contest/a.py src/com/example/app/A.java README.py",
}
SKIPS = {
    "vendored": "vendor/a.go ios/Pods/a.m Third_Party/a.c libs/kit-1.2.0/a.c gradlew",
    "generated": "web/dist/a.js a_pb2.py Form.Designer.cs api.generated.ts",
    "a lock file": "uv.lock web/package-lock.json",
    None: "k8s/pods/a.go app/Vendor/A.php release-1.2.0/a.py distance/a.py my-package-lock.json",
}


@pytest.mark.parametrize(("role", "paths"), ROLES.items())
def test_a_paths_role(role, paths):
    assert [path for path in paths.split() if role_of(path, language_of(path)) != role] == []


@pytest.mark.parametrize(("reason", "paths"), SKIPS.items())
def test_what_a_path_alone_skips(reason, paths):
    assert {skip and skip.reason for skip in map(skip_by_path, paths.split())} == {reason}
