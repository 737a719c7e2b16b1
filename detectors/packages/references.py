"""Git dependencies in the files that have no reader, found by the line that names the branch."""

import re
from collections.abc import Iterator, Sequence

from detectors.packages.addresses import branch_of
from detectors.packages.commands import Command

_NAME = r"""["']?(?P<reference>[\w./-]++)(?![${])"""
#: By the ending of a file's name. The group's name says whether it may be a tag or a commit too.
_PATTERNS = {
    (".pre-commit-config.yaml",): rf"^[\s-]*+rev:\s*+{_NAME}",
    (".tf", "terragrunt.hcl"): rf"^\s*+source\s*+=[^?]*+\?ref={_NAME}",
    ("CMakeLists.txt", ".cmake"): rf"\bGIT_TAG\s++{_NAME}",
    (
        "Package.swift",
        "Podfile",
        "mix.exs",
    ): r"""\bbranch(?::|\s?=>|\()\s?["'](?P<branch>[\w./-]++)""",
}
ENDINGS = tuple(ending for endings in _PATTERNS for ending in endings)
_REPOSITORY = r"""(?:https?://|git@|github\.com/|github: ?")[^\s"'?)]++"""
#: How far above its reference a repository's address may stand.
_ENTRY_LINES = 3


def branches_followed(path: str, lines: Sequence[str]) -> Iterator[Command]:
    """Each one's `source` is the repository, and its `text` the branch."""
    pattern = next(pattern for endings, pattern in _PATTERNS.items() if path.endswith(endings))
    for number, line in enumerate(lines, 1):
        found = None if line.lstrip().startswith(("#", "//")) else re.search(pattern, line)
        if found is None:
            continue
        branch = found.groupdict().get("branch") or branch_of(found["reference"])
        entry = lines[max(0, number - 1 - _ENTRY_LINES) : number]
        repositories = re.findall(_REPOSITORY, "\n".join(entry))
        if branch and repositories:
            yield Command(number, number, repositories[-1].rpartition('"')[2], branch)
