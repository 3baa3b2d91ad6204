"""Which files a scan reads."""

import pytest
from repositories import commit, git
from scanning import scan

from ghost_es.core.errors import Fault, UsageError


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


def test_gitignore_is_respected_unless_the_entry_is_what_it_ignores(rejecting, write, sources, tmp_path):
    git(tmp_path, "init")
    write(".gitignore", "build/\n*.tmp.md\n!\n")
    write("docs/.gitignore", "!kept.tmp.md\n")
    for name in ("docs/a.md", "docs/b.tmp.md", "docs/kept.tmp.md", "docs/build/c.md", "docs/build/d.tmp.md"):
        rejecting(name)
    assert sources("docs") == ["docs/a.md", "docs/kept.tmp.md"]
    assert sources("docs/build") == ["docs/build/c.md"]


@pytest.mark.parametrize("rules", [".git/info/exclude", "config/git/ignore", "mine", "docs/new/.gitignore"])
def test_what_git_ignores_by_any_means_is_read_only_by_name(rejecting, write, sources, tmp_path, rules):
    git(tmp_path, "init")
    if rules == "mine":
        git(tmp_path, "config", "core.excludesFile", str(tmp_path / rules))
    write(rules, "private*\n")
    for name in ("docs/new/café.md", "docs/new/private.md", "docs/new/private [1]/a.md"):
        rejecting(name)
    (tmp_path / "docs/link.md").symlink_to("new/private.md")
    (tmp_path / "docs/shortcut").symlink_to("new/private [1]")
    assert sources("docs") == sources("docs/**/*.md") == ["docs/new/café.md"]
    assert sources("docs/new/private.md") == ["docs/new/private.md"]
    assert sources("docs/new/private [1]") == ["docs/new/private [1]/a.md"]


def test_a_nested_repository_has_rules_of_its_own(rejecting, write, sources, tmp_path):
    for name in ("a.md", "inner/b.md", "inner/private.md", "ignored/c.md"):
        rejecting(name)
    for folder in (".", "inner", "ignored"):
        git(tmp_path / folder, "init")
    write(".gitignore", "ignored\n")
    write("inner/.git/info/exclude", "private.md\n")
    assert sources(".") == ["a.md", "inner/b.md"]


def test_a_rule_for_everything_hides_neither_a_named_folder_nor_a_tracked_file(rejecting, write, sources, tmp_path):
    git(tmp_path, "init")
    rejecting("docs/tracked.md")
    commit(tmp_path, "Start")
    write(".gitignore", "*\n")
    for name in ("docs/private.md", "notes/old/a.md"):
        rejecting(name)
    assert sources("docs", "notes") == ["docs/tracked.md", "notes/old/a.md"]


def test_a_copy_without_its_history_keeps_its_gitignore(rejecting, write, sources):
    write("docs/.gitignore", "private.md\n")
    for name in ("docs/a.md", "docs/old/private.md"):
        rejecting(name)
    assert sources(".") == ["docs/a.md"]


def test_nothing_is_read_if_git_cannot_say_what_it_ignores(rejecting, write, sources, tmp_path):
    git(tmp_path, "init")
    write(".git/index", "damaged")
    rejecting("a.md")
    with pytest.raises(Fault, match="git could not say which files it ignores"):
        sources(".")


def test_fiction_is_never_read(rejecting, write, sources, tmp_path):
    write("home/ghost.toml", "")
    fiction = ["home/ghosts/1/spec.md", "home/gates/b.md", "home/retired/c.md", "sink/d.md", "ghost--e.md"]
    for name in (*fiction, "stories/ghosts/real.md"):
        rejecting(name)
    write("f.md", "---\nkey: 1\n---\nSYNTHETIC COUNTERFACTUAL // this build never shipped\n## Rejected ideas\n- X")
    (tmp_path / "shortcut").symlink_to("home/ghosts/1")
    assert sources(".", *fiction, "f.md", "shortcut", never=[tmp_path / "sink"]) == ["stories/ghosts/real.md"]
