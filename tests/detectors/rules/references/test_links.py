import pytest

from detectors.model import Config, Tier, Unknown
from detectors.needs import Entry
from tests.detectors.rules.references.scans import stale
from tests.support import InProcess, scan, scan_change, source_of, unverified

GUIDE = {"docs/install.md": "# Install\n", "README.md": "[Install](docs/install.md)\n"}
SITE = {"mkdocs.yml": "site_name: Shop\n", "docs/tour.ipynb": "{}", "docs/img/a.png": "x"}


@pytest.mark.parametrize("target", ["docs/installation.md", "docs/install", "doc/install.md"])
def test_a_wrong_link_is_shown_the_nearest_path(target):
    assert stale({"USE.md": f"[a]({target})\n"}, GUIDE) == {
        "USE.md:1": f"The repository has no `{target}`. The nearest real path is `docs/install.md`."
    }


def test_a_link_that_a_move_leaves_behind_says_where_the_file_went():
    found = stale(
        {"docs/setup.md": "# Install\n"}, GUIDE, renames={"docs/setup.md": "docs/install.md"}
    )
    assert found == {
        "README.md:1": "The change moves `docs/install.md` to `docs/setup.md`,"
        " and this line still names it."
    }


def test_a_moved_page_is_blamed_only_for_the_links_that_its_move_broke():
    page = "[a](docs/install.md)\n\n[b](docs/long-gone.md)\n"
    found = stale({"i18n/JA.md": page}, GUIDE | {"JA.md": page}, renames={"i18n/JA.md": "JA.md"})
    assert list(found) == ["i18n/JA.md:1"]


def test_an_old_broken_link_is_not_blamed_on_a_new_wording():
    assert not stale({"A.md": "Now [a](gone.md)\n"}, {"A.md": "Once [a](gone.md)\n"})


def test_a_deleted_folder_and_a_deleted_picture():
    base = {"README.md": '[a](demo/)\n\n<img src="logo.png">\n', "demo/a.txt": "a", "logo.png": "x"}
    assert list(stale({}, base, delete=["demo/a.txt", "logo.png"])) == [
        "README.md:1",
        "README.md:3",
    ]


@pytest.mark.parametrize("page", ["CHANGELOG.md", "docs/plans/next.md", "old/NOTES.md"])
def test_records_and_excluded_pages_may_link_to_what_goes(page):
    base = {page: "[a](/docs/install.md)\n", "docs/install.md": "a"}
    assert not stale({}, base, delete=["docs/install.md"], config=Config(exclude=("old/",)))


@pytest.mark.parametrize(
    "target",
    ["../tour/", "/guide/a.md", "api.html", "tour.md", "../img/a.png", "reference/shop/cart.md"],
)
def test_a_site_has_routes_and_pages_that_its_build_makes(target):
    assert not stale({"docs/index.md": f"[a]({target})\n"}, SITE)


def test_a_site_still_needs_the_sources_that_it_links_to():
    assert list(stale({"docs/index.md": "[a](./tours.md)\n"}, SITE)) == ["docs/index.md:1"]


@pytest.mark.parametrize(
    "target", ["../../issues", "path/to/a.md", "dist/a.js", "site/a.md", "url"]
)
def test_links_that_need_no_committed_file(target):
    assert not stale({"README.md": f"[a]({target})\n"}, {".gitignore": "site/\n"})


def test_a_full_address_counts_only_for_the_projects_own_default_branch():
    base = {"package.json": '{\n"homepage": "https://github.com/acme/shop"\n}\n'}
    places = ["acme/shop/blob/main", "acme/shop/blob/v1.0", "acme/sho/blob/main", "b/c/blob/main"]
    page = "".join(f"[a](https://github.com/{place}/a.md)\n" for place in places)
    assert list(stale({"README.md": page}, base)) == ["README.md:1"]


def test_anything_may_lie_in_a_submodule():
    source = source_of({"README.md": "[a](engine/README.md)\n"})
    source._trees[next(side for side in source._trees if side.name == "HEAD")].entries["engine"] = (
        Entry(0, opaque=True)
    )
    assert not scan(source, InProcess(), Config()).analysis.findings


