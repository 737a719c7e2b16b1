"""Where a new file holds leftovers."""

from detectors.model import Category
from tests.detectors.rules.symbols.scans import report_on

LEFTOVER = Category.LEFTOVER


def found(path, text):
    findings = report_on([LEFTOVER], {path: text}).analysis.findings
    return [(each.rule, each.line) for each in findings]
