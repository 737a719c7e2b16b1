import dataclasses

import pytest

from detectors.facts import Facts
from detectors.facts.statements import StatementKind
from detectors.languages import language_of, languages
from detectors.syntax.parse import Syntax, grammar_of, query_of

VOCABULARY = {
    *("comment", "docstring", "string", "decorator", "branch", "label", "cleanup", "inline_test"),
    *("class", "class.name", "function", "handler", "mapping", "switch"),
    *(f"function.{part}" for part in ("name", "owner", "parameters", "body")),
    *(f"handler.{part}" for part in ("type", "name", "pattern", "filter", "body", "guarded")),
    *("handler.inline", "handler.check", "handler.callee", "test", "test.body"),
}
PARSED = {name: language for name, language in languages().items() if language.grammar}


@pytest.mark.parametrize("language", PARSED.values(), ids=PARSED)
def test_a_query_compiles_and_uses_only_known_captures(language):
    query = query_of(language)
    names = {query.capture_name(index) for index in range(query.capture_count)}
    assert {name for name in names if not name.startswith("_")} == language.captures
    assert {"comment", "string"} <= language.captures <= VOCABULARY
    assert language.kind != "code" or {"function", "branch"} <= language.captures


@pytest.mark.parametrize("family", sorted({language.family for language in PARSED.values()}))
def test_a_table_names_only_real_node_kinds(family):
    kin = [language for language in PARSED.values() if language.family == family]
    table = dataclasses.asdict(kin[0].kinds)
    del table["broad_errors"]
    lists = [*table["statements"].values(), *(v for v in table.values() if type(v) is frozenset)]
    for name in (name for names in lists for name in names):
        assert any(grammar_of(language).id_for_node_kind(name, True) for language in kin), name
    assert {*table["statements"], *table["words"]} <= set(StatementKind)


@pytest.mark.parametrize("key", ["extensions", "filenames", "interpreters"])
def test_no_two_languages_claim_the_same_files(key):
    claims = [claim for language in languages().values() for claim in getattr(language, key)]
    assert len(claims) == len(set(claims))


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("src/A.PY", "", "python"),
        ("Gemfile", "", "ruby"),
        ("a.h", "int f(void);\n", "c"),
        ("a.h", "#pragma once\nnamespace a {\n}\n", "cpp"),
        ("a.h", "#import <Cocoa/Cocoa.h>\n@interface A : NSObject\n@end\n", "objc"),
        ("de.ts", '<?xml version="1.0"?>', "xml"),
        ("CMakeLists.txt", "", "cmake"),
        ("requirements-dev.txt", "", "requirements"),
        ("dev-requirements.in", "", "requirements"),
        ("notes.txt", "", "prose"),
        ("Dockerfile.dev", "", "dockerfile"),
        ("dockerfile.go", "", "go"),
        (".env.production", "", "dotenv"),
        ("bin/run", "#!/bin/sh\n", "bash"),
        ("bin/run", "#! /usr/local/bin/python3.11 -u\n", "python"),
        ("bin/run", "#!/usr/bin/env -S NODE_ENV=test node --flag\n", "javascript"),
        ("bin/run", "#!/usr/bin/env -S uv run --script\n", "python"),
        ("bin/run", "#!/usr/bin/awk -f\n", "text"),
        ("a.rb", "#!/bin/sh\n", "ruby"),
    ],
)
def test_recognition(path, text, name):
    assert language_of(path, text).name == name


def test_only_a_components_scripts_are_parsed_and_they_keep_their_places():
    text = (
        "<!-- <script>old(</script> -->\n<p>é {{ a }}</p>\n"
        '<script type="application/ld+json">{"a": 1}</script>\n'
        '<script setup lang="ts" generic="T extends Map<K, V>">'
        "\nlet a = <T>b; // Note.\n</script>\n"
    )
    file = Facts("A.vue", text)
    [comment] = file.syntax.nodes("comment")
    assert not file.broken
    assert file.source[comment.start_byte : comment.end_byte] == b"// Note."
    assert file.syntax.source.split() == b"let a = <T>b; // Note.".split()


def test_a_component_can_ask_for_jsx():
    assert not Facts("A.vue", '<script lang="tsx">\nlet a = <p>b</p>;\n</script>\n').broken


@pytest.mark.parametrize("language", PARSED.values(), ids=PARSED)
def test_every_way_to_write_a_comment_is_captured(language):
    closers = dict(language.block_comments)
    for opener in (*language.line_comments, *closers, *language.doc_prefixes):
        closer = next((end for start, end in closers.items() if opener.startswith(start)), "")
        comment = f"{opener} Note.\n{closer}".strip()
        lead = "<?php\n" if language.name == "php" else ""
        syntax = Syntax(language, f"{lead}{comment}\n".encode())
        assert [syntax.text(node).strip() for node in syntax.nodes("comment")] == [comment]
