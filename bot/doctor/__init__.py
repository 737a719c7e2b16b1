"""`hunkwise doctor`: check what the server depends on, and say how to mend each fault."""

import asyncio
import stat
from collections import Counter
from collections.abc import Iterator

from bot.doctor import github
from bot.doctor.database import check_database
from bot.doctor.grammars import check_grammars
from bot.doctor.results import Health, Result
from bot.errors import InputError
from bot.render.plain import printable
from bot.server.credentials import FILE_NAME
from bot.server.logs import redact
from bot.server.settings import Settings, misspelt
from detectors.files.text import count


def doctor() -> int:
    """Print each check as it ends. The exit status is 1 if any failed."""
    tally: Counter[Health] = Counter()
    for result in _checks():
        tally[result.health] += 1
        _show(f"{result.health:<5} {result.subject:<14} {result.seen}")
        if result.remedy:
            _show(f"{'':<20} {result.remedy}")
    faults = tally[Health.FAILED]
    print(f"\n{count(faults, 'fault')}, {count(tally[Health.WARNING], 'warning')}.")
    return int(faults > 0)


def _show(line: str) -> None:
    print(printable(redact(line)), flush=True)


def _checks() -> Iterator[Result]:
    try:
        settings = Settings.load()
    except InputError as error:
        yield Result("settings", Health.FAILED, str(error), "Mend it in the environment or .env.")
    else:
        yield from (Result("settings", Health.WARNING, sentence) for sentence in misspelt())
        yield from _app(settings)
        yield from check_database(settings)
    yield from check_grammars()


def _app(settings: Settings) -> list[Result]:
    try:
        credentials = settings.credentials()
    except InputError as error:
        failed = Result("key", Health.FAILED, str(error))
        return [failed, *github.unchecked(), _report_links(settings.public_url)]
    if credentials is None:
        remedy = (
            "Run `hunkwise serve` and open the link that it prints, or set GITHUB_APP_ID, "
            "GITHUB_PRIVATE_KEY and GITHUB_WEBHOOK_SECRET."
        )
        failed = Result("key", Health.FAILED, "no App is set up", remedy)
        return [failed, *github.unchecked(), _report_links(settings.public_url)]
    return [
        *_exposed_key(settings),
        *asyncio.run(github.check_app(settings.github_api_url, credentials)),
        _report_links(settings.public_url or credentials.public_url),
    ]


def _exposed_key(settings: Settings) -> Iterator[Result]:
    if settings.private_key:
        return
    path = (settings.private_key_path or settings.data_dir / FILE_NAME).expanduser()
    if path.stat().st_mode & stat.S_IROTH:
        yield Result("key", Health.WARNING, f"every user can read {path}", f"chmod 600 {path}")


def _report_links(public_url: str | None) -> Result:
    if public_url:
        return Result("report links", Health.OK, f"under {public_url}")
    remedy = "Set HUNKWISE_PUBLIC_URL to the address at which reviewers reach this server."
    return Result("report links", Health.WARNING, "check runs link to no report", remedy)
