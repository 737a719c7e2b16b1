import asyncio
import json
import logging

import pytest

from bot.server import logs
from tests.fake_github import credentials

log = logging.getLogger("bot.example")


@pytest.fixture
def lines(capsys):
    """Configure logging, and give back a reader of what it wrote."""
    loggers = [logging.root, *map(logging.getLogger, logs.CHATTY_LIBRARIES)]
    before = [(one, one.handlers[:], one.level, one.propagate) for one in loggers]

    def start(form="json", level="INFO"):
        logs.configure(form, level)
        return lambda: capsys.readouterr().err.splitlines()

    yield start
    logging.captureWarnings(False)
    for one, handlers, level, propagate in before:
        one.handlers, one.propagate = handlers, propagate
        one.setLevel(level)


async def test_each_line_carries_its_own_delivery_through_tasks_and_threads(lines):
    read = lines()

    async def handle(guid):
        with logs.context(delivery=guid), logs.context(pull=7):
            await asyncio.sleep(0)
            await asyncio.to_thread(log.info, "scanned %s", guid, extra={"files": 3})

    await asyncio.gather(handle("one"), handle("two"))
    log.info("idle")
    *during, after = map(json.loads, read())
    assert {
        (line["delivery"], line["message"], line["pull"], line["files"]) for line in during
    } == {
        ("one", "scanned one", 7, 3),
        ("two", "scanned two", 7, 3),
    }
    assert after["delivery"] is None and "pull" not in after


@pytest.mark.parametrize("form", ["json", "text"])
def test_outside_text_cannot_forge_a_line_or_drive_the_terminal(lines, form):
    read = lines(form)
    hostile = 'a\r\n{"level": "error"}\x1b[2J\u2028\x85\udc80'
    with logs.context(delivery=hostile):
        log.error("path %s", hostile, extra={"path": hostile}, exc_info=ValueError(hostile))
    (line,) = read()
    assert line.isprintable()


def test_a_field_cannot_replace_the_level(lines):
    read = lines()
    with logs.context(level="debug"):
        log.error("failed")
    assert json.loads(read()[0])["level"] == "error"


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("minted ghs_4242_abcdefgh.ijklmnop-q", "ijklmnop"),
        ("{'authorization': 'token opaque-value-1'}", "opaque-value-1"),
        ("Bearer opaque-value-2", "opaque-value-2"),
        ("signed eyJhbGciOiJSUzI1NiJ9.eyJpc3MiOiIxIn0.c2lnbmF0dXJl", "c2lnbmF0dXJl"),
        ("GET /reports/0123abcd0123abcd.5678ef90 HTTP/1.1", "5678ef90"),
        ("GET /setup/callback?code=c0de&state=5tate", "5tate"),
        ("postgresql://app:hunter2@db/hunkwise", "hunter2"),
        (credentials().private_key, credentials().private_key.splitlines()[5]),
    ],
    ids=["token", "header", "bearer", "jwt", "link", "state", "password", "key"],
)
def test_secrets_are_removed_wherever_they_appear(lines, text, secret):
    read = lines()
    log.error(text, extra={"detail": [text]}, exc_info=RuntimeError(text))
    logging.getLogger("dbos").warning(text)
    written = read()
    assert len(written) == 2
    assert all(secret not in line and "[redacted]" in line for line in written)


def test_a_field_named_as_a_secret_is_never_shown(lines):
    read = lines()
    log.info("started", extra={"webhook_secret": "plain"})
    assert json.loads(read()[0])["webhook_secret"] == "[redacted]"


def test_ordinary_text_is_left_alone():
    text = "acme/reports#3: the token expired; see https://github.example/acme/reports/pull/3"
    assert logs.redact(text) == text


def test_libraries_stay_quiet_even_when_debugging(lines):
    read = lines("text", "DEBUG")
    logging.getLogger("sqlalchemy.engine").info("SELECT 1")
    log.debug("polled", extra={"queue": "live work"})
    (line,) = read()
    assert line.endswith('debug   polled queue="live work"')
