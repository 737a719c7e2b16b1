"""A Risk Payload as the bytes that are stored: ASCII JSON, compressed with zlib."""

import json
import zlib
from collections.abc import Mapping
from typing import Any

from detectors.engine.masking import FileSecrets
from detectors.engine.secrets import mask

#: The values of `payload_format`. They differ only in whether secrets may be inside.
UNMASKED, MASKED = 1, 2


def encode(payload: Mapping[str, Any]) -> bytes:
    return zlib.compress(json.dumps(payload, separators=(",", ":")).encode())


def decode(stored: bytes, payload_format: int) -> dict[str, Any]:
    """The payload with no secret in it, whichever way it was stored."""
    payload: dict[str, Any] = json.loads(zlib.decompress(stored))
    if payload_format == UNMASKED:
        _mask(payload)
    return payload


def _mask(payload: dict[str, Any]) -> None:
    for found in (*payload["findings"], *payload["hidden"]):
        secrets = FileSecrets(found["file"], found["snippet"].split("\n"), [1])
        found["snippet"] = secrets.mask_lines(found["snippet"], 1)
        for field in found.keys() & {"message", "question", "reason"}:
            found[field] = secrets.mask_prose(found[field], 1)
    for gap in payload["skipped"]:
        gap["reason"] = mask(gap["reason"])
    for prompt in payload["since"]["fixed"] if payload["since"] else ():
        prompt["message"] = mask(prompt["message"])
    payload["config_problems"] = [mask(problem) for problem in payload["config_problems"]]
