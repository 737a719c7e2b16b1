"""The examples and lists of a rule or a kind of fact, as text and as Markdown."""

import textwrap
from collections.abc import Iterator, Sequence

from bot.render.markdown import fenced, prose
from detectors.files.text import some
from detectors.languages import language_of
from detectors.rule import Example

WIDTH = 100


def example_markdown(verdict: str, example: Example) -> Iterator[str]:
    yield prose(_caption(verdict, example))
    language = language_of(example.path).name
    if example.base is not None:
        yield from (fenced(example.base, language), "becomes")
    yield fenced(example.text, language)


def list_text(heading: str, items: Sequence[str]) -> str:
    wrapper = textwrap.TextWrapper(
        WIDTH, initial_indent="  - ", subsequent_indent="    ", break_on_hyphens=False
    )
    return "\n".join([heading, *map(wrapper.fill, items)])


def example_text(verdict: str, example: Example) -> str:
    lines = [textwrap.fill(_caption(verdict, example), WIDTH)]
    if example.base is not None:
        lines += [*_numbered(example.base, ()), "  becomes"]
    return "\n".join([*lines, *_numbered(example.text, example.lines)])


def _numbered(text: str, marked: Sequence[int]) -> Iterator[str]:
    for number, line in enumerate(text.rstrip("\n").split("\n"), 1):
        yield f"  {'>' if number in marked else ' '} {number:>2} | {line}".rstrip()


def _caption(verdict: str, example: Example) -> str:
    text = f"{verdict}, in `{example.path}`"
    if lines := [str(line) for line in example.lines if line]:
        text += f" at {'line' if len(lines) == 1 else 'lines'} {some(lines, len(lines))}"
    written, deleted = list(example.also or ()), list(example.delete)
    others = [path for path in example.siblings or () if path not in (*written, *deleted)]
    for words, paths in (("beside", others), ("changed with", written), ("deleting", deleted)):
        text += f", {words} {some([f'`{path}`' for path in paths], 3)}" if paths else ""
    if example.proposal and example.proposal.title is not None:
        text += f", titled `{example.proposal.title}`"
    if example.proposal and example.proposal.description is not None:
        said = " ".join(example.proposal.description.split())
        text += f", described as `{said}`" if said else ", with an empty description"
    return f"{text}:"
