import pytest

from tests.detectors.rules.attention.scans import said

CI = ".github/workflows/ci.yml"
JOB = "jobs:\n  test:\n    runs-on: ubuntu-22.04\n    steps:\n      - run: make\n"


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
