"""Who may see the operator's pages."""

import base64
import hmac

from aiohttp import hdrs, web


def matches(offered: str, expected: str) -> bool:
    """Compare in constant time, whatever characters a stranger sends."""
    return hmac.compare_digest(offered.encode(errors="replace"), expected.encode(errors="replace"))


def is_operator(request: web.Request, token: str) -> bool:
    """The token comes as a bearer token, or from a browser as the password with any user name."""
    scheme, _, offered = request.headers.get(hdrs.AUTHORIZATION, "").partition(" ")
    if scheme.lower() == "basic":
        try:
            offered = base64.b64decode(offered).decode().partition(":")[2]
        except ValueError:
            return False
    elif scheme.lower() != "bearer":
        return False
    return matches(offered.strip(), token.strip())
