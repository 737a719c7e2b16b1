import time
from dataclasses import replace

import pytest
from sqlalchemy import select

from bot.render.payload import payload
from bot.store import tables
from bot.store.open_pulls import Level, State
from bot.store.review_queue import ORDERS, Selection, View
from bot.store.scans import scan_id
from detectors.model import Config, Gap, GapKind, Severity, Vector
from tests.bot.history import DAY, PULL, queued, record, sighted
from tests.bot.render.samples import fact, finding, report

HEAD, NEXT = "b" * 40, "c" * 40
LOST = Gap("a.py", "it crashed", GapKind.LOST)


def listed(store, **selection):
    return store.review_queue.entries(Selection(**selection), 0, 100)


def numbers(store, **selection):
    return [entry.number for entry in listed(store, **selection)]


def states(store):
    return [entry.state for entry in listed(store)]


def add(store, number, made, **details):
    queued(store, replace(PULL, number=number), f"{number}", made, **details)


def test_an_entry_holds_what_its_scan_found_with_secrets_masked(store):
    title = "Use\0 ghp_" + "a1B2" * 9
    queued(store, PULL, "key", report(finding(), reading_minutes=9), title=title, opened_at=5)
    (entry,) = listed(store)
    assert (entry.title, entry.author, entry.opened_at) == ("Use\ufffd [masked]", "mona", 5)
    assert (entry.prompts, entry.reason, entry.scan) == (1, finding().message, scan_id("key"))
    assert entry.minutes > 9 and entry.levels[Vector.SUPPLY_CHAIN] is Level.NOTHING_FOUND
    assert entry.levels[Vector.OVER_ENGINEERING] is Level[finding().severity]


def test_the_size_is_the_reason_only_where_nothing_else_asks_for_attention(store):
    size = fact(kind="size", vector=Vector.REVIEW_EFFORT, level=Severity.HIGH, message="Long.")
    add(store, 1, report(facts=(size, fact(level=Severity.LOW))))
    add(store, 2, report(finding(severity=Severity.LOW), facts=(size,)))
    add(store, 3, report(finding(severity=Severity.LOW), facts=(size, fact())))
    reasons = {entry.number: entry.reason for entry in listed(store)}
    assert reasons == {1: "Long.", 2: finding().message, 3: fact().message}


def test_a_result_never_passes_for_that_of_another_head_or_scan(store):
    queued(store, PULL, "first", report(), updated_at=1)
    sighted(store, head=NEXT, updated_at=2)
    store.pulls.finish(PULL, "first", payload(report()))
    store.pulls.begin(PULL, "late", HEAD, time.time())
    assert states(store) == [State.UNSCANNED] and not listed(store)[0].scan
    store.pulls.begin(PULL, "second", NEXT, 10)
    store.pulls.begin(PULL, "third", NEXT, 20)
    store.pulls.finish(PULL, "second", payload(report()))
    store.pulls.fail(PULL, "second", NEXT, 10, "no answer")
    assert states(store) == [State.RUNNING]
    store.pulls.finish(PULL, "third", payload(report()))
    store.pulls.fail(PULL, "third", NEXT, 20, "the labels could not be set")
    assert states(store) == [State.DONE]
    store.pulls.fail(PULL, "fourth, which never began", NEXT, 30, "no answer")
    assert states(store) == [State.FAILED] and not listed(store)[0].levels


def test_a_new_title_keeps_the_result_and_a_new_base_does_not(store):
    queued(store, PULL, "key", report())
    sighted(store, title="Renamed")
    assert (listed(store)[0].title, states(store)) == ("Renamed", [State.DONE])
    sighted(store, target="release")
    assert states(store) == [State.UNSCANNED]


def test_one_that_was_scanned_before_it_was_listed_keeps_its_questions_and_is_not_clean(store):
    for number, made in enumerate((report(), report(finding()), report(finding())), 1):
        pull = replace(PULL, number=number)
        head = record(store, f"{number}", made, pull)["scan_metadata"]["head"]
        sighted(store, pull, head=NEXT if number == 3 else head)
    add(store, 4, report())
    found = [(entry.number, entry.state, entry.prompts) for entry in listed(store)]
    assert found == [
        (2, State.EARLIER, 1),
        (4, State.DONE, 0),
        (1, State.EARLIER, 0),
        (3, State.UNSCANNED, None),
    ]
    assert (numbers(store, view=View.CARE), numbers(store, view=View.CLEAN)) == ([2], [4])


def test_a_transferred_repository_keeps_its_pull_requests_under_its_new_owner(store):
    add(store, 1, report())
    add(store, 2, report())
    sighted(store, replace(PULL, installation=2, repository="other/app", number=1))
    store.forget(PULL.installation, PULL.repository_id)
    assert [(entry.repository, entry.number) for entry in listed(store)] == [("other/app", 1)]
    store.forget(2, None)
    assert not listed(store) and not store.review_queue.backlogs()


