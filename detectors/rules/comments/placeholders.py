"""Values that nobody chose: placeholders and sample data."""

import re
from collections.abc import Iterator

from detectors.constructs.cases import is_in_test_module
from detectors.facts import Facts
from detectors.facts.literals import Literal, literal_at
from detectors.facts.placeholders import Placeholder, lines_with
from detectors.files.paths import PathKind, is_kind, name_of
from detectors.files.text import indent_of, quote
from detectors.model import Category, Context, Tier
from detectors.phrases.terms import has_word, names_in
from detectors.rule import SOURCE_ONLY, Doubt, Example, Hit, rule

_FORM = Doubt("form", "The file looks like a form that each user fills in.")
_COMPARES = r"(?:[=!]=|=~|\s-(?:eq|ne)|\[\s.*\s=|\b(?:case|when|in|is|not)\b[^=:]*)[\s(\[{]*$"
_IS_COMPARED = ("==", "!=", "in ", "not in ", "=>", ".equals", ".test")
_READS_VARIABLE = ("getenv(", "Getenv(", "environ.get(", "environ[", "ENV[")
_OPENS_BODY = r"\)[^()]*[:{]\s*$|\bclass\b"
_CONTAINER_CUES = ("services:", "image:", "container:", "docker run", "docker compose")
_FORM_COMMENTS = 10
_MOST_BY_ACCIDENT = 5
_LOOK_BACK = 30
_SAMPLE_CUES = (
    b"john",
    b"jane",
    b"lorem",
    b"@example.",
    b"@test.",
    b"555",
    b"123 ",
    b"acme",
    b"foo@",
)
_SAMPLE = (
    rb"\b(?:(?:john|jane)[ ._]?(?:doe|smith)|lorem ipsum|acme,? (?:corp|inc)\w*|foo@bar\.\w+"
    rb"|(?:test|user\d?|admin|john|jane|alice|bob|foo)@(?:example|test)\.(?:com|org)"
    rb"|555\)?[- ](?:123-4567|555-5555|1234|01\d\d)|123 (?:main|fake|any) st(?:reet)?)\b"
)


@rule(
    id="placeholder-value",
    category=Category.MAGIC_PLACEHOLDER_NAMES,
    tier=Tier.PROMPT,
    requires=(Placeholder,),
    habit=1,
    roles=SOURCE_ONLY,
    summary="A value such as `YOUR_API_KEY` or `changeme` in real code or configuration.",
    exceptions=[
        "docs, tests, examples, templates and translations",
        "a value that is only shown to people, looked up, or compared with",
        "the password of a container that a CI job starts and throws away",
    ],
    doubts=[_FORM],
    question="Where does the real value come from, and what happens while this one is in place?",
    why="The code fails when it first uses the value or, where the value is a secret, runs with "
    "one that everybody can guess.",
    flags=[
        Example("a.py", 'client = connect(api_key="YOUR_API_KEY_HERE")\n', [1]),
        Example(".env", "DATABASE_URL=postgres://app:changeme@db/app\n", [1]),
    ],
    allows=[
        Example(".env.example", "API_KEY=your-api-key\n"),
        Example("a.js", 'if (key === "YOUR_API_KEY") throw new Error("Set a key first");\n'),
    ],
)
def placeholder_value(file: Facts) -> Iterator[Hit]:
    found = file.all(Placeholder)
    if not found or _is_to_fill_in(file.path):
        return
    # A file that tests for a placeholder knows about it, wherever else it stands.
    tested = {each.value for each in found if _is_tested(file, each)}
    doubts = [_FORM] if _is_form(file) else []
    reported = 0
    for each in found:
        if each.span.line == reported or each.value in tested or _is_throwaway(file, each):
            continue
        if _is_shown(file, each.span.line, each.before) or is_in_test_module(file, each.span.start):
            continue
        reported = each.span.line
        message = f"{quote(each.value)} is a placeholder, where a real value is needed."
        yield Hit(each.span, message, each.context, doubts=doubts)


