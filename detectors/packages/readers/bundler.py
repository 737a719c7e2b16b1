"""`Gemfile` and gem specifications, read as text and never run."""

import re
from collections.abc import Iterator

from detectors.needs import Ecosystem
from detectors.packages.addresses import beside, branch_of, is_stock_index
from detectors.packages.readers.purposes import purpose_of, serving
from detectors.packages.records import Dependency, Hook, Manifest, Purpose, Supply

_COMMENT = re.compile(r"""("[^"]*+"|'[^']*+')|#.*""")
_GEM = re.compile(r"""(?:gem|\w++\.add_(?:\w+_)?dependency)[\s(]++["']([\w.-]++)["'](.*)""")
_SOURCE = re.compile(r"""(source|git|github|path)[\s(]++(?:["']([^"']*+)["'])?(.*)""")
_OPTION = re.compile(r"""\b(\w++)(?::|["']?\s*+=>)\s*+(?:["']([^"']*+)["'])?""")
_EXACT = re.compile(r"""\s*+,\s*+["']=?\s*+(\d[\w.]*+)["'](?!\s*+,\s*+["'])""")
_OWN_NAME = re.compile(r"""\.name\s*+=\s*+["']([\w.-]++)|Specification\.new[\s(]++["']([\w.-]++)""")
_OPENS = re.compile(r"^(?:if|unless|case|begin|def|while)\b|\bdo\s*+(?:\|[^|]*+\|)?$")
_LITERALS = re.compile(r"""((?:\s*+,\s*+\[?["'][^"'#]*+["'](?:\.freeze)?\]?)*+)(.*)""")
#: What may follow a gem's versions without being one more: the end, an option or a condition.
_NO_VERSION = re.compile(r"""\s*+(?:$|\)|(?:if|unless)\b|,\s*+(?::\w|\w++:\s|["']\w++["']:))""")
_GROUPS = re.compile(
    r"""\bgroups?\b[\s:=>(\[]++(?:%[iw][\[(])?((?:[\s,]*+[:"']?\w++["']?(?!:))++)"""
)
#: These bring gems that the text does not list.
_COMPUTES = re.compile(
    r"""gemspec\b|.*(?:eval|(?:\bgem|dependency)[\s(]++(?!["'][\w.-]++["']))|.+\bgem\s"""
)
_GIT_OPTIONS = ("git", "github", "gitlab", "bitbucket", "gist")


def read(path: str, text: str) -> Manifest:
    dependencies, own_index, computed = [], False, False
    indexes, hooks = [], []
    # The options that each open block gives the gems inside it.
    blocks: list[dict[str, str]] = [{}]
    for number, line in _statements(text):
        options = blocks[-1]
        computed |= _COMPUTES.match(line[:500]) is not None
        if groups := _GROUPS.search(line):
            options = options | {"groups": groups[1]}
        if re.match(r"\w++\.extensions\s*+[=<+]", line):
            hooks.append(Hook("extensions", number, line))
        if gem := _GEM.match(line):
            found = _gem(path, gem[1], gem[2], number, options)
            dependencies.append(_described(found, line, gem[2], options))
        elif (source := _SOURCE.match(line)) and not is_stock_index(source[2] or ""):
            options = options | {source[1]: source[2] or "", **dict(_OPTION.findall(source[3]))}
            indexes += [source[2] or ""] * (source[1] == "source")
            own_index |= source[1] == "source" and not _OPENS.search(line)
        if _OPENS.search(line) and not line.endswith(" end"):
            is_branch = line.startswith(("if", "unless", "case", "def"))
            blocks.append(options | {"if": ""} if is_branch else options)
        elif line == "end" and len(blocks) > 1:
            blocks.pop()
    name = _OWN_NAME.search(text)
    manifest = Manifest(
        path,
        Ecosystem.RUBYGEMS,
        name=name[1] or name[2] if name else None,
        dependencies=tuple(dependencies),
        own_index=("*",) if own_index else (),
        indexes=tuple(indexes),
        hooks=tuple(hooks),
        computed=computed,
    )
    # Those who install a gem get what its specification lists, and nothing of its Gemfile.
    is_of_a_gem = re.search(r"(?m)^gemspec\b", text)
    return serving(manifest, Purpose.DEVELOPMENT) if is_of_a_gem else manifest


def _described(gem: Dependency, line: str, arguments: str, options: dict[str, str]) -> Dependency:
    """With its range and its purpose. One under a condition is in the group "conditional"."""
    literals = _LITERALS.match(arguments)
    allowed = None
    if literals and _NO_VERSION.match(literals[2]):
        allowed = ", ".join(re.findall(r"""["']([^"']*+)["']""", literals[1]))
    groups = re.findall(r"\w+", options.get("groups", ""))
    groups = [each for each in groups if each != "do"]
    purposes = {purpose_of(each) for each in groups}
    is_tool = "add_development" in line or purposes == {Purpose.DEVELOPMENT}
    is_chosen = "if" in options or re.search(r"\s(?:if|unless)\s", arguments)
    return gem._replace(
        range=allowed,
        purpose=Purpose.DEVELOPMENT if is_tool else Purpose.RUNTIME,
        group="conditional" if is_chosen else "",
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
