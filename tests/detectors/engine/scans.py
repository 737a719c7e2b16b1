"""A scan with one custom rule."""

from detectors.model import Config, CustomRule
from tests.support import scan_change

NO_DEBUG = CustomRule("no-debug", "Should this ship?", phrase="debug me")


def custom(rule, head, base=None, **options):
    return scan_change(head, base, config=Config(custom_rules=(rule,)), **options)
