import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectors.facts import Facts
from detectors.facts.flow import Unreachable
from detectors.files.notebooks import read_notebook
from detectors.files.text import split_lines
from detectors.model import Category, ChangeKind
from tests.support import places, prompts, scan_change, swallow, unverified


def cell(source, kind="code", **more):
    return {"cell_type": kind, "source": source.splitlines(True), **more}


def notebook(*cells, language="python", indent=1):
    cells = [cell(each) if isinstance(each, str) else each for each in cells]
    metadata = {"language_info": {"name": language}}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}, indent=indent) + "\n"


def line_of(text, word):
    return text[: text.index(word)].count("\n") + 1


def handlers(head, base=None):
    report = scan_change({"a.ipynb": head}, base and {"a.ipynb": base})
    return places(report, category=Category.EMPTY_ERROR_HANDLERS)


lines = st.text(st.sampled_from('ab "\\:,{}[]é\t\f\u2028'), max_size=8)
junk = st.recursive(
    lines | st.integers() | st.none(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["cells", "source", "cell_type", "\0"]), inner)
    ),
    max_leaves=6,
)


@st.composite
def cells(draw):
    """A cell's source, cut into strings anywhere or left as one."""
    source = "\n".join(draw(st.lists(lines, max_size=4)))
    cuts = sorted(draw(st.lists(st.integers(0, len(source)), max_size=4)))
    pieces = [source[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    return {
        "cell_type": draw(st.sampled_from(["code", "code", "markdown", "raw"])),
        "source": draw(st.sampled_from([source, pieces])),
        "outputs": [{"cell_type": "code", "source": draw(st.lists(lines, max_size=2))}],
    }


@given(st.lists(cells(), max_size=4), st.sampled_from([None, 0, 1]), st.booleans(), st.booleans())
def test_every_line_of_code_is_read_at_the_line_where_it_starts(cells, indent, ascii, sort):
    text = json.dumps({"cells": cells}, indent=indent, ensure_ascii=ascii, sort_keys=sort)
    read = read_notebook(text)
    code = [each for each in cells if each["cell_type"] == "code"]
    written = [line for each in code for line in split_lines("".join(each["source"])) if line]
    rows = list(zip(split_lines(read.code), read.file_lines, strict=True))
    assert [line for line, _ in rows if line] == written
    assert list(read.file_lines) == sorted(read.file_lines)
    for line, number in rows:
        assert json.dumps(line[:1], ensure_ascii=ascii)[1:-1] in text.split("\n")[number - 1]


@given(junk, st.integers(0, 200))
def test_no_json_and_no_part_of_it_raises(document, length):
    for text in (json.dumps(document), json.dumps({"cells": [document]})[:length]):
        read = read_notebook(text)
        assert read is None or len(split_lines(read.code)) == len(read.file_lines)


@pytest.mark.parametrize("indent", [1, 4, None])
@pytest.mark.parametrize("source", [swallow(), swallow().splitlines(True)], ids=["string", "list"])
def test_a_finding_is_at_its_line_in_the_file(source, indent):
    shown = cell("1", outputs=[{"text": ["noise\n"] * 500, "data": {"image/png": "A" * 90_000}}])
    first = {"cell_type": "code", "source": "a = 1\n" * 30}
    last = {"cell_type": "code", "source": source}
    text = notebook(cell("# Notes", "markdown"), shown, first, last, indent=indent)
    assert handlers(text) == [f"a.ipynb:{line_of(text, 'except')}"]


def test_running_a_notebook_again_changes_no_code():
    before, after = (notebook(cell("1", outputs=["a"] * n), swallow()) for n in (1, 9))
    report = scan_change({"a.ipynb": after}, {"a.ipynb": before})
    assert not report.analysis.findings
    assert report.analysis.files[0].kind in (ChangeKind.DOCS, ChangeKind.FORMAT)


MAGICS = [
    "%matplotlib inline",
    "!pip install -q 'a>=1' \\\n  b",
    "if a:\n    !echo it's here",
    "files = !ls",
    "took, _ = %timeit -o run()",
    "%%time\nrun()",
    "%%bash\nif true; then\n  echo (\nfi",
    "pip install numpy",
    "run?",
    "a = (b\n  % c\n  != d)",
]


@pytest.mark.parametrize("magic", MAGICS)
def test_a_magic_costs_no_other_line(magic):
    text = notebook("%load_ext autoreload", magic, swallow())
    assert not [region for region in Facts("a.ipynb", text).broken if region.is_error]
    assert handlers(text) == [f"a.ipynb:{line_of(text, 'except')}"]


def test_a_name_in_a_shell_line_is_a_use_and_no_fix_is_offered_for_json():
    text = notebook("import sys\nimport heapq\n", "!{sys.executable} -V")
    [finding] = prompts(scan_change({"a.ipynb": text}))
    assert (finding.rule, finding.line) == ("unused-import", line_of(text, "heapq"))
    assert (finding.snippet, finding.fix) == ("import heapq", None)


def test_another_kernel_is_read_in_its_own_language():
    script = notebook("try {\n  run();\n} catch (e) {}\n", language="typescript")
    assert handlers(script) == [f"a.ipynb:{line_of(script, 'catch')}"]
    assert Facts("a.ipynb", notebook("x <- 1", language="R")).language.name == "r"
    assert handlers(notebook(swallow(), language="mojo")) == []


def test_a_secret_is_masked_in_a_notebook_on_one_line():
    first = "a = 1\n" * 40
    leak = 'import heapq; password = "hunter2Hunter2x"'
    [finding] = prompts(scan_change({"a.ipynb": notebook(first, leak, indent=None)}))
    assert (finding.line, "hunter2" in finding.snippet) == (1, False)


def test_a_damaged_notebook_is_listed():
    report = scan_change({"a.ipynb": notebook("a = 1").replace("[", "<<<<<<< HEAD\n[", 1)})
    assert ["not a valid notebook" in gap.reason for gap in unverified(report)] == [True]


@pytest.mark.parametrize("indent", [1, None])
@pytest.mark.parametrize(
    ("sources", "dead"),
    [
        (["raise SystemExit", "print(1)"], 0),
        (["while True:\n    print(0)\n", "print(1)"], 0),
        (["print(0)", "raise SystemExit\nprint(1)", "print(2)"], 1),
    ],
)
def test_code_is_dead_only_to_the_end_of_its_cell(sources, dead, indent):
    runs = Facts("a.ipynb", notebook(*sources, indent=indent)).all(Unreachable)
    assert sum(len(run.statements) for run in runs) == dead
