"""The only pipeline: the App and the command line both scan through `scan`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from bot.scan.fetch import Fetcher, Progress, Registry, Runner
from bot.scan.mending import only_mends
from bot.scan.report import Report
from bot.sources import Comparison, Source
from detectors.engine.rounds import Engine
from detectors.model import Analysis, Config, Proposal, Unknown
from detectors.rules import fact_kinds
from scoring.verdict import judge

_OFFLINE = Unknown("this scan is offline")
_SWITCHED_OFF = Unknown("package look-ups are off; `package_lookups` or `--lookups` turns them on")
_GATE_UNKNOWN = (
    "`fail_on` is not known, so this run fails. Mend the file in a pull request of its own, "
    "which will pass, and then scan this one again."
)


def scan(
    source: Source,
    pool: Runner,
    config: Config,
    *,
    config_problems: Iterable[str] = (),
    gate_unknown: bool = False,
    proposal: Proposal | None = None,
    dismissed: Mapping[str, str] | None = None,
    registries: Registry | None = None,
    public: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Scan a source. `dismissed` holds reasons by finding id; no `registries` means offline.

    With `gate_unknown`, `fail_on` could not be read, and only a change that mends that passes.
    `progress` is for a pool that hosts nothing, such as a one-shot one.
    """
    comparison = source.compare()
    allowed = public if config.package_lookups is None else config.package_lookups
    refusal = _OFFLINE if registries is None else None if allowed else _SWITCHED_OFF
    arguments = refusal, comparison, config, proposal or Proposal(), dismissed or {}, progress
    analysis = pool.host(_analyse, (source, registries), *arguments)
    if not gate_unknown or only_mends(source, comparison, pool):
        return Report.of(analysis, comparison, config, config_problems)
    report = Report.of(analysis, comparison, config, (_GATE_UNKNOWN, *config_problems))
    return replace(report, verdict=judge(analysis, config, gate_unknown=True))


def _analyse(
    pool: Runner,
    source: Source,
    registries: Registry,
    refusal: Unknown | None,
    comparison: Comparison,
    config: Config,
    proposal: Proposal,
    dismissed: Mapping[str, str],
    progress: Progress | None,
) -> Analysis:
    """All the work that the scanned code could make costly. `refusal` forbids look-ups."""
    engine = Engine(comparison.changes, config, proposal, comparison.whole_tree, pool.timer())
    # A whole tree has no facts, so the parsers need not gather what they rest on.
    unasked = config.rules_off.union(fact_kinds() if comparison.whole_tree else ())
    asked = replace(config, rules_off=unasked)
    fetcher = Fetcher(source, pool, comparison, asked, refusal or registries, progress)
    while wanted := engine.needs(fetcher.snapshot):
        fetcher.fetch(wanted)
    return engine.run(dismissed, comparison.gaps)
