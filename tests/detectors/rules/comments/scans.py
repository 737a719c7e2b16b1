"""The tiers at which one category is reported."""

from tests.support import scan_change


def tiers(path, text, category, base=None):
    report = scan_change({path: text + "\n"}, base and {path: base + "\n"})
    return [f.tier for f in report.analysis.findings if f.category is category]
