"""The types that sources, rules, scoring and reports share. Standard library only."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from typing import Generic, NamedTuple, TypeAlias, TypeVar

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class Severity(StrEnum):
    LOW = "LOW"
    MEDIUM = "MEDIUM"
    HIGH = "HIGH"
    CRITICAL = "CRITICAL"

    @property
    def rank(self) -> int:
        """Compare by this: the values themselves sort alphabetically."""
        return _RANKS[self]


_RANKS = {severity: rank for rank, severity in enumerate(Severity)}


class Tier(StrEnum):
    PROMPT = "prompt"
    SIGNAL = "signal"


class Vector(StrEnum):
    OWNERSHIP = "cognitive_ownership"
    SUPPLY_CHAIN = "hallucinated_dependency_supply_chain"
    OVER_ENGINEERING = "agent_over_engineering"
    REVIEW_EFFORT = "pr_review_velocity_impact"


class Context(StrEnum):
    CODE = "CODE"
    COMMENT = "COMMENT"
    STRING = "STRING"


_LETTERS = {"O": Vector.OWNERSHIP, "S": Vector.SUPPLY_CHAIN, "E": Vector.OVER_ENGINEERING}


class Category(Enum):
    """Each member is its payload name, its usual severity, its vectors, and if it is a block."""

    AI_RESPONSE_LEAKAGE = "AI Response Leakage", "HIGH", "O"
    SYNTHETIC_COMMENT_MARKERS = "Synthetic Comment Markers", "HIGH", "O"
    SLOP_PHRASES = "Slop Phrases", "MEDIUM", "O"
    REDUNDANT_COMMENTS = "Redundant / Tautological Comments", "LOW", "O"
    TODO_PADDING = "TODO Padding", "LOW", "O"
    SELF_REFERENTIAL_COMMENTS = "Self-Referential Comments", "MEDIUM", "O"
    VERBOSITY_INDICATORS = "Verbosity Indicators", "LOW", "O"
    STRUCTURAL_ANNOTATION_OVERUSE = "Structural Annotation Overuse", "LOW", "O"
    AI_SLOP_VOCABULARY = "AI Slop Vocabulary", "MEDIUM", "O"
    META_VOCABULARY = "Modern AI Meta-Vocabulary", "MEDIUM", "O"
    EXAMPLE_USAGE_BLOCKS = "Example Usage Blocks", "LOW", "O"
    GENERIC_FUNCTION_NAMES = "Overly Generic Function Names", "LOW", "O"
    DOCSTRING_BLOCK_STRUCTURE = "Docstring Block Structure", "HIGH", "O", True
    OVER_COMMENTED_BLOCK = "Over-Commented Block", "LOW", "O", True
    DEEP_NESTING = "Deep Nesting", "LOW", "O", True
    HYPER_VERBOSE_IDENTIFIERS = "Hyper-Verbose Identifiers", "LOW", "OE"
    AI_STRUCTURAL_PATTERNS = "AI Structural Patterns", "LOW", "OE", True
    EMPTY_ERROR_HANDLERS = "Empty Error Handlers", "HIGH", "E", True
    EXCESSIVE_TRY_CATCH = "Excessive Try-Catch Wrapping", "LOW", "E"
    DEAD_CODE = "Dead Code", "MEDIUM", "E", True
    CROSS_FILE_REPETITION = "Cross-File Repetition", "HIGH", "E", True
    STRUCTURAL_BOILERPLATE = "Modern Structural Boilerplate", "LOW", "E"
    DECORATIVE_SEPARATORS = "Decorative Section Separators", "MEDIUM", "E"
    UNUSED_IMPORTS = "Unused Imports", "LOW", "S", True
    HALLUCINATION_INDICATORS = "Hallucination Indicators", "CRITICAL", "S"
    CROSS_LANGUAGE_CONFUSION = "Cross-Language Confusion", "HIGH", "S"
    CROSS_LANGUAGE_CONFUSION_JS = "Cross-Language Confusion (JS/TS)", "HIGH", "S"
    MAGIC_PLACEHOLDER_NAMES = "Magic Placeholder Names", "HIGH", "S"
    FAKE_DATA = "Fake / Example Data", "LOW", "S"
    UNDECLARED_DEPENDENCY = "Undeclared Dependency", "MEDIUM", "S", True
    UNKNOWN_PACKAGE = "Unknown Package", "CRITICAL", "S", True
    SUSPICIOUS_PACKAGE = "Suspicious Package", "HIGH", "S", True
    UNPINNED_SOURCE = "Unpinned Source", "MEDIUM", "S", True
    REMOVED_SYMBOL = "Removed Symbol", "HIGH", "O", True
    STUB_IMPLEMENTATION = "Stub Implementation", "HIGH", "O", True
    WEAKENED_TESTS = "Weakened Tests", "HIGH", "O", True
    SILENCED_CHECKS = "Silenced Checks", "MEDIUM", "O", True
    UNEXPLAINED_CHANGE = "Unexplained Change", "LOW", "O", True
    BROKEN_CALL = "Broken Call", "HIGH", "O", True
    STALE_REFERENCE = "Stale Reference", "MEDIUM", "O", True
    SHADOWED_DEFINITION = "Shadowed Definition", "HIGH", "O", True
    LEFTOVER = "Leftover", "HIGH", "O", True
    LOCK_DRIFT = "Lock Drift", "MEDIUM", "S", True
    UNUSED_ADDITION = "Unused Addition", "MEDIUM", "E", True
    WEAKENED_SAFEGUARD = "Weakened Safeguard", "HIGH", "S", True
    CUSTOM = "Custom Rule", "MEDIUM", ""

    def __init__(self, label: str, severity: str, letters: str, is_block: bool = False) -> None:
        self.label = label
        self.severity = Severity(severity)
        self.vectors = tuple(_LETTERS[letter] for letter in letters)
        self.is_block = is_block


class Side(StrEnum):
    BASE = "base"
    HEAD = "head"


class Status(StrEnum):
    ADDED = "added"
    MODIFIED = "modified"
    RENAMED = "renamed"
    DELETED = "deleted"


class Role(StrEnum):
    """What a file is for, judged from its path."""

    SOURCE = "source"
    TEST = "test"
    DOCS = "docs"
    EXAMPLE = "example"


class ChangeKind(StrEnum):
    CODE = "code"
    TEST = "test"
    DOCS = "docs"
    FORMAT = "format"
    MOVED = "moved"
    DELETED = "deleted"
    GENERATED = "generated"
    OTHER = "other"


class Material(Enum):
    """What a changed line is: how a number of such lines is called, and how many fill a minute."""

    CODE = "of code", 10
    TESTS = "of tests", 25
    SETTINGS = "of settings", 25
    DOCS = "of docs", 40
    DATA = "of data", 100
    REMOVED = "removed", 100

    def __init__(self, label: str, rate: int) -> None:
        self.label = label
        self.rate = rate


class Span(NamedTuple):
    """Lines count from 1 and include both ends. `start` and `end` are UTF-8 byte offsets."""

    line: int
    end_line: int
    start: int = 0
    end: int = 0

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


class Edit(NamedTuple):
    """One run of changed lines, without context: `old` on the base became `new` on the head.

    An empty range still has a place: it starts at the line that follows the gap.
    """

    old: range
    new: range


@dataclass(frozen=True, slots=True)
class Change:
    """One changed file. For a deleted file, `path` is where it stood."""

    path: str
    status: Status
    renamed_from: str | None = None
    #: None where the source has no usable patch: the two sides are then compared locally.
    edits: tuple[Edit, ...] | None = None
    #: Why there is no text to read, such as "a symbolic link" or "a submodule".
    opaque: str | None = None
    #: Where only a patch is at hand: the head lines that it shows, with blanks for the rest.
    fragment: str | None = None

    @property
    def base_path(self) -> str:
        return self.renamed_from or self.path


@dataclass(frozen=True, slots=True)
class Found(Generic[T_co]):
    value: T_co


@dataclass(frozen=True, slots=True)
class Absent:
    """It provably does not exist."""


@dataclass(frozen=True, slots=True)
class Unknown:
    """It could not be established. This never supports a finding."""

    reason: str


Answer: TypeAlias = Found[T_co] | Absent | Unknown


def value_or(answer: Answer[T], default: T) -> T:
    """Only where what is absent and what is unknown lead to the same thing."""
    return answer.value if isinstance(answer, Found) else default


@dataclass(frozen=True, slots=True)
class Proposal:
    """What the author said about the change. None means that it was not supplied."""

    title: str | None = None
    description: str | None = None


@dataclass(frozen=True, slots=True)
class CustomRule:
    """A team's own rule. Exactly one of `phrase`, `regex` and `query` is set."""

    id: str
    question: str
    severity: Severity = Severity.MEDIUM
    vector: Vector = Vector.OWNERSHIP
    tier: Tier = Tier.PROMPT
    message: str | None = None
    phrase: str | None = None
    regex: str | None = None
    query: str | None = None
    #: Language names; required for a query. Empty means every text file.
    languages: tuple[str, ...] = ()
    #: Gitignore-style patterns. Empty means every path.
    paths: tuple[str, ...] = ()
    #: Where a phrase or regular expression may match. Empty means anywhere.
    contexts: tuple[Context, ...] = ()


