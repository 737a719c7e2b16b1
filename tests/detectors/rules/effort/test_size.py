import pytest

from bot.scan.pipeline import scan
from bot.sources.patch import from_patch
from detectors.model import Config, Severity, Vector
from tests.support import InProcess, facts, scan_change, swallow


def statements(number, name="a"):
    return "".join(f"{name}{n} = hex({n})\n" for n in range(number))


def effort(report):
    return report.brief.vectors[Vector.REVIEW_EFFORT]


@pytest.mark.parametrize(
    ("lines", "level"), [(140, "LOW"), (150, "MEDIUM"), (590, "MEDIUM"), (600, "HIGH")]
)
def test_the_level_follows_the_minutes(lines, level):
    report = scan_change({"a.py": statements(lines)})
    assert (effort(report).level, report.score.minutes) == (level, lines / 10)
    assert f"About {lines // 10} minutes to read: {lines} lines of code" in effort(report).reason


@pytest.mark.parametrize(
    "head",
    [
        {"lib/a.ex": statements(600)},
        {"src/a.nobody-knows": statements(600)},
        {"schema.sql": statements(100).replace("\n", "\n" * 6)},
        {"tests/test_a.py": statements(600)},
        {"examples/a.py": statements(600)},
        {"a.py": statements(100).replace("\n", "\n" * 6)},
        {f"copy{n}.py": statements(100) for n in range(6)},
    ],
    ids=lambda head: next(iter(head)),
)
def test_600_new_lines_of_code_are_never_low(head):
    assert effort(scan_change(head)).level is not Severity.LOW


def test_600_new_lines_are_not_low_as_a_repeated_edit_or_as_copies_of_a_moved_block():
    base = {f"m{n}.py": f"x = {n}\n" for n in range(60)}
    repeated = scan_change({path: text + statements(10) for path, text in base.items()}, base)
    copied = scan_change({"b.py": statements(10) * 61}, {"a.py": statements(10)}, delete=["a.py"])
    assert effort(repeated).level is Severity.MEDIUM
    assert effort(copied).level is Severity.HIGH


@pytest.mark.parametrize(
    ("path", "minutes"), [("tests/test_a.py", 8), ("README.md", 5), ("cities.csv", 2)]
)
def test_other_lines_read_faster_than_code(path, minutes):
    assert scan_change({path: statements(200)}).analysis.reading_minutes == minutes


def test_removed_lines_read_faster_and_a_deleted_file_is_only_sampled():
    base = {"a.py": statements(1000)}
    assert scan_change({"a.py": "x = 1\n"}, base).analysis.reading_minutes == 10
    assert scan_change({}, base, delete=["a.py"]).analysis.reading_minutes == 2


def test_moved_formatted_and_generated_lines_take_no_time():
    block = statements(400)
    base = {"a.py": f"x = 1\n{block}", "b.py": "y = 1\n", "c.py": statements(400, "c")}
    head = {
        "a.py": "x = 1\n",
        "b.py": f"y = 1\n{block}",
        "c.py": statements(400, "c").replace("(", "(\n    "),
        "api_pb2.py": statements(900, "d"),
    }
    report = scan_change(head, base)
    assert (effort(report).reason, report.score.minutes) == ("400 lines only moved.", 0)


def test_indentation_that_changes_the_program_is_read():
    report = scan_change({"a.py": "if x:\n    a()\nb()\n"}, {"a.py": "if x:\n    a()\n    b()\n"})
    assert "1 line of code" in effort(report).reason


def test_a_repeated_edit_counts_once_whatever_stands_around_it():
    head, base = ({f"j{n}.py": f"x{n} = {f}(y{n})\n" for n in range(30)} for f in ("new", "old"))
    report = scan_change(head, base)
    (repeated,) = facts(report, "repeated-edit")
    assert (
        repeated.message
        == "The same edit is in at least 30 files, so read one: `old` becomes `new`."
    )
    assert "1 line of code in 1 file" in effort(report).reason


def test_a_comma_is_no_repeated_edit():
    head, base = ({f"j{n}.txt": f"x{n}{end}\n" for n in range(6)} for end in (",", ""))
    assert not facts(scan_change(head, base), "repeated-edit")


@pytest.mark.parametrize(
    ("head", "asked"),
    [
        ("def a():\n    return 2\n", "`a` changes most"),
        ("def a():\n    return 1\ndef b():\n    return 2\n", "the new `b` in `a.py`"),
    ],
)
def test_the_question_names_the_function_that_changes_most(head, asked):
    report = scan_change({"a.py": head}, {"a.py": "def a():\n    return 1\n"})
    assert asked in effort(report).question


def test_a_patch_without_its_files_has_a_size_and_verifies_nothing_else(tmp_path):
    patch = b"--- a/a.py\n+++ b/a.py\n@@ -1,3 +1,1 @@\n x = 1\n-y = 2\n-z = 3\n"
    report = scan(from_patch(patch, tmp_path), InProcess(), Config())
    assert effort(report).reason == "Under a minute to read: 2 lines removed."
    assert [said.status for said in report.brief.vectors.values()] == [*["Unverified"] * 3, "Low"]


def test_packages_are_counted_by_their_manifests():
    base = {"a/package.json": "{}", "b/package.json": "{}", "c/package.json": "{}"}
    head = {"a/x.js": "run(1);\n", "a/src/y.js": "run(2);\n", "b/z.js": "run(3);\n"}
    assert "in 3 files of 2 packages" in effort(scan_change(head, base)).reason


def test_prompts_add_minutes_but_do_not_raise_the_level():
    report = scan_change({f"{name}.py": swallow(name) for name in "abcdef"})
    assert report.score.minutes == 3 + 6 * 3
    assert effort(report).level is Severity.LOW


def test_a_large_change_is_asked_about_the_folder_that_could_go_alone():
    report = scan_change({"auth/a.py": statements(400), "web/b.py": statements(300, "b")})
    assert "`auth/`, which takes 40 minutes" in effort(report).question


def test_a_reordered_line_is_not_said_to_be_removed_or_added():
    first, rest = "import zlib\n", "import abc\nimport csv\n"
    head, base = ({f"j{n}.py": text for n in range(5)} for text in (rest + first, first + rest))
    (repeated,) = facts(scan_change(head, base), "repeated-edit")
    assert repeated.message.endswith("`import zlib` moves within the file.")
