import pytest

from tests.support import places, scan_change

MANIFEST = """[package]
name = "app"
edition = "2021"
[dependencies]
log = "1"
[dev-dependencies]
tempfile = "3"
[build-dependencies]
cc = "1"
[target.'cfg(unix)'.dependencies]
libc = "1"
[target.'cfg(unix)'.dev-dependencies]
nix = "1"
"""
LIBRARY = "pub mod store;\n#[cfg(test)]\nmod checks;\n"
BASE = {"Cargo.toml": MANIFEST, "src/lib.rs": LIBRARY, "src/store/mod.rs": "mod disk;\n"}


def is_reported(path, text, base=None):
    return bool(places(scan_change({path: text}, BASE | (base or {})), "undeclared-dependency"))


@pytest.mark.parametrize(
    ("path", "unseen"),
    [
        ("src/main.rs", ["tempfile", "cc", "nix"]),
        ("src/bin/tool.rs", ["tempfile", "cc", "nix"]),
        ("src/store/disk.rs", ["tempfile", "cc", "nix"]),
        ("src/checks.rs", []),
        ("src/included.rs", []),
        ("tests/all.rs", ["cc"]),
        ("examples/demo.rs", ["cc"]),
        ("build.rs", ["log", "tempfile", "libc", "nix"]),
    ],
)
def test_each_target_sees_its_own_tables(path, unseen):
    crates = ["log", "tempfile", "cc", "libc", "nix"]
    report = scan_change({path: "".join(f"pub use {each}::A{each};\n" for each in crates)}, BASE)
    expected = [f"{path}:{crates.index(each) + 1}" for each in unseen]
    assert places(report, "undeclared-dependency") == expected


@pytest.mark.parametrize(
    "text",
    [
        "#[cfg(test)]\nuse tempfile::TempDir;\n",
        "#[cfg(test)]\nmod tests {\n    fn a() { tempfile::tempdir(); }\n}\n",
        "#[test]\nfn a() { tempfile::tempdir(); }\n",
        "#[log::test]\nasync fn a() { use tempfile::TempDir; }\n",
        "#![cfg(test)]\nuse tempfile::TempDir;\n",
        "#[cfg_attr(test, derive(tempfile::Fake))]\nstruct A;\n",
        "macro_rules! scratch { () => { tempfile::tempdir() } }\n",
    ],
)
def test_tests_inside_the_library_see_development_dependencies(text):
    assert not is_reported("src/store/disk.rs", text)


def test_a_path_in_an_ordinary_function_is_a_use():
    assert is_reported("src/store/disk.rs", "pub fn a() { tempfile::tempdir(); }\n")


def test_neither_the_lock_file_nor_an_old_use_in_tests_excuses_the_library():
    tests = "#[cfg(test)]\nuse tempfile::TempDir;\n"
    base = BASE | {"Cargo.lock": 'name = "tempfile"\n', "src/main.rs": tests}
    report = scan_change({"src/main.rs": f"pub use tempfile::Builder;\n{tests}"}, base)
    (finding,) = report.analysis.findings
    assert (finding.line, finding.tier.value) == (1, "prompt")
    assert "only for tests" in finding.message


def test_the_manifest_may_name_another_build_script():
    base = {
        "Cargo.toml": MANIFEST.replace("[dependencies]", 'build = "src/make.rs"\n[dependencies]')
    }
    assert not is_reported("src/make.rs", "pub use cc::Build;\n", base)
    assert is_reported("src/make.rs", "pub use log::Log;\n", base)
