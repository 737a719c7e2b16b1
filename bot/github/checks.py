"""Check runs: opened once and annotated once, whatever answers get lost on the way."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from bot.github.auth import Installation
from bot.github.client import persist
from bot.github.models import RepositoryName
from bot.render.check_run import Output

Json = Mapping[str, Any]

NAME = "hunkwise"
SUMMARY_BYTES = 65_535
_ANNOTATIONS_PER_REQUEST = 50
_TITLE_CHARACTERS = 255
_MESSAGE_BYTES = 64_000
_UNDER_WAY = Output("Scanning", "hunkwise is reading this change.")


async def runs_on(gh: Installation, repository: RepositoryName, commit: str) -> list[Json]:
    """This App's runs on a commit, newest first."""
    query = f"check_name={NAME}&app_id={gh.app.id}&filter=all&per_page=100"
    listed = gh.getiter(
        f"{repository.api}/commits/{commit}/check-runs?{query}", iterable_key="check_runs"
    )
    runs = [run async for run in listed if run["app"]["id"] == gh.app.id]
    return sorted(runs, key=lambda run: run["id"], reverse=True)


class CheckRun:
    """The one run with a given `external_id`.

    GitHub is the record of what has been sent. After any write whose outcome is unknown, the
    next thing done is to read it back: a second run, like a second annotation, cannot be deleted.

    A run belongs to a commit, which pull requests can share, so each summary ends with `subject`.
    """

    def __init__(
        self,
        gh: Installation,
        repository: RepositoryName,
        commit: str,
        external_id: str,
        *,
        details_url: str,
        may_exist: bool,
        before_write: Callable[[], Awaitable[None]],
    ) -> None:
        self._gh = gh
        self._repository = repository
        self._commit = commit
        self._external_id = external_id
        #: Until there is a report. With none at all, GitHub would link to the App's homepage.
        self._details_url = details_url
        self._before_write = before_write
        self._in_doubt = may_exist
        self._sent: Counter[tuple[object, ...]] = Counter()
        #: Markdown that names what is scanned, and against what.
        self.subject = ""
        self.id: int | None = None
        self.completed = False

    async def catch_up(self) -> None:
        """Learn what earlier tries achieved, if that is in doubt."""
        if not self._in_doubt:
            return
        runs = await runs_on(self._gh, self._repository, self._commit)
        run = next((run for run in runs if run["external_id"] == self._external_id), None)
        if run is not None:
            self.id, self.completed = run["id"], run["status"] == "completed"
        if self.id is not None and not self.completed:
            notes = self._gh.getiter(f"{self._url}/{self.id}/annotations?per_page=100")
            self._sent = Counter([_identity(note) async for note in notes])
        self._in_doubt = False

    async def open(self) -> None:
        await persist(self._open)

    async def complete(
        self, conclusion: str, output: Output, details_url: str | None = None
    ) -> None:
        """Send the annotations that are still missing, and the conclusion with the last of them."""
        notes = [_capped(note) for note in output.annotations]
        ending = {"status": "completed", "conclusion": conclusion}
        if details_url:
            ending["details_url"] = details_url

        async def send_next() -> None:
            await self._open()
            if self.completed:
                return
            missing = self._missing(notes)
            batch = missing[:_ANNOTATIONS_PER_REQUEST]
            last = len(batch) == len(missing)
            body: dict[str, Any] = ending | {"completed_at": _now()} if last else {}
            body["output"] = self._words(output if last else _UNDER_WAY) | {"annotations": batch}
            await self._write(lambda: self._gh.patch(f"{self._url}/{self.id}", data=body))
            self._sent.update(map(_identity, batch))
            self.completed = last

        while not self.completed:
            await persist(send_next)

    @property
    def room(self) -> int:
        """The bytes that a summary may take."""
        return SUMMARY_BYTES - len(f"\n\n{self.subject}".encode())

    def _words(self, output: Output) -> dict[str, Any]:
        summary = f"{_cut(output.summary, self.room).rstrip()}\n\n{self.subject}"
        return {"title": output.title[:_TITLE_CHARACTERS], "summary": summary}

    @property
    def _url(self) -> str:
        return f"{self._repository.api}/check-runs"

    async def _open(self) -> None:
        await self.catch_up()
        if self.id is None:
            body = {
                "name": NAME,
                "head_sha": self._commit,
                "external_id": self._external_id,
                "details_url": self._details_url,
                "status": "in_progress",
                "started_at": _now(),
                "output": self._words(_UNDER_WAY),
            }
            self.id = (await self._write(lambda: self._gh.post(self._url, data=body)))["id"]

    async def _write(self, request: Callable[[], Awaitable[Any]]) -> Any:
        await self._before_write()
        self._in_doubt = True
        answer = await request()
        self._in_doubt = False
        return answer

    def _missing(self, notes: Sequence[Json]) -> list[Json]:
        sent = self._sent.copy()
        missing = []
        for note in notes:
            sent[_identity(note)] -= 1
            if sent[_identity(note)] < 0:
                missing.append(note)
        return missing


def _identity(note: Json) -> tuple[object, ...]:
    # Not the message, whose white space GitHub may tidy.
    return note["path"], note["start_line"], note["end_line"], (note.get("title") or "").strip()


def _capped(note: Json) -> Json:
    texts = {
        key: _cut(note[key], _MESSAGE_BYTES) for key in ("message", "raw_details") if key in note
    }
    title = {"title": note["title"][:_TITLE_CHARACTERS]} if "title" in note else {}
    return {**note, **texts, **title}


def _cut(text: str, size: int) -> str:
    return text.encode(errors="replace")[:size].decode(errors="ignore")


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
