import json

import pytest

from detectors.facts import Facts
from detectors.model import Absent, Config, Found, Proposal
from detectors.needs import Entry, Extract, File, Listing
from detectors.repo import Repo
from detectors.symbols.index import Origin, origin_of
from detectors.symbols.summary import Summary
from tests.detectors.rules.symbols.scans import CARGO, GO_MOD

FILES = (
    GO_MOD
    | CARGO
    | {
        "app/__init__.py": "",
        "docker/Dockerfile": "",
        "api/src/__init__.py": "",
        "api/src/serve.py": "",
        "tools/shared/loose.py": "",
        "package.json": json.dumps({"name": "web"}),
        "tsconfig.json": json.dumps({"compilerOptions": {"baseUrl": "src"}}),
        "vite.config.js": "export default { resolve: { alias: { assets: './assets' } } };\n",
        "src/store/index.ts": "",
        "webpack.config.cjs": 'x = { alias: { "flags$": "./a", "@acme/kit/one$": "./b" } };',
        "vitest.config.ts": "export default { alias: [{ find: /^theme$/, replacement: './c' }] };",
        "jest.config.js": "export default { moduleNameMapper: { '^@shared/(.*)$': './d/$1' } };",
        "vue.config.js": "config.resolve.alias.set('brand$', './e');",
    }
)


def answer(files, need):
    if isinstance(need, Listing):
        return Found({path: Entry(len(text)) for path, text in files.items()})
    assert isinstance(need, File | Extract)
    if need.path not in files:
        return Absent()
    text = files[need.path]
    return Found(text.encode() if isinstance(need, File) else Facts(need.path, text).all(need.kind))


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.py", "import tomllib", Origin.STANDARD),
        ("a.py", "import app.anything", Origin.FIRST_PARTY),
        ("a.py", "import docker", Origin.THIRD_PARTY),
        ("a.py", "import loose", Origin.UNKNOWN),
        ("a.py", "import serve", Origin.UNKNOWN),
        ("src/a.ts", 'import "fs/promises"', Origin.STANDARD),
        ("src/a.ts", 'import "store"', Origin.FIRST_PARTY),
        ("src/a.ts", 'import "web/sub"', Origin.FIRST_PARTY),
        ("src/a.ts", 'import "@scope/name/sub"', Origin.THIRD_PARTY),
        ("src/a.ts", 'import "assets/logo.svg"', Origin.UNKNOWN),
        ("src/a.ts", 'import "flags"', Origin.UNKNOWN),
        ("src/a.ts", 'import "flags/more"', Origin.THIRD_PARTY),
        ("src/a.ts", 'import "@acme/kit/one"', Origin.UNKNOWN),
        ("src/a.ts", 'import "@acme/kit"', Origin.THIRD_PARTY),
        ("src/a.ts", 'import "theme"', Origin.UNKNOWN),
        ("src/a.ts", 'import "@shared/text"', Origin.UNKNOWN),
        ("src/a.ts", 'import "brand"', Origin.UNKNOWN),
        ("_tools/a.go", 'package a\nimport "example.com/apple"', Origin.UNKNOWN),
        ("src/a.ts", 'import "virtual:icons"', Origin.UNKNOWN),
        ("a.go", 'package a\nimport "net/http"', Origin.STANDARD),
        ("a.go", 'package a\nimport "example.com/app/kit"', Origin.FIRST_PARTY),
        ("a.go", 'package a\nimport "example.com/apple"', Origin.THIRD_PARTY),
        ("src/lib.rs", "use core::fmt;", Origin.STANDARD),
        ("src/lib.rs", "mod kit {}\nuse kit::A;", Origin.FIRST_PARTY),
        ("src/lib.rs", "use serde::Serialize;", Origin.THIRD_PARTY),
        ("A.java", "import java.util.List;", Origin.STANDARD),
    ],
)
def test_an_import_has_one_origin(path, text, expected):
    files, snapshot = FILES | {path: text}, {}
    [imported] = Facts(path, text).all(Summary)[0].imports
    repo = Repo([], Config(), Proposal(), whole_tree=False)
    while True:
        repo.start_round(snapshot)
        origin = origin_of(repo, path, imported)
        if not repo.wanted:
            break
        snapshot |= {need: answer(files, need) for need in repo.wanted}
    assert origin is expected
