import pytest

from detectors.model import Tier
from tests.detectors.rules.references.scans import stale
from tests.support import scan_change

FILES = {
    "scripts/seed_db.py": "print(1)\n",
    "web/tools/pack.js": "pack();\n",
    "conf/small/train.yaml": "a: 1\n",
}
CI = ".github/workflows/ci.yml"


def workflow(*steps, checkout="{}"):
    head = "on: push\njobs:\n  a:\n    steps:\n      - uses: actions/checkout@v4\n"
    return f"{head}        with: {checkout}\n" + "".join(f"      - {step}\n" for step in steps)


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("run.sh", "set -e\npython3 -u scripts/seed.py --all\n", 2),
        ("run.sh", "cd web\nnode tools/build.js\n", 2),
        ("run.sh", "(cd /tmp)\npytest \\\n  scripts/test_seed.py::test_all\n", 3),
        ("run.sh", "train --config=conf/large/train.yaml\n", 1),
        ("ci/run.sh", 'HERE="$(cd "$(dirname "$0")" && pwd)"\nsource "$HERE/lib.sh"\n', 2),
        ("Makefile", "seed:\n\t@cd web\n\t$(PYTHON) scripts/seed.py $(ARGS)\n", 3),
        ("Dockerfile", "FROM a\nCOPY --chown=a \\\n  scripts/seed.py /srv/\n", 3),
        (CI, workflow("run: |\n          echo ${{ github.sha }}\n          bash ci/a.sh"), 9),
        (CI, workflow("run: python scripts/seed_db.py\n        working-directory: web"), 7),
        (CI, workflow("uses: ./.github/actions/setup"), 7),
        (CI, "on:\n  push:\n    paths:\n      - web/tool/**\n", 4),
        (".gitlab-ci.yml", "test:\n  script:\n    - python scripts/seed.py\n", 3),
        ("web/package.json", '{\n"scripts": {\n"a": "node tools/a.js"\n}\n}\n', 3),
        ("web/package.json", '{\n"bin": {"pack": "./tools/cli.js"}\n}\n', 2),
        ("Cargo.toml", '[workspace]\nmembers = [\n  "web",\n  "crates/core",\n]\n', 4),
        ("pyproject.toml", '[project]\nreadme = "README.rst"\n', 2),
        (".github/dependabot.yml", "updates:\n- directory: /\n- directory: /ui\n", 3),
        (".readthedocs.yaml", "sphinx:\n  configuration: docs/conf.py\n", 2),
        ("mkdocs.yml", "docs_dir: web\nnav:\n- Guide:\n  - Start: start.md\n", 4),
        ("Procfile", "web: gunicorn shop:app\nrelease: python scripts/seed.py\n", 2),
        ("tox.ini", "[testenv]\ncommands =\n  pytest {posargs}\n  python scripts/seed.py\n", 4),
        ("MANIFEST.in", "include scripts/seed_db.py NOTES.md\n", 1),
        ("requirements-dev.txt", "-r requirements.txt\n", 1),
        ("CODEOWNERS", "* @a\ntools/ @a\n*.go @a\n/tools/ @a\n", 4),
        ("README.md", "```console\n$ python scripts/seed.py\nWrote scripts/a.py\n```\n", 2),
        ("README.md", "It is set in `web/small/train.yaml`.\n", 1),
    ],
)
def test_a_new_reference_to_nothing(path, text, line):
    assert list(stale({path: text}, FILES)) == [f"{path}:{line}"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("run.sh", "node tools/pack.js\n"),
        ("run.sh", "if [ -f scripts/local.sh ]; then . scripts/local.sh; fi\n"),
        ("run.sh", "curl -o scripts/get.py $URL\npython scripts/get.py\n"),
        ("run.sh", "git clone https://example.com/b.git\ncd b\npython scripts/train.py\n"),
        ("run.sh", 'cd "$1"\npython scripts/train.py\n'),
        ("run.sh", "python scripts/train.py || true\necho python scripts/a.py\n"),
        ("run.sh", "docker run a python scripts/train.py\n"),
        ("run.sh", "python scripts/seed_db.py --output conf/large/train.yaml\n"),
        ("run.sh", "cat <<EOF\npython scripts/train.py\nEOF\n"),
        ("Makefile", "scripts/a.py:\n\tgenerate\nrun: scripts/a.py\n\tpython scripts/a.py\n"),
        ("Dockerfile", "FROM a\nCOPY --from=b scripts/a.py /\nRUN python scripts/a.py\n"),
        ("docker/Dockerfile", "FROM a\nCOPY tools/pack.js scripts/*.txt /srv/\n"),
        (CI, workflow("run: bash ci/a.sh", checkout="{repository: acme/other}")),
        (CI, workflow("run: bash own/ci/a.sh", checkout="{path: own}")),
        (CI, workflow("{uses: actions/download-artifact@v4, with: {path: ci}}", "run: sh ci/a.sh")),
        (CI, "on: push\njobs: [\n"),
        (".github/workflows/disabled/ci.yml", workflow("run: bash ci/a.sh")),
        ("mkdocs.yml", "docs_dir: web\nnav:\n- API: reference/shop.md\n- https://a.org/a.md\n"),
        ("web/package.json", '{\n"main": "lib/index.js"\n}\n'),
        ("tox.ini", "[testenv]\nchangedir = {envtmpdir}\ncommands = python scripts/seed.py\n"),
        ("tox.ini", "[testenv]\ncommands = python {envdir}/scripts/seed.py\n"),
        ("README.md", "Create `scripts/report.py`.\n\n```sh\npython scripts/my_job.py\n```\n"),
        ("docs/plans/next.md", "```sh\npython scripts/report.py\n```\n"),
        ("templates/app/Dockerfile", "FROM a\nCOPY scripts/a.py /\n"),
    ],
)
def test_a_path_that_need_not_be_in_the_repository(path, text):
    assert not stale({path: text}, FILES)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("run.sh", "lint scripts/seed_db.py\n"),
        ("scripts/run.sh", "python seed_db.py\n"),
        ("Dockerfile.dev", "COPY scripts /srv\n"),
        ("README.md", "See scripts/seed_db.py.\n"),
        ("docs/use.rst", "See ``scripts/seed_db.py``.\n"),
        ("pyproject.toml", 'tool.hatch.build.include = ["scripts/*.py"]\n'),
    ],
)
def test_a_reference_that_a_deletion_leaves_behind(path, text):
    kept = {"scripts/keep.txt": "a"} if path.startswith("scripts/") else {}
    found = stale({}, FILES | kept | {path: text}, delete=["scripts/seed_db.py"])
    assert list(found) == [f"{path}:1"]
    assert found[f"{path}:1"].startswith("The change deletes `scripts")


