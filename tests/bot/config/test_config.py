import json
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from bot import config
from bot.config.schema import CustomRuleKeys, FileKeys
from detectors.model import Config, Context, CustomRule, Severity, Tier, Unknown, Vector

DOCS = Path(__file__).parents[3] / "docs"
FULL = """\
exclude: [old/**, "*.snap"]
fail_on: high
profile: strict
rules:
  chat-reply: off
  tool-credit: low
  no-print: critical
max_annotations: 10
custom_rules:
  - id: no-print
    regex: '\\bprint\\('
    question: Should this go to the café's log?
    severity: low
    vector: supply-chain
    tier: signal
    language: python
    paths: src/
    contexts: [code]
private_packages: ["@acme/*"]
package_lookups: no
skip_authors: ["dependabot[bot]"]
title_pattern: '^(feat|fix): '
suggestions: on
"""
EXPECTED = Config(
    exclude=("old/**", "*.snap"),
    fail_on=Severity.HIGH,
    strict=True,
    rules_off=frozenset({"chat-reply"}),
    severities={"tool-credit": Severity.LOW, "no-print": Severity.CRITICAL},
    max_annotations=10,
    custom_rules=(
        CustomRule(
            "no-print",
            "Should this go to the café's log?",
            Severity.LOW,
            Vector.SUPPLY_CHAIN,
            Tier.SIGNAL,
            regex=r"\bprint\(",
            languages=("python",),
            paths=("src/",),
            contexts=(Context.CODE,),
        ),
    ),
    private_packages=("@acme/*",),
    package_lookups=False,
    skip_authors=("dependabot[bot]",),
    title_pattern="^(feat|fix): ",
    suggestions=True,
)
RULE = "custom_rules:\n  - id: mine\n    question: Why?\n"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 9))


def load(*texts):
    files = [text.encode() if isinstance(text, str) else text for text in texts]
    return config.load([(f"file{number}", data) for number, data in enumerate(files, 1)])


def shouted(text):
    for value in ("high", "strict", "off", "low", "supply-chain", "signal", "python", "on\n"):
        text = text.replace(f": {value}", f": {value.upper()}")
    return text


@pytest.mark.parametrize(
    "content",
    [
        FULL,
        FULL.replace("\n", "\r\n"),
        FULL.replace("\n", "\r"),
        FULL.encode("utf-8-sig"),
        FULL.replace("\n", "\r\n").encode("utf-16"),
        FULL.encode("latin-1"),
        shouted(FULL),
        f"---\n{FULL}...\n",
        json.dumps(yaml.safe_load(FULL)),
    ],
    ids=["plain", "crlf", "cr", "bom", "utf-16", "latin-1", "upper", "markers", "json"],
)
def test_every_key_is_read_however_the_file_was_saved(content):
    assert load(content) == config.Loaded(EXPECTED)


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "---\n", "exclude:\nrules:\n  # a: off\n"])
def test_an_empty_file_or_key_sets_nothing(text):
    assert load(text) == config.Loaded(Config())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fail_on: off", Config()),
        ("fail_on: Never", Config()),
        ("private_packages: [no, on, 1.10]", Config(private_packages=("no", "on", "1.10"))),
        ("skip_authors: '@Mona'", Config(skip_authors=("mona",))),
        ("rules: {Chat-Reply: false}", Config(rules_off=frozenset({"chat-reply"}))),
        ("rules: {chat-reply: {enabled: no}}", Config(rules_off=frozenset({"chat-reply"}))),
        ("rules: {chat-reply: {severity: Low}}", Config(severities={"chat-reply": Severity.LOW})),
    ],
)
def test_natural_spellings_are_understood(text, expected):
    assert load(text) == config.Loaded(expected)


def test_custom_rules_can_share_keys_through_an_anchor():
    text = "custom_rules:\n- &a {id: a, phrase: x, question: Why}\n- {<<: *a, id: b}"
    rules = load(text).config.custom_rules
    assert [(rule.id, rule.phrase) for rule in rules] == [("a", "x"), ("b", "x")]


def test_a_repository_merges_over_its_owner_key_by_key():
    owner = (
        "exclude: [a]\nfail_on: low\nprofile: strict\nrules: {chat-reply: off, tool-credit: off}"
    )
    repository = "exclude: [b]\nfail_on: never\nrules: {chat-reply: on}"
    merged = Config(exclude=("b",), strict=True, rules_off=frozenset({"tool-credit"}))
    assert load(owner, repository) == config.Loaded(merged)


