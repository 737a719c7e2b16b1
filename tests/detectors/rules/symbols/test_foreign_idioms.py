import pytest

from detectors.model import Category
from tests.detectors.rules.marked import check

PYTHON = [
    "ok = true <<\nconsole.log(ok) <<\ntext = JSON.stringify(ok) <<",
    "class A:\n    def f(self):\n        return this.name <<",
    "def f(null):\n    return null\ndef g():\n    return null <<",
    "def f(name: str, rows: list[int] | None):\n    name.trim() <<\n    return rows.length <<",
    "from typing import List\ndef f(rows: List[int]):\n    rows.push(1) <<",
    "def f(text: str):\n    text = text.strip()\n    return text.split(',').length <<",
    "class A:\n    def __init__(self):\n        self.rows = []\n"
    "    def add(self, row):\n        self.rows.push(row) <<",
    "class A:\n    rows: list = field()\n    def size(self):\n        return self.rows.length <<",
    "def f(*args, **options):\n    args.length <<\n    options.containsKey(1) <<",
    "def f(rows: list, name: str):\n    rows[1:].length <<\n    (name + 'a').trim() <<",
    "def f(rows: list, name: str):\n    rows[0].length\n    (name + other).trim()",
    "def f(text: str, names: list[str]):\n    for line in text.split():\n        line.trim() <<\n"
    "    for name in names:\n        name.trim() <<",
    "def f(rows: list):\n    for row in rows:\n        row.trim()",
    "def f[this](rows: list[this]):\n    return this",
    "SEEN = set()\ndef f(x):\n    return SEEN.has(x) <<",
    "def f():\n    return f'{null}' <<",
    "f(null=True, true=1).false\n'null'  # this is true",
    "from sympy import *\nx = true",
    "import this\nprint(this.s)",
    "null = None\ndef f():\n    return null",
    "def setup():\n    global nil\n    nil = 0\ndef f():\n    return nil",
    "for true, false in pairs:\n    print(true, false)\nx = [null for null in y]",
    "with a() as (this, nil):\n    print(this, nil)",
    "match x:\n    case [this, A(k=nil)]:\n        print(this, nil)",
    "def true():\n    pass\nx = true()",
    "console = Console()\nconsole.log('hello')",
    "try:\n    null\nexcept NameError:\n    pass",
    "def f():\n    rows = []\n    rows = np.array(rows)\n    return rows.size",
    "def f(rows: list):\n    if hasattr(rows, 'size'):\n        return rows.size",
    "def f(rows: list[int] | Tensor):\n    return rows.size",
    "rows = []\ndef f(rows):\n    rows.push(1)",
    "rows = []\ndef g():\n    global rows\n    rows = Stack()\ndef f():\n    rows.push(1)",
    "from ui import List\ndef f(rows: List):\n    rows.push(1)",
    "class A:\n    rows = []\n    def f(self):\n        rows.push(1)",
    "class A:\n    def a(self):\n        self.s = []\n    def b(self):\n        self.s = Stack()\n"
    "        self.s.push(1)",
    "def f(store: dict):\n    store.set(1, 2)\n    return store.max_size",
    "class A:\n    def a(self, s: dict):\n        self.s = s\n        self.s.set(self.s.limit)",
    "x = (null ?? 1",
]
JAVASCRIPT = [
    "function f(a, ...rest) {\n  rest.append(a) <<\n}",
    "const { a, ...rest } = form\nrest.append(a)",
    "print('a') <<\nwindow.print()\nprint()",
    "function f(a) { const len = a.length; return len }\nconst n = len(rows) <<",
    "throw new ValueError('bad') <<",
    "const rows = []\nrows.append(1) <<\n', '.join(rows) <<\nrows.join(', ')",
    "let rows: string[] = load()\nrows = load()\nrows.extend(more) <<",
    "class A {\n  private rows: Row[] = []\n  add(r) { this.rows.append(r) } <<\n}",
    "class A {\n  constructor() { this.seen = new Set() }\n  f(x) { this.seen.contains(x) } <<\n}",
    "const ages = { ada: 36 }\nfor (const [k, v] of ages.items()) {} <<",
    "const api = { items() {}, keys: load }\napi.items()\napi.keys()",
    "import { None, Some as True } from 'option'\nf(None, True)",
    "enum Mode { None, Default = None }\nf(Mode.None, { None: 1 })",
    "const { len, a: print } = tools\nlen(x)\nprint(x)",
    "f(range(3))\nfunction range(n) {}",
    "/* global None */\nf(None)",
    "declare const True: 1\nf(True)",
    "if (typeof print === 'function') print('a')",
    "Array.prototype.append = function (x) { this.push(x) }\nconst rows = []\nrows.append(1)",
    "let rows = []\nfunction reset() { rows = new List() }\nrows.append(1)",
    "const rows = []\nfunction f(rows) { rows.append(1) }",
    "import { Map } from 'immutable'\nconst m = new Map()\nm.remove(1)",
    "function f(a: string[] | FormData) { a.append('x') }",
    "function f(limit: number = None) {} <<",
    "type T = None | True",
]


@pytest.mark.parametrize("text", PYTHON)
def test_python(text):
    check(Category.CROSS_LANGUAGE_CONFUSION, "app.py", text)


@pytest.mark.parametrize("text", JAVASCRIPT)
def test_javascript(text):
    check(Category.CROSS_LANGUAGE_CONFUSION_JS, "app.ts", text)


@pytest.mark.parametrize(
    ("other", "text"),
    [
        ("String.prototype.strip = function () {}", "'a'.strip()"),
        ("Object.defineProperty(Array.prototype, 'append', {})", "[].append(1)"),
        ("globalThis.len = (x) => x.length", "len(x)"),
        ("function len(x) { return x.length }", "len(x)"),
        ("export function len(x) { return x.length }", "len(x) <<"),
    ],
)
def test_another_file_can_supply_the_name(other, text):
    check(Category.CROSS_LANGUAGE_CONFUSION_JS, "app.js", text, siblings={"setup.js": other})


def test_an_edited_line_keeps_its_old_fault():
    check(Category.CROSS_LANGUAGE_CONFUSION, "app.py", "b = null", base="a = null")