def _is_to_fill_in(path: str) -> bool:
    kinds = PathKind.TEMPLATE | PathKind.TRANSLATION | PathKind.AGENT_INSTRUCTIONS
    # A Java package is often named `com.example`.
    named = path.replace("com/example", "").replace("org/example", "")
    return is_kind(path, kinds) or has_word(named, "to_fill_in")


def _is_form(file: Facts) -> bool:
    """Whether a program writes settings for its user, or settings explain line after line."""
    if file.language.kind == "code":
        is_setup = has_word(name_of(file.path), "setting_up")
        return is_setup or len(file.all(Placeholder)) > _MOST_BY_ACCIDENT
    return sum("# " in line for line in file.lines) >= max(_FORM_COMMENTS, len(file.lines) / 3)


def _is_tested(file: Facts, value: Placeholder) -> bool:
    """Whether it is compared with or looked up, itself or as a named default."""
    if re.search(_COMPARES, value.before) or value.after.lstrip().startswith(_IS_COMPARED):
        return True
    is_variable_name = value.before.endswith(_READS_VARIABLE)
    if is_variable_name or has_word(value.callee, "searching"):
        return True
    defaults = (name for name in names_in(value.before) if name.lower().startswith("default"))
    return any(f"{test} {name}" in file.text for name in defaults for test in ("==", "!="))


def _is_throwaway(file: Facts, value: Placeholder) -> bool:
    """Whether it is a password in a CI job that starts its own containers. Any text will do."""
    if not is_kind(file.path, PathKind.CI):
        return False
    name_above = file.lines[value.span.line - 2] if "value:" in value.before else ""
    is_password = "@" in value.value or has_word(name_above + value.before, "passwords")
    is_elsewhere = has_word(value.before, "logging_in")
    return is_password and not is_elsewhere and any(cue in file.text for cue in _CONTAINER_CUES)


def _is_shown(file: Facts, line: int, before: str) -> bool:
    """Whether the names around a value say that it is for people to read, or to be rejected."""
    openers = list(_openers(file, line))
    is_said = has_word(" ".join([*openers[:1], before]), "shown_or_rejected")
    return is_said or has_word(" ".join(openers), "examples")


def _openers(file: Facts, number: int) -> Iterator[str]:
    """The lines that open the lists, tables and calls around a line, out to a function or class."""
    depth = indent_of(file.lines[number - 1])
    for line in reversed(file.lines[max(number - 1 - _LOOK_BACK, 0) : number - 1]):
        if line.strip() and indent_of(line) < depth:
            if re.search(_OPENS_BODY, line[:200]):
                return
            depth = indent_of(line)
            yield line[:200]


@rule(
    id="sample-data",
    category=Category.FAKE_DATA,
    tier=Tier.SIGNAL,
    requires=(Literal,),
    roles=SOURCE_ONLY,
    summary='Stock sample data, such as "John Doe" or lorem ipsum, outside tests and docs.',
    question="Can this sample value reach a real user or a real record?",
    why="Sample data makes a feature look finished while it is not yet connected to anything.",
    flags=[Example("a.py", 'OWNER = {"name": "Jane Doe"}\n', [1])],
    allows=[
        Example("a.py", "fake_data = noise(3)\n"),
        Example("a.jsx", 'let field = <input placeholder="Jane Doe" />;\n'),
    ],
)
def sample_data(file: Facts) -> Iterator[Hit]:
    lowered = file.source.lower()
    lines = lines_with(lowered, file.lexicon.possible(_SAMPLE_CUES, any_case=True))
    if not lines or _is_to_fill_in(file.path) or has_word(file.path, "made_up"):
        return
    for start, end in lines:
        match = re.compile(_SAMPLE).search(lowered, start, end)
        literal = match and literal_at(file, match.start())
        if not match or not literal or literal.span.line != literal.span.end_line:
            continue
        if not _is_shown(file, literal.span.line, file.source[start : match.start()].decode()):
            message = f"{quote(literal.text)} looks like sample data."
            yield Hit(literal.span, message, Context.STRING)
