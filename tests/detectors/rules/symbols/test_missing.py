import json

import pytest

from tests.detectors.rules.symbols.scans import (
    CARGO,
    GO_MOD,
    INVENTED,
    JAVA,
    PYPROJECT,
    lines_found,
    messages,
    report_on,
)
from tests.support import places, unverified

APP = {"app/__init__.py": "", "app/kit.py": "def real(): ...\n"}
KIT = {"src/kit.ts": "export const real = 1;\n"}
ALIAS = {"tsconfig.json": json.dumps({"compilerOptions": {"paths": {"@/*": ["./src/*"]}}})}
GO = GO_MOD | {"kit/kit.go": "package kit\n\nconst (\n\tReal = 1\n)\n"}
RUST = CARGO | {
    "src/lib.rs": "mod a;\npub mod kit;\n",
    "src/kit.rs": "pub fn real() {}\npub enum Mode { On }\n",
}
JAVA_KIT = "package com.acme.app.kit;\npublic class Kit { static int real; class In {} }\n"
JVM = {f"{JAVA}/kit/Kit.java": JAVA_KIT}
RENAMING, TYPE_STAR = "from . import kit as text\n", 'export type * from "./kit";\n'
SUFFIXED = {
    "tsconfig.json": '{"extends": "./base.json"}',
    "base.json": json.dumps(
        {"compilerOptions": {"moduleSuffixes": ["_kiosk", ".tv", ""], "paths": {"@/*": ["src/*"]}}}
    ),
    "src/box_kiosk.ts": "export const wide = 1;\n",
}
MAIN = f"{JAVA}/Main.java"


def go(body, package="kit"):
    return f'package main\n\nimport "example.com/app/{package}"\n\n{body}\n'


def java(line):
    return f"package com.acme.app;\n{line}\nclass Main {{}}\n"


def notebook(*lines):
    cells = [{"cell_type": "code", "source": lines}]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1)


def package_json(**fields):
    return json.dumps(fields)


