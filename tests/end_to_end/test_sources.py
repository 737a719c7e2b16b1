"""A range, the index, work in progress, a patch and a tree, through the installed command."""

import os
import subprocess

import pytest

from tests.support import commit, git, hunkwise, scan_payload, swallow, write

BASE = {"a.py": swallow("old"), "moved.py": swallow("moved"), "gone.txt": "bye\n"}
HEAD = {"a.py": swallow("old") + swallow("new"), "mes données/x b/é.py": swallow("odd")}
HEAD["elsewhere.py"] = BASE["moved.py"]
EXPECTED = [("a.py", 9), ("mes données/x b/é.py", 4)]


def found(payload):
    return [(finding["file"], finding["line"]) for finding in payload["findings"]]


def diff(repo, *options):
    return subprocess.check_output(["git", "-C", repo, "diff", *options, "main", "topic"])


@pytest.fixture
def repo(tmp_path):
    folder = tmp_path / "repo"
    commit(folder, BASE)
    git(folder, "checkout", "-qb", "topic")
    commit(folder, HEAD, delete=["moved.py", "gone.txt"])
    return folder


def test_a_range_starts_at_the_merge_base(repo):
    git(repo, "checkout", "-q", "main")
    commit(repo, {"a.py": "X = 1\n", "later.py": swallow()})
    payload = scan_payload(repo, "--base", "main", "--head", "topic")
    assert found(payload) == EXPECTED
    assert {file["path"]: file["change"] for file in payload["files"]} == {
        "a.py": "code",
        "elsewhere.py": "moved",
        "gone.txt": "deleted",
        "mes données/x b/é.py": "code",
    }


def test_every_source_of_one_change_gives_the_same_findings(repo, tmp_path):
    findings = scan_payload(repo, "--base", "main")["findings"]
    patch = tmp_path / "change.patch"
    patch.write_bytes(diff(repo))
    assert scan_payload(repo)["findings"] == findings
    assert scan_payload(repo, "--patch", patch)["findings"] == findings
    git(repo, "reset", "-q", "--soft", "main")
    assert scan_payload(repo, "--staged")["findings"] == findings
    git(repo, "reset", "-q", "--hard")
    assert scan_payload(repo, "--patch", patch)["findings"] == findings


def test_the_same_input_gives_the_same_bytes(repo):
    runs = [
        hunkwise("scan", repo, "--format", "json", env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    ]
    assert runs[0].stdout == runs[1].stdout != ""


def test_work_in_progress_includes_uncommitted_and_untracked_files(repo):
    write(repo, {"a.py": HEAD["a.py"] + swallow("more"), "new.py": swallow("x")})
    write(repo, {".gitignore": "build.py\n", "build.py": swallow("y")})
    assert found(scan_payload(cwd=repo / "mes données")) == [
        ("a.py", 9),
        ("a.py", 14),
        EXPECTED[1],
        ("new.py", 4),
    ]


def test_the_index_is_read_and_not_the_working_files(tmp_path):
    git(tmp_path, "init", "-q")
    write(tmp_path, {"a.py": swallow()})
    git(tmp_path, "add", "a.py")
    write(tmp_path, {"a.py": "X = 1\n"})
    assert found(scan_payload(tmp_path, "--staged")) == [("a.py", 4)]


def test_all_scans_a_commit_or_a_plain_folder(repo, tmp_path):
    assert found(scan_payload(repo, "--all", "--head", "main")) == [("a.py", 4), ("moved.py", 4)]
    write(tmp_path, {"plain/a.py": swallow(), "outside.py": swallow()})
    (tmp_path / "plain/link.py").symlink_to(tmp_path / "outside.py")
    payload = scan_payload(tmp_path / "plain", "--all")
    assert found(payload) == [("a.py", 4)]
    assert [gap["path"] for gap in payload["skipped"]] == ["link.py"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda repo: diff(repo, "--unified=0"),
        lambda repo: diff(repo, "--no-prefix"),
        lambda repo: diff(repo, "--color"),
        lambda repo: diff(repo).replace(b"\n", b"\r\n"),
        lambda repo: diff(repo).decode().encode("utf-16"),
        lambda repo: git(repo, "format-patch", "--stdout", "main").encode(),
    ],
    ids=["no context", "no prefix", "coloured", "crlf", "utf-16", "mail"],
)
def test_a_patch_as_people_save_it(repo, tmp_path, saved):
    (tmp_path / "p").write_bytes(saved(repo))
    assert found(scan_payload(repo, "--patch", tmp_path / "p")) == EXPECTED


