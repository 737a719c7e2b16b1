"""One scan's whole result: all that a renderer is given."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.sources import Comparison
from detectors.engine.masking import masked_fact
from detectors.engine.secrets import mask
from detectors.fact_kind import FactKind, Observation
from detectors.model import Analysis, Config
from scoring.brief import Brief, brief
from scoring.vectors import Score, score
from scoring.verdict import Verdict, judge


@dataclass(frozen=True, slots=True)
class EarlierPrompt:
    """A prompt as an earlier scan of the same pull request reported it."""

    id: str
    rule: str
    path: str
    message: str


@dataclass(frozen=True, slots=True)
class Since:
    """How the prompts differ from those of the last scan of this pull request."""

    head: str
    new: frozenset[str]
    still_open: frozenset[str]
    fixed: tuple[EarlierPrompt, ...]


@dataclass(frozen=True, slots=True)
class Report:
    analysis: Analysis
    score: Score
    verdict: Verdict
    config: Config
    base: str | None = None
    head: str | None = None
    #: What was wrong with a configuration file, each with its key and line. Plain text.
    config_problems: tuple[str, ...] = ()
    since: Since | None = None

    @classmethod
    def of(
        cls,
        analysis: Analysis,
        comparison: Comparison,
        config: Config,
        config_problems: Iterable[str] = (),
    ) -> "Report":
        return cls(
            analysis,
            score(analysis, comparison.committed),
            judge(analysis, config),
            config,
            comparison.base,
            comparison.head,
            tuple(map(mask, config_problems)),
        )

    @property
    def brief(self) -> Brief:
        return brief(self.analysis, self.score)

    def with_facts(self, kind: FactKind, observations: Iterable[Observation]) -> "Report":
        """With facts that the repository cannot tell, such as those that the App has stored."""
        facts = map(masked_fact, kind.facts(observations, self.config))
        analysis = replace(self.analysis, facts=(*self.analysis.facts, *facts))
        rescored = replace(score(analysis), legacy=self.score.legacy)
        return replace(self, analysis=analysis, score=rescored)
