"""On a server, an analysis runs in a worker process, and no check across files can run away."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from bot.scan.pipeline import scan
from bot.scan.pool import Pool
from bot.scan.process import Stopped
from detectors import limits
from detectors.engine import rounds
from detectors.model import Config, Found, Severity, Vector
from detectors.needs import Ecosystem, Package, PackageRecord
from detectors.rules import fact_kinds
from scoring.verdict import Conclusion
from tests.bot.scan import guests
from tests.support import KnownPackages, places, prompts, scan_change, source_of, swallow

BASE = {
    "requirements.txt": "attrs\n",
    "app/__init__.py": "",
    "app/api.py": "def load(path):\n    return path\n\n\ndef save():\n    return 2\n",
    "app/user.py": "from app.api import load, save\n\nload(save())\n",
}
HEAD = {
    "requirements.txt": "attrs\nnowhere-kit\n",
    "app/api.py": "def load(path, mode):\n    return path, mode\n",
    "app/job.py": swallow(),
}


@pytest.fixture
def host(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(guests.__file__).parents[3]))
    with Pool(1) as pool:
        yield pool


def lost(report):
    return [gap.reason for gap in report.verdict.lost]


def test_a_hosted_scan_gives_the_same_report(pool):
    records = {Package(Ecosystem.PYPI, "nowhere-kit"): PackageRecord("the index", exists=False)}
    options = {"registries": KnownPackages(records), "public": True}
    report = scan_change(HEAD, BASE, pool=pool, **options)
    assert report == scan_change(HEAD, BASE, **options)
    assert {"unknown-package", "removed-symbol"} <= {each.rule for each in prompts(report)}


def test_the_pool_and_kept_objects_answer_from_here_and_the_process_is_used_again(host):
    kept = ["second", "first"]
    (pid, *first), (again, *second) = (host.host(guests.where, [kept]) for _ in range(2))
    assert (first, second, kept) == (["first", [Found(1)]], ["second", [Found(1)]], [])
    assert pid == again != os.getpid()


def test_scans_that_wait_do_not_hold_each_other_up_and_spare_processes_end(host, monkeypatch):
    barrier = threading.Barrier(2)
    with ThreadPoolExecutor(2) as threads:
        pids = set(threads.map(lambda _: host.host(guests.wait, [barrier]), range(2)))
    host.trim()
    assert len(pids) == len(host._live) == 2
    monkeypatch.setattr("bot.scan.pool._SPARE_SECONDS", -1)
    for _ in range(2):
        host.trim()
        assert len(host._live) == 1


def test_a_sources_error_reaches_the_caller_unchanged(pool):
    source, error = source_of(HEAD, BASE), ConnectionError("GitHub is down")

    def fail(_):
        raise error

    source.read = fail
    with pytest.raises(ConnectionError) as raised:
        scan(source, pool, Config())
    assert raised.value is error
    assert prompts(scan_change({"a.py": swallow()}, pool=pool))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((guests.spin, ()), Stopped, "past the limit of 0.3 s"),
        ((guests.grow, ()), Stopped, "more than 2 GB"),
        ((guests.call, (), os.abort), Stopped, "crashed"),
        ((guests.call, (), int, "x"), RuntimeError, "(?s)Traceback.*ValueError"),
    ],
)
def test_a_failed_analysis_costs_only_its_scan(host, monkeypatch, arguments, error, message):
    assert host.host(guests.call, (), abs, -1) == 1
    with monkeypatch.context() as patched, pytest.raises(error, match=message):
        patched.setattr(limits, "SECONDS_PER_ANALYSIS", 0.3 if guests.spin in arguments else 60)
        host.host(*arguments)
    assert host.host(guests.call, (), abs, -2) == 2


@pytest.mark.parametrize(
    ("check", "reason"),
    [(guests.spin, "was stopped at its limit of 2 s"), (guests.grow, "ran out of memory")],
)
def test_a_rule_past_a_limit_is_named_and_the_others_report(host, check, reason):
    host.host(guests.sabotage, (), check)
    report = scan_change(HEAD, BASE, pool=host, config=Config(fail_on=Severity.CRITICAL))
    assert lost(report) == [f"the rule probe {reason}"]
    assert places(report, "removed-symbol")
    assert report.verdict.conclusion is Conclusion.FAILURE


def test_past_the_limit_for_all_checks_each_that_is_left_is_named(one_shot, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS_FOR_ALL_CHECKS", 0.05)
    monkeypatch.setattr(rounds, "rules", guests.with_rule(guests.spin))
    report = scan_change(HEAD, BASE, pool=one_shot)
    stopped = "the rule {} was stopped at the limit of 0.05 s for all such checks".format
    assert {stopped("probe"), stopped("removed-symbol")} <= set(lost(report))
    assert [each.path for each in prompts(report)] == ["app/job.py"]


def test_a_stopped_fact_only_leaves_its_vector_unverified(one_shot, monkeypatch):
    kind = replace(fact_kinds()["size"], id="probe", vector=Vector.SUPPLY_CHAIN, check=guests.spin)
    monkeypatch.setattr(rounds, "fact_kinds", lambda: {**fact_kinds(), "probe": kind})
    monkeypatch.setattr(limits, "SECONDS_PER_CHECK", 1)
    report = scan_change({"a.py": "A = 1\n"}, pool=one_shot)
    assert "probe was stopped" in report.analysis.unverified[Vector.SUPPLY_CHAIN].reason
    assert lost(report) == []
