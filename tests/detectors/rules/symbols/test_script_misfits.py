import pytest

from detectors.model import Category
from tests.detectors.rules.symbols.scans import INVENTED, REMOVED, lines_found, messages, report_on
from tests.support import places

CALLS = Category.BROKEN_CALL
QUEUE = """class Queue {
  static shared = null;
  static get() {
    if (!Queue.shared) Queue.shared = new Queue();
    return Queue.shared;
  }
  static async open() { return new Queue(); }
  constructor() { this.jobs = []; }
  drain() {}
  async isEmpty() {}
}
"""
MODULES = {
    "queue.js": QUEUE + "module.exports = { Queue };\n",
    "whole.js": QUEUE + "module.exports = Queue;\n",
    "single.js": QUEUE + "export default new Queue();\n",
    "named.js": "export " + QUEUE,
    "index.js": "export * from './named.js';\n",
    "users.js": "const Users = { find: async function () {} };\nmodule.exports = { Users };\n",
}
TAKE = "const { Queue } = require('./queue'); "


@pytest.mark.parametrize(
    "text",
    [
        TAKE + "Queue.drain();",
        TAKE + "new Queue().get();",
        TAKE + "const queue = Queue.get(); queue.drainAll();",
        TAKE + "async function f() { (await Queue.open()).drainAll(); }",
        TAKE + "class Mail extends Queue { send() { this.drainAll(); } }",
        TAKE + "class Mail extends Queue { send() { super.send(); } }",
        TAKE + "class Mail { queue = new Queue(); send = () => this.queue.tasks.push(1); }",
        TAKE + "jest.spyOn(Queue.prototype, 'drain'); new Queue().close();",
        "const Status = Object.freeze({ ACTIVE: 1 }); console.log(Status.ACTIV);",
        TAKE + "Object.create(Queue.prototype); new Queue().close();",
        "const Queue = require('./whole'); Queue.make();",
        "import queue from './single.js'; queue.drainAll();",
        "import { Queue } from './index.js'; Queue.make();",
        "const { Users } = require('./users'); Users.findAll();",
        "const E = require('events'); class A extends E { a() { this.emit('a'); this.b(); } }",
    ],
)
def test_a_member_that_is_not_there_is_reported(text):
    assert lines_found(INVENTED, "a.js", text, MODULES) == [1]


@pytest.mark.parametrize(
    "text",
    [
        TAKE + "Queue.get().jobs.push(Queue.name, new Queue().hasOwnProperty('a'));",
        TAKE + "Queue.open().then(console.log);",
        TAKE + "const q = new Queue(); if (q.close) q.close(); q.stop?.();",
        TAKE + "let q = new Queue(); q = process.q; q.close();",
        TAKE + "const q = new Queue(); Object.assign(q, process.q); q.close();",
        TAKE + "Queue.prototype.close = () => {}; new Queue().close();",
        "import Base from 'base'; class A extends Base { a() { this.b(); } }",
        "class A { constructor(o) { Object.assign(this, o); } a() { this.b(); } }",
        "class A { constructor(o) { for (const k in o) this[k] = o[k]; this.b(); } }",
        "class A { constructor() { return new Proxy(this, {}); } } new A().b();",
        "class A { a() { [].map(function () { this.b(); }); } }",
        "class A { a() { this.b(); } } class B extends A { b() {} }",
        "const mixin = { a() { this.b(); } }; const all = { ...mixin }; all.c();",
    ],
)
def test_a_member_that_may_be_there_is_left_alone(text):
    assert lines_found(INVENTED, "a.js", text, MODULES) == []


@pytest.mark.parametrize(
    "other",
    [
        "import Task from './a.js';\nclass Mail extends Task {\n  run() {}\n}\n",
        "class Host {\n  run() {}\n  begin = job.start.bind(this);\n}\n",
        "export const plug = (job) => { job.run = () => {}; };\n",
        "import { Job } from './a.js';\nObject.assign(Job.prototype, require('steps'));\n",
    ],
)
def test_another_file_may_supply_a_member(other):
    text = "export class Job { id = 1; start() { this.run(); } }\n"
    assert lines_found(INVENTED, "a.js", text, {"b.js": other}) == []
    assert lines_found(INVENTED, "a.js", text, {"b.js": "class B { run() {} }\n"}) == [1]


def test_typescript_is_left_to_its_compiler():
    assert lines_found(INVENTED, "a.ts", "class A { a() { this.b(); } }\n") == []


def test_the_nearest_real_member_is_named():
    report = report_on([INVENTED], {"a.js": TAKE + "Queue.get().drainAll();"}, MODULES)
    assert messages(report) == ["`Queue` has no `drainAll`. The nearest real name is `drain`."]


@pytest.mark.parametrize(
    ("old", "new", "use", "line"),
    [("drain()", "flush()", "drain()", 9), ("this.jobs", "this.tasks", "jobs", 8)],
)
def test_a_renamed_member_is_reported_at_its_edit(old, new, use, line):
    base = MODULES | {"a.js": f"{TAKE}\nconsole.log(Queue.get().{use});\n"}
    head = {"queue.js": base["queue.js"].replace(old, new)}
    report = report_on([INVENTED, REMOVED], head, base)
    assert places(report, "removed-member") == places(report) == [f"queue.js:{line}"]
    assert "`a.js:2`" in messages(report)[0]


def test_an_old_fault_is_not_blamed_on_an_edit():
    base = MODULES | {"a.js": TAKE + "Queue.make(1);\n"}
    assert places(report_on([INVENTED], {"a.js": TAKE + "Queue.make(2);\n"}, base)) == []


@pytest.mark.parametrize(
    "use",
    [
        "if (queue.isEmpty()) f();",
        "f(queue && !queue.isEmpty());",
        "f(queue.isEmpty() === true);",
        "Queue.open().drain();",
        "const { jobs } = Queue.open();",
        "const opened = Queue.open(); f(opened.jobs);",
    ],
)
def test_a_promise_that_is_taken_for_its_value_is_reported(use):
    assert lines_found(CALLS, "a.js", f"{TAKE}const queue = new Queue();\n{use}", MODULES) == [2]


@pytest.mark.parametrize(
    "use",
    [
        "Queue.open();",
        "f(Queue.open(), await Queue.open(), Queue.open().catch(f));",
        "f(cached || Queue.open(), ready ? Queue.open() : null, ready && Queue.open());",
        "const opened = Queue.open(); if (opened) await opened;",
        "if (Queue.get()) f();",
        "if (other.isEmpty()) f();",
    ],
)
def test_a_promise_that_is_treated_as_one_is_left_alone(use):
    assert lines_found(CALLS, "a.js", TAKE + use, MODULES) == []


def test_a_function_that_becomes_async_breaks_its_callers():
    base = {
        "auth.js": "export function mayEdit() {}\n",
        "a.js": "import { mayEdit } from './auth.js';\nif (mayEdit()) save();\n",
    }
    report = report_on([CALLS], {"auth.js": "export async function mayEdit() {}\n"}, base)
    assert places(report) == ["auth.js:1"]
    assert "`a.js:2`" in messages(report)[0]


def test_a_new_async_method_is_known_by_a_name_that_nothing_else_has():
    use = "const row = await require('orm').find(); if (row.isActive()) f();\n"
    head = {"m.js": "class M {\n  async isActive() {}\n}\n", "a.js": use}
    assert places(report_on([CALLS], head)) == ["a.js:1"]
    assert places(report_on([CALLS], head, {"n.js": "class N {\n  isActive() {\n  }\n}\n"})) == []