@dataclass(frozen=True, slots=True)
class Config:
    """The validated, merged contents of `.github/hunkwise.yml`."""

    exclude: tuple[str, ...] = ()
    fail_on: Severity | None = None
    strict: bool = False
    rules_off: frozenset[str] = frozenset()
    severities: Mapping[str, Severity] = field(default_factory=dict)
    max_annotations: int = 200
    custom_rules: tuple[CustomRule, ...] = ()
    private_packages: tuple[str, ...] = ()
    #: None leaves it to the repository's visibility.
    package_lookups: bool | None = None
    skip_authors: tuple[str, ...] = ()
    sensitive_paths: tuple[str, ...] = ()
    title_pattern: str | None = None
    suggestions: bool = False
    labels: bool = False


@dataclass(frozen=True, slots=True)
class Fix:
    """Whole head lines, and the text that can safely replace them. Empty text deletes them."""

    line: int
    end_line: int
    replacement: str = ""


class LineKind(StrEnum):
    KEPT = "kept"
    ADDED = "added"
    REMOVED = "removed"
    OMITTED = "omitted"  # It stands for more removed lines.


class DiffLine(NamedTuple):
    kind: LineKind
    #: On the base for a removed line, and on the head for the others. 0 for omitted ones.
    number: int
    text: str


