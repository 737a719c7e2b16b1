"""A check of a certificate, a signature or a checksum that is switched off."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from detectors.constructs.calls import chains_with, text_of
from detectors.facts import Facts
from detectors.facts.masked import code_of, has_functions
from detectors.files.paths import PathKind, is_kind
from detectors.files.text import indent_of, quote, squash
from detectors.model import Category, Span, Tier
from detectors.packages.commands import is_only_shown, is_script
from detectors.rule import SOURCE_ONLY, Doubt, Example, Hit, rule

_ON_REQUEST = Doubt("on-request", "It is done only under a condition, perhaps when a user asks.")
_LOOPBACK = Doubt("loopback", "The other end seems to be on the same machine.")
_OWN_CHECK = Doubt("own-check", "The code nearby seems to verify in its own way.")
_CONDITION = re.compile(r"\s*+[}\s]*+(?:if|elif|else|unless|case|when)\b")
_ABOUT_TRUST = re.compile(r"(?i)secure|verif|ssl|tls|cert|trust|unauthori|self.?signed")
_LOCAL = ("localhost", "127.0.0.1", "[::1]")
_OWN_CHECKS = ("VerifyPeerCertificate", "VerifyConnection", "fingerprint", "getPeerCertificate")
#: The calls of Python's HTTP clients, and the keywords that switch their check off.
_CLIENTS = ("requests", "httpx", "aiohttp", "boto3", "curl_cffi", "niquests")
_REQUESTS = (
    "get", "post", "put", "patch", "delete", "head", "request", "stream", "send", "Client",
    "AsyncClient", "client", "resource", "TCPConnector", "HTTPTransport", "AsyncHTTPTransport",
)  # fmt: skip
_KEYWORDS = ("verify=False", "ssl=False")
_GET = "import requests\n\n\ndef latest(url):\n    return requests.get(url{}).json()\n"


@rule(
    id="verification-off",
    category=Category.WEAKENED_SAFEGUARD,
    tier=Tier.PROMPT,
    where=lambda language: language.kind != "prose",
    roles=SOURCE_ONLY,
    habit=2,
    crowd=3,
    summary="A check of a TLS certificate, a signature or a checksum is switched off.",
    exceptions=["tests, examples and benchmarks"],
    doubts=[_ON_REQUEST, _LOOPBACK, _OWN_CHECK],
    question="What stops an attacker from impersonating the other end, or altering the data?",
    why="Everything goes on working, for an impostor too.",
    flags=[Example("rates.py", _GET.format(", verify=False"), [5], base=_GET.format(""))],
    allows=[Example("rates.py", _GET.format(", verify=CA_BUNDLE"), base=_GET.format(""))],
)
def verification_off(file: Facts) -> Iterator[Hit]:
    if is_kind(file.path, PathKind.BENCHMARK | PathKind.EXPERIMENT):
        return
    for span, what in dict((*_by_pattern(file), *_by_keyword(file))).items():
        spelled = file.text_of(span)
        message = f"{quote(spelled)} switches off the check of {what}."
        yield Hit(span, message, doubts=list(_doubts(file, span)), key=squash(spelled)[-40:])


def _by_pattern(file: Facts) -> Iterator[tuple[Span, str]]:
    is_commands = is_script(file.path, file.text) or file.path.endswith((".npmrc", ".repo"))
    is_code = not is_commands and has_functions(file.language)
    applies = {"commands": is_commands, "code": is_code, "yaml": file.language.name == "yaml"}
    rows = [row for group, holds in applies.items() if holds for row in _switches()[group]]
    if not rows:
        return
    present = file.lexicon.possible([row[0].lower() for row in rows], any_case=True)
    for _, what, pattern in (row for row in rows if row[0].lower() in present):
        for match in re.finditer(pattern.encode(), file.source, re.MULTILINE):
            start = match.start()
            if not is_code:
                before = file.source[file.source.rfind(b"\n", 0, start) + 1 : start]
                runs = not is_only_shown(before[-500:].decode(errors="replace"))
            else:
                runs = code_of(file)[start] in (chr(match[0][0]), '"')
            if runs:
                yield file.span_at(*match.span()), what


def _by_keyword(file: Facts) -> Iterator[tuple[Span, str]]:
    """`verify=False` is common, and means this only in a request."""
    is_possible = file.language.family == "python" and any(each in file.text for each in _KEYWORDS)
    if not is_possible or not file.lexicon.possible(_CLIENTS):
        return
    for link in (each for chain in chains_with(file, _REQUESTS) for each in chain.links):
        for argument in link.arguments or () if link.name in _REQUESTS else ():
            if squash(text_of(file.syntax, argument)) in _KEYWORDS:
                yield file.span_at(*argument[0].byte_range), "TLS certificates"


def _doubts(file: Facts, span: Span) -> Iterator[Doubt]:
    around = "\n".join(file.lines[max(span.line - 6, 0) : span.end_line + 5])
    if any(_is_about_trust(line) for line in _headers(file, span.line)):
        yield _ON_REQUEST
    if any(each in around for each in _LOCAL):
        yield _LOOPBACK
    if any(each in around for each in _OWN_CHECKS):
        yield _OWN_CHECK


def _is_about_trust(line: str) -> bool:
    return bool(_CONDITION.match(line)) and ("else" in line or bool(_ABOUT_TRUST.search(line)))


def _headers(file: Facts, line: int) -> Iterator[str]:
    """A line, and those above it that open the blocks which it stands in."""
    depth = indent_of(file.lines[line - 1]) + 1
    for text in reversed(file.lines[max(line - 60, 0) : line]):
        if text.strip() and indent_of(text) < depth:
            depth = indent_of(text)
            yield text


@cache
def _switches() -> dict[str, list[list[str]]]:
    return tomllib.loads(Path(__file__).with_name("switches.toml").read_text("utf-8"))
