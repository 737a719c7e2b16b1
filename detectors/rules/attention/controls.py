"""Changes to what checks, reviews or guides later changes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from detectors.config_faults import CONFIG_PATH
from detectors.examination import Examination
from detectors.fact_kind import Observation, fact_kind
from detectors.files.paths import PathKind, is_kind, name_of
from detectors.files.text import count, quote, squash
from detectors.guide import owners
from detectors.model import ChangeKind, Plural, Role, Severity, Side, Status, Vector
from detectors.repo import Repo
from detectors.rule import Example


class _Control(NamedTuple):
    name: str
    #: It holds `{}`, for the file.
    question: str


_CI = _Control("CI", "Does everything that {} checked before still run, and still block a merge?")
_NEW_CI = _Control("CI", "When does {} run, and what may it reach?")
_OWNERS = _Control("code owners", "Have the owners in {} agreed to this?")
_LINT = _Control("lint settings", "What does {} now let through that it did not?")
_COVERAGE = _Control("coverage settings", "Does {} now leave any code uncounted?")
_OWN = _Control("hunkwise's settings", "What will {} hide from later pull requests?")
_AGENTS = _Control("instructions for coding agents", "Should every agent follow what {} now says?")
#: Files in which each tool has a section, or in JSON a key.
_SHARED = ("pyproject.toml", "setup.cfg", "tox.ini", "Cargo.toml", "package.json")
_SECTION = re.compile(r'\[+([\w.:-]+)|(?:\t|  )"(\w+)":')
_SECTIONS = {
    **dict.fromkeys(("ruff", "mypy", "pylint", "flake8", "pyright", "bandit", "lints"), _LINT),
    **dict.fromkeys(("eslintConfig", "xo"), _LINT),
    **dict.fromkeys(("coverage", "nyc", "c8"), _COVERAGE),
}
#: A version or a commit, wherever one is pinned or listed.
_VERSION = re.compile(
    r"(?<=@)[\w.:-]+|\b[0-9a-f]{40,}\b|v?\d+(?:\.[\dx*]+)+[\w.+-]*|\bv\d+\b"
    r"""|(?i:version|rev|image|node|java|os|runs-on)s?["']?[:=].*"""
)


class _Edit(NamedTuple):
    path: str
    line: int
    #: What happened to the file, as the rest of a sentence.
    what: str


@fact_kind(
    id="review-controls",
    vector=Vector.OWNERSHIP,
    level=Severity.MEDIUM,
    weight=1,
    summary="CI, code owners, the settings of a checker, or instructions for agents change.",
    why="They decide how every later change is written and checked.",
    plural=Plural(
        "Review controls change: {subjects}.", "Is anything now checked less than it was?"
    ),
    exceptions=["version bumps", "comments and layout"],
    shows=[Example("CODEOWNERS", "* @acme/interns\n", [1], base="* @acme/operations\n")],
    omits=[
        Example(
            ".github/workflows/ci.yml",
            "jobs:\n  test:\n    steps:\n      - uses: actions/checkout@v5\n",
            base="jobs:\n  test:\n    steps:\n      - uses: actions/checkout@v4\n",
        )
    ],
)
def review_controls(repo: Repo) -> Iterator[Observation]:
    edits: dict[str, list[tuple[_Control, _Edit]]] = defaultdict(list)
    for file in repo.files.values():
        for control, edit in _edits_of(repo, file):
            edits[control.name].append((control, edit))
    for name, ((control, first), *others) in edits.items():
        more = f" It reaches {count(len(others), 'more file')}." if others else ""
        yield Observation(
            f"A change to {name}: {quote(first.path, 200)} {first.what}.{more}",
            control.question.format(quote(name_of(first.path))),
            first.path,
            first.line,
            subject=name,
        )


def _edits_of(repo: Repo, file: Examination) -> Iterator[tuple[_Control, _Edit]]:
    path, status = file.path, file.change.status
    now, before = _control_of(path), _control_of(file.change.base_path)
    control = now or before
    if file.kind is ChangeKind.FORMAT or (file.role is Role.TEST and control is not _CI):
        return
    if control and (status is Status.DELETED or now is not before):
        yield control, _Edit(path, 0, "is deleted" if status is Status.DELETED else "is moved")
    elif control and status is Status.ADDED:
        if file.lines.added:
            yield _NEW_CI if control is _CI else control, _Edit(path, 1, "is new")
    elif control is _AGENTS:
        if size := max(file.lines.added, file.lines.removed):
            what = f"has {count(size, 'line')} changed"
            yield control, _Edit(path, file.lines.nearest_edit(1) or 0, what)
    elif control or (name_of(path) in _SHARED and status is Status.MODIFIED):
        yield from _changed_settings(repo, file, control)


def _control_of(path: str) -> _Control | None:
    if path == CONFIG_PATH:
        return _OWN
    if path in owners.PLACES:
        return _OWNERS
    if is_kind(path, PathKind.FIXTURE | PathKind.TEMPLATE | PathKind.EXAMPLE):
        return None
    if is_kind(path, PathKind.CI):
        return None if path.endswith(".md") else _CI
    if is_kind(path, PathKind.AGENT_INSTRUCTIONS):
        return _AGENTS
    if is_kind(path, PathKind.LINT_SETTINGS):
        return _LINT
    return _COVERAGE if is_kind(path, PathKind.COVERAGE_SETTINGS) else None


def _changed_settings(
    repo: Repo, file: Examination, whole: _Control | None
) -> Iterator[tuple[_Control, _Edit]]:
    """For each control in a file, its first line that differs in more than a version."""
    if file.is_inert:
        return
    new, old = (_settings(repo, side, file, whole) for side in (Side.HEAD, Side.BASE))
    counts = Counter(each[2] for each in new.values())
    counts.subtract(each[2] for each in old.values())
    found: dict[_Control, _Edit] = {}
    gained = [(n, "gains", *each) for n, each in new.items() if counts[each[2]] > 0]
    lost = [(file.lines.to_head(n), "loses", *e) for n, e in old.items() if counts[e[2]] < 0]
    # A line that only opens a block says least.
    for line, verb, control, text, _ in sorted(gained + lost, key=lambda e: e[3][-1] in ":|[{"):
        found.setdefault(control, _Edit(file.path, line, f"{verb} {quote(text)}"))
    yield from found.items()


def _settings(
    repo: Repo, side: Side, file: Examination, whole: _Control | None
) -> dict[int, tuple[_Control, str, str]]:
    """The edited lines that belong to a control, each with its text and its form for comparing."""
    edited, control, found = repo.edited_lines(side, file), whole, {}
    path = file.path if side is Side.HEAD else file.change.base_path
    for number, line in enumerate(repo.lines(side, path), 1):
        if whole is None and (header := _SECTION.match(line)):
            words = re.split("[.:-]", header[1] or header[2])[:2]
            control = next((_SECTIONS[word] for word in words if word in _SECTIONS), None)
        text = f" {line[:500]}".partition(" #")[0].strip() if number in edited else ""
        is_label = text.lstrip("- ").startswith(("name:", "description:", "//"))
        form = squash(text if control is _OWNERS else _VERSION.sub("", text)).strip("-,'\"[]{}")
        if control and form and not is_label:
            found[number] = control, text, form.replace("'", '"')
    return found
