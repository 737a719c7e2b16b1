"""Prompts that the change as a whole makes needless: by its title, or by repeating them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from detectors.engine.blame import Sighting, as_signal
from detectors.model import Tier
from detectors.rules import rules


def apply_doubts(sighting: Sighting) -> Sighting:
    """A prompt with a doubt becomes a signal that says why."""
    finding, doubts = sighting.finding, sighting.doubts
    if finding.tier is Tier.SIGNAL or not doubts:
        return sighting
    message = f"{finding.message} {doubts[0].sentence}"
    names = tuple(doubt.name for doubt in doubts)
    return sighting._replace(
        finding=replace(finding, tier=Tier.SIGNAL, message=message, doubts=names)
    )


def without_crowds(sightings: Iterable[Sighting]) -> Iterator[Sighting]:
    """Ask once about an edit that is repeated all over the files of one kind."""
    sweeps: dict[tuple[str, str], list[Sighting]] = defaultdict(list)
    for each in sightings:
        finding, rule = each.finding, rules().get(each.finding.rule)
        if finding.tier is Tier.PROMPT and rule and rule.crowd:
            sweeps[rule.id, finding.path.rpartition(".")[2]].append(each)
        else:
            yield each
    for (name, _), sweep in sweeps.items():
        if len(sweep) < (rules()[name].crowd or 0):
            yield from sweep
            continue
        first, *others = sorted(sweep, key=lambda each: (each.finding.path, each.finding.line))
        message = f"{first.finding.message} The change has {len(others)} more like it."
        yield first._replace(finding=replace(first.finding, message=message))
        yield from (as_signal(each, "The first like it has the question.") for each in others)
