"""Structured logs: one line for each record, carrying the delivery that caused it."""

import json
import logging
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from types import MappingProxyType

_CONTEXT: ContextVar[Mapping[str, object]] = ContextVar("log", default=MappingProxyType({}))
#: What every record has. Anything else came from `extra=`.
_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}
CHATTY_LIBRARIES = ("aiohttp.access", "alembic", "asyncio", "dbos", "markdown_it", "sqlalchemy")
_LONGEST_VALUE = 20_000
_SECRET_FIELD = re.compile("token|secret|password|private_key|authorization|signature", re.I)
#: Each alternative's last matched group is the part to keep.
_SECRET_TEXT = re.compile(
    r"""
      (-----BEGIN\ [A-Z\ ]{0,20}PRIVATE\ KEY-----) [\w+/=\s\\]*
    | \b(gh[pousr]_|github_pat_) [\w.-]{8,}
    | \b(eyJ) [\w.-]{20,}
    | \b(authorization\W{1,6}(?:bearer|token|basic)\ |bearer\ ) [\w.~+/=-]{8,}
    | (/reports/|/app-manifests/) [0-9a-f.]{16,}
    | ([?&](?:token|code|state)=) [^&\s'"]+
    | (://[^\s/:@]{0,100}:) [^\s/@]{1,200} (?=@)
    """,
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_PLAIN = re.compile(r"[\w./:@#+-]+", re.ASCII)


@contextmanager
def context(**fields: object) -> Iterator[None]:
    """Add fields to every line logged within, also by tasks and `asyncio.to_thread` calls."""
    token = _CONTEXT.set({**_CONTEXT.get(), **fields})
    try:
        yield
    finally:
        _CONTEXT.reset(token)


def configure(form: str | None = None, level: str = "INFO") -> None:
    """Log to standard error as `json` or `text`. By default only a terminal gets text."""
    as_text = form == "text" if form else sys.stderr.isatty()
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(TextFormatter() if as_text else JsonFormatter())
    logging.basicConfig(handlers=[handler], level=level.upper(), force=True)
    logging.captureWarnings(True)
    for name in CHATTY_LIBRARIES:
        library = logging.getLogger(name)
        library.setLevel(max(logging.WARNING, logging.root.level))
        # DBOS would otherwise add a handler of its own, whose lines are not redacted.
        library.handlers = [handler]
        library.propagate = False


def redact(text: str) -> str:
    """Remove tokens, keys, passwords and signed links: a library's error may quote any of them."""
    return _SECRET_TEXT.sub(lambda match: f"{match[match.lastindex or 0]}[redacted]", text)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_fields(record, self))


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _fields(record, self)
        time, level, _, message = (str(fields.pop(name)) for name in tuple(fields)[:4])
        pairs = (f"{name}={_quoted(value)}" for name, value in fields.items() if value is not None)
        return " ".join([time, f"{level:<7}", _printable(message), *pairs])


def _fields(record: logging.LogRecord, formatter: logging.Formatter) -> dict[str, object]:
    """Time, level, logger and message, in that order; then the context and the extras."""
    fields: dict[str, object] = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "message": record.getMessage(),
    }
    extras = {name: value for name, value in vars(record).items() if name not in _STANDARD}
    for name, value in {"delivery": None, **_CONTEXT.get(), **extras}.items():
        fields.setdefault(name, "[redacted]" if _SECRET_FIELD.search(name) else value)
    if record.exc_info:
        fields["exception"] = formatter.formatException(record.exc_info)
    return {name: _safe(value) for name, value in fields.items()}


def _safe(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    text = redact(str(value))
    half = _LONGEST_VALUE // 2
    return text if len(text) <= _LONGEST_VALUE else f"{text[:half]} ... {text[-half:]}"


def _quoted(value: object) -> str:
    return str(value) if _PLAIN.fullmatch(str(value)) else json.dumps(value)


def _printable(text: str) -> str:
    """Line breaks and terminal escapes are spelled out, so that no text can forge a line."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
