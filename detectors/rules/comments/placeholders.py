"""Values that nobody chose: placeholders and sample data."""

import re
from collections.abc import Iterator
from itertools import islice

from detectors.facts import Facts
from detectors.facts.literals import Literal, context_at, literal_at
from detectors.facts.placeholders import Placeholder, lines_with
from detectors.facts.testcases import is_in_test_module
from detectors.files.text import indent_of, quote
from detectors.model import Category, Context, Role, Tier
from detectors.rule import Example, Hit, rule

#: Files that are there to be filled in, or that hold text for people.
_TO_FILL_IN = (
    r"(?i)(?<!com/)(?<!org/)example|sample|template|\.tmpl|\.tpl|\.dist\b|skeleton|scaffold|boilerplate|starter"
    r"|(?:^|/)(?:locales?|i18n|l10n|lang|translations?|stubs)/"
    r"|(?:^|/)(?:assets/\.|\.(?:roo|cursor|claude|windsurf|kiro|continue|vscode|idea)/|\.env\.txt|te?mp\.env)"
    r"|(?:mcp|schema)\.json$|\.\w+test$"
    r"|\.stories\.|\.(?:po|strings|xcstrings|resx|ipynb)$"
)
_SETS_UP = r"(?i)(?:^|/)(?:init|install(?:er)?|\w*wizard|onboard\w*)\.\w+$"
_COMMENTED = r"(?:^|\s)(?:#|//|;|--\s|<!--|/\*|\*\s|(?i:rem)\s|::)"
_TESTED_BEFORE = (
    r"(?i)(?:[=!]=|=~|\s-(?:eq|ne)|\[\s.*\s=|\b(?:case|when|in|is|not|grep|sed)\b[^=:]*)\s*[(\[{]?\s*$"
    r"|(?:includes|contains|equals\w*|with|prefix|suffix|index\w*|match\w*|replace\w*|sub|test|cmp"
    r"|compile|regexp?|find|search)\s*\([^()]*$"
)
#: A sentence, a secret that is kept back, and the key of a translation.
_NO_VALUE = (
    r"(?i:\b(?:will|appears?|shown?|redacted)\b)"
    r"|\w\.\w+Placeholder$|^[a-z]+(?:\.\w+)*\.your_[a-z]+$"
)
#: Between a page's tags, a value is shown to people.
_PAGE_TEXT = r"<(?:div|span|p|pre|li|td|kbd|strong|em|b)(?: [^<>]*)?>[^<>{}]*$"
_TESTED_AFTER = r"\s*(?:[=!]=|(?:not )?in\b|=>|\.(?:equals|test))"
#: Names of things that show a value to people, or that list the values to reject.
_SHOWN_OR_REJECTED = (
    r"(?i)placeholder|example|sample|hint|help|usage|label|title|description|message|prompt|template"
    r"|tooltip|dummy|fake|mock|sentinel|invalid|insecure|weak|forbidden|reject|(?:deny|block|black)_?list"
    r"|unset|redact|mask|pattern|print|echo|\blog(?:ger|ging)?\.|input\(|<code"
    r"|console\.|raise |throw |warn|metavar"
    r"|known_|bad_|preset|snippet|write(?:_text|File\w*)?\(|\bText\("
)
#: Opens a table that is shown to people or offered to them to fill in, however deep the value lies.
_HOLDS_EXAMPLES = (
    r"(?i)(?:example|preset|template|placeholder)\w*(?:: [^=]+)? ?= ?[\[{(]\s*$"
    r"|(?:examples?|hints?|suggestions?|next_?steps?)[\"']? ?[:=] ?[\[{]\s*$"
)
#: The value is looked up: it names a translation, a variable, a style or an element.
_LOOKED_UP = (
    r"\b(?:(?:t|tr|__?|gettext|translate|getString|localize|[gG]etenv|environ\.get)\("
    r"|environ\[|ENV\["
    r"|(?:class|className|testid)[=:])\s*$"
)
#: The start of a line that runs a command, in a file that is not a script.
_RUNS = r"\s*(?:RUN|(?:- )?(?:run|script|command):)\s"
_OPTION = r"\s--?[A-Za-z][\w-]*\s+$"
#: What follows these is a variable's name, or is said to the user.
_TAKES_NO_VALUE = (
    r"(?i)\b(?:read|export|unset|local|declare|readonly|for|cat|say|info|die|error|fail|log\w*(?<!login)"
    r"|write-\w+|rem)\s|\s-e\s+$|--(?:env|build-arg)\s+$|\$\{\W?$"
)
_PAGES = (".tsx", ".jsx", ".vue", ".svelte", ".astro", ".html")
_STOCK_LINES, _FORM_COMMENTS = 600, 10
_LOOK_BACK = 30
_HEAD = 10_000
_MOST_BY_ACCIDENT = 5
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
    roles=frozenset({Role.SOURCE}),
    summary="A value such as `YOUR_API_KEY` or `changeme` in real code or configuration.",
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
    if not found or re.search(_TO_FILL_IN, file.path):
        return
    if file.language.family == "rust":
        found = tuple(each for each in found if not is_in_test_module(file, each.span.start))
    # A file that tests for a placeholder knows about it, wherever else it stands.
    compared = set(re.findall(r"[=!]= ?(?:self\.|this\.)?(\w+)", file.text))
    tested = {each.value for each in found if _is_tested(each) or _name_of(each) in compared}
    # A program with many of them usually writes a file for its user to fill in.
    is_wholesale = len(found) > _MOST_BY_ACCIDENT and file.language.kind == "code"
    if is_wholesale and (tested or re.search("(?i)placeholder|template|write", file.text)):
        return
    is_code = file.language.kind == "code"
    is_for_users = _hands_out_placeholders(file) if is_code else _is_stock(file)
    is_page = file.path.endswith(_PAGES)
    reported = 0
    for each in found:
        if each.span.line != reported and each.value not in tested and _is_used(file, each):
            reported = each.span.line
            message = f"{quote(each.value)} is a placeholder, where a real value is needed."
            is_shown = is_for_users or (is_page and _is_in_shown_json(file, each))
            yield Hit(each.span, message, each.context, tier=Tier.SIGNAL if is_shown else None)


