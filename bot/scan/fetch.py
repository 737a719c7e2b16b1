"""Answers the engine's needs in batches and within budgets. Every need gets an answer."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Protocol, TypeVar

from bot.config import faults_in
from bot.scan.pool import OUT_OF_TIME, Task
from bot.scan.summaries import Summaries
from bot.scan.type_checks import TypeChecks
from bot.sources import Comparison, Source
from detectors import limits
from detectors.config_faults import CONFIG_PATH, ConfigCheck
from detectors.engine.across import Timer
from detectors.engine.blame.moves import BaseHits
from detectors.engine.custom import Match, match_title
from detectors.engine.examine import Examined, base_hits, examine, extract, match_custom
from detectors.engine.select import sides_of
from detectors.model import Absent, Answer, Change, Config, Found, Side, Unknown
from detectors.needs import (
    Examine,
    Extract,
    File,
    Listing,
    Need,
    Package,
    PackageRecord,
    Search,
    Snapshot,
    TitleMatch,
)
from detectors.symbols.summary import Summary
from detectors.symbols.typed.records import TypeCheck

N = TypeVar("N")

#: Told what is being done, and how many of how many steps are finished.
Progress = Callable[[str, int, int], None]

_FILES_PER_READ = 400
_SPENT = Unknown("the scan's budget for reading beyond the change was spent")
_TOO_MUCH = Unknown(f"past the limit of {limits.BYTES_PER_SCAN // 10**6} MB in one scan")


class Runner(Protocol):
    def map(
        self, tasks: Sequence[Task], deadline: float, done: Callable[[], None]
    ) -> list[Answer[Any]]: ...

    def host(self, function: Callable[..., N], kept: Sequence[object], *arguments: object) -> N: ...

    def timer(self) -> Timer:
        """For the checks of one scan."""


class Registry(Protocol):
    def look_up(self, packages: Sequence[Package]) -> Mapping[Package, Answer[PackageRecord]]: ...


class Fetcher:
    """`lookups` is a registry client, or the reason why none may be asked."""

    def __init__(
        self,
        source: Source,
        pool: Runner,
        comparison: Comparison,
        config: Config,
        lookups: Registry | Unknown,
        progress: Progress | None = None,
    ) -> None:
        self.snapshot: Snapshot = {}
        self._source = source
        self._pool = pool
        self._config = config
        self._lookups = lookups
        self._progress = progress or (lambda *_: None)
        self._changed = {file for change in comparison.changes for file in sides_of(change)}
        self._deadline = time.monotonic() + limits.SECONDS_PER_SCAN
        self._summaries = Summaries(partial(self._run, "Cross-checking"))
        self._type_checks = TypeChecks(
            source, comparison.changes, self.snapshot, partial(self._run, "Checking calls")
        )
        self._rounds = 0
        self._changed_bytes = self._context_bytes = self._context_files = 0

    def fetch(self, needs: Sequence[Need[Any]]) -> None:
        self._rounds += 1
        if self._rounds > limits.ROUNDS or time.monotonic() > self._deadline:
            reason = _SPENT if self._rounds > limits.ROUNDS else OUT_OF_TIME
            self.snapshot.update(dict.fromkeys(needs, reason))
            return

        def of(kind: type[N]) -> list[N]:
            return [need for need in needs if isinstance(need, kind)]

        # Listings and searches come first: a source may answer later reads from what they brought.
        for listing in of(Listing):
            self.snapshot[listing] = self._source.paths(listing)
        for search in of(Search):
            self.snapshot[search] = self._source.search(search)
        examinations, extracts = of(Examine), of(Extract)
        self._read(
            [file for need in examinations for file in sides_of(need.change)]
            + of(File)
            + [File(need.side, need.path) for need in extracts]
            + [File(need.side, CONFIG_PATH) for need in of(ConfigCheck)]
        )
        self._examine(examinations)
        self._summarise([need for need in extracts if need.kind is Summary])
        self._extract([need for need in extracts if need.kind is not Summary])
        self._match(of(Match), of(TitleMatch))
        self._trace(of(BaseHits))
        self.snapshot.update({need: self._type_checks.answer(need) for need in of(TypeCheck)})
        self._check_config(of(ConfigCheck))
        self._look_up(of(Package))

    def _read(self, files: Iterable[File]) -> None:
        wanted = [file for file in dict.fromkeys(files) if file not in self.snapshot]
        for start in range(0, len(wanted), _FILES_PER_READ):
            self._progress("Reading", start, len(wanted))
            refusals = {
                file: self._refusal(file) for file in wanted[start : start + _FILES_PER_READ]
            }
            allowed = [file for file, refusal in refusals.items() if refusal is None]
            answers = self._source.read(allowed) if allowed else {}
            for file, refusal in refusals.items():
                answer = self.snapshot[file] = refusal or answers[file]
                size = len(answer.value) if isinstance(answer, Found) else 0
                if file in self._changed:
                    self._changed_bytes += size
                else:
                    self._context_bytes += size

    def _refusal(self, file: File) -> Absent | Unknown | None:
        """An answer that costs no read: a budget is spent, or the listing has no such file."""
        if time.monotonic() > self._deadline:
            return OUT_OF_TIME
        if file in self._changed:
            return _TOO_MUCH if self._changed_bytes > limits.BYTES_PER_SCAN else None
        listing = self.snapshot.get(Listing(file.side))
        if isinstance(listing, Found) and file.path not in listing.value:
            return Absent()
        self._context_files += 1
        spent = self._context_files > limits.CONTEXT_FILES
        return _SPENT if spent or self._context_bytes > limits.CONTEXT_BYTES else None

    def _examine(self, needs: Sequence[Examine]) -> None:
        tasks: dict[Need[Any], Task] = {}
        for need in needs:
            sides = self._sides(need.change)
            if isinstance(sides, Unknown):
                self.snapshot[need] = sides
            else:
                arguments = (need.change, *sides, tuple(sorted(self._config.rules_off)))
                tasks[need] = Task(examine, arguments, sum(len(side or b"") for side in sides))
        answers = self._run("Scanning", tasks)
        self.snapshot.update(answers)
        for answer in answers.values():
            if isinstance(answer, Found) and isinstance(answer.value, Examined):
                self._summaries.remember(answer.value.file, self.snapshot)

    def _summarise(self, needs: Sequence[Extract[Summary]]) -> None:
        files = {need: File(need.side, need.path) for need in needs}
        answers = self._summaries.of({file: self.snapshot[file] for file in files.values()})
        self.snapshot.update((need, answers[file]) for need, file in files.items())

    def _extract(self, needs: Sequence[Extract[Any]]) -> None:
        kinds: dict[File, list[type]] = defaultdict(list)
        for need in needs:
            kinds[File(need.side, need.path)].append(need.kind)
        tasks = {
            file: Task(extract, (file.path, data.value, tuple(wanted)), len(data.value))
            for file, wanted in kinds.items()
            if isinstance(data := self.snapshot[file], Found)
        }
        answers = self._run("Cross-checking", tasks)
        for need in needs:
            file = File(need.side, need.path)
            answer = answers.get(file, self.snapshot[file])
            self.snapshot[need] = (
                Found(answer.value[need.kind]) if isinstance(answer, Found) else answer
            )

    def _match(self, needs: Sequence[Match], titles: Sequence[TitleMatch]) -> None:
        seconds = limits.SECONDS_PER_CUSTOM_RULE
        tasks: dict[Need[Any], Task] = {
            need: Task(match_title, (need,), seconds=seconds) for need in titles
        }
        for need in needs:
            sides = self._sides(need.change)
            assert not isinstance(sides, Unknown)  # Only examined files are matched.
            arguments = (need.rule, need.change, *sides)
            tasks[need] = Task(match_custom, arguments, seconds=seconds, group=need.rule.id)
        self.snapshot.update(self._run("Running custom rules", tasks))

    def _trace(self, needs: Sequence[BaseHits]) -> None:
        tasks: dict[Need[Any], Task] = {}
        for need in needs:
            data = self.snapshot[File(Side.BASE, need.path)]
            assert isinstance(data, Found)  # Lines move only out of examined files.
            tasks[need] = Task(base_hits, (need, data.value), len(data.value))
        self.snapshot.update(self._run("Tracing moved code", tasks))

    def _check_config(self, needs: Sequence[ConfigCheck]) -> None:
        inherited = tuple(rule.id for rule in self._config.custom_rules)
        tasks: dict[Need[Any], Task] = {}
        for need in needs:
            content = self.snapshot[need] = self.snapshot[File(need.side, CONFIG_PATH)]
            if isinstance(content, Found):
                tasks[need] = Task(faults_in, (content.value, inherited))
        self.snapshot.update(self._run("Checking the configuration", tasks))

    def _look_up(self, packages: Sequence[Package]) -> None:
        if isinstance(self._lookups, Unknown):
            self.snapshot.update(dict.fromkeys(packages, self._lookups))
        elif packages:
            answers = self._lookups.look_up(packages)
            self.snapshot.update((package, answers[package]) for package in packages)

    def _sides(self, change: Change) -> tuple[bytes | None, bytes | None] | Unknown:
        data: dict[Side, bytes] = {}
        for file in sides_of(change):
            answer = self.snapshot[file]
            if not isinstance(answer, Found):
                return answer if isinstance(answer, Unknown) else Unknown("it could not be read")
            data[file.side] = answer.value
        return data.get(Side.BASE), data.get(Side.HEAD)

    def _run(self, doing: str, tasks: Mapping[N, Task]) -> dict[N, Answer[Any]]:
        steps = iter(range(1, len(tasks) + 1))
        report = partial(self._progress, doing)
        answers = self._pool.map(
            list(tasks.values()), self._deadline, lambda: report(next(steps), len(tasks))
        )
        return dict(zip(tasks, answers, strict=True))
