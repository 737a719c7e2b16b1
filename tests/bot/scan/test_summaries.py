from bot.scan.pool import Pool
from detectors.engine.examine import extract
from detectors.symbols.summary import Summary
from tests.support import InProcess, places, scan_change

LIBRARY = "def run(): ...\n"
PROJECT = {"pyproject.toml": '[project]\nname = "app"\n', "app/__init__.py": "VERSION = 1\n"}


class Counting(InProcess):
    """Notes the content of each file that it is asked to summarise."""

    def __init__(self):
        self.summarised = []

    def map(self, tasks, deadline, done):
        asked = (task.arguments for task in tasks if task.function is extract)
        self.summarised += [data.decode() for _, data, kinds in asked if Summary in kinds]
        return super().map(tasks, deadline, done)


def user_of(*modules):
    imports = "".join(f"from app.{name} import walk as {name}\n" for name in modules)
    return {"app/main.py": f"{imports}print({', '.join(modules)})\n"}


def test_one_content_is_summarised_once_under_any_number_of_paths():
    pool, base = Counting(), PROJECT | {"app/a.py": LIBRARY, "app/b.py": LIBRARY}
    report = scan_change(user_of("a", "b"), base, pool=pool)
    assert places(report) == ["app/main.py:1", "app/main.py:2"]
    assert pool.summarised.count(LIBRARY) == 1


def test_a_changed_files_summary_serves_its_twin():
    pool, head = Counting(), user_of("a") | {"app/copy.py": LIBRARY}
    report = scan_change(head, PROJECT | {"app/a.py": LIBRARY}, pool=pool)
    assert places(report) == ["app/main.py:1"]
    assert LIBRARY not in pool.summarised


def test_a_later_scan_finds_a_renamed_files_summary(monkeypatch):
    with Pool(1) as pool:
        parsed, put = [], pool._cache.put
        monkeypatch.setattr(
            pool._cache, "put", lambda key, made: (parsed.append(made), put(key, made))
        )
        for name in ("a", "b"):
            report = scan_change(user_of(name), PROJECT | {f"app/{name}.py": LIBRARY}, pool=pool)
            assert places(report) == ["app/main.py:1"]
    assert len([made for made in parsed if b"Summary" in made and b"run" in made]) == 1
