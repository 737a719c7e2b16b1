import json

import pytest

from bot.registries import Registries
from detectors.model import Config, Severity, Vector
from tests.bot.registries.standin import StandIn, deps_dev_package
from tests.support import facts, scan_change, unverified

EMPTY = {"package.json": "{}\n"}
PAD = {"package.json": '{"dependencies": {"left-pad": "^1.3.0"}}\n'}
USE = 'import pad from "left-pad";\nexport const wide = pad("a", 2);\n'
POM = (
    "<project><dependency><groupId>g</groupId><artifactId>kit</artifactId>{}</dependency></project>"
)
PACKAGE_PATH = "/v3/systems/npm/packages/left-pad"


def added(head, base=None, **options):
    return facts(scan_change(head, base, **options), "dependency-added")


def test_the_question_names_the_only_user():
    (fact,) = added(PAD | {"src/format.ts": USE}, EMPTY)
    assert fact.message == "`left-pad` `^1.3.0` is new at run time, and `src/format.ts` imports it."
    assert fact.question == (
        "`left-pad` is new at run time, and only `format.ts` uses it: is it needed?"
    )


def test_an_unchanged_file_counts_as_a_user():
    (fact,) = added(PAD | {"a.ts": USE}, EMPTY | {"b.ts": USE, "c.ts": "// left-pad\n"})
    assert "`a.ts` and `b.ts` import it" in fact.message and "only" not in fact.question


def test_a_file_of_another_package_is_no_user():
    (fact,) = added({"app/package.json": PAD["package.json"]}, {"site/a.ts": USE})
    assert "a.ts" not in fact.message + fact.question


@pytest.mark.parametrize(
    ("path", "text", "is_low"),
    [
        ("requirements.txt", "kit>=1\n", False),
        ("requirements-dev.txt", "kit>=1\n", True),
        ("pyproject.toml", '[project]\ndependencies = ["kit"]\n', False),
        ("pyproject.toml", '[project.optional-dependencies]\ntest = ["kit"]\n', True),
        ("pyproject.toml", '[dependency-groups]\nlint = ["kit"]\n', True),
        ("pyproject.toml", '[tool.poetry.group.dev.dependencies]\nkit = "^1"\n', True),
        ("setup.py", 'setup(install_requires=["kit"])\n', False),
        ("setup.cfg", "[options]\ninstall_requires =\n    kit\n", False),
        ("Pipfile", '[dev-packages]\nkit = "*"\n', True),
        ("environment.yml", "dependencies:\n  - kit=1.2\n", False),
        ("package.json", '{"devDependencies": {"kit": "1"}}', True),
        ("examples/a/package.json", '{"dependencies": {"kit": "1"}}', True),
        ("go.mod", "module m\nrequire a.dev/kit v1.0.0\n", False),
        ("Cargo.toml", '[dev-dependencies]\nkit = "1"\n', True),
        ("pom.xml", POM.format(""), False),
        ("pom.xml", POM.format("<scope>test</scope>"), True),
        ("build.gradle.kts", 'testImplementation("g:kit:1")\n', True),
        ("gradle/libs.versions.toml", '[libraries]\nkit = "g:kit:1"\n', False),
        ("a.csproj", '<PackageReference Include="kit" Version="1.0"/>', False),
        ("Gemfile", 'gem "kit"\n', False),
        ("Gemfile", 'group :test do\n  gem "kit"\nend\n', True),
        ("Gemfile", 'gemspec\ngem "kit"\n', True),
        ("composer.json", '{"require": {"php": "^8", "a/kit": "^1"}}', False),
        ("composer.json", '{"require-dev": {"a/kit": "^1"}}', True),
    ],
)
def test_each_manifest_and_purpose(path, text, is_low):
    (fact,) = added({path: text})
    assert "kit`" in fact.message
    assert fact.level is (Severity.LOW if is_low else Severity.MEDIUM)


@pytest.mark.parametrize(
    ("manifest", "text", "path", "code", "other"),
    [
        ("Gemfile", 'gem "net-ssh"', "a.rb", 'require "{}"\n', ("net/ssh", "net/http")),
        (
            "build.gradle",
            "api 'com.google.code.gson:gson:2'",
            "A.java",
            "import com.google.{}.Kit;\n",
            ("gson", "common"),
        ),
        ("a.csproj", '<PackageReference Include="A.B"/>', "A.cs", "using {};\n", ("A.B.C", "A")),
        (
            "composer.json",
            '{"require": {"symfony/console": "^7"}}',
            "a.php",
            "<?php\nuse Symfony\\Component\\{}\\Kit;\n",
            ("Console", "Yaml"),
        ),
    ],
)
def test_imports_that_spell_out_a_package(manifest, text, path, code, other):
    used, unused = (added({manifest: text, path: code.format(each)})[0] for each in other)
    assert f"`{path}` imports it" in used.message and path not in unused.message


@pytest.mark.parametrize(
    ("head", "base"),
    [
        ({"requirements.txt": "Tidy_Kit\n"}, {"requirements.txt": "tidy-kit\n"}),
        ({"a/package.json": PAD["package.json"]}, PAD),
        (PAD, EMPTY | {"pad/package.json": '{"name": "left-pad"}'}),
        ({"go.mod": "module m\nrequire a.dev/b v1.0.0 // indirect\n"}, {"go.mod": "module m\n"}),
        ({"tests/fixtures/package.json": PAD["package.json"]}, {}),
    ],
)
def test_what_is_not_new(head, base):
    assert added(head, base) == []


def test_a_base_that_cannot_be_read_proves_nothing_new():
    report = scan_change(PAD, {"package.json": "{"})
    assert not facts(report, "dependency-added")
    assert any("which packages are new is not known" in gap.reason for gap in unverified(report))


def test_forty_packages_are_one_line():
    listed = {f"tidy-kit-{number}": "^1" for number in range(40)}
    report = scan_change({"package.json": json.dumps({"dependencies": listed}, indent=1)})
    (group,) = (each for each in report.brief.groups if each.fact.vector is Vector.SUPPLY_CHAIN)
    assert group.fact.message.startswith("40 new packages: ") and len(group.members) == 40


@pytest.mark.parametrize(
    ("details", "said"),
    [
        (
            {"licenses": ["MIT"], "advisoryKeys": [{"id": "GHSA-1"}]},
            "licensed `MIT`; advisories for `1.4.0`: `GHSA-1`.",
        ),
        ({}, "no advisories for `1.4.0`."),
        (None, "no answer on advisories for `1.4.0`."),
    ],
)
def test_a_look_up_describes_the_version_that_would_be_installed(details, said):
    versions = dict.fromkeys(["1.3.0", "1.4.0", "1.5.0-beta", "2.0.0"], "2016-03-01T00:00:00Z")
    with StandIn() as server:
        server.serve(PACKAGE_PATH, deps_dev_package("NPM", "left-pad", versions))
        if details is not None:
            document = {"versionKey": {"version": "1.4.0"}} | details
            server.serve(f"{PACKAGE_PATH}/versions/1.4.0", document)
        registries = Registries(deps_dev_url=server.url)
        (fact,) = added(PAD, EMPTY, config=Config(package_lookups=True), registries=registries)
    assert fact.message.endswith(f"By deps.dev: first published 2016-03-01; {said}")


def test_a_private_package_is_stated_but_never_sent():
    config = Config(package_lookups=True, private_packages=("left-*",))
    with StandIn() as server:
        (fact,) = added(PAD, EMPTY, config=config, registries=Registries(deps_dev_url=server.url))
    assert "deps.dev" not in fact.message and not server.requests
