"""The reading order: where behaviour changed, most demanding first, and why."""

from collections import Counter
from collections.abc import Iterable, Mapping

from detectors.files.text import count
from detectors.model import Finding, ReviewEffort, Stop, Tier

#: What a prompt weighs, in changed lines of code.
_PROMPT = 15


def reading_order(
    efforts: Mapping[str, ReviewEffort], findings: Iterable[Finding]
) -> tuple[Stop, ...]:
    prompts = Counter(finding.path for finding in findings if finding.tier is Tier.PROMPT)
    stops = []
    for path in sorted(efforts, key=lambda p: (-efforts[p].weight - _PROMPT * prompts[p], p)):
        effort = efforts[path]
        asked = [count(prompts[path], "prompt")] if prompts[path] else []
        stops.append(
            Stop(path, effort.line, effort.functions, ", ".join([*effort.reasons, *asked]))
        )
    return tuple(stops)
