"""Errors that are caught and then lost, and handlers that add nothing."""

import re
from collections.abc import Iterator

from detectors.catalog import Example, Hit, rule
from detectors.facts import Facts
from detectors.facts.functions import functions_around
from detectors.facts.handlers import (
    Form,
    Handler,
    guarded_statements,
    nearby_comments,
    own_comments,
)
from detectors.facts.statements import Statement, StatementKind
from detectors.model import Category, Role, Tier
from detectors.text import quote, squash
from detectors.wording.reasons import gives_reason

_NAMED_AS_IGNORED = r"(?i)_?(?:ignored?|expected|unused|tolerated|suppressed|acceptable|ok)"
_BARE_INTENT = r"(?i)ignor|swallow|silen|no-?op|nothing|skip|empty|suppress|continue|S110|nosec"
_TO_DO = r"(?i)\b(?:todo|fixme|xxx)\b"
#: A comment outside a handler counts only if it is plainly about failure.
_ABOUT_FAILURE = (
    r"(?i)best[- ]effort|fire[- ]and[- ]forget|non[- ]?(?:fatal|critical|blocking)|swallow"
    r"|\b(?:ignor|suppress|tolerat)\w* (?:\w+ ){0,3}(?:error|exception|failure|rejection)"
    r"|\b(?:error|exception|failure|rejection)s? (?:\w+ ){0,3}(?:ignored|fine|ok|harmless)"
    r"|\b(?:handled|reported|logged|surfaced) (?:by|elsewhere|in|via|through)\b"
    r"|\b(?:may|might|can|could|if (?:\w+ ){1,3}?) ?(?:fail|throw|raise|reject)"
    r"|unhandled ?rejection|(?:n't|not|never) (?:\w+ ){0,2}(?:fail|crash|break|block|throw|raise)\b"
)
_RELEASES = (
    r"(?i)(?:\b|_)(?:a?close|dispose|shutdown|kill|terminate|cancel|abort|destroy|disconnect"
    r"|release|unlink|rmtree|rmdir|rm|clean_?up|stop|quit|unsubscribe|unregister|rollback)"
    r"\w{0,30}+(?:\(|\Z)|\b(?:os\.remove|(?:File|Directory)\.Delete|remove_(?:file|dir\w*+))\("
    r"|\Adel "
)
#: When one of these fails unseen, data is lost.
_WRITES = (
    r"(?i)(?<![a-z])(?:save|write|send|commit|flush|insert|persist|publish|upload|charge"
    r"|store|submit|sync|process)(?!(?-i:[a-z]))(?!\w{0,20}(?:log|line|metric|telemetry))\w{0,30}+\("
)
#: After a failed attempt to return, these show that there is another way to the answer.
_ANOTHER_ATTEMPT = r"\b(?:try|throw|raise)\b|\breturn [^\n(]{1,100}\("
_ATTEMPT_BYTES = 600
_QUIET_FUNCTION = (
    r"(?i)quietly|silently|best_?effort|no_?throw|fuzz|\A__del__|\A~"
    r"|(?:ignor|suppress|swallow)(?:e|ing)?_?(?:\Z|err|exception|fail)"
)
_EXPECTS_FAILURE = r"(?i)(?:\w+[.:]+)*(?:fail|xctfail|flunk)\b|assert\W+false\b|throw new Assert"
_PRINTS = (
    r"(?:print(?:ln|f)?|puts|echo|p?print_r|var_dump|fprintf|traceback\.print_exc"
    r"|console\.(?:log|error|warn)|System\.(?:out|err)\.print\w*|\w+\.printStackTrace"
    r"|Console\.(?:Error\.)?Write\w*|std::c(?:out|err))\b"
)
_LOGS = r"(?i)[\w.]*(?:log(?:ger|ging)?|console)\.(?:trace|debug|info|log|warn\w*|error)\("
#: With or without `return`: in Ruby, Kotlin and Scala a handler's last value is its result.
_DEFAULT = (
    r"""(?:return ?)?(?:None|null(?:ptr)?|[Nn]il|undefined|default|[Ff]alse|-?[01](?:\.0)?|""|''"""
    r"|\[]|\{}|(?:\w+\.)?[Ee]mpty\w*(?:\(\))?|new \w+<\w*>\(\))?;?"
)
#: For these functions, a default is the answer that the caller asked for.
_ASKS_WHETHER = (
    r"_*(?i:is|has|can|try|maybe|safe|should|check|supports)(?![a-z])"
    r"|(?i:.*(?:exists?|available|valid|or_?(?:none|null|default)|\?)\Z)"
)


