import json

import pytest

from detectors.model import Tier
from tests.support import places, scan_change, scan_tree, unverified

RULE = "undeclared-dependency"


def found(report):
    return [
        f"{each.path}:{each.line}" + (" signal" if each.tier is Tier.SIGNAL else "")
        for each in report.analysis.findings
        if each.rule == RULE
    ]


def npm(*names, **fields):
    return json.dumps({"dependencies": dict.fromkeys(names, "*"), **fields})


@pytest.mark.parametrize(
    ("requirement", "statement"),
    [
        ("beautifulsoup4", "import bs4"),
        ("python-dateutil", "import dateutil.parser"),
        ("PyJWT", "import jwt"),
        ("psycopg2-binary", "import psycopg2"),
        ("pymongo", "from bson import ObjectId"),
        ("protobuf", "from google.protobuf import message"),
        ("google-cloud-secret-manager", "from google.cloud import secretmanager_v1"),
        ("google-cloud-storage", "from google.api_core import retry"),
        ("google-genai", "from google import genai"),
        ("azure-identity", "from azure.core.exceptions import AzureError"),
        ("opentelemetry-sdk", "from opentelemetry import trace"),
        ("ruamel.yaml", "from ruamel.yaml import YAML"),
        ("apache-airflow", "import airflow"),
        ("celery[redis]", "import redis"),
        ("boto3", "import botocore"),
        ("acme-billing-sdk", "import billing"),
        ("git+https://example.com/acme/CLIP.git@v1", "import clip"),
        ("attrs", "try:\n    import ujson\nexcept ImportError:\n    ujson = None"),
        ("attrs", "if TYPE_CHECKING:\n    import pandas"),
        ("attrs", "import setuptools"),
        ("attrs", "import invoice_pb2_grpc"),
        ("opentelemetry-exporter-acme", "from opentelemetry import trace"),
        ("transformers-fork", "import transformers"),
    ],
)
def test_python_import_is_supplied(requirement, statement):
    assert found(scan_change({"a.py": statement}, {"requirements.txt": requirement})) == []


@pytest.mark.parametrize(
    ("requirement", "statement"),
    [
        ("ruamel.yaml", "import yaml"),
        ("types-requests", "import requests"),
        ("requests-oauthlib", "import requests"),
        ("acme-requests-auth", "import requests"),
        ("acme-yaml-tools", "import yaml"),
        ("requests", "import requests_retry_kit"),
        ("google-cloud-storage", "from google.cloud import bigquery"),
        ("azure-storage-blob", "from azure.identity import DefaultAzureCredential"),
        ("attrs", "from google.protobuf import message"),
        ("attrs", "from pendulum import (\n    now,\n)"),
    ],
)
def test_python_import_is_not_supplied(requirement, statement):
    assert found(scan_change({"a.py": statement}, {"requirements.txt": requirement})) == ["a.py:1"]


def test_a_go_package_is_reported_on_its_own_line_of_the_block():
    source = 'package a\n\nimport (\n\t_ "fmt"\n\t_ "github.com/pkg/errors"\n)\n'
    assert found(scan_change({"a.go": source}, {"go.mod": "module example.com/a\n"})) == ["a.go:5"]


def test_setup_cfg_may_list_requirements_on_one_line():
    base = {"setup.cfg": "[options]\ninstall_requires = attrs; rich; python_version < '4'\n"}
    assert found(scan_change({"a.py": "import attr, rich\nimport httpx"}, base)) == ["a.py:2"]


@pytest.mark.parametrize(
    "base",
    [
        {
            "package.json": npm("zod"),
            "env.d.ts": 'declare module "acme-kit/a"; declare module "dayjs";',
        },
        {"package.json": npm("zod", jest={"moduleNameMapper": {"^acme-kit/(.*)$": "kit/$1"}})},
        {"package.json": npm("zod", _moduleAliases={"acme-kit": "kit"})},
    ],
)
def test_a_module_that_the_repository_brings_about_needs_no_package(base):
    assert found(scan_change({"a.ts": 'import "acme-kit/a";\nimport "dayjs";'}, base)) == ["a.ts:2"]


DYNAMIC = '[project]\nname = "app"\ndynamic = ["dependencies"]\n'
UV = {
    "pyproject.toml": '[project]\nname = "top"\n[tool.uv.workspace]\nmembers = ["libs/*"]\n',
    "libs/a/pyproject.toml": '[project]\nname = "a"\ndependencies = ["rich"]\n',
    "libs/b/pyproject.toml": '[project]\nname = "b"\n',
}


