"""Check runs, with the limits that GitHub puts on them."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tests.fake_github.answers import Json
from tests.fake_github.repos import Repo

_CONCLUSIONS = {"success", "failure", "neutral", "skipped", "cancelled", "timed_out"}
_NOTE_KEYS = {"path", "start_line", "end_line", "annotation_level", "message"}


@dataclass(eq=False)
class Run:
    id: int
    repo: Repo
    app: int
    name: str
    head_sha: str
    external_id: str = ""
    status: str = "queued"
    conclusion: str | None = None
    details_url: str | None = None
    title: str = ""
    summary: str = ""
    annotations: list[Json] = field(default_factory=list)

    @property
    def places(self) -> list[tuple[str, int]]:
        return sorted((note["path"], note["start_line"]) for note in self.annotations)

    @property
    def finding_ids(self) -> list[str]:
        """As a reviewer would copy them from the annotations."""
        return re.findall(r"/hunkwise dismiss (\S+)", json.dumps(self.annotations))

    def apply(self, body: Json) -> None:
        """Annotations append, and a completed run never reopens."""
        output = body.get("output", {})
        self.title = output.get("title", self.title)
        self.summary = output.get("summary", self.summary)
        self.annotations += output.get("annotations", [])
        self.external_id = body.get("external_id", self.external_id)
        self.details_url = body.get("details_url", self.details_url)
        self.conclusion = body.get("conclusion", self.conclusion)
        self.status = "completed" if self.conclusion else body.get("status", self.status)

    def as_json(self) -> Json:
        shown = ("id", "name", "head_sha", "external_id", "status", "conclusion", "details_url")
        output = {"title": self.title, "annotations_count": len(self.annotations)}
        rest = {"app": {"id": self.app}, "output": output, "pull_requests": []}
        return {key: getattr(self, key) for key in shown} | rest


def breaches(body: Json) -> Iterator[str]:
    """Why GitHub would answer 422 to this request to create or update a run."""
    if None in body.values():
        yield "a field is null"
    if body.get("conclusion", "success") not in _CONCLUSIONS:
        yield "the conclusion is unknown"
    output = body.get("output")
    if output is None:
        return
    if not {"title", "summary"} <= output.keys():
        yield "the output lacks a title or a summary"
    if len(output.get("summary", "").encode()) > 65_535:
        yield "the summary is over 65,535 bytes"
    if len(notes := output.get("annotations", [])) > 50:
        yield "there are more than 50 annotations"
    for note in notes:
        if not note.keys() >= _NOTE_KEYS or not 1 <= note["start_line"] <= note["end_line"]:
            yield "an annotation lacks a field, or its lines are out of order"
        elif len(note.get("title", "")) > 255 or len(note["message"].encode()) > 65_535:
            yield "an annotation's title or message is too long"