def test_a_repository_can_switch_off_its_owners_custom_rule():
    assert load(f"{RULE}    phrase: x", "rules: {mine: off}").config.rules_off == {"mine"}


def test_a_bad_value_leaves_the_other_keys_and_the_other_file():
    loaded = load("exclude: [a]", "profile: strict\nfail_on: sometimes")
    assert loaded.config == Config(exclude=("a",), strict=True)
    assert loaded.problems == (
        "file2, line 2: `fail_on`: must be `never`, `low`, `medium`, `high` or `critical`, "
        "not `sometimes`",
    )


MINE = CustomRule("mine", "Why?", phrase="x")


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("max_annotation: 5", {}),
        ("title_pattern: '('", {}),
        ("exclude: 'a\\'", {}),
        ("exclude: [a, {b: c}, “d”, !e , f]", {"exclude": ("a", "f")}),
        ("rules: {nope: off, tool-credit: loud, chat-reply: off}", {"rules_off": {"chat-reply"}}),
        ("profile: strict\nprofile: default", {"strict": True}),
        (f"{RULE}    phrase: x\n    severty: high", {"custom_rules": (MINE,)}),
        (f"{RULE}    phrase: x\n  - {{id: b, question: c, regex: (}}", {"custom_rules": (MINE,)}),
        ("custom_rules: [3, {id: mine, question: 'Why?', phrase: x}]", {"custom_rules": (MINE,)}),
    ],
)
def test_only_what_is_bad_is_left_out(text, kept):
    loaded = load(f"fail_on: high\n{text}")
    assert loaded.config == Config(fail_on=Severity.HIGH, **kept)
    assert loaded.problems and loaded.gate_problem is None


@pytest.mark.parametrize(
    "text",
    [
        "fail_on: high\nrules:\n\tchat-reply: off",
        "fail_on: sometimes",
        "fail_on: “high”",
        "fail_on: [high]",
        "fail_on:high",
        "fail-on: high",
        "failOn: high",
        "fail_on: never\nfail_on: high",
        "rules:\n  chat-reply: off\n  fail_on: high",
        "hunkwise:\n  fail_on: high",
        "exclude:\n  - a\n  - fail_on: high",
        Unknown("GitHub answered 502"),
    ],
)
def test_a_doubt_about_fail_on_stands_until_a_later_file_sets_it(text):
    assert load(text).gate_problem.startswith("file1")
    assert load("fail_on: low", text).gate_problem.startswith("file2")
    assert load(text, "profile: strict").gate_problem.startswith("file1")
    assert load(text, "fail_on: never").gate_problem is None


