import os
import re
import shutil
import subprocess
import sys
from html import unescape

import pytest
from freezegun import freeze_time
from workshop import EXPERIMENT

from ghost_es.core import events as e
from ghost_es.core.idea import Idea
from ghost_es.core.marks import BANNER, MARK
from ghost_es.provenance.marking import body_sha256, front_matter, render
from ghost_es.storage.home import Home
from ghost_es.wiring import open_home

HOSTILE = '</script><script>window.ran=1</script><img src=x onerror="window.ran=1"> \x1b[31m\u202e{{ 7*7 }}'


def stock(shop, *titles, verdict="confirmed", text="It held.", charges=(), notional=False):
    """An emitted run for each title, straight through the log: quicker than a build, and no intake cleans its text."""
    workspace, runs = open_home(Home(shop.home)), []
    workspace.record_settings()
    shop.sink.mkdir(parents=True, exist_ok=True)
    with workspace.log.transaction():
        for title in titles:
            key = f"{workspace.log.head()[0]:016x}"
            runs.append(run := f"20260101-{key[-8:]}")
            (ghost := workspace.home.ghosts / run).mkdir(parents=True)
            memory, step = render(title, {}, "A test's.", {"What surprised": text}), {"key": key, "run": run}
            paths = (ghost / "memory.md", shop.sink / f"ghost--{run}.md", ghost / "evidence.txt")
            for path, content in zip(paths, (memory, memory, f"n=1\n# {text}\nverdict={verdict}\n"), strict=True):
                path.write_text(content)
            draft, emitted, output = map(workspace.home.file, paths)
            words = {"title": title, "sketch": text, "reasons": (text,), "chosen": text, "source": f"docs/{title}"}
            idea = Idea(key=key, line=1, approach="", problem="", verdict="kill", date="2024-01-01", **words)
            evidence = e.Evidence(file=output, tree_sha256="", verdict=verdict, platform="Linux", level="measured")
            paid = {"reservation": "", "run": run, "stage": "build", "model": "m", "notional": notional}
            workspace.log.append(
                e.IdeaSeen(key=key, idea=idea),
                e.RunStarted(**step, cap_micros=0),
                *(kind(**paid, micros=micros) for micros in charges for kind in (e.CostReserved, e.CostCharged)),
                e.BuildReused(**step),
                e.EvidenceMeasured(**step, evidence=evidence),
                e.MemoryDistilled(
                    **step,
                    title=title,
                    draft=e.Draft(file=draft, body_sha256=body_sha256(memory), makers="", distiller=""),
                ),
                e.MemoryEmitted(**step, memory=emitted, verdict=verdict, level="measured"),
            )
    workspace.log.db.close()
    return runs


def report(shop):
    shop.json("report")
    return (shop.home / "report.html").read_text()


def section(html, name):
    return re.search(rf'<section id="{name}"[^>]*>(.*?)</section>', html, re.DOTALL)[1]


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def test_a_run_is_told_in_order_with_what_needs_a_person_first(shop):
    shop.idea("beta", date="2024-02-01")
    run = shop.json("run")["run"]

    html = report(shop)

    order = ["attention", "bugs", "memories", "verdicts", "spend", "queue", "runs"]
    assert re.findall(r'<section id="(\w+)"', html) == order
    attention, _, memories, verdicts, _, queue, runs = (words(section(html, name)) for name in order)
    assert all(" ".join(need.split()) in attention for need in shop.json("status")["attention"])
    assert f"{MARK} Opening one file by name stayed at 14 us" in memories
    assert "Rejected because Lookups get slow in a big directory." in memories
    assert f"{MARK} files=20000 lookup_us=14 listing_ms=310 {MARK} verdict=refuted" in memories
    assert "Confirmed 0" in verdicts and "Refuted 1" in verdicts
    assert "beta" in queue and "alpha" not in queue
    assert re.findall(r"\d\d:\d\d:\d\d (\w+)", runs) == [ev["type"] for ev in shop.events() if ev["run"] == run]
    assert str(shop.home) not in html


def test_an_empty_home_gets_a_report_and_no_log(shop):
    counts = {"attention": 1, "memories": 0, "runs": 0}

    assert shop.json("report") == {"report": str(shop.home / "report.html"), **counts}
    assert "No memories yet" in report(shop)
    assert not (shop.home / "events.db").exists()


def test_it_appends_nothing_calls_no_model_and_waits_for_no_run(shop):
    shop.json("run")
    shop.idea("unseen")
    before = shop.events(), sorted(shop.tools.iterdir())
    running = open_home(Home(shop.home))

    with running.home.lock(), running.log.transaction():
        report(shop)

    assert (shop.events(), sorted(shop.tools.iterdir())) == before


