import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from sqlalchemy import func, select

from bot.store import cleanup, tables
from bot.store.scans import scan_id
from bot.store.trends import PERIODS
from detectors.model import Hidden, Vector
from tests.bot.history import DAY, PULL, queued, record
from tests.bot.render.samples import busy, finding, report, signal

ONE, TWO = finding(id="abcdef0123"), finding(line=9, id="abcdef0456", rule="other")


def rows(store):
    with store.engine.connect() as connection:
        counted = (select(func.count()).select_from(table) for table in tables.OF_REPOSITORY)
        return [connection.scalar(query) for query in counted]


def fill(store, pull, ago=0):
    queued(store, pull, f"{pull}", report(ONE), names=["#1"], ago=ago)
    store.dismissals.dismiss(pull, ONE.id, "mona", "expected")
    store.suggestions.add(pull, [ONE.id])
    store.rescans.allow(pull, "comment")
    store.configs.keep(pull, (None, b"fail_on: high"), time.time())


def test_a_payload_reads_back_whole_and_is_stored_once(store):
    awkward = report(finding("a\0'; DROP--\udc80é.py", snippet="\0\U0001f600"))
    record(store, "key", busy())
    stored = record(store, "key", awkward)
    assert store.scans.payload(scan_id("key")) == stored
    assert store.scans.payload(scan_id("other")) is None
    assert rows(store)[0] == 1


def test_a_payload_in_an_unknown_format_is_not_misread(store):
    record(store, "key", report(ONE))
    with store.engine.begin() as connection:
        connection.execute(tables.scans.update().values(payload_format=99, payload=b"?"))
    assert store.scans.payload(scan_id("key")) is None
    assert store.scans.since(PULL, "next", report()) is None


def test_a_scan_is_compared_with_the_last_one_of_its_own_pull_request(store):
    assert store.scans.since(PULL, "first", report(ONE)) is None
    record(store, "second", report(ONE), ago=20)
    record(store, "first, finished late", report(), ago=30)
    record(store, "elsewhere", report(TWO), replace(PULL, number=8), ago=15)
    before = store.scans.since(PULL, "third", report(TWO))
    assert (before.new, [prompt.id for prompt in before.fixed]) == ({TWO.id}, [ONE.id])
    record(store, "third", report(TWO), ago=10)
    record(store, "fourth", report(TWO))
    assert store.scans.since(PULL, "third", report(TWO)) == before


def test_merge_groups_are_not_compared_or_charted(store):
    group = replace(PULL, number=0)
    record(store, "one", report(ONE), group)
    assert store.scans.since(group, "two", report()) is None
    assert store.trends.periods() == [] and store.trends.repositories()[0].scans == 0


def test_a_dismissal_holds_for_its_pull_request_alone(store):
    record(store, "one", report(ONE, TWO), ago=5)
    record(store, "two", report(TWO))
    for typed in ("ABCDEF01", ONE.id):
        assert store.dismissals.dismiss(PULL, typed, "mona", "known\0 \udc80") == ONE.id
    assert store.dismissals.of(replace(PULL, repository="acme/new")) == {ONE.id: "known\ufffd ?"}
    assert store.dismissals.of(replace(PULL, number=8)) == {}
    assert store.dismissals.dismiss(replace(PULL, number=8), ONE.id, "mona", "") is None


@pytest.mark.parametrize("typed", ["", "abc", "abcdef0", "999999", "%", "abcdef0123x"])
def test_an_unknown_or_ambiguous_id_dismisses_nothing(store, typed):
    record(store, "one", report(ONE, TWO))
    assert store.dismissals.dismiss(PULL, typed, "mona", "") is None
    assert store.dismissals.of(PULL) == {}


def test_removal_deletes_everything_of_a_repository_or_installation(store):
    pulls = [PULL, replace(PULL, repository_id=11), replace(PULL, installation=2, repository_id=12)]
    for pull in pulls:
        fill(store, pull)
    store.forget(2, 10)
    assert rows(store) == [3] * len(tables.OF_REPOSITORY)
    store.forget(1, 10)
    assert rows(store) == [2] * len(tables.OF_REPOSITORY)
    store.forget(1)
    store.forget(1)
    assert rows(store) == [1] * len(tables.OF_REPOSITORY)
    assert [repository.id for repository in store.trends.repositories()] == [12]


def test_removal_covers_every_table_that_names_a_repository():
    named = {table for table in tables.metadata.tables.values() if "repository_id" in table.c}
    assert named == {*tables.OF_REPOSITORY, tables.removals}


@pytest.mark.parametrize("repository_id", [None, PULL.repository_id])
def test_a_scan_under_way_at_removal_stores_nothing(store, repository_id):
    store.forget(1, repository_id)
    queued(store, PULL, "under way", report(ONE), names=["#1"], ago=60)
    store.pulls.expect(PULL, "c" * 40, 1, time.time() - 60)
    store.listings.note(PULL, time.time() - 60)
    assert not any(rows(store))
    record(store, "after being added again", report(ONE), ago=-60)
    assert rows(store)[0] == 1