def test_an_announced_push_ends_the_old_result_while_github_cannot_be_asked(store):
    queued(store, PULL, "key", report(), updated_at=5)
    store.pulls.expect(PULL, NEXT, 4, time.time())
    assert states(store) == [State.DONE]
    store.pulls.expect(PULL, NEXT, 6, time.time())
    store.pulls.expect(replace(PULL, number=8), NEXT, 6, time.time())
    assert states(store) == [State.UNSCANNED] * 2


def test_a_closed_one_leaves_nothing_and_only_later_news_opens_it(store):
    queued(store, PULL, "key", report(), names=["#1"], updated_at=1)
    sighted(store, is_open=False, updated_at=3)
    sighted(store, updated_at=2)
    store.pulls.expect(PULL, HEAD, 2, time.time())
    store.pulls.finish(PULL, "key", payload(report()))
    store.footprints.keep(PULL, "key", ["#1"], [])
    assert not listed(store) and not store.pulls.numbers(1)
    with store.engine.connect() as connection:
        assert connection.execute(select(*tables.pulls.c["title", "author"])).one() == ("", "")
        assert not connection.execute(select(tables.footprints)).all()
    sighted(store, updated_at=4)
    assert states(store) == [State.UNSCANNED]


def test_pruning_ends_stale_results_and_pull_requests_that_github_no_longer_shows(store, later):
    add(store, 1, report(), names=["#1"])
    add(store, 2, None)
    later(2 * DAY)
    store.prune(90)
    assert sorted(states(store)) == [State.DONE, State.FAILED]
    store.prune(1)
    assert states(store) == [State.UNSCANNED] * 2
    later(31 * DAY)
    store.prune(0)
    assert not listed(store) and not store.trends.repositories()


@pytest.fixture
def mixed(store):
    gate = Config(fail_on=Severity.LOW)
    unverified = {Vector.SUPPLY_CHAIN: Gap("a.lock", "it was not read")}
    add(store, 1, report(reading_minutes=8), title="Fix 100% of the_docs", opened_at=50)
    add(store, 2, report(reading_minutes=2), author="Hubot", opened_at=10)
    add(store, 3, report(facts=(fact(),), reading_minutes=3))
    add(store, 4, report(facts=(fact(level=Severity.HIGH),), reading_minutes=4))
    add(store, 5, report(finding(severity=Severity.LOW), config=gate, reading_minutes=5))
    add(store, 6, report(gaps=(LOST,)))
    add(store, 7, report(unverified=unverified, reading_minutes=7))
    add(store, 8, report(reading_minutes=9), draft=True)
    for number in (9, 10, 11):
        add(store, number, None)
    store.pulls.fail(replace(PULL, number=10), "10", HEAD, time.time(), "no answer")
    store.pulls.skip(replace(PULL, number=11), "11")
    sighted(store, replace(PULL, repository_id=11, repository="acme/other", number=12))
    return store


def test_only_a_whole_result_with_nothing_in_doubt_is_clean(mixed):
    held = {view: sorted(numbers(mixed, view=view)) for view in View}
    assert held[View.CLEAN] == [1, 2]
    assert held[View.CARE] == [4, 5, 6, 10]
    assert held[View.UNKNOWN] == [6, 9, 10, 11, 12]
    assert mixed.review_queue.counts(Selection()) == {view: len(held[view]) for view in View}
    backlog = mixed.review_queue.backlogs()[PULL.repository_id]
    assert (backlog.open, backlog.care, backlog.clean, backlog.unknown) == (11, 4, 2, 4)
    assert (backlog.prompts, backlog.oldest, backlog.worst) == (1, 10, Level.HIGH)


def test_orders_put_what_is_unknown_last(mixed):
    assert numbers(mixed)[:6] == [5, 4, 3, 7, 6, 10]
    assert numbers(mixed, order="minutes", least_first=True)[:8] == [2, 3, 4, 5, 7, 1, 8, 6]
    assert numbers(mixed, order="age")[:2] == [2, 1]
    assert numbers(mixed, order="supply_chain")[:3] == [4, 3, 7]
    for order in ORDERS:
        assert all(numbers(mixed, order=order, least_first=way)[-1] == 12 for way in (True, False))


def test_filters(mixed):
    assert numbers(mixed, repository="ACME/other") == numbers(mixed, search="#12") == [12]
    assert numbers(mixed, author="hubot") == numbers(mixed, search="hub app") == [2]
    assert numbers(mixed, search="%") == numbers(mixed, search="E_D") == [1]
    assert set(numbers(mixed)) - set(numbers(mixed, without_drafts=True)) == {8}
