"""Where in a repository a top-level Python module may lie."""

from collections.abc import Iterable, Mapping

from detectors.files.paths import folder_of, folders_above, join, name_of
from detectors.needs import Ecosystem
from detectors.packages.kinds import kind_of
from detectors.packages.known import modules_in, popular
from detectors.packages.names import canonical
from detectors.symbols.index.tree import Tree, tree_memo

_MODULE_ENDINGS = (".py", ".pyi", ".pyx", ".so", ".pyd")
PROJECT_FILES = ("pyproject.toml", "setup.cfg", "setup.py")
_SOURCE_FOLDERS = ("src", "lib", "python")
#: A package this high among the popular ones may be installed without being declared.
_WELL_KNOWN = 1500
#: Namespaces that several published distributions fill between them.
_SHARED_NAMESPACES = (
    *("google", "azure", "zope", "sphinxcontrib", "jaraco", "backports", "ruamel", "nvidia"),
    *("opentelemetry", "airflow", "llama_index", "mpl_toolkits", "snowflake", "databricks", "oslo"),
    *("plone", "collective", "repoze", "paste", "flufl", "omni", "odoo", "ansible_collections"),
    *("ckanext", "megatron", "haystack_integrations", "livekit", "autogluon"),
)


@tree_memo
def is_package(tree: Tree, folder: str) -> bool:
    return any(join(folder, f"__init__{ending}") in tree.files for ending in _MODULE_ENDINGS)


def packages_above(tree: Tree, path: str) -> list[str]:
    """Nearest first."""
    return [folder for folder in folders_above(path) if is_package(tree, folder)]


@tree_memo
def holders(tree: Tree) -> Mapping[str, list[str]]:
    """For each name, the folders that hold a module, or a folder of modules, called that."""
    found: dict[str, dict[str, None]] = {}
    seen = {""}
    for path, entry in tree.files.items():
        if path.endswith(_MODULE_ENDINGS) or entry.opaque:
            folder, _, name = path.rpartition("/")
            found.setdefault(name.partition(".")[0], {})[folder] = None
            while folder not in seen:
                seen.add(folder)
                folder, _, name = folder.rpartition("/")
                found.setdefault(name, {})[folder] = None
    return {name: list(folders) for name, folders in found.items()}


@tree_memo
def _usual_roots(tree: Tree, folder: str) -> list[str]:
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
    return any(join(home, name) in tree.files for home in homes for name in PROJECT_FILES)


def installed_roots(paths: Iterable[str]) -> list[str]:
    """The folders that running from the top, or installing a project, may put on the path."""
    homes = {"", *(folder_of(path) for path in paths if name_of(path) in PROJECT_FILES)}
    ordered = sorted(homes, key=lambda home: (home.count("/"), home))
    return [root for home in ordered for root in (home, *(join(home, n) for n in _SOURCE_FOLDERS))]


@tree_memo
def roots_of(tree: Tree, folder: str, name: str) -> tuple[list[str], list[str]]:
    """The roots that hold a name: those that a folder's files surely see, and all the others."""
    held = holders(tree).get(name, [])
    usual = [root for root in _usual_roots(tree, folder) if root in held]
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


@tree_memo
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
        is_run_from = _manifests_in(tree, root) or python_files_in(tree, root)
        if not (is_top or (is_regular and is_run_from)):
            return False
    folders = dict.fromkeys((*folders_above(path), *folders_above(f"{own}/")))
    manifests = tree.manifests(each for folder in folders for each in _manifests_in(tree, folder))
    if is_regular and any(letters(each.name or "") == letters(name) for each in manifests):
        return True
    declared = {canonical(Ecosystem.PYPI, d.name) for each in manifests for d in each.dependencies}
    if any(_may_provide(distribution, name) for distribution in declared):
        return False
    if is_well_known(name) or (name in _SHARED_NAMESPACES and not is_regular):
        return False
    # A script that extends its own path may be after a namesake from outside the repository.
    reaches_out = "sys.path" in tree.text(path) and not is_project_root(tree, root)
    return is_regular or not (reaches_out and root)


def is_well_known(name: str) -> bool:
    return popular(Ecosystem.PYPI).get(canonical(Ecosystem.PYPI, name), _WELL_KNOWN) < _WELL_KNOWN


def _may_provide(distribution: str, module: str) -> bool:
    if module in (modules_in(distribution) or ()):
        return True
    return letters(module) in (letters(distribution), distribution.partition("-")[0])


@tree_memo
def python_files_in(tree: Tree, folder: str) -> list[str]:
    return [join(folder, name) for name in tree.names_in(folder) if name.endswith(".py")]


@tree_memo
def _manifests_in(tree: Tree, folder: str) -> list[str]:
    paths = (join(folder, name) for name in tree.names_in(folder) if not name.endswith(".lock"))
    return [path for path in paths if (kind := kind_of(path)) and kind.ecosystem is Ecosystem.PYPI]


def letters(name: str) -> str:
    """A project's or a package's name, without what tells one spelling of it from another."""
    return "".join(filter(str.isalnum, name.lower()))
