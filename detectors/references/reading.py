"""Chooses a file's reader."""

from collections.abc import Collection, Iterator
from itertools import chain

from detectors.facts import Facts, fact
from detectors.files.paths import PathKind, folder_of, is_kind, name_of
from detectors.languages import language_of
from detectors.packages.readers import Malformed
from detectors.packages.readers.documents import Value, read_json, read_toml, read_yaml
from detectors.references import builds, settings, workflows
from detectors.references.examples import read_examples
from detectors.references.markdown import read_markdown
from detectors.references.pages import Page, links_of, paths_of
from detectors.references.records import Mention, References, around
from detectors.references.restructured import read_restructured
from detectors.references.shell import Script

PAGE_ENDINGS = (".md", ".mdx", ".markdown", ".rst")
_SCRIPT_ENDINGS = (".sh", ".bash")
_SETUP_FILES = ("setup.py", "setup.cfg")
_LANGUAGES = (
    *("prose", "mdx", "bash", "make", "dockerfile", "yaml", "toml", "json", "ini", "text"),
    *("requirements", "python"),
)
_RUN_COMMANDS = ("action.yml", "action.yaml", ".pre-commit-config.yaml", ".readthedocs.yaml")


@fact(References, where=lambda language: language.name in _LANGUAGES)
def references(file: Facts) -> Iterator[References]:
    for found in _read(file):
        modules = (settings.entry_point(e.line, e.path) for e in found.paths if e.is_module)
        paths = tuple(each for each in found.paths if not each.is_module)
        yield found._replace(paths=paths, modules_run=tuple(chain.from_iterable(modules)))


def endings_read(paths: Collection[str]) -> tuple[str, ...]:
    """How the paths that have a reader end. Most YAML and JSON is data, and not worth a search."""
    names = {name_of(path) for path in paths}
    chosen = (
        name
        for name in names
        if not name.endswith((*PAGE_ENDINGS, *_SCRIPT_ENDINGS))
        if name in (*_RUN_COMMANDS, *builds.COMMAND_LISTS)
        or settings.keys_of(name)
        or builds.directive_of(name)
        or language_of(name).name in ("make", "dockerfile")
    )
    ci = (path for path in paths if path.endswith((".yml", ".yaml")) and is_kind(path, PathKind.CI))
    return (*PAGE_ENDINGS, *_SCRIPT_ENDINGS, *_SETUP_FILES, "CODEOWNERS", *sorted({*chosen, *ci}))


def _read(file: Facts) -> Iterator[References]:
    name = name_of(file.path)
    if name.endswith(PAGE_ENDINGS):
        yield _of_page(file)
    elif name in _SETUP_FILES:
        yield References(entry_points=tuple(settings.listed_entry_points(file.lines)))
    elif file.language.name in ("yaml", "toml", "json"):
        try:
            yield _of_settings(file, name)
        except (Malformed, RecursionError):
            return  # Whatever uses the file refuses it, and says why.
    elif paths := tuple(_in_lines(file, name)):
        yield References(paths=paths)


def _of_page(file: Facts) -> References:
    page: Page
    if file.path.endswith(".rst"):
        page = read_restructured(file.lines)
    else:
        page = read_markdown(file.text, is_mdx=file.path.endswith(".mdx"))
    names, calls = read_examples(page.blocks)
    links, paths = tuple(links_of(page, file.path)), tuple(paths_of(page, file.path))
    return References(links, paths, names=tuple(names), calls=tuple(calls))


def _of_settings(file: Facts, name: str) -> References:
    path, keys = file.path, settings.keys_of(name)
    runs_commands = name in _RUN_COMMANDS or is_kind(path, PathKind.CI)
    if not (keys or runs_commands):
        return References()
    document = _document(file)
    paths = list(settings.paths_in(path, document, keys))
    if name.startswith("mkdocs."):
        paths += settings.pages_in(path, document)
    elif name.startswith(("compose", "docker-compose")):
        paths += settings.dockerfiles_in(path, document)
    elif folder_of(path) == ".github/workflows":
        paths += workflows.in_workflow(path, document, file.lines)
    elif runs_commands and file.language.name == "yaml" and ".github/workflows/" not in path:
        paths += workflows.in_pipeline(path, document, file.lines)
    entry_points = tuple(settings.entry_points_in(document, keys))
    return References(paths=tuple(paths), entry_points=entry_points)


def _document(file: Facts) -> Value:
    if file.language.name == "json":
        return read_json(file.text, comments=True)
    return read_toml(file.text) if file.language.name == "toml" else read_yaml(file.text)


def _in_lines(file: Facts, name: str) -> Iterator[Mention]:
    if name in builds.COMMAND_LISTS:
        return builds.in_command_list(file.path, file.lines)
    if file.language.name == "bash":
        script = Script(file.path)
        script.read(file.text, 1, around(file.path))
        return script.mentions()
    if file.language.name == "dockerfile":
        return builds.in_dockerfile(file.path, file.lines)
    if file.language.name == "make":
        return builds.in_makefile(file.path, file.lines)
    if file.path in ("CODEOWNERS", ".github/CODEOWNERS", "docs/CODEOWNERS"):
        return builds.in_codeowners(file.lines)
    return builds.in_directives(file.path, file.lines)
