import pytest

from bot.jobs.labels import labels_for
from bot.store.open_pulls import Level, Standing, State


@pytest.mark.parametrize(
    ("state", "effort", "prompts", "expected"),
    [
        (State.DONE, Level.NOTHING_FOUND, 0, {"hunkwise: low effort"}),
        (State.DONE, Level.HIGH, 2, {"hunkwise: high effort", "hunkwise: open questions"}),
        (State.DONE, Level.UNVERIFIED, 0, set()),
        (State.INCOMPLETE, Level.LOW, 1, {"hunkwise: open questions"}),
        (State.SKIPPED, None, 0, set()),
    ],
)
def test_only_a_whole_and_verified_result_gives_an_effort_label(state, effort, prompts, expected):
    assert labels_for(Standing("b" * 40, state, effort, prompts)) == expected