WORKSPACE = {
    "web/package.json": package_json(name="web", dependencies={"@acme/ui": "workspace:*"}),
    "ui/package.json": package_json(name="@acme/ui", exports={".": "./index.ts"}),
    "ui/index.ts": "export const real = 1;\n",
}
INVENTIONS = [
    ("a.py", "import os.paths\n", {}, 1),
    ("a.py", "import json\njson.parse('1')\n", {}, 2),
    ("a.py", "from os import path\npath.joinpath('a')\n", {}, 2),
    ("a.py", "from urllib import urlencode\ndef f() -> str: ...\n", {}, 1),
    ("app/a.py", "from .nothing import a, b\n", APP, 1),
    ("app/a.py", "from . import nothing\n", APP, 1),
    ("app/a.py", "from app import kit\nkit.real()\nkit.fake()\n", APP, 3),
    ("app/a.py", "import app.kit\napp.kit.fake()\n", APP, 2),
    ("app/a.py", "from app.kit.real import thing\n", APP, 1),
    ("app/a.py", "from app import fake\n", APP | {"app/__init__.py": "from .kit import *\n"}, 1),
    ("app/__init__.py", "from . import nothing\n", {"app/kit.py": ""}, 1),
    ("tests/test_a.py", "from app.fake import x\n", {"src/app/__init__.py": ""}, 1),
    ("main.py", "from helpers.fake import x\n", {"helpers/text.py": ""}, 1),
    ("main.py", "from config import FAKE\n", {"config.py": "REAL = 1\n"}, 1),
    ("a.py", "from app import text\ntext.fake()\n", APP | {"app/__init__.py": RENAMING}, 2),
    ("src/a.ts", 'import { fake } from "./kit.js";\n', KIT, 1),
    ("src/a.ts", 'import { fake } from "./b";\n', KIT | {"src/b.ts": TYPE_STAR}, 1),
    ("src/a.ts", 'import { fake } from "./box";\n', SUFFIXED, 1),
    ("src/a.ts", 'import "./box";\n', {"src/box_kiosk.ts": ""}, 1),
    ("src/a.ts", 'import kit from "./kit";\n', KIT, 1),
    ("src/a.astro", '---\nimport { fake } from "./kit";\n---\n<p>{fake}</p>\n', KIT, 2),
    ("docs/a.mdx", 'import Card from "./Card.astro";\n\n# Title\n\n<Card />\n', KIT, 1),
    ("a.ipynb", notebook("%load_ext autoreload\n", "from app.kit import fake\n"), APP, 7),
    ("src/a.ts", 'export { fake } from "./kit";\n', KIT, 1),
    ("src/a.ts", 'import * as kit from "./kit";\nkit.fake();\n', KIT, 2),
    ("src/a.ts", 'import "./kit.service";\n', KIT, 1),
    ("src/a.ts", 'import "./fake.js";\n', {".gitignore": "*.js\n"}, 1),
    ("src/a.ts", 'import "./logo.svg";\n', KIT, 1),
    ("src/a.ts", 'import { fake } from "@/kit";\n', KIT | ALIAS, 1),
    ("src/a.ts", 'const page = await import("@/pages/fake");\n', KIT | ALIAS, 1),
    ("a.js", 'const { fake } = require("./b");\n', {"b.js": "module.exports = { real };\n"}, 1),
    ("a.js", 'import "#x/a";\n', {"package.json": package_json(imports={"#x/*": "./x/*.js"})}, 1),
    ("web/a.ts", 'import { fake } from "@acme/ui";\n', WORKSPACE, 1),
    ("main.go", go("var x = fake.A", "fake"), GO, 3),
    ("main.go", go("var x = kit.Fake"), GO, 5),
    ("main.go", go("func f() { kit := kit.Fake(); kit.Run() }"), GO, 5),
    ("src/a.rs", "use crate::kit::{real, fake};\n", RUST, 1),
    ("src/a.rs", "use super::fake::Thing;\n", RUST, 1),
    ("src/a.rs", "use crate::kit::Mode::Off;\n", RUST, 1),
    ("src/a.rs", "use crate::kit;\nfn f() { kit::fake(); }\n", RUST, 2),
    ("src/lib.rs", "mod absent;\n", CARGO, 1),
    ("tests/a.rs", "use app::kit::Fake;\n", RUST, 1),
    (MAIN, java("import com.acme.app.kit.Fake;"), JVM, 2),
    (MAIN, java("import com.acme.app.fake.Thing;"), JVM, 2),
    (MAIN, java("import static com.acme.app.kit.Kit.fake;"), JVM, 2),
]


def app_with(init):
    return APP | {"app/__init__.py": init}


