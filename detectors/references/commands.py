"""What one command does with each of its words: reads it, makes it, or only names it."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto

_PATH = r"(?:[\w.@+-]++/)*+[\w.@+-]*+"
_MODULE = r"\w++(?:\.\w++)++"
_PROGRAMS = (
    *(".py", ".sh", ".bash", ".js", ".mjs", ".cjs", ".ts", ".mts", ".tsx", ".rb", ".pl", ".ps1"),
    *(".php", ".go", ".lua", ".R", ".bats"),
)
_RUNNERS = (
    r"python[\d.]*|(?:ba|z|da)?sh|source|\.|node|nodemon|tsx|ts-node|bun|deno|ruby|perl|php|pwsh"
    r"|py\.?test|torchrun|deepspeed|accelerate|streamlit|uv|go|Rscript|bats|sbatch|chmod"
)
_WRAPPERS = ("sudo", "env", "time", "exec", "nohup", "npx", "command", "xvfb-run", "poetry", "run")
#: Their words are text, or paths on another machine or in another commit.
_FOREIGN = (
    *("echo", "printf", "print", "grep", "egrep", "rg", "sed", "awk", "ssh", "scp", "adb", "gh"),
    *("kubectl", "chroot", "export", "alias", "git", "jq", "hf", "huggingface-cli"),
)
_CONTAINERS = ("docker", "podman", "docker-compose", "singularity", "apptainer")
#: They make what they name, or are ready for it to be missing.
_MAKE_ALL = (
    *("mkdir", "touch", "tee", "rm", "rmdir", "test", "[", "ls", "stat", "find", "wget", "curl"),
    *("unzip", "tar", "zip", "ln", "vi", "vim", "nano", "code", "virtualenv", "rimraf", "del-cli"),
)
_MAKE_LAST = ("cp", "mv", "rsync", "install")
_MAKING_WORDS = ("clone", "init", "new", "create", "venv", "worktree", "checkout", "download")
_OUTPUT_OPTION = r"(?i)^-o$|out|dest|save|log|cache|report|target|ignore|exclude|omit|prefix"
_INPUT_OPTIONS = {
    "pip": ("-r", "--requirement", "-c", "--constraint"),
    "docker": ("-f", "--file"),
    "docker-compose": ("-f", "--file"),
    "podman": ("-f", "--file"),
    "make": ("-f",),
}


class Use(Enum):
    RUNS = auto()
    RUNS_MODULE = auto()
    NAMES = auto()
    MAKES = auto()


def as_path(word: str) -> str | None:
    """The relative path that a word spells, less a test's name or a line number after it."""
    path = re.sub(r"(?:::.*|:\d[\d:-]*|#L\d.*)$", "", word[:400])
    is_spelled = re.fullmatch(_PATH, path) and not path.startswith(("-", "@")) and "..." not in path
    return path if is_spelled and path.strip("./") else None


def uses_of(words: Sequence[str]) -> Iterator[tuple[int, str, Use]]:
    """Each word that may be a path, by its index, with any option cut off it."""
    first = next((i for i, w in enumerate(words) if w not in _WRAPPERS and "=" not in w), 0)
    program = words[first].rpartition("/")[2]
    if "/" in words[first]:
        yield first, words[first], Use.RUNS if program.endswith(_PROGRAMS) else Use.NAMES
    makes = program in _MAKE_ALL or any(word in _MAKING_WORDS for word in words[first : first + 3])
    if program in _FOREIGN and not makes:
        return
    inputs = _INPUT_OPTIONS.get("pip" if "install" in words and not makes else program, ())
    awaits_program = re.fullmatch(_RUNNERS, program) is not None
    for index in range(first + 1, len(words)):
        option, _, word = words[index].rpartition("=")
        option = option or (words[index - 1] if words[index - 1].startswith("-") else "")
        if program in _CONTAINERS and word in ("run", "exec", "cp"):
            return
        is_last = index == len(words) - 1
        if option == "-m" and re.fullmatch(_RUNNERS, program) and re.fullmatch(_MODULE, word):
            yield index, word, Use.RUNS_MODULE
        elif makes or (is_last and program in _MAKE_LAST) or re.search(_OUTPUT_OPTION, option):
            yield index, word, Use.MAKES
        elif option in inputs or (awaits_program and _is_program(word, words[index])):
            yield index, word, Use.RUNS
            awaits_program = "pytest" in program
        else:
            yield index, word, Use.NAMES
            awaits_program |= word == "pytest"


def _is_program(word: str, whole: str) -> bool:
    return word == whole and word.partition("::")[0].endswith(_PROGRAMS)
