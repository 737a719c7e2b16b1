"""The tests that a file has on both sides of a change."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from detectors.constructs.cases import TestCase
from detectors.examination import Examination
from detectors.model import Side, Span

_SWITCHED_OFF = (".skip(", ".disabled(", "@Disabled", "@Ignore", "#[ignore")


def is_switched_off(test: TestCase) -> bool:
    return any(mark in test.header for mark in _SWITCHED_OFF)


def survivors(file: Examination, before: Sequence[TestCase]) -> Iterator[tuple[TestCase, TestCase]]:
    """Each test with what became of it. Titles can repeat, and then the place decides."""
    after: dict[str, dict[int, TestCase]] = defaultdict(dict)
    for test in file.facts[Side.HEAD, TestCase]:
        after[test.name][test.span.line] = test
    counts = Counter(test.name for test in before)
    for old, following in zip(before, [*before[1:], None], strict=False):
        if is_switched_off(old):
            continue
        if following is not None and old.span.holds(following.span):
            continue  # Its subtests answer for themselves.
        namesakes = after[old.name]
        if len(namesakes) == 1 == counts[old.name]:
            yield old, next(iter(namesakes.values()))
        elif not file.lines.first_removed(Span(old.span.line, old.span.line)) and (
            new := namesakes.get(file.lines.to_head(old.span.line))
        ):
            yield old, new
