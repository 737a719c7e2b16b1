import re

import pytest

from detectors.facts import Facts
from detectors.facts.functions import Function, symbol_at
from detectors.facts.statements import statement_after, statements_in
from detectors.languages import languages
from detectors.languages.nodes import span_of
from tests.detectors.languages.samples import PROGRAMS, in_function


@pytest.fixture(params=PROGRAMS)
def file(request):
    return Facts(request.param, PROGRAMS[request.param])


def kinds_in(file, body):
    return [statement.kind for statement in statements_in(file, body)]


def strings(file):
    return [file.syntax.text(node).strip() for node in file.syntax.nodes("string")]


def test_every_structural_language_has_a_sample():
    structural = {each for each in languages().values() if each.grammar and each.kind == "code"}
    structural -= {languages()["notebook"]}
    assert {Facts(path, text).language for path, text in PROGRAMS.items()} == structural


def test_functions(file):
    [save] = file.all(Function)
    assert not file.broken
    assert save.qualified_name == ("Store.save" if "Store" in file.text else "save")
    assert [text.strip("@#[]") for text in save.decorators] == re.findall("cached", file.text)
    written = re.search(r"save(?:\[T])?(\(.*?\))", file.text)
    assert file.text_of(save.parameters) == written[1]
    assert symbol_at(file, save.body.end_line) == save.qualified_name


def test_statements(file):
    assert kinds_in(file, file.all(Function)[0].body) == ["call", "branch", "return"]


def test_the_statement_after_a_comment(file):
    statement = statement_after(file, span_of(file.syntax.nodes("comment")[-1]))
    assert statement.kind == "call"
    assert "send" in statement.text and "\n" not in statement.text


@pytest.mark.parametrize(
    ("extension", "code"),
    [
        ("py", "each(lambda x: send(x))"),
        ("js", "each(x => send(x));"),
        ("go", "each(func(x int) { send(x) })"),
        ("rs", "each(|x| send(x));"),
        ("java", "each(x -> send(x));"),
        ("kt", "each { x -> send(x) }"),
        ("cs", "each(x => send(x));"),
        ("cpp", "each([](int x) { send(x); });"),
        ("rb", "each { |x| send(x) }"),
        ("rb", "each do |x|\n  send(x)\nend"),
        ("php", "each(fn($x) => send($x));"),
        ("swift", "each { x in send(x) }"),
        ("scala", "each(x => send(x))"),
        ("lua", "each(function(x) send(x) end)"),
    ],
)
def test_a_lambda_is_a_nameless_function_inside_its_parent(extension, code):
    file = Facts(f"a.{extension}", in_function(extension, code)[0])
    _, inner = file.all(Function)
    assert (inner.name, inner.parent, kinds_in(file, inner.body)) == ("", 0, ["call"])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.rb", "def f\nend\n"),
        ("a.lua", "M.f = function() end\n"),
        ("A.swift", "func f() {}\n"),
        ("A.kt", "fun f() {}\n"),
        ("a.go", "package a\nfunc f() {\n// Nothing.\n}\n"),
        ("a.ts", "class A { f = () => {} }\n"),
    ],
)
def test_an_empty_function_has_no_statements(path, text):
    file = Facts(path, text)
    [function] = file.all(Function)
    assert (function.name, kinds_in(file, function.body)) == ("f", [])


def test_a_comment_that_ends_a_block_heads_nothing():
    file = Facts("a.py", "if a:\n    b()\n    # Note.\nc()\n")
    assert statement_after(file, span_of(file.syntax.nodes("comment")[0])) is None


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "a.yml",
            "# c\nk: v\n'q': [w, 1]\nl:\n  - \"x\"\nb: |\n  y\n",
            ["v", "w", '"x"', "|\n  y"],
        ),
        ("a.toml", '# c\nk = "v"\n', ['"v"']),
        ("a.tf", '# c\nb "label" {\n  k = "v"\n  t = "${v}"\n}\n', ['"v"', '"${v}"']),
        ("a.sql", "/* c */ SELECT 'v', 1;\n", ["'v'"]),
        ("a.html", '<!-- c --><a href="v" id=w>t</a>\n', ['"v"', "w"]),
        ("a.css", '/* c */ a { b: "v"; c: url(w) }\n', ['"v"', "w"]),
        ("a.sh", "# c\nK=v\ncat <<E\nw\nE\n", ["v", "w"]),
        ("a.rb", "# c\nputs <<E\nw\nE\n", ["w\nE"]),
    ],
)
def test_comments_and_literals(path, text, expected):
    file = Facts(path, text)
    assert len(file.syntax.nodes("comment")) == 1
    assert strings(file) == expected


def test_a_template_goes_on_after_a_string_inside_it():
    file = Facts("a.js", "f(`${g('a')} tail`, code);")
    assert file.syntax.covering("string", file.source.index(b"tail")).type == "template_string"
    assert file.syntax.covering("string", file.source.index(b"code")) is None
