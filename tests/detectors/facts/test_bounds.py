import pytest

from detectors.facts import Facts
from detectors.facts.bounds import refusal


def indented(line, levels):
    return "".join(f"{' ' * level}{line}\n" for level in range(levels))


REFUSED = {
    "dashes.yaml": ("- " * 254 + "a\n", "nested"),
    "keys.yaml": (indented("a:", 300), "nested"),
    "indents.py": (indented("if a:", 511) + " " * 511 + "pass\n", "nested"),
    "brackets.js": ("f(\n" * 300 + ")\n" * 300, "nested"),
    "unclosed.js": ("(\n" * 50_000, "nested"),
    "keywords.rb": ("begin\n" * 3_000 + "end\n" * 3_000, "nested"),
    "comments.py": ("a = 1\n" + "# note\n" * 6_000, "comment lines"),
}
ACCEPTED = {
    "ruler.yaml": "a: |\n  " + "-" * 300 + "\n",
    "aligned.py": "a = [\n" + " " * 300 + "1]\n",
    "intervals.js": "f('[0, 1[');\n" * 300,
    "chain.js": "a = 1" + "\n + 1" * 500,
    "comments.py": ("# note\n" * 100 + "a = 1\n") * 100,
    "line.go": "// " + "a" * 50_000,
    "notes.txt": "(" * 30_000,
}


@pytest.mark.parametrize("path", REFUSED)
def test_a_file_past_a_limit_is_refused(path):
    text, reason = REFUSED[path]
    assert reason in refusal(Facts(path, text))


@pytest.mark.parametrize("path", ACCEPTED)
def test_a_file_that_only_looks_deep_is_accepted(path):
    assert refusal(Facts(path, ACCEPTED[path])) is None


def test_a_last_line_without_a_newline_does_not_hang_the_parser():
    assert Facts("A.kt", "val x = 1\n@Foo").syntax.root.named_child_count