def _is_stock(file: Facts) -> bool:
    """Whether settings are a form to fill in, or so long that they came with another program."""
    explained = sum("# " in line for line in file.lines)
    is_form = explained >= max(_FORM_COMMENTS, len(file.lines) / 3)
    is_form = is_form or re.search(r"[._]secrets\.\w+$", file.path) is not None
    return is_form or (len(file.lines) > _STOCK_LINES and not file.path.startswith(".github/"))


def _is_in_shown_json(file: Facts, value: Placeholder) -> bool:
    """Whether a page turns the table around a value into text, other than a request's body."""
    lines = (value.before, *_openers(file, value.span.line))
    return any(re.search(r"(?:= |\{)JSON\.stringify\(", line) for line in lines)


def _hands_out_placeholders(file: Facts) -> bool:
    """Whether a program writes its user's settings, or warns its user of a placeholder."""
    if re.search(_SETS_UP, file.path) and re.search(r"(?i)write|dump", file.text):
        return True
    if re.search(r"\b[A-Z_]+_PLACEHOLDER ?=", file.text):
        return True
    spoken = islice(
        re.finditer(rb"(?i)\w placeholder|placeholder \w", file.source), _MOST_BY_ACCIDENT
    )
    return any(context_at(file, each.start() + 1) is Context.STRING for each in spoken)


def _is_tested(value: Placeholder) -> bool:
    return bool(re.search(_TESTED_BEFORE, value.before) or re.match(_TESTED_AFTER, value.after))


def _name_of(value: Placeholder) -> str | None:
    """The name of a default that holds the value, which others may be compared with."""
    named = re.search(r"\b((?i:default)\w+)[^=]{0,30}= ?$", value.before)
    return named[1] if named else None


