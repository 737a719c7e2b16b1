import pytest

from detectors.files.paths import PathKind, is_kind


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
