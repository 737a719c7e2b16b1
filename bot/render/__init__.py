"""A report in each output format. Renderers format; they never decide."""

from collections.abc import Callable
from importlib import import_module

from bot.scan.report import Report

_MODULES = {
    "text": "text",
    "json": "payload",
    "markdown": "summary",
    "sarif": "sarif",
    "html": "html",
    "github": "workflow",
}
FORMATS = tuple(_MODULES)


def render(report: Report, format: str, *, colour: bool = False) -> str:
    """The whole document, ending in a newline. Only `text` uses colour."""
    # Only the chosen renderer is imported: Jinja alone takes longer to load than a small scan.
    renderer: Callable[..., str] = import_module(f"{__name__}.{_MODULES[format]}").render
    return renderer(report, colour=colour) if format == "text" else renderer(report)
