from detectors.model import Category
from tests.support import prompts, scan_change


def stale(head, base=None, **options):
    """The message of each Stale Reference prompt, by "path:line"."""
    found = prompts(scan_change(head, base, **options))
    return {
        f"{f.path}:{f.line}": f.message for f in found if f.category is Category.STALE_REFERENCE
    }