def test_retention_keeps_what_a_live_pull_request_still_needs(store, later, monkeypatch):
    monkeypatch.setattr(cleanup, "_BATCH", 1)
    dormant = replace(PULL, number=8)
    fill(store, PULL)
    fill(store, dormant)
    record(store, "recent", report(ONE), ago=-35 * DAY)
    later(40 * DAY)
    assert store.prune(0) == 0
    assert store.prune(30) == 2
    assert rows(store) == [1, 1, 1, 0, 1, 1, 0, 0, 1]
    assert store.dismissals.of(PULL) and not store.dismissals.of(dormant)


def test_rescans_allow_a_burst_of_five_and_then_refill(store, later):
    with ThreadPoolExecutor(4) as threads:
        waits = list(threads.map(lambda key: store.rescans.allow(PULL, key), "abcdefgh"))
    assert waits.count(0) == 5 and max(waits) <= 120
    assert [store.rescans.allow(PULL, key) for key in "abcdefgh"] == waits
    assert store.rescans.allow(replace(PULL, number=8), "a") == 0
    later(121)
    assert [store.rescans.allow(PULL, key) > 0 for key in "xy"] == [False, True]


def test_one_holder_has_a_claim_until_it_lapses_or_is_released(store, later):
    with ThreadPoolExecutor(4) as threads:
        taken = list(threads.map(lambda who: store.claims.take("job", who, 600), "abcd"))
    assert taken.count(True) == 1
    assert store.claims.take("job", "abcd"[taken.index(True)], 600)
    later(601)
    assert store.claims.take("job", "e", 600)
    store.claims.release("job", "f")
    assert not store.claims.take("job", "f", 600)
    store.claims.release("job", "e")
    assert store.claims.take("job", "f", 600)


def test_a_worker_that_stops_beating_is_not_living(store, later):
    store.workers.beat("dead")
    later(600)
    store.workers.beat("alive")
    assert store.workers.living(300) == {"alive"}
    store.workers.leave("alive")
    assert store.workers.living(900) == {"dead"}


def test_trends_average_each_period_under_the_newest_name(store):
    now = time.time()
    loud = record(store, "a", report(ONE), ago=10 * DAY)
    record(store, "b", report(), ago=10 * DAY - 60)
    record(store, "c", report(), replace(PULL, repository="acme/renamed", number=8))
    (repository,) = store.trends.repositories()
    assert (repository.name, repository.scans) == ("acme/renamed", 3)
    old, new = store.trends.periods(repository.id)
    score = loud["vectors"][Vector.OVER_ENGINEERING]["score"]
    assert old.vectors[Vector.OVER_ENGINEERING] == pytest.approx(score / 2) and score > 0
    assert old.legacy_signal == pytest.approx(loud["legacy"]["raw_score"] / 2)
    assert (old.scans, new.scans, new.legacy_signal) == (2, 1, 0) and new.at >= now
    latest = store.trends.latest_scans(PULL.repository_id, 5)
    assert [(scan.number, scan.prompts) for scan in latest] == [(8, 0), (7, 0), (7, 1)]


def test_the_latest_scan_shares_its_period_like_any_other(store):
    for day in range(2 * PERIODS):
        record(store, f"{day}", report(), ago=day * DAY)
    assert [period.scans for period in store.trends.periods()] == [2] * PERIODS


def test_each_finding_counts_once_to_its_rule_with_what_became_of_it(store):
    fixed, back, hushed, waved, left = (finding(line=n, id=f"finding{n}") for n in range(5))
    elsewhere = replace(PULL, repository_id=11)

    def push(key, ago, *findings, **fields):
        made = report(*findings, **fields)
        record(store, key, replace(made, since=store.scans.since(PULL, key, made)), ago=ago)

    push("one", 30, fixed, back, hushed, waved, left, signal())
    store.dismissals.dismiss(PULL, waved.id, "mona", "expected")
    push("two", 20, left, hidden=(Hidden(hushed, False, "best effort"), Hidden(waved, True, "")))
    push("three", 10, left, back)
    record(store, "finished late", report(fixed), ago=25)
    record(store, "elsewhere", report(fixed, TWO), elsewhere)
    record(store, "merge group", report(TWO), replace(PULL, number=0))

    def counts(repository_id=None):
        rules = store.outcomes.by_rule(repository_id)
        return [(r.rule, r.raised, r.fixed, r.dismissed, r.suppressed, r.left) for r in rules]

    signals = (signal().rule, 1, 0, 0, 0, 1)
    assert counts(10) == [(left.rule, 5, 1, 1, 1, 2), signals]
    assert counts() == [(left.rule, 6, 1, 1, 1, 3), signals, (TWO.rule, 1, 0, 0, 0, 1)]
    first, second, _ = store.outcomes.by_rule()
    assert (first.latest_reason, first.is_prompt, second.is_prompt) == ("expected", True, False)
    assert not store.outcomes.by_rule(11)[0].latest_reason
