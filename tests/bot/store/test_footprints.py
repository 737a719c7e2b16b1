from dataclasses import replace

import pytest

from bot.store.footprints import item_of
from tests.bot.history import PULL, queued, sighted
from tests.bot.render.samples import report


def add(store, number, names=("total",), pull=PULL, **details):
    details = {"head": f"{number:040}", "branch": f"topic{number}"} | details
    pull = replace(pull, number=number)
    queued(store, pull, f"{pull}{details}{names}", report(), names, **details)


def others(store, number):
    key = (PULL.repository_id, number)
    return store.footprints.shared([key]).get(key, {})


def test_only_open_ones_of_the_same_repository_overlap_as_they_now_stand(store):
    add(store, 1, ["total", "label", "#9"])
    add(store, 2, ["label", "#9", "other"])
    add(store, 3, ["other"])
    add(store, 4, pull=replace(PULL, repository_id=11))
    assert others(store, 1) == {2: {item_of("label"), item_of("#9")}}
    assert list(others(store, 2)) == [1, 3]
    add(store, 2, ["other"])
    assert not others(store, 1)
    sighted(store, replace(PULL, number=3), is_open=False)
    assert not others(store, 2) and store.footprints.shared([]) == {}


@pytest.mark.parametrize(
    ("second", "overlaps"),
    [
        ({}, True),
        ({"target": "topic1"}, False),
        ({"target": "above"}, False),
        ({"target": "beside"}, True),
        ({"target": "release"}, False),
        ({"target": "loop"}, False),
        ({"commits": ["a" * 40, "2" * 40]}, False),
        ({"commits": ["a" * 40], "head": f"{1:040}"}, True),
    ],
)
def test_stacks_and_backports_are_left_out(store, second, overlaps):
    add(store, 1, commits=["a" * 40])
    add(store, 8, [], branch="above", target="topic1")
    add(store, 9, [], branch="beside")
    add(store, 10, [], branch="loop", target="topic2")
    add(store, 2, **second)
    assert (2 in others(store, 1), 1 in others(store, 2)) == (overlaps, overlaps)
