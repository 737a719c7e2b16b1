"""ty, driven as a language server: it is sent the sources, and the disk holds only empty files."""

import json
import re
import resource
import signal
import subprocess
from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from itertools import accumulate, count
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ty import find_ty_bin

from detectors import limits
from detectors.symbols.typed.records import CheckerError, Diagnostic, Place

_VERSION = "3.14"
#: What ty must not read. A script's metadata can name folders outside the tree, and whether a
#: suppression counts is for the rules to say.
_UNHEEDED = re.compile(rb"#(?: ///|[ \t]*+ty(?=[ \t]*+:))")
#: In a path: a control character, or a byte that is not UTF-8.
_UNFIT = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


@contextmanager
def running(
    folder: Path, roots: Sequence[str], codes: Collection[str], sources: Mapping[str, bytes]
) -> Iterator["Server"]:
    """`folder` is empty, and the caller's to remove. Only diagnostics with these codes are made."""
    tree = folder / "tree"
    placed = {path: source for path, source in sources.items() if _place(tree, path)}
    tree.mkdir(exist_ok=True)
    settings = _configure(folder, [tree / _on_disk(root) for root in roots], codes)
    with subprocess.Popen(
        [find_ty_bin(), "server"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=folder,
        env={"HOME": str(folder), "XDG_CACHE_HOME": str(folder), "TY_MAX_PARALLELISM": "1"},
        preexec_fn=_limit,
    ) as process:
        try:
            server = Server(process, tree, placed)
            server.open(settings)
            yield server
        finally:
            process.kill()
            with suppress(BrokenPipeError):  # What it never read cannot be flushed.
                assert process.stdin
                process.stdin.close()


def _limit() -> None:
    seconds = limits.SECONDS_PER_TYPE_CHECK
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError, OSError):  # A lower limit may be set.
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))
    with suppress(ValueError, OSError):  # macOS refuses this one.
        resource.setrlimit(resource.RLIMIT_DATA, (limits.WORKER_MEMORY_BYTES,) * 2)


def _place(tree: Path, path: str) -> bool:
    """ty finds modules by their files. A path that is not a plain, relative one gets none."""
    if not {"", ".", ".."}.isdisjoint(path.split("/")):
        return False
    file = tree / _on_disk(path)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(exist_ok=False)
    except OSError:
        return False
    return True


def _on_disk(path: str) -> str:
    """No import can spell what is unfit in a path, so another spelling hides no module."""
    return _UNFIT.sub(lambda found: f"-{ord(found[0]):x}-", path)


def _configure(folder: Path, roots: Sequence[Path], codes: Collection[str]) -> Path:
    """Given a file of settings, ty looks for no other. Its one library is our own pydantic."""
    packages = folder / f"environment/lib/python{_VERSION}/site-packages"
    packages.mkdir(parents=True)
    if (pydantic := find_spec("pydantic")) and pydantic.origin:
        (packages / "pydantic").symlink_to(Path(pydantic.origin).parent)
    present = [str(root) for root in roots if root.is_dir()]
    lines = [
        f"environment.python = {json.dumps(str(folder / 'environment'), ensure_ascii=False)}",
        f"environment.root = {json.dumps(present, ensure_ascii=False)}",
        f'environment.python-version = "{_VERSION}"',
        'environment.python-platform = "all"',
        "analysis.respect-type-ignore-comments = false",
        "src.respect-ignore-files = false",
        'src.exclude = ["!**/dist/", "!**/venv/"]',
        'rules.all = "ignore"',
        *(f'rules.{code} = "error"' for code in codes),
    ]
    settings = folder / "settings.toml"
    settings.write_text("\n".join(lines), "utf-8")
    return settings


