"""A memory as someone reads it a year later."""

import re
from itertools import islice, product
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from pipeline.test_document import ACCOUNT, BACKGROUND, TRUE_QUOTE
from workshop import SECTIONS, digest, draft

from ghost_es.core.marks import BANNER, is_marked, without_marks
from ghost_es.provenance.marking import render

SERIES = """cat > run.sh <<'END'
[ -e ran ] && slow=3 || slow=1; touch ran
echo '# assumes: the disk is local'; echo '# assumes: every event is 200 bytes.'
for n in $(seq 1 20); do echo files=$((n * 1000)) lookup_us=$((14 * slow)) listing_us=$((n * 15500 + slow)); done
[ 14 -lt 100 ] && echo verdict=refuted || echo verdict=confirmed
END"""
CITING = draft(
    what_surprised="Opening one file by name stayed at 14 us as the folder filled. [E3] Listing grew [E4-E5]."
)


def plain(result):
    return " ".join(without_marks(Path(result["memory"]).read_text().split("---\n")[2]).split())


def test_it_opens_with_its_takeaway_its_verdict_and_a_sentence_on_each_part_of_the_story(shop):
    (shop.home / "docs/alpha.txt").write_text(digest("alpha") + BACKGROUND)
    shop.distiller(f"## Takeaway\nA lookup by name never lists the folder, and so stays fast.\n\n{draft()}")
    shop.expander(f"cat <<'END'\n{ACCOUNT.format(reason=TRUE_QUOTE)}\nEND")

    assert plain(shop.json("run")).startswith(
        "# One file per event, for lookups by ID Takeaway: A lookup by name never lists the folder, and so stays fast. "
        "This design was rejected, then built only as an experiment, and the rejection did not hold. "
        "The problem: The audit service had to return any event by its ID. "
        "The design: Each event would get a file of its own. The reason given: The team expected lookups to slow down "
        "in a large directory. Chosen instead: They kept the events in one SQLite table."
    )


def test_intakes_words_are_never_cut_in_mid_sentence(shop):
    sentence = "Each event goes to a file of its own, named after its ID and kept in one folder for ever;"
    shop.idea("alpha", sketch=f"{sentence[:-1]}. " * 9)

    design = re.search("The design: (.*) The reason given", plain(shop.json("run")))[1]

    assert design == " ".join([f"{sentence[:-1]}."] * 4)


def test_it_shows_the_cited_lines_the_second_run_where_it_differs_and_every_assumption(shop):
    shop.seat(SERIES)
    shop.distiller(CITING)

    memory = plain(shop.json("run"))

    assert re.findall(r"`files=(\d+)", memory) == ["1000", "2000", "3000"]
    assert "`files=1000 lookup_us=14 listing_us=15501` (second run: `lookup_us=42`)" in memory
    assert "assumes: - the disk is local. - every event is 200 bytes. | Measured" in memory
    assert "has 17 more lines" in memory


def test_a_long_draft_that_cites_everything_makes_a_short_memory(shop):
    words = iter(map("".join, product("bdfgklmnprst", "aeiou", "lmnrs", "aeiou")))
    rambling = [" ".join(f"The {' '.join(islice(words, 12))}." for _ in range(12)) for _ in range(2)]
    shop.seat(SERIES)
    shop.distiller(
        draft(kill_verdict=f"{SECTIONS['Kill verdict']} [E3-E14]", open_questions=rambling[0], transfers_to=rambling[1])
    )

    memory = plain(shop.json("run"))

    assert len(memory.split()) <= 500 and 0 < memory.count("| `files=") <= 8


WORDS = st.sampled_from(
    ["cache", "etc.", "e.g.", "It.", "`a. B c`", f"`{'n=1 ' * 40}z`", f"`{'x' * 150}`", "(`f(x)`),"]
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(WORDS, min_size=1, max_size=50))
def test_no_line_splits_a_code_span_loses_a_word_or_loses_its_mark(words):
    body = render("Title", {}, "", {"Section": " ".join(words)}).partition("Section\n")[2]

    lines = [line for line in body.splitlines() if line and line != BANNER]
    assert all(is_marked(line) and len(line) <= 120 and line.count("`") % 2 == 0 for line in lines)
    assert re.sub(r"[\s`]", "", without_marks(body)) == re.sub(r"[\s`]", "", "".join(words))
