"""What the facts of one kind say."""

from tests.support import facts, scan_change


def said(kind, head, base=None, **options):
    return [fact.message for fact in facts(scan_change(head, base, **options), kind)]
