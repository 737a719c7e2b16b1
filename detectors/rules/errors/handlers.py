"""Errors that are caught and then lost, and handlers that add nothing."""

import re
from collections.abc import Iterator

from detectors.constructs.handlers import Form, Handler, own_comments
from detectors.facts import Facts
from detectors.facts.statements import Statement, StatementKind
from detectors.files.text import quote, squash
from detectors.model import Category, Tier
from detectors.phrases.reasons import gives_reason
from detectors.phrases.terms import has_word, names_in
from detectors.rule import SOURCE_ONLY, Example, Hit, rule
from detectors.rules.errors.swallowing import DOUBTS, doubts_of, function_name, is_meant, skips_item

_PRINTS = (
    r"(?:print(?:ln|f)?|puts|echo|p?print_r|var_dump|fprintf|traceback\.print_exc"
    r"|console\.(?:log|error|warn)|System\.(?:out|err)\.print\w*|\w+\.printStackTrace"
    r"|Console\.(?:Error\.)?Write\w*|std::c(?:out|err))\b"
)
#: With or without `return`: in Ruby, Kotlin and Scala a handler's last value is its result.
_DEFAULT = (
    r"""(?:return ?)?(?:None|null(?:ptr)?|[Nn]il|undefined|default|[Ff]alse|-?[01](?:\.0)?|""|''"""
    r"|\[]|\{}|(?:\w+\.)?[Ee]mpty\w*(?:\(\))?|new \w+<\w*>\(\))?;?"
)


@rule(
    id="swallowed-error",
    category=Category.EMPTY_ERROR_HANDLERS,
    tier=Tier.PROMPT,
    summary="A handler takes any error, does nothing with it, and gives no reason.",
    question="Which failure is expected here, and who would learn of any other?",
    why="The code goes on as if the work were done, and a typo is hidden as well as an outage.",
    exceptions=[
        "a narrow, expected error",
        "a reason in the handler, or a comment about failure just above or in the guarded code",
        "an error named `ignored`, or a function named such as `closeQuietly`",
        "closing something during clean-up",
        "skipping a failed item in Go or Rust",
    ],
    doubts=DOUBTS,
    requires=(Handler,),
    fault="handler",
    habit=3,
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
        if not (handler.is_broad and _does_nothing(handler)):
            continue
        # In Python, a bare string serves as a comment.
        notes = (each.text for each in handler.body if each.text.startswith(("'", '"')))
        comments = "\n".join([*own_comments(file, handler), *notes])
        if not is_meant(file, handler, comments):
            outcome = "skips to the next item" if skips_item(handler) else "does nothing with it"
            message = f"{_header(file, handler)} takes any error and {outcome}. No reason is given."
            doubts = list(doubts_of(file, handler, comments))
            yield Hit(handler.span, message, doubts=doubts, key=_key(handler))


@rule(
    id="catch-and-carry-on",
    category=Category.EXCESSIVE_TRY_CATCH,
    tier=Tier.SIGNAL,
    summary="A handler takes any error, and only prints it or returns a default.",
    question="Can the caller tell this failure from a normal result?",
    why="A failure that became a printed line or an empty value shows later, far from its cause.",
    requires=(Handler,),
    roles=SOURCE_ONLY,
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
        name = function_name(file, handler)
        if handler.in_cleanup or name.lower() == "main" or has_word(name, "asking_whether"):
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
        keyword, *thrown = names_in(only.text.replace("$", "").replace("(", " call "))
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


def _header(file: Facts, handler: Handler) -> str:
    """The handler's own first line, without any comment."""
    line = file.text_of(handler.span).partition("\n")[0]
    for marker in (*file.language.line_comments, "/*"):
        line = line.partition(marker)[0]
    return quote(line.strip().removesuffix("{"))


def _key(handler: Handler) -> str:
    return squash(handler.caught + "".join(statement.text for statement in handler.body))
