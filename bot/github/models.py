"""The parts of GitHub's objects that the App reads, whether from a webhook or from the API."""

from typing import Annotated, Any

from pydantic import AwareDatetime, BaseModel, BeforeValidator, ConfigDict, Field

from detectors.model import Proposal


def _as_text(value: Any) -> Any:
    """An empty description is null, and JSON can carry half a surrogate pair."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    return "" if value is None else value


Text = Annotated[str, BeforeValidator(_as_text)]
Id = Annotated[int, Field(gt=0, lt=2**63)]
# These go into addresses, so their shapes are checked.
Sha = Annotated[str, Field(pattern=r"^[0-9a-f]{40}([0-9a-f]{24})?$")]
FullName = Annotated[str, Field(pattern=r"^[\w.-]+/[\w.-]+$", max_length=200)]


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)


class User(Model):
    login: str
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot" or self.login.endswith("[bot]")


class Identified(Model):
    id: Id


class RepositoryName(Identified):
    full_name: FullName

    @property
    def owner(self) -> str:
        return self.full_name.partition("/")[0]

    @property
    def api(self) -> str:
        return f"/repos/{self.full_name}"


class Repository(RepositoryName):
    private: bool
    html_url: str
    default_branch: str


class Tip(Model):
    sha: Sha
    #: The branch's name.
    ref: Text = ""
    #: None once a fork is deleted.
    repo: Identified | None = None


class Label(Model):
    name: Text


class PullRequest(Model):
    number: Id
    state: str
    title: Text
    body: Text = ""
    #: None once the account is deleted.
    user: User | None = None
    base: Tip
    head: Tip
    draft: bool = False
    labels: tuple[Label, ...] = ()
    created_at: AwareDatetime | None = None
    updated_at: AwareDatetime | None = None
    #: Absent from listings.
    changed_files: int = 0

    @property
    def proposal(self) -> Proposal:
        return Proposal(self.title, self.body)
