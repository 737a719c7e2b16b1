"""The kinds of handler that do nothing on purpose, plainly or perhaps."""

from bisect import bisect_left
from collections.abc import Iterator

from detectors.constructs.handlers import Form, Handler, guarded_steps, nearby_comments
from detectors.facts import Facts
from detectors.facts.comments import Passage
from detectors.facts.functions import functions_around
from detectors.facts.statements import Statement, StatementKind
from detectors.files.paths import PathKind, is_kind
from detectors.files.text import squash
from detectors.model import Role
from detectors.phrases.reasons import gives_reason
from detectors.phrases.terms import has_word, names_in
from detectors.rule import Doubt

TEST = Doubt("test", "It is in a test or a benchmark.")
CLEAN_UP = Doubt("clean-up", "It guards clean-up, or the handling of another error.")
OPTIONAL = Doubt("optional", "It guards work that is often optional, such as logging or a cache.")
FALLBACK = Doubt("fallback", "It guards one attempt, and the code goes on to another way.")
DETAIL = Doubt("detail", "It guards a small part of its function, which saves and sends nothing.")
INLINE = Doubt("inline", "This short form is usually chosen on purpose.")
IGNORED = Doubt("ignored", "A comment says that the error is ignored, though not why.")
DOCUMENTED = Doubt("documented", "Its function's documentation says that it lets no error out.")
DOUBTS = (TEST, CLEAN_UP, OPTIONAL, FALLBACK, DETAIL, INLINE, IGNORED, DOCUMENTED)
#: A detail takes at most one part in this many of its function's lines.
_PARTS = 3
_NEXT_BYTES = 200


def is_meant(file: Facts, handler: Handler, comments: str) -> bool:
    """Whether a comment, a name or the handler's place leaves nothing to ask."""
    steps, nearby = guarded_steps(file, handler), " ".join(nearby_comments(file, handler))
    return (
        gives_reason(comments)
        or (gives_reason(nearby) and has_word(nearby, "foreseeing_failure"))
        or has_word(handler.name, "ignored_errors")
        or has_word(function_name(file, handler), "quiet_functions")
        or (handler.form is Form.CHECK and skips_item(handler))
        or any(_called(step) in ("fail", "flunk", "XCTFail") for step in steps[-1:])
        or (_only_releases(steps) and (handler.in_cleanup or file.role is Role.TEST))
    )


def doubts_of(file: Facts, handler: Handler, comments: str) -> Iterator[Doubt]:
    steps, name = guarded_steps(file, handler), function_name(file, handler)
    if file.role is Role.TEST or is_kind(file.path, PathKind.BENCHMARK):
        yield TEST
    if has_word(f"{file.path} {name}", "watching") or _is_optional(steps):
        yield OPTIONAL
    has_effect = any(has_word(_called(step), "effects") for step in steps)
    if not has_effect and has_word(comments, "ignoring") and not has_word(comments, "to_do"):
        yield IGNORED
    # A bare `except:` also takes the interrupt that should have stopped the program.
    if squash(file.text_of(handler.span)).startswith("except:"):
        return
    if _is_documented(file, handler):
        yield DOCUMENTED
    if handler.in_cleanup or _only_releases(steps) or has_word(name, "ending"):
        yield CLEAN_UP
    if handler.form is Form.INLINE and (handler.is_value or not has_effect):
        yield INLINE
    if not has_effect and _has_fallback(file, handler, steps):
        yield FALLBACK
    if not has_effect and _is_detail(file, handler, steps):
        yield DETAIL


def function_name(file: Facts, handler: Handler) -> str:
    return next((f.name for f in functions_around(file, handler.span.line) if f.name), "")


def skips_item(handler: Handler) -> bool:
    return any(statement.kind is StatementKind.JUMP for statement in handler.body)


def _is_documented(file: Facts, handler: Handler) -> bool:
    """Whether the comment over a function around it, or that one's docstring, promises quiet."""
    passages = file.all(Passage)
    for function in functions_around(file, handler.span.line):
        at = bisect_left(passages, function.span.line - 1, key=lambda each: each.span.end_line)
        for passage in passages[at : at + 2]:
            is_own = passage.span.line <= function.body.line + passage.is_doc
            if is_own and has_word(passage.text, "promising_quiet"):
                return True
    return False


def _called(step: Statement) -> str:
    """The function that a step calls for its effect, if it does."""
    is_call = step.kind is StatementKind.CALL
    return "".join(names_in(step.text.partition("(")[0])[-1:]) if is_call else ""


def _only_releases(steps: list[Statement]) -> bool:
    """Whether it only closes things, or awaits a task, as one does after cancelling it."""
    if len(steps) == 1 and steps[0].text.startswith("await ") and "(" not in steps[0].text:
        return True
    last_links = (step._replace(text=step.text.rpartition(").")[2]) for step in steps)
    calls = [
        f"{_called(a)} {_called(b)}" for a, b in zip(steps, last_links, strict=True) if _called(a)
    ]
    return bool(calls) and all(has_word(name, "releasing") for name in calls)


def _is_optional(steps: list[Statement]) -> bool:
    """Whether it only imports, or half of its steps deal with something optional."""
    work = [step.text.partition("(")[0] for step in steps if step.kind is not StatementKind.IMPORT]
    return bool(steps) and 2 * sum(has_word(each, "optional") for each in work) >= len(work)


def _has_fallback(file: Facts, handler: Handler, steps: list[Statement]) -> bool:
    """Whether success leaves early, and failure goes on to the next item or another answer."""
    leaves_loop = any(step.kind is StatementKind.JUMP for step in steps[-1:])
    if handler.ends_loop or leaves_loop or skips_item(handler):
        return True
    if any(has_word(step.text.partition("(")[0], "probing") for step in steps[:1]):
        return True
    function = next(functions_around(file, handler.span.line), None)
    rest = file.source[handler.whole.end : function.span.end][:_NEXT_BYTES] if function else b""
    following = rest.decode(errors="ignore").strip(" \t\n};")
    if following in ("", "end", "return", "return None"):
        return any(each.text == "nil" for each in handler.body)  # Ruby answers with its last value.
    answers = any(step.text.startswith("return ") for step in steps)
    return answers or following.startswith(("raise", "throw"))


def _is_detail(file: Facts, handler: Handler, steps: list[Statement]) -> bool:
    """Whether it seeks a value, or takes one small step, in a much longer function."""
    function, whole = next(functions_around(file, handler.span.line), None), handler.whole
    lines = function.span.end_line - function.span.line if function else 0
    is_small = len(steps) == 1 or not any(map(_called, steps))
    return is_small and _PARTS * (whole.end_line - whole.line + 1) <= lines
