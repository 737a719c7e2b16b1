"""Each case is a function's body, with » on the line that should be reported."""

import pytest

from detectors.model import Category
from tests.detectors.languages.samples import in_function
from tests.support import scan_change

CATEGORIES = (Category.EMPTY_ERROR_HANDLERS, Category.EXCESSIVE_TRY_CATCH)
TRY = "try { save(); }\n"
PYTHON = "try:\n    save()\n"

PROMPTS = [
    ("py", PYTHON + "»except Exception:\n    pass  # Something went wrong"),
    ("js", TRY + "»catch { /* an unexpected error occurred */ }"),
    ("py", "import contextlib as cl\n»with cl.suppress(Exception):\n    save()"),
    ("py", "from contextlib import suppress as quiet\n»with quiet(Exception):\n    save()"),
    ("go", "»if err := os.WriteFile(a, b, 0o600); err != nil {\n}"),
    ("py", PYTHON + "»except (KeyError, Exception) as error:\n    ..."),
    ("py", PYTHON + "»except BaseException:  # noqa: BLE001\n    pass"),
    ("py", PYTHON + "»except Exception:\n    # TODO: handle errors\n    pass"),
    ("py", PYTHON + "    # The ledger is append-only.\n»except Exception:\n    pass"),
    ("py", PYTHON + "»except Exception:\n    pass\n# The total is in cents.\ntotal()"),
    ("py", "try:\n    a.close()\n»except:\n    pass"),
    ("py", "try:\n    return load()\n»except Exception:\n    pass\nreturn None"),
    ("py", "»with contextlib.suppress(Exception):\n    save()"),
    *((name, TRY + "»catch (e) {}") for name in ("js", "ts", "tsx", "vue", "svelte")),
    ("js", "await save()\n  ».catch(() => {});"),
    ("js", "»save().catch(function (e) {});"),
    ("js", "»save().catch(() => undefined);"),
    ("go", "err := save()\n»if err != nil {\n} else {\n// Saved, so the cache is stale.\nf()\n}"),
    ("go", "»if saveErr := save(); saveErr != nil {\n_ = saveErr\n}"),
    ("rs", "match save() {\nOk(a) => f(a),\n»Err(_) => (),\n}"),
    ("rs", "»if save().is_err() {}"),
    ("rs", "»if let Err(_e) = save() {}"),
    ("java", TRY + "catch (IOException e) {\n// It was saved before.\n»} catch (Throwable e) {\n}"),
    ("java", TRY + "»catch (IOException | java.lang.RuntimeException e) {}"),
    ("kt", TRY + "»catch (_: Exception) {}"),
    ("cs", TRY + "»catch { }"),
    ("cs", TRY + "»catch (System.Exception e) { }"),
    ("cpp", TRY + "»catch (const std::exception &e) {}"),
    ("cpp", TRY + "»catch (...) {}"),
    ("rb", "save(a)\n»rescue => e"),
    ("rb", "begin\n  save(a)\n»rescue StandardError\nrescue Interrupt\n  stop\nend"),
    ("rb", "»save(a) rescue nil"),
    ("php", TRY + "»catch (\\Exception) {}"),
    ("swift", "do { try save() }\n»catch {}"),
    ("swift", "do { try save() }\n»catch let error as NSError {}"),
    ("scala", "try save()\ncatch {\n»case NonFatal(e) => ()\n}"),
    ("scala", "try save()\ncatch {\n»case _: Throwable =>\n}"),
    ("py", PYTHON + "»except Exception:\n    pass  # ignore errors"),
    ("py", "for b in a:\n    try:\n        save()\n    »except Exception:\n        continue"),
    ("go", "defer func() {\n»if r := recover(); r != nil {\n}\n}()"),
    ("go", "»defer func() { _ = recover() }()"),
    ("js", "»fetch(a).then((b) => show(b)).catch(() => {});"),
    ("js", "try { b = JSON.parse(a); }\n»catch {}"),
]
SIGNALS = [
    ("py", "try:\n    b = load()\n»except Exception:\n    pass  # ignore errors"),
    ("py", "for b in a:\n    try:\n        c = load(b)\n    »except Exception:\n        continue"),
    ("py", "try:\n    import fast\n»except Exception:\n    pass"),
    ("js", "try { a.close(); }\n»catch {}"),
    ("js", "try { return local(); }\n»catch {}\nreturn remote();"),
    ("py", "try:\n    logger.info(a)\n»except Exception:\n    pass"),
    ("kt", TRY + "»catch (e: Exception) { emptyList() }"),
    ("scala", "try save()\ncatch {\n»case _: Exception => None\n}"),
    ("rb", "save(a)\n»rescue => e\nputs e\n[]"),
    ("js", "»pending.catch(() => {});"),
    ("js", "»updateCache(a).catch(() => {});"),
    ("js", "for (b of a) {\ntry { c.push(JSON.parse(b)); }\n»catch {}\n}"),
    ("py", "»with suppress(Exception):\n    out.reconfigure(a)"),
    ("py", "try:\n    b = a.json()\n»except Exception:\n    pass\nraise Failed(b)"),
    ("js", "try { localStorage.setItem('seen', 'true'); }\n»catch {}"),
    ("js", "»dialog.show(a).catch(() => {});"),
    ("js", "»await a.page?.close?.().catch(() => undefined);"),
    ("js", "try { await navigator.clipboard.writeText(a); }\n»catch {}"),
    ("js", "try { await fs.access(a); b = a; }\n»catch {}"),
    ("js", "for (b of a) {\ntry { c = open(b); break; }\n»catch {}\n}"),
    (
        "js",
        "try { return url(a); }\n»catch {}\ntry { return url(b + a); }\n»catch {}\nreturn null;",
    ),
    ("py", "try:\n    telemetry.capture(a)\n»except Exception:\n    pass"),
    ("rb", "look_up(a)\n»rescue StandardError\nnil"),
    ("js", "»const b = await load().catch(() => null);"),
    ("rb", "»b = load(a) rescue nil"),
    ("py", PYTHON + "»except Exception as e:\n    print(e)\n    return None"),
    ("java", TRY + "»catch (Exception e) { e.printStackTrace(); }"),
    ("kt", TRY + "»catch (e: Exception) { return null }"),
    ("php", TRY + "»catch (Exception $e) { echo $e; }"),
    ("py", PYTHON + "»except KeyError:\n    raise"),
    ("cs", TRY + "»catch (Exception e) { throw e; }"),
    ("rb", "save(a)\n»rescue => e\nraise e"),
    ("swift", "do { try save() }\n»catch { throw error }"),
]
ALLOWED = [
    ("py", "from alarms import suppress\nwith suppress(Exception):\n    save()"),
    ("py", "with pytest.raises(Exception):\n    save()"),
    ("py", PYTHON + "except (KeyError, errors.Exception):\n    pass"),
    ("py", PYTHON + "except Exception:  # The peer may be gone.\n    pass"),
    ("py", PYTHON + "except Exception:\n    pass\n    # The peer may be gone."),
    ("py", PYTHON + "# The peer may be gone.\nexcept Exception:\n    pass"),
    ("py", "# Best effort: metrics are optional.\n" + PYTHON + "except Exception:\n    pass"),
    ("py", PYTHON + "finally:\n    try:\n        a.close()\n    except Exception:\n        pass"),
    ("py", "with suppress(KeyError):\n    save()"),
    ("py", PYTHON + "except Exception as e:\n    raise Failed() from e"),
    ("py", PYTHON + "except Exception as e:\n    raise e from None"),
    ("py", PYTHON + "except Exception:\n    log.exception('save')"),
    *((name, TRY + "catch { /* Storage may be off. */ }") for name in ("js", "ts", "tsx", "vue")),
    ("svelte", TRY + "catch (e) { report(e); }"),
    ("js", "// Fire and forget.\nsave().catch(() => {});"),
    ("js", "save().catch(() => {}); // The next sync repeats it."),
    ("js", "save().catch(report);"),
    ("js", "save()\n  // The next sync repeats it.\n  .catch(() => {});"),
    ("go", "if err != nil {\n// The cache is rebuilt on demand.\n}"),
    ("go", "if err != nil {\nreturn err\n}\nif b != nil {\n}"),
    ("rs", "match save() {\nErr(Gone) => {}\nErr(e) if e.is_gone() => {}\nErr(e) => f(e),\n}"),
    ("rs", "match save() {\nOk(a) => f(a),\n// The receiver has left.\nErr(_) => {}\n}"),
    ("rs", "for b in a {\nlet c = match b { Ok(c) => c, Err(_) => continue };\n}"),
    ("py", PYTHON + "except Exception:\n    is_empty = True"),
    ("java", TRY + "catch (Exception e) { markEmpty(); }"),
    ("java", "try { save(); fail(); }\ncatch (Exception e) {}"),
    ("java", TRY + "catch (IOException e) {}"),
    ("kt", TRY + "catch (ignored: Exception) {}"),
    ("cs", TRY + "catch (Exception) when (stop.IsCancellationRequested) { }"),
    ("cpp", TRY + "catch (const std::out_of_range &) {}"),
    ("rb", "begin\n  save(a)\nrescue\n  # The monitor may be down.\nend"),
    ("rb", "save(a)\nrescue Errno::ENOENT"),
    ("php", TRY + "catch (App\\Exception $e) {}"),
    ("swift", "do { try save() }\ncatch is CancellationError {}\ncatch where done {}"),
    ("swift", "do { try save() }\ncatch {\n// The file is optional.\n}"),
    ("scala", "try save()\ncatch {\ncase _: IOException =>\ncase e if gone(e) =>\n}"),
    ("scala", "try save()\ncatch {\ncase _: Throwable =>\n  // The file is optional.\n}"),
    ("scala", "try save()\ncatch {\ncase e: Throwable => log(e)\n}"),
]


