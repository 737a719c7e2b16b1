"""A file that crashes, hangs or outgrows its parser costs that file and no more."""

import os
import time

import pytest

from bot.scan.pool import OUT_OF_TIME, Pool, Task
from detectors import limits
from detectors.model import Config, Found, GapKind, Severity
from detectors.needs import Failed
from scoring.verdict import Conclusion
from tests.support import prompts, scan_change, swallow


def lost(report):
    return {gap.path: gap.reason for gap in report.analysis.gaps if gap.kind is GapKind.LOST}


@pytest.mark.parametrize("one_shot", [False, True])
def test_the_pool_outlives_a_crash_a_hang_and_a_greedy_task(one_shot):
    tasks = [
        Task(Found, (1,)),
        Task(os.abort, ()),
        Task(sum, (range(10**15),), seconds=0.2),
        Task(time.sleep, (60,), seconds=0.05),
        Task(bytearray, (2 * limits.WORKER_MEMORY_BYTES,)),
        Task(Found, (2,)),
    ]
    with Pool(1, one_shot=one_shot) as pool:
        assert pool.map(tasks) == [
            Found(1),
            Failed("its parser crashed"),
            Failed("it ran past the limit of 0.2 s"),
            Failed("it ran past the limit of 0.05 s"),
            Failed("it needs more memory than one file may use"),
            Found(2),
        ]


def test_a_parser_process_is_given_no_secret(monkeypatch):
    monkeypatch.setenv("GITHUB_PRIVATE_KEY", "secret")
    with Pool(1) as pool:
        assert pool.map([Task(os.getenv, ("GITHUB_PRIVATE_KEY", "unset"))]) == ["unset"]


def test_a_repeated_task_is_answered_from_the_cache(pool):
    first, other = Task(os.urandom, (16,)), Task(os.urandom, (17,))
    assert pool.map([first]) == pool.map([first]) != pool.map([other])


def test_scratch_arguments_do_not_count_and_a_chance_failure_is_not_kept(pool):
    first, again = (Task(max, (41,), scratch=(n,)) for n in (42, 43))
    assert pool.map([first]) == pool.map([again]) == [42]
    unkept = Task(os.urandom, (18,), is_lasting=lambda _: False)
    assert pool.map([unkept]) != pool.map([unkept])


def test_no_task_starts_past_the_deadline(pool):
    assert pool.map([Task(Found, (1,))], deadline=0) == [OUT_OF_TIME]


def test_a_lost_source_file_is_listed_and_the_rest_is_scanned(pool):
    deep = "".join(" " * level + "if x:\n" for level in range(600)) + " " * 600 + "'s'\n"
    head = {"deep.py": deep, "fine.py": swallow()}
    report = scan_change(head, pool=pool, config=Config(fail_on=Severity.CRITICAL))
    assert lost(report).keys() == {"deep.py"}
    assert [finding.path for finding in prompts(report)] == ["fine.py"]
    assert report.verdict.conclusion is Conclusion.FAILURE


def test_files_past_the_limit_of_a_change_are_listed(monkeypatch):
    monkeypatch.setattr(limits, "FILES_PER_CHANGE", 2)
    report = scan_change({f"{name}.py": swallow(name) for name in "abc"})
    assert [finding.path for finding in prompts(report)] == ["a.py", "b.py"]
    assert "files in one change" in lost(report)["c.py"]


def test_a_spent_budget_is_never_a_finding(monkeypatch):
    monkeypatch.setattr(limits, "CONTEXT_FILES", 0)
    base = {"app/__init__.py": "", "app/paths.py": "ROOT = '/'\n"}
    report = scan_change({"app/main.py": "from app.paths import HOME\n\nprint(HOME)\n"}, base)
    assert prompts(report) == []
    assert any("budget" in gap.reason for gap in report.analysis.gaps)
