from hypothesis import given
from hypothesis import strategies as st

from detectors.facts import Facts
from detectors.references.reading import References

names = st.text("abcxyzé_", min_size=1, max_size=6)
targets = st.lists(names, min_size=1, max_size=3).map(lambda parts: "/".join(parts) + ".md")
#: Each form, with how many lines below its first the target stands.
FORMS = [
    ("[text]({})", 0),
    ("![picture](<{}> 'A title')", 0),
    ("Some `code\nover lines` and [text]({}#part)", 1),
    ("> - quoted\n>   [text]({}?raw=1)", 1),
    ("| a |\n|---|\n| b |\n| [text]({}) |", 3),
    ('<p>\n<img alt="x"\n src="{}">\n</p>', 2),
    ('A tag <a href="{}">inline</a>', 0),
    ("## [Heading]({})", 0),
]
NOT_LINKS = [
    "`[text]({})`",
    "```\n[text]({})\n```",
    "<!-- [text]({0}) <a href='{0}'> -->",
    "\\[text]({})",
    "[text](https://example.com/{})",
    "[unused]: {}",
    "[^1]: {}",
]
forms = st.sampled_from([*FORMS, *((form, None) for form in NOT_LINKS)])
MARKUP = [
    *("[", "](", ")", "a/b.md", "\n", "\n\n", "\r", "`", "```", "```sh\n", "```python\n", "<", ">"),
    *(
        "<![",
        "<a href=",
        '"',
        "    ",
        "|",
        "---\n",
        "\\",
        "$(",
        "cd ",
        "import a",
        ".. ",
        "::",
        "_",
    ),
    *(".. toctree::\n", ":doc:", "%00", "\0", "{/*", "\f", "f(a=", "$ "),
]


def read(text, path="README.md"):
    [references] = Facts(path, text).all(References)
    return references


def links(text, path="README.md"):
    return sorted((link.line, link.path) for link in read(text, path).links)


@given(st.lists(st.tuples(forms, targets), max_size=8))
def test_every_link_is_read_at_its_line_and_nothing_else_is(parts):
    text, expected = "", []
    for (form, offset), target in parts:
        if offset is not None:
            expected.append((text.count("\n") + 1 + offset, target))
        text += form.format(target) + "\n\n"
    assert links(text) == expected


@given(st.lists(st.sampled_from(MARKUP), max_size=30), st.sampled_from(["md", "mdx", "rst"]))
def test_any_text_gives_only_lines_of_the_page(pieces, extension):
    text = "".join(pieces)
    found = read(text, f"page.{extension}")
    for each in (*found.links, *found.paths, *found.names):
        assert 1 <= each.line <= text.count("\n") + 1


def test_a_reference_is_reported_where_it_is_defined():
    assert links("See [the guide][Guide].\n\n[guide]: my%20docs/a.md\n") == [(3, "my docs/a.md")]


def test_indented_text_is_code_except_under_an_admonition_or_a_component():
    assert links("Text\n\n    [a](a.md)\n") == []
    assert links("!!! note\n\n    [a](a.md)\n") == [(3, "a.md")]
    assert links("<Tab>\n    [a](a.md)\n</Tab>\n{/* [b](b.md) */}\n", "a.mdx") == [(2, "a.md")]


def test_addresses_and_templates_are_no_paths():
    targets = ["#top", "mailto:a@b.org", "a@b.org", "www.b.org", "b.io/x", "{{url}}", "@site/a.md"]
    assert links("\n".join(f"[a]({target})" for target in targets)) == []


def test_restructured_text():
    text = (
        "See `it <a.rst>`_, :doc:`Title <b>` and `a name <other_>`_.\n\n.. image:: c.png\n\n"
        ".. toctree::\n   :maxdepth: 2\n\n   d\n   self\n\n.. A comment\n   `no <no.rst>`_\n"
    )
    assert links(text, "index.rst") == [(1, "a.rst"), (1, "b"), (3, "c.png"), (8, "d")]
