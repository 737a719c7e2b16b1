"""The paths that Dockerfiles, Makefiles, CODEOWNERS and other files of lines name."""

import re
from collections.abc import Iterator, Sequence

from detectors.files.paths import name_of
from detectors.references.commands import as_path
from detectors.references.records import TOP, Claim, Mention, Start, around, beside
from detectors.references.shell import FILLED_IN, Script

_MAKE_VARIABLE = r"\$\$|\$\([^()\n]*+\)|\$\{[^{}\n]*+\}|\$[@<^*?]|\{\{[^{}\n]*+\}\}"
#: By the file's name: a line's directive, after which its paths stand.
_DIRECTIVES = {
    r"MANIFEST\.in": r"include\s+(.+)|(?:graft|recursive-include)\s+(\S+)",
    r".*(?:requirements|constraints).*\.(?:txt|in)": r"(?:-[rc]|--requirement)[\s=]+(\S+)",
    r"go\.work": r"(?:use\s+)?(\./\S+)",
    r"go\.mod": r"[^=]*=>\s+(\.\.?/\S+)",
}
#: By the file's name: a setting that holds commands, one a line.
COMMAND_LISTS = {
    "Procfile": r"(?m)^[\w-]++:(.*)",
    "tox.ini": r"(?m)^commands(?:_pre|_post)? *=(.*+(?:\n[ \t].*+)*+)",
}
_TOX_SUBSTITUTION = r"\$?\{[^{}\n]*+\}"


def literal_part(pattern: str) -> str | None:
    """The path that a glob cannot match without: all of it, or the folders before a wildcard."""
    wild = re.search(r"[*?\[{]", pattern)
    return as_path(pattern[: pattern.rfind("/", 0, wild.start()) + 1] if wild else pattern)


def in_dockerfile(path: str, lines: Sequence[str]) -> Iterator[Mention]:
    """The build's context is not written here. It is usually this folder, or one above it."""
    words: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith("#"):
            continue
        words += ((number, word) for word in re.findall(r"""[^\s"',\[\]\\]+""", line))
        if line.rstrip().endswith("\\"):
            continue
        is_copy = words and words[0][1] in ("COPY", "ADD")
        if is_copy and not any(word.startswith(("--from", "<<")) for _, word in words):
            # Brackets make a glob, with which a file is copied only if it is there.
            is_glob = re.search(r"\w\[|\]\w", line)
            for row, word in () if is_glob else words[1:-1]:
                if source := as_path(word):
                    yield Mention(row, source, around(path), Claim.INPUT)
        words = []


def in_makefile(path: str, lines: Sequence[str]) -> Iterator[Mention]:
    script, start = Script(path), around(path)
    recipe: list[str] = []
    goes_on = False
    for number, line in enumerate(lines, 1):
        if recipe or (line.startswith(("\t", "  ")) and not goes_on):
            recipe.append(re.sub(_MAKE_VARIABLE, _for_shell, line.lstrip().lstrip("@-+")))
        elif ":" in line and not line.startswith(".PHONY"):
            for target in line.partition(":")[0].split():
                if "." in target or "/" in target:
                    script.makes(re.sub(_MAKE_VARIABLE, "*", target))
        goes_on = line.endswith("\\")
        if recipe and not goes_on:
            # Each line runs in a shell of its own.
            if "/" in (text := "\n".join(recipe)) or "." in text:
                script.read(text, number - len(recipe) + 1, start)
            recipe = []
    return script.mentions()


def _for_shell(variable: re.Match[str]) -> str:
    is_python = re.fullmatch(r"\$[({]PY(?:THON)?3?[)}]", variable[0])
    return "$" if variable[0] == "$$" else "python" if is_python else FILLED_IN


def in_command_list(path: str, lines: Sequence[str]) -> Iterator[Mention]:
    script, text = Script(path), "\n".join(lines)
    is_moved = "changedir" in text or "change_dir" in text
    line, offset = 1, 0
    for found in () if is_moved else re.finditer(COMMAND_LISTS[name_of(path)], text):
        line, offset = line + text.count("\n", offset, found.start()), found.start()
        script.read(re.sub(_TOX_SUBSTITUTION, FILLED_IN, found[1]), line, beside(path))
    return script.mentions()


def in_codeowners(lines: Sequence[str]) -> Iterator[Mention]:
    for number, line in enumerate(lines, 1):
        pattern = next(iter(line.split()), "")
        if path := literal_part(pattern.removeprefix("/")):
            # As in `.gitignore`, a lone name matches in any folder.
            is_anchored = "/" in pattern.removesuffix("/")
            yield Mention(number, path, TOP if is_anchored else Start(("",)), Claim.CERTAIN)


def directive_of(name: str) -> str | None:
    return next((each for key, each in _DIRECTIVES.items() if re.fullmatch(key, name)), None)


def in_directives(path: str, lines: Sequence[str]) -> Iterator[Mention]:
    directive = directive_of(name_of(path))
    for number, line in enumerate(lines if directive else (), 1):
        if found := re.match(directive or "", line.strip()):
            patterns = found[found.lastindex or 0].partition("#")[0].split()
            for listed in filter(None, map(literal_part, patterns)):
                yield Mention(number, listed, beside(path), Claim.CERTAIN)
