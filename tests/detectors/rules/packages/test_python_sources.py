"""Namespaces, platforms and notebooks: the other ways in which a Python package is declared."""

import json

import pytest

from tests.detectors.rules.packages.test_undeclared import found
from tests.support import places, scan_change, unverified

SNOWFLAKE = "from airflow.providers.snowflake.hooks.snowflake import SnowflakeHook"


@pytest.mark.parametrize(
    ("statement", "core", "supplier"),
    [
        (SNOWFLAKE, "apache-airflow", "apache-airflow-providers-snowflake"),
        (SNOWFLAKE, "apache-airflow-providers-google", "apache-airflow[snowflake]"),
        ("import airflow.providers.amazon.aws", "apache-airflow", "apache-airflow[aws]"),
        (
            "from airflow.providers.microsoft import mssql",
            "apache-airflow[microsoft.azure]",
            "apache-airflow[microsoft.mssql]",
        ),
        ("import llama_index.llms.ollama", "llama-index", "llama-index-llms-ollama"),
        (
            "from opentelemetry.instrumentation.flask import FlaskInstrumentor",
            "opentelemetry-instrumentation",
            "opentelemetry-instrumentation-flask",
        ),
        (
            "import opentelemetry.exporter.otlp.proto.grpc.trace_exporter",
            "opentelemetry-sdk",
            "opentelemetry-exporter-otlp",
        ),
        ("import snowflake.snowpark", "snowflake-connector-python", "snowflake-snowpark-python"),
        ("from google.cloud import firestore", "google-cloud-storage", "firebase-admin"),
    ],
)
def test_a_part_that_ships_apart_needs_its_own_distribution(statement, core, supplier):
    head = {"a.py": statement}
    assert found(scan_change(head, {"requirements.txt": core})) == ["a.py:1"]
    assert found(scan_change(head, {"requirements.txt": f"{core}\n{supplier}"})) == []


@pytest.mark.parametrize(
    ("statement", "core"),
    [
        ("import airflow.providers.standard.operators.bash", "apache-airflow"),
        ("import airflow.providers.common.sql", "apache-airflow"),
        ("import airflow.providers_manager", "apache-airflow"),
        ("from llama_index.llms.openai import OpenAI", "llama-index"),
        ("from llama_index.vector_stores import ChromaVectorStore", "llama-index"),
        ("from databricks import sql", "databricks-sql-connector"),
        ("import snowflake.connector", "snowflake-sqlalchemy"),
    ],
)
def test_a_core_brings_some_parts_with_it(statement, core):
    assert found(scan_change({"a.py": statement}, {"requirements.txt": core})) == []


def test_a_missing_core_is_one_finding():
    head = {"a.py": f"import airflow\n{SNOWFLAKE}\n"}
    assert found(scan_change(head, {"requirements.txt": "attrs"})) == ["a.py:1"]
    assert found(scan_change(head, {"requirements.txt": "attrs", "a.py": "import airflow\n"})) == []


def test_a_dropped_plugin_that_is_still_imported():
    base = {"requirements.txt": "apache-airflow\napache-airflow-providers-snowflake\n"}
    report = scan_change({"requirements.txt": "apache-airflow\n"}, base | {"a.py": SNOWFLAKE})
    assert len(places(report, "dropped-dependency")) == 1


@pytest.mark.parametrize(
    ("name", "text", "host"),
    [
        ("manifest.json", '{"domain": "a", "requirements": ["rich==13"]}', "homeassistant"),
        ("info.json", '{"author": ["a"], "requirements": ["rich"]}', "redbot"),
        ("__manifest__.py", "{'external_dependencies': {'python': ['rich']}}", "odoo"),
        ("cog.yaml", "build:\n  python_packages: [rich]", "cog"),
        ("bentofile.yaml", "python:\n  packages: [rich]", "bentoml"),
        ("pyscript.toml", 'packages = ["rich"]', "pyscript"),
    ],
)
def test_a_platforms_manifest_declares_for_its_own_folder(name, text, host):
    base = {"requirements.txt": "attrs", f"one/{name}": text}
    source = f"import {host}, rich\nimport httpx\n"
    assert found(scan_change({"one/a.py": source}, base)) == ["one/a.py:2"]
    assert found(scan_change({"two/a.py": "import rich"}, base)) == ["two/a.py:1"]
    assert found(scan_change({"one/a.py": source}, {f"one/{name}": text})) == []


@pytest.mark.parametrize("text", ['{"requirements": ["rich"]}', "[1]", '{"name": <%= a %>}'])
def test_another_tools_manifest_json_is_left_alone(text):
    report = scan_change({"a.py": "import rich", "manifest.json": text}, {"requirements.txt": "a"})
    assert (found(report), unverified(report)) == (["a.py:1"], [])


def test_a_platforms_new_requirement_is_checked_like_any_other():
    head = {"a/manifest.json": '{"domain": "a",\n"requirements": ["reqeusts"]}'}
    assert places(scan_change(head), "near-name-package") == ["a/manifest.json:2"]


@pytest.mark.parametrize(
    ("install", "is_declared"),
    [
        ("%pip install -q attrs 'rich>=13'", True),
        ("!uv pip install attrs \\\n  rich[jupyter]", True),
        ("!{sys.executable} -m pip install -r more.txt", True),
        ("%conda install -c forge rich", True),
        ("%pip install attrs  # not rich", False),
    ],
)
def test_a_notebook_declares_what_it_installs(install, is_declared):
    sources = (install.splitlines(True), ["import IPython\n", "import rich\n"])
    cells = [{"cell_type": "code", "source": source} for source in sources]
    head = {"a.ipynb": json.dumps({"cells": cells, "nbformat": 4}, indent=1)}
    report = scan_change(head, {"requirements.txt": "attrs", "more.txt": "rich"})
    assert len(found(report)) == (not is_declared)
