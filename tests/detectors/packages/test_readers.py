import os
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detectors.files.text import decode
from detectors.packages.readers import read
from detectors.packages.records import Supply

SAMPLES = tomllib.loads((Path(__file__).parent / "samples.toml").read_text("utf-8"))
SETTINGS_FILES = {
    ".npmrc": "@acme:registry=https://npm.example.com\n",
    ".yarnrc.yml": "npmScopes:\n  acme:\n    npmRegistryServer: https://npm.example.com\n",
    "bunfig.toml": '[install.scopes]\nacme = "https://npm.example.com"\n',
    ".mvn/settings.xml": "<settings><mirrors><mirror><id>a</id></mirror></mirrors></settings>",
    "pdm.toml": '[pypi]\nurl = "https://index.example.com/simple"\n',
    "uv.toml": '[[index]]\nurl = "https://index.example.com/simple"\n',
    "pip.conf": "[global]\nindex-url = https://index.example.com/simple\n",
    ".cargo/config.toml": '[source.crates-io]\nreplace-with = "work"\n',
    "NuGet.config": '<c><packageSources><add value="https://example.com" /></packageSources></c>',
}
TEXTS = {path: sample["text"] for path, sample in SAMPLES.items()} | SETTINGS_FILES
#: Raise it for a longer fuzz.
EXAMPLES = int(os.environ.get("HUNKWISE_FUZZ_EXAMPLES", "25"))
seeded = settings(derandomize=True, deadline=None, max_examples=EXAMPLES, database=None)

PIECES = [*"\n\r\t \"'[]{}()<>=,.:;@#&*\\/-$", "1", "true", "[]", "{}", '""', "\u2028", "\\ud800"]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(PIECES) | st.text(max_size=4)),
    max_size=4,
)
NAMES = st.lists(
    st.from_regex(r"k[a-z]{1,6}(-[a-z]{1,4})?", fullmatch=True), unique=True, max_size=6
)
#: A file's start, one entry, and its end.
SHAPES = {
    "requirements.txt": ("", "{}==1.2.3", ""),
    "pyproject.toml": ("[project]\ndependencies = [", '"{}==1.2.3",', "]"),
    "Pipfile": ("[packages]", '{} = "==1.2.3"', ""),
    "setup.cfg": ("[options]\ninstall_requires =", "  {}==1.2.3", ""),
    "setup.py": ("import setuptools\nsetuptools.setup(install_requires=[", '"{}==1.2.3",', "])"),
    "environment.yml": ("dependencies:\n- pip:", "  - {}==1.2.3", ""),
    "package.json": ('{"dependencies": {', '"{}": "1.2.3",', '"//": ""}}'),
    "go.mod": ("module m\nrequire (", "{} v1.2.3", ")"),
    "Cargo.toml": ("[dependencies]", '{} = "=1.2.3"', ""),
    "build.gradle.kts": ("dependencies {", 'api("g:{}:1.2.3")', "}"),
    "a.csproj": ("<Project>", '<PackageReference Include="{}" Version="1.2.3"/>', "</Project>"),
    "Gemfile": ("", 'gem "{}", "1.2.3"', ""),
    "pom.xml": (
        "<project>",
        "<dependency><groupId>g</groupId><artifactId>{}</artifactId>"
        "<version>1.2.3</version></dependency>",
        "</project>",
    ),
}


def described(manifest):
    return [
        " ".join(
            [str(each.line), each.name]
            + ([] if each.supply is Supply.REGISTRY else [each.supply.name.lower()])
            + ([f"={each.version}"] if each.version else [])
            + ([] if each.branch is None else [f"@{each.branch}"])
        )
        for each in sorted(manifest.dependencies, key=lambda each: each.line)
    ]


@pytest.mark.parametrize("path", SAMPLES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_sample_as_windows_saves_it(path, encoding):
    saved = SAMPLES[path]["text"].replace("\n", "\r\n").encode(encoding)
    assert described(read(path, decode(saved))) == SAMPLES[path]["declares"]


def test_a_lone_carriage_return_ends_an_entry_but_not_a_line():
    assert described(read("requirements.txt", "# a\rb\rc\nd")) == ["1 b", "1 c", "2 d"]


@pytest.mark.parametrize(
    ("address", "own_index"),
    [("https://example.org/simple", ()), ("https://pkg.example.org/simple", ("*",))],
)
def test_only_a_stock_source_is_public(address, own_index, monkeypatch):
    monkeypatch.setattr("detectors.packages.addresses.Ecosystem", ["example"])
    assert read("Pipfile", f'[[source]]\nurl = "{address}"\n').own_index == own_index


@pytest.mark.parametrize("path", SETTINGS_FILES)
def test_settings_name_an_index_of_their_own(path):
    assert read(path, SETTINGS_FILES[path]).own_index in (("*",), ("@acme/*",))


@pytest.mark.parametrize("path", SHAPES)
@seeded
@given(names=NAMES, spacing=st.integers(1, 3))
def test_what_is_written_is_read_back_on_its_line(path, names, spacing):
    start, entry, end = SHAPES[path]
    text = ("\n" * spacing).join([start, *map(entry.format, names), end])
    dependencies = read(path, text).dependencies
    assert [each.name.removeprefix("g:") for each in dependencies] == names
    for name, each in zip(names, dependencies, strict=True):
        assert text.split("\n")[each.line - 1] == entry.format(name)
        assert each.version.removeprefix("v") == "1.2.3"


@pytest.mark.parametrize("path", TEXTS)
@seeded
@given(edits=EDITS)
def test_a_damaged_manifest_is_read_or_refused(path, edits):
    text = TEXTS[path]
    for place, length, piece in edits:
        start = int(place * len(text))
        text = text[:start] + piece + text[start + length :]
    manifest = read(path, text)
    assert not (manifest.problem and manifest.dependencies)
    assert all(1 <= each.line <= text.count("\n") + 1 for each in manifest.dependencies)


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        ("package.json", '{"a":' * 50_000, "nested too deeply"),
        ("package.json", '{\n"dependencies": "zod"}', "line 2 should hold a table"),
        ("Cargo.toml", "[package]\nname =\n", "not valid TOML (line 2)"),
        ("environment.yml", "dependencies: &a [*a]", "nested too deeply"),
        ("pom.xml", '<!DOCTYPE p [<!ENTITY a "aa">]><p>&a;</p>', "entities"),
        ("setup.py", "import setuptools\nprint 'x'", "could not be parsed"),
        ("requirements.txt", "attrs\n<<<<<<< HEAD\n", "line 2 is not a requirement"),
        ("go.mod", "module m\nrequire (\n", "not closed"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_manifest_says_why(path, text, reason):
    assert reason in read(path, text).problem


def test_yaml_aliases_are_not_expanded():
    levels = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    manifest = read("environment.yml", f"a0: &a0 [x]\n{levels}dependencies: [numpy, *a60]\n")
    assert described(manifest) == ["62 numpy elsewhere"]
