"""Syntax errors that a language itself would refuse. A grammar's word alone is never enough."""

import json
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import tomli

from detectors.facts import Facts, fact
from detectors.facts.conflicts import Conflict
from detectors.files.paths import PathKind, is_kind

#: Every version of Python 3 refuses these, though the grammar may not.
_ALWAYS_REFUSED = (
    *("keyword argument repeated", "duplicate argument", "positional argument follows"),
    *("non-default argument follows", "parameter without a default follows", "'return' outside"),
    *("'yield' outside", "'break' outside", "'continue' not properly", "no binding for nonlocal"),
    *("'await' outside async", "'async with' outside async", "'async for' outside async"),
    *("from __future__ imports must", "default 'except:' must be last", "name '"),
    *("unexpected indent", "unindent does not", "expected an indented", "inconsistent use of tabs"),
    "'return' with value in async generator",
)
#: What a Python later than ours may accept: type parameters, freer format strings, template
#: strings, `except` without parentheses, lazy imports, and unpacking in a comprehension.
_NEWER_PYTHON = (
    r"^\s*(?:(?:async )?(?:def|class) \w+ ?\[|type \w|lazy \w|except\*? [\w.]+,)"
    r"""|(?i:\b(?:r?[ft]|[ft]r)["'])|[\[({]\s*\*.{0,200} for """
)
#: A template's placeholder, or one of IPython's commands.
_NOT_PYTHON = r"\{[{%]|\$[{\w]|<%|@\w+@|^\s*(?:\w+ = )?[!%]"
_TEMPLATE = r"(?<!\$)\{\{|\{%|<%|%\{|\$\{(?!\{)|@[\w.-]++@"
_JSON_EXTRAS = r'("(?:[^"\\\n]++|\\.)*+"?)|//.*+|/\*(?s:.*?)(?:\*/|\Z)|,(?=(?:\s|//.*+)*+[\]}])'
#: No dialect of JSON allows these.
_NEVER_JSON = ("Expecting ','", "Expecting ':'", "Extra data", "Unterminated string")


class Refusal(NamedTuple):
    line: int
    #: As the language's own parser words it.
    reason: str


def _python(file: Facts) -> Refusal | None:
    """Compiling runs nothing."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(file.text, "", "exec", dont_inherit=True)
    except SyntaxError as error:
        line, reason = min(error.lineno or 0, len(file.lines)), error.msg
        if not line or re.search(_NOT_PYTHON, file.lines[line - 1]):
            return None
        if reason.startswith(_ALWAYS_REFUSED):
            is_script = "'async" in reason and not file.lines[line - 1][:1].isspace()
            return None if is_script else Refusal(line, reason)
        shown = file.lines[line - 1 : max(line, error.end_lineno or 0)]
        is_newer = "f-string" in reason or any(re.search(_NEWER_PYTHON, each) for each in shown)
        return Refusal(line, reason) if file.broken and not is_newer else None
    except (ValueError, RecursionError, OverflowError):
        pass
    return None


def _json(file: Facts) -> Refusal | None:
    """Many readers allow comments and trailing commas, and some allow all of JSON5."""
    if not file.path.lower().endswith((".json", ".jsonc")) or not file.text.strip():
        return None
    error = _json_error(file.text)
    if error is None or re.search(_TEMPLATE, re.sub(_JSON_EXTRAS, "", file.text)):
        return None
    if is_kind(file.path, PathKind.STRICT_JSON):
        return Refusal(error.lineno, error.msg)
    text = re.sub(_JSON_EXTRAS, lambda m: m[1] or re.sub(".", " ", m[0]), file.text)
    error = _json_error(text)
    if error is None or text.startswith("...", error.pos):
        return None
    is_cut_short = not text[error.pos :].strip() and bool(text.strip())
    is_record_per_line = error.msg == "Extra data" and text.startswith(("{", "["), error.pos)
    is_loose_number = text[error.pos - 1 : error.pos].isdigit() and not is_cut_short
    if is_record_per_line or (is_loose_number and text[error.pos] in ".x"):
        return None
    is_sure = is_cut_short or error.msg.startswith(_NEVER_JSON) or text[error.pos] in ",]}"
    return Refusal(error.lineno, error.msg.removesuffix(" starting at")) if is_sure else None


def _json_error(text: str) -> json.JSONDecodeError | None:
    try:
        json.loads(text, parse_int=str, strict=False)
    except json.JSONDecodeError as error:
        return error
    except RecursionError:
        pass
    return None


def _toml(file: Facts) -> Refusal | None:
    try:
        tomli.loads(file.text)
    except tomli.TOMLDecodeError as error:
        unquoted = re.sub(r'"[^"\n]*+"', "", file.text)
        return None if re.search(_TEMPLATE, unquoted) else Refusal(error.lineno, error.msg)
    except (ValueError, RecursionError):
        pass
    return None


def _yaml(file: Facts) -> Refusal | None:
    """Readers differ, so both the grammar, which knows YAML 1.2, and PyYAML must refuse it."""
    if not file.broken or re.search(_TEMPLATE, file.text):
        return None
    import yaml

    try:
        for _ in yaml.parse(file.text, yaml.SafeLoader):
            pass
    except yaml.MarkedYAMLError as error:
        if mark := error.problem_mark:
            return Refusal(file.text.count("\n", 0, mark.index) + 1, error.problem or "")
    except (yaml.YAMLError, ValueError, OverflowError):
        pass
    return None


_PARSERS: Mapping[str, Callable[[Facts], Refusal | None]] = {
    "python": _python,
    "json": _json,
    "toml": _toml,
    "yaml": _yaml,
}


@fact(Refusal, where=lambda language: language.name in _PARSERS)
def refusals(file: Facts) -> Iterator[Refusal]:
    if file.is_fragment or file.is_broken_notebook or file.all(Conflict):
        return
    if refusal := _PARSERS[file.language.name](file):
        yield refusal._replace(line=min(refusal.line, len(file.lines)))
