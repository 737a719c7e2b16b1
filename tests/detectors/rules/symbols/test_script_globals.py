import pytest

from tests.detectors.rules.symbols.scans import INVENTED, lines_found, messages, report_on
from tests.support import places

USE = "export const a = () => Widget.open();\n"
PAGE = {"index.html": '<script src="util.js"></script><script src="app.js"></script>\n'}


@pytest.mark.parametrize(
    "text",
    [
        USE,
        "module.exports = () => ({ success });\n",
        "export const A = () => <Modal />;\n",
        "export function f() { try { const a = 1; } catch { return a; } }\n",
        "export const f = () => page.title;\n",
    ],
)
def test_a_name_that_nothing_defines_is_reported(text):
    assert lines_found(INVENTED, "src/a.js", text) == [1]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.js", "export default [process.env, self.clients, chrome.tabs, Deno.args, __DEV__];\n"),
        ("a.js", "export function f() { label: for (;;) { break label; } return arguments; }\n"),
        ("a.js", "export const a = window.Widget && Widget.open();\n"),
        ("a.js", "export const a = (page) => page.evaluate(() => Widget.open());\n"),
        ("a.js", "const fs = require('fs');\ntotal = 1;\nconsole.log(total, fs);\n"),
        ("a.js", "export const A = () => <my-tag a:b='1'><div /></my-tag>;\n"),
        ("a.test.js", "import 'a';\ntest('a', () => expect(page).toBe(context));\n"),
        ("a.js", "export async function f(url) { return await (await fetch(url)).json(); }\n"),
        ("a.ts", USE),
        ("public/app.js", "Widget.open();\n"),
    ],
)
def test_what_the_file_or_its_host_explains_is_left_alone(path, text):
    assert lines_found(INVENTED, path, text) == []


@pytest.mark.parametrize(
    "siblings",
    [
        {"setup.js": "import W from 'w';\nglobalThis.Widget = W;\n"},
        {"setup.js": "import Widget from 'w';\nObject.assign(window, { Widget });\n"},
        {"public/widget.js": "var Widget = {};\n"},
        {"env.d.ts": "declare const Widget: any;\n"},
        {"index.html": '<script src="https://cdn.example.com/widget.min.js"></script>\n'},
        {"index.html": "<script>const Widget = {};</script>\n"},
        {".eslintrc.json": '{"globals": {"Widget": "readonly"}}\n'},
        {".eslintrc.yml": "globals:\n  Widget: readonly\n"},
        {"eslint.config.js": "export default [{ rules: { 'no-undef': 'off' } }];\n"},
        {"vite.config.js": "export default { define: { Widget: '{}' } };\n"},
        {"config/vite.js": "const names = { Widget: '{}' };\nexport default { define: names };\n"},
        {"package.json": '{"scripts": {"build": "esbuild --define:Widget=0 src/a.js"}}\n'},
        {"nuxt.config.js": "export default {};\n"},
    ],
)
def test_a_global_that_another_file_supplies_is_left_alone(siblings):
    assert lines_found(INVENTED, "src/a.js", USE, siblings) == []


def test_another_modules_own_name_is_no_global():
    assert lines_found(INVENTED, "a.js", USE, {"b.js": "const Widget = require('w');\n"}) == [1]


@pytest.mark.parametrize(
    "comment", ["/* global Other,\n  Widget */\n", "/* eslint-disable no-undef */\n"]
)
def test_a_comment_counts_only_if_the_base_had_it(comment):
    head = {"a.js": comment + USE}
    assert places(report_on([INVENTED], head, {"a.js": comment})) == []
    assert len(places(report_on([INVENTED], head, {"a.js": "\n"}))) == 1


def test_a_change_cannot_excuse_itself_through_the_linter():
    head = {"a.js": USE, ".eslintrc.json": '{"globals": {"Widget": true}}\n'}
    assert places(report_on([INVENTED], head)) == ["a.js:1"]


def test_a_removed_import_is_the_cause():
    rest = "import b from 'b';\n\n\n" + USE
    report = report_on([INVENTED], {"a.js": rest}, {"a.js": "import Widget from 'w';\n" + rest})
    assert places(report) == ["a.js:1"]
    assert "line 4" in messages(report)[0]


def test_classic_scripts_share_their_globals():
    siblings = PAGE | {"util.js": "function formatPrice() {}\n"}
    assert lines_found(INVENTED, "app.js", "formatPrice();\nformatCost();\n", siblings) == [2]


def test_a_page_with_an_unseen_script_may_define_anything():
    page = {"index.html": PAGE["index.html"] + '<script src="//cdn.example.com/a.js"></script>'}
    assert lines_found(INVENTED, "app.js", "formatCost();\n", page) == []


def test_a_global_that_a_script_loses_breaks_the_others():
    kept = "function other() {}\n"
    base = {"util.js": "function formatPrice() {}\n" + kept, "app.js": "formatPrice();\n"}
    report = report_on([INVENTED], {"util.js": kept}, base)
    assert places(report) == ["util.js:1"]
    assert "`app.js:1`" in messages(report)[0]
