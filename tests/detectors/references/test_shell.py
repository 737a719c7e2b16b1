import posixpath

from hypothesis import given
from hypothesis import strategies as st

from detectors.facts import Facts
from detectors.references.reading import References
from detectors.references.records import TOP
from detectors.references.shell import Script

names = st.text("abc_", min_size=1, max_size=4)
programs = st.lists(names, min_size=1, max_size=3).map(lambda parts: "/".join(parts) + ".py")
#: Each form, with how many lines below its first the path stands.
FORMS = [
    ("python {}", 0),
    ('A=1 python3 -u "{}" --all', 0),
    ("sudo python \\\n  '{}'", 1),
    ("true && pytest {}::test_all | sort", 0),
    ("if true; then\n  uv run {}\nfi", 1),
    ('result="$(python {})"', 0),
]
NOT_READ = [
    "# python {}",
    "echo python {}",
    "cat <<'END'\npython {}\nEND",
    "python $FOLDER/{}",
    "python /srv/{}",
    "python {} || true",
    "docker run image python {}",
]
forms = st.sampled_from([*FORMS, *((form, None) for form in NOT_READ)])
SYNTAX = [
    *("python ", "a/b.py", "cd ", "popd", " ", "\n", "\n\t", "\\\n", '"', "'", "`", "$(", ")", "("),
    *(
        "$A",
        "${",
        "}",
        "A=",
        "=",
        "<<E\n",
        ">",
        "||",
        "&&",
        ";",
        "..",
        "/",
        "-m ",
        "-r ",
        "\0",
        "\r",
    ),
    *("dirname $0", "git clone ", "[ -f ", "COPY ", "- run: ", "script: ", "|\n  ", ": ", "*", "é"),
]
READ_AS = ["run.sh", "Makefile", "Dockerfile", "CODEOWNERS", ".gitlab-ci.yml", "MANIFEST.in"]


def mentions(text):
    script = Script("run.sh")
    script.read(text, 1, TOP)
    return list(script.mentions())


@given(st.lists(st.tuples(forms, programs), max_size=8))
def test_every_program_is_read_at_its_line_and_nothing_else_is(parts):
    text, expected = "", []
    for (form, offset), program in parts:
        if offset is not None:
            expected.append((text.count("\n") + 1 + offset, program))
        text += form.format(program) + "\n"
    assert [(each.line, each.path) for each in mentions(text)] == expected


@given(st.lists(st.tuples(names | st.just(".."), st.booleans()), max_size=6))
def test_a_path_starts_where_the_script_has_gone(steps):
    text, folder = "", "."
    for step, is_in_subshell in steps:
        text += f"(cd {step})\n" if is_in_subshell else f"cd {step}\n"
        if not (is_in_subshell or folder == ".."):
            folder = posixpath.normpath(f"{folder}/{step}")
    expected = {".": ("",), "..": ()}.get(folder, (folder,))
    assert mentions(f"{text}python a.py\n")[-1].start.folders == expected


@given(st.lists(st.sampled_from(SYNTAX), max_size=30), st.sampled_from(READ_AS))
def test_any_text_gives_only_relative_paths_on_lines_of_the_file(pieces, path):
    text = "".join(pieces)
    for references in Facts(path, text).all(References):
        for each in references.paths:
            assert 1 <= each.line <= text.count("\n") + 1
            assert each.path.isprintable()
            assert not each.path.startswith("/")
