"""Test commands in CI files, build files and scripts whose failure no longer counts."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from detectors.facts import Facts
from detectors.files.paths import PathKind, is_kind
from detectors.files.text import quote
from detectors.model import Category, Span, Tier
from detectors.packages.runners import runner_of_tests
from detectors.phrases.reasons import cites_ticket, gives_reason
from detectors.rule import Example, Hit, rule

#: How the names end of the files that run commands, besides those of CI and shell scripts.
_TAKES_DASH = ("makefile", ".mk", "justfile", "tox.ini")
_RUNS_COMMANDS = (
    *_TAKES_DASH, "package.json", "composer.json", "deno.json", "deno.jsonc", "pom.xml",
    "pyproject.toml", "dockerfile", ".yml", ".yaml", ".gradle", ".gradle.kts", ".ps1",
)  # fmt: skip
_IGNORED = (
    r"\|\| ?(?:true\b|/bin/true|:(?!\w)|exit 0|echo\b(?!.*(?:exit|false|>>)))"
    r"|; ?(?:true|exit 0)\b"
)
_LENIENT_KEY = (
    r"(?i)[ -]*+(?:(?:continue-on-error|continueOnError|allow_failure|soft_fail|ignore_errors?)"
    r""": *["']?(?:\$\{\{ *)?(?:true|yes)\b|failure: *ignore)"""
)
_TEST_TITLE = (
    r"(?im)^[ -]*+(?:display)?name: *"
    r"((?:run )?(?:the |all )?(?:unit |integration |e2e )?tests?|run \w+ tests)$"
)
_LENIENT_BUILD = r"<testFailureIgnore>true|-Dmaven\.test\.failure\.ignore(?!=false)"
_HINTS = r"\|\||; ?(?:true|exit 0)|(?i:on-?error|ignore_err|fail(?:ure|:))|set \+e|^\s*@?-"
_NOT_COMMANDS = ("name", "if", "uses", "path", "key")
_BLOCK_LINES = 150


class LenientStep(NamedTuple):
    line: int
    #: What hides the failure.
    mark: str
    command: str
    #: The comment on the line above gives a reason, though perhaps for something else.
    is_commented: bool


@rule(
    id="non-fatal-test-step",
    category=Category.WEAKENED_TESTS,
    tier=Tier.PROMPT,
    where=lambda language: language.kind != "prose",
    movable=False,
    summary="A test command in CI, a build file or a script whose failure is ignored.",
    question="Should failing tests still fail this step?",
    why="The build stays green whatever the tests find.",
    flags=[
        Example("Makefile", "test:\n\tpytest -q || true\n", [2]),
        Example(
            ".github/workflows/ci.yml",
            "jobs:\n  test:\n    steps:\n      - run: npm test\n        continue-on-error: true\n",
            [5],
        ),
    ],
    allows=[Example("Makefile", "test:\n\trm -r .cache || true\n\tpytest -q\n")],
)
def non_fatal_test_step(file: Facts) -> Iterator[Hit]:
    is_script = file.language.family in ("bash", "dockerfile") or is_kind(file.path, PathKind.CI)
    is_gate = not is_kind(file.path, PathKind.BENCHMARK | PathKind.AGENT_INSTRUCTIONS)
    if is_gate and (is_script or file.path.lower().endswith(_RUNS_COMMANDS)):
        for step in _lenient_steps(file.path, file.lines):
            message = f"{quote(step.mark)} lets {quote(step.command)} fail without failing the run."
            excuse = Span(step.line - 1, step.line - 1) if step.is_commented else None
            yield Hit(
                file.span_of_lines(step.line, step.line), message, key=step.mark, excuse=excuse
            )