def test_an_event_appended_meanwhile_reaches_no_section(shop, monkeypatch):
    from ghost_es import report as contents

    stock(shop, "early")
    status_now = contents.status_now
    monkeypatch.setattr(contents, "status_now", lambda workspace: stock(shop, "latecomer") and status_now(workspace))

    assert "latecomer" not in report(shop)


def test_a_memory_whose_marks_were_edited_out_is_marked_again(shop):
    stock(shop, "alpha")
    shop.memories()[0].write_text("# alpha\n\nWe shipped it. It was fast.\n")

    shown = words(section(report(shop), "memories"))

    assert f"{BANNER} {MARK} alpha" in shown
    assert f"It was edited after it was validated. {MARK} We shipped it. {MARK} It was fast. {BANNER}" in shown


def test_a_sentence_that_the_file_wrapped_is_whole_again(shop):
    stock(shop, "alpha", text=(long := f"It held {'again and ' * 30}again."))

    assert f"What surprised {MARK} {long} {BANNER}" in words(report(shop))


def test_other_peoples_text_stays_text(shop):
    stock(shop, HOSTILE, text=HOSTILE)

    html = report(shop)

    assert html.count("<script") == html.count("</script") == 1
    assert not re.search("<img|\x1b|\u202e", html)
    assert '</script><script>window.ran=1</script><img src=x onerror="window.ran=1"> {{ 7*7 }}' in words(html)


def test_deleted_files_are_noted(shop):
    (run,) = stock(shop, "alpha")

    shop.memories()[0].unlink()
    assert f"own copy. {MARK} A test's." in words(report(shop))

    shutil.rmtree(shop.home / "ghosts" / run)
    shown = words(report(shop))
    assert "Restore one from a backup" in shown and "The evidence file is gone" in shown and BANNER in shown


def test_huge_evidence_is_cut_to_its_ends(shop):
    (run,) = stock(shop, "alpha")
    with (shop.home / "ghosts" / run / "evidence.txt").open("wb") as file:
        file.write(b"first=1\n\xff\n")
        file.seek(20_000_000_000)
        file.write(b"\nlast=2\n")

    html = report(shop)

    assert len(html) < 50_000
    assert re.search(r"changed after it was logged.*first=1.*20.0 GB cut.*last=2", words(html))


@pytest.mark.parametrize("planted", ["files", "folder", "pipes"])
def test_what_is_planted_in_a_ghost_is_never_followed(shop, tmp_path, planted):
    (run,) = stock(shop, "alpha")
    ghost, elsewhere = shop.home / "ghosts" / run, tmp_path / "elsewhere"
    shutil.rmtree(ghost)
    shop.memories()[0].unlink()
    elsewhere.mkdir()
    ghost.symlink_to(elsewhere) if planted == "folder" else ghost.mkdir()
    for name in ("evidence.txt", "memory.md"):
        (elsewhere / name).write_text("a private note")
        if planted == "files":
            (ghost / name).symlink_to(elsewhere / name)
        elif planted == "pipes":
            os.mkfifo(ghost / name)

    assert "a private note" not in report(shop)


def test_each_month_is_set_against_the_cap_that_it_had(shop):
    with freeze_time("2025-12-10"):
        stock(shop, "alpha", charges=[1_000_000, 500_000])
    with freeze_time("2026-02-10"):
        shop.configure(budget="month_usd = 2.0")
        stock(shop, "beta", charges=[2_250_000], notional=True)
        shop.json("spend", "correct", "0.25", "--month", "2019-01")
        html = report(shop)

    spend = section(html, "spend")
    assert "$2.25 this month; the monthly cap is $2.00 In all: $4.00" in words(spend)
    assert "2026-02 $2.25 $2.25 $2.00 2025-12 $1.50 $25.00 2019-01 $0.25" in words(spend)
    assert re.findall(r'<rect class="(\w+)"', spend) == ["billed", "notional"]
    assert re.findall(r'<g class="over">\s*<title>([\d-]+)', spend) == ["2026-02"]
    assert "$1.00 so far" in html and "$1.50 so far" in html


def test_a_cap_of_nothing_can_be_shown(shop):
    shop.configure(budget="run_usd = 0\nmonth_usd = 0")

    assert "$0.00 this month; the monthly cap is $0.00" in words(report(shop))


def test_a_long_timeline_loses_its_middle_and_none_of_its_money(shop):
    stock(shop, "alpha", charges=[10_000] * 100)

    assert re.search(r"RunStarted.*65 more events.*\$1.00 so far.*MemoryEmitted", words(report(shop)))


def test_a_parked_run_says_why(shop):
    shop.seat(EXPERIMENT + "rm run.sh")
    assert [shop.outcome("run"), shop.outcome("run")] == ["failed", "parked"]

    html = report(shop)

    assert "ghost-es unpark" in section(html, "attention")
    assert re.search(r"1 failed, 1 parked.*The build left no run.sh", words(section(html, "runs")))


