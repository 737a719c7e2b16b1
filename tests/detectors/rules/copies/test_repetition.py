import textwrap

import pytest

from detectors.model import Tier
from tests.support import scan_change

PYTHON = """\
def parse_NAME(text):
    NAME = {}
    for line in text.splitlines():
        if not line.strip():
            continue
        key, _, value = line.partition("=")
        if not value:
            raise ValueError("bad line in NAME")
        NAME[key.strip()] = value.strip()
    return NAME
"""
BRACES = """\
    NAME = load(text);
    while (more(NAME)) {
        if (size(NAME) > limit(text, 3)) {
            trim(NAME, size(NAME) - 1);
        }
        emit(NAME, first(text) + last(text));
    }
    flush(NAME, text);
    return NAME;
"""
SOURCES = {
    "py": PYTHON,
    "ts": f"function parse_NAME(text) {{\n{BRACES}}}\n",
    "java": f"class A_NAME {{ int parse_NAME(int text) {{\n{BRACES}}} }}\n",
    "cs": f"class A_NAME {{ int parse_NAME(int text) {{\n{BRACES}}} }}\n",
    "c": f"int parse_NAME(int text) {{\n{BRACES}}}\n",
    "rs": f"fn parse_NAME(text: u8) -> u8 {{\n{BRACES}}}\n",
    "kt": f"fun parse_NAME(text: Int): Int {{\n{BRACES}}}\n",
    "swift": f"func parse_NAME(text: Int) -> Int {{\n{BRACES}}}\n",
    "scala": f"def parse_NAME(text: Int): Int = {{\n{BRACES}}}\n",
    "go": f"package a; func parse_NAME(text int) int {{\n{BRACES.replace('while', 'for')}}}\n",
}
USERS, GROUPS = PYTHON.replace("NAME", "users"), PYTHON.replace("NAME", "groups")


def repeats(head, base=None, **options):
    findings = scan_change(head, base, **options).analysis.findings
    return [f for f in findings if f.rule == "repeated-body" and f.tier is Tier.PROMPT]


@pytest.mark.parametrize("suffix", SOURCES)
def test_a_renamed_copy_names_its_original(suffix):
    users, groups = (SOURCES[suffix].replace("NAME", name) for name in ("users", "groups"))
    [finding] = repeats({f"app/groups.{suffix}": groups}, {f"app/users.{suffix}": users})
    assert (finding.path, finding.line) == (f"app/groups.{suffix}", 1)
    assert f"app/users.{suffix}:1" in finding.message


def test_two_new_copies_are_one_finding():
    assert len(repeats({"app/a/users.py": USERS, "app/b/groups.py": GROUPS})) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [("src/users.py", "addon/groups.py"), ("plugins/a/users.py", "plugins/b/groups.py")],
)
def test_files_that_ship_apart_cannot_share_a_function(one, other):
    manifests = {"plugins/a/pyproject.toml": "", "plugins/b/pyproject.toml": ""}
    findings = scan_change({one: USERS, other: GROUPS}, manifests).analysis.findings
    assert [(each.rule, each.tier) for each in findings] == [("repeated-body", Tier.SIGNAL)]


def test_one_class_for_each_backend_is_alike_on_purpose():
    one, other = ("class Store:\n" + textwrap.indent(text, "    ") for text in (USERS, GROUPS))
    assert repeats({"db/pg/store.py": one, "db/my/cache.py": other})
    assert not repeats({"db/pg/store.py": one, "db/my/store.py": other})


def test_copies_that_all_move_are_no_new_copies():
    old, new = USERS, USERS.replace("text.splitlines()", "text.strip().splitlines()")
    base = {"a.py": old, "b.py": old}
    assert not repeats({"c.py": new, "d.py": new}, base, delete=list(base))
    assert repeats({"c.py": new, "d.py": new, "e.py": new}, base, delete=list(base))


def test_comments_and_layout_do_not_hide_a_copy():
    text = GROUPS.replace("    for", "\n    # One pair to a line.\n    for").replace('"', "'")
    assert repeats({"groups.py": text}, {"users.py": USERS})


def test_moved_code_is_no_copy():
    base = {"app/users.py": USERS, "app/groups.py": GROUPS}
    assert not repeats({"app/teams.py": GROUPS}, base, delete=["app/groups.py"])


def test_moving_to_two_places_makes_one_copy():
    head = {"a.py": USERS, "b.py": GROUPS}
    assert len(repeats(head, {"users.py": USERS}, delete=["users.py"])) == 1