def test_a_sentence_may_tell_of_the_deletion():
    head = {"README.md": "We dropped `scripts/seed_db.py`.\n"}
    assert not stale(head, FILES, delete=["scripts/seed_db.py"])


def test_a_command_does_not_follow_its_file_into_a_folder():
    base = {"train.py": "print(1)\n", "README.md": "```sh\npython train.py\n```\n"}
    found = stale({"src/train.py": "print(1)\n"}, base, renames={"src/train.py": "train.py"})
    assert list(found) == ["README.md:2"]


@pytest.mark.parametrize(
    ("path", "text", "gone", "line"),
    [
        ("mkdocs.yml", "nav:\n- Start: start.md\n", "docs/start.md", 2),
        ("compose.yml", "services:\n a:\n  build: {dockerfile: docs/Site}\n", "docs/Site", 3),
        (
            "compose.yml",
            "services:\n a:\n  build: {context: docs, dockerfile: Site}\n",
            "docs/Site",
            3,
        ),
    ],
)
def test_a_deleted_file_that_a_setting_names_from_another_folder(path, text, gone, line):
    base = {path: text, gone: "a\n", "docs/index.md": "# Shop\n"}
    assert list(stale({}, base, delete=[gone])) == [f"{path}:{line}"]


@pytest.mark.parametrize("context", ["https://example.com/a.git", "$TOP", "../other", "/srv"])
def test_a_dockerfile_in_a_context_elsewhere(context):
    text = f"services:\n a:\n  build:\n   context: {context}\n   dockerfile: scripts/Dockerfile\n"
    assert not stale({"compose.yml": text}, FILES)


@pytest.mark.parametrize(
    ("page", "text", "tier"),
    [
        (".taskmaster/docs/workflow.md", "See `scripts/seed_db.py`.\n", Tier.SIGNAL),
        ("docs/cache-spike.md", "- scripts/seed_db.py (new)\n", Tier.SIGNAL),
        ("docs/cache-spike.md", "```sh\npython scripts/seed_db.py\n```\n", Tier.PROMPT),
        (".taskmaster/CLAUDE.md", "See `scripts/seed_db.py`.\n", Tier.PROMPT),
        ("docs/use.md", "See `scripts/seed_db.py`.\n", Tier.PROMPT),
    ],
)
def test_a_passing_mention_in_a_working_note_is_a_signal(page, text, tier):
    base = FILES | {page: text, "scripts/other.py": ""}
    report = scan_change({}, base, delete=["scripts/seed_db.py"])
    assert [each.tier for each in report.analysis.findings if each.rule == "stale-path"] == [tier]
