import difflib

from hypothesis import given
from hypothesis import strategies as st

from bot.errors import InputError
from bot.sources.patch_text import split_patch
from detectors.files.diff import Lines, compare, edits_of, settle
from detectors.files.text import decode, split_lines
from detectors.model import Edit, Span

AWKWARD = ["", "a", "b", "c", " a", "-- a/x", "++ b/x", "@@ -1 +1 @@", "\\ No", "x\fy", "é\u2028"]
TEXTS = st.lists(st.sampled_from(AWKWARD), max_size=25)


def rebuilt(old, new, edits):
    lines, position = [], 0
    for edit in edits:
        lines += old[position : edit.old.start - 1]
        assert len(lines) == edit.new.start - 1
        lines += new[edit.new.start - 1 : edit.new.stop - 1]
        position = edit.old.stop - 1
    return lines + old[position:]


def patch_of(old, new, context):
    return list(difflib.unified_diff(old, new, "a/f", "b/f", n=context, lineterm=""))


@given(TEXTS, TEXTS)
def test_a_local_comparison_turns_one_text_into_the_other(old, new):
    assert rebuilt(old, new, compare(old, new)) == new


@given(TEXTS, TEXTS, st.integers(0, 3))
def test_a_patchs_edits_turn_one_text_into_the_other(old, new, context):
    if old != new:
        edits = edits_of("\n".join(patch_of(old, new, context)[2:]))
        assert rebuilt(old, new, edits) == new
        assert rebuilt(old, new, settle(edits, old, new)) == new


@given(TEXTS, TEXTS, st.integers(0, 3))
def test_a_hunk_that_looks_like_a_header_stays_in_its_file(old, new, context):
    if old != new:
        (file,) = split_patch("\n".join(patch_of(old, new, context)).encode() + b"\n")
        assert file.path == "f"
        for hunk in file.hunks():
            assert new[hunk.new_start :][: len(hunk.new)] == hunk.new


@given(TEXTS, TEXTS)
def test_an_untouched_line_maps_to_itself_on_the_head(old, new):
    edits = compare(old, new)
    lines = Lines(edits, len(new))
    added = [number for edit in edits for number in edit.new]
    for number, text in enumerate(old, 1):
        if lines.first_removed(Span(number, number)) is None:
            assert new[lines.to_head(number) - 1] == text
    for number in range(1, len(new) + 1):
        span = Span(number, number + 2)
        within = [line for line in added if number <= line <= number + 2]
        assert lines.first_added(span) == min(within, default=None)
        assert lines.added_within(span) == len(within)


HEADERS = [b"diff --git a/x b/x", b"--- a/x", b"+++ b/x", b"@@ -1,2 +1 @@", b"@@ -0,0 +1 @@", b"+a"]
HEADERS += [b"-a", b" a", b"new file mode ", b"rename from ", b'rename to "\\', b"\\", b"+\0"]


@given(st.lists(st.sampled_from(HEADERS) | st.binary(max_size=8), max_size=12))
def test_any_bytes_are_a_patch_or_a_clear_error(lines):
    try:
        assert all(
            file.path and file.hunks() is not None for file in split_patch(b"\n".join(lines))
        )
    except InputError as error:
        assert "patch" in str(error)


@given(st.binary(max_size=60))
def test_decoded_text_can_always_be_parsed(data):
    text = decode(data)
    assert text is None or text.encode().decode() == text


def test_a_malformed_patch_gives_no_edits():
    assert edits_of("not a patch") is None
    assert edits_of("@@ -1,3 +1,3 @@\n-a\n") is None


def test_lines_whose_ending_alone_changed_are_no_edits():
    whole_file = [Edit(range(1, 4), range(1, 5))]
    settled = settle(whole_file, ["a", "b", "c"], ["a", "b", "new", "c"])
    assert settled == (Edit(range(3, 3), range(3, 4)),)


def test_a_form_feed_does_not_end_a_line():
    assert split_lines("a\fb\nc\n") == ["a\fb", "c"]