INNER = {"app/inner/__init__.py": "", "app/inner/kit.py": ""}
POM = (
    "<project><dependencies><dependency><groupId>com.acme</groupId>"
    "<artifactId>core</artifactId></dependency></dependencies></project>"
)
UNPROVEN = [
    ("a.py", "from os import startfile, O_SOME_FLAG\nfrom collections import Mapping\n", {}),
    ("a.py", "import sys, os\nsys.frozen, sys._MEIPASS, os.environ.anything, os.sys\n", {}),
    ("a.py", "import os\nif hasattr(os, 'later'):\n    os.later()\n", {}),
    ("a.py", "import os\ntry:\n    os.later()\nexcept AttributeError:\n    pass\n", {}),
    ("a.py", "import sys\nif sys.version_info > (3, 30):\n    from os import later\n", {}),
    ("a.py", "import json\ndef f(json):\n    return json.get('a')\n", {}),
    ("a.py", "import time\ntime = object()\ntime.hour\n", {}),
    ("a.py", "from urllib import urlencode\n", {}),
    ("a.py", "import logging\nlogging.TRACE\n", {"log.py": "import logging\nlogging.TRACE = 5\n"}),
    ("a.py", "from types import Mine\n", {"types.py": "class Mine: ...\n"}),
    ("a.py", "try:\n    from app import local\nexcept ImportError:\n    local = None\n", APP),
    ("a.py", "from app import a, b, c\n", app_with("if x:\n    a, (b, *c) = 1\n")),
    ("a.py", "from app import a\n", app_with("def f():\n    global a\n    a = 1\n")),
    ("a.py", "from app import a\n", app_with("globals().update(x)\n")),
    ("a.py", "from app import a\n", app_with("from numpy import *\n")),
    ("a.py", "import app.a\n", app_with("__path__ = extend_path(__path__, __name__)\n")),
    ("a.py", "from app import kit\nkit.a\n", app_with("from .kit import real as kit\n")),
    ("a.py", "import app\napp.kit.real\n", app_with("from .inner import *\n") | INNER),
    ("a.py", "from app._version import v\nfrom app import api_pb2\n", APP),
    ("a.py", "from app.fast import a\n", APP | {"app/fast.pyx": ""}),
    ("a.py", "from app import fast\n", APP | {"setup.py": "Extension('app.fast', [])\n"}),
    ("a.py", "from app.secrets import KEY\n", APP | {".gitignore": "secrets.py\n"}),
    ("a.py", "from google.cloud import storage\n", {"google/cloud/mine/__init__.py": ""}),
    ("a.py", "from peft import Lora\n", {"peft/tune.py": "", "requirements.txt": "peft\n"}),
    ("demo/openai.py", "from openai import OpenAI\n", {}),
    ("app/a.py", "from redis import Redis\n", APP | {"app/redis.py": ""}),
    ("tests/fixtures/a.py", "from . import nothing\n", {}),
    ("src/a.ts", 'import "./gen/api";\nimport "../dist/a";\nimport "./$types";\n', KIT),
    ("src/a.ts", 'import text from "./kit.ts?raw";\nimport "../../outside";\n', KIT),
    ("src/a.ts", 'import { A } from "./box";\n', {"src/box.ios.tsx": "export class A {}\n"}),
    ("src/a.ts", 'import "./config.js";\n', {"src/config.example.js": ""}),
    ("src/a.ts", 'import { a } from "./b";\n', {"src/b.ts": 'export * from "zod";\n'}),
    ("src/a.ts", 'import { a } from "./b";\n', {"src/b.ts": "export const { x: [a] } = y;\n"}),
    ("src/a.ts", 'import { a } from "./b";\n', {"src/b.js": "module.exports = make();\n"}),
    ("src/a.ts", 'import { a } from "./b";\n', {"src/b.ts": "export = b;\n"}),
    ("src/a.ts", 'import * as kit from "./kit";\n[].map((kit) => kit.id);\n', KIT),
    ("src/a.ts", 'import "@/unconfigured";\n', KIT),
    ("src/a.mdx", 'import Card from "./Card.astro";\n', {"src/Card.astro": "<p />\n"}),
    ("src/a.mdx", '# Use\n\n```js\nimport Card from "./Card";\n```\n', KIT),
    ("a.py", "from explore import x\n", {"explore.ipynb": notebook("y = 1\n")}),
    ("src/a.ts", 'import { real } from "./b";\n', KIT | {"src/b.ts": TYPE_STAR}),
    ("src/a.ts", 'import { wide } from "./box";\nimport "./box.js";\n', SUFFIXED),
    ("src/a.ts", 'import { wide } from "./box";\n', SUFFIXED | {"src/box.ts": "export {};\n"}),
    ("src/a.ts", 'import "./menu";\nimport "@/box";\n', SUFFIXED | {"src/menu/index.tv.ts": ""}),
    ("_old/main.go", go("var x = kit.Fake"), GO),
    ("kit/testdata/main.go", go("var x = fake.A", "fake"), GO),
    ("src/a.ts", 'vi.mock("./kit", () => ({ a }));\nimport { a } from "./kit";\n', KIT),
    ("a.js", 'require("./keys");\n', {".gitignore": "keys.json\n"}),
    ("a.js", 'try { require("./local"); } catch {}\n', {}),
    ("main.go", go("var x = kit.Real"), GO),
    ("main.go", go("func f(kit T) { kit.Run() }"), GO),
    ("main.go", go("var x = kit.Made"), GO | {"kit/gen.go": "package kit\n//go:generate x\n"}),
    ("main.go", go("var x = api.A", "api"), GO | {"api/api.proto": ""}),
    ("main.go", go("", "sdk"), {"go.mod": GO["go.mod"] + "require example.com/app/sdk v1.0.0\n"}),
    ("src/a.rs", "use crate::kit::Mode::{self, On};\nuse serde::Anything;\n", RUST),
    ("src/a.rs", "fn f() { crate::kit::Mode::default(); }\n", RUST),
    ("src/a.rs", "use crate::kit::Made;\n", RUST | {"src/kit.rs": "make!(Thing);\n"}),
    (
        "src/a.rs",
        "use crate::kit::ABuilder;\n",
        RUST | {"src/kit.rs": "#[derive(Builder)] enum A {}"},
    ),
    ("src/a.rs", "use crate::kit::Any;\n", RUST | {"src/kit.rs": "pub use other::*;\n"}),
    ("src/a.rs", "use crate::say;\n", RUST | {"src/kit.rs": "macro_rules! say { () => {} }\n"}),
    ("src/a.rs", "use std::fs;\nmod tests { use super::fs; }\n", RUST),
    (MAIN, java("import com.acme.app.R; import com.acme.app.kit.KitBuilder;"), JVM),
    (MAIN, java("import com.acme.app.kit.Other;"), JVM | {f"{JAVA}/kit/all.kt": "class Other\n"}),
    (MAIN, java("import com.acme.app.api.Ping;"), JVM | {"a.proto": "package com.acme.app.api;"}),
    (MAIN, java("import com.acme.app.core.Thing;"), JVM | {"pom.xml": POM}),
    (MAIN, java("import com.acme.app.kit.Kit;\nclass B { Object c = Kit.In.class; }"), JVM),
    (MAIN, java("import com.acme.billing.Invoice;"), JVM),
]


