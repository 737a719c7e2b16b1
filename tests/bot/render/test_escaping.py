"""Whatever a pull request puts in a path, a message or a snippet stays text in every format."""

import json
import re
from dataclasses import replace
from html.parser import HTMLParser
from urllib.parse import unquote_to_bytes

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.render import FORMATS, check_run, markdown, render
from bot.render.plain import printable, url_path
from bot.scan.report import EarlierPrompt, Since
from detectors.model import ChangeKind, FileSummary, Gap, GapKind, Hidden, Stop, Vector
from tests.bot.render.samples import BLOB_URL, fact, finding, report, signal

FRAGMENTS = [
    *"`*_[]()<>&~|\\#!:$@-+=.,\"' \n\r\t\0\x7f\x85\x9b\u202e\u2028\u200b\udcff\ud800aZ1é",
    *("```", "]: x", "\\|", "1. ", "> ", "---", "    ", "</details>", "<img src=x>", "<!--"),
    *("[a](b)", "![a](b)", "&lt;", "@mona", "a/b#1", "GH-1", ":tada:", "deadbeef1", "$x$"),
    *("https://x.example", "www.x.example", "a@x.example", "{{ 7 }}", "</script>", "%0A"),
    *("\x1b[2J", "\x1b]8;;x\x07", "::error::x", "\n::stop-commands::x", "##[error]x"),
]
hostile = st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=8).map("".join)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
# What GitHub turns into links, pictures or mathematics after rendering, outside code.
LIVE = re.compile(r"@\w|#\d|GH-\d|://|www\.|:\w+:|\$|[0-9a-f]{7}")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.shape, self.links, self.text, self.outside_code = [], [], "", ""
        self.in_code = False
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.in_code = tag == "code"
        self.links += [value for name, value in attributes if name in ("href", "src")]
        if tag not in ("code", "span"):
            self.shape.append((tag, [name for name, _ in attributes]))

    def handle_endtag(self, tag):
        self.in_code = False

    def handle_data(self, data):
        self.text += data
        self.outside_code += " " if self.in_code else data


def report_with(text):
    """The text in every place that a change or a configuration file can reach."""
    said = {"message": text, "question": text, "snippet": text}
    return report(
        finding(text, 1, id="id1", **said),
        *(finding(text, line, id=f"id{line}", rule="other", **said) for line in (2, 3, 4)),
        signal(text, **said),
        files=(FileSummary(text, ChangeKind.DOCS, 1, scanned=True, owners=(text,), skim=True),),
        gaps=(*(Gap(text, text, kind) for kind in GapKind), Gap("", text, GapKind.LOST)),
        hidden=(Hidden(finding(text), dismissed=True, reason=text),),
        reading_order=(Stop(text, 1, (text,), text),),
        facts=tuple(
            fact(kind=kind, message=text, question=text, path=text, subject=text)
            for kind in "abccc"
        ),
        unverified={Vector.OWNERSHIP: Gap(text, text)},
        problems=(text,),
        since=Since("c" * 40, frozenset(), frozenset(), (EarlierPrompt("x", "r", "", text),)),
    )


def summary_page(text):
    return Page(MARKDOWN.render(check_run.output(report_with(text), BLOB_URL, 65_535).summary))


@seeded
@given(hostile.filter(str.strip))
@example("a]: b")
@example("a\\|b")
def test_the_summary_keeps_its_shape_and_links_only_to_the_code(text):
    page = summary_page(text)
    assert page.shape == summary_page("x").shape
    assert all(link.startswith(f"{BLOB_URL}/") for link in page.links)
    assert not LIVE.search(page.outside_code)
    assert printable(text) in page.text


@settings(seeded, max_examples=500)
@given(hostile)
def test_prose_loses_nothing_but_its_backticks(text):
    page = Page(MARKDOWN.render(markdown.prose(text)))
    assert page.text.replace("`", "").split() == printable(text).replace("`", "").split()
    assert page.shape in ([], [("p", [])])
    assert not LIVE.search(page.outside_code)


@seeded
@given(hostile)
def test_the_html_report_keeps_its_shape(text):
    page = Page(render(report_with(text), "html"))
    assert page.shape == Page(render(report_with("x"), "html")).shape
    assert printable(text) in page.text


@pytest.mark.parametrize("form", FORMATS)
@seeded
@given(hostile)
def test_no_output_holds_a_terminal_escape_or_a_foreign_workflow_command(form, text):
    lines = render(report_with(text), form).split("\n")
    assert all(line.isprintable() and "##[" not in line for line in lines)
    commands = [line for line in lines if line.lstrip().startswith("::")]
    assert len(commands) == (5 if form == "github" else 0)
    for command in commands:
        assert re.match(r"::warning (file=[^,:]+,line=\d,)?title=[^:,]+::", command)


@seeded
@given(hostile)
def test_the_only_escapes_in_coloured_text_are_its_own_colours(text):
    coloured = render(report_with(text), "text", colour=True)
    assert re.sub(r"\x1b\[[\d;]+m|\n", "", coloured).isprintable()


@seeded
@given(hostile)
def test_annotations_and_the_payload_are_well_formed(text):
    output = check_run.output(report_with(text), BLOB_URL, 65_535)
    assert all(note["message"].replace("\n", "").isprintable() for note in output.annotations)
    for document in (output.annotations, json.loads(render(report_with(text), "json"))):
        assert not re.search("[\ud800-\udfff]", json.dumps(document, ensure_ascii=False))


@seeded
@given(hostile)
def test_the_reason_for_an_unfinished_scan_stays_text(text):
    page = Page(MARKDOWN.render(check_run.unfinished(text).summary))
    assert page.shape == Page(MARKDOWN.render(check_run.unfinished("x").summary)).shape
    assert not LIVE.search(page.outside_code)


def test_ordinary_prose_is_left_alone():
    text = "Who learns that this failed (or why)? It isn't logged, e.g. in 1.5% of well-made runs."
    assert markdown.prose(text) == text
    assert markdown.prose("Ask @mona (see #12).") == "Ask `@mona` (see `#12`)."


def test_a_link_carries_the_bytes_of_the_path():
    assert unquote_to_bytes(url_path("é (1)/\udcff#?.py")) == "é (1)/".encode() + b"\xff#?.py"


def test_the_payload_keeps_an_awkward_path_exactly():
    path = "a\n##[b]\u202e.py"
    payload = json.loads(render(report(replace(finding(), path=path)), "json"))
    assert payload["findings"][0]["file"] == path
