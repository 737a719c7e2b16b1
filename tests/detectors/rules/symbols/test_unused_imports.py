import pytest

from tests.detectors.rules.symbols.scans import CARGO, UNUSED, lines_found, messages, report_on
from tests.support import places

UNUSED_IMPORTS = [
    ("a.py", "import a\nimport a.b\nimport a.c\nx: 'a.c.T' = a.f()\n", [2]),
    ("a.astro", '---\nimport A from "a";\nimport B from "b";\n---\n<A />\n', [3]),
    ("a.js", 'import { A } from "m";\n/** Makes A thing. */\nexport const x = 1;\n', [1]),
    ("a.py", "import os\nx = [os for os in y]\n", [1]),
    ("a.js", 'import e from "m";\ntry {} catch (e) { f(e); }\nfor (const e of x) f(e);\n', [1]),
    ("a.ts", 'import { T } from "m";\nexport function f<T>(x: T) {}\n', [1]),
    ("a.py", "import json\ndef f(json):\n    return json.x\n", [1]),
    ("a.py", "from copy import copy\nclass A:\n    def copy(self): ...\n", [1]),
    ("a.py", "import os\ndef f():\n    import os\n    return os.sep\n", [1]),
    ("a.py", "import json, t\nx: t.Literal['json']\nallowed = ['json']\n", [1]),
    ("a.ts", 'import { id } from "m";\nexport const f = ({ id }: A) => ({ id });\n', [1]),
    ("a.ts", 'import { a } from "m";\nexport { a } from "m";\nexport { b as a };\n', [1]),
    ("a.tsx", 'import { button } from "m";\nexport const A = <button />;\n', [1]),
    ("a.go", 'package a\nimport "net/url"\nfunc f(url T) string { return url.Host }\n', [2]),
    (
        "A.java",
        "import a.B;\nimport static a.C.f;\n/** {@link A a B} */\nclass A { F x = A::f; }",
        [1, 2],
    ),
    ("a.kt", "import java.io.File\n\nfun f(x: java.io.File) = x\n", [1]),
    (
        "a.php",
        "<?php\nuse A\\Name;\nclass K { const NAME = 1; function name() { f(name: 1); } }",
        [2],
    ),
    ("a.py", "import json\nprint(dict(json=1), x.json, 'json')  # json\n", [1]),
    ("a.py", "from typing import (\n    Any,\n    List,\n)\nx: Any\n", [3]),
    ("a.py", "import urllib.parse\nimport urllib.error\nurllib.parse.quote('')\n", [2]),
    ("a.py", "def f():\n    import os\n\ndef g(os):\n    return os\n", [2]),
    ("a.py", "import os  # noqa: E402\nx = 1\n", [1]),
    ("a.py", "import os\nfrom typing import Literal\nx: dict = {'os': Literal}\n", [1]),
    ("a.py", "try:\n    import os\nexcept KeyError:\n    raise\n", [2]),
    ("pkg/__init__.py", "import sched\nfrom .a import B\n", [1]),
    ("pkg/__init__.py", "def f():\n    import os\n", [2]),
    ("a.ts", 'import { a, type B } from "m";\nexport const x = { y: a.B }; // B\n', [1]),
    ("a.ts", 'import * as all from "m";\nexport const x = "all";\n', [1]),
    ("a.js", 'const { a, b } = require("m");\nconst fs = require("fs");\na();\n', [1, 2]),
    ("a.tsx", 'import React from "react";\nexport const x = 1;\n', [1]),
    ("a.vue", '<script setup>\nimport Box from "./Box.vue";\n</script>\n<template />\n', [2]),
    ("a.go", 'package a\n\nimport (\n\t"os"\n\tx "example.com/y"\n)\n', [4, 5]),
    ("a.go", 'package a\n\nimport "example.com/y"\n\nfunc f(t T) { t.Run() }\n', [3]),
    ("a.rs", "use std::collections::{HashMap, HashSet};\npub type A = HashSet<u8>;\n", [1]),
    ("a.rs", "use std::fs;\npub fn f(a: A) -> u8 { a.fs }\n", [1]),
    ("A.java", "import java.util.List;\n/** A List of things. */\nclass A {}\n", [1]),
    ("A.java", "import static a.B.max;\nclass A { int x = Math.max(1, 2); }\n", [1]),
    ("a.kt", "import java.io.File\nimport a.B as C\n\nval x = B()\n", [1, 2]),
    ("a.php", "<?php\nuse A\\{B, C};\n$b = new C(); // B\n", [2]),
    ("a.scala", "import java.io.{File, Reader}\nobject A { val r: Reader = null }\n", [1]),
    ("A.cs", "using Map = System.Collections.Hashtable;\nclass A {}\n", [1]),
]
NEEDED_IMPORTS = [
    ("a.py", "if TYPE_CHECKING:\n    from typing import Self\nelse:\n    Self = 1\n"),
    ("a.py", "import json\ndef f(json=json):\n    return json\n"),
    ("a.py", "from a import date\ndef f(date) -> date:\n    return date\n"),
    ("a.py", "import os\ndef f(xs):\n    print([1 for _, os in xs])\n    return os.sep\n"),
    ("a.py", "import os\ndef f():\n    class A:\n        os = 1\n    return os.sep\n"),
    ("a.py", "import os\ndef f():\n    from os import sep\n    return os.name + sep\n"),
    ("test_a.py", "from kit import db\ndef test_it(db):\n    assert 1\n"),
    ("a.ts", 'import a from "m";\nfunction f(x) { if (x) { const a = 1; } return a; }\n'),
    ("a.ts", 'import a from "m";\nexport const f = ({ x = a }) => x;\n'),
    ("a.ts", 'import { A } from "m";\nexport function f(A) { let x: A; }\n'),
    (
        "a.go",
        'package a\nimport "os"\nfunc f() { switch { case a: os := 1; default: os.Exit(1) } }\n',
    ),
    ("a.go", 'package a\nimport "os"\nfunc f() { switch os := os.X.(type) {} }\n'),
    ("a.js", 'define(function (require) { const a = require("./a"); });\n'),
    ("a.py", "from __future__ import annotations\nx = 1\n"),
    ("a.py", "from a import B, C, D\nx: 'list[B]'\ny = cast('C', x)\nZ = Optional['D']\n"),
    ("a.py", "from a import B\nx = []  # type: list[B]\n"),
    ("a.py", "from a import B, C\ndef f():\n    '''See :class:`B`.\n\n    >>> C()\n    '''\n"),
    ("a.py", "from a import B, C, D as D\n__all__ = ['B']\n__all__.append('C')\n"),
    ("a.py", "import os\nprint(f'{os.sep}')\n"),
    ("a.py", "import os.path\nos.getcwd()\n"),
    ("a.py", "try:\n    import numpy\nexcept ImportError:\n    OK = False\n"),
    ("a.py", "import readline\nimport app.signals\nfrom app import models\nx = 1\n"),
    ("a.py", "from a import (  # noqa: F401\n    B,\n)\nx = 1\n"),
    ("a.py", "# Registers the codecs.\nimport extra\nx = 1\n"),
    ("a.py", "# ruff: noqa: F401\nimport os\nx = 1\n"),
    ("a.py", "from a import run\nglobals()[name]()\n"),
    ("a.py", "class A:\n    from a import method\n"),
    ("a.py", "def f():\n    global np\n    import numpy as np\n\ndef g():\n    return np\n"),
    ("a.py", "from datetime import date\nclass A:\n    date: date\n    other: date\n"),
    ("a.py", "from a import B, C\nclass K[T = B]: ...\nx: list[Annotated['C', 1]]\n"),
    ("a.py", "import n\nn += 1\n"),
    ("a.js", 'import { A, B } from "m";\n/** @type {A}\n * @typedef {import("n").C<B>} D */\n'),
    ("a.js", 'let a = require("m");\nfunction f() { a = a.b; }\n'),
    ("api.py", "from a import B\nfrom c import D\n"),
    ("pkg/__init__.py", "from .a import B\nx = 1\n"),
    ("tests/test_a.py", "from support import db\ndef test_a(db):\n    pass\n"),
    ("tests/test_a.py", "from app.fixtures import clock\nfrom base import TestBase\nx = 1\n"),
    ("a.ts", 'import "x";\nimport { a, b, C } from "m";\nexport { a };\nlet x: C = { b };\n'),
    ("a.jsx", '/** @jsx make */\nimport { make } from "m";\nexport default <a />;\n'),
    ("a.js", 'import { A, B } from "m";\n/** @param {Map<string, A>} x See {@link B}. */\n'),
    ("a.js", '// eslint-disable-next-line no-unused-vars\nimport a from "m";\n'),
    ("a.js", 'import $ from "jquery";\n$(go);\n'),
    ("a.vue", '<script setup>\nimport MyBox from "m";\n</script>\n<template><my-box /></template>'),
    ("a.svelte", '<script>\nimport { cart } from "m";\n</script>\n{$cart}\n'),
    ("a.go", 'package a\n\nimport (\n\t_ "embed"\n\t. "math"\n\t"C"\n)\n'),
    ("a.go", 'package a\n\nimport "example.com/client-go"\n\nvar x = kube.New()\n'),
    ("a.go", 'package a\n\nimport "math/rand/v2"\n\nvar x rand.Source\n'),
    ("a.rs", "use rand::Rng;\nuse std::io::Read as _;\npub use std::fs;\n"),
    ("a.rs", "use std::fmt;\nimpl_display!(A);\n"),
    ("a.rs", 'use a::MAX_SIZE;\nfn f() { println!("{MAX_SIZE}"); }\n'),
    ("a.rs", 'use a::hex;\nstruct A { #[serde(with = "hex")] b: u8 }\n'),
    ("a.rs", "use std::sync::Arc;\n/// Wrap it in an [`Arc`].\npub struct A;\n"),
    ("a.rs", "#[allow(unused_imports)]\nuse std::fs;\n"),
    ("a.rs", 'use uuid::Uuid;\nfn f() { sqlx::query!("select a as \\"a: Uuid\\""); }\n'),
    ("A.java", "import a.B;\nimport a.C;\n/** {@link #f(B)}\n * @throws C always */\nclass A {}\n"),
    ("a.kt", 'import a.getValue\nimport a.name\nimport a.B\n\n/** [B] */\nval x = "$name"\n'),
    ("a.php", "<?php\nuse A\\B;\nuse A\\ORM;\n/** @ORM\\Entity */\nfunction f(b $x) {}\n"),
    ("a.scala", "import scala.concurrent.duration.DurationInt\nimport a.Codec\nobject A\n"),
    ("A.cs", "using System;\nglobal using M = A.B;\nusing XAttribute = A.C;\n[X] class A {}\n"),
]


