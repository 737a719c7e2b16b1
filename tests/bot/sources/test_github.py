"""The GitHub source, held to what git says about the same two commits."""

import asyncio
from dataclasses import replace

import pytest

from bot.github import changes
from bot.github.downloads import Blobs
from bot.github.errors import RateLimited, Unavailable
from bot.github.models import PullRequest, Repository
from bot.scan.pipeline import scan
from bot.sources import git
from bot.sources.github import GitHubSource
from detectors import limits
from detectors.model import Absent, Category, Config, Found, GapKind, Side, Status, Unknown
from detectors.needs import Failed, File, Listing, Search, TooLarge
from tests.end_to_end.harness import swallow
from tests.fake_github import Fault, Submodule, Symlink
from tests.support import InProcess

EMPTY = Category.EMPTY_ERROR_HANDLERS
LONG = "".join(f"NAME_{n} = {n}\n" for n in range(40))
BASE = {
    "edited.py": swallow("old"),
    "gone.py": "GONE = 1\n",
    "from.py": LONG,
    "was_link.py": Symlink("edited.py"),
    "pkg/__init__.py": "",
    "pkg/api.py": "def load():\n    return 1\n\n\ndef save():\n    return 2\n",
    "pkg/user.py": "from pkg.api import save\n\nsave()\n",
}
HEAD = {
    "edited.py": swallow("old") + "\n\n" + swallow("new"),
    "gone.py": None,
    "from.py": None,
    "to.py": LONG + swallow("moved"),
    "was_link.py": swallow("unlinked"),
    "pkg/api.py": "def load():\n    return 1\n",
    'odd/a"b\\ {c} #é?.py': swallow("odd"),
    "crlf.py": swallow("crlf").replace("\n", "\r\n"),
    "bom.py": swallow("bom").encode("utf-8-sig"),
    "wide.py": swallow("wide").encode("utf-16"),
    "latin.py": ("CITY = 'Málaga'\n" + swallow("latin")).encode("latin-1"),
    "empty.py": "",
    "logo.png": b"\x89PNG\0\1",
    "link.py": Symlink("edited.py"),
    "module": Submodule("1" * 40),
}


@pytest.fixture
def source_for(app):
    def source_for(repo, as_pull=True, kept=None):
        pull = PullRequest.model_validate(repo.pulls[1])
        repository = Repository.model_validate(repo.as_json())
        span = changes.Range(repository, pull.base.sha, pull.head.sha, pull if as_pull else None)
        return GitHubSource(app.installation(1), span, kept or Blobs())

    return source_for


def local(repo):
    pull = repo.pulls[1]
    return git.commit_range(git.repository(repo.path), pull["base"]["sha"], pull["head"]["sha"])


def outline(comparison):
    listed = sorted((c.path, c.status, c.renamed_from, c.opaque) for c in comparison.changes)
    return replace(comparison, changes=tuple(listed), commits=())


def with_moved_base(github):
    """The base branch has gone on since the pull request left it."""
    repo = github.pull(HEAD, BASE)
    pull = repo.pulls[1]
    base = repo.commit({"edited.py": "", "later.py": "X = 1\n"}, pull["base"]["sha"], "main")
    repo.open_pull(1, base, pull["head"]["sha"])
    return repo


async def ask(source, question, *arguments):
    def run():
        source.compare()
        return question(*arguments)

    return await asyncio.to_thread(run)


def count(github, part):
    return sum(part in request for request in github.requests)


async def test_git_and_the_api_give_identical_findings(github, source_for):
    repo = with_moved_base(github)
    remote = await asyncio.to_thread(scan, source_for(repo), InProcess(), Config())
    assert remote == scan(local(repo), InProcess(), Config())
    flagged = {f.path for f in remote.analysis.findings if f.category is EMPTY}
    assert flagged >= {"edited.py", "to.py", "was_link.py", "crlf.py", "wide.py", "latin.py"}


async def test_changes_listings_and_bytes_match_git(github, source_for):
    repo = with_moved_base(github)
    source, expected = source_for(repo), local(repo)
    assert outline(await asyncio.to_thread(source.compare)) == outline(expected.compare())
    files = [File(side, path) for side in Side for path in [*BASE, *HEAD, "pkg", "nothing"]]
    answers = expected.read(files) | {File(Side.HEAD, "module"): Absent()}
    assert await asyncio.to_thread(source.read, files) == answers
    for listing in map(Listing, Side):
        assert await asyncio.to_thread(source.paths, listing) == expected.paths(listing)


