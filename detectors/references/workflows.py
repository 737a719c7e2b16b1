"""The paths that GitHub's workflows and actions, and other CI settings, name."""

import re
from collections.abc import Iterator, Sequence

from detectors.packages.readers.documents import Value
from detectors.references.builds import literal_part
from detectors.references.commands import as_path
from detectors.references.records import ELSEWHERE, TOP, Claim, Mention, Start, around
from detectors.references.shell import FILLED_IN, Script

_EXPRESSION = r"\$\{\{[^{}\n]*+\}\}"
_COMMAND_KEYS = ("run", "script", "before_script", "after_script", "command", "commands", "entry")
_FOLDER_KEYS = ("working-directory", "working_directory", "workingDirectory")
_INPUTS = ("file", "context", "config")
_SOMEWHERE = Start(("",))


def in_workflow(path: str, document: Value, lines: Sequence[str]) -> Iterator[Mention]:
    for event in ("push", "pull_request", "pull_request_target"):
        for pattern in document.get("on", event, "paths").alternatives():
            if watched := literal_part(pattern.text or ""):
                yield Mention(pattern.line, watched, TOP, Claim.INPUT)
    # A workflow that only others call may check out their repository.
    is_shared = [*document.get("on").table, *document.get("on").texts()] == ["workflow_call"]
    for job in document.get("jobs").table.values():
        script = Script(path)
        folders = (each.get("defaults", "run", "working-directory") for each in (job, document))
        default = next((each for each in folders if each.text), Value(None, 0))
        steps = job.get("steps").alternatives()
        workspace = _workspace(steps, script)
        if is_shared and workspace.folders:
            workspace = _SOMEWHERE
        _note_local_action(script, job.get("uses"), TOP)
        for step in steps:
            _read_step(script, step, workspace, default, lines)
        yield from script.mentions()


def _workspace(steps: list[Value], script: Script) -> Start:
    """Where a job's steps start: at the repository's top, if that is what it checks out there."""
    checkouts = [each for each in steps if "/checkout@" in (each.get("uses").text or "")]
    in_place = [each for each in checkouts if each.get("with", "path").text in (None, ".")]
    branches = (each.get("with", "ref").text or "$" for each in in_place)
    is_ours = not any(each.get("with", "repository").exists for each in in_place)
    if in_place and is_ours and all("$" in each or each in ("main", "master") for each in branches):
        return TOP
    del script.values["GITHUB_WORKSPACE"]
    return ELSEWHERE


def _read_step(
    script: Script, step: Value, workspace: Start, default: Value, lines: Sequence[str]
) -> None:
    _note_local_action(script, step.get("uses"), workspace)
    for key, value in step.get("with").table.items():
        if re.search(r"^path$|out|dest|dir", key):
            for made in (value.text or "").split():
                script.makes(made)
        elif workspace.folders and key.endswith(_INPUTS) and (named := as_path(value.text or "")):
            script.add(Mention(value.line, named, _SOMEWHERE, Claim.NAMED))
    own = step.get("working-directory")
    folder, start = own if own.text else default, workspace
    if folder.text and folder.text.strip("./"):
        entered = as_path(folder.text)
        start = workspace.entering(entered) if entered else ELSEWHERE
        if entered and workspace.folders:
            script.add(Mention(folder.line, entered, workspace, Claim.INPUT))
    if not re.match("python|node|cmd", step.get("shell").text or ""):
        read_commands(script, step.get("run"), start, lines)


def _note_local_action(script: Script, uses: Value, workspace: Start) -> None:
    if workspace.folders and (uses.text or "").startswith("./") and as_path(uses.text or ""):
        script.add(Mention(uses.line, uses.text or "", workspace, Claim.CERTAIN))


def in_pipeline(path: str, document: Value, lines: Sequence[str]) -> Iterator[Mention]:
    """For any other CI, an action or a hook, whose commands stand under a few usual keys."""
    script = Script(path)
    for value in document.walk(lambda each: each.table.values()):
        start = ELSEWHERE if any(key in value.table for key in _FOLDER_KEYS) else around(path)
        for key in _COMMAND_KEYS:
            for command in value.get(key).alternatives():
                read_commands(script, command, start, lines)
    return script.mentions()


def read_commands(script: Script, value: Value, start: Start, lines: Sequence[str]) -> None:
    if not value.text or not ("/" in value.text or "." in value.text):
        return
    line = value.written or value.line
    is_block = re.search(r"[|>][+\d-]*\s*(?:#.*)?$", lines[line - 1]) is not None
    script.read(re.sub(_EXPRESSION, _for_shell, value.text), line + is_block, start)


def _for_shell(expression: re.Match[str]) -> str:
    is_workspace = expression[0].strip("${} ") == "github.workspace"
    return "${GITHUB_WORKSPACE}" if is_workspace else FILLED_IN
