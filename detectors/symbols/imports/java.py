"""Java's imports."""

from collections.abc import Iterator

from detectors.facts import Facts
from detectors.files.text import squash
from detectors.symbols.imports import EVERYTHING, Import
from detectors.symbols.imports.words import Words, child_of_type, text_of
from detectors.syntax.parse import span_of


def imports(file: Facts) -> Iterator[Import]:
    for statement in Words(file).headed_by("import"):
        if statement.type != "import_declaration" or statement.has_error:
            continue
        span = span_of(statement)
        path = squash(text_of(child_of_type(statement, "scoped_identifier", "identifier")))
        is_static = child_of_type(statement, "static") is not None
        if child_of_type(statement, "asterisk"):
            yield Import(span, span, path, EVERYTHING, is_static=is_static)
        else:
            package, _, name = path.rpartition(".")
            yield Import(span, span, package, name, name, is_static=is_static)
