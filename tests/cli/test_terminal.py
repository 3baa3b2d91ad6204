import re

from freezegun import freeze_time

from ghost_es.cli.memories import print_memory
from ghost_es.cli.output import TerminalReporter
from ghost_es.core.marks import BANNER, MARK, body_of
from ghost_es.provenance.marking import render

LEAD = f"Takeaway: It held {'again and ' * 20}again. So it stays."
TABLE = "| Measured on Linux | Line |\n|---|---|\n| `files=20000 lookup_us=14` | E3 |"
MEMORY = render("One file each", {}, LEAD, {"Kill verdict": f"The `reader` was [bold]fast.\n\n{TABLE}"})


def test_a_terminal_gets_flowing_paragraphs_with_the_mark_on_every_line(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "60")

    print_memory(MEMORY)

    first, *lines, last = filter(None, re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out).splitlines())
    assert first == last == BANNER
    assert all(line.startswith(MARK) and len(line) <= 60 for line in lines)
    assert " ".join(line.removeprefix(MARK).strip() for line in lines) == (
        f"One file each {LEAD} Kill verdict The reader was [bold]fast. Measured on Linux E3   files=20000 lookup_us=14"
    )


def test_a_pipe_gets_the_memory_as_it_is(capsys):
    print_memory(MEMORY)

    assert capsys.readouterr().out == f"{body_of(MEMORY)}\n"


def test_piped_progress_is_one_line(capsys):
    with freeze_time() as time, TerminalReporter().bar("Reading documents") as advance:
        for done in range(100):
            time.tick()
            advance(done, 100)

    assert capsys.readouterr().err == "Reading documents\n"
