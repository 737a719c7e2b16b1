import subprocess

from detectors.files.ignores import is_ignored, matcher
from tests.support import git, write

IGNORE_FILES = {
    ".gitignore": "*.gen.py\n!kept.gen.py\n/top.py\nbuild/\n!build/back.py\nout/*\n!out/in\n",
    "app/.gitignore": "!schema.gen.py\n/local.py\n!build/\nkept.gen.py\n",
    "out/deep/.gitignore": "!a.py\n",
    "only/.gitignore": "*\n!*/\n!*.py\n",
}
PATHS = """a.py a.gen.py kept.gen.py top.py app/top.py build/a.py build/back.py lib/build/a.py
    app/schema.gen.py app/other.gen.py app/kept.gen.py app/local.py app/sub/local.py app/build/a.py
    out/a.py out/in/a.py out/deep/a.py only/a.txt only/a.py only/sub/a.py only/sub/a.txt""".split()  # noqa: SIM905


def test_agrees_with_git(tmp_path):
    git(tmp_path, "init", "-q")
    write(tmp_path, IGNORE_FILES | dict.fromkeys(PATHS, ""))
    said = subprocess.check_output(["git", "check-ignore", *PATHS], cwd=tmp_path, text=True)
    assert [path for path in PATHS if is_ignored(path, IGNORE_FILES.get)] == said.split()


def test_a_folder_is_asked_about_with_a_slash():
    assert is_ignored("lib/build/", IGNORE_FILES.get)
    assert not is_ignored("lib/build", IGNORE_FILES.get)


def test_a_malformed_pattern_spares_the_others():
    matches = matcher(["!", "a\\", "[z-a]", "old/"])
    assert matches("old/a.py")
    assert not matches("a")