@pytest.mark.parametrize(("path", "text", "siblings", "line"), INVENTIONS)
def test_what_provably_does_not_exist_is_reported_once(path, text, siblings, line):
    assert lines_found(INVENTED, path, text, siblings) == [line]


@pytest.mark.parametrize(("path", "text", "siblings"), UNPROVEN)
def test_what_exists_or_may_exist_is_not(path, text, siblings):
    assert lines_found(INVENTED, path, text, siblings) == []


def test_a_submodule_that_a_sibling_lacks_shows_that_an_installed_namesake_is_meant():
    base = APP | {"pyproject.toml": '[project]\nname = "app"\n', "app/engine/__init__.py": ""}
    assert lines_found(INVENTED, "app/a.py", "import engine\n", base) == [1]
    text = "import engine.core\nprint(engine.core.version)\n"
    assert lines_found(INVENTED, "app/a.py", text, base) == []


def test_the_nearest_real_name_is_offered():
    report = report_on(
        [INVENTED], {"a.py": "from app.kits import a\nfrom app.kit import reel\n"}, APP
    )
    assert messages(report) == [
        "This repository has no module `app.kits`. The nearest real name is `app.kit`.",
        "`app.kit` has no `reel`. The nearest real name is `real`.",
    ]


def test_an_import_that_was_already_broken_is_not_the_changes():
    base = APP | {"a.py": "from app.kit import fake\n"}
    assert not places(report_on([INVENTED], {"a.py": "from app.kit import fake, real\n"}, base))


def test_moving_a_file_away_from_its_relative_import_is_reported():
    text = 'import { real } from "./kit";\n'
    moved = {"src/pages/a.ts": "src/a.ts"}
    report = report_on(
        [INVENTED], {"src/pages/a.ts": text}, KIT | {"src/a.ts": text}, renames=moved
    )
    assert places(report) == ["src/pages/a.ts:1"]


def test_a_malformed_tsconfig_leaves_aliases_unverified():
    report = report_on([INVENTED], {"src/a.ts": 'import "@/fake";\n'}, {"tsconfig.json": "{"})
    assert not places(report)
    assert "tsconfig.json is not valid JSON" in unverified(report)[0].reason


@pytest.mark.parametrize(
    ("path", "text", "siblings"),
    [
        ("a.py", "from b import x\n", {"b.py": "from c import *\n", "c.py": "from b import *\n"}),
        ("a.ts", 'import { x } from "./b";\n', {"b.ts": 'export * from "./b";\n'}),
        ("src/a.rs", "use crate::kit::X;\n", RUST | {"src/kit.rs": "pub use crate::kit::*;\n"}),
    ],
)
def test_wildcards_that_form_a_cycle_come_to_an_end(path, text, siblings):
    assert lines_found(INVENTED, path, text, siblings) == [1]


def test_a_nested_package_does_not_hide_the_one_that_is_installed():
    base = {"requirements.txt": "pydantic\n", "app/schemas/pydantic/__init__.py": ""}
    text = "from pydantic import BaseModel\n"
    assert lines_found(INVENTED, "app/schemas/pydantic/user.py", text, base) == []


