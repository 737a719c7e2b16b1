"""The keys of one configuration file. Their descriptions are what an editor shows."""

from dataclasses import replace
from typing import Any, Self

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, model_validator

from bot.config import values
from bot.config.values import PathPattern, Several, Switch, Text
from detectors.model import Config, CustomRule, Severity, Tier, Vector

MATCHERS = ("phrase", "regex", "query")
_DEFAULTS = Config()


def _spelled(*names: str, **field: Any) -> Any:
    """A key with more than one accepted name. The first is the documented one."""
    return Field(validation_alias=AliasChoices(*names), **field)


class Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, data: object) -> object:
        """A key with nothing after it, as when its entries are commented out, is not set."""
        if not isinstance(data, dict):
            return data
        known = cls.spellings()
        return {key: value for key, value in data.items() if value is not None or key not in known}

    @classmethod
    def spellings(cls) -> dict[str, str]:
        """Every accepted name of a key, with its documented one."""
        return {
            str(spelling): name
            for name, field in cls.model_fields.items()
            for spelling in getattr(field.validation_alias, "choices", [name])
        }


class CustomRuleKeys(Keys):
    """A rule of your own. Give exactly one of `phrase`, `regex` and `query`."""

    id: values.RuleId = _spelled("id", "name")
    """Names the rule in reports, in `rules` and in `hunkwise: ignore[...]` comments."""
    question: Text
    """What the reviewer is asked."""
    phrase: Text | None = None
    """Whole words to find in added lines, in any letter case."""
    regex: Text | None = _spelled("regex", "pattern", "regexp", default=None)
    """A Python regular expression to find in added lines."""
    query: Text | None = None
    """A tree-sitter query that marks a node with `@finding`. It needs `languages`."""
    message: Text | None = None
    """What the finding says was seen. By default it quotes the match."""
    severity: values.SeverityName = Severity.MEDIUM
    """How serious a match is. The default is `medium`."""
    vector: values.VectorName = Vector.OWNERSHIP
    """The vector that a match counts to. The default is `ownership`."""
    tier: values.TierName = Tier.PROMPT
    """A `prompt`, the default, is annotated. A `signal` is only listed and scored."""
    languages: Several[Text] = _spelled("languages", "language", default=())
    """The languages that the rule runs on. By default, every text file."""
    paths: Several[PathPattern] = _spelled("paths", "path", "files", default=())
    """Gitignore-style patterns for the files that the rule runs on. By default, all."""
    contexts: Several[values.ContextName] = _spelled("contexts", "context", "in", default=())
    """Where a phrase or a regular expression may match. By default, anywhere."""

    @model_validator(mode="after")
    def _has_one_matcher(self) -> Self:
        if sum(getattr(self, matcher) is not None for matcher in MATCHERS) != 1:
            raise ValueError("needs exactly one of `phrase`, `regex` and `query`")
        return self

    def rule(self) -> CustomRule:
        languages = tuple(language.strip().lower() for language in self.languages)
        return replace(CustomRule(**dict(self)), languages=languages)


class FileKeys(Keys):
    """How hunkwise scans a repository. Every key is optional."""

    exclude: Several[PathPattern] = ()
    """Gitignore-style patterns for files that are not scanned."""
    fail_on: values.Threshold = None
    """The severity at which a prompt fails the check. The default is `never`."""
    profile: values.Profile = "default"
    """`strict` annotates signals as well as prompts."""
    rules: dict[str, values.RuleSetting] = Field(default_factory=dict)
    """By rule id: `off`, `on`, or the severity to give its findings."""
    max_annotations: int = Field(default=_DEFAULTS.max_annotations, ge=0)
    """The most annotations that one run posts, worst first."""
    custom_rules: tuple[CustomRuleKeys, ...] = ()
    """Your own phrases, regular expressions and tree-sitter queries."""
    private_packages: Several[Text] = ()
    """Names or patterns of packages that are never looked up in a public registry."""
    package_lookups: Switch | None = None
    """Whether new dependencies are looked up. By default, only in public repositories."""
    skip_authors: Several[Text] = ()
    """Logins whose pull requests get a skipped run."""
    sensitive_paths: Several[PathPattern] = ()
    """Gitignore-style patterns for more files whose changes give the `sensitive-area` fact."""
    title_pattern: Text | None = None
    """A regular expression that a pull request's title must match."""
    suggestions: Switch = _DEFAULTS.suggestions
    """Whether safe fixes are offered as one-click suggestions. Off by default."""
    labels: Switch = _DEFAULTS.labels
    """Whether pull requests are labelled by effort and open questions. Off by default."""

    def over(self, earlier: "FileKeys") -> "FileKeys":
        """These keys laid over an earlier file's. `rules` merges by id; a list is replaced."""
        given = {key: getattr(self, key) for key in self.model_fields_set}
        rules = {rule.lower(): setting for rule, setting in self.rules.items()}
        return earlier.model_copy(update=given | {"rules": earlier.rules | rules})

    def config(self) -> Config:
        return Config(
            exclude=self.exclude,
            fail_on=self.fail_on,
            strict=self.profile == "strict",
            rules_off=frozenset(rule for rule, setting in self.rules.items() if setting is False),
            severities={rule: s for rule, s in self.rules.items() if isinstance(s, Severity)},
            max_annotations=self.max_annotations,
            custom_rules=tuple(keys.rule() for keys in self.custom_rules),
            private_packages=self.private_packages,
            package_lookups=self.package_lookups,
            skip_authors=tuple(login.removeprefix("@").lower() for login in self.skip_authors),
            sensitive_paths=self.sensitive_paths,
            title_pattern=self.title_pattern,
            suggestions=self.suggestions,
            labels=self.labels,
        )
