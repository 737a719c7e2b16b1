"""The real name that a missing one most resembles."""

from collections.abc import Collection

_LEAST_SIMILARITY = 60
_MOST_CHOICES = 2000


def nearest(name: str, choices: Collection[str]) -> str | None:
    if not 0 < len(choices) <= _MOST_CHOICES:
        return None
    from rapidfuzz import fuzz, process

    others = sorted(each for each in choices if each != name and "*" not in each)
    # The path that they all share would make any two look alike.
    start = name.rfind("/" if "/" in name else ".") + 1
    best = process.extractOne(
        name,
        others,
        scorer=fuzz.ratio,
        processor=lambda text: text[start:].lower().replace("_", ""),
        score_cutoff=_LEAST_SIMILARITY,
    )
    return best[0] if best else None