@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        ("src/kit.rs", "pub mod api;\n", [1]),
        ("src/old_lib.rs", "pub mod api;\n", []),
        ("src/old_lib.rs", "use crate::api::close;\n", [1]),
        ("src/kit.rs", "use crate::api::__cmd__open;\n", []),
        ("src/kit.rs", "mod inner {\n    pub use ::tokio;\n}\n", []),
    ],
)
def test_rust_names_that_cannot_be_judged(path, text, lines):
    base = CARGO | {"src/lib.rs": "mod api;\nmod kit;\n", "src/api.rs": "pub fn open() {}\n"}
    assert lines_found(INVENTED, path, text, base) == lines


def test_a_folder_of_scripts_does_not_hide_the_package_that_they_show():
    text = "from greenkit.queue import Queue\n"
    assert lines_found(INVENTED, "examples/greenkit/a.py", text) == []


@pytest.mark.parametrize(("other", "lines"), [("protocol/a.md", []), ("protocol/main.py", [1])])
def test_a_nested_package_is_top_level_only_where_something_runs_beside_it(other, lines):
    base = {"protocol/wire/__init__.py": "", other: ""}
    assert lines_found(INVENTED, "protocol/wire/a.py", "import wire.server\n", base) == lines


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("import sys\nfrom app.fake import x\nsys.modules['vllm'] = x\n", [2]),
        ("import sys\nsys.modules[input()] = sys\nfrom app.fake import x\n", []),
        ("import sys\ndef f():\n    from app.fake import x\nsys.modules[input()] = sys\n", []),
    ],
)
def test_a_made_up_module_excuses_only_the_imports_that_run_after_it(text, lines):
    assert lines_found(INVENTED, "app/a.py", text, APP) == lines


@pytest.mark.parametrize(("path", "module"), [("src/a.ts", "./card/"), ("src/card/a.ts", ".")])
def test_a_folder_is_meant_though_a_file_of_its_name_stands_beside_it(path, module):
    files = {"src/card.ts": "export const b = 1;\n", "src/card/index.ts": "export const c = 1;\n"}
    text = f'import {{ c }} from "{module}";\nimport {{ b }} from "{module}";\n'
    assert lines_found(INVENTED, path, text, files) == [2]


def test_a_bare_folder_does_not_hide_the_package_of_its_name():
    base = APP | {"demos/app/run.py": ""}
    report = report_on([INVENTED], {"demos/web/a.py": "from app.kit import fake\n"}, base)
    assert [message.split(".")[:2] for message in messages(report)] == [
        ["`app", "kit` has no `fake`"]
    ]


@pytest.mark.parametrize(("declared", "lines"), [({"esbuild": "1"}, []), ({}, [1])])
def test_a_declared_package_is_meant_before_a_file_of_its_name(declared, lines):
    files = {
        "package.json": package_json(dependencies=declared),
        "tsconfig.json": json.dumps({"compilerOptions": {"baseUrl": "."}}),
        "esbuild.ts": "export const real = 1;\n",
    }
    assert lines_found(INVENTED, "a.ts", 'import { context } from "esbuild";\n', files) == lines


def test_a_test_file_is_not_offered_as_the_nearest_module():
    base = KIT | {"src/kit.test.ts": ""}
    [message] = messages(report_on([INVENTED], {"src/a.ts": 'import "./kit.server";\n'}, base))
    assert ".test" not in message


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "from app import fake  # type: ignore\n"),
        ("src/a.ts", '// @ts-expect-error\nimport "./later";\n'),
    ],
)
def test_a_suppression_for_a_checker_is_a_doubt(path, text):
    [finding] = report_on([INVENTED], {path: text}, APP | KIT).analysis.findings
    assert finding.doubts == ("checker-told",)


def test_only_the_bases_gitignore_explains_a_missing_module():
    head, ignore = {"a.py": "import app.local\n"}, {".gitignore": "local.py\n"}
    assert places(report_on([INVENTED], head | ignore, APP)) == ["a.py:1"]
    assert places(report_on([INVENTED], head, APP | ignore)) == []


