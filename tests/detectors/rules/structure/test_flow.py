"""Each case is a function's body, with » on the line that should be reported."""

import pytest

from tests.detectors.languages.samples import in_function
from tests.support import places, scan_change

BRACED = ("js", "ts", "tsx", "vue", "svelte", "java", "cs", "c", "cpp", "php", "kt", "scala")
SWITCH = "switch (a) {\ncase 1: return 1;\n%s\n}\n"

UNREACHABLE = [
    *((name, "return 1;\n»save();\nsend();") for name in (*BRACED, "rs", "go", "swift", "rb")),
    *(
        (name, "if (a) { return 1; } else if (b) { return 2; } else { return 3; }\n»save();")
        for name in (*BRACED, "rs", "go", "swift")
    ),
    *((name, SWITCH % "default: return 2;" + "»save();") for name in ("js", "java", "cs", "c")),
    *((name, "while (a) {\ncontinue;\n»save();\n}") for name in ("js", "java", "c", "php", "kt")),
    ("py", "raise Failed(\n    a,\n)\n# Later.\n»save()"),
    ("py", 'return """\na\n"""\n»save()'),
    ("py", "return a\n»return a + 1"),
    ("py", "»return a; save()"),
    ("py", "sys.exit(1)\n»save()"),
    ("py", "while True:\n    poll()\n»save()"),
    ("py", "return a\n»assert a.ok"),
    ("go", 'log.Fatal("no")\n»save()'),
    ("c", "exit(1);\n»save();"),
    ("py", "return a\n»def misplaced(self):\n    save()"),
    ("py", "if a:\n    return 1\nelif b:\n    raise B\nelse:\n    return 2\n»save()"),
    ("py", "try:\n    return load()\nexcept OSError:\n    raise B\nfinally:\n    f()\n»save()"),
    ("py", "match a:\n    case 1:\n        return 1\n    case _:\n        return 2\n»save()"),
    ("js", "return {\n  a,\n};\nfunction hoisted() {}\n»save();"),
    ("js", "return {};\n»save();"),
    ("js", "return a.map((b) => {\n  f(b);\n});\n»save();"),
    ("js", "switch (a) {\ncase 1:\nbreak;\n»save();\ncase 2:\nsend();\n}"),
    ("go", 'panic("no")\n»save()'),
    ("rs", "match a { 1 => return 1, _ => panic!() };\n»save()"),
    ("rs", "return 1;\n»Value::Null"),
    ("kt", "when (a) {\n1 -> return 1\nelse -> throw B()\n}\n»save()"),
    ("rb", 'raise B, "no"\n»save'),
    ("rb", "if a\n  return 1\nelsif b\n  return 2\nelse\n  raise B\nend\n»save"),
    ("php", "throw new B();\n»save();"),
    ("swift", "throw B()\n»save()"),
    ("sh", "return 1\n»save"),
    ("sh", "if a; then\nexit 1\n»save\nelse\nsend\nfi"),
    ("sh", "if a; then return 1; else return 2; fi\n»save"),
    ("lua", "if a then return 1 else return 2 end\n»save()"),
    ("lua", 'error("no")\n»save()'),
]
REACHABLE = [
    *((name, "if (a) return 1;\nsave();") for name in BRACED),
    *(
        (name, "if (a) { return 1; } else if (b) { return 2; }\nsave();")
        for name in (*BRACED, "rs", "go", "swift")
    ),
    *((name, SWITCH % "case 2: return 2;" + "save();") for name in ("js", "java", "cs", "c")),
    *((name, SWITCH % "break;\ndefault: break;" + "save();") for name in ("js", "java", "php")),
    ("js", SWITCH % "default: if (b) break; return 2;" + "save();"),
    ("js", "return f();\nvar b;\nfunction f() {}"),
    ("js", "try { return load(); } catch (e) { report(e); }\nsave();"),
    ("js", "return 1;\n// eslint-disable-next-line no-unreachable\nsave();"),
    ("js", "return 1 +* (;\nsave();"),
    ("ts", "return f();\ntype B = 1;\ninterface C {}"),
    ("py", "raise NotImplementedError\nyield a"),
    ("py", "sys.exit(1)\nreturn a"),
    ("py", "while True:\n    if poll():\n        break\nsave()"),
    ("rb", "loop { a.next }\nsave"),
    ("py", "with suppress(B):\n    return load()\nsave()"),
    ("py", "for b in a:\n    return b\nelse:\n    return 1\nsave()"),
    ("py", "if a:\n    return 1\nelif b:\n    return 2\nsave()"),
    ("py", "if a:\n    return 1\nelse:\n    return 2\nraise AssertionError"),
    ("go", "goto end\nend:\nsave()"),
    ("go", "switch a {\ncase 1:\ndefault:\nif b { return 1 }\nreturn 2\n}\nsave()"),
    ("rs", "#[cfg(unix)]\nreturn 1;\nsave()"),
    ("rs", "return f();\nfn f() {}"),
    ("rs", "let Some(b) = a else { return 1 };\nsave()"),
    ("c", "#ifdef A\nreturn 1;\n#endif\nsave();"),
    ("c", "return 1;\nif (0) {\nfail: save();\n}"),
    ("c", "return 1;\nEND_TRY(a);"),
    ("cs", "#if A\nreturn 1;\n#else\nSave();\n#endif\nSend();"),
    ("cs", "return F();\nint F() => 1;"),
    ("kt", "val b = a ?: return 1\nb.each { return@each }\nsave()"),
    ("rb", "return 1 if a\nraise B unless b\nb or return\nsave"),
    ("rb", "return load\nrescue B\nsave\nensure\nsend"),
    ("rb", "raise B, <<~TEXT\n  no\nTEXT"),
    ("swift", "guard a else { return 1 }\nsave()"),
    ("swift", "return\nsave()"),
    ("swift", "#if os(Linux)\nreturn 1\n#else\nsave()\n#endif"),
    ("sh", "a || return 1\nexit 1 &\n(exit 1)\nexit | cat\nsave"),
    ("sh", "case $a in\nb) return 1 ;;\nc) save ;;\nesac\nsend"),
    ("lua", "goto done\n::done::\nsave()"),
    ("lua", 'local error = report\nerror("no")\nsave()'),
]