@pytest.mark.parametrize(("path", "text", "lines"), UNUSED_IMPORTS)
def test_an_unused_import_is_reported(path, text, lines):
    assert lines_found(UNUSED, path, text) == lines


@pytest.mark.parametrize(("path", "text"), NEEDED_IMPORTS)
def test_an_import_with_a_purpose_is_not(path, text):
    assert lines_found(UNUSED, path, text) == []


def test_removing_the_last_use_is_reported_at_that_edit():
    base = {"a.py": "import os\n\n\ndef f():\n    os.sync()\n    return 1\n"}
    report = report_on([UNUSED], {"a.py": "import os\n\n\ndef f():\n    return 1\n"}, base)
    assert places(report) == ["a.py:5"]
    assert messages(report) == [
        "`os` is imported but never used. That is on line 1, and this edit is the cause."
    ]


def test_an_import_that_was_already_unused_is_not_the_changes():
    base = {"a.py": "from a import b\nx = 1\n"}
    assert not places(report_on([UNUSED], {"a.py": "from a import b, c\nx = c\n"}, base))


def test_a_name_that_another_changed_file_takes_from_this_one_is_passed_on():
    head = {"kit.py": "from a import b\nx = 1\n", "main.py": "import kit\nkit.b()\n"}
    assert not places(report_on([UNUSED], head))


