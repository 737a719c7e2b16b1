import json

import pytest

from tests.detectors.packages.lock_files import lock
from tests.support import facts, scan_change

SETUP = "import subprocess\nfrom setuptools import setup\n{}\nsetup(name='app')\n"


def scripts(head, base=None):
    return facts(scan_change(head, base), "install-script")


def package(**table):
    return {"package.json": json.dumps({"scripts": table}, indent=1)}


def scripted(packages):
    document = json.loads(lock("npm", packages)["package-lock.json"])
    document["packages"]["node_modules/kit"]["hasInstallScript"] = True
    return {"package-lock.json": json.dumps(document, indent=1)}


def test_a_new_hook_says_what_it_runs():
    (fact,) = scripts(package(postinstall="node a.js"), package())
    assert fact.message == "`postinstall` is new, and runs `node a.js` on install."


def test_a_hook_that_users_never_run_says_so():
    (fact,) = scripts(package(prepare="husky"), package())
    assert fact.question == "Must `prepare` run in every checkout?"


def test_a_hook_changes_with_the_scripts_that_it_calls():
    def calling(command):
        return package(postinstall="npm run fetch", fetch=f"{command} && npm run postinstall")

    (fact,) = scripts(calling("curl b"), calling("curl a"))
    assert "is changed" in fact.message and "curl b" in fact.message


@pytest.mark.parametrize(
    ("head", "base"),
    [
        ({"setup.py": SETUP.format("subprocess.run(['make'])")}, {"setup.py": SETUP.format("")}),
        ({"setup.py": SETUP.format("class Fetch(install): pass")}, {}),
        ({"composer.json": '{"scripts": {"post-install-cmd": ["make"]}}'}, {}),
        ({"build.rs": "fn main() {}\n"}, {"Cargo.toml": '[package]\nname = "a"\n'}),
        ({"ext/a/extconf.rb": 'require "mkmf"\n'}, {}),
        (
            {"scripts/a.js": "b();\n"},
            package(install="node scripts/a") | {"scripts/a.js": "a();\n"},
        ),
        ({"lib/a.js": "b();\n"}, package(install="node ./lib/a.js") | {"lib/a.js": "a();\n"}),
        (scripted({"kit": "1.0.1"}), lock("npm", {"kit": "1.0.0"})),
    ],
)
def test_other_code_that_runs_on_install(head, base):
    assert [fact.path for fact in scripts(head, base)] == list(head)


@pytest.mark.parametrize(
    ("head", "base"),
    [
        (package(postinstall="a", test="c"), package(postinstall="a", test="b")),
        (package(), package(postinstall="a")),
        (package(prepare="yarn build", build="b"), package(prepare="yarn build", build="a")),
        ({"src/a.ts": "b();\n"}, package(prepare="esbuild src/a.ts") | {"src/a.ts": "a();\n"}),
        ({"setup.py": SETUP.format("VERSION = 2")}, {"setup.py": SETUP.format("VERSION = 1")}),
        ({"src/build.rs": "pub fn build() {}\n"}, {"Cargo.toml": '[package]\nname = "a"\n'}),
        (
            {"install.js": "// b\na();\n"},
            package(install="node install") | {"install.js": "a();\n"},
        ),
        (scripted({"kit": "1.0.1"}), scripted({"kit": "1.0.0"})),
        (scripted({"kit": "1.0.1"}), lock("npm 1", {"kit": "1.0.0"})),
    ],
)
def test_what_changes_nothing_on_install(head, base):
    assert scripts(head, base) == []
