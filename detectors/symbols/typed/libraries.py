"""The bases that come from a library, which the checker does not have."""

import builtins
import re

from detectors.symbols.index.finders.python_stdlib import is_standard
from detectors.symbols.typed.project import Project

_AT_HAND = ("pydantic", "typing_extensions")
#: A class's last base, where that is a plain name.
_LAST_BASE = re.compile(rb"(?<![\w.=])(\w++)[\w.]*+,?\s*+$")
_BASES = re.compile(rb"class +\w++\(([\w.,\s]{1,500}+)\):")


def is_known_to_checker(base: str) -> bool:
    top, dot, _ = base.partition(".")
    return (is_standard(top) or top in _AT_HAND) if dot else hasattr(builtins, top)


def without_library_bases(project: Project, path: str, source: bytes) -> bytes:
    """Under a base that it cannot find, the checker infers nothing of a class's own attributes.

    Those that come last are blanked, since they can override nothing. No offset moves.
    """
    if not _BASES.search(source):
        return source
    libraries = {
        name
        for top, names in project.imported_words(path)
        if top and not (is_standard(top) or top in _AT_HAND or project.has_module(top))
        for name in names
    }

    def blanked(header: re.Match[bytes]) -> bytes:
        bases = kept = header[1]
        while (last := _LAST_BASE.search(kept)) and last[1].decode() in libraries:
            kept = kept[: last.start()]
        opening = header[0][: header.start(1) - header.start()]
        return opening + kept + re.sub(rb"\S", b" ", bases[len(kept) :]) + b"):"

    return _BASES.sub(blanked, source)