def reported(path, text, base=None):
    findings = scan_change({path: text}, base and {path: base}).analysis.findings
    return [(each.line, each.tier) for each in findings if each.category in CATEGORIES]


@pytest.mark.parametrize(
    ("tier", "extension", "body"),
    [
        (tier, *case)
        for tier, cases in (("prompt", PROMPTS), ("signal", SIGNALS), (None, ALLOWED))
        for case in cases
    ],
)
def test_handlers(tier, extension, body):
    text, marked = in_function(extension, body)
    assert reported(f"app.{extension}", text) == [(line, tier) for line in marked]


def test_emptying_an_old_handler_is_reported():
    before = PYTHON + "except Exception:\n    log.exception('save')\n"
    assert reported("a.py", PYTHON + "except Exception:\n    pass\n", before) == [(4, "prompt")]


def test_rewording_an_old_empty_handler_is_not():
    old, new = (f"{TRY}{clause} {{}}\n" for clause in ("catch (e)", "catch"))
    assert reported("a.js", new, old) == []


def test_thousands_of_handlers_in_one_function_are_all_reported(pool):
    handler = "    try:\n        start()\n    except Exception:\n        pass\n"
    report = scan_change({"a.py": "def f():\n" + handler * 2500}, pool=pool)
    assert sum(each.rule == "swallowed-error" for each in report.analysis.findings) == 2500


