"""Partial clones, sparse checkouts, merges under way and other states of a real checkout."""

import os
import subprocess

import pytest

from tests.support import commit, git, hunkwise, scan_payload, swallow, write

USES = "from lib.rates import RATE\n\nprint(RATE)\n"


def found(payload):
    return [(finding["file"], finding["line"]) for finding in payload["findings"]]


@pytest.fixture
def origin(tmp_path):
    folder = tmp_path / "origin"
    parts = {f"lib/part{n}.py": f"PART = {n}\n" for n in range(40)}
    library = {"lib/__init__.py": "", "lib/rates.py": "RATE = 1\n"}
    commit(folder, parts | library | {"app/main.py": "print(0)\n"})
    git(folder, "config", "uploadpack.allowFilter", "true")
    git(folder, "config", "uploadpack.allowAnySHA1InWant", "true")
    return folder


def clone(origin, *options):
    git(origin.parent, "clone", "-q", *options, origin.as_uri(), "clone")
    return origin.parent / "clone"


def scan_and_fetches(repo, *options):
    trace = repo.parent / "trace"
    trace.write_text("")
    done = hunkwise("scan", repo, *options, env=os.environ | {"GIT_TRACE": str(trace)})
    return done, trace.read_text().count("built-in: git fetch")


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_partial_clone_fetches_in_a_few_batches_and_never_offline(origin, kind):
    commit(origin, {"app/main.py": USES.replace("RATE", "TAX") + swallow()})
    repo = clone(origin, "--bare", f"--filter={kind}")
    done, fetches = scan_and_fetches(repo, "--base", "HEAD^", "--offline")
    assert fetches == 0
    assert ("offline" in done.stderr) if done.returncode else ("Incomplete scan" in done.stdout)
    done, fetches = scan_and_fetches(repo, "--base", "HEAD^")
    assert 0 < fetches <= 10
    assert done.stdout == hunkwise("scan", origin, "--base", "HEAD^").stdout
    assert "app/main.py:1" in done.stdout


@pytest.mark.parametrize("options", [[], ["--staged"], ["--all"], ["--patch", "-"]])
def test_a_sparse_checkout_still_has_its_other_files(origin, options):
    repo = clone(origin, "--sparse")
    git(repo, "sparse-checkout", "set", "app")
    write(repo, {"app/main.py": USES, "app/tax.py": USES.replace("RATE", "TAX")})
    git(repo, "add", "-A")
    payload = scan_payload(repo, *options, input=git(repo, "diff", "HEAD") + "\n")
    assert found(payload) == [("app/tax.py", 1)]
    assert "TAX" in payload["findings"][0]["message"]
    assert len(payload["files"]) == (44 if "--all" in options else 2)


def test_what_an_offline_sparse_clone_lacks_is_unverified(origin):
    repo = clone(origin, "--sparse", "--filter=blob:none")
    git(repo, "sparse-checkout", "set", "app")
    write(repo, {"app/main.py": USES.replace("RATE", "TAX")})
    done, fetches = scan_and_fetches(repo, "--offline")
    assert (fetches, done.returncode) == (0, 0)
    assert "No questions" in done.stdout and "unverified" in done.stdout
    assert "app/main.py:1" in hunkwise("scan", repo).stdout


@pytest.mark.parametrize(("options", "own"), [(["--staged"], []), ([], [("a.py", 4)])])
def test_a_merge_is_blamed_only_for_its_own_lines(tmp_path, options, own):
    commit(tmp_path, {"a.py": ""})
    git(tmp_path, "branch", "topic")
    commit(tmp_path, {"a.py": swallow("theirs"), "b.py": swallow("b")})
    git(tmp_path, "checkout", "-q", "topic")
    commit(tmp_path, {"a.py": swallow("ours")})
    with pytest.raises(subprocess.CalledProcessError):
        git(tmp_path, "merge", "main")
    write(tmp_path, {"a.py": swallow("ours") + swallow("theirs") + swallow("new")})
    git(tmp_path, "add", "-A")
    payload = scan_payload(tmp_path, *options)
    assert found(payload) == [*own, ("a.py", 14)]
    assert [file["path"] for file in payload["files"]] == ["a.py"]


@pytest.mark.parametrize("options", [[], ["--all"], ["--patch", "-"]])
def test_another_users_repository_is_refused_with_the_remedy(origin, options):
    env = os.environ | {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    done = hunkwise("scan", origin, *options, env=env, input=git(origin, "show") + "\n")
    assert (done.returncode, done.stdout) == (2, "")
    assert "dubious ownership" in done.stderr and "safe.directory" in done.stderr


def test_a_range_says_that_it_left_uncommitted_work_out(origin):
    assert hunkwise("scan", origin, "--base", "main").stderr == ""
    write(origin, {"new.py": swallow()})
    assert "uncommitted" in hunkwise("scan", origin, "--base", "main").stderr
    assert hunkwise("scan", origin, "--base", "main", "--head", "main").stderr == ""
