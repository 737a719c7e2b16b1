"""Scans of small changes held in memory, and of real git repositories through the command."""

import json
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

from bot.scan.pipeline import scan
from bot.sources import Comparison
from bot.sources.local import LocalSource, whole_tree
from detectors.engine.doubts import doubts_of
from detectors.model import Absent, Change, Config, Found, GapKind, Proposal, Status, Tier, Unknown
from detectors.needs import Entry
from detectors.rules import rules

HUNKWISE = str(Path(sys.executable).parent / "hunkwise")
#: A snippet need not define what it uses, nor use what it defines.
SNIPPETS = Config(
    rules_off=frozenset({"undefined-name", "unused-function", "unused-parameter", "unused-setting"})
)


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


class InProcess:
    """A pool that runs tasks in the caller, with no limits and no cache."""

    def timer(self):
        return nullcontext

    def host(self, function, kept, *arguments):
        return function(self, *kept, *arguments)

    def map(self, tasks, deadline, done):
        return [task.function(*task.arguments, *task.scratch) for task in tasks]


class MemoryTree:
    def __init__(self, files):
        self.files = {path: as_bytes(content) for path, content in files.items()}
        self.entries = {path: Entry(len(data)) for path, data in sorted(self.files.items())}

    def read(self, paths):
        return [Found(self.files[path]) if path in self.files else Absent() for path in paths]


class KnownPackages:
    def __init__(self, records):
        self.records = records
        self.asked = []

    def look_up(self, packages):
        self.asked += packages
        unknown = Unknown("the test gave no answer")
        return {p: Found(self.records[p]) if p in self.records else unknown for p in packages}


def source_of(head, base=None, delete=(), renames=None):
    """`head` holds the files that change. `renames` maps a new path to its old one."""
    base, renames = base or {}, renames or {}
    gone = {*delete, *renames.values()}
    before = MemoryTree(base)
    after = MemoryTree({path: text for path, text in base.items() if path not in gone} | head)
    changes = [Change(path, Status.DELETED) for path in delete]
    for path in head:
        if path in renames:
            changes.append(Change(path, Status.RENAMED, renames[path]))
        elif before.files.get(path) != after.files[path]:
            changes.append(Change(path, Status.MODIFIED if path in base else Status.ADDED))
    return LocalSource(Comparison(tuple(changes)), before, after)


def scan_change(head, base=None, delete=(), renames=None, config=None, pool=None, **options):
    """The report on a change. Without a pool of the test's own, nothing may crash."""
    source = source_of(head, base, delete, renames)
    report = scan(source, pool or InProcess(), config or Config(), **options)
    if pool is None:
        assert not [gap for gap in report.analysis.gaps if "crashed" in gap.reason]
    assert not undeclared_doubts(report)
    return report


def scan_example(example):
    base = dict(example.siblings or {})
    if example.base is not None:
        base[example.path] = example.base
    return scan_change(
        {example.path: example.text, **(example.also or {})},
        base,
        example.delete,
        config=Config(package_lookups=True, title_pattern=example.title_pattern),
        proposal=example.proposal,
        registries=KnownPackages(example.registry or {}),
    )


def facts(report, kind):
    return [fact for fact in report.analysis.facts if fact.kind == kind]


def undeclared_doubts(report):
    """Every scan in the tests holds that `explain` lists each doubt which a finding can carry."""
    findings = (finding for finding in report.analysis.findings if finding.rule in rules())
    return [
        (finding.rule, name)
        for finding in findings
        for name in finding.doubts
        if name not in [doubt.name for doubt in doubts_of(rules()[finding.rule])]
    ]


def scan_tree(files, config=None):
    return scan(whole_tree(MemoryTree(files)), InProcess(), config or Config())


def places(report, rule=None, category=None):
    """Where a report's findings are, as "path:line"."""
    return [
        f"{finding.path}:{finding.line}"
        for finding in report.analysis.findings
        if rule in (None, finding.rule) and category in (None, finding.category)
    ]


def prompts(report):
    return [finding for finding in report.analysis.findings if finding.tier is Tier.PROMPT]


def asked(head, base=None, title=None, description=None):
    """The rules that prompt on a change that is made of snippets."""
    report = scan_change(head, base, config=SNIPPETS, proposal=Proposal(title, description))
    return [finding.rule for finding in prompts(report)]


def unverified(report):
    return [gap for gap in report.analysis.gaps if gap.kind is GapKind.UNVERIFIED]


def git(repo, *arguments):
    settings = ["user.name=test", "user.email=test@example.invalid", "core.autocrlf=false"]
    settings.append("commit.gpgsign=false")
    command = ["git", "-C", str(repo), *(word for s in settings for word in ("-c", s)), *arguments]
    done = subprocess.run(command, check=True, capture_output=True)
    return done.stdout.decode(errors="surrogateescape").strip()


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))


def commit(repo, files, delete=()):
    """Write and delete files in a repository, which is made if need be; return the commit."""
    if not (repo / ".git").exists():
        repo.mkdir(parents=True, exist_ok=True)
        git(repo, "init", "-q", "-b", "main")
    write(repo, files)
    for name in delete:
        (repo / name).unlink()
    git(repo, "add", "-A", "-f")
    git(repo, "commit", "-q", "--allow-empty", "-m", "change")
    return git(repo, "rev-parse", "HEAD")


def hunkwise(*arguments, **options):
    """Run the installed command."""
    command = [HUNKWISE, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def scan_payload(*arguments, **options):
    done = hunkwise("scan", *arguments, "--offline", "--format", "json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def swallow(name="run"):
    """Five lines of Python whose fourth is an empty error handler."""
    return (
        f"def {name}(job):\n    try:\n        job.{name}()\n    except Exception:\n        pass\n"
    )
