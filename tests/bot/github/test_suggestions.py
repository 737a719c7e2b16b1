import asyncio
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from bot.github.errors import Unavailable
from bot.github.suggestions import MOST_PER_REVIEW, suggest
from bot.store import Pull
from detectors.model import Config, Fix, Tier
from tests.bot.render.samples import finding, report
from tests.fake_github import Fault

OLD = [f"line_{number} = 0\n" for number in range(1, 101)]
#: Its hunks hold lines 1 to 33, and 77 to 83.
NEW = ["# new\n" if number <= 30 or number == 80 else OLD[number - 1] for number in range(1, 101)]


def fixable(line, end_line=None, replacement="", path="a.py", **fields):
    return finding(path, line, fix=Fix(line, end_line or line, replacement), **fields)


@pytest.fixture
def offer(github, app, store):
    repo = github.pull({"a.py": "".join(NEW)}, {"a.py": "".join(OLD)})
    base, head = (repo.pulls[1][side]["sha"] for side in ("base", "head"))
    patches = {file["filename"]: file["patch"] for file in repo.files(base, head)}
    pull = Pull(1, repo.id, repo.full_name, 1)

    def call(*findings, key="scan", enabled=True):
        scan = replace(report(*findings, config=Config(suggestions=enabled)), head=head)
        return suggest(app.installation(1), store, pull, key, scan, patches)

    return call


def places(review):
    return [(comment.get("start_line"), comment["line"]) for comment in review["comments"]]


async def test_fixes_go_in_one_review(github, offer):
    assert await offer(fixable(2), fixable(5, 7), fixable(80, 80, "x = 1"), finding("a.py", 9)) == 3
    (review,) = github.reviews.posted
    assert places(review) == [(None, 2), (5, 7), (None, 80)]
    assert review["comments"][0]["body"].endswith("\n\n```suggestion\n```")
    assert review["comments"][2]["body"].endswith("\n\n```suggestion\nx = 1\n```")


async def test_nothing_is_sent_unless_asked_for_and_annotated(github, offer):
    assert await offer(fixable(2), enabled=False) == 0
    assert await offer(fixable(2, tier=Tier.SIGNAL), finding("a.py", 9)) == 0
    assert github.requests == []


async def test_only_fixes_within_one_of_githubs_hunks_and_clear_of_each_other(github, offer):
    outside = [fixable(34), fixable(30, 80), fixable(83, 84), fixable(1, path="no-patch.py")]
    await offer(fixable(1, 3), fixable(3, 4), fixable(33), *outside)
    assert places(github.reviews.posted[0]) == [(1, 3), (None, 33)]


async def test_a_later_push_is_offered_only_what_is_new(github, offer):
    await offer(fixable(2))
    github.requests.clear()
    moved = replace(fixable(4), id=fixable(2).id)
    assert (await offer(moved, key="rescan"), github.requests) == (0, [])
    await offer(moved, fixable(9), key="push")
    assert [places(review) for review in github.reviews.posted] == [[(None, 2)], [(None, 9)]]


@pytest.mark.parametrize("applied", [True, False])
async def test_a_lost_answer_neither_repeats_nor_loses_the_review(github, offer, applied):
    github.faults = [Fault("POST .*/reviews", 502, applied=applied)]
    with pytest.raises(Unavailable):
        await offer(fixable(2))
    await offer(fixable(2))
    assert len(github.reviews.posted) == 1


async def test_they_are_not_repeated_even_when_history_is_gone(github, store, offer):
    await offer(fixable(2))
    store.forget(1)
    assert await offer(fixable(2), key="later") == 0


async def test_two_scans_at_once_post_one_review(github, offer):
    await asyncio.gather(offer(fixable(2), key="push"), offer(fixable(2), key="rescan"))
    assert len(github.reviews.posted) == 1


async def test_a_refused_review_is_offered_again_by_the_next_scan(github, offer):
    github.faults = [Fault("POST .*/reviews", 422)]
    assert [await offer(fixable(2)), await offer(fixable(2), key="next")] == [0, 1]


async def test_a_review_is_kept_short(github, offer):
    assert await offer(*map(fixable, range(1, 31))) == MOST_PER_REVIEW


async def test_the_changes_text_stays_text(github, offer):
    hostile = "@mona <img src=x> [a](b)\n```suggestion\nevil()"
    await offer(fixable(2, replacement='doc = """\n```\n"""\n', message=hostile))
    body = github.reviews.posted[0]["comments"][0]["body"]
    fences = [token for token in MarkdownIt().parse(body) if token.type == "fence"]
    assert [(f.info, f.content) for f in fences] == [("suggestion", 'doc = """\n```\n"""\n')]
    page = MarkdownIt().render(body)
    assert "<img" not in page and "<a " not in page and "<code>@mona</code>" in page
