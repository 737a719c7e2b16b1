"""Exit statuses, errors, configuration and the terminal, through the installed command."""

import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from bot.commands import terminal
from detectors.rules import rules
from tests.support import HUNKWISE, commit, git, hunkwise, scan_payload, swallow, write

CONFIG = ".github/hunkwise.yml"
ROOT = Path(__file__).parents[2]


@pytest.fixture
def repo(tmp_path):
    folder = tmp_path / "repo"
    commit(folder, {"README.md": "# A\n"})
    git(folder, "checkout", "-qb", "topic")
    commit(folder, {"a.py": swallow()})
    return folder


def assert_refused(done, *words):
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.count("\n") == 1
    assert all(word in done.stderr for word in words), done.stderr


@pytest.mark.parametrize(("level", "status"), [("never", 0), ("critical", 0), ("HIGH", 1)])
def test_fail_on_sets_the_exit_status(repo, level, status):
    done = hunkwise("scan", repo, "--fail-on", level)
    assert (done.returncode, done.stderr) == (status, "")
    assert "a.py:4" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--base", "nope"], ["unknown revision 'nope'", "git fetch"]),
        (["--base=--output=x"], ["unknown revision"]),
        (["--base", "main", "--head", "\x1b[2J"], ["'\\x1b[2J'"]),
        (["--patch", "README.md"], ["not a unified diff", "git diff"]),
        (["--patch", "missing.diff"], ["cannot read missing.diff"]),
        (["--staged", "--all"], ["not allowed with"]),
        (["--staged", "--head", "main"], ["--head goes with"]),
        (["--format", "xml"], ["invalid choice"]),
        (["--output", "no/such/folder"], ["cannot write"]),
        (["--config", "README.md/x"], ["cannot read"]),
        (["nowhere"], ["nowhere is not a folder"]),
        ([".."], ["not a git repository", "--all"]),
    ],
)
def test_bad_input_exits_2_with_one_line(repo, arguments, words):
    assert_refused(hunkwise("scan", *arguments, cwd=repo), *words)


def test_a_patch_that_is_cut_short_is_refused(repo):
    patch = git(repo, "diff", "main").rsplit("\n", 2)[0]
    assert_refused(hunkwise("scan", repo, "--patch", "-", input=patch), "cut short", "a.py")


def test_a_shallow_clone_is_told_to_deepen(repo, tmp_path):
    git(tmp_path, "clone", "-q", "--depth=1", "--no-single-branch", repo.as_uri(), "shallow")
    done = hunkwise("scan", tmp_path / "shallow", "--base", "origin/main")
    assert_refused(done, "shallow", "git fetch --unshallow")


def test_the_configuration_comes_from_the_base(repo):
    base = commit(repo, {CONFIG: "exclude: [b.py]\n"})
    commit(repo, {CONFIG: "exclude: ['**']\n", "b.py": swallow("b"), "c.py": swallow("c")})
    assert [f["file"] for f in scan_payload(repo, "--base", base)["findings"]] == ["c.py"]


def test_a_bad_key_on_the_base_is_named_and_the_others_apply(repo):
    base = commit(repo, {CONFIG: "fail_on: high\nexclud: b.py\n"})
    commit(repo, {"b.py": swallow("b")})
    done = hunkwise("scan", repo, "--base", base)
    assert done.returncode == 1
    assert "line 2: `exclud`" in done.stdout
    assert "b.py:4" in done.stdout
    assert_refused(hunkwise("config", "check", cwd=repo), "exclud", "exclude")
    assert_refused(hunkwise("scan", repo, "--config", repo / CONFIG), "exclud")


@pytest.mark.parametrize("text", ["a:\n\tb: c\n", "\nfail_on: hihg\n", "\nfail-on: high\n"])
def test_a_file_that_gives_no_fail_on_stops_every_scan_but_that_of_its_mending(repo, text):
    base = commit(repo, {CONFIG: text})
    assert_refused(hunkwise("scan", repo, "--all"), "line 2")
    commit(repo, {CONFIG: "fail_on: high\n"})
    assert hunkwise("scan", repo, "--base", base).returncode == 0
    commit(repo, {"b.txt": "More.\n"})
    assert_refused(hunkwise("scan", repo, "--base", base), "line 2", "a change of its own")


def test_config_check_accepts_a_good_file(repo):
    write(repo, {CONFIG: "fail_on: high\n"})
    done = hunkwise("config", "check", repo / CONFIG)
    assert done.returncode == 0
    assert "is valid" in done.stdout


def test_a_title_and_a_description_file(repo):
    write(repo, {"b.py": "".join(f"V{n} = load({n})\n" for n in range(60))})
    options = ("--title", "docs: tidy", "--description-file", "-")
    findings = scan_payload(repo, *options, input="")["findings"]
    assert {f["rule"] for f in findings if not f["file"]} == {
        "docs-title-over-code",
        "empty-description",
    }


def test_output_goes_to_the_named_file_alone(repo, tmp_path):
    done = hunkwise("scan", repo, "--format", "json", "--output", tmp_path / "out.json")
    assert (done.returncode, done.stdout) == (0, "")
    assert len(json.loads((tmp_path / "out.json").read_text())["findings"]) == 1


def drained(reader):
    """All that a closed terminal was sent. One read may bring only the first write."""
    shown = b""
    with suppress(OSError):
        while chunk := os.read(reader, 65536):
            shown += chunk
    os.close(reader)
    return shown


def test_text_is_coloured_on_a_terminal_only(repo):
    reader, writer = pty.openpty()
    plain = {k: v for k, v in os.environ.items() if not k.endswith("_COLOR")} | {"TERM": "xterm"}
    subprocess.run([HUNKWISE, "scan", repo], stdout=writer, env=plain, check=True)
    os.close(writer)
    assert b"\x1b[" in drained(reader)
    assert "\x1b" not in hunkwise("scan", repo, env=plain).stdout


def test_long_work_shows_progress_on_a_terminal(monkeypatch):
    reader, writer = pty.openpty()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(terminal, "_QUIET_SECONDS", 0)
    with os.fdopen(writer, "w") as stream:
        monkeypatch.setattr(sys, "stderr", stream)
        with terminal.progress_bar() as progress:
            progress("Scanning", 3, 7)
    shown = drained(reader)
    assert b"Scanning" in shown
    assert b"3/7" in shown


def test_a_scan_imports_nothing_of_the_server(repo):
    env = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    lines = hunkwise("scan", repo, env=env).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "bot.scan.pipeline" in imported
    assert not imported & {"aiohttp", "asyncio", "dbos", "jinja2", "pydantic", "sqlalchemy"}


def test_rules_and_explain():
    listed = hunkwise("rules").stdout
    assert all(name in listed for name in rules())
    assert rules()["title-pattern"].question in hunkwise("explain", "title-pattern").stdout
    assert_refused(hunkwise("explain", "titel-pattern"), "did you mean title-pattern")


def test_the_rules_page_is_current():
    generated = hunkwise("rules", "--format", "markdown").stdout
    assert (ROOT / "docs/rules.md").read_text() == generated, "run `make docs`"
