"""What git knows of a document: when it was first added, and whether it is only a copy."""

import os
import shutil
import subprocess

import pytest
from scanning import scan

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


@pytest.fixture
def git(tmp_path):
    def git(*arguments):
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        subprocess.run(["git", *identity, *arguments], cwd=tmp_path, check=True, env={"PATH": os.environ["PATH"]})

    git("init", "--quiet")
    return git


@pytest.fixture
def commit(git):
    def commit(year):
        git("add", ".")
        git("commit", "--quiet", "--message=Edit", f"--date={year}-06-07T12:00:00Z")

    return commit


def test_age_follows_renames_from_outside_the_corpus(rejecting, write, commit, tmp_path):
    first = rejecting("drafts/a.txt")
    commit(2016)
    second = first.rename(tmp_path / "b.md")
    commit(2018)
    write("docs/c.md", second.read_text() + "\nOk.\n")
    second.unlink()
    commit(2020)
    assert [idea.date for idea in scan(["docs"], base=tmp_path).ideas] == ["2016-06-07"]


def test_a_name_that_is_used_again_does_not_inherit_an_age(rejecting, commit, tmp_path):
    first = rejecting("a.md")
    commit(2016)
    first.rename(tmp_path / "b.md")
    commit(2018)
    rejecting("a.md", "Tape")
    commit(2020)
    assert [idea.date for idea in scan(["."], base=tmp_path).ideas] == ["2020-06-07", "2016-06-07"]


@pytest.mark.parametrize("folder", [".trees/fix", "copy"])
def test_a_nested_worktree_is_read_only_if_it_is_named(rejecting, git, commit, tmp_path, folder):
    rejecting("docs/a.md")
    commit(2016)
    git("worktree", "add", "--quiet", folder)
    rejecting("docs/a.md", "Tape")
    assert [idea.source for idea in scan(["."], base=tmp_path).ideas] == ["docs/a.md"]
    assert [idea.title for idea in scan([folder], base=tmp_path).ideas] == ["Flat files"]


def test_a_submodule_is_read(rejecting, write, tmp_path):
    write("lib/.git", "gitdir: ../.git/modules/lib\n")
    rejecting("lib/a.md")
    assert len(scan(["."], base=tmp_path).ideas) == 1


def test_a_shallow_clone_gives_no_date_that_it_cannot_know(rejecting, git, commit, tmp_path):
    for year in (2016, 2018, 2020):
        rejecting(f"docs/{year}.md")
        commit(year)
    git("clone", "--quiet", "--depth=2", tmp_path.as_uri(), "clone")

    def dates():
        return [idea.date for idea in scan(["clone/docs"], base=tmp_path, cache=tmp_path / "cache").ideas]

    assert dates() == ["", "", "2020-06-07"]
    git("-C", "clone", "fetch", "--quiet", "--unshallow")
    assert dates() == ["2016-06-07", "2018-06-07", "2020-06-07"]
