import pytest

from detectors.phrases.notation import Reading, needs
from detectors.phrases.sentences import tokens_of, vocabulary
from tests.support import places, scan_change

PHRASES = [
    ("^ hello $", "Hello!", "Hello there"),
    ("(red | dark blue) car", "A dark blue car", "A blue car"),
    ("^ a [very [old]] car", "A very old car", "A old car"),
    ("car {park | wash} _", "A car stops", "A car park"),
    ("^ one * two", "One a b c two", "One a b c d two"),
    ("yes ~ please", "Yes, please", "Yes please"),
    ("^ <vendor>* tool", "Google's GitHub tool", "Google's own tool"),
    ("i have not", "I haven't", "I have"),
    ("^ ... more", "… more", "More ..."),
]


@pytest.mark.parametrize(("phrase", "fits", "differs"), PHRASES)
def test_each_piece_of_notation(phrase, fits, differs):
    assert Reading(tokens_of(fits)).has(phrase)
    assert not Reading(tokens_of(differs)).has(phrase)


@pytest.mark.parametrize(("phrase", "fits"), [row[:2] for row in PHRASES])
def test_a_match_meets_every_need_of_its_phrase(phrase, fits):
    words = {word.decode() for word in vocabulary(fits)}
    assert all(need & words for need in needs(phrase))


def test_a_document_may_present_code_anywhere_but_in_its_first_sentence():
    line = "Here's the updated README:\n"
    assert places(scan_change({"README.md": f"{line}\n# Tool\n"}), "chat-reply") == ["README.md:1"]
    assert places(scan_change({"README.md": f"# Tool\n\n{line}"}), "chat-reply") == []