def _is_used(file: Facts, value: Placeholder) -> bool:
    if file.language.grammar is None and re.search(_COMMENTED, value.before):
        return False
    # A string that only goes on from the one above is the end of a message.
    above = file.lines[value.span.line - 2].strip() if value.span.line > 1 else ""
    if not value.before.strip(" \t\"'f+") and re.match(r"""\+? ?f?["'].* ["'](?: ?\+)?$""", above):
        return False
    if value.is_quoted and value.after.startswith(":"):
        return False
    if re.search(_PAGE_TEXT, value.before) or re.search(_NO_VALUE, value.value):
        return False
    if re.search(_LOOKED_UP, value.before):
        return False
    if not (value.is_quoted or _is_assigned(file, value) or _is_argument(file, value)):
        return False
    if any(re.search(_HOLDS_EXAMPLES, line) for line in _openers(file, value.span.line)):
        return False
    return not re.search(_SHOWN_OR_REJECTED, f"{_opener(file, value.span.line)} {value.before}")


def _is_assigned(file: Facts, value: Placeholder) -> bool:
    """Whether an unquoted placeholder is a setting's value, and not a name or a word in a text."""
    is_name = bool(file.language.statements) and value.context is Context.CODE
    if is_name and not re.match(
        r"<?YOUR_|.*[-/]|changeme$|[A-Z_]+_HERE$|(?:CHANGE|REPLACE)_?ME$", value.value
    ):
        return False
    # A constant that is named so is defined, or imported, near the top.
    if is_name and file.source.find(value.value.encode(), 0, min(value.span.start, _HEAD)) >= 0:
        return False
    if re.match(r"\w+://YOUR[-_]", value.value) or re.search(r"\w: +\w+://$", value.before):
        return True
    setting = r"(?:[\w\]\"']\s?=\s?|\w:\s+|\w>|^\s*(?:ENV|ARG)\s+\w+\s+)(?:Bearer )?$"
    return bool(re.search(setting, value.before)) and not re.match(r"\(|\s*\w", value.after)


def _is_argument(file: Facts, value: Placeholder) -> bool:
    """Whether an unquoted placeholder is handed to a command."""
    is_script = file.language.family in ("bash", "powershell") and value.context is Context.CODE
    follows_option = re.search(_OPTION, value.before) and "YOUR_" in value.value
    is_step = re.match(_RUNS, value.before) or (follows_option and file.language.kind != "code")
    if not (is_script or is_step) or not value.before.strip():
        return False
    if re.search(_TAKES_NO_VALUE, value.before) or value.after.startswith(("=", "(")):
        return False
    return re.search(r"(?i)your[-_\w]|/YOUR/|_HERE$", value.value) is not None


def _opener(file: Facts, number: int) -> str:
    """The line that opens the list, table or call that a value stands in, if there is one."""
    return next(_openers(file, number), "")


def _openers(file: Facts, number: int) -> Iterator[str]:
    """That line and those that open what it stands in, as far out as a function or a class."""
    depth = indent_of(file.lines[number - 1])
    for line in reversed(file.lines[max(number - 1 - _LOOK_BACK, 0) : number - 1]):
        if line.strip() and indent_of(line) < depth:
            if re.search(r"\)[^()]*[:{]\s*$|\bclass\b", line):
                return
            depth = indent_of(line)
            yield line[:200]


@rule(
    id="sample-data",
    category=Category.FAKE_DATA,
    tier=Tier.SIGNAL,
    requires=(Literal,),
    roles=frozenset({Role.SOURCE}),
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
    if not lines or re.search(rf"{_TO_FILL_IN}|mock|fake|seed|demo|bench|preview", file.path):
        return
    for start, end in lines:
        match = re.compile(_SAMPLE).search(lowered, start, end)
        literal = match and literal_at(file, match.start())
        if not match or not literal or literal.span.line != literal.span.end_line:
            continue
        around = f"{_opener(file, literal.span.line)} {lowered[start : match.start()].decode()}"
        if not re.search(rf"{_SHOWN_OR_REJECTED}|e\.g", around):
            message = f"{quote(literal.text)} looks like sample data."
            yield Hit(literal.span, message, Context.STRING)
