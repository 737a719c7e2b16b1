"""Python's calls and members, through the real checker. `<<` ends each line to be reported."""

from textwrap import dedent

from detectors.model import Config
from detectors.rules import fact_kinds, rules
from tests.detectors.rules.symbols.scans import messages
from tests.support import places, scan_change, unverified

RULES = {"broken-call", "unawaited-call", "missing-member", "removed-member"}
ONLY = Config(rules_off=frozenset({*rules(), *fact_kinds()} - RULES))
QUOTE = "def quote(weight):\n    return 4 + weight\n"
ZONED = "def quote(weight, zone):\n    return 4 * zone + weight\n"
CHECKOUT = "from shipping import quote\n\nprint(quote(2))\n"


def report_on(head, base=None, **options):
    report = scan_change(head, base, config=ONLY, **options)
    assert not unverified(report)
    return report


def check(text, siblings=None, path="app.py"):
    lines = dedent(text).split("\n")
    expected = [f"{path}:{n}" for n, line in enumerate(lines, 1) if line.endswith("<<")]
    head = "\n".join(line.removesuffix("<<").rstrip() for line in lines)
    report = report_on({path: head}, siblings)
    assert sorted(places(report)) == sorted(expected), messages(report)
    return messages(report)
