"""The `content-hash` by which Poetry tells whether its lock was made from this manifest."""

import json
from hashlib import sha256

from detectors.packages.readers.documents import Value

#: Poetry 1 hashes these even where they are missing.
_ORIGINAL_KEYS = ("dependencies", "dev-dependencies", "source", "extras")
_PROJECT_KEYS = ("requires-python", "dependencies", "optional-dependencies")


def content_hashes(document: Value) -> tuple[str, ...]:
    """As Poetry 1 makes it; as 2 does, which adds `[project]`; and with dependency groups too."""
    poetry = document.get("tool", "poetry").only(*_ORIGINAL_KEYS, "group")
    project = document.get("project").only(*_PROJECT_KEYS)
    second = {"tool": {"poetry": poetry}} | ({"project": project} if project else {})
    forms = (
        dict.fromkeys(_ORIGINAL_KEYS) | poetry,
        second,
        second | document.only("dependency-groups"),
    )
    texts = (json.dumps(form, sort_keys=True, default=str) for form in forms)
    return tuple(sha256(text.encode()).hexdigest() for text in texts)
