"""The only pipeline: the App and the command line both scan through `scan`."""

from collections.abc import Iterable, Mapping

from bot.scan.fetch import Fetcher, Progress, Registry, Runner
from bot.scan.report import Report
from bot.sources import Source
from detectors.engine.rounds import Engine
from detectors.model import Config, Proposal, Unknown

_OFFLINE = Unknown("this scan is offline")
_SWITCHED_OFF = Unknown("package look-ups are off; `package_lookups` or `--lookups` turns them on")


def scan(
    source: Source,
    pool: Runner,
    config: Config,
    *,
    config_problems: Iterable[str] = (),
    proposal: Proposal | None = None,
    dismissed: Mapping[str, str] | None = None,
    registries: Registry | None = None,
    public: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Scan a source. `dismissed` holds reasons by finding id; no `registries` means offline."""
    comparison = source.compare()
    allowed = public if config.package_lookups is None else config.package_lookups
    lookups = _OFFLINE if registries is None else registries if allowed else _SWITCHED_OFF
    engine = Engine(comparison.changes, config, proposal or Proposal(), comparison.whole_tree)
    fetcher = Fetcher(source, pool, comparison, config, lookups, progress)
    while wanted := engine.needs(fetcher.snapshot):
        fetcher.fetch(wanted)
    analysis = engine.run(dismissed or {}, comparison.gaps)
    return Report.of(analysis, comparison, config, config_problems)
