"""Lock files as their tools write them, from pairs of a name and a version."""

import json

HOST = "packages.example.com"


def _npm(packages, host, digest):
    entries = {
        f"node_modules/{name}": {
            "version": version,
            "resolved": f"https://{host}/{name}/-/{name}-{version}.tgz",
            "integrity": f"sha512-{digest}",
        }
        for name, version in packages
    }
    root = {"name": "app", "version": "1.0.0", "dependencies": {n: f"^{v}" for n, v in packages}}
    return json.dumps({"lockfileVersion": 3, "packages": {"": root} | entries}, indent=2) + "\n"


def _npm_1(packages, host, digest):
    entries = {
        name: {"version": version, "resolved": f"https://{host}/a", "integrity": f"sha512-{digest}"}
        for name, version in packages
    }
    return json.dumps({"lockfileVersion": 1, "dependencies": entries}, indent=2) + "\n"


def _pnpm(packages, host, digest):
    wants = "".join(
        f"      {name}:\n        specifier: ^{version}\n        version: {version}\n"
        for name, version in packages
    )
    entries = "".join(
        f"  {name}@{version}:\n"
        f"    resolution: {{integrity: sha512-{digest}, tarball: 'https://{host}/{name}.tgz'}}\n"
        for name, version in packages
    )
    top = "lockfileVersion: '9.0'\nimporters:\n  .:\n    dependencies:\n"
    return f"{top}{wants}packages:\n{entries}snapshots: {{}}\n"


def _yarn(packages, host, digest):
    return "# yarn lockfile v1\n" + "".join(
        f'\n{name}@^{version}:\n  version "{version}"\n'
        f'  resolved "https://{host}/{name}.tgz#0"\n  integrity sha512-{digest}\n'
        for name, version in packages
    )


def _berry(packages, host, digest):
    entries = "".join(
        f'"{name}@npm:^{version}":\n  version: {version}\n  checksum: 10c0/{digest}\n'
        f'  resolution: "{name}@npm:{version}::__archiveUrl=https%3A%2F%2F{host}%2Fa.tgz"\n'
        for name, version in packages
    )
    wants = "".join(f'    {name}: "npm:^{version}"\n' for name, version in packages)
    own = f'"app@workspace:.":\n  resolution: "app@workspace:."\n  dependencies:\n{wants}'
    return f"__metadata:\n  version: 8\n  cacheKey: 10c0\n{entries}{own}"


def _bun(packages, host, digest):
    rows = "".join(
        f'"{name}": ["{name}@{version}", "https://{host}/a", {{}}, "sha512-{digest}"],\n'
        for name, version in packages
    )
    root = json.dumps({"name": "app", "dependencies": {n: f"^{v}" for n, v in packages}})
    return f'{{"workspaces": {{"": {root},}},\n"packages": {{\n{rows}}}}}\n'


def _uv(packages, host, digest):
    wants = ", ".join(f'{{ name = "{n}", specifier = ">={v}" }}' for n, v in packages)
    return (
        'version = 1\nrequires-python = ">=3.11"\n'
        '[[package]]\nname = "app"\nversion = "1.0.0"\nsource = { editable = "." }\n'
        f"[package.metadata]\nrequires-dist = [{wants}]\n"
    ) + "".join(
        f'[[package]]\nname = "{name}"\nversion = "{version}"\n'
        f'source = {{ registry = "https://{host}/simple" }}\n'
        f'wheels = [{{ url = "https://{host}/{name}-{version}.whl", hash = "sha256:{digest}" }}]\n'
        for name, version in packages
    )


def _poetry(packages, host, digest):
    entries = "".join(
        f'[[package]]\nname = "{name}"\nversion = "{version}"\n'
        f'files = [{{file = "{name}-{version}.whl", hash = "sha256:{digest}"}}]\n'
        f'[package.source]\nurl = "https://{host}/simple"\n'
        for name, version in packages
    )
    return f'{entries}[metadata]\ncontent-hash = "0"\n'


def _pipenv(packages, host, digest):
    default = {
        name: {"version": f"=={version}", "index": "own", "hashes": [f"sha256:{digest}"]}
        for name, version in packages
    }
    sources = [{"name": "own", "url": f"https://{host}/simple"}]
    return json.dumps({"_meta": {"sources": sources}, "default": default}, indent=2)


def _cargo(packages, host, digest):
    names = json.dumps([name for name, _ in packages])
    return f'[[package]]\nname = "app"\nversion = "1.0.0"\ndependencies = {names}\n' + "".join(
        f'[[package]]\nname = "{name}"\nversion = "{version}"\n'
        f'source = "sparse+https://{host}/"\nchecksum = "{digest}"\n'
        for name, version in packages
    )


def _bundler(packages, host, digest):
    specs = "".join(f"    {name} ({version})\n" for name, version in packages)
    wants = "".join(f"  {name} (~> {version})\n" for name, version in packages)
    sums = "".join(f"  {name} ({version}) sha256={digest}\n" for name, version in packages)
    gems = f"GEM\n  remote: https://{host}/\n  specs:\n{specs}"
    return f"{gems}\nDEPENDENCIES\n{wants}\nCHECKSUMS\n{sums}\nBUNDLED WITH\n   2.6.2\n"


def _composer(packages, host, digest):
    archive = {"url": f"https://{host}/a.zip", "reference": digest}
    listed = [{"name": name, "version": version, "dist": archive} for name, version in packages]
    return json.dumps({"packages": listed}, indent=2)


_WRITERS = {
    "npm": ("package-lock.json", _npm),
    "npm 1": ("package-lock.json", _npm_1),
    "pnpm": ("pnpm-lock.yaml", _pnpm),
    "yarn": ("yarn.lock", _yarn),
    "berry": ("yarn.lock", _berry),
    "bun": ("bun.lock", _bun),
    "uv": ("uv.lock", _uv),
    "poetry": ("poetry.lock", _poetry),
    "pipenv": ("Pipfile.lock", _pipenv),
    "cargo": ("Cargo.lock", _cargo),
    "bundler": ("Gemfile.lock", _bundler),
    "composer": ("composer.lock", _composer),
}
TOOLS = list(_WRITERS)


def lock(tool, packages, host=HOST, digest="aaaa"):
    """One file, by its path."""
    path, write = _WRITERS[tool]
    return {path: write(list(packages.items()), host, digest)}


def manifest(tool, packages):
    """The manifest that such a lock was made from."""
    listed = packages.items()
    if tool == "uv":
        top = '[project]\nname = "app"\nversion = "1.0.0"\nrequires-python = ">=3.11"\n'
        lines = "".join(f'  "{name}>={version}",\n' for name, version in listed)
        return {"pyproject.toml": f"{top}dependencies = [\n{lines}]\n"}
    if tool in ("poetry", "cargo"):
        lines = "".join(f'{name} = "^{version}"\n' for name, version in listed)
        if tool == "poetry":
            return {"pyproject.toml": f"[tool.poetry.dependencies]\n{lines}"}
        return {
            "Cargo.toml": f'[package]\nname = "app"\nversion = "1.0.0"\n[dependencies]\n{lines}'
        }
    if tool == "bundler":
        return {"Gemfile": "".join(f'gem "{name}", "~> {version}"\n' for name, version in listed)}
    document = {"name": "app", "version": "1.0.0", "dependencies": {n: f"^{v}" for n, v in listed}}
    return {"package.json": json.dumps(document, indent=2) + "\n"}
