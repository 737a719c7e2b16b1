"""What a GitHub Actions workflow may do, and who can start it."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.files.paths import folder_of
from detectors.packages.readers import Malformed
from detectors.packages.readers.documents import Value, read_yaml

EVERYTHING = "write-all"
_EXPRESSION = re.compile(r"\$\{\{(.{0,1000}?)\}\}")
_SECRET = re.compile(r"""(?<![\w.-])secrets(?:\.([\w-]++)|\[["']([\w-]++)|\))""")
_FORKS_CODE = re.compile(r"pull_request\.(?:head|merge_commit)|head_(?:ref|sha|branch)|refs/pull/")
#: Stands for all of the repository's secrets.
ALL_SECRETS = "*"


class Job(NamedTuple):
    line: int
    #: The line of each permission to write. None where the repository's default applies.
    writes: Mapping[str, int] | None


class Privileges(NamedTuple):
    """Each name comes with its line."""

    triggers: Mapping[str, int] = {}
    jobs: Mapping[str, Job] = {}
    secrets: Mapping[str, int] = {}
    #: Where it checks out the code of a pull request by name; 0 if it does not.
    checks_out_fork: int = 0
    #: Why it could not be read.
    problem: str | None = None


def is_workflow(path: str) -> bool:
    """GitHub runs only those that lie directly in this folder."""
    return folder_of(path) == ".github/workflows" and path.endswith((".yml", ".yaml"))


@fact(Privileges, where=lambda language: language.name == "yaml")
def _privileges(file: Facts) -> Iterator[Privileges]:
    if is_workflow(file.path):
        yield read_privileges(file.text)


def read_privileges(text: str) -> Privileges:
    try:
        document = read_yaml(text)
        jobs = document.get("jobs").entries()
        on = document.get("on")
        triggers = on.entries() if isinstance(on.data, dict) else dict.fromkeys(on.texts(), on)
        return Privileges(
            {name: value.line for name, value in triggers.items()},
            {name: Job(job.line, _writes(job, document)) for name, job in jobs.items()},
            _secrets(text, jobs),
            min((line for job in jobs.values() for line in _fork_checkouts(job)), default=0),
        )
    except Malformed as error:
        return Privileges(problem=str(error))
    except RecursionError:
        return Privileges(problem="it is nested too deeply")


def _writes(job: Value, workflow: Value) -> dict[str, int] | None:
    """A job's permissions replace its workflow's."""
    granted = next((p for each in (job, workflow) if (p := each.get("permissions")).exists), None)
    if granted is None:
        return None
    if granted.text:
        return {EVERYTHING: granted.line} if granted.text == EVERYTHING else {}
    return {name: each.line for name, each in granted.entries().items() if each.text == "write"}


def _secrets(text: str, jobs: Mapping[str, Value]) -> dict[str, int]:
    found: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        code = f" {line}".partition(" #")[0] if "secrets" in line else ""
        for names in _SECRET.findall(" ".join(_EXPRESSION.findall(code))):
            found.setdefault("".join(names).upper() or ALL_SECRETS, number)
    for passed in (job.get("secrets") for job in jobs.values()):
        if passed.text == "inherit":
            found.setdefault(ALL_SECRETS, passed.line)
    found.pop("GITHUB_TOKEN", None)
    return found


def _fork_checkouts(job: Value) -> Iterator[int]:
    for step in job.get("steps").alternatives():
        reference, command = step.get("with", "ref"), step.get("run")
        is_checkout = (step.get("uses").text or "").startswith("actions/checkout")
        if is_checkout and _FORKS_CODE.search(reference.text or ""):
            yield reference.line
        elif "gh pr checkout" in (command.text or ""):
            yield command.line
