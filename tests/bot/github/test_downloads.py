import errno
import os

import pytest

from bot.github import downloads
from bot.github.downloads import Blobs, Downloads


def filled(*repositories):
    kept = Downloads()
    for installation, repository in repositories:
        kept.of(installation, repository).keep("id", b"four")
    return kept


def test_a_blob_is_kept_once():
    blobs = Blobs()
    for oid, data in [("a", b"one"), ("b", b""), ("c", b"three"), ("a", b"one")]:
        blobs.keep(oid, data)
    assert [blobs.read(oid) for oid in "abc"] == [b"one", b"", b"three"]
    assert blobs.size == 8


def test_a_full_disk_keeps_nothing_and_spoils_nothing(monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "full")

    blobs = Blobs()
    with monkeypatch.context() as patched:
        patched.setattr(os, "pwrite", refuse)
        blobs.keep("a", b"one")
    blobs.keep("b", b"two")
    assert "a" not in blobs
    assert blobs.read("b") == b"two"


def test_no_repository_sees_the_files_of_another():
    kept = filled((1, 10))
    assert ["id" in kept.of(*key) for key in [(1, 10), (1, 11), (2, 10)]] == [True, False, False]


@pytest.mark.parametrize(("limit", "most"), [("MOST_BYTES", 8), ("MOST_REPOSITORIES", 2)])
def test_past_a_limit_the_repository_scanned_longest_ago_goes(monkeypatch, limit, most):
    monkeypatch.setattr(downloads, limit, most)
    kept = filled((1, 10), (1, 11), (1, 12), (1, 10))
    kept.trim()
    assert ["id" in kept.of(1, number) for number in (10, 11, 12)] == [True, False, True]


def test_an_idle_repository_goes_but_a_running_scan_keeps_its_files(monkeypatch):
    monkeypatch.setattr(downloads, "IDLE_SECONDS", -1)
    kept = filled((1, 10))
    in_use = kept.of(1, 10)
    kept.trim()
    assert "id" not in kept.of(1, 10)
    assert in_use.read("id") == b"four"


@pytest.mark.parametrize(("removed", "left"), [(10, [0, 1, 1]), (0, [0, 0, 1])])
def test_forgetting_a_repository_or_an_installation(removed, left):
    keys = [(1, 10), (1, 11), (2, 12)]
    kept = filled(*keys)
    kept.forget(1, removed)
    assert ["id" in kept.of(*key) for key in keys] == left