@rule(
    id="swallowed-error",
    category=Category.EMPTY_ERROR_HANDLERS,
    tier=Tier.PROMPT,
    summary="A handler takes any error, does nothing with it, and gives no reason.",
    question="Which failure is expected here, and who would learn of any other?",
    why="The code goes on as if the work had succeeded, and a typo is hidden as well as an outage. "
    "It is only a signal in a test, around clean-up, logging or a first attempt of several, "
    "and, unless a write is lost, where it skips an item or a comment only says “ignore”.",
    requires=(Handler,),
    fault="handler",
    flags=[
        Example("app.py", "try:\n    save(order)\nexcept Exception:\n    pass\n", [3]),
        Example("app.ts", "try {\n  save(order);\n} catch {\n  // TODO\n}\n", [3]),
        Example("app.js", "save(order).catch(() => {});\n", [1]),
        Example(
            "app.go", "package app\n\nfunc f() {\n\tif err := save(); err != nil {\n\t}\n}\n", [4]
        ),
    ],
    allows=[
        Example("app.py", "try:\n    os.remove(path)\nexcept FileNotFoundError:\n    pass\n"),
        Example("app.ts", "try {\n  track();\n} catch {\n  // Ad blockers break the tracker.\n}\n"),
        Example("A.java", "class A { void f() { try { g(); } catch (Exception ignored) {} } }\n"),
    ],
)
def swallowed_error(file: Facts) -> Iterator[Hit]:
    for handler in file.all(Handler):
        if handler.is_broad and _does_nothing(handler) and (tier := _concern(file, handler)):
            outcome = "skips to the next item" if _skips(handler) else "does nothing with it"
            message = f"{_header(file, handler)} takes any error and {outcome}. No reason is given."
            yield Hit(handler.span, message, tier=tier, key=_key(handler))


@rule(
    id="catch-and-carry-on",
    category=Category.EXCESSIVE_TRY_CATCH,
    tier=Tier.SIGNAL,
    summary="A handler takes any error, and only prints it or returns a default.",
    question="Can the caller tell this failure from a normal result?",
    why="A failure that became a printed line or an empty value shows later, far from its cause.",
    requires=(Handler,),
    roles=frozenset({Role.SOURCE}),
    fault="handler",
    flags=[
        Example("app.py", "try:\n    sync()\nexcept Exception as e:\n    print(e)\n", [3]),
        Example(
            "app.js",
            "function load() {\n  try { return read(); }\n  catch { return []; }\n}\n",
            [3],
        ),
    ],
    allows=[
        Example("app.py", "try:\n    sync()\nexcept Exception:\n    log.exception('sync')\n"),
        Example(
            "app.js",
            "function isUrl(s) {\n  try { return !!new URL(s); }\n  catch { return false; }\n}\n",
        ),
    ],
)
def catch_and_carry_on(file: Facts) -> Iterator[Hit]:
    for handler in file.all(Handler):
        if handler.form is not Form.CLAUSE or not handler.is_broad or _does_nothing(handler):
            continue
        *before, last = busy = [each for each in handler.body if not _is_idle(each, handler)]
        returns = re.fullmatch(_DEFAULT, last.text)
        if not all(re.match(_PRINTS, each.text) for each in (before if returns else busy)):
            continue
        name = _function_name(file, handler)
        if handler.in_cleanup or name.lower() == "main" or re.match(_ASKS_WHETHER, name):
            continue
        if not gives_reason("\n".join(own_comments(file, handler))):
            outcome = f"answers with {quote(last.text)}" if returns else "only prints"
            message = f"{_header(file, handler)} takes any error and {outcome}."
            yield Hit(handler.span, message, key=_key(handler))


@rule(
    id="catch-and-rethrow",
    category=Category.EXCESSIVE_TRY_CATCH,
    tier=Tier.SIGNAL,
    summary="A handler only throws again the error that it caught.",
    question="Would anything change without this handler?",
    why="It reads as if the error were handled, and in some languages it loses the stack trace.",
    requires=(Handler,),
    fault="handler",
    flags=[Example("app.js", "try {\n  save();\n} catch (error) {\n  throw error;\n}\n", [3])],
    allows=[
        Example(
            "app.py",
            "try:\n    save()\nexcept KeyError:\n    raise\nexcept Exception:\n    retry()\n",
        )
    ],
)
def catch_and_rethrow(file: Facts) -> Iterator[Hit]:
    for handler in file.all(Handler):
        if handler.form is Form.CHECK or len(handler.body) != 1 or not handler.is_last:
            continue
        only = handler.body[0]
        if only.kind is not StatementKind.THROW:
            continue
        keyword, *thrown = re.findall(r"[\w.(]+", only.text)
        is_same = keyword in ("raise", "throw") and thrown in ([], [handler.name or "error"])
        if is_same and not gives_reason("\n".join(own_comments(file, handler))):
            message = f"{_header(file, handler)} only throws the same error again."
            yield Hit(handler.span, message, key=_key(handler))


