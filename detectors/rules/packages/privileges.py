"""The fact that a workflow may do more, or lets more people's code do it."""

from collections.abc import Iterator, Sequence

from detectors.examination import Examination
from detectors.fact_kind import Observation, fact_kind
from detectors.files.paths import name_of
from detectors.files.text import quote
from detectors.model import (
    Answer,
    Found,
    Gap,
    Plural,
    Severity,
    Side,
    Span,
    Status,
    Unknown,
    Vector,
    value_or,
)
from detectors.packages.governance import is_fixture
from detectors.packages.privileges import ALL_SECRETS, EVERYTHING, Privileges, is_workflow
from detectors.packages.workflows import Action, Workflow, may_use_actions
from detectors.repo import Repo, memo
from detectors.rule import Example
from detectors.rules.packages.actions import GITHUBS_OWN, own_accounts

#: A fork's pull request can start these, and they run with the repository's secrets.
_TRUSTING = ("pull_request_target", "workflow_run", "issue_comment")
_MOST_WORKFLOWS = 200
_ACTIONS = Plural(
    "{count} new third-party actions: {subjects}.", "Is each trusted with this token?"
)
_SECRETS = Plural("Workflows use {count} new secrets: {subjects}.", "Which steps can read them?")

_CI = ".github/workflows/ci.yml"
_GRANT = "on: {}\npermissions:\n  contents: {}\njobs:\n  test:\n    steps:\n      - uses: {}\n"
_PLAIN = _GRANT.format("push", "read", "actions/checkout@v4")


@fact_kind(
    id="workflow-privilege",
    vector=Vector.SUPPLY_CHAIN,
    level=Severity.HIGH,
    levels="medium for a new third-party action or secret",
    weight=5,
    summary="A workflow gets wider permissions, a trigger for forks, a new action or a new secret.",
    why="Whatever runs in a workflow can use its token and its secrets.",
    plural=Plural("Workflows gain {count} privileges: {subjects}.", "Does each need them?"),
    exceptions=(
        "a permission to read, or one that only moved between jobs or workflows",
        "an action or a secret that some workflow already used, in any version",
        "GitHub's own actions, and those of the project's own account",
    ),
    requires=(Privileges, Workflow),
    requires_base=(Privileges, Workflow),
    shows=[
        Example(_CI, _PLAIN.replace("read", "write"), [3], _PLAIN),
        Example(_CI, _PLAIN.replace("push", "pull_request_target"), [1], _PLAIN),
        Example(_CI, _PLAIN.replace("actions/checkout", "someone/spell"), [7], _PLAIN),
    ],
    omits=[Example(_CI, _PLAIN, (), _PLAIN.replace("read", "write"))],
)
def workflow_privilege(repo: Repo) -> Iterator[Observation | Gap]:
    files = [
        file
        for file in repo.files.values()
        if may_use_actions(file.path) and not (is_fixture(file.path) or file.is_inert)
        # GitHub runs nothing in a `.github` folder that is not at the top.
        if "/.github/workflows/" not in file.path
    ]
    for file in (f for f in files if is_workflow(f.path) and f.change.status is not Status.DELETED):
        before = _read(repo, Side.BASE, file.change.base_path)
        after = _read(repo, Side.HEAD, file.path)
        if problem := after.problem or before.problem:
            yield Gap(file.path, f"its privileges were not compared: {problem}")
            continue
        yield from _triggers(file.path, before, after)
        yield from _permissions(file.path, before, after, _left_behind(repo))
    yield from _secrets(repo, files)
    yield from _actions(repo, files)


def _read(repo: Repo, side: Side, path: str) -> Privileges:
    answer = repo.facts(side, path, Privileges)
    if isinstance(answer, Unknown):
        return Privileges(problem=answer.reason)
    return answer.value[0] if isinstance(answer, Found) and answer.value else Privileges()


def _triggers(path: str, before: Privileges, after: Privileges) -> Iterator[Observation]:
    """`pull_request_target` is told by itself; the others, once they run a pull request's code."""
    name = _name(path)
    for trigger in (each for each in _TRUSTING if each in after.triggers):
        is_new = trigger not in before.triggers
        if after.checks_out_fork and (is_new or not before.checks_out_fork):
            yield Observation(
                f"The workflow now checks out a pull request's code on {quote(trigger)}, "
                "which runs with the repository's secrets.",
                f"Can a fork's code reach a secret or the token in {name}?",
                path,
                after.triggers[trigger] if is_new else after.checks_out_fork,
                quote(trigger),
            )
        elif is_new and trigger == _TRUSTING[0]:
            yield Observation(
                f"The workflow now runs on {quote(trigger)}, which has secrets even for a fork.",
                f"Can anything from a fork run in {name}?",
                path,
                after.triggers[trigger],
                quote(trigger),
            )