@pytest.mark.parametrize("status", [422, 500])
async def test_a_comparison_that_github_gives_up_on(github, source_for, status):
    repo = with_moved_base(github)
    github.faults = [Fault("/compare/", status, times=99)]
    comparison = await asyncio.to_thread(source_for(repo).compare)
    assert outline(comparison) == outline(local(repo).compare())


async def test_with_no_merge_base_the_base_branchs_edits_are_not_blamed(github, source_for):
    repo = with_moved_base(github)
    github.faults = [Fault("/compare/", 422), Fault("/commits$", 404)]
    remote = await asyncio.to_thread(scan, source_for(repo), InProcess(), Config())
    assert remote.analysis.findings == scan(local(repo), InProcess(), Config()).analysis.findings
    assert any("merge base" in gap.reason for gap in remote.analysis.gaps)


async def test_a_merge_group_needs_no_comparison(github, source_for):
    repo = github.pull(HEAD, BASE)
    github.faults = [Fault("/compare/", 422)]
    remote = await asyncio.to_thread(scan, source_for(repo, False), InProcess(), Config())
    assert {(f.path, f.line) for f in remote.analysis.findings} >= {("edited.py", 11)}
    assert not remote.verdict.lost


def past_the_cliff(github):
    padding = {f"data/{n:03}.txt": f"{n}\n" for n in range(310)}
    head = padding | {"z/from.py": None, "z/to.py": LONG, "z/edited.py": "B\n", "z/gone.py": None}
    base = {"z/from.py": LONG, "z/edited.py": "A\n", "z/gone.py": "C\n"}
    return github.pull(head | {"z/link": Symlink("to.py")}, base)


@pytest.mark.parametrize("as_pull", [True, False], ids=["files", "trees"])
async def test_no_cliff_at_300_files(github, source_for, as_pull):
    repo = past_the_cliff(github)
    comparison = await asyncio.to_thread(source_for(repo, as_pull).compare)
    assert outline(comparison) == outline(local(repo).compare())


async def test_a_push_cannot_race_the_list_of_files(github, source_for):
    repo = past_the_cliff(github)
    source, expected = source_for(repo), local(repo).compare()
    repo.push({"z/later.py": "X = 1\n"})
    assert outline(await asyncio.to_thread(source.compare)) == outline(expected)


async def test_a_list_that_cannot_be_completed_says_so(github, source_for, monkeypatch):
    monkeypatch.setattr("bot.github.trees._MOST_REQUESTS", 0)
    source = source_for(past_the_cliff(github), as_pull=False)
    comparison = await asyncio.to_thread(source.compare)
    assert [gap.kind for gap in comparison.gaps] == [GapKind.LOST]
    assert isinstance(await asyncio.to_thread(source.paths, Listing(Side.HEAD)), Unknown)


async def test_a_truncated_tree_is_walked(github, source_for):
    repo = github.pull(
        {f"{a}/{b}/{c}.py": f"{a}{b}{c}\n" for a in "ab" for b in "cd" for c in "ef"}
    )
    github.contents.tree_entries = 3
    source, listing = source_for(repo), Listing(Side.HEAD)
    assert await ask(source, source.paths, listing) == local(repo).paths(listing)


async def test_a_missing_patch_leaves_the_edits_to_the_scan(github, source_for):
    big = "".join(f"NAME_{n:05} = {n:40}\n" for n in range(12_000))
    source = source_for(github.pull({"big.py": big, "huge.py": "x" * (limits.FILE_BYTES + 1)}))
    change = (await asyncio.to_thread(source.compare)).changes[0]
    assert (change.status, change.edits, source.patches) == (Status.ADDED, None, {})
    files = [File(Side.HEAD, "big.py"), File(Side.HEAD, "huge.py")]
    answers = await asyncio.to_thread(source.read, files)
    whole, too_large = answers.values()
    assert (whole, too_large.opening) == (Found(big.encode()), b"x" * limits.OPENING_BYTES)


async def test_a_query_that_times_out_is_halved(github, source_for):
    head = {f"{n}.py": f"N = {n}\n" for n in range(20)}
    source = source_for(github.pull(head))
    github.contents.blobs_per_query = 10
    answers = await ask(source, source.read, [File(Side.HEAD, path) for path in head])
    assert [answer.value.decode() for answer in answers.values()] == list(head.values())