@pytest.mark.parametrize(
    "base",
    [
        {"requirements.txt": "-r lists/base.txt", "lists/base.txt": "rich\n-r ../requirements.txt"},
        {"requirements/base.txt": "rich"},
        {"requirements.txt": "attrs", "docker/requirements.txt": "rich"},
        {
            "pyproject.toml": DYNAMIC + '[tool.setuptools.dynamic]\ndependencies.file = "d.txt"',
            "d.txt": "rich",
        },
        {"pyproject.toml": DYNAMIC, "setup.cfg": "[options]\ninstall_requires = rich"},
        {
            "setup.py": "import setuptools\n"
            "setuptools.setup(install_requires=open('requirements.txt').readlines())",
            "requirements.txt": "rich",
        },
        {"environment.yml": "dependencies: [rich]"},
        UV,
    ],
)
def test_manifests_declare_one_package_and_not_another(base):
    assert found(scan_change({"a.py": "import rich\nimport httpx\n"}, base)) == ["a.py:2"]


def test_a_member_does_not_see_its_sibling_s_dependencies():
    assert found(scan_change({"libs/b/b.py": "import rich\n"}, UV)) == ["libs/b/b.py:1"]


def test_script_metadata_governs_its_script():
    script = '# /// script\n# dependencies = ["rich"]\n# ///\nimport rich\nimport httpx\n'
    assert found(scan_change({"a.py": script})) == ["a.py:5"]


@pytest.mark.parametrize("base", [{}, {"pyproject.toml": "[tool.ruff]\nline-length = 99"}])
def test_no_manifest_means_no_verdict(base):
    report = scan_change({"a.py": "import httpx\n"}, base)
    assert (found(report), unverified(report)) == ([], [])


@pytest.mark.parametrize(
    "base",
    [
        {"pyproject.toml": "[project"},
        {"pyproject.toml": DYNAMIC},
        {"requirements.txt": "-r gone.txt"},
        {"setup.py": "import setuptools\nsetuptools.setup(install_requires=find())"},
    ],
)
def test_an_unreadable_manifest_is_a_gap_and_no_finding(base):
    report = scan_change({"a.py": "import httpx\n"}, base)
    assert found(report) == []
    assert any("dependencies were not verified" in gap.reason for gap in unverified(report))


def test_a_package_is_reported_once_for_each_manifest():
    files = dict.fromkeys(("x/a.py", "x/b.py", "y/a.py"), "import torch\nimport torch.nn\n")
    files |= dict.fromkeys(("x/requirements.txt", "y/requirements.txt"), "attrs")
    assert found(scan_tree(files)) == ["x/a.py:1", "y/a.py:1"]


@pytest.mark.parametrize(
    ("base", "expected"),
    [
        ({"old.py": "import torch.nn\n"}, ["a.py:1 signal"]),
        ({"a.py": "from torch import nn\n"}, []),
        ({"old.py": "# import torch\nimport torchvision\n"}, ["a.py:1"]),
        ({"x/old.py": "import torch\n", "x/requirements.txt": "torch"}, ["a.py:1"]),
        ({".github/requirements-test.txt": "torch"}, []),
        ({"uv.lock": '[[package]]\nname = "torch"\n'}, ["a.py:1 signal"]),
    ],
)
def test_what_came_before_or_is_locked_is_weaker(base, expected):
    report = scan_change({"a.py": "import torch\n"}, {"requirements.txt": "attrs"} | base)
    assert found(report) == expected


def test_a_benchmark_may_import_a_known_package_but_not_an_invented_one():
    head = {"benchmarks/a.py": "import seaborn\nimport plot_magic_kit\n"}
    report = scan_change(head, {"requirements.txt": "attrs"})
    assert found(report) == ["benchmarks/a.py:1 signal", "benchmarks/a.py:2"]


@pytest.mark.parametrize(
    ("base", "statement", "is_declared"),
    [
        (npm("@acme/kit"), 'import a from "@acme/kit/deep";', True),
        (npm("@acme/kit"), 'import a from "@acme/other";', False),
        (npm("@types/express"), 'import type { Request } from "express";', True),
        (npm("@types/express"), 'import express from "express";', False),
        (npm("@types/geojson"), 'import * as geo from "geojson";', True),
        (npm("next"), 'import "server-only";', True),
        (npm(peerDependencies={"react": "*"}), 'const a = require("react");', True),
        (npm(overrides={"react": "1.0.0"}), 'export * from "react";', False),
        ('{"dependencies": {"w": "npm:string-width@4"}}', 'import w from "w";', True),
        ('{"dependencies": {"w": "npm:string-width@4"}}', 'import w from "string-width";', False),
    ],
)
def test_javascript(base, statement, is_declared):
    report = scan_change({"a.ts": statement}, {"package.json": base})
    assert found(report) == ([] if is_declared else ["a.ts:1"])


def test_an_npm_member_sees_the_top_but_not_its_siblings():
    base = {
        "package.json": npm("zod", workspaces=["packages/*"]),
        "packages/a/package.json": npm(name="a"),
        "packages/b/package.json": npm("ky", name="b"),
    }
    report = scan_change({"packages/a/x.js": 'import "zod";\nimport "ky";\n'}, base)
    assert found(report) == ["packages/a/x.js:2"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("package-lock.json", '{"packages": {"node_modules/a/node_modules/@x/ky": {}}}'),
        ("yarn.lock", '"@x/ky@^1.0.0":\n  version "1.0.0"\n'),
        ("pnpm-lock.yaml", "packages:\n  '@x/ky@1.0.0':\n"),
        ("bun.lock", '{"packages": {"@x/ky": ["@x/ky@1.0.0"]}}'),
    ],
)
def test_only_in_an_npm_lock_file(name, text):
    report = scan_change({"a.js": 'import "@x/ky";\n'}, {"package.json": npm("a"), name: text})
    assert found(report) == ["a.js:1 signal"]


