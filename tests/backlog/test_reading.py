"""ghost-es read, with a scripted reader."""

import io

import pytest
from adapters.test_real_apis import provider
from scripted_api import scripted_api
from workshop import digest

GERMAN = """# Suche

Wir brauchen eine Volltextsuche für die Bestellungen.

Ein eigener Suchserver wurde erwogen. Niemand im Team kann ihn betreiben.

Wir nehmen die Suche der Datenbank.
"""
DIGEST = """Here it is:
```yaml
schema: brainstorm-digest/1
problem: Volltextsuche
approaches:
  - title: Suche der Datenbank
    verdict: chosen
  - title: Eigener Suchserver
    verdict: kill
    sketch: Die Bestellungen in einem getrennten Dienst indizieren.
    refutations: [Niemand im Team kann ihn betreiben.]
```
"""


@pytest.fixture
def document(shop):
    (shop.home / "docs/suche.md").write_text(GERMAN)
    return shop.home / "docs/suche.md"


def answering(shop, answer):
    (shop.tools / "digest").write_text(answer)
    shop.expander(f'[ "$GHOST_STAGE" = read ] && cat {shop.tools}/digest || echo "Experiment: search."')


def test_a_digest_stands_in_for_its_document_and_outlives_an_edit(shop, document):
    assert "ghost-es read" in shop.cli("scan", document).out
    answering(shop, DIGEST)
    (read,) = shop.json("read", document)["read"]

    (idea,) = shop.json("scan", document)["ideas"]
    assert (idea["title"], idea["source"], idea["line"]) == ("Eigener Suchserver", str(document), 5)
    assert (shop.json("read", document)["read_before"], len(shop.prompts("expand"))) == (1, 1)
    corrected = shop.home / read["digest"]
    corrected.write_text(corrected.read_text().replace("Eigener Suchserver", "Suchdienst"))
    assert "Suchdienst" in shop.queue()
    document.write_text(f"{GERMAN}\nNachtrag.\n")
    ran = shop.cli("queue")
    assert ("suche.md has changed since it was read" in ran.err, "Suchdienst" in ran.out) == (True, True)
    document.write_text(GERMAN.replace("betreiben", "betrieben"))
    assert "Suchdienst" in shop.queue()
    document.write_text(GERMAN.replace("Niemand im Team kann ihn betreiben.", "Wir nehmen ihn doch."))
    ran = shop.cli("queue")
    assert ('no longer seems to reject "Suchdienst"' in ran.err, "Suchdienst" in ran.out) == (True, False)


def test_a_digest_whose_document_was_renamed_and_edited_is_named_until_it_is_given_the_new_path(shop, document):
    answering(shop, DIGEST)
    path = shop.home / shop.json("read", document)["read"][0]["digest"]
    renamed = document.rename(document.with_name("volltext.md"))
    ran = shop.cli("queue")
    assert (path.name in ran.err, "Eigener Suchserver" in ran.out) == (False, True)
    assert shop.json("scan", shop.home / "docs/alpha.txt")["skipped"] == []  # which does not see the renamed one

    renamed.write_text(f"{GERMAN}\nNachtrag.\n")
    ran = shop.cli("queue")
    assert (path.name in ran.err, "Eigener Suchserver" in ran.out) == (True, False)

    path.write_text(path.read_text().replace("docs/suche.md", "docs/volltext.md"))
    ran = shop.cli("queue")
    assert (path.name in ran.err, "Eigener Suchserver" in ran.out) == (False, True)


def test_a_rejection_that_the_reader_leaves_out_is_kept_under_its_key(shop):
    key = shop.key("alpha")
    answering(shop, "approaches: []")

    assert 'Kept "alpha"' in shop.cli("read", shop.home / "docs").err
    assert shop.key("alpha") == key


def test_a_rejection_that_the_reader_calls_the_winner_is_named_as_it_leaves(shop):
    answering(shop, "approaches: [{title: alpha, verdict: chosen}]")

    assert 'No longer rejected, by its reading: "alpha"' in shop.cli("read", shop.home / "docs").out
    assert shop.queue() == []


def test_a_digest_that_a_person_has_broken_is_named_and_withdraws_nothing(shop, document):
    answering(shop, DIGEST)
    path = shop.home / shop.json("read", document)["read"][0]["digest"]
    path.write_text("Nothing.")

    ran = shop.cli("queue")

    assert (path.name in ran.err, "Eigener Suchserver" in ran.out) == (True, True)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Niemand im Team", "Keiner bei uns", "not in the document"),
        ("title: Eigener Suchserver", "title: Suche der Datenbank", "what the team chose"),
        ("verdict: kill", "verdict: [kill", "not the YAML"),
    ],
)
def test_a_bad_answer_changes_nothing_and_is_reported_by_name(shop, document, old, new, cause):
    answering(shop, DIGEST.replace(old, new))

    (failed,) = shop.json("read", document, code=1)["failed"]

    assert (failed["source"], cause in failed["reason"]) == (str(document), True)
    assert (shop.queue(), list(shop.home.glob("digests/*"))) == (["alpha"], [])


@pytest.mark.parametrize("title", ["One SQLite table", "A database"])
def test_the_winner_that_the_rules_found_is_not_taken_for_a_loser(shop, title):
    answering(shop, f"approaches:\n- {{title: {title}, verdict: kill, quote: One SQLite table. Keep the events}}")

    assert "what the team chose" in shop.cli("read", shop.home / "docs").out


def test_an_idea_that_the_rules_had_found_keeps_its_history(shop):
    key = shop.json("run")["key"]
    answering(
        shop, "approaches:\n- {title: Files, verdict: kill, sketch: Other words., refutations: [Lookups get slow]}"
    )
    shop.json("read", shop.home / "docs")

    (idea,) = shop.json("queue", "--state", "emitted")["ideas"]
    assert (idea["key"], idea["title"], idea["date"], shop.queue()) == (key, "Files", "2024-01-01", [])


def test_a_paid_reader_shows_its_cost_asks_first_and_counts_against_the_month(shop, document, monkeypatch):
    with scripted_api({"text": DIGEST}) as api:
        shop.configure(tables=f"[read]\n{provider(shop, 'anthropic', api.url)}")
        for answer, code in (("", 2), ("n\n", 1)):
            monkeypatch.setattr("sys.stdin", io.StringIO(answer))
            ran = shop.cli("read", document)
            assert (ran.code, "should cost about $0.03" in ran.err, api.requests) == (code, True, [])
        shop.json("read", document, "--yes")

    assert shop.json("status")["spend"]["month_usd"] == float(api.bill_micros) / 1e6


def test_documents_with_like_names_never_share_a_key_and_the_first_keeps_its_own(shop):
    (shop.home / "docs/z_store.txt").write_text(digest("files"))
    shop.json("pin", key := shop.key("files"))
    (shop.home / "docs/z-store.txt").write_text(digest("files").replace("Lookups get slow", "Backups take long"))

    ideas = [(i["source"], i["key"] == key, i["pinned"]) for i in shop.json("queue", "files")["ideas"]]
    assert ideas == [("docs/z_store.txt", True, True), ("docs/z-store.txt", False, False)]
    (shop.home / "docs/z_store.txt").unlink()
    assert [(i["key"] == key, i["pinned"]) for i in shop.json("queue", "files")["ideas"]] == [(False, False)]
