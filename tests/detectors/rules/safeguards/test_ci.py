import pytest

from detectors.model import Tier
from detectors.rules.safeguards import dropped
from tests.support import scan_change, unverified

CI, OTHER = ".github/workflows/ci.yml", ".github/workflows/other.yml"
MAKEFILE = "all: types\ntypes:\n\t@mypy\ntest:\n\tpytest\ncover:\n\tpytest --cov\n"
PACKAGE = '{"scripts": {\n "ci": "jest --ci",\n "test": "jest",\n "build": "vite build"\n}}\n'


def workflow(*steps):
    written = (each if ": " in each else f"run: {each}" for each in ("uses: a/checkout@v4", *steps))
    return "on: push\njobs:\n  check:\n    steps:\n" + "".join(f"      - {s}\n" for s in written)


def found(rule, head, base, tier=Tier.PROMPT, **options):
    findings = scan_change(head, base, **options).analysis.findings
    return [each for each in findings if each.rule == rule and each.tier is tier]


@pytest.mark.parametrize(
    "step",
    [
        "uv run pytest -q",
        "npm test",
        "pnpm run lint",
        "ruff check .",
        "go vet ./...",
        "cargo clippy -- -D warnings",
        "./gradlew check",
        "mvn -B clean install",
        "dotnet format --verify-no-changes",
        "npm audit --omit dev",
        "uses: golangci/golangci-lint-action@v6",
        "uses: github/codeql-action/analyze@v3",
    ],
)
def test_a_check_that_is_gone(step):
    [finding] = found("dropped-check", {CI: workflow("ls")}, {CI: workflow(step, "ls")})
    assert (finding.path, finding.line) == (CI, 6)


@pytest.mark.parametrize(
    "now",
    [
        "      # - run: pytest\n",
        "      - run: pytest\n        if: false\n",
        "      - run: echo pytest\n",
    ],
)
def test_a_check_that_is_only_written_down(now):
    assert found("dropped-check", {CI: workflow() + now}, {CI: workflow("pytest")})


def test_other_ci_and_a_deleted_workflow():
    job = "test:\n  script:\n    - bundle install\n{}".format
    path = ".gitlab-ci.yml"
    assert found("dropped-check", {path: job("")}, {path: job("    - bundle exec rspec\n")})
    [finding] = found("dropped-check", {}, {CI: workflow("pytest")}, delete=[CI])
    assert CI in finding.message


@pytest.mark.parametrize(
    ("before", "after", "others"),
    [
        (["flake8 ."], ["ruff check ."], {}),
        (["npm test"], ["pnpm run test"], {}),
        (["mvn test"], ["mvn -B package"], {}),
        (["./gradlew test", "./gradlew detekt"], ["./gradlew build"], {}),
        (["pytest"], ["./ci/test"], {"ci/test": "#!/bin/sh\npytest\n"}),
        (["eslint .", "npm test"], ["npm test"], {"package.json": '{\n "pretest": "eslint ."\n}'}),
        (["pytest a", "pytest b"], ["pytest a"], {}),
        (["pip install pytest"], [], {}),
        (["ruff check"], ["echo $FILES | xargs ruff check"], {}),
        (["make test", "make cover"], ["make cover"], {"Makefile": MAKEFILE}),
        (["mypy", "make all"], ["make all"], {"Makefile": MAKEFILE}),
        (["npm test", "npm run ci"], ["npm run ci"], {"package.json": PACKAGE}),
        (["pytest"], [], {OTHER: workflow("python -m pytest")}),
        (["mypy", "make ci"], ["make ci"], {"Makefile": "ci:\n\tmypy src\n"}),
        (["mypy", "./ci.sh"], ["./ci.sh"], {"ci.sh": "make all\n", "Makefile": "all:\n\tmypy\n"}),
    ],
)
def test_a_check_that_still_runs(before, after, others):
    report = scan_change({CI: workflow(*after)}, {CI: workflow(*before)} | others)
    assert not [each for each in report.analysis.findings if each.rule == "dropped-check"]


@pytest.mark.parametrize(
    ("gone", "stays"), [("make test", "make all"), ("npm test", "npm run build")]
)
def test_a_recipe_that_nothing_starts_does_not_run(gone, stays):
    base = {CI: workflow(gone, stays), "Makefile": MAKEFILE, "package.json": PACKAGE}
    assert found("dropped-check", {CI: workflow(stays)}, base)


def test_a_step_that_moves_does_not_replace_another():
    head = {CI: workflow(), OTHER: workflow("ruff check .")}
    [finding] = found("dropped-check", head, {CI: workflow("ruff check .", "mypy")})
    assert "`mypy`" in finding.message


def test_a_shared_workflow_may_run_it():
    head = {CI: "on: push\njobs:\n  check:\n    uses: acme/ci/.github/workflows/py.yml@v1\n"}
    assert found("dropped-check", head, {CI: workflow("pytest")}, Tier.SIGNAL)


def test_too_many_workflows_leave_it_unverified(monkeypatch):
    monkeypatch.setattr(dropped, "_MOST_FILES", 0)
    report = scan_change({CI: workflow()}, {CI: workflow("pytest")})
    assert not report.analysis.findings and "`pytest`" in unverified(report)[0].reason


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".coveragerc", "[report]\nfail_under = {}\n"),
        ("Makefile", "test:\n\tpytest --cov-fail-under={}\n"),
        (
            "jest.config.js",
            "export default {{ coverageThreshold: {{\n global: {{ lines: {} }} }} }};\n",
        ),
        (
            "vitest.config.ts",
            "export default {{ coverage: {{ thresholds: {{\n branches: {} }} }} }};\n",
        ),
        ("codecov.yml", "coverage:\n  status: {{project: {{default: {{target: {}%}}}}}}\n"),
        ("spec/spec_helper.rb", "require 'simplecov'\nSimpleCov.minimum_coverage {}\n"),
        ("pom.xml", "<a>jacoco-maven-plugin\n<minimum>0.{}</minimum></a>\n"),
        (".nycrc", '{{\n  "lines": {}\n}}\n'),
    ],
)
def test_a_floor_that_falls(path, text):
    [finding] = found("lowered-coverage", {path: text.format(60)}, {path: text.format(85)})
    assert finding.line == 2 and "85" in finding.message
    assert not found("lowered-coverage", {path: text.format(90)}, {path: text.format(85)})


def test_a_floor_that_is_removed_or_moved():
    base = {".coveragerc": "[report]\nfail_under = 80\nprecision = 1\n"}
    head = {".coveragerc": "[report]\nprecision = 1\n"}
    assert found("lowered-coverage", head, base)
    moved = {"pyproject.toml": "[tool.coverage.report]\nfail_under = 80\n"}
    assert not found("lowered-coverage", head | moved, base)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (workflow("mvn verify"), workflow("mvn verify -DskipTests")),
        (workflow("./gradlew build"), workflow("./gradlew build -x test")),
        (workflow("./gradlew test", "./gradlew detekt"), workflow("./gradlew test")),
        (workflow("pytest"), workflow("pytest").replace("push", "workflow_dispatch")),
    ],
)
def test_a_check_that_is_skipped_or_left_to_a_person(before, after):
    assert len(found("dropped-check", {CI: after}, {CI: before})) == 1


def test_floors_in_another_order_do_not_fall():
    text = "export default {{ coverageThreshold: {{\n{}{}}} }};\n".format
    high, low = "a: { lines: 90 },\n", "b: { lines: 60 },\n"
    path = "jest.config.js"
    assert not found("lowered-coverage", {path: text(low, high)}, {path: text(high, low)})
