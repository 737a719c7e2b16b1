"""Calls that their callee cannot take, whichever of the two changed."""

from collections.abc import Iterator

from detectors.examination import FileSide
from detectors.files.text import quote
from detectors.model import Category, Gap, Tier
from detectors.repo import Repo
from detectors.rule import Example, Hit, side_rule
from detectors.rules.symbols.misfit_hits import has_misfits, hits, users_left_behind
from detectors.symbols.misfits import Misfit, Mismatch
from detectors.symbols.summary import Summary

_BROKEN = (Mismatch.ARGUMENTS, Mismatch.RESULTS, Mismatch.ABSTRACT)
_EXCEPTIONS = [
    "a callee that a decorator, a metaclass, a subclass or a class using the mixin could change",
    "code that expects the error, or whose checks the repository had already switched off",
]
_QUOTE = "def quote(weight):\n    return 4 + weight\n"
_CHECKOUT = "from shipping import quote\n\nprint(quote(2))\n"
_FLUSH = "async def flush():\n    print('sent')\n\n\nasync def close():\n"


@side_rule(
    id="broken-call",
    category=Category.BROKEN_CALL,
    tier=Tier.PROMPT,
    requires=(Summary,),
    requires_base=(Summary,),
    where=lambda language: language.name == "python",
    affected=users_left_behind,
    summary="A call whose arguments or results do not fit, or a call of an abstract class.",
    question="Which is right, the call or the definition, and does a test reach this call?",
    why="The call fails whenever it runs, and it is often in a file that the diff does not show.",
    exceptions=["a callee outside the repository, or one that takes `**kwargs`", *_EXCEPTIONS],
    flags=[
        Example("a.py", f"{_QUOTE}\n\nprint(quote(2, zone=1))\n", [5]),
        Example(
            "shipping.py",
            "def quote(weight, zone):\n    return 4 * zone + weight\n",
            [1],
            base=_QUOTE,
            siblings={"checkout.py": _CHECKOUT},
        ),
    ],
    allows=[
        Example(
            "shipping.py",
            "def quote(weight, zone=1):\n    return 4 * zone + weight\n",
            base=_QUOTE,
            siblings={"checkout.py": _CHECKOUT},
        )
    ],
)
def broken_call(repo: Repo, file: FileSide) -> Iterator[Hit | Gap]:
    return hits(repo, file, lambda misfit: misfit.kind in _BROKEN, _broken)


def _broken(misfit: Misfit) -> str:
    signature = f" Its signature is {misfit.hint}." if misfit.hint else ""
    return f"{quote(misfit.subject)} {misfit.detail}.{signature}"


@side_rule(
    id="unawaited-call",
    category=Category.BROKEN_CALL,
    tier=Tier.PROMPT,
    requires=(Summary,),
    requires_base=(Summary,),
    where=has_misfits,
    affected=users_left_behind,
    summary="A call of an async function whose result is dropped or used without being awaited.",
    question="Is an `await` missing?",
    why="The code goes on without the function's work or its value, often with no error.",
    exceptions=[
        "a result that is returned, stored or passed on",
        "a dropped result in JavaScript, where the function runs all the same",
        *_EXCEPTIONS,
    ],
    flags=[
        Example("a.py", f"{_FLUSH}    flush()\n", [6]),
        Example("a.js", "async function isOpen() {}\n\nif (isOpen()) console.log('open');\n", [3]),
    ],
    allows=[Example("a.py", f"{_FLUSH}    sending = flush()\n    await sending\n")],
)
def unawaited_call(repo: Repo, file: FileSide) -> Iterator[Hit | Gap]:
    return hits(repo, file, lambda misfit: misfit.kind is Mismatch.UNAWAITED, _unawaited)


def _unawaited(misfit: Misfit) -> str:
    outcome = f" The promise {misfit.hint}." if misfit.hint else ""
    return f"{quote(misfit.subject)} is async, and is called without `await`.{outcome}"
