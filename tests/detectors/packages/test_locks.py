import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectors import limits
from detectors.files.paths import PathKind, is_kind
from detectors.packages.locks.formats import FORMATS, read
from detectors.packages.locks.records import Want
from tests.detectors.packages.lock_files import HOST, TOOLS, lock

NAMES = st.from_regex(r"k[a-z0-9]{1,6}(-[a-z0-9]{1,4})?", fullmatch=True)
VERSIONS = st.tuples(*[st.integers(0, 300)] * 3).map(lambda parts: ".".join(map(str, parts)))
PACKAGES = st.dictionaries(NAMES, VERSIONS, min_size=1, max_size=4)
KEYS = st.sampled_from(
    [
        "packages", "dependencies", "importers", "version", "name", "resolved", "integrity",
        "resolution", "specifier", "overrides", "catalogs", "peerDependencies", "workspaces",
        "node_modules/a", "hashes", "dist", "url", "reference", "default", "_meta", "",
    ]
)  # fmt: skip
DOCUMENTS = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | KEYS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=10,
)
SPLICES = st.text(max_size=4) | st.sampled_from(
    ["\n", "  ", '"', "{}", "[]", "null", "1", "true", "@", ":", "&a ", "*a", "\n=======\n"]
)


def parsed(files):
    ((path, text),) = files.items()
    return read(path, text)


def assert_sound(found):
    """Rules use these as text and as keys, outside the process that can be killed."""
    assert not (found.problem and (found.entries or found.members))
    for entry in found.entries:
        hashed = (part for pair in entry.hashes for part in pair)
        parts = (entry.name, entry.version, *entry.origins, *entry.peers, *hashed)
        assert all(isinstance(part, str) for part in parts)
    for want in (*found.limits, *(w for member in found.members for w in member.wants or ())):
        assert all(isinstance(part, str | None) for part in want)


@given(st.sampled_from(TOOLS), PACKAGES)
def test_what_a_tool_writes_is_read_back(tool, packages):
    entries = [each for each in parsed(lock(tool, packages)).entries if each.name != "app"]
    assert {each.name: each.version for each in entries} == packages
    assert {each.origins for each in entries} == {(HOST,)}
    assert all(digest.endswith("aaaa") for each in entries for _, digest in each.hashes)
    assert all(each.hashes for each in entries)


@given(st.sampled_from(TOOLS), st.integers(0, 10**4), st.integers(0, 30), SPLICES)
def test_a_damaged_lock_is_read_or_refused(tool, place, length, splice):
    ((path, text),) = lock(tool, {"kit": "1.2.3", "left-pad": "0.1.0"}).items()
    start = place % len(text)
    assert_sound(read(path, text[:start] + splice + text[start + length :]))


@given(st.sampled_from(list(FORMATS)), DOCUMENTS.map(json.dumps) | st.text(max_size=40))
def test_a_document_of_any_shape_is_read_or_refused(path, text):
    assert_sound(read(path, text))


@pytest.mark.parametrize("path", FORMATS)
def test_each_format_is_a_lock_file_with_the_larger_limit(path):
    assert is_kind(path, PathKind.LOCK_FILE)
    assert limits.file_bytes(path) == limits.BULKY_BYTES


@pytest.mark.parametrize("tool", TOOLS)
def test_a_conflict_is_refused_without_quoting_the_file(tool):
    ((path, text),) = lock(tool, {"kit": "1.2.3"}).items()
    problem = read(path, f"<<<<<<< secret\n{text}=======\n{text}>>>>>>> theirs\n").problem
    assert problem and "secret" not in problem


@pytest.mark.parametrize("path", ["package-lock.json", "pnpm-lock.yaml", "uv.lock"])
def test_deep_nesting_is_refused(path):
    start = "a = " if path == "uv.lock" else '{"a": '
    assert read(path, start + "[" * 100_000).problem


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("go.sum", "a.dev/b v1.0.0 h1:x=\n", ("a.dev/b", "v1.0.0")),
        ("gradle.lockfile", "# a:b:c\norg.kit:core:1.2=compile\nempty=\n", ("org.kit:core", "1.2")),
        ("requirements.lock", "attrs==24.1.0\n    # via app\n", ("attrs", "24.1.0")),
        ("pylock.toml", '[[packages]]\nname = "attrs"\nversion = "24.1"\n', ("attrs", "24.1")),
        ("packages.lock.json", '{"dependencies": {"n": {"K": {"resolved": "1"}}}}', ("K", "1")),
        ("pnpm-lock.yaml", "packages:\n  /@a/b/1.0.0_react@18.0.0: {}\n", ("@a/b", "1.0.0")),
        ("pnpm-lock.yaml", "packages:\n  /@a/b@1.0.0(react@18.0.0): {}\n", ("@a/b", "1.0.0")),
        ("yarn.lock", '"old@npm:@a/b@^1", "c@npm:@a/b@1":\n  version "1.0.0"\n', ("@a/b", "1.0.0")),
        ("pnpm-lock.yaml", f"packages:\n  /a@1.0.0{'(b@1.0.0)' * 200}: {{}}\n", ("a", "1.0.0")),
        ("Gemfile.lock", "GEM\n  specs:\n    ffi (1.17.0-x86_64-linux)\n", ("ffi", "1.17.0")),
    ],
)
def test_names_and_versions_in_other_layouts(path, text, expected):
    assert [each[:2] for each in read(path, text).entries] == [expected]


def test_uv_records_extras_and_groups():
    text = (
        '[[package]]\nname = "app"\nsource = { virtual = "." }\n[package.metadata]\n'
        'requires-dist = [{ name = "rich", marker = "extra == \'Cli\'", specifier = ">=13" }]\n'
        'requires-dev = { dev = [{ name = "kit", git = "https://example.com/kit" }] }\n'
    )
    (member,) = read("uv.lock", text).members
    assert member.wants == (Want("rich", ">=13", "extra:cli"), Want("kit", None, "group:dev"))
