"""The bounds on one scan. Each is set above what real projects bring; see docs/performance.md."""

FILE_BYTES = 2_000_000
#: A notebook is mostly its outputs, which are not parsed; a lock file meets no grammar.
BULKY_BYTES = 25_000_000
_BULKY = (
    ".ipynb", ".lock", "-lock.json", ".lock.json", "-lock.yaml", "-shrinkwrap.json", "pylock.toml",
    "go.sum", ".lockfile", "gems.locked",
)  # fmt: skip
#: What is read of a file past its limit, to tell whether it is generated or binary.
OPENING_BYTES = 8_000
NESTING_LEVELS = 200
FILES_PER_CHANGE = 10_000
BYTES_PER_SCAN = 300_000_000
CONFIG_BYTES = 100_000
CONFIG_NODES = 20_000

#: CPU time, so that a busy machine gives the same result as an idle one.
SECONDS_PER_FILE = 10.0
SECONDS_PER_CUSTOM_RULE = 3.0
SECONDS_PER_TYPE_CHECK = 60
SECONDS_PER_SEARCH = 20.0
#: For a rule or a kind of fact that looks across files, and for all of those together.
SECONDS_PER_CHECK = 20.0
SECONDS_FOR_ALL_CHECKS = 60.0
#: On a server: for those checks and all else between the parsers and the report.
SECONDS_PER_ANALYSIS = 180.0
#: On the clock.
SECONDS_PER_SCAN = 600.0
WORKER_MEMORY_BYTES = 2 * 2**30

#: What rules may read beyond the changed files: manifests, siblings and imported modules.
CONTEXT_FILES = 2_000
CONTEXT_BYTES = 40_000_000
#: The text that one search for a removed name may go through.
SEARCH_BYTES = 200_000_000
#: The Python that a type check may draw on, and the files in which it looks for faults.
TYPE_CHECK_BYTES = 60_000_000
TYPE_CHECKED_FILES = 1_000
#: Each megabyte of those files costs the checker about 40 MB of memory.
TYPE_CHECKED_BYTES = 10_000_000
#: Rounds of questions that rules may ask. Each costs the App a request or two.
ROUNDS = 16

TOO_LARGE = (
    f"larger than the limit of {FILE_BYTES // 10**6} MB for one file,"
    f" or {BULKY_BYTES // 10**6} MB for a notebook or a lock file"
)
SEARCH_TOO_LARGE = f"the repository holds more than the {SEARCH_BYTES // 10**6} MB a search reads"


def file_bytes(path: str) -> int:
    return BULKY_BYTES if path.lower().endswith(_BULKY) else FILE_BYTES
