"""Package managers' settings, of which only the choice of an index or a mirror matters."""

from collections.abc import Iterable

from detectors.needs import Ecosystem
from detectors.packages.addresses import is_stock_index
from detectors.packages.readers.documents import read_toml, read_yaml
from detectors.packages.readers.ini import own_index_of
from detectors.packages.readers.markup import read_xml
from detectors.packages.records import Manifest


def read_pip(path: str, text: str) -> Manifest:
    return Manifest(path, Ecosystem.PYPI, governs=False, own_index=own_index_of(text))


def read_pdm(path: str, text: str) -> Manifest:
    main = read_toml(text).get("pypi")
    urls = [url for each in (main, *main.entries().values()) for url in each.get("url").texts()]
    return _everything_if(not all(map(is_stock_index, urls)), path, Ecosystem.PYPI)


def read_npmrc(path: str, text: str) -> Manifest:
    """Also Yarn 1's settings, whose keys may be quoted, and need no equals sign."""
    keys = (line.replace("=", " ").split()[:1] for line in text.split("\n"))
    parts = (key.strip("\"'").rpartition(":") for found in keys for key in found)
    scopes = (scope for scope, _, option in parts if option in ("registry", "--registry"))
    return _scopes(path, (scope for scope in scopes if not scope.startswith(("#", ";"))))


def read_yarnrc(path: str, text: str) -> Manifest:
    document = read_yaml(text)
    everything = [""] if document.get("npmRegistryServer").exists else []
    return _scopes(path, [*everything, *document.get("npmScopes").entries()])


def read_bunfig(path: str, text: str) -> Manifest:
    install = read_toml(text).get("install")
    everything = [""] if install.get("registry").exists else []
    return _scopes(path, [*everything, *install.get("scopes").entries()])


def read_cargo(path: str, text: str) -> Manifest:
    document = read_toml(text)
    if document.get("source", "crates-io").exists:
        return _everything_if(True, path, Ecosystem.CARGO)
    patched = tuple(document.get("patch", "crates-io").entries())
    return Manifest(path, Ecosystem.CARGO, governs=False, own_index=patched)


def read_maven(path: str, text: str) -> Manifest:
    is_mavens = "<settings" in text
    sources = read_xml(text).find("mirror", "repository", "pluginrepository") if is_mavens else ()
    return _everything_if(any(sources), path, Ecosystem.MAVEN)


def read_maven_options(path: str, text: str) -> Manifest:
    """Settings that the options name may lie anywhere, under any name, and are there for this."""
    options = (word.partition("=")[0] for word in text.split())
    is_set = any(each.startswith(("-s", "-gs", "--settings", "--global-set")) for each in options)
    return _everything_if(is_set, path, Ecosystem.MAVEN)


def read_bundler(path: str, text: str) -> Manifest:
    return _everything_if("BUNDLE_MIRROR__" in text, path, Ecosystem.RUBYGEMS)


def _everything_if(is_own: bool, path: str, ecosystem: Ecosystem) -> Manifest:
    return Manifest(path, ecosystem, governs=False, own_index=("*",) if is_own else ())


def _scopes(path: str, scopes: Iterable[str]) -> Manifest:
    """An empty scope stands for every package."""
    patterns = tuple(f"@{scope.lstrip('@')}/*" if scope else "*" for scope in scopes)
    return Manifest(path, Ecosystem.NPM, governs=False, own_index=patterns)
