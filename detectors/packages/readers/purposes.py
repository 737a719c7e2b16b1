"""What the name of a list of dependencies says about who needs them."""

import re

from detectors.packages.records import Manifest, Purpose

_DEVELOPMENT = re.compile(
    r"(?i)(?<![a-z])(?:dev(?:el|elop|elopment)?|test(?:s|ing)?|docs?|documentation|lint(?:ing|ers?)?"
    r"|typ(?:es|ing|echeck(?:ing)?)|mypy|pyright|ruff|rubocop|style|format(?:ting)?|quality|checks?"
    r"|qa|ci|cov(?:erage)?|bench(?:marks?)?|release|pre.?commit|debug(?:ging)?)(?![a-z])"
)


def purpose_of(name: str) -> Purpose:
    """Of a file such as `requirements-dev.txt`, an extra or a group."""
    return Purpose.DEVELOPMENT if _DEVELOPMENT.search(name) else Purpose.RUNTIME


def serving(manifest: Manifest, purpose: Purpose) -> Manifest:
    dependencies = tuple(each._replace(purpose=purpose) for each in manifest.dependencies)
    return manifest._replace(dependencies=dependencies)
