"""Reports built by hand, so that renderers are tested without any rule."""

from dataclasses import replace

from bot.scan.report import EarlierPrompt, Report, Since
from detectors.model import (
    Analysis,
    Category,
    ChangeFact,
    ChangeKind,
    Config,
    Context,
    FileSummary,
    Finding,
    Gap,
    GapKind,
    Hidden,
    Plural,
    Severity,
    Stop,
    Tier,
    Vector,
)
from scoring.vectors import score
from scoring.verdict import judge

BLOB_URL = "https://github.example/acme/app/blob/" + "b" * 40


def finding(path="app/jobs.py", line=4, category=Category.EMPTY_ERROR_HANDLERS, **fields):
    usual = Finding(
        id=f"{category.name[:4].lower()}{len(path):02x}{line:04x}",
        rule=category.name.lower().replace("_", "-"),
        category=category,
        severity=category.severity,
        tier=Tier.PROMPT,
        vectors=category.vectors,
        path=path,
        line=line,
        end_line=line,
        message="`except Exception` discards every error.",
        question="Who learns that this failed?",
        snippet="except Exception:\n    pass",
    )
    return replace(usual, **fields)


def signal(path="app/jobs.py", line=30, **fields):
    usual = {
        "tier": Tier.SIGNAL,
        "context": Context.COMMENT,
        "message": "A banner divides the file.",
        "question": "Would a function name say this?",
        "snippet": "# ======",
    }
    return finding(path, line, Category.DECORATIVE_SEPARATORS, **usual | fields)


def fact(name="left-pad", **fields):
    usual = ChangeFact(
        kind="dependency-added",
        vector=Vector.SUPPLY_CHAIN,
        level=Severity.MEDIUM,
        message=f"`{name}` is new at run time.",
        question=f"Is `{name}` needed?",
        path="web/package.json",
        line=7,
        subject=f"`{name}`",
        plural=Plural("{count} new packages: {subjects}.", "Are all {count} needed?"),
    )
    return replace(usual, **fields)


def report(*findings, config=None, problems=(), since=None, **analysis_fields):
    config = config or Config()
    paths = sorted({f.path for f in findings if f.path} or {"app/jobs.py"})
    files = tuple(FileSummary(path, ChangeKind.CODE, 40, 2, scanned=True) for path in paths)
    analysis = Analysis(findings, **{"files": files} | analysis_fields)
    verdict = judge(analysis, config)
    return Report(analysis, score(analysis), verdict, config, "a" * 40, "b" * 40, problems, since)


def busy():
    """A report with something in every part."""
    missing = finding(
        "web/api.py",
        2,
        Category.HALLUCINATION_INDICATORS,
        message="`app.jobs` defines no `run_all`.",
        question="Where is this defined?",
        snippet="from app.jobs import run_all",
    )
    unexplained = finding(
        "",
        0,
        Category.UNEXPLAINED_CHANGE,
        message="The description is empty.",
        question="What is this change for?",
        snippet="",
    )
    return report(
        unexplained,
        finding(),
        *(signal(line=line) for line in (30, 32, 34)),
        missing,
        files=(
            FileSummary("README.md", ChangeKind.DOCS, 5, 1, scanned=True, skim=True),
            FileSummary("app/jobs.py", ChangeKind.CODE, 80, 9, True, ("@acme/backend",)),
            FileSummary("package-lock.json", ChangeKind.GENERATED, 900, skim=True),
            FileSummary("web/api.py", ChangeKind.CODE, 15, 0, True, ("@acme/backend", "@mona")),
        ),
        gaps=(
            Gap("package-lock.json", "a lock file", GapKind.SKIPPED),
            Gap("requirements.txt", "`leftpad` was not looked up", GapKind.UNVERIFIED),
        ),
        hidden=(Hidden(finding(line=70), dismissed=False, reason="best-effort clean-up"),),
        suppressions_added=1,
        reading_order=(
            Stop("app/jobs.py", 3, ("run", "retry"), "adds 4 branches"),
            Stop("web/api.py", 2, (), "changes its imports"),
        ),
        untested=True,
        facts=(fact(),),
        problems=(".github/hunkwise.yml, line 2: `exclud`: unknown key",),
        since=Since(
            "c" * 40,
            new=frozenset({missing.id}),
            still_open=frozenset({finding().id, unexplained.id}),
            fixed=(EarlierPrompt("old1", "unused-import", "web/api.py", "`os` is never used."),),
        ),
    )
