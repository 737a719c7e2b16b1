"""Pages as HTTP responses, with the headers that keep what they show private."""

import base64
import hashlib
from functools import cache

from aiohttp import web
from jinja2 import ChoiceLoader, Environment, PackageLoader

from bot.pages import wording
from bot.render.html import environment
from bot.render.wording import VECTOR_LABELS


def html(text: str, status: int = 200) -> web.Response:
    headers = {
        "Cache-Control": "no-store",
        "Content-Security-Policy": _policy(),
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
        "X-Robots-Tag": "noindex",
    }
    body = text.encode(errors="replace")
    return web.Response(
        body=body, status=status, headers=headers, content_type="text/html", charset="utf-8"
    )


def render(template: str, status: int = 200, **values: object) -> web.Response:
    page = _templates().get_template(template)
    return html(page.render(values, labels=VECTOR_LABELS, words=wording), status)


def notice(status: int, title: str, text: str) -> web.Response:
    return render("notice.html", status, title=title, text=text)


def not_found() -> web.Response:
    return notice(404, "Not found", "There is nothing at this address.")


@cache
def _templates() -> Environment:
    shared = environment()
    assert shared.loader is not None
    return shared.overlay(loader=ChoiceLoader([PackageLoader("bot.pages"), shared.loader]))


@cache
def _policy() -> str:
    """Nothing is loaded, and no script runs but the report's own."""
    script = "\n" + environment().get_template("report.js").render()
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; frame-ancestors 'none'"
    )
