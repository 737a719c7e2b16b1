"""One small program in every language that has full structure.

Each has a method `save` of `Store` with a comment, a call of `send`, a conditional and a return.
"""

PROGRAMS = {
    "a.py": """\
class Store:
    @cached
    def save(self, a):
        # Note.
        b.send(a, "text")
        if a:
            stop()
        return a
""",
    "a.js": """\
class Store {
  @cached
  save(a) {
    // Note.
    b.send(a, "text");
    if (a) { stop(); }
    return a;
  }
}
""",
    "a.go": """\
package a

func (s *Store[T]) save(a int) int {
\t// Note.
\tb.send(a, `text`)
\tif a { stop() }
\treturn a
}
""",
    "a.rs": """\
impl<T> Save for Store<T> {
    #[cached]
    /// Saves.
    fn save(a: i32) -> i32 {
        // Note.
        b.send::<T>(a, r"text")?;
        if a { stop(); }
        return a;
    }
}
""",
    "A.java": """\
class Store {
  abstract void load();
  @cached
  int save(int a) {
    // Note.
    b.send(a, "text");
    if (a) { stop(); }
    return a;
  }
}
""",
    "A.kt": """\
class Store {
  @cached
  fun save(a: Int): Int {
    // Note.
    b.send(a, "text")
    if (a) { stop() }
    return a
  }
}
""",
    "A.cs": """\
class Store {
  [cached]
  int save(int a) {
    // Note.
    b.send<int>(a, @"text");
    if (a) { stop(); }
    return a;
  }
}
""",
    "a.c": """\
static int **save(int a) {
  // Note.
  b->send(a, "text");
  if (a) { stop(); }
  return a;
}
""",
    "a.cpp": """\
[[cached]] int &Store::save(int a) const {
  // Note.
  b.send(a, R"(text)");
  if (a) { stop(); }
  return a;
}
""",
    "a.rb": """\
class Store
  def save(a)
    # Note.
    b.send a, "text"
    if a then stop end
    return a
  end
end
""",
    "a.php": """\
<?php
class Store {
  #[cached]
  function save($a) {
    // Note.
    $b->send($a, 'text');
    if ($a) { stop(); }
    return $a;
  }
}
""",
    "A.swift": """\
extension Store {
  @cached
  func save(a: Int) -> Int {
    // Note.
    try b.send(a, "text")
    if a { stop() }
    return a
  }
}
""",
    "A.scala": """\
object Store {
  @cached
  def save[T](a: Int): Int = {
    // Note.
    b.send(a, "text")
    if (a) { stop() }
    return a
  }
}
""",
    "a.sh": """\
save() {
  # Note.
  send "$a" 'text'
  if a; then stop; fi
  return 1
}
""",
    "a.lua": """\
function Store:save(a)
  -- Note.
  b:send(a, [[text]])
  if a then stop() end
  return a
end
""",
}
PROGRAMS |= {"a.ts": PROGRAMS["a.js"], "a.tsx": PROGRAMS["a.js"]}
PROGRAMS |= dict.fromkeys(
    ("A.vue", "A.svelte", "A.astro"), f"<p>Don't</p>\n<script>\n{PROGRAMS['a.js']}</script>\n"
)

_FRAMES = {
    "py": "def run(a):\n{}\n",
    "go": "package a\nfunc run(a int) int {{\n{}\n}}\n",
    "rs": "fn run(a: i32) -> i32 {{\n{}\n}}\n",
    "java": "class A {{\nint run(int a) {{\n{}\n}}\n}}\n",
    "kt": "fun run(a: Int): Int {{\n{}\n}}\n",
    "c": "int run(int a) {{\n{}\n}}\n",
    "rb": "def run(a)\n{}\nend\n",
    "php": "<?php\nfunction run($a) {{\n{}\n}}\n",
    "swift": "func run(a: Int) -> Int {{\n{}\n}}\n",
    "scala": "def run(a: Int): Int = {{\n{}\n}}\n",
    "sh": "run() {{\n{}\n}}\n",
    "lua": "function run(a)\n{}\nend\n",
    "js": "function run(a) {{\n{}\n}}\n",
    "vue": "<template><p/></template>\n<script>\nfunction run(a) {{\n{}\n}}\n</script>\n",
}
_FRAMES |= {"cs": _FRAMES["java"], "cpp": _FRAMES["c"], "svelte": _FRAMES["vue"]}
_FRAMES |= {"ts": _FRAMES["js"], "tsx": _FRAMES["js"]}
MARK = "»"


def in_function(extension, body):
    """A file with `body` in a function, and the lines that were marked in it."""
    text = _FRAMES[extension].format("\n".join(f"    {line}" for line in body.split("\n")))
    marked = [number for number, line in enumerate(text.split("\n"), 1) if MARK in line]
    return text.replace(MARK, ""), marked
