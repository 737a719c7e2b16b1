"""Signed links to reports. A link opens one report, and says nothing about it or any other."""

import hmac

from bot.store.scans import scan_id


def report_url(public_url: str, secret: str, key: str) -> str:
    """The details link of the scan with this key. It can be made before the scan is stored."""
    return f"{public_url.rstrip('/')}/reports/{sign(secret, scan_id(key))}"


def sign(secret: str, public_id: str) -> str:
    # The secret may be the webhook's too. With a key derived from it, neither signs for the other.
    key = hmac.digest(b"hunkwise report links", secret.encode(), "sha256")
    return f"{public_id}.{hmac.new(key, public_id.encode(), 'sha256').hexdigest()[:32]}"


def verify(secret: str, signed: str) -> str | None:
    """The id of the scan that `signed` opens, if its signature is right."""
    public_id = signed.partition(".")[0]
    valid = signed.isascii() and hmac.compare_digest(sign(secret, public_id), signed)
    return public_id if valid else None
