"""Whether a handler that does nothing hides a failure, or is one of the idioms that may."""

import re
from bisect import bisect_left

from detectors.facts import Facts
from detectors.facts.comments import Passage
from detectors.facts.functions import Function, functions_around
from detectors.facts.handlers import (
    Form,
    Handler,
    guarded_statements,
    nearby_comments,
    own_comments,
)
from detectors.facts.statements import Statement, StatementKind
from detectors.files.paths import is_benchmark
from detectors.files.text import indent_of
from detectors.model import Role, Tier
from detectors.phrases.reasons import gives_reason

_NAMED_AS_IGNORED = r"(?i)_?(?:ignored?|expected|unused|tolerated|suppressed|acceptable|ok)"
_BARE_INTENT = (
    r"(?i)ignor|swallow|silen|no-?op|nothing|skip|empty|suppress|continue|S110|nosec|BLE001"
)
_TO_DO = r"(?i)\b(?:todo|fixme|xxx)\b"
_MAY_FAIL = (
    r"(?i)best[- ]effort|fire[- ]and[- ]forget|non[- ]?(?:fatal|critical|blocking)"
    r"|(?:n't|not|never) (?:\w+ ){0,2}(?:fail|crash|break|block|throw|raise)s?\b"
)
#: A comment outside a handler counts only if it is plainly about failure.
_ABOUT_FAILURE = (
    rf"{_MAY_FAIL}|swallow|unhandled ?rejection|\ba (?:failure|failed|rejection)\b"
    r"|\b(?:ignor|suppress|tolerat)\w* (?:\w+ ){0,3}(?:error|exception|failure|rejection)"
    r"|\b(?:error|exception|failure|rejection)s? (?:\w+ ){0,3}(?:ignored|fine|ok|harmless)"
    r"|\b(?:handled|reported|logged|surfaced) (?:by|elsewhere|in|via|through)\b"
    r"|\b(?:may|might|can|could|if (?:\w+ ){1,3}?) ?(?:fail|throw|raise|reject)"
)
#: Further off, in the same function, these still suggest that the failure is foreseen.
_FORESEEN = (
    rf"{_MAY_FAIL}|fall(?:s|ing)?[- ]?(?:back|through)|\b(?:first|also|then) try\b"
    r"|\badvisory\b|swallow|\b(?:if|when) (?:available|possible|supported)\b"
)
_POLICY = rf"{_MAY_FAIL}|(?:error|failure)s? (?:\w+ ){{0,2}}(?:ignored|swallowed|silent)"
_REMARK_BYTES = 1200
_RELEASES = (
    r"(?i)(?:\b|_)(?:a?close|dispose|shutdown|kill|terminate|cancel|abort|destroy|disconnect"
    r"|discard|release|unlink|rmtree|rmdir|rm|clean_?up|stop|quit|reset|unsubscribe|unregister|rollback"
    r"|remove\w{0,9}Listener|end(?=\())"
    r"\w{0,30}+(?:(?:\?\.)?\(|\Z)|\b(?:os\.remove|(?:File|Directory)\.Delete|remove_(?:file|dir\w*+))\("
    r"|\Adel |\Aawait [\w.]++\Z|gc\.collect\(|sleep\("
)
_ENDS = (
    r"(?i)_*a?(?:close|stop|shut_?down|clean_?up|dispose|tear_?down|destroy|disconnect)"
    r"(?!(?-i:[a-z]))"
)
#: When one of these fails unseen, data is lost.
_WRITES = (
    r"(?i)(?<![a-z])(?:save|write|send|commit|flush|insert|persist|publish|upload|charge"
    r"|store|submit|sync|process|record)(?!(?-i:[a-z]))(?!\w{0,20}(?:log|line|metric|telemetry))\w{0,30}+\("
)
#: A promise of one of these has work that depends on it.
_HAS_EFFECT = rf"{_WRITES}|(?<![a-z])(?:fetch|post|put|create|update|notify|run|execute)(?![a-z])"
#: Work that a program is expected to go on without.
_OPTIONAL = (
    r"(?i)telemetry|analytics|posthog|sentry|cache_?(?:file|path)|clipboard|prefetch|preload|termios|readline\.|std(?:out|err)\.flush"
    r"|\.cookie =|PointerCapture|\.focus\(|scrollIntoView|span\.(?:set|add|record)|metrics?\."
    r"""|(?:setItem|SetBool)\([^()]*, ["']?(?:true|false|1)\b"""
)
#: Code that only watches the program, and must never stop it.
_WATCHES = r"(?i)observability|telemetry|instrumentation|(?:^|/)(?:tracing|otel)[./]"
#: The other end of these may hang up at any time.
_STREAMS = (
    r"(?:(?i:stream|socket|\bws(?:Ref\.current)?|\bres|response|stdin|stdout|stderr)|Ws)"
    r"\??\.(?:send|write|end|flush)\("
)
_PARSES = r"(?i)json\.(?:parse|loads)\("
_LOOP = r"(?m)^\s*+(?:async )?(?:for|while)\b|\.forEach\("
_REPORTS = r"\b(?:raise|throw)\b|\.(?:error|exception)\("
_PROBES = r"(?i)(?<![a-z])(?:access|l?stat|wait_?for\w*)(?:Sync)?\("
#: After a failed attempt to return, these show that there is another way to the answer.
_ANOTHER_ATTEMPT = r"\b(?:try|throw|raise)\b|\breturn [^\n(]{1,100}\("
_EARLIER_ATTEMPT = rb"\b(?:catch|except|rescue)\b[^\n]{0,40}[\s}]*+(?:pass\s*+)?\Z"
_ATTEMPT_BYTES = 600
_SHORT_FUNCTION = 12
_DEFAULT_LINES = 4
_ASSIGNED = r"(?m)^[ \t]*+(\w++) ?=(?!=)"
_PRESET = r"(?m)^[ \t]*+(?:[\w?<>]++ (?=\w))?(\w++)(?::| ?=(?!=)|;)"
_QUIET_FUNCTION = (
    r"(?i)quietly|silently|best_?effort|no_?throw|fuzz|\A__del__|\A~"
    r"|(?:ignor|suppress|swallow)(?:e|ing)?_?(?:\Z|err|exception|fail)"
)
_EXPECTS_FAILURE = r"(?i)(?:\w+[.:]+)*(?:fail|xctfail|flunk)\b|assert\W+false\b|throw new Assert"
_LOGS = r"(?i)[\w.]*(?:log(?:ger|ging)?|console)\.(?:trace|debug|info|log|warn\w*|error)\("
_LOGGER = r"_*(?:log(?:_|[A-Z])|emit\Z)"
#: For these functions, a default is the answer that the caller asked for.
_ASKS_WHETHER = (
    r"_*(?i:is|has|can|try|maybe|safe|should|check|supports)(?![a-z])"
    r"|(?i:.*(?:exists?|available|valid|or_?(?:none|null|default)|\?)\Z)"
)


