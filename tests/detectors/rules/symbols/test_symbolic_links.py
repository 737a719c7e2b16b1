"""Nothing is said to be missing from a symbolic link, or from what lies behind one."""

import pytest

from detectors.model import Config, Found, Proposal, Side, Unknown
from detectors.needs import Ecosystem, Entry, Listing
from detectors.packages.environment import own_index_around
from detectors.repo import Repo
from tests.detectors.rules.symbols.scans import CARGO, GO_MOD, JAVA, PYPROJECT
from tests.support import commit, scan_payload

PYTHON = "def real():\n    return 1\n"
JAVA_USER = (
    "package com.acme.app;\nimport com.acme.app.{0}.Kit;\nclass {1} {{ {{ Kit.real(); }} }}\n"
)
FILES = {
    **PYPROJECT,
    **GO_MOD,
    **CARGO,
    "app/__init__.py": "",
    "app/star.py": "from .kit import *\n",
    "app/tools/other.py": "",
    "kit/other.go": "package kit\n",
    "src/lib.rs": "mod a;\npub mod kit;\npub mod linked;\n",
    "web/all.ts": 'export * from "./kit";\n',
    f"{JAVA}/Main.java": "package com.acme.app;\nclass Main {}\n",
    f"{JAVA}/kit/Other.java": "package com.acme.app.kit;\nclass Other {}\n",
    "shared/kit.txt": PYTHON,
}
LINKS = [
    *("app/kit.py", "app/tools/__init__.py", "app/linked", "web/kit.ts", "web/linked"),
    *("kit/kit.go", "linked", "src/kit.rs", "src/linked", f"{JAVA}/kit/Kit.java", f"{JAVA}/linked"),
]
USERS = {
    "app/a.py": (
        "import app.kit\nimport app.linked.inner\nfrom app import kit, star, tools\n"
        "from app.kit import real\nfrom app.linked import one\nfrom app.star import two\n"
        "from app.tools import three\n\nprint(real(), one, two, three, kit.real(), star.real())\n"
        "print(tools.real(), app.kit.real(), app.linked.inner.real())\n"
    ),
    "web/a.ts": (
        'import { a } from "./kit";\nimport { b } from "./all";\nimport { c } from "./linked";\n'
        'import { d } from "./linked/inner";\nimport * as kit from "./kit";\n'
        "a(b, c, d, kit.e());\n"
    ),
    "main.go": (
        'package main\n\nimport (\n\t"example.com/app/kit"\n\t"example.com/app/linked"\n'
        '\t"example.com/app/linked/inner"\n)\n\nfunc main() { kit.Real(linked.A, inner.B) }\n'
    ),
    "src/a.rs": "pub use crate::kit::real;\npub use crate::linked::inner::other;\n",
    f"{JAVA}/A.java": JAVA_USER.format("kit", "A"),
    f"{JAVA}/B.java": JAVA_USER.format("linked", "B"),
    "README.md": "[a](web/linked/a.md)\n\n```python\nfrom app.kit import real\n```\n",
    "web/wrong.ts": 'import { a } from "./nowhere";\na();\n',
}


@pytest.mark.parametrize("is_new", [False, True])
@pytest.mark.parametrize("is_committed", [False, True])
def test_a_link_may_hold_anything(tmp_path, is_new, is_committed):
    base = commit(tmp_path, FILES)
    for link in LINKS:
        target = "shared/kit.txt" if "." in link else "shared"
        (tmp_path / link).symlink_to("../" * link.count("/") + target)
    base = base if is_new else commit(tmp_path, {})
    head = commit(tmp_path, USERS)
    sides = ["--base", base, *(["--head", head] if is_committed else [])]
    findings = scan_payload(*sides, cwd=tmp_path)["findings"]
    assert [(each["rule"], each["file"]) for each in findings] == [
        ("missing-module", "web/wrong.ts")
    ]


def test_a_linked_build_file_may_set_an_index():
    repo = Repo([], Config(), Proposal(), whole_tree=False)
    repo.start_round({Listing(Side.HEAD): Found({"Dockerfile": Entry(9, opaque=True)})})
    answer = own_index_around(repo, Ecosystem.PYPI, "requirements.txt")
    assert isinstance(answer, Unknown) and "symbolic link" in answer.reason
