"""No name is sent to a public service where the repository installs from an index of its own."""

import pytest

from tests.detectors.rules.packages.scans import scan
from tests.support import unverified

URL = "https://index.example.com/x"
POM = "<project><dependency><groupId>g</groupId><artifactId>a</artifactId></dependency></project>"
MIRROR = f"<settings><mirrors><mirror><url>{URL}</url></mirror></mirrors></settings>"
NEW = {
    "maven": {"app/pom.xml": POM},
    "pypi": {"app/requirements.txt": "tidy-kit"},
    "npm": {"app/package.json": '{"dependencies": {"@acme/kit": "1"}}'},
    "go": {"app/go.mod": "module m\nrequire git.example.com/acme/kit v1.0.0"},
    "cargo": {"app/Cargo.toml": 'dependencies.kit = "1"'},
    "rubygems": {"app/Gemfile": "gem 'kit'"},
    "nuget": {"app/a.csproj": '<PackageReference Include="Kit"/>'},
}
WORKFLOW = ".github/workflows/ci.yml"


@pytest.mark.parametrize(
    ("ecosystem", "path", "text"),
    [
        ("maven", ".mvn/settings.xml", MIRROR),
        ("maven", "ci/maven-settings.xml", MIRROR),
        ("maven", "settings.xml", "<settings><profile><repository/></profile></settings>"),
        ("maven", ".mvn/settings.xml", "<settings><mirrors>"),
        ("maven", ".mvn/maven.config", "--settings=work.xml"),
        ("maven", WORKFLOW, "run: ./mvnw -B -s $SETTINGS verify"),
        ("pypi", ".config/pip/pip.conf", f"[global]\nextra-index-url =\n  {URL}"),
        ("pypi", "pdm.toml", f'[pypi.work]\nurl = "{URL}"'),
        ("pypi", "tox.ini", f"[testenv]\nsetenv =\n  PIP_INDEX_URL = {URL}"),
        ("pypi", "setup.cfg", f"[easy_install]\nindex_url = {URL}"),
        ("pypi", "pyproject.toml", f'[tool.hatch.envs.default.env-vars]\nUV_INDEX = "{URL}"'),
        ("pypi", "Pipfile", '[[source]]\nurl = "https://example.org/simple"'),
        ("pypi", "Dockerfile", f"ENV PIP_INDEX_URL={URL}"),
        ("pypi", "Makefile", f"a:\n\tpip install -r requirements.txt \\\n --extra-index-url {URL}"),
        ("pypi", WORKFLOW, "env:\n  UV_DEFAULT_INDEX: ${{ secrets.INDEX }}"),
        ("npm", ".github/.npmrc", f"@acme:registry = {URL}"),
        ("npm", ".yarnrc", f'"@acme:registry" "{URL}"'),
        ("npm", "package.json", f'{{"name": "@acme/a", "publishConfig": {{"registry": "{URL}"}}}}'),
        ("npm", WORKFLOW, f'run: echo "@acme:registry={URL}" >> .npmrc'),
        ("npm", ".gitlab-ci.yml", f"variables:\n  NPM_CONFIG_REGISTRY: {URL}"),
        ("go", ".envrc", "export GOPRIVATE=a.dev,git.example.com/acme"),
        ("go", "Makefile", "GONOSUMDB ?= *.example.com"),
        ("go", "Dockerfile", f"ENV GOPROXY={URL},direct"),
        ("go", WORKFLOW, "env:\n  GOPRIVATE: git.example.com/${{ github.repository_owner }}"),
        ("cargo", ".cargo/config.toml", '[patch.crates-io]\nkit = { path = "../kit" }'),
        ("rubygems", ".bundle/config", f'BUNDLE_MIRROR__ALL: "{URL}"'),
        ("nuget", WORKFLOW, f"run: dotnet nuget add source {URL}"),
    ],
)
def test_a_setting_keeps_names_at_home(ecosystem, path, text):
    report, sent = scan(NEW[ecosystem], {path: text})
    assert sent == []
    assert "index" in unverified(report)[0].reason


@pytest.mark.parametrize(
    ("ecosystem", "path", "text"),
    [
        ("maven", ".mvn/settings.xml", "<settings><servers><server/></servers></settings>"),
        ("maven", "app/src/main/res/xml/settings.xml", "<broken"),
        ("maven", ".mvn/maven.config", "--show-version -T4"),
        ("pypi", "Dockerfile", f"RUN pip install torch --index-url {URL}\n# PIP_INDEX_URL={URL}"),
        ("pypi", "other/Dockerfile", f"ENV PIP_INDEX_URL={URL}"),
        ("npm", ".npmrc", f"@other:registry={URL}\n# registry={URL}\n#registry={URL}"),
        ("go", "Makefile", "GOPRIVATE=a.dev\nGOPROXY=direct"),
    ],
)
def test_other_settings_keep_nothing_back(ecosystem, path, text):
    assert len(scan(NEW[ecosystem], {path: text})[1]) == 1
