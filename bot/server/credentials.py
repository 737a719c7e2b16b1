"""The App's credentials, and the file in which the set-up page keeps them."""

import json
import os
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path

from bot.errors import InputError

FILE_NAME = "credentials.json"


@dataclass(frozen=True, slots=True)
class Credentials:
    app_id: str
    #: PEM.
    private_key: str = field(repr=False)
    webhook_secret: str = field(repr=False)
    #: The server's address as set-up recorded it. `HUNKWISE_PUBLIC_URL` overrules it.
    public_url: str = field(default="", repr=False, compare=False)


def stored(data_dir: Path) -> Credentials | None:
    """What the set-up page stored, if anything. A damaged file must not reopen that page."""
    path = data_dir / FILE_NAME
    remedy = "restore it, or delete it to register a new App"
    try:
        values = json.loads(path.read_bytes())
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except ValueError:
        raise InputError(f"{path} is not JSON: {remedy}") from None
    names = ("app_id", "private_key", "webhook_secret")
    for name in names:
        value = values.get(name) if isinstance(values, dict) else None
        if not isinstance(value, str) or not value.strip():
            raise InputError(f"{path} has no {name}: {remedy}")
    return Credentials(
        **{name: values[name] for name in names}, public_url=values.get("public_url", "")
    )


def save(data_dir: Path, credentials: Credentials) -> Path:
    """Write the file whole or not at all. It is never, even briefly, readable by others."""
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = data_dir / FILE_NAME
    descriptor, name = tempfile.mkstemp(dir=data_dir, prefix=".credentials-")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "w") as file:
            json.dump(asdict(credentials), file, indent=2)
            file.flush()
            os.fsync(descriptor)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return path