def test_a_series_that_touches_a_file_twice(repo):
    commit(repo, {"a.py": "X = 1\n" + HEAD["a.py"]})
    series = git(repo, "format-patch", "--stdout", "main")
    for checkout in ("topic", "main"):
        git(repo, "checkout", "-q", checkout)
        assert found(scan_payload(repo, "--patch", "-", input=series)) == [
            ("a.py", 10),
            EXPECTED[1],
        ]


def test_a_bare_patch_owns_up_to_what_it_lacks(repo, tmp_path):
    (tmp_path / "empty").mkdir()
    payload = scan_payload(tmp_path / "empty", "--patch", "-", input=diff(repo).decode())
    assert found(payload) == [EXPECTED[1]]
    assert [gap["path"] for gap in payload["skipped"] if gap["path"]] == ["a.py"]
    assert all("the patch" in gap["reason"] for gap in payload["skipped"])
    assert payload["scan_metadata"]["lines_scanned"] == 10


def test_awkward_changes_do_not_shift_their_neighbours(tmp_path):
    base = commit(tmp_path, {"a": "file\n", "b.py": "X = 1\n", "c.py": swallow().encode("utf-16")})
    (tmp_path / "a").unlink()
    (tmp_path / "a").symlink_to("b.py")
    names = ["new\nline.py", os.fsdecode(b"\xff.py"), '-"q".py']
    head = {"b.py": "", "c.py": (swallow() + swallow("c")).encode("utf-16")}
    commit(tmp_path, head | {name: swallow(f"f{n}") for n, name in enumerate(names)})
    payload = scan_payload(tmp_path, "--base", base)
    assert sorted(line for _, line in found(payload)) == [4, 4, 4, 9]
    assert [gap["path"] for gap in payload["skipped"]] == ["a"]


def test_nothing_of_the_repository_or_its_git_settings_is_run(repo):
    trap = "open('ran', 'w')\n"
    write(repo, {f"{name}/__init__.py": trap for name in ("bot", "scoring", "detectors")})
    write(repo, {".gitattributes": "*.py diff=trap\n"})
    for key in ("diff.external", "diff.trap.textconv", "core.fsmonitor"):
        git(repo, "config", key, "touch ran")
    git(repo, "config", "diff.noprefix", "true")
    git(repo, "config", "color.ui", "always")
    assert found(scan_payload(cwd=repo)) == EXPECTED
    assert not (repo / "ran").exists()


def test_a_blob_that_the_clone_lacks_costs_only_its_file(repo):
    blob = git(repo, "rev-parse", "topic:a.py")
    (repo / ".git/objects" / blob[:2] / blob[2:]).unlink()
    payload = scan_payload(repo, "--base", "main")
    assert found(payload) == EXPECTED[1:]
    assert [gap["path"] for gap in payload["skipped"] if gap["kind"] == "lost"] == ["a.py"]


def test_a_move_is_still_one_where_the_clone_lacks_another_blob(tmp_path):
    text = "import json\n" + "".join(f"run({n})\n" for n in range(20))
    base = commit(tmp_path, {"old/a.py": text})
    commit(tmp_path, {"new/a.py": f"{text}print()\n", "b.txt": "lost\n"}, delete=["old/a.py"])
    blob = git(tmp_path, "rev-parse", "HEAD:b.txt")
    (tmp_path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    payload = scan_payload(tmp_path, "--base", base, "--head", "HEAD")
    assert payload["findings"] == []
    assert [each["path"] for each in payload["files"]] == ["b.txt", "new/a.py"]


def test_a_default_branch_called_develop_and_a_range_in_one_word(tmp_path):
    commit(tmp_path, {"old.py": swallow("old")})
    git(tmp_path, "branch", "-m", "develop")
    git(tmp_path, "checkout", "-q", "-b", "feature")
    commit(tmp_path, {"new.py": swallow("new")})
    for options in ([], ["--base", "develop..feature"], ["--base", "develop..."]):
        assert [each["file"] for each in scan_payload(tmp_path, *options)["findings"]] == ["new.py"]


def test_a_patch_may_name_files_from_a_subfolder(tmp_path):
    commit(tmp_path, {"lib/a.py": "A = 1\n"})
    added = "".join(f"+{line}\n" for line in swallow().splitlines())
    patch = f"--- a.py\n+++ a.py\n@@ -1 +1,6 @@\n A = 1\n{added}"
    findings = scan_payload(tmp_path / "lib", "--patch", "-", input=patch)["findings"]
    assert [(each["file"], each["line"]) for each in findings] == [("a.py", 5)]
