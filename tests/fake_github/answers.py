"""The shapes that all of GitHub's answers share."""

import json
from collections.abc import Sequence
from typing import Any

from aiohttp import web

Json = dict[str, Any]


def failure(kind: type[web.HTTPError], message: str) -> web.HTTPError:
    return kind(text=json.dumps({"message": message}), content_type="application/json")


def not_found() -> web.HTTPError:
    return failure(web.HTTPNotFound, "Not Found")


def page(request: web.Request, rows: Sequence[Any], key: str | None = None) -> web.Response:
    """One page of a list, bare or under `key`."""
    size = min(int(request.query.get("per_page", 30)), 100)
    number = int(request.query.get("page", 1))
    shown = rows[(number - 1) * size : number * size]
    link = {"Link": f'<{request.url.update_query(page=number + 1)}>; rel="next"'}
    body = {"total_count": len(rows), key: shown} if key else shown
    return web.json_response(body, headers=link if number * size < len(rows) else {})
