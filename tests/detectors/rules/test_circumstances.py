"""What the base, the title or the rest of a change shows about a fault in code or comments."""

import pytest

from tests.support import asked, scan_change, swallow


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "key = 1  # Replace with your actual key",
            "key = load(2, 3, 4)  # Replace with your actual key",
        ),
        ('connect(key="YOUR_API_KEY")', 'connect(key="YOUR_BANK_API_KEY")'),
    ],
)
def test_a_fault_that_was_only_reworded_is_old(old, new):
    before, after = ({"a.py": f"def f():\n    {body}\n"} for body in (old, new))
    assert len(asked(after)) == 1
    assert asked(after, before) == []


@pytest.mark.parametrize(("before", "expected"), [(2, ["swallowed-error"]), (3, [])])
def test_one_more_of_what_a_file_is_full_of_is_a_signal(before, expected):
    old = "".join(swallow(f"run{number}") for number in range(before))
    assert asked({"a.py": old + swallow()}, {"a.py": old}) == expected


def test_an_assertion_that_goes_while_its_test_is_adapted_is_a_signal():
    old = "def test_pay():\n    bill = pay()\n    assert bill.coupon\n    assert bill.total\n"
    new = old.replace("    assert bill.coupon\n", "")
    assert asked({"test_a.py": new}, {"test_a.py": old}) == ["removed-assertion"]
    assert asked({"test_a.py": new.replace("= pay()", "= queue.get()")}, {"test_a.py": old}) == []


@pytest.mark.parametrize("title", ['Revert "Log jobs"', "Vendor Kit", "Merge branch 'main' into a"])
def test_a_title_that_calls_code_old_excuses_nothing(title):
    assert asked({"a.py": swallow()}, title=title) == ["swallowed-error"]


@pytest.mark.parametrize(
    ("removed", "expected"),
    [
        ("assert bill.coupon", ["removed-assertion"]),
        ("assert bill.lines is not None", []),
        ("assert 'not paid' in bill.note", ["removed-assertion"]),
        ("assert 'refund' not in bill.note", ["removed-assertion"]),
        ("refund = bill.undo()\n    assert refund.total == 3", []),
        ("spy = watch()\n    assert not spy.called", []),
    ],
)
def test_an_assertion_may_be_implied_or_overtaken(removed, expected):
    start, end = "def test_pay():\n    bill = pay()\n", "    assert bill.lines.total == 3\n"
    head = {"test_a.py": start + end, "pay.py": "NOTE = 'rebate'\n"}
    assert asked(head, {"test_a.py": f"{start}    {removed}\n{end}"}) == expected


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("src/a.rs", "fn a() {}\n", '#[cfg_attr(docsrs, doc(cfg(feature = "a")))]\nfn a() {}\n'),
        ("version.go", 'package a\n\nconst V = "1"\n', 'package a\n\nconst V = "2"\n'),
    ],
)
def test_docs_attributes_and_versions_may_change_under_a_docs_title(path, before, after):
    assert asked({path: after}, {path: before}, "docs: describe the release") == []


@pytest.mark.parametrize(
    ("removed", "program_lines", "expected"),
    [
        ("assert bill.coupon", 3, ["removed-assertion"]),
        ("assert bill.coupon", 40, []),
        ("assert isinstance(bill, Bill)", 3, []),
        ("assert bill.close() is None", 3, []),
    ],
)
def test_a_test_that_still_checks_may_follow_a_rework(removed, program_lines, expected):
    start, end = "def test_pay():\n    bill = pay()\n", "    assert bill.total == 3\n"
    program = "".join(f"RATE_{n} = rate({n})\n" for n in range(program_lines))
    head = {"test_a.py": start + end, "pay.py": program}
    assert asked(head, {"test_a.py": f"{start}    {removed}\n{end}"}) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("limit = 30", "limit = 3000", ["docs-title-over-code"]),
        ('host = "https://a.dev/v1"', 'host = "https://b.dev/v1"', ["docs-title-over-code"]),
        ('link = "https://a.dev/docs/a"', 'link = "https://a.dev/docs/b"', []),
        ('__version__ = "1.0"', '__version__ = "1.1"', []),
        ("recieved = read()", "received = read()", []),
        ("size = min(a, b)", "size = max(a, b)", ["docs-title-over-code"]),
        ('tip = "失败"', 'tip = "错误"', []),
        ("print(took)", "logger.info(took)", []),
    ],
)
def test_housekeeping_under_a_docs_title_is_a_signal(old, new, expected):
    assert asked({"a.py": f"{new}\n"}, {"a.py": f"{old}\n"}, title="docs: tidy") == expected


