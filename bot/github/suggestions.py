"""One-click suggestions: the safe fixes of a scan, offered once, in a single review."""

import asyncio
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bot.github.client import Client
from bot.github.errors import Refused
from bot.render.markdown import code, prose
from bot.render.wording import sentence
from bot.scan.report import Report
from bot.server import metrics
from bot.store import Pull, Store
from detectors.files.diff import parse_hunks
from detectors.files.text import count
from detectors.model import Finding, Fix

log = logging.getLogger(__name__)

#: More than this in one review is noise. The rest are offered after a later scan.
MOST_PER_REVIEW = 20
#: Each review lists its findings, so that one whose answer was lost is still known to exist.
_MARKER = re.compile(r"<!-- hunkwise suggested: ([\w .:-]{0,4000}) -->")
_CLAIM_SECONDS = 300


class _Offer(NamedTuple):
    finding: Finding
    fix: Fix


async def suggest(
    github: Client, store: Store, pull: Pull, key: str, report: Report, patches: Mapping[str, str]
) -> int:
    """Post the fixes not yet offered on this pull request, and count them.

    `patches` are GitHub's own, by path. After `Unavailable` or `RateLimited`, call again.
    """
    offers = list(_offers(report, patches)) if report.config.suggestions and pull.number else []
    claim = f"suggestions {pull.repository_id} {pull.number}"
    if not offers or not await asyncio.to_thread(store.claims.take, claim, key, _CLAIM_SECONDS):
        return 0
    try:
        return await _post_new(github, store, pull, report.head, offers)
    except Refused as error:
        # The head was replaced, or the thread locked. The annotations say the same things.
        log.warning("GitHub refused the suggestions", extra={"reason": str(error)})
        return 0
    finally:
        await asyncio.to_thread(store.claims.release, claim, key)


async def _post_new(
    github: Client, store: Store, pull: Pull, head: str | None, offers: Sequence[_Offer]
) -> int:
    url = f"/repos/{pull.repository}/pulls/{pull.number}/reviews"
    made = await asyncio.to_thread(store.suggestions.made, pull)
    if all(offer.finding.id in made for offer in offers):
        return 0
    async for review in github.getiter(f"{url}?per_page=100"):
        if marker := _MARKER.search(review.get("body") or ""):
            made.update(marker[1].split())
    new = [offer for offer in offers if offer.finding.id not in made][:MOST_PER_REVIEW]
    ids = [offer.finding.id for offer in new]
    if new:
        review = {"commit_id": head, "event": "COMMENT", "body": _body(ids)}
        await github.post(url, data=review | {"comments": [_comment(offer) for offer in new]})
        metrics.SUGGESTIONS.inc(len(new))
    offered = made.intersection(offer.finding.id for offer in offers).union(ids)
    await asyncio.to_thread(store.suggestions.add, pull, offered)
    return len(new)


def _offers(report: Report, patches: Mapping[str, str]) -> Iterator[_Offer]:
    """The annotated fixes, worst first, that overlap no other and lie within one hunk.

    A single line outside GitHub's own hunks would make it refuse the whole review.
    """
    hunks: dict[str, list[range]] = {}
    taken: set[tuple[str, int]] = set()
    for finding in (finding for group in report.verdict.annotated for finding in group):
        if (fix := finding.fix) is None:
            continue
        if finding.path not in hunks:
            hunks[finding.path] = _head_ranges(patches.get(finding.path, ""))
        lines = {(finding.path, line) for line in range(fix.line, fix.end_line + 1)}
        inside = any(fix.line in hunk and fix.end_line in hunk for hunk in hunks[finding.path])
        if inside and taken.isdisjoint(lines):
            taken |= lines
            yield _Offer(finding, fix)


def _head_ranges(patch: str) -> list[range]:
    hunks = parse_hunks(patch) or []
    return [range(hunk.target_start, hunk.target_start + hunk.target_length) for hunk in hunks]


def _body(ids: Sequence[str]) -> str:
    return (
        f"hunkwise has {count(len(ids), 'suggestion')} that you can apply with one click. "
        f"None will be repeated.\n\n<!-- hunkwise suggested: {' '.join(ids)} -->"
    )


def _comment(offer: _Offer) -> dict[str, object]:
    finding, fix = offer
    longest_run = max(map(len, re.findall("`+", fix.replacement)), default=0)
    fence = "`" * max(longest_run + 1, 3)
    replacement = fix.replacement and fix.replacement.removesuffix("\n") + "\n"
    said = f"{prose(sentence(finding.message))} ({code(finding.rule)})"
    comment: dict[str, object] = {
        "path": finding.path,
        "line": fix.end_line,
        "side": "RIGHT",
        "body": f"{said}\n\n{fence}suggestion\n{replacement}{fence}",
    }
    if fix.line < fix.end_line:
        comment |= {"start_line": fix.line, "start_side": "RIGHT"}
    return comment