def _does_nothing(handler: Handler) -> bool:
    return all(_is_idle(statement, handler) for statement in handler.body)


def _is_idle(statement: Statement, handler: Handler) -> bool:
    if statement.kind is StatementKind.NOOP:
        return True
    text = statement.text.rstrip(";")
    discards = (f"_ = {handler.name}", f"void {handler.name}", f"(void){handler.name}")
    return text in ("continue", "next", "void 0", *discards)


def _skips(handler: Handler) -> bool:
    return any(statement.kind is StatementKind.JUMP for statement in handler.body)


def _concern(file: Facts, handler: Handler) -> Tier | None:
    """How much an idle handler deserves a question; None where it is plainly meant."""
    comments = "\n".join(own_comments(file, handler))
    if gives_reason(comments) or re.match(_NAMED_AS_IGNORED, handler.name):
        return None
    # Where errors are values, skipping the items that failed is how a loop is written.
    if handler.form is Form.CHECK and _skips(handler):
        return None
    if re.search(_ABOUT_FAILURE, " ".join(nearby_comments(file, handler))):
        return None
    guarded = guarded_statements(file, handler)
    if guarded and re.match(_EXPECTS_FAILURE, guarded[-1].text):
        return None
    releases = bool(guarded) and all(re.search(_RELEASES, each.text) for each in guarded)
    if re.search(_QUIET_FUNCTION, _function_name(file, handler)):
        return None
    if releases and (handler.in_cleanup or file.role is Role.TEST):
        return None
    loses_data = any(_writes(each) for each in guarded)
    if re.search(_BARE_INTENT, comments) and not (re.search(_TO_DO, comments) or loses_data):
        return Tier.SIGNAL
    # A bare `except:` also takes the interrupt that should have stopped the program.
    if re.match(r"except\s*:", file.text_of(handler.span)) and file.role is not Role.TEST:
        return Tier.PROMPT
    is_minor = releases or handler.in_cleanup or file.role is Role.TEST
    is_minor = is_minor or (_skips(handler) and not loses_data)
    return Tier.SIGNAL if is_minor or _is_idiom(file, handler, guarded) else Tier.PROMPT


def _writes(statement: Statement) -> bool:
    return statement.kind is StatementKind.CALL and re.search(_WRITES, statement.text) is not None


def _is_idiom(file: Facts, handler: Handler, guarded: list[Statement]) -> bool:
    """Whether the code's shape suggests the reason that no comment gives."""
    if not guarded:
        return False
    if all(each.kind is StatementKind.IMPORT for each in guarded):
        return True
    # A promise that is kept in a variable is awaited elsewhere; this only marks it as handled.
    if handler.form is Form.INLINE and re.fullmatch(r"[\w.#]+", guarded[0].text):
        return not handler.body
    # `value = risky rescue nil` asks for a default.
    before = file.source[max(handler.whole.start - 20, 0) : handler.whole.start]
    if handler.body and re.search(rb"(?:[=(]|return) *(?:await )?\Z", before):
        return True
    # A failure to write a log has nowhere to be reported.
    work = [each for each in guarded if "getLogger(" not in each.text]
    if work and all(re.match(_LOGS, each.text) for each in work):
        return True
    return guarded[-1].kind is StatementKind.RETURN and _retries(file, handler)


def _retries(file: Facts, handler: Handler) -> bool:
    """Whether its function goes on to another way of finding the answer, or to an error."""
    function = next(functions_around(file, handler.span.line), None)
    start = handler.whole.end
    end = min(function.span.end, start + _ATTEMPT_BYTES) if function else start
    return re.search(_ANOTHER_ATTEMPT.encode(), file.source[start:end]) is not None


def _function_name(file: Facts, handler: Handler) -> str:
    return next((f.name for f in functions_around(file, handler.span.line) if f.name), "")


def _header(file: Facts, handler: Handler) -> str:
    """The handler's own first line, without any comment."""
    line = file.text_of(handler.span).partition("\n")[0]
    for marker in (*file.language.line_comments, "/*"):
        line = line.partition(marker)[0]
    return quote(line.strip().removesuffix("{"))


def _key(handler: Handler) -> str:
    return squash(handler.caught + "".join(statement.text for statement in handler.body))