def test_a_lesson_is_marked_and_links_to_its_sources(shop):
    runs, workspace = tuple(stock(shop, "alpha", "beta")), open_home(Home(shop.home))
    source = workspace.log.state.memories[runs[0]]
    made = {"sources": runs, "source_seqs": (), "draft": source.draft, "memory": source.file}
    workspace.log.append(e.LessonConsolidated(run="lesson-1", title="Lesson: both", **made))

    html = report(shop)

    assert f"{BANNER} {MARK} Lesson: both {MARK} It held. Lesson unreviewed" in words(html)
    assert f"Made from {MARK} alpha {MARK} beta" in words(html)
    assert "Confirmed 2" in words(html)


def test_an_earlier_report_is_replaced(shop, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shop.json("report", "--output", "out/ghosts.html")
    stock(shop, "newer")

    assert shop.json("report", "--output", "out/ghosts.html")["memories"] == 1
    assert ["newer" in path.read_text() for path in (tmp_path / "out").iterdir()] == [True]


@pytest.mark.parametrize("name", ["ghost.toml", "docs", "link", "dangling"])
def test_nothing_else_is_overwritten(shop, name):
    before = report(shop), (shop.home / "ghost.toml").read_text()
    (shop.home / "link").symlink_to("report.html")
    (shop.home / "dangling").symlink_to("nowhere")

    ran = shop.cli("report", "--output", shop.home / name)

    assert ran.code == 2 and "is not an earlier report" in ran.err
    assert ((shop.home / "link").read_text(), (shop.home / "ghost.toml").read_text()) == before


@pytest.mark.parametrize("folder", ["memory/synthetic", "notes/deep", "NOTES", "docs/../notes", "shortcut"])
def test_it_is_never_written_where_a_store_reads(shop, folder):
    shop.configure(tables='[layers]\n"memory/synthetic" = "synthetic"\n"notes" = "human"')
    (shop.home / "notes").mkdir()
    (shop.home / "shortcut").symlink_to("notes")

    ran = shop.cli("report", "--output", shop.home / folder / "report.html")

    assert ran.code == 2 and "your store would take it for a memory" in ran.err
    assert not list(shop.home.rglob("*.html"))


def test_a_broken_log_leaves_the_earlier_report(shop):
    stock(shop, "alpha")
    before = report(shop)
    shop.sql("DROP TRIGGER events_never_change; UPDATE events SET at = 1 WHERE seq = 2")

    ran = shop.cli("report")

    assert ran.code == 1 and "Event 2 does not match its hash" in ran.err
    assert (shop.home / "report.html").read_text() == before


@pytest.mark.parametrize("command", ["tick", "status"])
def test_other_commands_do_not_import_it(shop, command):
    argv = [sys.executable, "-X", "importtime", "-m", "ghost_es", "--home", shop.home, command]

    imported = subprocess.run(argv, capture_output=True, text=True).stderr

    assert "apsw" in imported and "jinja2" not in imported and "ghost_es.report" not in imported


def test_each_stage_is_timed_without_the_wait_between_two_ticks(shop):
    step = {"key": shop.key("alpha"), "run": "20260101-00000001"}
    events = {
        "09:00": e.RunStarted(**step, cap_micros=0),
        "09:05": e.BuildReused(**step),
        "09:08": e.RunWaiting(**step, reason="The sandbox is down."),
        "15:05": e.RunResumed(**step, crashed_in=None),
        "15:09": e.BuildFailed(**step, reason="It printed nothing."),
    }
    for time, event in events.items():
        with freeze_time(f"2026-01-01 {time}"):
            open_home(Home(shop.home)).log.append(event)

    assert "12 min $0.00 failed Stage Took Cost expand 5 min rerun 7 min" in words(section(report(shop), "runs"))


def test_a_cost_that_was_never_measured_is_not_called_nothing(shop):
    shop.json("run")

    said = [shop.cli(*command).out for command in (["status"], ["status", "--line"], ["spend"])]

    assert all("not measured" in text and "$0.00" not in text for text in said)
    assert "Not measured this month" in words(report(shop))
    facts = front_matter(shop.memories()[0].read_text())
    assert (facts["cost_usd"], facts["cost_not_measured"]) == (None, ["build", "distil", "expand"])
    assert {"stage": "build"} in shop.json("spend", "--by", "stage")["not_measured"]


def test_a_bug_whose_files_were_changed_shows_none_of_them(shop, team):
    shop.json("run")
    next(shop.home.glob("bugs/*/bug.md")).write_text("# Another\nForged.")

    shown = words(section(report(shop), "bugs"))

    assert "unreviewed open Its files are gone or were changed" in shown and "Forged" not in shown