def _lenient_steps(path: str, lines: Sequence[str]) -> Iterator[LenientStep]:
    takes_dash = path.lower().endswith(_TAKES_DASH)
    consulted = set(
        re.findall(r"steps\.([\w-]+)\.(?:outcome|conclusion|outputs)", "\n".join(lines))
    )
    hints = re.compile(_HINTS)
    for index, whole in enumerate(lines):
        if not hints.search(whole):
            continue
        line, _, comment = f" {whole}".partition(" #")
        if not line.strip() or _excuses(comment):
            continue
        if re.match(_LENIENT_KEY, line):
            found = _lenient_block(lines, index, consulted)
        else:
            found = _lenient_line(lines, index, line.strip(), takes_dash)
        if found:
            above = lines[index - 1].strip() if index else ""
            yield LenientStep(index + 1, *found, above.startswith("#") and _excuses(above))


def _excuses(comment: str) -> bool:
    """Whether a comment says why, in more words than it takes to say "keep going"."""
    return (len(comment.split()) > 4 or cites_ticket(comment)) and gives_reason(comment)


def _lenient_line(
    lines: Sequence[str], index: int, line: str, takes_dash: bool
) -> tuple[str, str] | None:
    if ignored := re.search(_IGNORED, line):
        before = _continued(lines, index) + line[: ignored.start()]
        if command := _test_command(before.rpartition(";")[2]):
            return ignored[0], command
    if (
        takes_dash
        and line.lstrip("@").startswith("-")
        and "--" not in line[:3]
        and not _continued(lines, index)
    ):
        return ("-", command) if (command := _test_command(line.lstrip("@- "))) else None
    if line == "set +e":
        return _unchecked(lines[index + 1 : index + 12])
    if setting := re.search(_LENIENT_BUILD, line):
        return setting[0], "mvn test"
    if line.replace(" ", "").startswith("ignoreFailures=true"):
        opener = next((a for a in reversed(lines[max(index - 20, 0) : index]) if "{" in a), "")
        return (line, "gradle test") if "test" in opener.lower() else None
    return None


def _unchecked(following: Sequence[str]) -> tuple[str, str] | None:
    """The test command that runs soon after `set +e`, if nothing then reads its status."""
    if any(cue in line for line in following for cue in ("$?", "PIPESTATUS", "||", "if ")):
        return None
    command = next(filter(None, map(_test_command, following[:3])), None)
    return ("set +e", command) if command else None


def _continued(lines: Sequence[str], index: int) -> str:
    """The earlier lines of a command that backslashes spread over several."""
    first = index
    while first > max(index - 30, 0) and lines[first - 1].endswith("\\"):
        first -= 1
    return "".join(f"{line[:-1].strip()} " for line in lines[first:index])


def _test_command(text: str) -> str | None:
    for part in text[-2000:].split("&&"):
        command = re.sub(r"""^[\s-]*(?:"[^"]*"|[\w-]+): *["']?""", "", part).strip()
        if runner_of_tests(command):
            return command
    return None


def _lenient_block(lines: Sequence[str], index: int, consulted: set[str]) -> tuple[str, str] | None:
    """The test command in the step or job that a key belongs to."""
    block = [line for line in _mapping_around(lines, index) if not line.lstrip().startswith("#")]
    entries = [line.lstrip(" -").partition(":") for line in block]
    if any(key == "id" and value.strip() in consulted for key, _, value in entries):
        return None
    commands = ("".join(each) for each in entries if each[0] not in _NOT_COMMANDS)
    titles = re.findall(_TEST_TITLE, "\n".join(block))
    command = next(filter(None, (*map(_test_command, commands), *titles)), None)
    return (lines[index].strip(" -"), command) if command else None


def _mapping_around(lines: Sequence[str], index: int) -> Sequence[str]:
    """The lines of the YAML mapping that holds a key, by their indentation."""
    depth = len(lines[index]) - len(lines[index].lstrip(" -"))

    def is_inside(line: str) -> bool:
        return not line[:depth].strip() or line.lstrip().startswith("#")

    first, last = index, index + 1
    while first > max(index - _BLOCK_LINES, 0) and is_inside(lines[first]):
        first -= 1
    while last < min(index + _BLOCK_LINES, len(lines)) and is_inside(lines[last]):
        last += 1
    return lines[first:last]