def test_a_first_party_rust_type_is_reported_but_never_a_trait():
    siblings = CARGO | {"src/lib.rs": "mod a;\npub struct Size;\npub trait Measure {}\n"}
    assert lines_found(UNUSED, "src/a.rs", "use crate::Size;\nuse crate::Measure;\n", siblings) == [
        1
    ]


def test_a_rust_import_may_serve_a_child_module():
    siblings = CARGO | {"src/a.rs": "use super::*;\npub type A = Arc<u8>;\n"}
    text = "use std::sync::Arc;\nuse std::sync::Mutex;\nmod a;\n"
    assert lines_found(UNUSED, "src/lib.rs", text, siblings) == [2]


def test_a_fix_deletes_only_a_line_that_holds_nothing_else():
    text = "import os\nimport re, sys\nif sys:\n    import json\n"
    findings = report_on([UNUSED], {"a.py": text}).analysis.findings
    assert [finding.fix and finding.fix.line for finding in findings] == [1, None, None]


def test_thousands_of_imports_are_each_judged():
    imports = "".join(f"from m import name{n}\n" for n in range(2000))
    uses = "".join(f"name{n}()\n" for n in range(1, 2000))
    assert lines_found(UNUSED, "a.py", imports + uses) == [1]


def test_a_use_that_broken_code_may_hold_is_unverified():
    report = report_on([UNUSED], {"a.py": "import os\nx = 1\ndef f(a):\n    os = ?? a\n"})
    assert not places(report)
    assert any("whether `os` is used" in gap.reason for gap in report.analysis.gaps)


def test_broken_code_costs_only_the_names_in_it():
    assert places(report_on([UNUSED], {"a.py": "import os\nx = 1\ndef broken(:\n"})) == ["a.py:1"]


@pytest.mark.parametrize(("kept", "found"), [("b, c, d", ["new.py:1"]), ("c, d", [])])
def test_an_unused_import_has_moved_only_if_it_left_its_old_file(kept, found):
    base = {"old.py": "from a import b, c\nprint(c)\n"}
    head = {"old.py": f"from a import {kept}\nprint(c, d)\n", "new.py": "from a import b\nx = 1\n"}
    assert places(report_on([UNUSED], head, base)) == found
