"""Each fault of `faults.toml`, planted in a clean file, is reported under its category."""

import re
import textwrap
import tomllib
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from detectors.model import Category, Config, Found, Tier
from detectors.needs import PackageRecord
from detectors.rules import rules
from tests.support import scan_change

HOSTS = tomllib.loads(Path(__file__).with_name("hosts.toml").read_text("utf-8"))
FAULTS = tomllib.loads(Path(__file__).with_name("faults.toml").read_text("utf-8"))
MANIFESTS = {"python": "requirements", "typescript": "package", "go": "gomod", "rust": "cargo"}
PROMPTING = {rule.category for rule in rules().values() if rule.tier is Tier.PROMPT}
NOW = datetime(2026, 1, 1, tzinfo=UTC)
AGES = {"old": timedelta(days=2000), "new": timedelta(days=3)}


class Registry:
    """Knows no package, or, given an age, every package at version 1.0.0 only."""

    def __init__(self, age):
        self.record = PackageRecord("the registry", exists=False)
        if age:
            self.record = PackageRecord("the registry", True, {"1.0.0"}, NOW - age, NOW, True)

    def look_up(self, packages):
        return dict.fromkeys(packages, Found(self.record))


def planted(kind, **texts):
    def fill(mark):
        return textwrap.indent(texts[mark[2]] + "\n", mark[1]) if texts.get(mark[2]) else ""

    path, host = HOSTS[kind]
    return {path: re.sub(r"(?m)^([ \t]*)@(\w+)\n", fill, f"@start\n{host}\n@end\n")}


def categories(category, kind, place, text, detail=""):
    base = planted(kind) | (planted(MANIFESTS[kind]) if kind in MANIFESTS else {})
    head = planted(kind, **{place: text}, **({"body": detail} if place == "imports" else {}))
    is_asked = category is Category.UNKNOWN_PACKAGE or (place == "entry" and detail)
    registry = Registry(AGES.get(detail)) if is_asked else None
    report = scan_change(head, base, config=Config(package_lookups=True), registries=registry)
    findings = report.analysis.findings
    return {f.category for f in findings if f.tier is Tier.PROMPT or f.category not in PROMPTING}


@pytest.mark.parametrize("name", FAULTS)
def test_planted_faults_are_found(name):
    category = Category[name.upper()]
    assert [row for row in FAULTS[name] if category not in categories(category, *row)] == []
