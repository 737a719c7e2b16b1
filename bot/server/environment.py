"""The variables that settings are read from: the environment, over a `.env` file."""

import os
import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from pathlib import Path

from dotenv.parser import parse_stream
from dotenv.variables import parse_variables

from bot.errors import InputError

PREFIX = "HUNKWISE_"
#: Kubernetes describes each Service so, as it would one named `hunkwise` or `hunkwise-metrics`.
_SERVICE_LINK = re.compile(
    r"\w+_(?:PORT=(?:tcp|udp|sctp)://|SERVICE_(?:HOST|PORT)\w*=|PORT_\d+_(?:TCP|UDP|SCTP)\w*=)"
)


def variables() -> dict[str, str]:
    """By name in capitals. A blank one is left out, and so is what Kubernetes injected."""
    return {
        name.upper(): value
        for name, value in (*_dotenv(Path(".env")).items(), *os.environ.items())
        if value.strip() and not _SERVICE_LINK.match(f"{name}={value}")
    }


def _dotenv(path: Path) -> dict[str, str]:
    """As in a shell, `${NAME}` is expanded except in single quotes. `dotenv_values` always does."""
    if not path.exists() or path.is_dir():
        return {}
    try:
        with path.open(encoding="utf-8-sig") as file:
            bindings = list(parse_stream(file))
    except (OSError, UnicodeError) as error:
        raise InputError(f"The .env file cannot be read as UTF-8 text: {error}") from None
    values: dict[str, str] = {}
    for name, value, (text, line), is_malformed in bindings:
        if is_malformed:
            line += text[: len(text) - len(text.lstrip())].count("\n")
            raise InputError(f"Line {line} of .env is not NAME=value, or leaves a quote open.")
        if name is None or value is None:
            continue
        if not text.partition("=")[2].lstrip().startswith("'"):
            value = "".join(
                part.resolve({**os.environ, **values}) for part in parse_variables(value)
            )
        values[name] = value
    return values


def near_misses(given: Collection[str], known: Collection[str]) -> Iterator[str]:
    """A sentence about each variable that seems meant as a setting, and is none."""
    by_stem = {name.removeprefix(PREFIX): name for name in known}
    for name in sorted(set(given) - set(known)):
        if name.startswith(PREFIX):
            stems = get_close_matches(name.removeprefix(PREFIX), by_stem, n=1, cutoff=0.7)
            near = [by_stem[stem] for stem in stems]
        elif not (near := get_close_matches(name, set(known) - set(given), n=1, cutoff=0.9)):
            continue
        yield f"{name} is not a setting" + (f"; did you mean {near[0]}?" if near else ".")
