"""A CI step that tested, linted or verified, and now runs nowhere."""

from collections.abc import Iterator

from detectors.examination import Examination
from detectors.files.paths import PathKind, folder_of, is_kind
from detectors.files.text import quote
from detectors.model import Category, Found, Gap, Role, Side, Span, Status, Tier, Unknown
from detectors.packages.kinds import kind_of
from detectors.repo import Repo, memo
from detectors.rule import Doubt, Example, Hit, repo_rule
from detectors.rules.safeguards.scripts import tools_run_by
from detectors.rules.safeguards.steps import DELEGATES, LINTS, WHOLE_BUILD, Step

_DELEGATED = Doubt("delegated", "The change starts a new script or workflow, which may run it.")
_SUBJECT_GONE = Doubt("subject-gone", "What it checked may be deleted too.")
_MOST_FILES = 120
_LAUNCHERS = ("make", "just", "script run", "pnpm", "yarn", "bun")
_CI = "jobs:\n  check:\n    steps:\n      - run: cargo build\n{}      - run: cargo doc\n"
_TEST = "      - run: cargo test\n"


@repo_rule(
    id="dropped-check",
    category=Category.WEAKENED_SAFEGUARD,
    tier=Tier.PROMPT,
    requires=(Step,),
    requires_base=(Step,),
    summary="A CI step that tests, lints or verifies is gone, and runs nowhere else.",
    exceptions=[
        "a step that another CI file still runs, by itself or through a script",
        "a step that the change replaces with another tool of the same kind",
    ],
    doubts=[_DELEGATED, _SUBJECT_GONE],
    question="What catches those faults now?",
    why="The build stays green, so nobody notices that it checks less.",
    flags=[Example(".github/workflows/ci.yml", _CI.format(""), [5], base=_CI.format(_TEST))],
    allows=[
        Example(
            ".github/workflows/ci.yml",
            _CI.format(""),
            base=_CI.format(_TEST),
            also={".github/workflows/test.yml": _CI.format(_TEST)},
        )
    ],
)
def dropped_check(repo: Repo) -> Iterator[Hit | Gap]:
    files = [file for file in repo.files.values() if not is_kind(file.path, PathKind.FIXTURE)]
    new = [step for file in files for step in _only_on(Side.HEAD, file)]
    replaced = {DELEGATES, *(step.does for step in new if step.tool not in _old_tools(repo))}
    gone = {
        step.tool: (file, step)
        for file in files
        for step in reversed(_only_on(Side.BASE, file))
        if step.does not in replaced
    }
    for tool, (file, step) in gone.items():
        still_runs = _still_runs(repo, step)
        if isinstance(still_runs, Unknown):
            what = f"whether {quote(step.command)} still runs was not verified"
            yield Gap(file.path, f"{what}: {still_runs.reason}")
        elif not still_runs:
            is_deleted = file.change.status is Status.DELETED
            line = 0 if is_deleted else file.lines.to_head(step.line)
            where = f", as {quote(file.path, 200)} is deleted" if is_deleted else ""
            doubts = [_DELEGATED] * any(each.does == DELEGATES for each in new)
            yield Hit(
                Span(line, line),
                f"{quote(step.command)} no longer runs anywhere in CI{where}.",
                doubts=doubts + [_SUBJECT_GONE] * _deletes_a_package(repo),
                key=tool,
                path="" if is_deleted else file.path,
            )


def _only_on(side: Side, file: Examination) -> list[Step]:
    """A check is known by its tool, and a script that is started by its whole command."""

    def identity(step: Step) -> str:
        return step.command if step.does == DELEGATES else step.tool

    other = Side.BASE if side is Side.HEAD else Side.HEAD
    there = set(map(identity, file.facts.get((other, Step), ())))
    return [step for step in file.facts.get((side, Step), ()) if identity(step) not in there]


@memo
def _old_tools(repo: Repo) -> set[str]:
    return {s.tool for file in repo.files.values() for s in file.facts.get((Side.BASE, Step), ())}


def _still_runs(repo: Repo, step: Step) -> bool | Unknown:
    """`make test` does while the tools of its recipe do."""
    running, own = _running(repo), tools_run_by(repo, [step])
    if isinstance(running, Unknown):
        return running
    if isinstance(own, Unknown):
        return own
    inner = own - {step.tool, *_LAUNCHERS}
    is_built_in = step.does == LINTS and any(each in step.command for each in ("mvn", "gradle"))
    if is_built_in and WHOLE_BUILD in running:
        return True
    return step.tool in running or bool(inner and inner <= running)


@memo
def _running(repo: Repo) -> set[str] | Unknown:
    """The tools that the head's CI runs, by itself or through the scripts that it starts."""
    listing = repo.paths(Side.HEAD)
    if not isinstance(listing, Found):
        return listing if isinstance(listing, Unknown) else set()
    paths = [path for path in listing.value if is_kind(path, PathKind.CI)]
    if len(paths) > _MOST_FILES:
        return Unknown(f"there are more than {_MOST_FILES} CI files")
    answers = [repo.facts(Side.HEAD, path, Step) for path in paths]
    if failure := next((each for each in answers if isinstance(each, Unknown)), None):
        return failure
    return tools_run_by(
        repo, (s for each in answers if isinstance(each, Found) for s in each.value)
    )


def _deletes_a_package(repo: Repo) -> bool:
    deleted = [file for file in repo.files.values() if file.change.status is Status.DELETED]
    return any(
        file.role is Role.TEST or (kind_of(file.path) and folder_of(file.path)) for file in deleted
    )
