"""`Gemfile` and gem specifications, read as text and never run."""

import re
from collections.abc import Iterator

from detectors.needs import Ecosystem
from detectors.packages.addresses import beside, branch_of, is_stock_index
from detectors.packages.records import Dependency, Manifest, Supply

_COMMENT = re.compile(r"""("[^"]*+"|'[^']*+')|#.*""")
_GEM = re.compile(r"""(?:gem|\w++\.add_(?:\w+_)?dependency)[\s(]++["']([\w.-]++)["'](.*)""")
_SOURCE = re.compile(r"""(source|git|github|path)[\s(]++(?:["']([^"']*+)["'])?(.*)""")
_OPTION = re.compile(r"""\b(\w++)(?::|["']?\s*+=>)\s*+(?:["']([^"']*+)["'])?""")
_EXACT = re.compile(r"""\s*+,\s*+["']=?\s*+(\d[\w.]*+)["'](?!\s*+,\s*+["'])""")
_OWN_NAME = re.compile(r"""\.name\s*+=\s*+["']([\w.-]++)|Specification\.new[\s(]++["']([\w.-]++)""")
_OPENS = re.compile(r"^(?:if|unless|case|begin|def|while)\b|\bdo\s*+(?:\|[^|]*+\|)?$")
_GIT_OPTIONS = ("git", "github", "gitlab", "bitbucket", "gist")


def read(path: str, text: str) -> Manifest:
    dependencies, own_index = [], False
    # The options that each open block gives the gems inside it.
    blocks: list[dict[str, str]] = [{}]
    for number, line in _statements(text):
        options = blocks[-1]
        if gem := _GEM.match(line):
            dependencies.append(_gem(path, gem[1], gem[2], number, options))
        elif (source := _SOURCE.match(line)) and not is_stock_index(source[2] or ""):
            options = options | {source[1]: source[2] or "", **dict(_OPTION.findall(source[3]))}
            own_index |= source[1] == "source" and not _OPENS.search(line)
        if _OPENS.search(line) and not line.endswith(" end"):
            is_branch = line.startswith(("if", "unless", "case"))
            blocks.append(options | {"if": ""} if is_branch else options)
        elif line == "end" and len(blocks) > 1:
            blocks.pop()
    name = _OWN_NAME.search(text)
    return Manifest(
        path,
        Ecosystem.RUBYGEMS,
        name=name[1] or name[2] if name else None,
        dependencies=tuple(dependencies),
        own_index=("*",) if own_index else (),
    )


def _gem(path: str, name: str, arguments: str, line: int, inherited: dict[str, str]) -> Dependency:
    options = inherited | dict(_OPTION.findall(arguments))
    if any(key in options for key in _GIT_OPTIONS):
        return Dependency(name, line, supply=Supply.GIT, branch=_branch(options))
    if "path" in options:
        # A path that a condition chooses is one of several, and which one is not known.
        is_chosen = "if" in options or " if " in arguments or not options["path"]
        folder = None if is_chosen else beside(path, options["path"])
        return Dependency(name, line, supply=Supply.LOCAL, folder=folder)
    if "source" in options:
        return Dependency(name, line, supply=Supply.ELSEWHERE)
    exact = _EXACT.match(arguments)
    return Dependency(name, line, exact[1] if exact else None)


def _branch(options: dict[str, str]) -> str | None:
    """An option's value is empty where it is computed, which may well give a pin."""
    if "tag" in options or "" in (options.get("ref"), options.get("branch")):
        return None
    return branch_of(options["ref"]) if "ref" in options else options.get("branch", "")


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """Without comments, and with each line that follows a comma joined to the one before."""
    parts: list[str] = []
    first, in_comment = 0, False
    for number, line in enumerate(text.split("\n"), 1):
        in_comment = line.startswith("=begin") or (in_comment and not line.startswith("=end"))
        code = "" if in_comment else _COMMENT.sub(lambda match: match[1] or "", line).strip()
        if not code:
            continue
        first = first if parts else number
        parts.append(code)
        if not code.endswith((",", "(")):
            yield first, " ".join(parts)
            parts = []