@pytest.mark.parametrize(
    ("doubt", "body"),
    [
        ("clean-up", "try { a.close(); } catch {}"),
        ("optional", "try { analytics.send(a); } catch {}"),
        ("fallback", "try {\nreturn local(a);\n} catch {}\nreturn remote(a);"),
        ("detail", "step(a);\n" * 3 + "try { b = size(a); } catch {}"),
        ("inline", "const b = await fetch(a).catch(() => null);"),
        ("ignored", "try { b = size(a); } catch { /* ignore */ }"),
    ],
)
def test_a_signal_names_its_doubt(doubt, body):
    findings = scan_change({"app.js": in_function("js", body)[0]}).analysis.findings
    [finding] = [each for each in findings if each.category in CATEGORIES]
    assert finding.doubts == (doubt,)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'def f():\n    """{}"""\n    try: save()\n    except Exception: pass\n'),
        ("a.js", "/** {} */\nfunction f() {{\n  go();\n  try {{ save(); }} catch {{}}\n}}\n"),
    ],
)
@pytest.mark.parametrize(
    ("summary", "doubts"), [("Save it. Never raises.", ("documented",)), ("Save it or fail.", ())]
)
def test_a_function_may_promise_to_let_no_error_out(path, text, summary, doubts):
    findings = scan_change({path: text.format(summary)}).analysis.findings
    assert [each.doubts for each in findings if each.rule == "swallowed-error"] == [doubts]