def function_name(file: Facts, handler: Handler) -> str:
    return next((f.name for f in functions_around(file, handler.span.line) if f.name), "")


def _function_of(file: Facts, handler: Handler) -> Function | None:
    return next(functions_around(file, handler.span.line), None)


def _long_function_of(file: Facts, handler: Handler) -> Function | None:
    function = _function_of(file, handler)
    is_long = function and function.span.end_line - function.span.line >= _SHORT_FUNCTION
    return function if is_long else None


def asks_whether(function: str) -> bool:
    return re.match(_ASKS_WHETHER, function) is not None


def skips_item(handler: Handler) -> bool:
    return any(statement.kind is StatementKind.JUMP for statement in handler.body)


def concern(file: Facts, handler: Handler) -> Tier | None:
    """How much an idle handler deserves a question; None where it is plainly meant."""
    # In Python, a bare string serves as a comment.
    notes = (each.text for each in handler.body if each.text.startswith(("'", '"')))
    comments = "\n".join([*own_comments(file, handler), *notes])
    guarded = guarded_statements(file, handler)
    if gives_reason(comments) or _is_meant(file, handler, guarded):
        return None
    work = [each for each in guarded if each.kind is not StatementKind.IMPORT]
    releases = bool(work) and all(re.search(_RELEASES, each.text) for each in work)
    if releases and (handler.in_cleanup or file.role is Role.TEST):
        return None
    loses_data = any(_writes(each) for each in guarded)
    if re.search(_BARE_INTENT, comments) and not (re.search(_TO_DO, comments) or loses_data):
        return Tier.SIGNAL
    if _is_dispensable(file, guarded) or _is_foreseen(file, handler):
        return Tier.SIGNAL
    # A bare `except:` also takes the interrupt that should have stopped the program.
    if re.match(r"except\s*:", file.text_of(handler.span)):
        return Tier.SIGNAL if _is_one_parse_of_several(file, handler, guarded) else Tier.PROMPT
    is_item = skips_item(handler) or _parses_an_item(file, handler, guarded)
    is_ending = re.match(_ENDS, function_name(file, handler)) is not None
    is_minor = releases or handler.in_cleanup or ((is_item or is_ending) and not loses_data)
    if is_minor or (guarded and _is_idiom(file, handler, guarded)):
        return Tier.SIGNAL
    if loses_data:
        return Tier.PROMPT
    asides = (_is_attempt, _is_side_step, _improves_a_default, _is_tentative)
    return Tier.SIGNAL if any(is_so(file, handler, guarded) for is_so in asides) else Tier.PROMPT


