"""What a step runs in the end, through the repository's scripts and task runners."""

import re
from collections.abc import Iterable, Iterator, Sequence

from detectors.model import Found, Side, Unknown
from detectors.packages.commands import commands_in
from detectors.repo import Repo
from detectors.rules.safeguards.steps import Step, steps_in

#: The files, at the top level, that tell each runner what to do.
_SCRIPTS = {
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "just": ("justfile", "Justfile"),
    "task": ("Taskfile.yml", "Taskfile.yaml"),
    "rake": ("Rakefile",),
    "tox": ("tox.ini", "tox.toml"),
    "nox": ("noxfile.py",),
    "hatch": ("pyproject.toml", "hatch.toml"),
    "poe": ("pyproject.toml",),
    "pre-commit": (".pre-commit-config.yaml",),
    "composer": ("composer.json",),
    **dict.fromkeys(("script", "pnpm", "yarn", "bun"), ("package.json",)),
}
_WITH_TARGETS = ("make", "just")
_MOST_STEPS = 2_000
#: A target with what it needs, or a script in JSON with its command.
_RECIPE = re.compile(r'([\w.-]+)[^:=\n]{0,80}:(?!=)(.*)|\s+"([\w:.-]+)": *"(.*)"')


def tools_run_by(repo: Repo, steps: Iterable[Step]) -> set[str] | Unknown:
    """The tools of some steps, and of all that the head's scripts run for them."""
    listing = repo.paths(Side.HEAD)
    if not isinstance(listing, Found):
        return listing if isinstance(listing, Unknown) else set()
    waiting = list(dict.fromkeys((step.tool, step.command) for step in steps))
    seen = set(waiting)
    for tool, command in waiting:
        if len(seen) > _MOST_STEPS:
            return Unknown(f"CI runs more than {_MOST_STEPS:,} commands")
        runner = tool.split()[0]
        for path in _SCRIPTS.get(runner, (tool.removeprefix("./"),)):
            text = repo.text(Side.HEAD, path) if path in listing.value else None
            if isinstance(text, Unknown):
                return text
            lines = _lines_run(runner, command, repo.lines(Side.HEAD, path) if text else [])
            found = {(s.tool, s.command) for _, each in commands_in(lines) for s in steps_in(each)}
            waiting += found - seen
            seen |= found
    return {tool for tool, _ in seen}


def _lines_run(runner: str, command: str, lines: Sequence[str]) -> Sequence[str]:
    """The recipes that a command names. Where it names none, any line may run."""
    if runner in _WITH_TARGETS:
        return list(_recipes(runner, set(command.split()), lines)) or lines
    if _SCRIPTS.get(runner) == ("package.json",):
        names = {hook + word for word in command.split() for hook in ("", "pre", "post")}
        return list(_recipes(runner, names, lines))
    return lines


def _recipes(runner: str, names: set[str], lines: Sequence[str]) -> Iterator[str]:
    is_named = False
    for line in lines:
        if header := _RECIPE.match(line):
            is_named = (header[1] or header[3]) in names
            if is_named:
                needs = (header[2] or "").partition("#")[0].split()
                yield from [header[4]] if header[4] else (f"{runner} {each}" for each in needs)
        elif is_named and runner in _WITH_TARGETS:
            yield line.replace("$(MAKE)", "make").lstrip("\t @-")