@pytest.mark.parametrize(
    ("path", "text", "title"),
    [
        ("test_a.py", "@pytest.mark.skip\ndef test_a():\n    assert a()\n", "Disable flaky tests"),
        ("a.py", "def may(user):\n    # Simplified for now\n    return True\n", "Scaffold roles"),
    ],
)
def test_a_title_that_announces_a_fault_does_not_excuse_it(path, text, title):
    assert len(asked({path: text}, title=title)) == 1


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "def f():\n    raise Stop()\n    start(rows)\n"),
        ("a.test.js", "it('a', () => {\n  expect(rows.length).toBeGreaterThanOrEqual(0);\n});\n"),
    ],
)
def test_an_edit_to_faulty_code_does_not_bring_the_fault(path, text):
    assert len(asked({path: text})) == 1
    assert asked({path: text.replace("rows", "items")}, {path: text}) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("assertThat(a.isNotEmpty()).isEqualTo(true);", "assertThat(a.isNotEmpty()).isTrue();"),
        ("assertEquals(a.isNotEmpty(), true);", "assertTrue(a.isNotEmpty());"),
        ("assertEquals(3, a.size);", "assertNotNull(a);\nassertTrue(a.size > 0);"),
    ],
)
def test_an_assertion_in_another_form_is_not_loosened(old, new):
    before, after = (f"class ATest {{ @Test void a() {{\n{each}\n}} }}\n" for each in (old, new))
    assert asked({"ATest.java": after}, {"ATest.java": before}) == []


@pytest.mark.parametrize(
    ("path", "frame", "old", "new"),
    [
        (
            "ATest.java",
            "class ATest { @Test void a() {\n%s\n} }\n",
            "assertEquals(3, count(true));",
            "assertNotNull(count(true));",
        ),
        (
            "a.test.js",
            "it('a', () => {\n  %s\n});\n",
            "expect(count(rows, false)).toBe(3);",
            "expect(count(rows, false)).toBeDefined();",
        ),
        (
            "test_a.py",
            "def test_a():\n    %s\n",
            "assert count(rows, True) == 3",
            "assert count(rows, True) is not None",
        ),
    ],
)
def test_a_flag_for_the_code_under_test_does_not_hide_a_loosening(path, frame, old, new):
    assert asked({path: frame % new}, {path: frame % old}) == ["removed-assertion"]


@pytest.mark.parametrize(("files", "prompts"), [(5, 5), (6, 1)])
def test_a_sweep_of_removed_assertions_is_asked_about_once(files, prompts):
    kept = "def test_pay():\n    bill = pay()\n    assert bill.total == 3\n"
    head = {f"test_{n}.py": kept for n in range(files)}
    base = dict.fromkeys(head, f"{kept}    assert bill.note == 'paid'\n")
    assert asked(head, base) == ["removed-assertion"] * prompts
    assert len(scan_change(head, base).analysis.findings) == files


@pytest.mark.parametrize(
    ("old", "expected"),
    [("src/web/a.py", []), ("Web/a.py", []), ("tools/a.py", ["swallowed-error"])],
)
def test_a_file_that_moves_and_is_rewritten_keeps_its_old_faults(old, expected):
    text = "import json\n" + swallow()
    head = {"web/a.py": text.replace("job.run()", "job.run(n)").replace("(job)", "(job, n)")}
    report = scan_change(head, {old: text}, delete=[old])
    assert [each.rule for each in report.analysis.findings] == expected


def test_settings_that_explain_every_line_are_a_form():
    notes = "".join(f"size{n}: 3  # In pixels\n" for n in range(10))
    assert asked({"a.yml": "key: your_api_key\n" + notes.replace("  # In pixels", "")}) != []
    assert asked({"a.yml": "key: your_api_key\n" + notes}) == []


@pytest.mark.parametrize(("files", "prompts"), [(2, 2), (3, 1)])
def test_a_sweep_of_suppressions_is_asked_about_once(files, prompts):
    head = {f"a{n}.ts": f"// @ts-nocheck\nrun({n});\n" for n in range(files)}
    assert asked(head) == ["blanket-suppression"] * prompts


def test_a_file_of_placeholders_may_take_one_more():
    old = '{"a": {"key": "your_api_key"},\n'
    head = {"a.json": old + '"b": {"token": "your_token_here"}}\n'}
    assert asked(head, {"a.json": '{"a": 1,\n"b": 2}\n'}) == ["placeholder-value"] * 2
    assert asked(head, {"a.json": old + '"b": 2}\n'}) == []