@pytest.mark.parametrize(("status", "error"), [(502, Unavailable), (429, RateLimited)])
async def test_a_failed_read_is_never_an_absent_file(github, source_for, status, error):
    source = source_for(github.pull({"a.py": "A = 1\n"}))
    github.faults = [Fault("/graphql", status, times=99)]
    with pytest.raises(error):
        await ask(source, source.read, [File(Side.HEAD, "a.py")])


async def test_a_listing_answers_for_what_is_not_there(github, source_for):
    source = source_for(github.pull({"a.py": "A = 1\n"}))
    await ask(source, source.paths, Listing(Side.HEAD))
    files = [File(side, "setup.py") for side in Side]
    assert await asyncio.to_thread(source.read, files) == dict.fromkeys(files, Absent())
    assert count(github, "/graphql") == 0


@pytest.mark.parametrize("tarball", [200, 404])
async def test_a_search_sees_what_the_tarball_leaves_out(github, source_for, tarball):
    base = {f"src/{n:03}.py": f"N = {n}\n" for n in range(250)} | {
        ".gitattributes": "tests export-ignore\nstamp.py export-subst\n",
        "tests/test_it.py": "import needle\n",
        "stamp.py": "needle = '$Format:%H$'\n",
        "src/user.py": "needle()\n",
        "notes.md": "needle\n",
    }
    source = source_for(github.pull({"a.py": "A = 1\n"}, base))
    github.faults = [Fault("/tarball/", tarball, times=tarball != 200)]
    await asyncio.to_thread(source.compare)
    found = await asyncio.to_thread(source.search, Search(("needle",), (".py",)))
    assert found == Found(("src/user.py", "stamp.py", "tests/test_it.py"))
    files = [File(Side.BASE, "src/007.py"), File(Side.HEAD, "stamp.py")]
    answers = await asyncio.to_thread(source.read, files)
    assert [answer.value.decode() for answer in answers.values()] == ["N = 7\n", base["stamp.py"]]
    assert count(github, "/graphql") == (1 if tarball == 200 else 3)


async def test_a_search_fails_where_only_the_lost_tarball_would_serve(
    github, source_for, monkeypatch
):
    monkeypatch.setattr("detectors.limits.CONTEXT_FILES", 100)
    base = {f"src/{n:03}.py": f"N = {n}\n" for n in range(250)}
    source = source_for(github.pull({"a.py": "A = 1\n"}, base))
    github.faults = [Fault("/tarball/", 404)]
    answer = await ask(source, source.search, Search(("needle",), (".py",)))
    assert answer == Failed("the repository could not be downloaded")


async def test_a_later_push_downloads_only_what_it_changed(github, source_for):
    base = {f"src/{n:03}.py": f"N = {n}\n" for n in range(250)}
    repo, kept = github.pull({"a.py": "needle = 1\n"}, base), Blobs()
    search = Search(("needle",), (".py",))
    first = source_for(repo, kept=kept)
    assert await ask(first, first.search, search) == Found(("a.py",))
    repo.push({"a.py": "A = 1\n", "src/007.py": "needle = 7\n"})
    second = source_for(repo, kept=kept)
    assert await ask(second, second.search, search) == Found(("src/007.py",))
    assert (count(github, "/tarball/"), count(github, "/graphql")) == (1, 1)


async def test_a_kept_file_is_too_large_under_a_name_with_a_lower_limit(
    github, source_for, monkeypatch
):
    monkeypatch.setattr("detectors.limits.FILE_BYTES", 10)
    source = source_for(github.pull(dict.fromkeys(("uv.lock", "a.py"), "version = 100\n")))
    await ask(source, source.paths, Listing(Side.HEAD))
    for path, kind in (("uv.lock", Found), ("a.py", TooLarge)):
        [answer] = (await asyncio.to_thread(source.read, [File(Side.HEAD, path)])).values()
        assert type(answer) is kind


async def test_a_search_stops_at_its_limit_of_time(github, source_for, monkeypatch):
    monkeypatch.setattr("detectors.limits.SECONDS_PER_SEARCH", -1)
    source = source_for(github.pull({"a.py": "needle = 1\n"}))
    answer = await ask(source, source.search, Search(("needle",), (".py",)))
    assert "ran past the limit" in answer.reason
