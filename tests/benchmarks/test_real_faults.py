import json

import pytest

from benchmarks import real_faults
from bot.errors import InputError
from tests.support import commit

FAULT = {"repo": "acme/shop", "commit": "HEAD", "kind": "call", "what": "No zone is passed."}


def listing(folder, *rows):
    path = folder / "faults.jsonl"
    path.write_text("\r\n".join(map(json.dumps, rows)), "utf-8-sig")
    return str(path)


def test_a_fault_is_found_only_by_a_prompt_that_names_it_and_its_file(tmp_path, capsys):
    repo = tmp_path / "acme+shop"
    commit(repo, {"lib.py": "def quote(a): ...\n", "app.py": "from lib import quote\nquote(1)\n"})
    commit(repo, {"lib.py": "def quote(a, zone): ...\n"})
    faults = listing(
        tmp_path,
        FAULT | {"file": "app.py", "names": ["quote"], "line": 2},
        FAULT | {"file": "other.py", "names": ["quote"]},
        FAULT | {"file": "app.py", "names": ["total"], "kind": "member"},
    )
    real_faults.main([faults, str(tmp_path)])
    assert capsys.readouterr().out.endswith(
        "| call | 2 | 1 |\n| member | 1 | 0 |\n| All | 3 | 1 (33%) |\n"
    )


@pytest.mark.parametrize("row", [FAULT, FAULT | {"file": "a.py", "names": "quote"}, [1]])
def test_a_bad_row_is_named(tmp_path, row):
    with pytest.raises(InputError, match=r"faults\.jsonl:1 is not an object with repo"):
        real_faults.main([listing(tmp_path, row), str(tmp_path)])


def test_a_missing_clone_is_named(tmp_path):
    faults = listing(tmp_path, FAULT | {"file": "a.py", "names": ["quote"]})
    with pytest.raises(InputError, match="no clone of acme/shop"):
        real_faults.main([faults, str(tmp_path)])
