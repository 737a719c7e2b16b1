"""A change that breaks `.github/hunkwise.yml`, which would show only once it is merged."""

from collections.abc import Iterator
from itertools import zip_longest

from detectors.config_faults import CONFIG_PATH, ConfigCheck, ConfigFault
from detectors.model import Category, Found, Gap, Severity, Side, Span, Tier, Unknown, value_or
from detectors.repo import Repo
from detectors.rule import Example, Hit, repo_rule

_MOST_FAULTS = 20


@repo_rule(
    id="broken-configuration",
    category=Category.SILENCED_CHECKS,
    tier=Tier.PROMPT,
    summary="A new fault in hunkwise's own configuration file.",
    question="Can this be mended before it is merged, so that `hunkwise config check` passes?",
    why="A change is scanned under the old configuration, so a fault in the new one would show "
    "only in other people's pull requests. It is high where it leaves `fail_on` unknown.",
    exceptions=["a fault that the file already had"],
    flags=[
        Example(CONFIG_PATH, "fail_on: high\nexclud: [old/]\n", [2], base="fail_on: high\n"),
        Example(CONFIG_PATH, "rules:\n\tchat-reply: off\n", [2]),
    ],
    allows=[Example(CONFIG_PATH, "fail_on: high\n", base="fail_on: hihg\n")],
)
def broken_configuration(repo: Repo) -> Iterator[Hit | Gap]:
    if repo.whole_tree or not any(change.path == CONFIG_PATH for change in repo.changes):
        return
    head, base = repo.get(ConfigCheck(Side.HEAD)), repo.get(ConfigCheck(Side.BASE))
    new_lines, old_lines = repo.lines(Side.HEAD, CONFIG_PATH), repo.lines(Side.BASE, CONFIG_PATH)
    if isinstance(head, Unknown):
        yield Gap(CONFIG_PATH, f"whether it is valid: {head.reason}")
    if not isinstance(head, Found):
        return
    old_faults = value_or(base, ())
    # A file that could not be parsed hid its other faults.
    was_hidden = isinstance(base, Unknown) or any(fault.keys is None for fault in old_faults)
    old_texts = {fault.text for fault in old_faults}
    for fault in [fault for fault in head.value if fault.text not in old_texts][:_MOST_FAULTS]:
        if not set(new_lines[fault.line - 1 : fault.line]) <= set(old_lines):
            yield _hit(fault, fault.line)
        elif not was_hidden:
            yield _hit(fault, _first_difference(old_lines, new_lines))


def _first_difference(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip_longest(old, new), 1)
    return max(min(next((n for n, (a, b) in pairs if a != b), 1), len(new)), 1)


def _hit(fault: ConfigFault, line: int) -> Hit:
    where = "" if line == fault.line else f", on line {fault.line}"
    return Hit(
        Span(line, line),
        f"This breaks the configuration{where}: {fault.text}",
        severity=Severity.HIGH if fault.costs("fail_on") else None,
        key=fault.text,
        path=CONFIG_PATH,
    )
