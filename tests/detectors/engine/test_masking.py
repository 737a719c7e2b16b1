import json
from dataclasses import replace
from types import SimpleNamespace

import pytest

from bot.render.payload import payload
from detectors.engine import rounds
from detectors.engine.masking import masked
from detectors.model import Analysis, Config, CustomRule, Fix, Gap
from tests.bot.render.samples import finding
from tests.support import facts, scan_change

SECRET = "hunter2Prod99"
HEAD = {
    "requirements.txt": f"lib @ git+https://ci:{SECRET}@git.example.com/acme/lib.git@main\n",
    "deploy.sh": f"#!/bin/sh\ncurl -A {'a' * 92} https://ci:{SECRET}@get.example.com/i.sh | sh\n",
    "app/keys.py": f'KEYS = dict(mail="YOUR_API_KEY", {"a" * 150}=1, password="{SECRET}")\n',
    "app/run.py": "def run(job):\n    try:\n        job()\n"
    f"    except Exception:\n        pass\n\n\nlogin(db_password='{SECRET}')\n",
}
CONFIG = Config(custom_rules=(CustomRule("hunt", "Why?", regex=r"hunter\w+"),))


def holding(lines):
    return SimpleNamespace(lines=lambda side, path: lines)


def test_a_scan_shows_no_secret_and_keeps_its_ids(monkeypatch):
    report = scan_change(HEAD, config=CONFIG)
    assert {found.path for found in report.analysis.findings} == set(HEAD)
    shown = json.dumps(payload(report))
    assert "hunte" not in shown and "YOUR_API_KEY" in shown

    monkeypatch.setattr(rounds, "masked", lambda analysis, _: analysis)
    bare = scan_change(HEAD, config=CONFIG).analysis.findings
    assert SECRET in repr(bare)
    assert [found.id for found in bare] == [found.id for found in report.analysis.findings]


def test_hidden_findings_and_their_reasons_are_masked():
    ids = [found.id for found in scan_change(HEAD).analysis.findings]
    report = scan_change(HEAD, dismissed=dict.fromkeys(ids, f"the password is {SECRET}"))
    assert len(report.analysis.hidden) == len(ids) > 0
    assert "hunte" not in json.dumps(payload(report))


def test_a_gap_is_masked():
    gap = Gap("a.txt", f"the index `https://ci:{SECRET}@pypi.example.com` was not asked")
    [shown] = masked(Analysis(gaps=(gap,)), holding(())).gaps
    assert shown.reason == "the index `https://[masked]@pypi.example.com` was not asked"


def test_a_fix_that_would_show_or_alter_a_secret_is_dropped():
    lines = ["import os", f"password = '{SECRET}'  # set it"]
    fixes = [Fix(1, 1), Fix(1, 2), Fix(2, 2, lines[1][:-10]), Fix(1, 1, f"use('{SECRET}')")]
    found = tuple(replace(finding(line=1), fix=fix) for fix in fixes)
    kept = [each.fix for each in masked(Analysis(found), holding(lines)).findings]
    assert kept == [Fix(1, 1), None, None, None]


@pytest.mark.parametrize("after", [" x", " and then a few more words, to the number "])
def test_a_quotation_that_begins_inside_a_secret_is_masked(after):
    token = "ghp_" + "a8Kd93LmZq7Xw2Vb5Nc1Rt6Yu4Io0PpAsDfG"
    test = f'def test_a():\n    assert head() == "Bearer, at some length, {token}%s{after}"\n'
    report = scan_change({"tests/test_a.py": test % " 2"}, {"tests/test_a.py": test % " 1"})
    [fact] = facts(report, "expectation-changed")
    assert "…[masked] 2" in fact.message and "…[masked] 1" in fact.message
    assert token[-6:] not in json.dumps(payload(report))


def test_a_removed_setting_is_masked_however_far_down_it_stood():
    jobs = "on: push\njobs:\n  a:\n    steps:\n      - run: make\n"
    others = "  # A note.\n" * 30
    base = f"env:\n  NAME: word\n{others}  db_password: correcthorse\n{jobs}"
    path = ".github/workflows/ci.yml"
    report = scan_change({path: f"env:\n  NAME: word\n{jobs}"}, {path: base})
    [fact] = facts(report, "review-controls")
    assert "`db_password: [masked]`" in fact.message


def test_the_login_beside_a_new_registry_is_masked():
    report = scan_change({".npmrc": "registry=https://npm.example.com\n_auth=YmFsbDpiYWxs\n"})
    [fact] = facts(report, "dependency-source")
    assert fact.excerpt[-1].text == "_auth=[masked]"
