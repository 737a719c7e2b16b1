from pathlib import Path
from random import Random

import pytest

import benchmarks
from benchmarks.hosts import hosts_in
from benchmarks.planted import read_faults, try_fault
from benchmarks.planting import Fault, plant
from bot.errors import InputError
from bot.scan.pool import InProcess
from detectors.model import Category
from tests.support import commit, git, swallow

FILES = {
    "app/__init__.py": "",
    "app/store.py": "def load(key):\n    found = key.strip()\n    return found\n",
    "app/main.py": "from app.store import load\n\n\ndef main():\n    print(load('a'))\n",
    "requirements.txt": "flask\n",
}
HANDLER = "try:\n    sync()\nexcept Exception:\n    pass"


def trial_of(folder, fault, files=FILES):
    commit(folder, files)
    return try_fault(fault, plant(fault, hosts_in([folder]), Random(1)), InProcess())


@pytest.mark.parametrize(
    "fault",
    [
        Fault(Category.EMPTY_ERROR_HANDLERS, "python", "body", HANDLER),
        Fault(Category.HALLUCINATION_INDICATORS, "python", "own-import", "from $module import x"),
        Fault(Category.REMOVED_SYMBOL, "python", "remove", "${name}_all"),
        Fault(Category.UNKNOWN_PACKAGE, "requirements", "entry", "flask-made-up-tools"),
    ],
)
def test_a_planted_fault_is_found_and_the_repository_is_untouched(tmp_path, fault):
    assert trial_of(tmp_path, fault).found
    assert git(tmp_path, "status", "--porcelain") == ""


def test_a_prompt_of_another_category_is_a_miss(tmp_path):
    trial = trial_of(tmp_path, Fault(Category.DEAD_CODE, "python", "body", HANDLER))
    assert not trial.found
    assert trial.prompted == {Category.EMPTY_ERROR_HANDLERS}


def test_a_fault_that_was_already_there_earns_nothing(tmp_path):
    fault = Fault(Category.EMPTY_ERROR_HANDLERS, "python", "end", "LIMIT = 3")
    assert not trial_of(tmp_path, fault, {"jobs.py": swallow()}).found


def test_a_fault_that_breaks_the_syntax_has_no_place(tmp_path):
    commit(tmp_path, FILES)
    fault = Fault(Category.DEAD_CODE, "python", "body", "if (:")
    assert plant(fault, hosts_in([tmp_path]), Random(1)) is None


def test_the_tuning_set_is_readable():
    assert len(read_faults(Path(benchmarks.__file__).parent / "faults" / "tuning.toml")) > 200


def test_an_unknown_place_is_named(tmp_path):
    (tmp_path / "faults.toml").write_text('dead_code = [["python", "attic", "x"]]')
    with pytest.raises(InputError, match="attic"):
        read_faults(tmp_path / "faults.toml")
