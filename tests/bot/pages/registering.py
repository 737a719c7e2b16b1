"""The set-up page's forms, sent without a browser."""

import html
import re

HOOK = "https://hunkwise.example/webhook"


def attribute(page, pattern):
    return html.unescape(re.search(pattern + '="([^"]*)"', page)[1])


async def confirm_on_github(session, link, **form):
    """Fill in the form and confirm on GitHub. Returns the address that GitHub redirects to."""
    async with session.post(link, data={"webhook_url": HOOK} | form) as review:
        page = await review.text()
    data = {"manifest": attribute(page, 'name="manifest" value')}
    async with session.post(attribute(page, " action"), data=data, allow_redirects=False) as reply:
        return reply.headers["Location"]
