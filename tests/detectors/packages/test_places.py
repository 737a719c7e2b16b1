import json

from hypothesis import given, settings
from hypothesis import strategies as st

from detectors.packages.readers.documents import read_json, read_toml

TOML = '''\
note = """
[a] = "b" """"
when = 1979-05-27 07:32:00 # ] {
[[bin]]
name = 'x"'
[[bin]]
[bin.more]
"a.b".c = [[1.5], [
  {}, { d = 1 },
]]
[deps]
kit = {
  git = "x", # TOML 1.1
  branch = "main",
}
last = 1
'''
DATA = st.recursive(
    st.integers() | st.text(max_size=4) | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=8,
)


def test_each_toml_value_knows_its_line():
    document = read_toml(TOML)
    first, second = document.get("bin").elements()
    nested = second.get("more", "a.b", "c").elements()[1].elements()[1]
    values = [document.get("when"), first.get("name"), second, nested.get("d")]
    values += [document.get("deps", "kit", "branch"), document.get("deps", "last")]
    assert [value.line for value in values] == [3, 5, 6, 9, 14, 16]


@settings(derandomize=True, deadline=None, max_examples=50, database=None)
@given(DATA)
def test_no_json_value_shifts_the_line_of_what_follows(data):
    text = json.dumps({"first": data, "last": ["x"]}, indent=1)
    assert read_json(text).get("last").elements()[0].line == text.count("\n") - 1