@pytest.mark.parametrize("text", ["private_package: [a]", "package_lookups: nope", "a:\n\tb"])
def test_no_name_is_looked_up_while_the_private_ones_are_in_doubt(text):
    assert load("package_lookups: true", text).config.package_lookups is False


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("\nexclud: [a]", "line 2: `exclud`: unknown key; did you mean `exclude`?"),
        ("Fail-On:", "`Fail-On`: unknown key; did you mean `fail_on`?"),
        ("zzz: 1", "unknown key; use `exclude`, `fail_on`"),
        ("fail_on: hihg", "did you mean `high`?"),
        ("rules:\n  chat-repyl: off", "line 2: `rules.chat-repyl`: unknown rule; did you mean `ch"),
        ("rules: {AI Response Leakage: off}", "a category; name its rules: `chat-reply`"),
        ("rules: [chat-reply]", "`rules`: must be keys with values"),
        ("max_annotations: -1", "must not be negative"),
        ("max_annotations: lots", "must be a whole number"),
        ("exclude:\n  - a\n  - {b: c}", "line 3: `exclude[1]`: must be text"),
        ("exclude: ['a\\']", "is not a gitignore-style pattern"),
        ("exclude:\n  - *.py", "put quotes around a value that starts with `*`"),
        ("exclude:\n  - !keep.py", "line 2: `exclude[0]`: put quotes around a value that"),
        ("private_packages: [@acme/x]", "put quotes around a value that starts with `@`"),
        ("rules:\n\tchat-reply: off", "indent with spaces, not tabs"),
        ('title_pattern: "\\d+"', "use single quotes"),
        ("title_pattern: '('", "`title_pattern`: not a regular expression"),
        ("profile: 'strict\n\n\n", "line 1: not valid YAML"),
        ("fail_on: low\nfail_on: high", "line 2: `fail_on`: already set on line 1"),
        ("\nexclude: [“*.snap”]", "line 2: `exclude[0]`: curly quotes"),
        ("exclude: a\nfail_on:\xa0low\nprofile: strict", "line 2 has a no-break space"),
        ("- exclude", "the file must be keys with values"),
        (RULE, "line 2: `custom_rules[0]`: needs exactly one of"),
        ("custom_rules: [{id: a, phrase: b}]", "`custom_rules[0].question`: is required"),
        (f"{RULE}    phrse: x", "line 4: `custom_rules[0].phrse`: unknown key; did you mean `phr"),
        (f"{RULE}    pattern: '['", "line 4: `custom_rules[0].pattern`: not a regular expression"),
        (f"{RULE}    regex: a\n    pattern: b", "sets `regex` a second time"),
        (f"{RULE}    query: (nope) @a\n    language: python", "not a Python query"),
        (f"{RULE}    phrase: a\n    language: pyton", "line 5: `custom_rules[0].language`: unkn"),
        (RULE.replace("mine", "chat-reply") + "    phrase: a", "another rule is called"),
        (RULE.replace("mine", "<b>") + "    phrase: a", "letters, digits and hyphens"),
        ("a: !!python/object/apply:os.getpid []", "`a`: unknown key"),
        ("a: \x07", "control character"),
        ('a: "\\UFFFFFFFF"', "out of range"),
        (b"\x89PNG\0\1\2", "the file is not text"),
        ("a: &a [*a]", "an alias refers to itself"),
        ("a: &a {<<: *a}", "an alias refers to itself"),
        pytest.param(BOMB, "counting aliases", id="aliases"),
        pytest.param(f"a: &a {'x' * 60_000}\nb: *a", "aliases expand", id="long alias"),
        pytest.param("- " * 5000, "nested too deeply", id="deep"),
        pytest.param("#" * 100_001, "larger than the limit", id="large"),
    ],
)
def test_a_problem_is_named_with_its_key_and_line(text, problem):
    loaded = load(text)
    assert [problem in found for found in loaded.problems] == [True], loaded.problems


WORDS = [*FileKeys.spellings(), *CustomRuleKeys.spellings(), "chat-reply", "enabled", "<<"]
scalars = st.sampled_from([*WORDS, "high", "off", "python", "(", "[", "\\", "", "\ud800", None, -1])
trees = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(scalars, inner, max_size=4),
    max_leaves=12,
)
pieces = st.sampled_from([*"-:[]{},&*!|>'\"%@#?\\\n\t\0 ", "&a ", "*a", "<<: ", "---", "\u2028"])


@st.composite
def damaged(draw):
    start = draw(st.integers(0, len(FULL)))
    end = start + draw(st.integers(0, 12))
    return FULL[:start] + "".join(draw(st.lists(pieces, max_size=4))) + FULL[end:]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(damaged() | st.dictionaries(scalars, trees, max_size=3).map(json.dumps) | st.binary())
def test_any_file_either_applies_or_is_named(content):
    loaded = load(content)
    assert not loaded.unread or loaded.gate_problem
    assert all(problem.startswith("file1, line ") for problem in loaded.problems)


def test_the_published_schema_is_fresh():
    published = json.loads((DOCS / "hunkwise.schema.json").read_text("utf-8"))
    assert published == config.json_schema(), "hunkwise config schema > docs/hunkwise.schema.json"


def test_the_schema_agrees_with_the_loader():
    jsonschema.Draft202012Validator.check_schema(config.json_schema())
    validator = jsonschema.Draft202012Validator(config.json_schema())
    for good in (
        FULL,
        shouted(FULL),
        "exclude:",
        "custom_rules: [{name: a, in: code, phrase: b, question: c}]",
    ):
        assert not load(good).problems
        validator.validate(yaml.safe_load(good))
    for bad in ("exclud: []", "fail_on: sometimes", "max_annotations: -1", "rules: {a: b}", RULE):
        assert not validator.is_valid(yaml.safe_load(bad)), bad


def test_the_manual_covers_every_key_with_examples_that_load():
    manual = (DOCS / "configuration.md").read_text("utf-8")
    assert all(f"`{key}`" in manual for key in FileKeys.model_fields | CustomRuleKeys.model_fields)
    examples = [block.partition("```")[0] for block in manual.split("```yaml\n")[1:]]
    assert examples
    assert [load(example).problems for example in examples] == [()] * len(examples)
