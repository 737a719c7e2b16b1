"""`hunkwise rules`, `hunkwise explain` and `hunkwise config`."""

import json
from difflib import get_close_matches
from pathlib import Path

from bot import config as configuration
from bot.commands.terminal import complain, read_input, write_output
from bot.errors import InputError
from bot.render import catalogue
from detectors.rules import rules


def list_rules(form: str) -> int:
    renderers = {
        "text": catalogue.rules_text,
        "json": catalogue.rules_json,
        "markdown": catalogue.rules_markdown,
    }
    write_output(renderers[form]())
    return 0


def explain(name: str) -> int:
    """Explain a rule by its id, or every rule of a category by the category's name."""
    wanted = name.strip().lower()
    chosen = [r for r in rules().values() if wanted in (r.id, r.category.label.lower())]
    if not chosen:
        nearest = get_close_matches(wanted, rules(), n=1)
        hint = f"did you mean {nearest[0]}?" if nearest else "`hunkwise rules` lists them"
        raise InputError(f"there is no rule {name!r}; {hint}")
    write_output("\n".join(catalogue.explain_text(rule) for rule in chosen))
    return 0


def check_config(file: Path) -> int:
    """Check a configuration file, or the one in a repository's folder."""
    name = str(file / configuration.PATH if file.is_dir() else file)
    problems = configuration.load([(name, read_input(name))]).problems
    for problem in problems:
        complain(problem)
    if not problems:
        write_output(f"{name} is valid.")
    return 2 if problems else 0


def print_schema() -> int:
    write_output(json.dumps(configuration.json_schema(), indent=2))
    return 0
