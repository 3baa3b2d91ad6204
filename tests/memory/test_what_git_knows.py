from repositories import commit, git

from ghost_es.memory.layers import notes
from ghost_es.storage.home import Home
from ghost_es.storage.workspace import Workspace


def test_a_note_that_git_ignores_is_recalled_only_if_a_layer_names_it(tmp_path):
    git(tmp_path, "init")
    (tmp_path / ".git/info/exclude").write_text("private*")
    config = '[layers]\n"notes" = "human"\n"more/*.md" = "human"\n"private" = "human"\n"private.md" = "human"'
    read = ["notes/a.md", "more/b.md", "private/c.md", "private.md"]
    files = dict.fromkeys([*read, "notes/private.md", "more/private.md"], "A note.")
    commit(tmp_path, "Start", files | {"ghost.toml": config})

    assert list(notes(Workspace(Home(tmp_path)))) == [str(tmp_path / name) for name in read]


def test_a_decision_older_than_a_shallow_clone_is_not_called_new(shop, tmp_path):
    (team := tmp_path / "team").mkdir()
    git(team, "init")
    commit(team, "Decide", {"queue.md": "## Rejected ideas\n- **Flat files**: too slow.\n"})
    commit(team, "Later")
    git(shop.home, "clone", "--depth=1", team.as_uri(), "docs/team")

    listed = shop.json("rejections")["rejections"]

    assert [each["age"] for each in listed if each["title"] == "Flat files"] == ["of unknown age"]
