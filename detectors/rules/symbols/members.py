"""Members that a first-party class does not have, or no longer has."""

from collections.abc import Iterator
from functools import partial

from detectors.examination import FileSide
from detectors.files.text import quote
from detectors.model import Category, Gap, Side, Tier
from detectors.repo import Repo
from detectors.rule import Example, Hit, side_rule
from detectors.rules.symbols.misfit_hits import (
    alteration_behind,
    has_misfits,
    hits,
    users_left_behind,
)
from detectors.symbols.misfits import Misfit, Mismatch
from detectors.symbols.summary import Summary

_EXCEPTIONS = [
    "a member that a subclass, a class using the mixin or a third-party base could supply",
    "a member that any file assigns from outside, or a class that makes members at run time",
    "code that tests for the member, or whose checks the repository had already switched off",
]
_LEDGER = "class Ledger:\n    def count(self):\n        return 2\n"
_BALANCE = "\n    def balance(self):\n        return 5\n"
_STATEMENT = {"statement.py": "from ledger import Ledger\n\nprint(Ledger().balance())\n"}
_SUMMARY = "\n    def summary(self):\n        return self.counts()\n"


@side_rule(
    id="missing-member",
    category=Category.HALLUCINATION_INDICATORS,
    tier=Tier.PROMPT,
    requires=(Summary,),
    requires_base=(Summary,),
    where=has_misfits,
    summary="A method or an attribute that its first-party class does not have.",
    question="Where is this meant to be defined?",
    why="The code fails when it reaches the member, so that path cannot have been tried.",
    exceptions=_EXCEPTIONS,
    flags=[
        Example("ledger.py", _LEDGER + _SUMMARY, [6]),
        Example("a.js", "class Queue {\n  drain() {}\n}\n\nnew Queue().drainAll();\n", [5]),
    ],
    allows=[
        Example(
            "ledger.py",
            _LEDGER + _SUMMARY,
            siblings={
                "a.py": "from ledger import Ledger\n\nclass Daily(Ledger):\n    counts = int\n"
            },
        )
    ],
)
def missing_member(repo: Repo, file: FileSide) -> Iterator[Hit | Gap]:
    return hits(repo, file, partial(_is_member, repo, file, False), partial(_lacks, "has no"))


@side_rule(
    id="removed-member",
    category=Category.REMOVED_SYMBOL,
    tier=Tier.PROMPT,
    requires=(Summary,),
    requires_base=(Summary,),
    where=has_misfits,
    affected=users_left_behind,
    summary="A removed or renamed method or attribute that other code still uses.",
    question="Should those uses be updated too, or the old name be kept?",
    why="The use is often not in the diff, so nothing shows a reviewer that it now fails.",
    exceptions=_EXCEPTIONS,
    flags=[Example("ledger.py", _LEDGER, [3], base=_LEDGER + _BALANCE, siblings=_STATEMENT)],
    allows=[
        Example(
            "ledger.py",
            f"{_LEDGER}\n    balance = count\n",
            base=_LEDGER + _BALANCE,
            siblings=_STATEMENT,
        )
    ],
)
def removed_member(repo: Repo, file: FileSide) -> Iterator[Hit | Gap]:
    return hits(repo, file, partial(_is_member, repo, file, True), partial(_lacks, "no longer has"))


def _is_member(repo: Repo, file: FileSide, removed: bool, misfit: Misfit) -> bool:
    """What the base lacks already is old to both rules."""
    if misfit.kind is not Mismatch.MEMBER:
        return False
    return file.side is Side.BASE or (alteration_behind(repo, file, misfit) is not None) == removed


def _lacks(verb: str, misfit: Misfit) -> str:
    similar = f" The nearest real name is {quote(misfit.hint)}." if misfit.hint else ""
    return f"{quote(misfit.subject)} {verb} {quote(misfit.detail)}.{similar}"