class Server:
    def __init__(
        self, process: "subprocess.Popen[bytes]", tree: Path, sources: Mapping[str, bytes]
    ) -> None:
        assert process.stdin and process.stdout
        self._process, self._input, self._output = process, process.stdin, process.stdout
        self._tree, self._sources = tree, sources
        self._paths = {_on_disk(path): path for path in sources}
        self._ids = count()
        self._line_starts = cache(self._find_line_starts)

    def open(self, settings: Path) -> None:
        abilities = {
            "general": {"positionEncodings": ["utf-8"]},
            "textDocument": {"diagnostic": {}},
        }
        self._request(
            "initialize",
            capabilities=abilities,
            workspaceFolders=[{"uri": self._tree.as_uri(), "name": "scan"}],
            initializationOptions={"configurationFile": str(settings), "logLevel": "error"},
        )
        self._send(method="initialized", params={})
        for path, source in self._sources.items():
            document = {"languageId": "python", "version": 1, "text": _defused(source).decode()}
            params = {"textDocument": self._document(path) | document}
            self._send(method="textDocument/didOpen", params=params)

    def diagnostics(self, path: str) -> list[Diagnostic]:
        report = self._request("textDocument/diagnostic", textDocument=self._document(path))
        if any(item.get("code") == "panic" for item in report["items"]):
            raise CheckerError("the type checker crashed")
        return [
            Diagnostic(
                item["code"],
                self._offset(path, item["range"]["start"]),
                self._offset(path, item["range"]["end"]),
                item["message"],
            )
            for item in report["items"]
            if item.get("code") not in (None, "invalid-syntax")
        ]

    def definitions(self, path: str, offset: int) -> list[Place]:
        return self._places("textDocument/definition", path, offset)

    def classes(self, path: str, offset: int) -> list[Place]:
        return self._places("textDocument/typeDefinition", path, offset)

    def _places(self, method: str, path: str, offset: int) -> list[Place]:
        document, starts = self._document(path), self._line_starts(path)
        line = bisect_right(starts, offset) - 1
        position = {"line": line, "character": offset - starts[line]}
        found = []
        for each in self._request(method, textDocument=document, position=position) or ():
            there = self._paths.get(unquote(each["uri"]).removeprefix(f"file://{self._tree}/"), "")
            found.append(Place(there, self._offset(there, each["range"]["start"]) if there else 0))
        return found

    def _document(self, path: str) -> dict[str, Any]:
        if path not in self._sources:
            raise CheckerError("the type checker cannot take a path")
        return {"uri": (self._tree / _on_disk(path)).as_uri()}

    def _offset(self, path: str, position: Mapping[str, int]) -> int:
        return self._line_starts(path)[position["line"]] + position["character"]

    def _find_line_starts(self, path: str) -> list[int]:
        lines = self._sources[path].split(b"\n")
        return list(accumulate((len(line) + 1 for line in lines), initial=0))

    def _send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        try:
            self._input.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            if "id" in message:
                self._input.flush()
        except BrokenPipeError:
            raise self._ended() from None

    def _request(self, method: str, **params: object) -> Any:
        number = next(self._ids)
        self._send(id=number, method=method, params=params)
        while True:
            message = self._receive()
            if message.get("method") == "window/showMessage" and message["params"]["type"] == 1:
                raise CheckerError("the type checker reported an error")
            if "method" not in message and message["id"] == number:
                if "error" in message:
                    raise CheckerError("the type checker crashed")
                return message["result"]

    def _receive(self) -> dict[str, Any]:
        length = int(self._output.readline().partition(b":")[2] or 0)
        self._output.readline()
        body = self._output.read(length)
        if not length or len(body) < length:
            raise self._ended()
        message: dict[str, Any] = json.loads(body)
        return message

    def _ended(self) -> CheckerError:
        if self._process.wait() in (-signal.SIGXCPU, -signal.SIGKILL):
            seconds = limits.SECONDS_PER_TYPE_CHECK
            return CheckerError(f"the type checker ran past the limit of {seconds} s")
        return CheckerError("the type checker crashed, or ran out of memory")


def _defused(source: bytes) -> bytes:
    """A stray carriage return goes too, since it ends no line of ours."""
    return _UNHEEDED.sub(lambda found: b"#".ljust(len(found[0])), source).replace(b"\r", b" ")
