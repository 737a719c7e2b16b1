import pytest

from tests.support import scan_change

#: Each has two functions that must not be taken for one another.
SOURCES = {
    "cart.py": "def total(a):\n    return ONE\n\n\ndef label(a):\n    return TWO\n",
    "owners.py": "class A:\n    def run(self):\n        return ONE\n\n\n"
    "class B:\n    def run(self):\n        return TWO\n",
    "nested.js": "function a() {\n  function step() {\n    return ONE;\n  }\n}\n"
    "function b() {\n  function step() {\n    return TWO;\n  }\n}\n",
    "arrows.ts": "const a = (x) => {\n  return x.map(() => ONE);\n};\n"
    "const b = (x) => {\n  return x.map(() => TWO);\n};\n",
    "Overloads.java": "class Overloads {\n  int of(int a) {\n    return ONE;\n  }\n"
    "  int of(long a) {\n    return TWO;\n  }\n}\n",
    "methods.go": "package m\n\nfunc (a *A) Run() int {\n\treturn ONE\n}\n\n"
    "func (b *B) Run() int {\n\treturn TWO\n}\n",
}
CART = SOURCES["cart.py"]


def changed(head, base=None):
    return scan_change(head, base or {}).analysis.changed_functions


def identities(head, base=None):
    return {function.identity for function in changed(head, base)}


@pytest.mark.parametrize("path", SOURCES)
def test_edits_meet_only_in_the_same_function(path):
    def edit(old, new):
        return identities({path: SOURCES[path].replace(old, new)}, {path: SOURCES[path]})

    assert len(edit("ONE", "1")) == len(edit("TWO", "2")) == 1
    assert edit("ONE", "1") == edit("ONE", "3") != edit("TWO", "2")


def test_a_function_is_placed_at_its_first_edit_and_may_be_added_or_removed():
    edited = {"cart.py": CART.replace("TWO", "2")}
    assert [each[1:] for each in changed(edited, {"cart.py": CART})] == [("label", "cart.py", 6)]
    label = identities(edited, {"cart.py": CART})
    assert identities({"cart.py": CART.partition("\n\n")[0] + "\n"}, {"cart.py": CART}) == label
    assert label < identities({"cart.py": CART})
    assert not label & identities({"other.py": CART})


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("tests/test_cart.py", "TWO", "2"),
        ("cart.py", "    return TWO", "    # As on the receipt.\n    return TWO"),
        ("cart.py", "def total", "LIMIT = 3\n\n\ndef total"),
        ("CHANGELOG.md", "TWO", "2"),
    ],
)
def test_tests_comments_and_what_lies_outside_a_function_do_not_count(path, old, new):
    assert not changed({path: CART.replace(old, new)}, {path: CART})
