from tests.support import asked

HOOK = "import hmac\n\n\ndef receive(body, sent):\n{}    return handle(body)\n".format
CHECK = "    if not hmac.compare_digest(sign(body), sent):\n        raise Forged\n"


def test_a_signature_check_that_is_removed():
    base = {"hook.py": HOOK(CHECK)}
    assert "removed-verification" in asked({"hook.py": HOOK("")}, base)
    assert "removed-verification" not in asked({"hook.py": HOOK("    verify(body, sent)\n")}, base)
    assert "removed-verification" not in asked({"hook.py": "LIMIT = 1\n"}, base)


def test_hashes_that_are_no_longer_required():
    step = "FROM python\nRUN pip install {}-r requirements.txt\n".format
    assert asked({"Dockerfile": step("")}, {"Dockerfile": step("--require-hashes ")}) == [
        "removed-verification"
    ]
