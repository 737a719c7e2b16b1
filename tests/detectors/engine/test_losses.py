"""A crash or a stop on the way to a check's answer never passes for a clean scan."""

import pytest

from bot.scan.fetch import Fetcher
from bot.scan.pipeline import scan
from detectors import limits
from detectors.engine.examine import extract
from detectors.model import Config, Severity, Unknown, Vector
from detectors.needs import Failed
from scoring.brief import State
from scoring.verdict import Conclusion
from tests.support import InProcess, scan_change, source_of

GATED = Config(fail_on=Severity.MEDIUM)
WORKFLOW = ".github/workflows/ci.yml"
STEPS = "on: push\njobs:\n  test:\n    runs-on: linux\n    steps:\n      - run: pytest\n"
USED = {"a.js": "export function f() {}\n", "b.js": 'import { f } from "./a.js";\nf();\n'}
REMOVAL = {"a.js": "export const g = 1;\n"}


class Crashing(InProcess):
    def __init__(self, path):
        self.path = path

    def map(self, tasks, deadline, done):
        answers = super().map(tasks, deadline, done)
        crashes = (task.function is extract and task.arguments[0] == self.path for task in tasks)
        return [Failed("it crashed") if c else a for c, a in zip(crashes, answers, strict=True)]


def is_incomplete(report):
    verdict = report.verdict
    return verdict.conclusion is Conclusion.FAILURE and verdict.lost and not verdict.reached


def test_a_stopped_search_closes_the_gate(monkeypatch):
    monkeypatch.setattr(limits, "SECONDS_PER_SEARCH", -1)
    assert is_incomplete(scan_change(REMOVAL, USED, config=GATED))


def test_a_repository_too_large_to_search_does_not(monkeypatch):
    monkeypatch.setattr(limits, "SEARCH_BYTES", 1)
    report = scan_change(REMOVAL, USED, config=GATED)
    assert report.verdict.conclusion is Conclusion.SUCCESS
    assert report.brief.vectors[Vector.OWNERSHIP].state is State.UNVERIFIED


def test_time_that_runs_out_after_the_changed_files_closes_the_gate(monkeypatch):
    examine = Fetcher._examine

    def then_expire(fetcher, needs):
        examine(fetcher, needs)
        fetcher._deadline *= not needs

    monkeypatch.setattr(Fetcher, "_examine", then_expire)
    assert is_incomplete(scan_change(REMOVAL, USED, config=GATED))


def test_a_crash_of_a_lock_reader_closes_the_gate():
    asking = '{{"dependencies": {{"semver": "{}"}}}}\n'.format
    base = {"package.json": asking("^6.3.0"), "yarn.lock": 'semver@^6.3.0:\n  version "6.3.1"\n'}
    head = {"package.json": asking("^7.6.0")}
    assert is_incomplete(scan_change(head, base, config=GATED, pool=Crashing("yarn.lock")))


def test_an_unchanged_file_that_crashes_its_parser_is_only_unverified():
    head = {"c.js": 'import { f } from "./a.js";\nf();\n'}
    report = scan_change(head, USED, config=GATED, pool=Crashing("blob.js"))
    assert report.verdict.conclusion is Conclusion.SUCCESS
    assert any("it crashed" in gap.reason for gap in report.analysis.gaps)


@pytest.mark.parametrize(
    ("path", "is_lost"),
    [(WORKFLOW, True), ("pnpm-workspace.yaml", True), ("data/rows.yml", False)],
)
def test_a_workflow_or_manifest_cannot_hide_past_a_limit(path, is_lost):
    deep = "x: " + "[" * 300 + "]" * 300 + "\n"
    report = scan_change({path: deep}, {path: STEPS}, config=GATED)
    assert bool(is_incomplete(report)) is is_lost


def test_a_generated_workflow_leaves_the_supply_chain_unverified():
    report = scan_change({WORKFLOW: f"# @generated\npermissions: write-all\n{STEPS}"}, config=GATED)
    assert report.verdict.conclusion is Conclusion.SUCCESS
    assert report.brief.vectors[Vector.SUPPLY_CHAIN].state is State.UNVERIFIED


@pytest.mark.parametrize(
    ("head", "vector"),
    [
        ({"setup.sh": "make all\n"}, Vector.SUPPLY_CHAIN),
        ({"package.json": '{"dependencies": {"left-pad": "1"}}\n'}, Vector.OVER_ENGINEERING),
    ],
)
def test_a_missing_listing_is_not_nothing_found(head, vector):
    base = {"package.json": '{"scripts": {"postinstall": "sh setup.sh"}}\n', "setup.sh": "make\n"}
    source = source_of(head, base)
    source.paths = lambda _: Unknown("it was refused")
    assert scan(source, InProcess(), Config()).brief.vectors[vector].state is State.UNVERIFIED
