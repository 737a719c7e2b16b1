import os

import pytest

from bot.commands.origin import web_address
from tests.support import commit, git, hunkwise, swallow

HOME = "https://github.com/acme/app"


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        (f"{HOME}.git", HOME),
        (f"{HOME}/", HOME),
        ("https://ci:p@ss@github.com/acme/app", HOME),
        ("git@github.com:acme/app.git", HOME),
        ("ssh://git@ssh.github.com:443/acme/app.git", HOME),
        ("http://git.example:8080/group/team/app.js", "http://git.example:8080/group/team/app.js"),
        ("git@work:acme/app.git", ""),
        ("/srv/git.d/acme/app.git", ""),
        ("mirror.d/acme/app", ""),
        ("javascript://x.example/a/b", ""),
        (f"{HOME}?token=x", ""),
    ],
)
def test_a_remote_gives_its_page_and_never_its_login(remote, address):
    assert web_address(remote) == address


def test_a_local_report_links_to_the_remote_and_to_the_pull_request_of_a_workflow(tmp_path):
    base = commit(tmp_path, {"b.txt": "b"})
    head = commit(tmp_path, {"a.py": swallow()})
    git(tmp_path, "remote", "add", "origin", "https://ci:hunter2@github.com/acme/app.git")
    job = {"GITHUB_REPOSITORY": "acme/app", "GITHUB_REF": "refs/pull/7/merge"}
    options = ("--base", base, "--offline", "--format", "html")
    page = hunkwise("scan", tmp_path, *options, env=os.environ | job).stdout
    assert f'"{HOME}/blob/{head}/a.py#L4"' in page and f'"{HOME}/pull/7">change #7<' in page
    assert "Committed 20" in page and "hunter2" not in page


def test_a_folder_that_is_no_repository_still_gets_a_report(tmp_path):
    (tmp_path / "a.py").write_text(swallow())
    page = hunkwise("scan", tmp_path, "--all", "--offline", "--format", "html").stdout
    assert "a.py:4" in page and "/blob/" not in page
