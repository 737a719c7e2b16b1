"""Checks that each grammar loads and fits its query, in the parser processes that scans use."""

from bot.doctor.results import Health, Result
from bot.scan.pool import Pool, Task
from detectors.languages import Language, languages
from detectors.model import Answer, Found, Unknown
from detectors.syntax.parse import Syntax, query_of


def check_grammars() -> list[Result]:
    parsed = [language for language in languages().values() if language.grammar]
    with Pool(1) as pool:
        answers = pool.map([Task(_try, (language,)) for language in parsed])
    failures = [
        Result("grammars", Health.FAILED, f"{language.label}: {answer.reason}", _remedy(language))
        for language, answer in zip(parsed, answers, strict=True)
        if isinstance(answer, Unknown)
    ]
    return failures or [Result("grammars", Health.OK, f"all {len(parsed)} load and parse")]


def _try(language: Language) -> Answer[None]:
    try:
        query_of(language)
        Syntax(language, b"\n")
    except (ImportError, AttributeError, ValueError, OSError) as error:
        return Unknown(str(error).partition("\n")[0])
    return Found(None)


def _remedy(language: Language) -> str:
    package = (language.grammar or "").partition(":")[0].replace("_", "-")
    return f"Reinstall hunkwise in an environment of its own, to get the {package} that it pins."
