import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectors.facts import Facts
from detectors.facts.repeats import Repeat
from detectors.model import Category
from tests.detectors.rules.symbols.scans import lines_found, messages, report_on
from tests.support import places

SHADOWED = Category.SHADOWED_DEFINITION
TOTAL = "def total():\n    return 1\n"


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("a.py", TOTAL + "def other():\n    return total()\n" + TOTAL, 5),
        ("a.py", "class A:\n @property\n def x(s): 1\n @property\n def x(s): 2\n", 5),
        ("a.py", "class A: pass\nclass A: pass\n", 2),
        ("a.py", "def f(a): 1\n# f again\ndef f(f): 2\n", 3),
        ("test_a.py", "@slow\ndef test_a(): 1\n@slow\nasync def test_a(): 2\n", 4),
        ("a.py", "d = {\n 'a': 1,\n **b,\n \"a\": 2}\n", 4),
        ("a.py", "d = {\n Kind.A: 1,\n Kind.A: 2}\n", 3),
        ("a.py", "match x:\n case 1: a()\n case 1: b()\n", 3),
        ("a.js", "function f() {}\nf();\nfunction f() {}\n", 3),
        ("a.js", "exports.f = () => 1;\nexports.f = function () {};\n", 2),
        ("a.js", "x = {\n a,\n 'a': 2 };\n", 3),
        ("a.js", "class A {\n get a() {}\n set a(v) {}\n get a() {}\n}\n", 4),
        ("a.js", "class A {\n run = 1;\n run() {}\n}\n", 3),
        ("a.jsx", "x = <a\n id='1'\n id='2' />;\n", 3),
        ("a.vue", "<script>\nexport default {\n data() {},\n data() {} };\n</script>\n", 4),
        ("a.ts", "switch (a) {\n case K.A: f();\n case K.A: g(); }\n", 3),
        ("a.rb", "class A\n def x; end\n private\n def x; end\nend\n", 4),
        ("a.rb", "class A\n def self.x; end\n def self.x; end\nend\n", 3),
        ("a.rb", "h = {\n a: 1,\n :a => 2 }\n", 3),
        ("a.rb", "case x\nwhen 1, 2 then a\nwhen 2 then b\nend\n", 3),
        ("a.sh", "f() { a; }\ng() { f; }\nf() { b; }\n", 3),
        ("a.sh", "case $1 in\n -h|--help) a;;\n -h) b;;\nesac\n", 3),
        ("a.lua", "function M.f() end\nfunction M:f() end\n", 2),
        ("a.lua", "M.f = function() end\nM.f = function() end\n", 2),
        ("a.lua", "t = {\n a = 1,\n ['a'] = 2 }\n", 3),
        ("a.php", "<?php $a = [\n 'k' => 1,\n \"k\" => 2];\n", 3),
        ("a.php", "<?php $a = match($x) {\n 1, 2 => 3,\n 2 => 4 };\n", 3),
        ("a.tf", 'tags = {\n a = 1\n "a" = 2\n}\n', 3),
        ("a.yml", "a: ${{ x }}\n'a': 2\n", 2),
        ("a.json", '{"a": {"b": "}"},\n // "a": 0\n "a": 2}\n', 3),
        (".env", "A=1\nB='x\nA=0'\nA=2\n", 4),
    ],
)
def test_a_repeat_is_reported_at_the_second(path, text, line):
    assert lines_found(SHADOWED, path, text) == [line]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", TOTAL + "old = total\n" + TOTAL),
        ("a.py", TOTAL + "def show():\n    print(total())\nshow()\n" + TOTAL),
        ("a.py", TOTAL + "print(f'{total()}')\n" + TOTAL),
        ("a.py", TOTAL + "def total(old=total): 1\n"),
        ("a.py", "class A: pass\nclass A(A): pass\n"),
        ("a.py", "if a:\n def f(): 1\nelse:\n def f(): 2\n"),
        ("a.py", "@app.get('/a')\ndef page(): 1\n@app.get('/b')\ndef page(): 2\n"),
        ("a.py", "def _(): 1\ndef _(): 2\n"),
        (
            "a.py",
            "d = {new(): 1, new(): 2, a: 3, 'a': 4, 1: 5, '1': 6, f'{x()}': 7, f'{x()}': 8}\n",
        ),
        ("a.py", "match x:\n case 1 if y: a()\n case 1: b()\n case 2, 3: c()\n case 2, 4: d()\n"),
        ("a.js", "class A { a() {} static a() {} get b() {} set b(v) {} }\n"),
        ("a.js", "class A { static get b() {} static set b(v) {} get b() {} }\n"),
        ("a.js", "x = { a: 1, [a]: 2, [f()]: 3, [f()]: 4 };\n"),
        ("a.js", "exports.f = () => 1;\nrun();\nexports.f = () => 2;\n"),
        ("a.js", "if (a) exports.f = () => 1;\nelse exports.f = () => 2;\n"),
        ("a.js", "x = {\n// #ifdef WEB\na: 1,\n// #else\na: 2,\n// #endif\n};\n"),
        ("a.ts", "function f(a: string): void;\nfunction f(a: any) {}\n"),
        ("a.rb", "class A\n def x; end\n def self.x; end\nend\nh = { a: 1, 'a' => 2 }\n"),
        ("a.rb", "h = { 'a': 1, 'a' => 2 }\n"),
        ("a.sh", "setup() { a; }\nrun_suite\nsetup() { b; }\n"),
        ("a.sh", "case $1 in\n a) x;;&\n a) y;;\nesac\n"),
        ("a.sh", "if a; then\n f() { a; }\nelse\n f() { b; }\nfi\n"),
        ("a.sh", "a && f() { a; } || f() { b; }\n"),
        ("a.lua", "t = { a = 1, [a] = 2, 3, 3 }\n"),
        ("a.php", "<?php $a = ['k', 'k'];\n"),
        ("a.yml", "a: 1\n---\na: 2\nb:\n  <<: *x\n  <<: *y\n"),
        ("a.yml", "# {{ if .a }}\na: 1\n# {{ else }}\na: 2\n"),
        ("a.json", '{"//": "one", "a": 1, "//": "two"}\n'),
        ("a.jsonl", '{"a": 1}\n{"a": 2}\n'),
        (".env", "PATH=/a\nPATH=$PATH:/b\n"),
        ("tests/fixtures/a.yml", "a: 1\na: 2\n"),
    ],
)
def test_what_repeats_on_purpose_is_left_alone(path, text):
    assert lines_found(SHADOWED, path, text) == []


