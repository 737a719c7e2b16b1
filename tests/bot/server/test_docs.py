"""The reference tables name exactly what the server has."""

import re
from pathlib import Path

from prometheus_client import generate_latest

import bot.server.metrics  # noqa: F401
from bot.server.settings import Settings

ROOT = Path(__file__).parents[3]
OPERATIONS = (ROOT / "docs/operations.md").read_text("utf-8")
VARIABLES = {
    field.validation_alias or f"HUNKWISE_{name.upper()}"
    for name, field in Settings.model_fields.items()
}


def test_every_setting_is_in_the_table():
    assert set(re.findall(r"^\| `([A-Z_]+)` \|", OPERATIONS, re.MULTILINE)) == VARIABLES


def test_every_metric_is_in_the_table():
    exposed = set(re.findall(r"# TYPE (hunkwise_\w+)", generate_latest().decode()))
    documented = set(re.findall(r"^\| `(hunkwise_\w+)` \|", OPERATIONS, re.MULTILINE))
    assert documented == {name for name in exposed if not name.endswith("_created")}


def test_the_example_file_names_real_settings_and_leads_to_set_up(tmp_path):
    example = ROOT / ".env.example"
    assert set(re.findall(r"([A-Z_]+)=", example.read_text("utf-8"))) <= VARIABLES
    assert Settings(_env_file=example, data_dir=tmp_path).credentials() is None
