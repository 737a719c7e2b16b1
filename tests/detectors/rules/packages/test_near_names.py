import pytest

from detectors.needs import Ecosystem, Package
from detectors.rules.packages.near_names import slip_of
from tests.detectors.rules.packages.scans import ABSENT, record, scan


@pytest.mark.parametrize(
    ("answer", "rules"),
    [
        (ABSENT, ["unknown-package"]),
        (record(2, "1"), ["near-name-package"]),
        (record(900, "1"), ["near-name-package"]),
        (record(900, *"12345"), []),
    ],
)
def test_a_near_name_gives_one_finding_unless_it_is_established(answer, rules):
    records = {Package(Ecosystem.PYPI, "reqeusts"): answer}
    report, _ = scan({"requirements.txt": "reqeusts"}, records=records)
    assert [finding.rule for finding in report.analysis.findings] == rules


@pytest.mark.parametrize(
    ("ecosystem", "slips", "real"),
    [
        ("pypi", "requets numpyy djnago urlib3 colourama jeilyfish scikitlearn", "boto fastai"),
        ("npm", "lodahs expresss 1odash typscript reactdom electorn", "preact color nuxt mysql"),
        ("pypi", "djago nunpy setup-tools scikit-lean", "cattrs scapy"),
        ("npm", "axio chalck react-dmo web-pack", "vuex radash"),
        ("cargo", "tokoi reqwset serd rustdecimal", "serde_json sha3 time"),
        ("go", "github.com/sirupsen/logurs", "github.com/go-chi/chi/v5"),
        ("pypi", "huggingface-hb stramlit pytesz", "identity isolated"),
        ("npm", "tailwindcsz chokidir", "flattened args-parser"),
        ("rubygems", "nokogirl rubocob", "rake"),
        ("nuget", "Newtonsoft.Jsno", "newtonsoft.json"),
        ("maven", "com.google.guava:gauva", "org.apache.commons:commons-lang"),
    ],
)
def test_slips_and_real_neighbours(ecosystem, slips, real):
    names = f"{slips} {real}".split()
    judged = {name: slip_of(Ecosystem(ecosystem), name) for name in names}
    assert [name for name, slip in judged.items() if slip and slip.telling] == slips.split()