def test_a_new_first_definition_is_reported_where_it_was_added():
    base = "def other():\n    pass\n" + TOTAL
    report = report_on([SHADOWED], {"a.py": "def total(a):\n    pass\n" + base}, {"a.py": base})
    assert places(report) == ["a.py:1"]
    assert messages(report) == [
        "`total` is defined on lines 1 and 5, so the second replaces the first."
    ]


def test_an_old_repeat_is_not_blamed_on_an_edit():
    base = {"a.yml": "a: 1\na: 2\n"}
    assert places(report_on([SHADOWED], {"a.yml": "a: 1\na: 3\n"}, base)) == []


def test_only_a_suppression_of_the_base_counts():
    second, waiver = "def total():\n    return 2\n", "# ruff: noqa: F811\n"
    head = {"a.py": waiver + TOTAL + second}
    assert places(report_on([SHADOWED], head, {"a.py": waiver + TOTAL})) == []
    assert places(report_on([SHADOWED], head, {"a.py": TOTAL})) == ["a.py:4"]


@given(
    st.recursive(
        st.none() | st.text(), lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner)
    )
)
def test_json_that_a_library_wrote_has_no_repeat_until_one_is_added(data):
    text = json.dumps(data, indent=1)
    assert not Facts("a.json", text).all(Repeat)
    [repeat] = Facts("a.json", f'{{"k": {text},\n"k": 1}}').all(Repeat)
    assert (repeat.first.line, repeat.second.line) == (1, text.count("\n") + 2)


def test_a_conda_selector_makes_a_key_conditional():
    text = "script: a.bat  # [win]\nscript: a.sh  # [unix]\nnumber: 1\nnumber: 2  # Later.\n"
    assert lines_found(SHADOWED, "recipe/meta.yaml", text) == [4]