@pytest.mark.parametrize(
    "paths",
    [
        ("tests/test_a.py", "tests/test_b.py"),
        ("examples/a.py", "examples/b.py"),
        ("migrations/a.py", "migrations/b.py"),
        ("api/v1/users.py", "api/v2/users.py"),
    ],
)
def test_files_that_stand_alone_may_repeat(paths):
    assert not repeats(dict.fromkeys(paths, USERS))


def test_the_same_outline_with_other_calls_is_no_copy():
    other = GROUPS.replace("strip", "lower").replace("partition", "rpartition")
    assert not repeats({"groups.py": other}, {"users.py": USERS})


def test_the_same_steps_for_another_type_are_no_prompt():
    ints = SOURCES["go"].replace("NAME", "count")
    floats = SOURCES["go"].replace("NAME", "ratio").replace("text int", "text float64")
    assert not repeats({"ratio.go": floats}, {"count.go": ints})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(text):", '(text: str) -> dict[str, str]:\n    """Read the groups."""'),
        ("groups = {}", "groups: dict[str, str] = {}"),
        ("bad line in groups", "this group has no value"),
        ("    return groups", "    log.debug(groups)\n    return groups"),
        ("    groups = {}", "    text = text.lower()\n    groups = {}"),
    ],
)
def test_a_small_difference_does_not_hide_a_copy(old, new):
    assert repeats({"groups.py": GROUPS.replace(old, new)}, {"users.py": USERS})


def test_a_function_that_calls_itself_is_still_a_copy():
    recursive = PYTHON.replace("return NAME", "return NAME or parse_NAME(text[1:])")
    users, groups = (recursive.replace("NAME", name) for name in ("users", "groups"))
    assert repeats({"groups.py": groups}, {"users.py": users})


@pytest.mark.parametrize(("modifier", "expected"), [("private", 1), ("public", 0)])
def test_only_a_public_method_may_fill_in_an_interface(modifier, expected):
    method = SOURCES["java"].replace("int parse_NAME", f"{modifier} int parse")
    users, groups = (method.replace("NAME", name) for name in ("users", "groups"))
    assert len(repeats({"Groups.java": groups}, {"Users.java": users})) == expected


def test_a_type_renamed_with_its_function_does_not_hide_a_copy():
    text = SOURCES["java"].replace("parse_NAME(int", "parseTYPEs(TYPE").replace("NAME", "rows")
    users, groups = (text.replace("TYPE", name) for name in ("User", "Group"))
    assert repeats({"Groups.java": groups}, {"Users.java": users})


def test_a_type_that_only_one_name_mentions_does_not_hide_a_copy():
    text = SOURCES["java"].replace("int text", "String text").replace("A_NAME", "A")
    users, groups = (text.replace("parse_NAME", name) for name in ("readString", "load"))
    assert repeats({"Groups.java": groups}, {"Users.java": users})


def test_short_neighbours_with_other_literals_are_no_prompt():
    assert not repeats({"parse.py": USERS + GROUPS.replace('"="', '":"')})


def test_a_near_copy_that_is_only_moved_and_edited_is_not_new():
    edited = GROUPS.replace("    return", "    log.debug(groups)\n    return")
    base = {"users.py": USERS, "groups.py": GROUPS}
    assert not repeats({"teams.py": edited}, base, delete=["groups.py"])


def test_a_stray_backup_is_no_original():
    assert repeats({"users.back.py": USERS}, {"users.py": USERS})
    assert not repeats({"users.py": USERS}, {"users.back.py": USERS})


def test_adapters_for_two_versions_of_a_library_are_meant():
    second, third = (USERS.replace("parse_users", f"parseKit{n}Users") for n in (2, 3))
    assert not repeats({"Kit3Parser.py": third}, {"Kit2Parser.py": second})


def test_packages_that_are_built_apart_may_repeat_each_other():
    assert repeats({"a/src/groups.py": GROUPS, "a/src/users.py": USERS})
    assert not repeats({"a/src/groups.py": GROUPS, "b/src/users.py": USERS})


@pytest.mark.parametrize("suffix", SOURCES)
def test_an_original_is_found_anywhere_in_the_package(suffix):
    users, groups = (SOURCES[suffix].replace("NAME", name) for name in ("users", "groups"))
    head, base = {f"web/admin/groups.{suffix}": groups}, {f"core/io/users.{suffix}": users}
    [finding] = repeats(head, base | {"package.json": "{}"})
    assert f"core/io/users.{suffix}:1" in finding.message
    assert not repeats(head, base | {"package.json": "{}", "core/package.json": "{}"})


@pytest.mark.parametrize("name", ["end", "match", "new", "when"])
def test_a_variable_may_bear_a_keyword_of_another_language(name):
    assert repeats({"groups.py": GROUPS}, {"users.py": USERS.replace("key", name)})
