from detectors.facts import Facts

BROKEN = "import a, b, c\n\n\ndef run():\n    a.go()\n    b.go(1 $ 2,\n         c)\n    return d\n"


def test_a_region_holds_the_words_of_its_statement():
    file = Facts("a.py", BROKEN)
    assert [region.span.line for region in file.broken] == [6]
    assert [name for name in "abcd" if file.could_hide(name)] == ["b", "c"]


def test_a_region_says_what_it_kept_from_being_checked():
    gap = Facts("a.py", BROKEN).could_hide("b").gap("a.py", "whether `b` is used")
    assert gap.reason == "whether `b` is used is not known: line 6 could not be parsed"


def test_a_block_that_closed_too_early_reaches_to_the_end():
    file = Facts("a.js", "const a = 1;\nfunction run() {\n  if (b) {\n}\nc();")
    assert [name for name in "abc" if file.could_hide(name)] == ["b", "c"]


def test_sound_code_and_plain_text_have_none():
    assert Facts("a.py", "a = 1\n").broken == Facts("a.txt", "a = (\n").broken == ()
