import pytest

from bot.render import check_run, render
from bot.scan.report import EarlierPrompt, Since
from detectors.model import Category, ChangeKind, Config, FileSummary, Gap, GapKind, Severity, Stop
from tests.bot.render.samples import BLOB_URL, busy, fact, finding, report, signal

LIMIT = 65_535
LOST = Gap("big.py", "its parser ran out of time", GapKind.LOST)
GATED = Config(fail_on=Severity.HIGH)


def output(scanned, max_bytes=LIMIT):
    return check_run.output(scanned, BLOB_URL, max_bytes)


@pytest.mark.parametrize(
    ("scanned", "title"),
    [
        (report(), "No questions for the reviewer"),
        (report(files=()), "No changes to scan"),
        (report(signal()), "No questions for the reviewer"),
        (report(facts=(fact(),)), "Worth a close look: supply chain (medium)"),
        (report(finding()), "1 question for the reviewer"),
        (report(finding(), config=GATED), "1 question for the reviewer (fails at high or above)"),
        (report(gaps=(LOST,)), "Incomplete scan: no questions so far"),
    ],
)
def test_the_title_is_a_plain_verdict(scanned, title):
    assert output(scanned).title == title


def test_the_summary_runs_from_most_to_least_important():
    summary = output(busy()).summary
    landmarks = [
        "| **Ownership** ",
        "| **Supply chain** | 🔴&nbsp;**Critical** | `app.jobs` defines no `run_all`.",
        "| **Over-engineering** | 🟠&nbsp;**High** | `except Exception` discards every error.",
        "| **Review effort** ",
        "line 2: `exclud`: unknown key",
        "1 new, 1 fixed, 2 still open",
        f"[`web/api.py:2`]({BLOB_URL}/web/api.py#L2) · **new**",
        f"[`app/jobs.py:4`]({BLOB_URL}/app/jobs.py#L4)  \n",
        "The description is empty.  \n",
        "`os` is never used.",
        "`left-pad` is new at run time.",
        "in `run` and `retry`",
        "docstrings: `README.md`",
        "`@acme/backend` (2 files)",
        "best-effort clean-up",
        "<summary>3 signals",
        "<summary>Points by directory",
        "Time factor",
        "`leftpad` was not looked up",
        "a lock file",
    ]
    positions = [summary.index(landmark) for landmark in landmarks]
    assert positions == sorted(positions)


def test_a_clean_change_gets_a_few_lines_that_name_the_vectors():
    clean = output(report())
    assert len(clean.summary.splitlines()) <= 3
    assert "ownership, supply chain, over-engineering or review effort" in clean.summary
    assert not clean.annotations


def test_forty_new_packages_are_one_line_and_can_be_unfolded():
    summary = output(report(facts=tuple(fact(f"p{n}") for n in range(40)))).summary
    shown, _, folded = summary.partition("<details>")
    (line,) = (line for line in shown.splitlines() if "`p" in line)
    assert "40 new packages: `p0`, `p1`, `p2` and 37 more." in line
    assert line.endswith("| Are all 40 needed? |")
    assert "| **Ownership** | Nothing found |" in shown and "Low" not in shown
    assert "`p39` is new" in folded


def test_many_kinds_of_fact_are_capped_and_none_is_told_twice():
    facts = tuple(fact(f"p{n}", kind=f"kind-{n}") for n in range(20))
    summary = output(report(facts=facts)).summary
    assert summary.partition("<details>")[0].count("is new at run time") == 7
    assert all(summary.count(each.message) == 1 for each in facts)


def test_a_deleted_file_is_not_linked():
    files = (FileSummary("web/package.json", ChangeKind.DELETED),)
    assert BLOB_URL not in output(report(facts=(fact(line=0),), files=files)).summary


def test_a_clean_change_owns_up_to_what_was_not_checked():
    summary = output(report(gaps=(LOST, Gap("go.mod", "look-ups are off")))).summary
    shown, _, folded = summary.partition("<details>")
    assert "`big.py`: its parser ran out of time" in shown
    assert "/rescan" in shown
    assert "1 check unverified" in shown
    assert "look-ups are off" in folded


