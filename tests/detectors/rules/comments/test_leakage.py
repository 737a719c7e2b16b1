import pytest

from detectors.model import Category, Fix
from tests.support import asked, places, prompts, scan_change

REPLY = "Sure! Here's the complete code you requested:"
COMMENTS = {
    "# {}": "a.py a.rb a.sh a.yml a.toml a.tf .env a.ini Dockerfile Makefile a.ps1 a.unknown",
    "// {}": "a.js a.ts a.tsx a.go a.rs A.java A.kt A.cs a.c a.cpp A.swift A.scala a.dart",
    "/* {} */": "a.js a.css a.c a.sql a.scss",
    "/** {} */": "a.ts A.java",
    "/// {}": "a.rs A.cs",
    "-- {}": "a.lua a.sql a.hs",
    "--[[ {} ]]": "a.lua",
    "<!-- {} -->": "a.html a.xml a.vue a.svelte README.md",
    "<?php // {}": "a.php",
    '"""{}"""': "a.py",
}
PROGRAMS = {
    "a.py": "limit = 3",
    "a.js": "let limit = 3;",
    "a.ts": "let limit = 3;",
    "a.go": "package a",
    "a.rs": "fn a() {}",
    "A.java": "class A {}",
    "A.kt": "val a = 3",
    "A.cs": "class A {}",
    "a.c": "int a;",
    "a.rb": "a = 3",
    "a.sh": "a=3",
    "a.lua": "local a = 3",
    "a.yml": "a: 3",
    "a.json": "{}",
    "a.sql": "SELECT 1;",
    "Dockerfile": "FROM scratch",
}


def leaks(path, text):
    found = places(scan_change({path: text}), category=Category.AI_RESPONSE_LEAKAGE)
    return [int(place.rpartition(":")[2]) for place in found]


@pytest.mark.parametrize(
    ("path", "form"), [(path, form) for form, paths in COMMENTS.items() for path in paths.split()]
)
def test_every_form_of_comment_is_read(path, form):
    assert leaks(path, form.format(REPLY) + "\n") == [1]
    assert leaks(path, form.format("Here is why the order matters.") + "\n") == []


@pytest.mark.parametrize(("path", "code"), PROGRAMS.items())
def test_bare_chat_and_fences(path, code):
    assert leaks(path, f"Here's the updated code:\n\n{code}\n") == [1]
    assert leaks(path, f"{code}\n\nI hope this helps!\n") == [3]
    assert leaks(path, f"```text\n{code}\n```\n") == [1]
    assert leaks(path, f"{code}\n```\n") == [2]


def test_a_wrapped_sentence_is_reported_where_it_starts():
    text = (
        "/*\n * Parses a header.\n *\n * Keys are folded. Let me\n * know if you need more.\n */\n"
    )
    assert leaks("a.c", text) == [4]


def test_a_reply_of_several_lines_is_one_finding_that_can_be_deleted():
    text = "# You're absolutely right!\n# I've updated the function.\n# Rows start at 1.\nrow = 1\n"
    [finding] = prompts(scan_change({"a.py": text}))
    assert (finding.line, finding.end_line, finding.fix) == (1, 2, Fix(1, 2))


@pytest.mark.parametrize(
    "text",
    [
        "row = 1  # I hope this helps!\n",
        "# Rows start at 1. I hope this helps!\n",
        'def a():\n    """I hope this helps!"""\n',
    ],
)
def test_no_fix_where_deleting_the_line_would_lose_something(text):
    [finding] = prompts(scan_change({"a.py": text}))
    assert finding.fix is None


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", f'PROMPT = """\n{REPLY}\n```python\nrun()\n```\n"""\n'),
        ("a.js", f"const prompt = `\n{REPLY}\n`;\n"),
        ("a.sh", f"cat <<'EOF'\n{REPLY}\n```sh\nrun\n```\nEOF\n"),
        ("a.rb", f"text = <<~EOF\n{REPLY}\n```\nEOF\n"),
        ("a.yml", f"reply: |\n  {REPLY}\n  ```\n  run\n  ```\n"),
        ("a.py", 'OPENERS = [\n    r"^hope",  # I hope this helps\n]\n'),
        ("a.py", f'def ask():\n    """Ask.\n\n    >>> ask()\n    {REPLY}\n    """\n'),
        ("a.vue", "<!--\n```ts\nrun()\n```\n-->\n<template></template>\n"),
        ("tests/fixtures/a.py", f"# {REPLY}\n"),
        ("README.md", f"```\n{REPLY}\n```\n"),
        ("README.md", f"> {REPLY}\n"),
        ("README.md", f"**User:** Sort this.\n\n**Assistant:**\n\n{REPLY}\n"),
        ("README.md", "Let me know if you have questions, or open an issue.\n"),
        ("prompts/reply.txt", f"{REPLY}\n"),
    ],
)
def test_chat_that_is_quoted_or_is_data_gets_nothing(path, text):
    assert leaks(path, text) == []


@pytest.mark.parametrize(
    "piece", ["'a ", '"', "a: ", "... ", "` ", "<!--\n", "your ", "I have ", " "]
)
@pytest.mark.parametrize("path", ["a.md", "a.xml", "a.ini"])
def test_repetitive_text_is_read_to_its_end(path, piece):
    text = "# I hope this helps\n" + f"# {piece * 30}\n" * 500
    assert scan_change({path: text}).analysis.files_scanned == 1


def test_a_go_field_comment_may_instruct_its_user():
    comment = "Ports is what to listen on. Change it as you wish."
    field = f"package a\n\ntype Config struct {{\n\t// {comment}\n\tPorts []int\n}}\n"
    assert asked({"a.go": field}) == []
    assert asked({"a.go": field.replace("Ports []", "Hosts []")}) == ["filler-phrase"]