def _is_dispensable(file: Facts, guarded: list[Statement]) -> bool:
    """Whether the code only tests, measures or watches the program, or talks to a stream."""
    if file.role is Role.TEST or is_benchmark(file.path) or re.search(_WATCHES, file.path):
        return True
    return bool(guarded) and all(re.search(_STREAMS, each.text[:100]) for each in guarded)


def _is_meant(file: Facts, handler: Handler, guarded: list[Statement]) -> bool:
    # Where errors are values, skipping the items that failed is how a loop is written.
    if handler.form is Form.CHECK and skips_item(handler):
        return True
    return bool(
        re.match(_NAMED_AS_IGNORED, handler.name)
        or re.search(_ABOUT_FAILURE, " ".join(nearby_comments(file, handler)))
        or (guarded and re.match(_EXPECTS_FAILURE, guarded[-1].text))
        or re.search(_QUIET_FUNCTION, function_name(file, handler))
    )


def _writes(statement: Statement) -> bool:
    is_write = statement.kind is StatementKind.CALL and re.search(_WRITES, statement.text)
    return bool(is_write) and not re.search(_OPTIONAL, statement.text[:100])


def _parses_an_item(file: Facts, handler: Handler, guarded: list[Statement]) -> bool:
    """Whether it passes over the lines of a stream that are not data."""
    above = "\n".join(file.lines[max(handler.whole.line - 4, 0) : handler.whole.line - 1])
    return bool(guarded and re.search(_PARSES, guarded[0].text) and re.search(_LOOP, above))


def _is_one_parse_of_several(file: Facts, handler: Handler, guarded: list[Statement]) -> bool:
    """Whether a long function returns what parses, and otherwise goes on to its next repair."""
    function = _function_of(file, handler)
    goes_on = function and function.span.end_line - handler.span.end_line > _DEFAULT_LINES
    parses = any(re.search(_PARSES, each.text) for each in guarded)
    return bool(goes_on and parses) and guarded[-1].kind is StatementKind.RETURN


def _is_foreseen(file: Facts, handler: Handler) -> bool:
    """Whether its function's comments speak of another way, or the file's docs of failures."""
    function = _function_of(file, handler)
    passages, whole = file.all(Passage), handler.whole
    if passages and passages[0].is_doc and re.search(_POLICY, passages[0].text):
        return True
    if function is None:
        return False
    start = max(function.span.start, whole.start - _REMARK_BYTES)
    first = bisect_left(passages, start, key=lambda passage: passage.span.start)
    first -= first > 0 and passages[first - 1].span.end_line == function.span.line - 1
    last = bisect_left(passages, whole.end_line + 3, key=lambda passage: passage.span.line)
    inside = (each for each in passages[first:last] if each.span.start < function.span.end)
    return any(re.search(_FORESEEN, passage.text) for passage in inside)


