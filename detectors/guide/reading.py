"""The reading order: where behaviour changed, most demanding first, and why."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from detectors.examination import Examination
from detectors.files.paths import PathKind, is_kind
from detectors.files.text import count
from detectors.guide.reading_time import is_bulk, reading_time
from detectors.model import (
    Analysis,
    ChangeKind,
    FileSummary,
    Role,
    Severity,
    Status,
    Stop,
    Tier,
    Vector,
)
from detectors.packages.kinds import kind_of
from detectors.repo import Repo

#: What these weigh, in changed lines of code: a prompt, a fact above the lowest level, and any
#: change to a file that decides how the project is built, checked or worked on.
_PROMPT, _FACT, _CONTROL = 15, 15, 15
#: What a line weighs outside code, and in a file that is deleted.
_OTHER_LINE, _DELETED_LINE, _MOST_LINES = 0.3, 0.05, 200
_UNCHANGED_BEHAVIOUR = (ChangeKind.DOCS, ChangeKind.FORMAT, ChangeKind.MOVED, ChangeKind.GENERATED)
_AGENTS = "instructions for coding agents"
_SCRIPTS = PathKind.COMMANDS | PathKind.TOOLING


class _Weighed(NamedTuple):
    weight: float
    stop: Stop
    #: Code whose steps changed. The heaviest such file leads, whatever the others weigh.
    may_lead: bool = False


def with_reading_order(repo: Repo, analysis: Analysis) -> Analysis:
    """The analysis with its stops and changed functions, and with the files to skim marked."""
    prompts = Counter(each.path for each in analysis.findings if each.tier is Tier.PROMPT)
    raised = (fact for fact in analysis.facts if fact.level is not Severity.LOW)
    told = {fact.path for fact in raised if fact.vector is not Vector.REVIEW_EFFORT}
    repeats = reading_time(repo).repeats - told - prompts.keys()
    weighed = []
    for path, file in repo.files.items():
        if path not in repeats and (each := _of_code(file) or _of_other(file, path in told)):
            asked = f", {count(prompts[path], 'prompt')}" if prompts[path] else ""
            stop = replace(each.stop, reason=each.stop.reason + asked)
            weighed.append(each._replace(weight=each.weight + _PROMPT * prompts[path], stop=stop))
    stops = _in_order(weighed)
    closely = {*told, *prompts, *(stop.path for stop in stops)}
    files = _marked(analysis.files, closely, repeats)
    efforts = (f.effort for f in repo.files.values() if f.effort and f.role is not Role.TEST)
    functions = tuple(function for effort in efforts for function in effort.edited)
    return replace(analysis, reading_order=stops, files=files, changed_functions=functions)


def _in_order(weighed: Iterable[_Weighed]) -> tuple[Stop, ...]:
    heaviest = sorted(weighed, key=lambda each: (-each.weight, each.stop.path))
    first = next((each for each in heaviest if each.may_lead), None)
    return tuple(each.stop for each in sorted(heaviest, key=lambda each: each is not first))


def _marked(
    files: Sequence[FileSummary], closely: set[str], repeats: frozenset[str]
) -> tuple[FileSummary, ...]:
    skimmed = {f.path for f in files if f.kind in _UNCHANGED_BEHAVIOUR or f.path in repeats}
    return tuple(replace(f, skim=f.path in skimmed and f.path not in closely) for f in files)


def _of_code(file: Examination) -> _Weighed | None:
    if (effort := file.effort) is None:
        return None
    purpose = _purpose(file)
    reason = ", ".join(filter(None, [purpose, *effort.reasons]))
    stop = Stop(file.path, effort.line, effort.functions, reason)
    if purpose:
        return _Weighed(effort.weight + _CONTROL, stop)
    return _Weighed(effort.weight, stop, may_lead=effort.alters_steps)


def _of_other(file: Examination, has_fact: bool) -> _Weighed | None:
    """What controls the project, other settings, and code that is deleted."""
    purpose, change, lines = _purpose(file), file.change, file.lines
    weight: float = _CONTROL * bool(purpose) + _FACT * has_fact
    is_program = file.role is Role.SOURCE and not is_bulk(file)
    if file.kind is ChangeKind.DELETED and (purpose or is_program):
        if not purpose and file.language.kind == "code" and is_kind(file.path, _SCRIPTS):
            purpose, weight = "script", weight + _CONTROL
        weight += _DELETED_LINE * min(lines.removed, _MOST_LINES)
        line, what = 0, f"deleted, {count(lines.removed, 'line')}"
    elif file.kind is ChangeKind.MOVED and purpose:
        line, what = 0, "moved"
    elif purpose == _AGENTS or (file.kind is ChangeKind.OTHER and (purpose or is_program)):
        changed = max(lines.added, lines.removed)
        if not changed:
            return None
        weight += _OTHER_LINE * min(changed, _MOST_LINES)
        line = max(1, min(lines.edits[0].new.start, lines.head_length))
        size = count(changed, "line")
        what = f"new, {size}" if change.status is Status.ADDED else f"{size} changed"
    else:
        return None
    return _Weighed(weight, Stop(file.path, line, (), ", ".join(filter(None, [purpose, what]))))


def _purpose(file: Examination) -> str:
    """What a file controls, on either side. Empty for most files."""
    for path in (file.path, file.change.base_path):
        if is_kind(path, PathKind.FIXTURE):
            continue
        if is_kind(path, PathKind.AGENT_INSTRUCTIONS):
            return _AGENTS
        if is_kind(path, PathKind.CI):
            return "CI"
        if kind_of(path) or is_kind(path, PathKind.BUILD_ENVIRONMENT):
            return "build file"
    return ""
