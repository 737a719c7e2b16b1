"""`composer.json`."""

from detectors.needs import Ecosystem
from detectors.packages.readers.documents import read_json
from detectors.packages.readers.hooks import script_hooks
from detectors.packages.records import Dependency, Manifest, Purpose
from detectors.packages.versions import exact_semantic

_TABLES = {"require": Purpose.RUNTIME, "require-dev": Purpose.DEVELOPMENT}
_HOOKS = (
    "pre-install-cmd", "post-install-cmd", "pre-update-cmd", "post-update-cmd",
    "pre-autoload-dump", "post-autoload-dump", "pre-package-install", "post-package-install",
    "post-root-package-install", "post-create-project-cmd",
)  # fmt: skip


def read(path: str, text: str) -> Manifest:
    document = read_json(text)
    dependencies = (
        Dependency(name, spec.line, exact_semantic(spec.text), purpose=purpose, range=spec.text)
        for table, purpose in _TABLES.items()
        for name, spec in document.get(table).entries().items()
        # A name with no vendor, such as `php` or `ext-json`, is a part of the platform.
        if "/" in name and spec.text
    )
    listed = document.get("repositories")
    repositories = listed.data.values() if isinstance(listed.data, dict) else listed.elements()
    return Manifest(
        path,
        Ecosystem.COMPOSER,
        name=document.get("name").text,
        private=document.get("type").text == "project",
        dependencies=tuple(dependencies),
        indexes=tuple(url for each in repositories for url in each.get("url").texts()),
        hooks=script_hooks(document.get("scripts"), _HOOKS),
    )