def _permissions(
    path: str, before: Privileges, after: Privileges, left: dict[str, set[str]]
) -> Iterator[Observation]:
    """A job is compared with itself; a new one, with all of its workflow and where it came from."""
    name = _name(path)
    anywhere = {scope for job in before.jobs.values() for scope in job.writes or ()}
    gained: dict[str, int] = {}
    for key, job in after.jobs.items():
        old = before.jobs.get(key)
        had = set(old.writes or ()) if old else anywhere | left.get(key, set())
        if job.writes is None and old and old.writes is not None and EVERYTHING not in had:
            message = f"The workflow no longer limits the token of {quote(key)}."
            question = f"May {quote(key)} have all that the repository grants by default?"
            yield Observation(message, question, path, job.line, f"the default for {quote(key)}")
        for scope, line in (job.writes or {}).items() if EVERYTHING not in had else ():
            if scope not in had:
                gained.setdefault(scope if scope == EVERYTHING else f"{scope}: write", line)
    if gained:
        listed = ", ".join(map(quote, gained))
        message = (
            f"{name} now grants {listed}." if before.jobs else f"The new {name} grants {listed}."
        )
        question = f"Which step of {name} needs {listed}?"
        yield Observation(message, question, path, min(gained.values()), f"{listed} in {name}")


@memo
def _left_behind(repo: Repo) -> dict[str, set[str]]:
    """The permissions of the jobs that the change takes out of a workflow, by their names."""
    found: dict[str, set[str]] = {}
    for file in (each for each in repo.files.values() if is_workflow(each.change.base_path)):
        kept = _read(repo, Side.HEAD, file.path).jobs
        for key, job in _read(repo, Side.BASE, file.change.base_path).jobs.items():
            found.setdefault(key, set()).update(() if key in kept else job.writes or ())
    return found


def _secrets(repo: Repo, files: Sequence[Examination]) -> Iterator[Observation | Gap]:
    known = {name for f in files for name in _read(repo, Side.BASE, f.change.base_path).secrets}
    used = (
        (f.path, each) for f in files for each in _read(repo, Side.HEAD, f.path).secrets.items()
    )
    fresh = {name: (path, line) for path, (name, line) in used if name not in known}
    others = _unchanged(repo) if fresh else Found([])
    if not isinstance(others, Found):
        yield from _unsettled(others)
        return
    known = {name for path in others.value for name in _read(repo, Side.HEAD, path).secrets}
    for name, (path, line) in fresh.items():
        if name not in known:
            what = "all secrets" if name == ALL_SECRETS else f"the secret {quote(name)}"
            message = f"The workflow now uses {what}, which none did before."
            question = f"Which steps of {_name(path)} can read {what}?"
            subject = "all of them" if name == ALL_SECRETS else quote(name)
            yield Observation(message, question, path, line, subject, Severity.MEDIUM, _SECRETS)


def _actions(repo: Repo, files: Sequence[Examination]) -> Iterator[Observation | Gap]:
    known = {key for f in files for key in _used(repo, Side.BASE, f.change.base_path)}
    fresh = {
        key: (file.path, action)
        for file in files[::-1]
        for key, action in _used(repo, Side.HEAD, file.path).items()
        if key not in known and file.lines.first_added(Span(action.line, action.line))
    }
    others = _unchanged(repo) if fresh else Found([])
    if not isinstance(others, Found):
        yield from _unsettled(others)
        return
    known = {key for path in others.value for key in _used(repo, Side.HEAD, path)}
    for key, (path, action) in fresh.items():
        if key.partition("/")[0] not in own_accounts(repo) and key not in known:
            name = quote(action.repository)
            message = f"The workflow now runs the third-party action {name}."
            question = f"Is {name} trusted with what this job's token and secrets can do?"
            yield Observation(message, question, path, action.line, name, Severity.MEDIUM, _ACTIONS)


def _used(repo: Repo, side: Side, path: str) -> dict[str, Action]:
    answer = repo.facts(side, path, Workflow)
    actions = (a for each in value_or(answer, ()) for a in each.actions[::-1])
    return {a.repository.lower(): a for a in actions if not a.name.lower().startswith(GITHUBS_OWN)}


def _unchanged(repo: Repo) -> Answer[list[str]]:
    """The other workflows and actions, each asked for both of its records at once."""
    listing = repo.paths(Side.HEAD)
    if not isinstance(listing, Found):
        return listing
    present = (
        path for path in listing.value if path.startswith(".github/") and may_use_actions(path)
    )
    paths = [p for p in present if p not in repo.files or repo.files[p].is_inert]
    if len(paths) > _MOST_WORKFLOWS:
        return Unknown(f"the repository has more than {_MOST_WORKFLOWS} workflows")
    answers = [repo.facts(Side.HEAD, p, kind) for p in paths for kind in (Privileges, Workflow)]
    return next((each for each in answers if isinstance(each, Unknown)), Found(paths))


def _unsettled(answer: Answer[list[str]]) -> Iterator[Gap]:
    if isinstance(answer, Unknown):
        yield Gap("", f"whether workflows use new actions or secrets is not known: {answer.reason}")


def _name(path: str) -> str:
    return quote(name_of(path) if is_workflow(path) else path)
