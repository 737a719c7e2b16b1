"""What to ask about the part of a change that takes longest to read."""

from collections import Counter
from typing import NamedTuple

from detectors.examination import Examination
from detectors.files.paths import folders_above, name_of
from detectors.files.text import count, quote
from detectors.guide.reading_time import ReadingTime, minutes_for
from detectors.model import Material, ReviewEffort, Status
from detectors.repo import Repo

_LEAST, _MOST = 0.2, 0.8
_QUESTIONS = {
    Material.CODE: "What does {} now do differently?",
    Material.TESTS: "Would the tests in {} fail if the code were wrong?",
    Material.SETTINGS: "What depends on the settings that change in {}?",
    Material.DOCS: "Is what {} now says accurate?",
    Material.DATA: "Where does the data in {} come from?",
    Material.REMOVED: "Does anything still need what {} loses?",
}


class Question(NamedTuple):
    text: str
    path: str = ""
    line: int = 0


def size_question(repo: Repo, time: ReadingTime, is_too_large: bool) -> Question:
    if not time.lines:
        return Question("Is it meant to leave behaviour as it is?")
    question = _about_code(repo, time) or _about_longest(repo, time)
    split = _about_splitting(time) if is_too_large else ""
    return question._replace(text=split or question.text)


def _about_splitting(time: ReadingTime) -> str:
    """About the innermost folder whose code is a fair share of the whole."""
    lines: Counter[str] = Counter()
    for path, counted in time.lines.items():
        lines.update(dict.fromkeys(filter(None, folders_above(path)), counted[Material.CODE]))
    minutes = {folder: minutes_for({Material.CODE: number}) for folder, number in lines.items()}
    shares = (folder for folder in minutes if _LEAST < minutes[folder] / time.minutes < _MOST)
    folder = max(shares, key=lambda each: (each.count("/"), minutes[each]), default=None)
    if folder is None:
        return ""
    part = f"{quote(folder + '/')}, which takes {count(round(minutes[folder]), 'minute')}"
    return f"Could the code in {part}, be a change of its own?"


def _about_code(repo: Repo, time: ReadingTime) -> Question | None:
    """Only where the steps of some code changed, and not just a version or an import."""
    files = (file for path, file in repo.files.items() if path in time.lines)
    efforts = [(file, file.effort) for file in files if file.effort and file.effort.alters_steps]
    if not efforts:
        return None
    file, effort = max(efforts, key=lambda each: each[1].weight)
    return Question(_about_effort(file, effort), file.path, effort.line)


def _about_effort(file: Examination, effort: ReviewEffort) -> str:
    name = _name(file.path)
    function = quote(effort.functions[0]) if effort.functions else ""
    if file.change.status is Status.ADDED:
        if function:
            return (
                f"Can the author walk through {function}, the longest function of the new {name}?"
            )
        return f"Can the author walk through the new {name}?"
    if not effort.alters_logic:
        return f"Does anything depend on the old wording in {name}?"
    if effort.leads_with_new:
        return f"Can the author walk through the new {function} in {name}?"
    if function:
        return f"{function} changes most: which inputs does it now treat differently?"
    return _QUESTIONS[Material.CODE].format(name)


def _about_longest(repo: Repo, time: ReadingTime) -> Question:
    path = max(time.lines, key=lambda path: minutes_for(time.lines[path]))
    file = repo.files.get(path)
    if file and file.change.status is Status.DELETED:
        return Question(f"Does anything still need {_name(path)}?", path)
    material = next(each for each in Material if time.lines[path][each])
    line = file.rewrites[0].line if file else 0
    return Question(_QUESTIONS[material].format(_name(path)), path, line)


def _name(path: str) -> str:
    return quote(name_of(path))
