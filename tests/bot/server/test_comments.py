import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.server.comments import HELP, Command, commands_in

RESCAN = [Command(verb="rescan")]
seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
prose = st.lists(st.sampled_from(["Thanks.", "", "Try /rescan here", "- a point", "# Title"]))
breaks = st.sampled_from(["\n", "\r\n"])
spellings = st.tuples(*(st.sampled_from([c, c.upper()]) for c in "/rescan")).map("".join)
commands = spellings | st.sampled_from(["/hunkwise help", "/hunkwise dismiss abc123 It is fine"])
soup = st.lists(
    st.sampled_from(["/rescan", "/hunkwise", "dismiss", "\n", "\r", " ", ">", "```", "<!--", "-"])
    | st.text(max_size=3)
).map("".join)


@pytest.mark.parametrize(
    "comment",
    [
        "/rescan",
        "Thanks.\r\n\r\n/Rescan \r\n",
        "  /RESCAN\t",
        "> Could you?\n\n/rescan",
        "```\ncode\n```\n/rescan",
        "- fixed the import\n/rescan",
        "/rescan\n---",
        "/rescan\n/rescan",
        "/hunkwise rescan",
    ],
)
def test_a_rescan(comment):
    assert commands_in(comment) == RESCAN


@pytest.mark.parametrize(
    "comment",
    [
        "What does /rescan do?",
        "/rescan please",
        "/rescanning",
        "`/rescan`",
        "> /rescan",
        "> They wrote:\n/rescan",
        "```\n/rescan\n```",
        "~~~text\n/rescan",
        "````\n```\n/rescan\n```\n````",
        "- like so:\n  ```\n  /rescan\n  ```",
        "Like so:\n\n    /rescan",
        "<!--\n/rescan\n-->",
        "<pre>\n/rescan\n</pre>",
        "Say\x0c/rescan",
        "/hunkwise is new here",
        HELP,
    ],
)
def test_no_command(comment):
    assert commands_in(comment) == []


def test_a_dismissal_keeps_the_case_of_its_reason():
    assert commands_in("/Hunkwise DISMISS `AB12cd`  Checked by  Ann\n/hunkwise help") == [
        Command(verb="dismiss", finding="ab12cd", reason="Checked by Ann"),
        Command(verb="help"),
    ]


@seeded
@given(prose, spellings, prose, breaks)
def test_a_command_is_found_among_any_prose(before, command, after, line_break):
    assert commands_in(line_break.join([*before, command, *after])) == RESCAN


@seeded
@given(prose, commands, st.sampled_from(["```", "~~~~"]), breaks)
def test_a_fence_hides_any_command(before, command, fence, line_break):
    assert commands_in(line_break.join([*before, fence, *before, command, fence])) == []


@seeded
@given(soup, commands)
def test_quoting_a_comment_hides_its_commands(text, command):
    lines = f"{text}\n{command}".replace("\r", "\n").split("\n")
    assert commands_in("\n".join(f"> {line}" for line in lines)) == []


@seeded
@given(soup)
def test_line_ends_make_no_difference(text):
    text = text.replace("\r", "")
    assert commands_in(text) == commands_in(text.replace("\n", "\r\n"))


def test_a_secret_in_a_reason_is_masked_before_it_is_stored():
    [command] = commands_in(
        "/hunkwise dismiss abc123 it is only https://ci:hunter2@git.example.com"
    )
    assert command.reason == "it is only https://[masked]@git.example.com"
