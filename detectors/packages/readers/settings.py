"""Package managers' settings, of which only the choice of an index or a mirror matters."""

import re
from collections.abc import Iterable

from detectors.needs import Ecosystem
from detectors.packages.addresses import is_stock_index
from detectors.packages.readers.documents import read_toml, read_yaml
from detectors.packages.readers.ini import indexes_of, own_index_of
from detectors.packages.readers.markup import read_xml
from detectors.packages.records import Manifest


def read_pip(path: str, text: str) -> Manifest:
    manifest = Manifest(path, Ecosystem.PYPI, governs=False, own_index=own_index_of(text))
    return manifest._replace(indexes=indexes_of(text))


def read_pdm(path: str, text: str) -> Manifest:
    main = read_toml(text).get("pypi")
    urls = [url for each in (main, *main.entries().values()) for url in each.get("url").texts()]
    return _everything_if(not all(map(is_stock_index, urls)), path, Ecosystem.PYPI, urls)


def read_npmrc(path: str, text: str) -> Manifest:
    """Also Yarn 1's settings, whose keys may be quoted, and need no equals sign."""
    scopes, addresses = [], []
    for key, *values in filter(None, (line.replace("=", " ").split() for line in text.split("\n"))):
        scope, _, option = key.strip("\"'").rpartition(":")
        if option in ("registry", "--registry") and not scope.startswith(("#", ";")):
            scopes.append(scope)
            addresses += values[:1]
    return _scopes(path, scopes, addresses)


def read_yarnrc(path: str, text: str) -> Manifest:
    document = read_yaml(text)
    everything = [""] if document.get("npmRegistryServer").exists else []
    scopes = document.get("npmScopes").entries()
    servers = (each.get("npmRegistryServer").text or "" for each in (document, *scopes.values()))
    return _scopes(path, [*everything, *scopes], servers)


def read_bunfig(path: str, text: str) -> Manifest:
    install = read_toml(text).get("install")
    everything = [""] if install.get("registry").exists else []
    scopes = install.get("scopes").entries()
    servers = (install.get("registry"), *scopes.values())
    addresses = (each.text or each.get("url").text or "" for each in servers)
    return _scopes(path, [*everything, *scopes], addresses)


def read_cargo(path: str, text: str) -> Manifest:
    document = read_toml(text)
    sources = (
        each for key in ("source", "registries") for each in document.get(key).entries().values()
    )
    urls = tuple(
        url for each in sources for key in ("registry", "index") for url in each.get(key).texts()
    )
    if document.get("source", "crates-io").exists:
        return _everything_if(True, path, Ecosystem.CARGO, urls)
    patched = tuple(document.get("patch", "crates-io").entries())
    return Manifest(path, Ecosystem.CARGO, governs=False, own_index=patched, indexes=urls)


def read_maven(path: str, text: str) -> Manifest:
    is_mavens = "<settings" in text
    tags = ("mirror", "repository", "pluginrepository")
    urls = [each.child("url").text for each in read_xml(text).find(*tags)] if is_mavens else []
    return _everything_if(bool(urls), path, Ecosystem.MAVEN, urls)


def read_maven_options(path: str, text: str) -> Manifest:
    """Settings that the options name may lie anywhere, under any name, and are there for this."""
    options = (word.partition("=")[0] for word in text.split())
    is_set = any(each.startswith(("-s", "-gs", "--settings", "--global-set")) for each in options)
    return _everything_if(is_set, path, Ecosystem.MAVEN)


def read_bundler(path: str, text: str) -> Manifest:
    mirrors = re.findall(r"(?m)^BUNDLE_MIRROR__\S++ (.*)", text)
    return _everything_if("BUNDLE_MIRROR__" in text, path, Ecosystem.RUBYGEMS, mirrors)


def _everything_if(
    is_own: bool, path: str, ecosystem: Ecosystem, addresses: Iterable[str] = ()
) -> Manifest:
    own_index = ("*",) if is_own else ()
    return Manifest(path, ecosystem, governs=False, own_index=own_index, indexes=tuple(addresses))


def _scopes(path: str, scopes: Iterable[str], addresses: Iterable[str]) -> Manifest:
    """An empty scope stands for every package."""
    patterns = tuple(f"@{scope.lstrip('@')}/*" if scope else "*" for scope in scopes)
    return Manifest(
        path, Ecosystem.NPM, governs=False, own_index=patterns, indexes=tuple(addresses)
    )