@dataclass(frozen=True, slots=True)
class Finding:
    """`path` is empty and `line` is 0 for a finding about the change as a whole."""

    id: str
    rule: str
    category: Category
    severity: Severity
    tier: Tier
    #: Without review-effort, to which every finding counts.
    vectors: tuple[Vector, ...]
    path: str
    line: int
    end_line: int
    #: Plain text that may quote the change between backticks. Renderers escape it.
    message: str
    question: str
    snippet: str = ""
    context: Context = Context.CODE
    fix: Fix | None = None
    #: The names of the doubts that made a signal of what would have been a prompt.
    doubts: tuple[str, ...] = ()
    #: The diff around it. Only the worst prompts have one.
    excerpt: tuple[DiffLine, ...] = ()


class Plural(NamedTuple):
    """How several facts of one kind read as one. Both may hold {count}, {subjects} and {first}."""

    message: str
    question: str


_ANY_PLURAL = Plural("{count} of them: {subjects}.", "Is each intended?")


@dataclass(frozen=True, slots=True)
class ChangeFact:
    """What the change does that a reviewer must know. It sets a level, and never fails a check."""

    kind: str
    vector: Vector
    level: Severity
    #: Plain text that may quote the change between backticks. Renderers escape it.
    message: str
    question: str
    #: Empty for the change as a whole. `line` is 0 for a file as a whole.
    path: str = ""
    line: int = 0
    #: What a list of several calls it.
    subject: str = ""
    plural: Plural = _ANY_PLURAL
    #: Of facts at one level, the heavier is told first.
    weight: int = 0
    #: The diff around it. Only the first few of a kind have one.
    excerpt: tuple[DiffLine, ...] = ()