@pytest.mark.parametrize(("extension", "body"), UNREACHABLE + REACHABLE)
def test_unreachable_code(extension, body):
    text, marked = in_function(extension, body)
    path = f"app.{extension}"
    found = places(scan_change({path: text}), "unreachable-code")
    assert found == [f"{path}:{line}" for line in marked]


@pytest.mark.parametrize("extension", [*BRACED, "rs", "go", "swift"])
def test_a_branch_that_is_never_taken(extension):
    text, marked = in_function(extension, "»if (false) {\nsave();\n}\nif (false == a) { send(); }")
    path = f"app.{extension}"
    assert places(scan_change({path: text}), "never-true-branch") == [f"{path}:{marked[0]}"]


def test_old_dead_code_is_not_blamed_on_an_edit_beside_it():
    old = "def f(a):\n    return a\n    save()\n"
    report = scan_change({"a.py": old.replace("return a", "return a + 1")}, {"a.py": old})
    assert places(report, "unreachable-code") == []


LEVELS = {
    **dict.fromkeys((*BRACED, "rs", "go", "swift"), ("if (a) {", "}")),
    "rb": ("a.each do |b|", "end"),
    "lua": ("if a then", "end"),
    "sh": ("if a; then", "fi"),
}


@pytest.mark.parametrize("extension", LEVELS)
@pytest.mark.parametrize("depth", [3, 4])
def test_deep_nesting(extension, depth):
    opening, closing = LEVELS[extension]
    text, _ = in_function(extension, "\n".join([opening] * depth + ["f();"] + [closing] * depth))
    assert len(places(scan_change({f"a.{extension}": text}), "deep-nesting")) == depth - 3


@pytest.mark.parametrize("extension", [*BRACED, "rs", "go", "swift"])
def test_else_if_is_flat(extension):
    text, _ = in_function(extension, " else ".join(["if (a) { f(); }"] * 6))
    assert places(scan_change({f"a.{extension}": text}), "deep-nesting") == []


def test_an_inner_function_starts_again():
    text, _ = in_function("js", "if (a) { if (a) { f(() => { if (a) { if (a) { g(); } } }); } }")
    assert places(scan_change({"a.js": text}), "deep-nesting") == []
