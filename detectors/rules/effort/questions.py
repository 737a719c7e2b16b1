"""What to ask about the part of a change that takes longest to read."""

from collections import Counter
from typing import NamedTuple

from detectors.files.paths import folder_of
from detectors.files.text import count, quote
from detectors.guide.reading_time import ReadingTime, minutes_for
from detectors.model import Material, ReviewEffort, Status
from detectors.repo import Examination, Repo

_QUESTIONS = {
    Material.CODE: "What does {} now do differently?",
    Material.TESTS: "Would the tests in {} fail if the code were wrong?",
    Material.SETTINGS: "What depends on the settings that change in {}?",
    Material.DOCS: "Is what {} now says true of the code?",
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
    folders: Counter[str] = Counter()
    for path, lines in time.lines.items():
        folders[folder_of(path)] += round(minutes_for({Material.CODE: lines[Material.CODE]}))
    folder, minutes = folders.most_common(1)[0]
    if not folder or not time.minutes / 5 < minutes < time.minutes * 4 / 5:
        return ""
    part = f"{quote(folder + '/')}, which takes {count(minutes, 'minute')}"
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
    return quote(path.rpartition("/")[2])