class GapKind(StrEnum):
    SKIPPED = "skipped"  # By design: generated, vendored, binary or excluded.
    LOST = "lost"  # It should have been scanned, but a crash, a limit or a failed read got it.
    UNVERIFIED = "unverified"  # It was scanned, but one check could not be settled.


@dataclass(frozen=True, slots=True)
class Gap:
    """Something that the scan's silence does not cover. `path` is empty for the whole scan."""

    path: str
    reason: str
    kind: GapKind = GapKind.UNVERIFIED


@dataclass(frozen=True, slots=True)
class Hidden:
    """A finding that a `hunkwise: ignore` comment suppressed, or that a reviewer dismissed."""

    finding: Finding
    dismissed: bool
    reason: str = ""


@dataclass(frozen=True, slots=True)
class FileSummary:
    path: str
    kind: ChangeKind
    added: int = 0
    removed: int = 0
    scanned: bool = False
    owners: tuple[str, ...] = ()
    #: Nothing in it needs close reading.
    skim: bool = False


class ReviewEffort(NamedTuple):
    """How much one file's change asks of its reader."""

    weight: float
    #: Changed lines of code: not comments, and not lines that were only moved or indented.
    lines: int
    #: Where to start, and the functions that changed most.
    line: int
    functions: tuple[str, ...]
    reasons: tuple[str, ...]
    #: More changed than the wording of messages and help texts.
    alters_logic: bool
    touches_tests: bool
    #: More changed than imports, annotations, links, log lines, a version or a declaration's form.
    alters_steps: bool = True
    #: The first of `functions` is new to a file that was there before.
    leads_with_new: bool = False
    #: Every function whose code changed.
    edited: tuple["ChangedFunction", ...] = ()


class ChangedFunction(NamedTuple):
    #: The same in any change that edits this function, even one that also renames its file.
    identity: str
    name: str
    #: The first edit in it, on the head.
    path: str
    line: int


@dataclass(frozen=True, slots=True)
class Stop:
    """One entry of the reading order: a file whose behaviour changed, and where to look in it."""

    path: str
    line: int
    functions: tuple[str, ...]
    reason: str


@dataclass(frozen=True, slots=True)
class Analysis:
    #: Sorted by path, line and rule.
    findings: tuple[Finding, ...] = ()
    files: tuple[FileSummary, ...] = ()
    gaps: tuple[Gap, ...] = ()
    hidden: tuple[Hidden, ...] = ()
    #: How many `hunkwise: ignore` comments this change adds.
    suppressions_added: int = 0
    #: Most demanding first.
    reading_order: tuple[Stop, ...] = ()
    #: Program code changed, and no test was touched.
    untested: bool = False
    #: Every line of a tree was scanned, not a change.
    whole_tree: bool = False
    #: By vector and kind. A whole tree has none.
    facts: tuple[ChangeFact, ...] = ()
    #: The vectors whose silence does not mean clean, each with its first gap.
    unverified: Mapping[Vector, Gap] = field(default_factory=dict)
    #: The ids of the rules that look across files, and could not settle something.
    unsettled: frozenset[str] = frozenset()
    reading_minutes: float = 0
    #: By which the App finds other pull requests that do the same work.
    changed_functions: tuple[ChangedFunction, ...] = ()

    @property
    def lines_scanned(self) -> int:
        return sum(file.added for file in self.files if file.scanned)

    @property
    def files_scanned(self) -> int:
        return sum(file.scanned for file in self.files)
