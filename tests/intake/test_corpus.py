"""Which files a scan reads."""

import pytest

from ghost_es.core.errors import UsageError
from ghost_es.intake import scan


@pytest.fixture
def sources(tmp_path):
    return lambda *entries, **options: [idea.source for idea in scan(entries, base=tmp_path, **options).ideas]


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (["docs"], ["docs/a.md", "docs/old [1]/b.md"]),
        (["docs/*.md"], ["docs/a.md"]),
        (["**/b.md"], ["docs/old [1]/b.md"]),
        (["docs/old [1]"], ["docs/old [1]/b.md"]),
        (["c.md", "docs/a.md", "."], ["c.md", "docs/a.md", "docs/old [1]/b.md"]),
    ],
)
def test_entries_are_files_folders_or_globs(rejecting, sources, entries, expected):
    for name in ("docs/a.md", "docs/old [1]/b.md", "c.md", "docs/code.py"):
        rejecting(name)
    assert sources(*entries) == expected


def test_an_absolute_entry_gives_absolute_sources(rejecting, sources, tmp_path):
    path = rejecting("docs/a.md")
    assert sources(str(tmp_path / "docs")) == [str(path)]


@pytest.mark.parametrize("entry", ["dcos", "dcos/*.md", "*.adoc"])
def test_a_missing_entry_is_an_error_with_a_fix(sources, entry):
    with pytest.raises(UsageError, match="take it out of the corpus"):
        sources(entry)


def test_exclude_takes_gitignore_patterns(rejecting, sources):
    for name in ("docs/a.md", "docs/drafts/b.md", "docs/c.draft.md"):
        rejecting(name)
    assert sources("docs", exclude=["docs/drafts", "*.draft.md"]) == ["docs/a.md"]


def test_gitignore_is_respected_unless_the_entry_is_what_it_ignores(rejecting, write, sources):
    write(".git/HEAD", "")
    write(".gitignore", "build/\n*.tmp.md\n!\n")
    write("docs/.gitignore", "!kept.tmp.md\n")
    for name in ("docs/a.md", "docs/b.tmp.md", "docs/kept.tmp.md", "docs/build/c.md"):
        rejecting(name)
    assert sources("docs") == ["docs/a.md", "docs/kept.tmp.md"]
    assert sources("docs/build") == ["docs/build/c.md"]


def test_fiction_is_never_read(rejecting, write, sources, tmp_path):
    write("home/ghost.toml", "")
    fiction = ["home/ghosts/1/spec.md", "home/gates/b.md", "home/retired/c.md", "sink/d.md", "ghost--e.md"]
    for name in (*fiction, "stories/ghosts/real.md"):
        rejecting(name)
    write("f.md", "---\nkey: 1\n---\nSYNTHETIC COUNTERFACTUAL // this build never shipped\n## Rejected ideas\n- X")
    (tmp_path / "shortcut").symlink_to("home/ghosts/1")
    assert sources(".", *fiction, "f.md", "shortcut", never=[tmp_path / "sink"]) == ["stories/ghosts/real.md"]