def test_a_push_that_fixes_everything_says_so():
    fixed = (EarlierPrompt("1", "unused-import", "a.py", "`os` is never used."),)
    summary = output(report(since=Since("c" * 40, frozenset(), frozenset(), fixed))).summary
    assert "0 new, 1 fixed, 0 still open" in summary


def test_the_reading_order_stays_short():
    stops = tuple(Stop(f"f{number}.py", 1, (), "changes a branch") for number in range(40))
    summary = output(report(finding(), reading_order=stops)).summary
    assert summary.count("changes a branch") == 5
    assert "and 32 more" in summary


def test_a_link_to_a_rendered_file_asks_for_its_lines():
    summary = output(report(finding("README.md", 3, end_line=5))).summary
    assert f"{BLOB_URL}/README.md?plain=1#L3-L5" in summary


def test_an_annotation_says_what_was_seen_then_asks_and_gives_its_id():
    (note,) = output(report(finding(id="abc123def456"), signal())).annotations
    assert (note["path"], note["start_line"], note["end_line"]) == ("app/jobs.py", 4, 4)
    seen, question, dismissal = note["message"].split("\n\n")
    assert (seen, question) == (finding().message, finding().question)
    assert "/hunkwise dismiss abc123def456" in dismissal


def test_a_folded_annotation_lists_its_lines_and_ids():
    findings = [finding(line=4), finding(line=9), finding(line=20, message="Another fault")]
    (note,) = output(report(*findings)).annotations
    assert note["message"].startswith(
        "Lines 4 and 9: `except Exception` discards every error.\nLine 20: Another fault.\n\n"
    )
    assert all(each.id in note["message"] for each in findings)


def test_an_annotation_fits_githubs_limits_however_much_it_folds():
    findings = [finding(line=line, message=f"{line}" + "😀" * 5000) for line in range(1, 500)]
    (note,) = output(report(*findings)).annotations
    assert len(note["message"].encode()) < 64_000
    assert len(note["title"]) <= 255


def test_only_what_fails_the_run_is_annotated_as_a_failure():
    findings = finding(), finding(category=Category.DEAD_CODE), signal()
    notes = output(report(*findings, config=Config(fail_on=Severity.HIGH, strict=True))).annotations
    assert [note["annotation_level"] for note in notes] == ["failure", "warning", "notice"]


def test_prompts_past_max_annotations_are_still_in_the_summary():
    capped = output(report(finding("a.py"), finding("b.py"), config=Config(max_annotations=1)))
    assert len(capped.annotations) == 1
    assert "b.py:4" in capped.summary
    assert "leaves out 1 annotation" in capped.summary


def test_a_long_summary_loses_its_least_important_end_and_says_so():
    signals = [signal(f"é/{number}.py") for number in range(2000)]
    summary = output(report(finding(), *signals, gaps=(Gap("z", "unread"),))).summary
    assert LIMIT - 1000 < len(summary.encode()) <= LIMIT
    assert "Who learns that this failed?" in summary
    assert "1 check unverified" in summary
    left_out = 2000 - summary.count("A banner divides")
    assert f"shortened to fit.** It leaves out {left_out:,} more from the signals, the" in summary


def test_a_summary_of_any_size_is_whole_or_says_that_it_is_not():
    whole = output(busy()).summary
    for size in [*range(400, len(whole.encode()), 13), len(whole.encode()) - 1]:
        summary = output(busy(), size).summary
        assert len(summary.encode()) <= size
        assert summary.count("<details>") == summary.count("</details>")
        assert summary.endswith("reports everything.\n")
    assert output(busy(), len(whole.encode())).summary == whole


def test_markdown_is_the_check_runs_text():
    unlinked = check_run.output(busy(), None, LIMIT)
    assert render(busy(), "markdown") == f"## {unlinked.title}\n\n{unlinked.summary}"


def test_an_unfinished_scan_says_why_and_how_to_retry():
    summary = check_run.unfinished("GitHub kept answering 502").summary
    assert "GitHub kept answering 502." in summary
    assert "/rescan" in summary


def test_a_file_past_a_limit_gets_a_remedy_that_works():
    too_large = Gap("big.js", "larger than the limit of 2 MB for one file", GapKind.LOST)
    assert "under `exclude`" in output(report(gaps=(too_large,))).summary
    assert "under `exclude`" not in output(report(gaps=(LOST,))).summary
