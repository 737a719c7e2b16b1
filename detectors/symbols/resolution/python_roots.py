"""Where in a repository a top-level Python module may lie."""

import re
from collections.abc import Mapping

from detectors.files.paths import folder_of, folders_above, join
from detectors.needs import Ecosystem
from detectors.packages.kinds import kind_of
from detectors.packages.known import modules_in, popular
from detectors.packages.names import canonical
from detectors.symbols.resolution.tree import Tree, kept, name_of

MODULE_ENDINGS = (".py", ".pyi", ".pyx", ".so", ".pyd")
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_SOURCE_FOLDERS = ("src", "lib", "python")
#: A package this high among the popular ones may be installed without being declared.
_WELL_KNOWN = 1500
#: Namespaces that several published distributions fill between them.
_SHARED_NAMESPACES = (
    r"(?:google|azure|zope|sphinxcontrib|jaraco|backports|ruamel|opentelemetry|nvidia|airflow"
    r"|llama_index|mpl_toolkits|snowflake|databricks|oslo|plone|collective|repoze|paste|flufl|omni"
    r"|odoo|ansible_collections|ckanext|megatron|haystack_integrations|livekit|autogluon)$"
)


@kept
def is_package(tree: Tree, folder: str) -> bool:
    return any(join(folder, f"__init__{ending}") in tree.files for ending in MODULE_ENDINGS)


@kept
def holders(tree: Tree) -> Mapping[str, list[str]]:
    """For each name, the folders that hold a module, or a folder of modules, called that."""
    found: dict[str, dict[str, None]] = {}
    seen = {""}
    for path, entry in tree.files.items():
        if path.endswith(MODULE_ENDINGS) or entry.opaque:
            folder, _, name = path.rpartition("/")
            found.setdefault(name.partition(".")[0], {})[folder] = None
            while folder not in seen:
                seen.add(folder)
                folder, _, name = folder.rpartition("/")
                found.setdefault(name, {})[folder] = None
    return {name: list(folders) for name, folders in found.items()}


@kept
def usual_roots(tree: Tree, folder: str) -> list[str]:
    """The folders that are on the path of the files in one folder, without any set-up."""
    roots: list[str] = []
    for above in reversed([folder, *folders_above(folder)]):
        if is_package(tree, above) and above:
            break
        roots = [above, *(join(above, name) for name in _SOURCE_FOLDERS), *roots]
    return roots


def is_project_root(tree: Tree, root: str) -> bool:
    """Whether installing some project of the repository puts this folder on the path."""
    homes = [root, folder_of(root)] if name_of(root) in _SOURCE_FOLDERS else [root]
    return any(join(home, name) in tree.files for home in homes for name in _PROJECT_FILES)


@kept
def roots_of(tree: Tree, folder: str, name: str) -> tuple[list[str], list[str]]:
    """The roots that hold a name: those that a folder's files surely see, and all the others."""
    held = holders(tree).get(name)
    if not held:
        return [], []
    usual = [root for root in usual_roots(tree, folder) if root in held]
    installed = [
        root
        for root in held
        if is_project_root(tree, root) and is_package(tree, join(root, name)) and root not in usual
    ]
    sure = usual + installed
    # A stray `src/__init__.py` does not stop `src` from being put on the path.
    others = [
        root
        for root in held
        if f"{folder}/".startswith(f"{root}/")
        or name_of(root) in _SOURCE_FOLDERS
        or not is_package(tree, root)
        if root not in sure
    ]
    return sure, others


def _is_run_from(tree: Tree, folder: str) -> bool:
    return bool(manifests_in(tree, folder)) or any(n.endswith(".py") for n in tree.names_in(folder))


def is_only_ours(tree: Tree, path: str, root: str, name: str) -> bool:
    """Whether no installed package can be what a file means by a name that the repository holds."""
    own = join(root, name)
    is_regular = is_package(tree, own)
    if path.startswith(f"{own}/"):
        # Deep in a tree with no `__init__.py` above it, `schemas/pydantic/` is not top-level.
        is_top = not root or name_of(root) in _SOURCE_FOLDERS or is_project_root(tree, root)
        if is_regular and is_top:
            return True
        # A script in `examples/eventlet/` has its own folder on the path, and not the one above.
        if not (is_top or (is_regular and _is_run_from(tree, root))):
            return False
    manifests = tree.manifests(dict.fromkeys(_manifests_above(tree, path, f"{own}/")))
    if is_regular and any(_simple(each.name or "") == _simple(name) for each in manifests):
        return True
    declared = {canonical(Ecosystem.PYPI, d.name) for each in manifests for d in each.dependencies}
    if any(_may_provide(distribution, name) for distribution in declared):
        return False
    if popular(Ecosystem.PYPI).get(canonical(Ecosystem.PYPI, name), _WELL_KNOWN) < _WELL_KNOWN:
        return False
    if not is_regular and re.match(_SHARED_NAMESPACES, name):
        return False
    # A script that extends its own path may be after a namesake from outside the repository.
    reaches_out = "sys.path" in tree.texts([path])[0] and not is_project_root(tree, root)
    return is_regular or not (reaches_out and root)


def _may_provide(distribution: str, module: str) -> bool:
    if module in (modules_in(distribution) or ()):
        return True
    return _simple(module) in (_simple(distribution), distribution.partition("-")[0])


def _manifests_above(tree: Tree, *paths: str) -> list[str]:
    folders = dict.fromkeys(folder for path in paths for folder in folders_above(path))
    return [manifest for folder in folders for manifest in manifests_in(tree, folder)]


@kept
def manifests_in(tree: Tree, folder: str) -> list[str]:
    paths = (join(folder, name) for name in tree.names_in(folder) if not name.endswith(".lock"))
    return [path for path in paths if (kind := kind_of(path)) and kind.ecosystem is Ecosystem.PYPI]


def _simple(name: str) -> str:
    return re.sub(r"[-.]", "_", name.lower())
