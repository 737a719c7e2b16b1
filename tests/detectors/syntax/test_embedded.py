import pytest

from detectors.facts import Facts

PAGES = {
    "a.astro": (
        '---\nimport a from "a";\n---\n<script src="b.js" />\n<p>---</p>\n<script>c()</script>',
        'import a from "a"; c()',
    ),
    "plain.astro": ("<h1>import a</h1>\n---\nb\n---\n", ""),
    "a.mdx": (
        '---\ntitle: A\n---\nimport a from "a"\nexport const b = {\n\n  c: 1 }\n\n'
        "You can\nimport it too.\n\n````md\n```js\n\nimport d from 'd'\n```\n\nimport e\n````\n\n"
        "{/*\n\nimport f from 'f'\n*/}\n\n<Step>\n  ```py\n\nimport g\n  ```\n</Step>\n",
        'import a from "a" export const b = { c: 1 }',
    ),
}


@pytest.mark.parametrize("path", PAGES)
def test_only_a_pages_scripts_are_parsed(path):
    text, scripts = PAGES[path]
    file = Facts(path, text)
    assert file.syntax.source.decode().split() == scripts.split()
    assert len(file.syntax.source) == len(text)
    assert not file.broken
