"""Go's imports."""

import re
from collections.abc import Iterator

from detectors.facts import Facts
from detectors.symbols.imports import EVERYTHING, Import
from detectors.symbols.imports.words import Words, child_of_type, field_text
from detectors.syntax.parse import span_of

#: The first folder of each package in the standard library.
STANDARD_ROOTS = frozenset(
    """C archive bufio builtin bytes cmp compress container context crypto database debug embed
    encoding errors expvar flag fmt go hash html image index io iter log maps math mime net os path
    plugin reflect regexp runtime slices sort strconv strings structs sync syscall testing text time
    unicode unique unsafe weak""".split()  # noqa: SIM905 - a list would take fifty lines
)


def imports(file: Facts) -> Iterator[Import]:
    for statement in Words(file).headed_by("import"):
        if statement.type != "import_declaration":
            continue
        constrained = b"//go:build " in file.source[: min(statement.start_byte, 10_000)]
        for spec in (child_of_type(statement, "import_spec_list") or statement).named_children:
            path, alias = field_text(spec, "path")[1:-1], field_text(spec, "name")
            if path and not spec.has_error:
                yield Import(
                    span_of(spec),
                    span_of(statement),
                    path,
                    name=EVERYTHING if alias == "." else None,
                    binding=None if alias in ("_", ".") else alias or usual_name(path),
                    conditional=constrained,
                )


def usual_name(path: str) -> str:
    """What a package at this path is called by convention. Only its own source can confirm it."""
    last = re.sub(r"[/.]v\d+$", "", path).rpartition("/")[2]
    return re.split(r"\W", last.removeprefix("go-"))[0] or last
