"""The shell commands that run a package's tests."""

import re

_TEST_COMMAND = r"""(?x)(?<![\w.$-])(?:
    (?:pytest|py\.test|tox|nox|jest|vitest|mocha|rspec|phpunit|pest|ctest|bats|busted|gotestsum
      |nosetests|ava|ginkgo)(?![\w./:=-])
  | \$\((?:PYTEST|GOTEST)\) | -m\ unittest | node\ --test | cypress\ run
  | cargo\ nextest | (?:make|MAKE\))\ check\b
  | (?:npm|pnpm|yarn|bun|deno|go|cargo|dotnet|swift|mvnw?|gradlew?|sbt|mill|make|MAKE\)|GO\)|just
      |task|rake|rails|mix|bazel|composer|playwright|ng|turbo|nx|hatch|flutter|dart|meson
      |zig|xcodebuild|manage\.py|artisan)
    (?:\ [^\s|&;]+){0,6}?\ (?:[\w-]{0,30}[:_.-])?(?:tests?|spec|e2e)(?![\w/.])
  | (?:mvnw?(?:\ [^\s|&;]+){0,6}?\ verify|gradlew?\ check)\b
  | exec\ rake(?=\ *$) | npm\ t(?![\w:-]) | gradlew?\ [\w:]{0,60}test\w*Test\b
  | (?:run[-_]?)?tests?\.sh\b
)"""
_NOT_A_RUN = (
    r"\b(?:install|uninstall|add|echo|grep|which|command|rm|cp|mv|kill|pkill|cat|ls"
    r"|mkdir|chmod|clean)\b(?! test| verify)"
    r"|--(?:version|help|collect-only|list)|=\"?\$\(|`"
)


def is_run(command: str) -> bool:
    """Whether a command runs the tool that it names, rather than installing or mentioning it."""
    return re.search(_NOT_A_RUN, command) is None


def runner_of_tests(command: str) -> re.Match[str] | None:
    """The words of one command that start a run of tests, such as `cargo test`."""
    found = re.search(_TEST_COMMAND, command)
    return found if found and is_run(command) else None