def test_a_broken_use_that_only_moves_is_old():
    text = "from app import kit\n\nkit.gone()\n"
    base = APP | {"a.py": text}
    assert places(report_on([INVENTED], {"b.py": text}, base)) == ["b.py:3"]
    assert places(report_on([INVENTED], {"a.py": "print()\n", "b.py": text}, base)) == []


def test_an_old_broken_name_is_not_blamed_on_its_new_neighbour():
    text = "from app.kit import (\n    fake,\n{})\n"
    base = APP | {"a.py": text.format("")}
    assert places(report_on([INVENTED], {"a.py": text.format("    real,\n")}, base)) == []


def test_editing_only_a_lists_module_is_blamed_for_its_names():
    text = "from app.{} import (\n    real,\n)\n"
    base = APP | {"app/text.py": "", "a.py": text.format("kit")}
    assert places(report_on([INVENTED], {"a.py": text.format("text")}, base)) == ["a.py:1"]


INSTALLED = APP | PYPROJECT | {"app/rate_tables.py": "RATE = 2\n", "app/till/__init__.py": ""}
BARE = "from rate_tables import RATE\n"


@pytest.mark.parametrize("path", ["app/ring.py", "app/till/ring.py"])
@pytest.mark.parametrize("text", [BARE, "import rate_tables\n"])
def test_a_sibling_in_a_package_has_no_bare_name(path, text):
    [message] = messages(report_on([INVENTED], {path: text}, INSTALLED))
    assert message.endswith("that file is imported as `app.rate_tables`.")


@pytest.mark.parametrize(
    ("text", "others"),
    [
        (BARE + 'if __name__ == "__main__":\n    print(RATE)\n', {}),
        (BARE, {"app/__init__.py": "import sys\nsys.path.append(__path__[0])\n"}),
        (BARE, {"app/older.py": BARE}),
        (BARE, {"pyproject.toml": '[project]\nname = "site"\n'}),
        (BARE, {"requirements.txt": "rate-tables\n"}),
        (BARE, {"app/rate_tables.py": "import rate_tables\nRATE = 2\n"}),
        ("from rate_tables import Client\n", {}),
        ("from till.drawer import Drawer\n", {}),
    ],
)
def test_a_bare_name_may_be_right_where_the_folder_is_on_the_path_or_a_package_has_it(text, others):
    assert lines_found(INVENTED, "app/ring.py", text, INSTALLED | others) == []


def test_many_missing_modules_share_one_list_of_choices():
    text = "".join(f"import app.absent{number}\n" for number in range(300))
    found = messages(report_on([INVENTED], {"a.py": text}, APP | {"app/absent.py": ""}))
    assert len(found) == 300
    assert sum("nearest" in message for message in found) == 50


def test_a_syntax_error_hides_only_the_names_that_it_holds():
    base = app_with("def broken(:\n")
    report = report_on([INVENTED], {"a.py": "from app import other\n"}, base)
    assert places(report) == ["a.py:1"]
    base = app_with("x = = other\n")
    report = report_on([INVENTED], {"a.py": "from app import other\n"}, base)
    assert not places(report)
    assert "line 1 of app/__init__.py could not be parsed" in unverified(report)[0].reason


def test_a_type_in_a_comment_is_a_doubt():
    text = '/**\n * @param {import("./gone").Job} job\n */\nexport function run(job) {}\n'
    [finding] = report_on([INVENTED], {"a.js": text}).analysis.findings
    assert finding.doubts == ("type-comment",)


def test_names_past_the_limit_of_one_search_are_not_verified():
    text = "".join(f"from app.kit import absent{number}\n" for number in range(201))
    report = report_on([INVENTED], {"a.py": text}, APP)
    assert len(places(report)) == 200
    assert "more than 200 names" in unverified(report)[0].reason


@pytest.mark.parametrize(
    ("module", "expected"), [("./kit", ["src/b/c/a.ts:1"]), ("./gone", []), ("../../lib/kit", [])]
)
def test_a_move_breaks_only_an_import_that_held(module, expected):
    text = f'import {{ real }} from "{module}";\n'
    moved = {"src/b/c/a.ts": "src/a.ts"}
    report = report_on([INVENTED], {"src/b/c/a.ts": text}, KIT | {"src/a.ts": text}, renames=moved)
    assert places(report) == expected
