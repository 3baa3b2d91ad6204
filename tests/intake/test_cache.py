import os
import subprocess
import sys

import pytest
from scanning import scan

from ghost_es.intake import document, readings


@pytest.fixture
def rescan(rejecting, tmp_path, monkeypatch):
    """Scans again after a first scan, and gives the titles and how many files were parsed."""
    rejecting("docs/a.md", "Tape")
    rejecting("docs/b.md", "Drum")
    scan(["docs"], base=tmp_path, cache=tmp_path / "cache")
    parsed, read = [], document.read
    monkeypatch.setattr(document, "read", lambda source: parsed.append(source) or read(source))
    return lambda: ([idea.title for idea in scan(["docs"], base=tmp_path, cache=tmp_path / "cache").ideas], len(parsed))


def test_unchanged_files_are_not_parsed_again(rescan):
    assert rescan() == (["Tape", "Drum"], 0)


def test_an_edit_is_seen_even_if_size_and_mtime_stay(rescan, rejecting, tmp_path):
    before = (tmp_path / "docs/a.md").stat()
    os.utime(rejecting("docs/a.md", "Disk"), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert rescan() == (["Disk", "Drum"], 1)


@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: data[:-9], lambda data: data.replace(b"Tape", b"Type")])
def test_a_damaged_cache_is_made_again(rescan, tmp_path, damage):
    path = tmp_path / "cache" / readings.CACHE_NAME
    path.write_bytes(damage(path.read_bytes()))
    assert rescan() == (["Tape", "Drum"], 2)


def test_new_rules_read_everything_again(rescan, monkeypatch):
    monkeypatch.setattr(readings, "rules_version", lambda: b"next")
    assert rescan() == (["Tape", "Drum"], 2)


def test_a_cache_that_cannot_be_written_stops_nothing(rejecting, tmp_path):
    in_the_way = rejecting("a.md")
    assert len(scan(["a.md"], base=tmp_path, cache=in_the_way / "cache").ideas) == 1


def test_workers_find_what_one_process_finds(rejecting, tmp_path, monkeypatch):
    for number in range(9):
        rejecting(f"{number}.md")
    alone, progress = scan(["."], base=tmp_path), []
    monkeypatch.setattr(readings, "BYTES_PER_WORKER", 200)
    assert scan(["."], base=tmp_path, on_progress=lambda *step: progress.append(step)) == alone
    assert progress == [(done, 9) for done in range(1, 10)]


def test_workers_never_run_the_callers_script_again(rejecting, write, tmp_path):
    for number in range(4):
        rejecting(f"{number}.md")
    script = """
    from pathlib import Path
    from ghost_es.intake import Digests, list_files, readings, scan_files
    readings.BYTES_PER_WORKER, readings._cores = 1, lambda: 2
    print("started", flush=True)
    files = list_files(["."], base=Path.cwd())
    print(len(scan_files(files, digests=Digests(Path("digests")), on_progress=lambda done, total: None).ideas))
    """
    assert subprocess.check_output([sys.executable, write("mine.py", script)], cwd=tmp_path) == b"started\n4\n"
