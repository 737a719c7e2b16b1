"""Whether packages exist, and since when: asked of deps.dev or of the operator's own indexes."""

from collections.abc import Mapping, Sequence

from bot.registries.cache import Cache
from detectors.model import Answer, Found, Unknown
from detectors.needs import Package, PackageRecord

DEPS_DEV = "https://api.deps.dev"
#: For one call of `look_up`, however many packages it is given.
SECONDS = 20.0
PACKAGES = 300

_TOO_MANY = Unknown(f"past the limit of {PACKAGES} package look-ups in one scan")


class Registries:
    """Costs nothing until the first look-up, and may be shared between threads."""

    def __init__(
        self,
        python_index: str | None = None,
        npm_registry: str | None = None,
        deps_dev_url: str | None = None,
        *,
        seconds: float = SECONDS,
    ) -> None:
        self._addresses = (python_index, npm_registry, deps_dev_url or DEPS_DEV)
        self._seconds = seconds
        self._cache = Cache()

    def look_up(self, packages: Sequence[Package]) -> Mapping[Package, Answer[PackageRecord]]:
        """An answer for every package. It blocks, and a failure is an `Unknown`, never an error."""
        answers: dict[Package, Answer[PackageRecord]] = {}
        missing = []
        for package in dict.fromkeys(packages):
            if record := self._cache.get(package):
                answers[package] = Found(record)
            else:
                missing.append(package)
        if missing:
            answers.update(self._ask(missing[:PACKAGES]))
        return answers | dict.fromkeys(missing[PACKAGES:], _TOO_MANY)

    def _ask(self, packages: Sequence[Package]) -> dict[Package, Answer[PackageRecord]]:
        from bot.registries.client import ask
        from bot.registries.services import services

        answers = ask(packages, services(*self._addresses), self._seconds)
        for package, answer in answers.items():
            if isinstance(answer, Found):
                self._cache.put(package, answer.value)
        return answers
