import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectors.needs import Ecosystem
from detectors.packages.ranges import range_of, release_of

NPM, PYPI, CARGO = Ecosystem.NPM, Ecosystem.PYPI, Ecosystem.CARGO


@pytest.mark.parametrize(
    ("ecosystem", "text", "inside", "outside"),
    [
        (NPM, "^1.2.3", "1.9.0", "2.0.0"),
        (NPM, "^0.2.3", "0.2.9", "0.3.0"),
        (NPM, "~1.2", "1.2.9", "1.3.0"),
        (NPM, "1.x || >=3", "3.1.0", "2.0.0"),
        (NPM, "1.2 - 2.3", "2.3.9", "2.4.0"),
        (NPM, "npm:@a/b@^2", "2.1.0", "1.0.0"),
        (PYPI, "~=1.4.2", "1.4.9", "1.5"),
        (PYPI, "==1.2", "1.2.0", "1.2.1"),
        (PYPI, ">=1,<2,!=1.5", "1.9", "2"),
        (PYPI, "==1.*", "1.9", "2"),
        (CARGO, "1.2", "1.9.0", "1.1.0"),
        (CARGO, "=1.2.3", "1.2.3", "1.2.4"),
        (Ecosystem.RUBYGEMS, "~> 1.2", "1.9", "2.0"),
        (Ecosystem.COMPOSER, "~1.2", "1.9", "2.0"),
    ],
)
def test_each_notation(ecosystem, text, inside, outside):
    allowed = range_of(ecosystem, text)
    assert allowed.allows_any([release_of(inside)])
    assert not allowed.allows_any([release_of(outside)])


@pytest.mark.parametrize("text", ["next", "github:a/b", "workspace:*", "catalog:", "1" * 300])
def test_what_is_no_range(text):
    assert range_of(NPM, text) is None


@given(st.sampled_from(list(Ecosystem)), st.text("0129.xv*^~<>=!|, -", max_size=16))
def test_any_text_is_a_range_or_none(ecosystem, text):
    allowed = range_of(ecosystem, text)
    releases = [(major, minor, 0, 0) for major in range(3) for minor in range(3)]
    assert allowed is None or allowed.allows_any(releases) == any(map(allowed.allows, releases))