def test_a_submodule_that_is_only_declared_may_hold_anything():
    base = {".gitmodules": '[submodule "engine"]\n\tpath = lib/engine\n'}
    page = "[a](lib/engine/README.md)\n[b](lib/engines/README.md)\n"
    assert list(stale({"README.md": page}, base)) == ["README.md:2"]


def test_a_change_that_ignores_the_path_does_not_excuse_itself():
    report = scan_change({"README.md": "[a](report.pdf)\n", ".gitignore": "*.pdf\n"})
    assert [(f.tier, f.doubts) for f in report.analysis.findings] == [(Tier.PROMPT, ())]


def test_a_search_that_fails_is_reported():
    source = source_of({}, GUIDE, delete=["docs/install.md"])
    source.search = lambda _: Unknown("it is too large")
    reasons = [gap.reason for gap in unverified(scan(source, InProcess(), Config()))]
    assert reasons == ["references to what the change removes were not verified: it is too large"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        ("README.md", "[a](a.md)\n\n```sh\npython \\\n  docs/a.py\n```", [1, 5]),
        ("notes/a.md", "---\ntitle: A\n---\n[a](../route/)\n[b](./b.md)", [5]),
        ("Dockerfile", "COPY \\\n  docs/a.py /srv/", [2]),
        ("CODEOWNERS", "/doc/ @a", [1]),
    ],
)
def test_a_file_as_windows_saves_it(path, text, lines, encoding):
    saved = text.replace("\n", "\r\n").encode(encoding)
    assert list(stale({path: saved}, {"docs/install.md": "a"})) == [f"{path}:{n}" for n in lines]


def test_a_badge_tells_which_repository_is_the_projects_own():
    base = {"README.md": "[![CI](https://github.com/Acme/shop/actions/ci.svg)](#ci)\n"}
    assert stale({"USE.md": "[a](https://github.com/acme/shop/blob/main/a.py)\n"}, base)
    assert not stale({"USE.md": "[a](https://github.com/acme/till/blob/main/a.py)\n"}, base)


@pytest.mark.parametrize(("builder", "count"), [("mkdocs.yml", 1), ("docusaurus.config.js", 0)])
def test_only_some_builders_look_for_a_page_from_the_top(builder, count):
    base = {builder: "", "docs/guide/b.md": "# B\n"}
    assert len(stale({"docs/guide/a.md": "[b](guide/b.md)\n"}, base)) == count


def test_data_is_not_searched():
    files = ["README.md", "compose.yaml", ".github/workflows/ci.yml", "tapes/a.yaml", "rows.json"]
    source = source_of({}, dict.fromkeys([*files, "logo.png"], "{}"), delete=["logo.png"])
    searches = []
    source.search = lambda search: searches.append(search) or Unknown("it is too large")
    scan(source, InProcess(), Config())
    assert [path for path in files if any(each.covers(path) for each in searches)] == files[:3]


def test_a_page_that_is_archived_gets_a_signal():
    moved = {"docs/archive/README.md": "README.md"}
    report = scan_change({"docs/archive/README.md": GUIDE["README.md"]}, GUIDE, renames=moved)
    assert [(f.tier, f.doubts) for f in report.analysis.findings] == [(Tier.SIGNAL, ("record",))]


def test_the_nearest_of_several_variants_is_shown():
    base = {"Dockerfile.cuda.arm": "FROM a\n", "Dockerfile.rocm.6": "FROM b\n"}
    assert "`Dockerfile.rocm.6`" in stale({"A.md": "[a](Dockerfile.rocm.7)\n"}, base)["A.md:1"]


def test_a_deleted_file_is_likened_only_to_one_that_the_change_brings():
    other, gone = {"web/install.md": "Quite different.\n"}, ["docs/install.md"]
    assert "`web/install.md`" in stale(other, GUIDE, delete=gone)["README.md:1"]
    assert "nearest" not in stale({}, GUIDE | other, delete=gone)["README.md:1"]


def test_a_wiki_links_to_its_pages_by_name():
    base = {"wiki/Home.md": "# Shop\n", "wiki/Set-Up.md": "# Set-up\n"}
    assert not stale({"wiki/Usage.md": "[a](Set-Up)\n"}, base)
