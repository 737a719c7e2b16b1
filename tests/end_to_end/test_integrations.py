"""The Action's scan step and the pre-commit hook, run against the installed command."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from pre_commit.clientlib import load_manifest

from tests.support import HUNKWISE, commit, git, swallow, write

ROOT = Path(__file__).parents[2]
STEPS = yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))["runs"]["steps"]
LEAK = {"a.py": "# Certainly! Here is the updated code:\nvalue = 1\n"}


@pytest.fixture
def repo(tmp_path):
    commit(tmp_path / "repo", {"README.md": "# App\n"})
    return tmp_path / "repo"


def run_scan_step(repo, body=None, **inputs):
    """As a runner would, with this environment standing in for the one the Action installs."""
    temporary = repo.parent
    (temporary / "hunkwise").symlink_to(Path(HUNKWISE).parents[1])
    (temporary / "event.json").write_text(json.dumps({"pull_request": {"body": body}}))
    runner = {
        "RUNNER_TEMP": str(temporary),
        "GITHUB_EVENT_PATH": str(temporary / "event.json"),
        "GITHUB_STEP_SUMMARY": str(temporary / "summary.md"),
    }
    step = STEPS[-1]
    usual = dict.fromkeys(step["env"], "") | {"REPOSITORY": ".", "BASE": "HEAD^", "HEAD": "HEAD"}
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    env = os.environ | runner | usual | inputs
    return subprocess.run(command, cwd=repo, env=env, capture_output=True, text=True)


def test_no_expression_is_pasted_into_a_script():
    assert not [step for step in STEPS if "${{" in step.get("run", "")]


def test_the_action_writes_every_report_before_it_fails(repo):
    commit(repo, LEAK)
    done = run_scan_step(repo, FAIL_ON="high", SARIF_FILE="out.sarif")
    assert done.returncode == 1, done.stderr
    assert done.stdout.startswith("::error file=a.py,line=1,")
    assert "`a.py:1`" in (repo.parent / "summary.md").read_text("utf-8")
    assert json.loads((repo / "out.sarif").read_text())["runs"][0]["results"]


def test_the_action_passes_the_title_and_description_as_text(repo):
    commit(repo, {".github/hunkwise.yml": "title_pattern: '^fix: '\n"})
    commit(repo, {"a.py": "value = 1\n"})
    text = '--all "; touch ran; $(touch ran)'
    done = run_scan_step(repo, body=text, TITLE=text)
    assert done.returncode == 0, done.stderr
    assert "[title-pattern]" in done.stdout
    assert (repo.parent / "description.md").read_text() == text
    assert not (repo / "ran").exists()


def test_the_first_push_of_a_branch_is_compared_with_the_default_branch(repo):
    git(repo, "update-ref", "refs/remotes/origin/main", "HEAD")
    commit(repo, LEAK)
    done = run_scan_step(repo, BASE="0" * 40, DEFAULT_BRANCH="main")
    assert (done.returncode, done.stdout[:19]) == (0, "::warning file=a.py"), done.stderr


@pytest.mark.parametrize("forced", ["true", ""])
def test_a_force_pushed_branch_is_compared_with_the_default_branch(repo, forced):
    dropped = git(repo, "rev-parse", "HEAD") if forced else "1" * 40
    git(repo, "update-ref", "refs/remotes/origin/main", commit(repo, {"main.py": swallow()}))
    commit(repo, LEAK)
    commit(repo, {"b.txt": "More.\n"})
    done = run_scan_step(repo, BASE=dropped, BEFORE=dropped, FORCED=forced, DEFAULT_BRANCH="main")
    assert (done.returncode, done.stdout[:19]) == (0, "::warning file=a.py"), done.stderr
    assert "main.py" not in done.stdout


@pytest.mark.parametrize("from_the_root", [False, True])
def test_a_force_pushed_default_branch_is_scanned_from_what_was_pushed(repo, from_the_root):
    root = git(repo, "rev-parse", "HEAD")
    commit(repo, {"old.py": swallow()})
    leak = commit(repo, LEAK)
    git(repo, "update-ref", "refs/remotes/origin/main", commit(repo, {"b.txt": "More.\n"}))
    push = dict.fromkeys(["BASE", "BEFORE"], "1" * 40) | {"DEFAULT_BRANCH": "main"}
    done = run_scan_step(repo, FIRST_PUSHED=root if from_the_root else leak, **push)
    assert (done.returncode, "file=a.py" in done.stdout) == (0, True), done.stderr
    assert ("file=old.py" in done.stdout) == from_the_root


@pytest.mark.parametrize("step", STEPS[1:], ids=lambda step: step["name"])
def test_the_installed_python_is_told_where_its_library_is(repo, step):
    """Off GitHub's own runners, it does not start otherwise."""
    tools = repo.parent / "tools"
    programs = ["bin/python", "hunkwise/bin/python", "hunkwise/bin/hunkwise"]
    needs_library = f'#!/bin/sh\n[ "$LD_LIBRARY_PATH" = "{tools}/lib:/theirs" ]  || exit 127\n'
    write(tools, dict.fromkeys(programs, needs_library))
    for program in programs:
        (tools / program).chmod(0o755)
    env = os.environ | dict.fromkeys(step["env"], "")
    env |= dict.fromkeys(["PYTHON", "INSTALLED_PYTHON"], str(tools / "bin/python"))
    env |= {"RUNNER_TEMP": str(tools), "GITHUB_STEP_SUMMARY": os.devnull}
    env["LD_LIBRARY_PATH"] = "/theirs"
    assert subprocess.run(["bash", "-eo", "pipefail", "-c", step["run"]], env=env).returncode == 0


def test_the_action_stops_on_bad_input(repo):
    done = run_scan_step(repo, BASE="missing")
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


@pytest.mark.parametrize(("files", "status"), [(LEAK, 1), ({"a.py": "value = 1\n"}, 0)])
def test_the_hook_stops_a_commit_with_a_serious_prompt(repo, files, status):
    (hook,) = load_manifest(str(ROOT / ".pre-commit-hooks.yaml"))
    # Building the hook's own environment would need the network.
    local = {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"}]}]}
    write(repo, files | {".pre-commit-config.yaml": json.dumps(local)})
    git(repo, "add", "-A")
    path = os.pathsep.join([str(Path(HUNKWISE).parent), os.environ["PATH"]])
    env = os.environ | {"PATH": path, "PRE_COMMIT_HOME": str(repo.parent / "cache")}
    command = [sys.executable, "-m", "pre_commit", "run"]
    done = subprocess.run(command, cwd=repo, env=env, capture_output=True, text=True)
    assert done.returncode == status, done.stdout
    assert ("[chat-reply]" in done.stdout) == bool(status)