def _is_idiom(file: Facts, handler: Handler, guarded: list[Statement]) -> bool:
    """Whether the code's shape suggests the reason that no comment gives."""
    if all(each.kind is StatementKind.IMPORT for each in guarded):
        return True
    mentions = sum(bool(re.search(_OPTIONAL, each.text[:100])) for each in guarded)
    name = function_name(file, handler)
    if 2 * mentions >= len(guarded) or re.search(_OPTIONAL, name) or re.match(_LOGGER, name):
        return True
    # `value = risky rescue nil` asks for a default.
    before = file.source[max(handler.whole.start - 20, 0) : handler.whole.start]
    if handler.body and re.search(rb"(?:[=(?]|return) *(?:await )?\Z", before):
        return True
    if handler.form is Form.INLINE and _is_value_used(file, handler):
        return True
    # Most promises are caught only so that their rejection does not count as unhandled, and
    # `suppress` says what it is for.
    if handler.form is Form.INLINE and file.language.family in ("javascript", "python"):
        called = guarded[0].text.partition("(")[0]
        return (
            not any(re.search(_HAS_EFFECT, each.text) for each in guarded)
            or "cache" in called.lower()
        )
    # A failure to write a log has nowhere to be reported.
    work = [each for each in guarded if "getLogger(" not in each.text]
    return bool(work) and all(re.match(_LOGS, each.text) for each in work)


def _is_value_used(file: Facts, handler: Handler) -> bool:
    """Whether a caught promise is an item of a list, or the new end of a queue of promises."""
    whole = handler.whole
    if handler.body and file.source[whole.end : whole.end + 20].lstrip().startswith((b",", b"]")):
        return True
    return re.match(r"\s*+([\w.#]++) = \1\b", file.lines[whole.line - 1]) is not None


def _is_side_step(file: Facts, handler: Handler, guarded: list[Statement]) -> bool:
    """Whether it guards a small thing in one branch of a longer function, and not its work."""
    function = _long_function_of(file, handler)
    if function is None:
        return False
    inner = file.lines[function.span.end_line - 2 : function.span.end_line]
    inner += file.lines[function.body.line - 1 : function.body.line + 1]
    own, outer = (indent_of(file.lines[n - 1]) for n in (handler.whole.line, function.span.line))
    is_nested = any(outer < indent_of(line) < own for line in inner if line.strip())
    return is_nested and not any(re.search(_HAS_EFFECT, each.text) for each in guarded)


def _is_tentative(file: Facts, handler: Handler, guarded: list[Statement]) -> bool:
    """Whether all that it guards hangs on a test of whether the thing is there at all."""
    is_conditional = len(guarded) == 1 and guarded[0].kind is StatementKind.BRANCH
    return is_conditional and not re.search(_HAS_EFFECT, file.text_of(guarded[0].span))


def _improves_a_default(file: Facts, handler: Handler, guarded: list[Statement]) -> bool:
    """Whether, within a longer function, it only seeks a better value for one just set."""
    function = _long_function_of(file, handler)
    if function is None:
        return False
    if handler.guarded is None or any(each.kind is StatementKind.CALL for each in guarded):
        return False
    line = handler.whole.line
    above = "\n".join(file.lines[max(line - 1 - _DEFAULT_LINES, function.span.line) : line - 1])
    assigned = re.findall(_ASSIGNED, file.text_of(handler.guarded))
    return not set(re.findall(_PRESET, above)).isdisjoint(assigned)


def _refines_an_error(file: Facts, handler: Handler, guarded: list[Statement]) -> bool:
    """Whether it only seeks the details of a failure that the next lines report."""
    end = handler.whole.end_line
    is_reported = re.search(_REPORTS, "\n".join(file.lines[end : end + 3]))
    return bool(is_reported) and all(each.kind is StatementKind.ASSIGN for each in guarded)


def _is_attempt(file: Facts, handler: Handler, guarded: list[Statement]) -> bool:
    """Whether the guarded code only seeks an answer, for the lack of which there is a way on."""
    if not guarded:
        return False
    if asks_whether(function_name(file, handler)) or re.search(_PROBES, guarded[0].text):
        return True
    if _refines_an_error(file, handler, guarded):
        return True
    function = _function_of(file, handler)
    # In Ruby, a `nil` that ends a method is its answer.
    if function and handler.body and file.language.family == "ruby":
        return handler.span.end_line + 1 == function.span.end_line
    if guarded[-1].kind is StatementKind.JUMP:
        return True
    if function is None or not re.search(r"\breturn\b", guarded[-1].text):
        return False
    start, end = handler.whole.start, handler.whole.end
    before = file.source[max(function.span.start, start - _ATTEMPT_BYTES) : start]
    after = file.source[end : min(function.span.end, end + _ATTEMPT_BYTES)]
    return bool(re.search(_ANOTHER_ATTEMPT.encode(), after) or re.search(_EARLIER_ATTEMPT, before))