@pytest.mark.parametrize(
    ("path", "module", "count"),
    [("_tools/a.go", "go.mod", 0), ("_a.go", "go.mod", 0), ("_tools/a.go", "_tools/go.mod", 1)],
)
def test_go_passes_over_names_that_start_with_an_underscore(path, module, count):
    head = {path: 'package a\n\nimport _ "github.com/pkg/errors"\n'}
    assert len(found(scan_change(head, {module: "module example.com/a\n"}))) == count


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.ts", 'import type { A } from "kit";\n'),
        ("a.js", '/** @type {import("kit").A} */\nlet a;\n'),
        ("a.astro", '---\nimport "kit";\n---\n'),
    ],
)
def test_types_and_page_scripts_use_packages(path, text):
    assert len(found(scan_change({path: text}, {"package.json": npm("zod")}))) == 1
    assert found(scan_change({path: text}, {"package.json": npm("kit")})) == []


def test_go_modules_end_at_a_slash_and_at_a_major_version():
    paths = ("github.com/a/kit/sub", "github.com/a/kitten", "github.com/a/kit/v2", "example.com/b")
    base = {
        "go.work": "use (\n./app\n./b\n)\n",
        "app/go.mod": "module example.com/app\nrequire github.com/a/kit v1.0.0\n",
        "b/go.mod": "module example.com/b\n",
    }
    source = "package main\n" + "".join(f'import _ "{path}"\n' for path in paths)
    assert found(scan_change({"app/a.go": source}, base)) == ["app/a.go:3", "app/a.go:4"]


def test_rust_paths_need_no_use():
    base = {"Cargo.toml": '[package]\nname = "app"\n[dependencies]\nrust-ini = "1"\n'}
    source = "fn f() {\n    ini::load();\n    let n = u8::MAX;\n    serde_json::json!(n);\n}\n"
    assert found(scan_change({"src/lib.rs": source}, base)) == ["src/lib.rs:4"]


def test_an_inherited_path_crate_is_imported_by_its_library_name():
    base = {
        "Cargo.toml": '[workspace.dependencies]\nbig-kit = { path = "kit" }\n',
        "kit/Cargo.toml": '[package]\nname = "big-kit"\n[lib]\nname = "tools"\n',
        "app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\nbig-kit.workspace = true\n',
    }
    assert found(scan_change({"app/src/lib.rs": "pub use tools::A;\n"}, base)) == []


def test_a_test_that_skips_without_a_package_needs_no_declaration():
    head = {"tests/test_a.py": 'pytest.importorskip("httpx")\nimport httpx\n'}
    assert found(scan_change(head, {"requirements.txt": "pytest"})) == []


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ({}, ["package.json:1"]),
        ({"lib/a.js": "export const a = 1;\n"}, []),
        ({"lib/package.json": npm("ky")}, []),
        ({"package.json": npm(devDependencies={"ky": "*"})}, []),
    ],
)
def test_a_dropped_dependency_that_is_still_imported(head, expected):
    base = {"package.json": npm("ky", "zod"), "lib/a.js": 'import "ky";\n'}
    report = scan_change({"package.json": npm("zod")} | head, base)
    assert places(report, "dropped-dependency") == expected


def test_a_module_anywhere_in_the_repository_may_be_meant_unless_its_name_is_famous():
    files = ("shop/__init__.py", "shop/main.py", "shop/redis.py", "shop/conftest.py")
    base = dict.fromkeys(files, "") | {"requirements.txt": "attrs"}
    assert found(scan_change({"tools/a.py": "import main, conftest\nimport redis\n"}, base)) == [
        "tools/a.py:2"
    ]


@pytest.mark.parametrize(("folder", "expected"), [("v2", ["a.go:3"]), ("v20240522", [])])
def test_a_dated_go_folder_is_no_major_version(folder, expected):
    base = {"go.mod": "module example.com/a\n\nrequire example.org/kit v1.0.0\n"}
    source = f'package a\n\nimport _ "example.org/kit/{folder}"\n'
    assert found(scan_change({"a.go": source}, base)) == expected


@pytest.mark.parametrize(("path", "tier"), [("src/pages/a.mdx", ""), ("docs/a.mdx", " signal")])
def test_a_page_outside_the_documentation_is_part_of_the_product(path, tier):
    report = scan_change({path: "import A from 'recharts';\n\n<A />\n"}, {"package.json": npm()})
    assert found(report) == [f"{path}:1{tier}"]
