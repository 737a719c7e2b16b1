"""The tests, linters and verifiers that a file runs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.files.paths import PathKind, is_kind
from detectors.packages.commands import commands_in, is_only_shown
from detectors.packages.readers import Malformed
from detectors.packages.readers.documents import Value, read_yaml
from detectors.packages.runners import is_run, runner_of_tests

TESTS, LINTS, VERIFIES = "tests", "lints", "verifies"
#: It runs whatever a script of the repository, or of somebody else's, tells it to.
DELEGATES = "delegates"
_TOOLS = {
    LINTS: r"""ruff|flake8|pylint|mypy|pyright|ty\ check|black(?=.*--check)|eslint|biome|oxlint
        |stylelint|prettier(?=.*--check)|tsc(?=.*--noEmit)|golangci-lint|go\ vet|staticcheck|clippy
        |cargo\ fmt(?=.*--check)|rubocop|phpstan|psalm|phpcs|shellcheck|hadolint|actionlint
        |dotnet\ format(?=.*--verify)|isort(?=.*--check)|gofmt(?=\ -[ld])|yamllint|markdownlint
        |terraform\ validate|tflint|swiftlint|clang-tidy|pre-commit(?=\ run|/action)
        |\w{0,30}(?:detekt|ktlint|checkstyle|spotlessCheck)\w*
        |(?:npm|pnpm|yarn|bun|make|just|task|turbo|deno)(?:\ [^\s|&;]+){0,3}?
            \ (?:lint|type-?check|check[-:]types)""",
    VERIFIES: r"""(?:npm|pnpm|yarn|cargo|composer|bundle)[\ -]audit|pip-audit|cargo[\ -]deny
        |go\ mod\ verify|govulncheck|gosec|bandit|brakeman|semgrep|trivy|grype|snyk|gitleaks
        |trufflehog|osv-scanner|zizmor|codeql-action/analyze|dependency-review|wrapper-validation""",
    DELEGATES: r"""make|just|task|rake|tox|nox|hatch|poe|turbo|nx|mise|npm\ run|pnpm|yarn|bun
        |composer|mvnw?|gradlew?|docker|[\w./-]{1,80}\.(?:sh|py|ps1)|^\./[\w./-]{1,80}""",
}
#: Maven and Gradle also test on their way to these goals, unless they are told not to.
_BUILDS = {
    "mvn": r"\bmvnw?(?:\.cmd)? (?:.* )?(?:test|package|verify|install|deploy)(?!\S)",
    "gradle": r"\bgradlew?(?:\.bat)? (?:.* )?(?:[\w:-]*:)?(?:test|check|build)(?!\S)",
}
#: The tool of a step that also runs the linters of such a build.
WHOLE_BUILD = "whole build"
_SKIPS_TESTS = r"-D(?:skipTests|maven\.test\.skip)(?!=false)|(?:-x|--exclude-task) (?:test|check)\b"
_NOT_RUN = (
    "name", "if", "env", "with", "on", "permissions", "description", "needs", "artifacts",
    "working-directory", "working_directory", "path", "paths",
)  # fmt: skip
_NEVER = ("false", "${{ false }}", "never", "manual")
#: Without the manager that starts it, `pnpm run test` is the same step as `npm test`.
_MANAGERS = ("npm", "pnpm", "yarn", "bun", "deno")


class Step(NamedTuple):
    line: int
    #: One of the four above.
    does: str
    #: What makes two steps the same, such as `cargo test`.
    tool: str
    command: str


@fact(Step, where=lambda language: language.kind != "prose")
def _steps(file: Facts) -> Iterator[Step]:
    if is_kind(file.path, PathKind.CI):
        for line, command in _commands(file):
            yield from steps_in(command, line)


def steps_in(command: str, line: int = 0) -> Iterator[Step]:
    for part in re.split(r"&&|;|\|", command):
        text = part.strip()
        skips_tests = re.search(_SKIPS_TESTS, text) is not None
        if not skips_tests and (tool := _tester(text)):
            yield Step(line, TESTS, tool, text)
            if tool.split()[0] in _BUILDS and not {"check", "build", "verify"}.isdisjoint(
                text.split()
            ):
                yield Step(line, DELEGATES, WHOLE_BUILD, text)
        for does, pattern in _TOOLS.items() if is_run(text) else ():
            if skips_tests and does == DELEGATES:
                continue
            for found in re.finditer(rf"(?x)(?<![\w.$-])(?:{pattern})(?![\w.=])", text):
                if not is_only_shown(text[: found.start()]):
                    yield Step(line, does, _tool(found[0]), text)


def _tester(command: str) -> str | None:
    for builder, pattern in _BUILDS.items():
        if (found := re.search(pattern, command)) and not is_only_shown(command[: found.start()]):
            return f"{builder} test"
    found = runner_of_tests(command)
    return _tool(found[0]) if found and not is_only_shown(command[: found.start()]) else None


def _tool(words: str) -> str:
    first, *rest = words.split()
    last = [re.split(r"[:_.]", each)[-1] for each in rest[-1:]]
    return " ".join(["script" if first in _MANAGERS and rest else first, *last])


def _commands(file: Facts) -> Iterator[tuple[int, str]]:
    try:
        if file.language.name == "yaml":
            return iter(list(_in_yaml(read_yaml(file.text))))
    except Malformed:
        pass
    return ((numbers[0], text) for numbers, text in commands_in(file.lines))


def _in_yaml(document: Value) -> Iterator[tuple[int, str]]:
    for value in document.walk(_run_by):
        if value.text:
            lines = value.text.split("\n")
            first = value.line + (len(lines) > 1)
            yield from ((first + numbers[0] - 1, text) for numbers, text in commands_in(lines))
        elif ".y" in (uses := value.get("uses").text or "") and not _is_off(value):
            # A workflow that is used may run anything.
            yield value.line, f"task {uses.partition('@')[0]}"


def _run_by(step: Value) -> Iterator[Value]:
    if not _is_off(step):
        yield from (each for key, each in step.table.items() if key not in _NOT_RUN)
        # An action may be told what to run.
        yield from (step.get("with", key) for key in ("run", "command", "script", "args"))


def _is_off(step: Value) -> bool:
    """What only a person starts checks no change either."""
    on = step.get("on")
    if list(on.table) == ["workflow_dispatch"] or on.text == "workflow_dispatch":
        return True
    return any(step.get(key).text in _NEVER for key in ("if", "when", "condition"))
