"""A scan with a registry that knows only what a test tells it."""

from datetime import UTC, datetime, timedelta

from detectors.model import Category, Config
from detectors.needs import PackageRecord
from tests.support import KnownPackages, places, scan_change

ABSENT = PackageRecord("deps.dev", exists=False)
NOW = datetime(2025, 6, 1, tzinfo=UTC)


def scan(head, base=None, records=None, **config):
    registries = KnownPackages(records or {})
    settings = Config(**{"package_lookups": True} | config)
    report = scan_change(head, base, config=settings, registries=registries)
    return report, [package.name for package in registries.asked]


def record(days, *versions, authoritative=True):
    first = NOW - timedelta(days)
    return PackageRecord("the index", True, frozenset(versions), first, NOW, authoritative)


def unpinned(head, base=None):
    return places(scan_change(head, base), category=Category.UNPINNED_SOURCE)
