"""Scans with only the import rules switched on."""

from detectors.model import Category, Config
from detectors.rules import rules
from tests.support import places, scan_change

UNUSED, INVENTED = Category.UNUSED_IMPORTS, Category.HALLUCINATION_INDICATORS
REMOVED = Category.REMOVED_SYMBOL

PYPROJECT = {"pyproject.toml": '[project]\nname = "app"\n'}
GO_MOD = {"go.mod": "module example.com/app\n\ngo 1.22\n"}
CARGO = {"Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n'}
JAVA = "src/main/java/com/acme/app"


def report_on(categories, head, base=None, **options):
    off = frozenset(rule.id for rule in rules().values() if rule.category not in categories)
    return scan_change(head, base, config=Config(rules_off=off), **options)


def lines_found(category, path, text, siblings=None):
    """The lines reported in a new file, where nothing may be left unverified."""
    report = report_on([category], {path: text}, siblings)
    assert not report.analysis.gaps
    return [int(place.rpartition(":")[2]) for place in places(report)]


def messages(report):
    return [finding.message for finding in report.analysis.findings]
