"""`hunkwise rules`, `hunkwise explain` and `hunkwise config`."""

import json
from difflib import get_close_matches
from pathlib import Path

from bot import config as configuration
from bot.commands.terminal import complain, read_input, write_output
from bot.errors import InputError
from bot.render import catalogue, fact_catalogue
from detectors.engine.custom import as_rule
from detectors.rule import Rule
from detectors.rules import fact_kinds, rules


def list_rules(form: str, config: str | None) -> int:
    renderers = {
        "text": catalogue.rules_text,
        "json": catalogue.rules_json,
        "markdown": catalogue.rules_markdown,
    }
    write_output(renderers[form](_known_rules(config), list(fact_kinds().values())))
    return 0


def explain(name: str, config: str | None) -> int:
    """Explain a rule or a kind of fact by its id, or a category's rules by its name."""
    wanted = name.strip().lower()
    known = _known_rules(config)
    chosen = [r for r in known if wanted in (r.id.lower(), r.category.label.lower())]
    texts = [catalogue.explain_text(rule) for rule in chosen]
    if kind := fact_kinds().get(wanted):
        texts.append(fact_catalogue.explained(kind))
    if not texts:
        nearest = get_close_matches(wanted, [*(rule.id for rule in known), *fact_kinds()], n=1)
        hint = f"did you mean {nearest[0]}?" if nearest else "`hunkwise rules` lists them"
        raise InputError(f"there is no rule {name!r}; {hint}")
    write_output("\n".join(texts))
    return 0


def _known_rules(named: str | None) -> list[Rule]:
    """The built-in rules, then those of the named file or of the repository around us."""
    name = named or _nearest_config()
    loaded = configuration.load([(name, read_input(name))] if name else [])
    if loaded.problems and named:
        raise InputError(loaded.problems[0])
    for problem in loaded.problems:
        complain(problem)
    return [*rules().values(), *map(as_rule, loaded.config.custom_rules)]


def _nearest_config() -> str | None:
    here = Path.cwd()
    top = next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)
    file = top / configuration.PATH
    return str(file) if file.is_file() else None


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
