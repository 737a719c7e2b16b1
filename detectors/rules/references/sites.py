"""What a link means where its page is shown: on GitHub, or on a site that is built from it."""

import posixpath

from detectors.files.paths import PathKind, folder_of, folders_above, is_kind, name_of
from detectors.references.reading import PAGE_ENDINGS
from detectors.references.records import TOP, Claim, Mention, Start, around
from detectors.rules.references.lookup import twins
from detectors.symbols.index.tree import Tree, together, tree_memo

_SITE_FILES = (
    *("conf.py", "_toctree.yml", "mint.json", "docs.json", "SUMMARY.md", "_sidebar.md"),
    *("Home.md", "_Sidebar.md"),  # A wiki's
)
_CONTENT_FOLDERS = ("docs", "doc", "content", "pages", "site", "website", "blog", "_posts", "wiki")
_NAME_THEIR_HOME = ("pyproject.toml", "package.json", "setup.py", "Cargo.toml", "go.mod")
#: A README links to these pages of its own repository, and hardly of another.
_OWN_PAGES = ("actions", "workflows/", "graphs/contributors", "blob/main/contributing.md")


def as_followed(tree: Tree, page: str, link: Mention) -> Mention | None:
    """A link as the path that it needs. None for a site's route, which only a build can check."""
    if link.repository:
        return link if _is_home(tree, link.repository.lower()) else None
    extension = posixpath.splitext(link.path)[1]
    if _is_on_site(tree, page):
        is_route = not link.is_page and extension in ("", ".html", ".htm")
        return None if is_route or link.path.startswith("/") else _on_site(tree, page, link)
    if link.path.startswith("/"):
        return link._replace(path=link.path.lstrip("/"), start=TOP, claim=Claim.INPUT)
    if is_kind(page, PathKind.AGENT_INSTRUCTIONS):
        return link._replace(start=around(page)._replace(is_exact=True))
    # A bare word may be a placeholder, or one of GitHub's own pages.
    is_word = not extension and not link.path.startswith("./")
    if is_word and not twins(tree, posixpath.join(folder_of(page), link.path)):
        return link._replace(claim=Claim.INPUT)
    return link._replace(is_page=link.is_page or extension == ".html")


def _on_site(tree: Tree, page: str, link: Mention) -> Mention:
    if not (link.is_page or link.path.endswith(PAGE_ENDINGS)):
        # A site gathers its assets from anywhere.
        return link._replace(start=link.start._replace(is_exact=False))
    # Other builders than MkDocs also look for a page from the top of their content.
    is_relative = link.path.startswith(".") or tree.above(page, "mkdocs.yml", "mkdocs.yaml")
    folders = link.start.folders if is_relative else around(page).folders[:-1]
    return link._replace(start=Start(folders or ("",), is_exact=True), is_page=True)


def _is_on_site(tree: Tree, page: str) -> bool:
    if page.endswith(".mdx") or (folder_of(page) and tree.text(page).startswith("---\n")):
        return not is_kind(page, PathKind.AGENT_INSTRUCTIONS)
    folders = list(folders_above(page))
    if any(folder in _sites(tree) for folder in folders[:-1]):
        return True
    return bool(_sites(tree)) and any(name_of(folder) in _CONTENT_FOLDERS for folder in folders)


@tree_memo
def _sites(tree: Tree) -> set[str]:
    """The folders that hold a site's settings."""
    return {
        folder_of(path).partition("/.")[0]
        for path in tree.files
        if name_of(path) in _SITE_FILES or is_kind(path, PathKind.DOCS_SITE)
    }


@tree_memo
def _is_home(tree: Tree, repository: str) -> bool:
    """Whether the manifests or the README at the top give a repository as the project's own."""
    readme, *texts = together(tree.text, ("README.md", *_NAME_THEIR_HOME))
    if any(f"github.com/{repository}/{page}" in readme.lower() for page in _OWN_PAGES):
        return True
    lines = (line.lower() for text in texts for line in text.split("\n") if "github.com" in line)
    keys = ("url", "homepage", "repository", "source", "module ")
    own = (line for line in lines if line.strip(" \t\"'").startswith(keys))
    ends = ('"', "'", "/", ".git", "\n")
    return any(f"github.com/{repository}{end}" in f"{line}\n" for line in own for end in ends)
