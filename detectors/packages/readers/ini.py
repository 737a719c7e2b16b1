"""`setup.cfg`, `tox.ini` and their format. `configparser` keeps no lines, so it is not used."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from detectors.files.text import indent_of
from detectors.packages.addresses import beside, is_stock_index
from detectors.packages.readers import Malformed
from detectors.packages.readers.purposes import serving
from detectors.packages.readers.requirements import read_lines, read_setup_lists
from detectors.packages.records import Manifest, Purpose

_OPTION = re.compile(r"([^=:]++)[=:](.*)")
_TOX_CONDITION = re.compile(r"^[\w!{},.\s-]++:\s")
#: A list on one line is parted by semicolons, which otherwise begin a marker.
_NEXT_REQUIREMENT = r";(?!\s*+(?:[(\"']|(?:python|sys|os|platform|implementation)[_.]|extra\b))"
_INDEX_WORDS = ("index_url", "indexserver", "find_links", "no_index")
_SETUP_LISTS = ("install_requires", "setup_requires", "tests_require")


class _Line(NamedTuple):
    """One line of an option's value."""

    section: str
    option: str
    number: int
    text: str


def read_setup(path: str, text: str) -> Manifest:
    lines = list(_lines(text))
    listed = [
        line
        for line in lines
        if line.section == "options.extras_require"
        or (line.section == "options" and line.option in _SETUP_LISTS)
    ]
    manifest = read_setup_lists(
        path,
        (
            (each.option, each.number, text)
            for each in listed
            if not each.text.startswith(("file:", "%"))
            for text in re.split(_NEXT_REQUIREMENT, each.text)
        ),
    )
    files = (line.text[5:].split(",") for line in listed if line.text.startswith("file:"))
    metadata = [line for line in lines if line.section == "metadata"]
    return manifest._replace(
        name=next((line.text for line in metadata if line.option == "name"), None),
        private=any(line.text.startswith("Private ::") for line in metadata),
        governs=bool(listed),
        own_index=own_index_of(text),
        indexes=indexes_of(text),
        includes=tuple(beside(path, name.strip()) for names in files for name in names),
    )


def read_tox(path: str, text: str) -> Manifest:
    listed = (
        (line.number, _TOX_CONDITION.sub("", line.text).replace("{toxinidir}", "."))
        for line in _lines(text)
        if line.option == "deps"
    )
    plain = [(number, line) for number, line in listed if "{" not in line]
    manifest = serving(read_lines(path, plain), Purpose.DEVELOPMENT)
    return manifest._replace(
        governs=False,
        own_index=manifest.own_index or own_index_of(text),
        indexes=manifest.indexes + indexes_of(text),
    )


def own_index_of(text: str) -> tuple[str, ...]:
    """Whether an option, or a variable that an option sets, names an index for every package."""
    return () if all(map(is_stock_index, indexes_of(text))) else ("*",)


def indexes_of(text: str) -> tuple[str, ...]:
    settings = (f"{line.option} {line.text}" for line in _lines(text))
    return tuple(
        setting.split()[-1]
        for setting in settings
        if any(word in setting.lower().replace("-", "_") for word in _INDEX_WORDS)
    )


def _lines(text: str) -> Iterator[_Line]:
    section, option, depth = "", None, 0
    for number, line in enumerate(text.split("\n"), 1):
        value = line.strip()
        indent = indent_of(line)
        if not value or value[0] in "#;":
            continue
        if option is None or indent <= depth:
            depth = indent
            if value.startswith("[") and "]" in value:
                section, option = value[1 : value.rindex("]")], None
                continue
            setting = _OPTION.fullmatch(value)
            if setting is None:
                raise Malformed(f"line {number} is neither a section nor an option")
            option, value = setting[1].strip().replace("-", "_"), setting[2].strip()
        if value:
            yield _Line(section, option, number, value)
