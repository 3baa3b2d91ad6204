"""connect, which edits settings that belong to the user."""

import json
import tomllib

import pytest
from repositories import git

from ghost_es.cli import main

THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./lint.sh"}]}
SETTINGS = {
    "claude": {
        ".mcp.json": json.dumps({"mcpServers": {"db": {"command": "db"}}}, indent=4) + "\n",
        ".claude/settings.json": json.dumps(
            {"model": "é", "hooks": {"PreToolUse": [THEIRS]}}, indent=2, ensure_ascii=False
        )
        + "\n",
    },
    "codex": {
        ".codex/config.toml": '# Ours.\nmodel = "m"\n\n[mcp_servers.db]\ncommand = "db"\n',
        ".codex/hooks.json": json.dumps({"hooks": {"PreToolUse": [THEIRS]}}, indent=2) + "\n",
    },
}


@pytest.fixture
def project(shop, tmp_path, monkeypatch):
    """A repository with a home in .ghosts, seen from a subfolder."""
    (folder := tmp_path / "project/src/deep").mkdir(parents=True)
    git(folder.parents[1], "init")
    shop.home = shop.home.rename(folder.parents[1] / ".ghosts")
    monkeypatch.chdir(folder)
    return folder.parents[1]


def settings(project, agent):
    return {name: (project / name).read_text() for name in SETTINGS[agent] if (project / name).exists()}


def fill(project, files):
    for name, text in files.items():
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text(text)


@pytest.mark.parametrize("agent", SETTINGS)
def test_it_keeps_what_is_there_changes_nothing_twice_and_takes_itself_out(shop, project, agent):
    fill(project, SETTINGS[agent])
    assert "ghost-es hook" in shop.cli("connect", agent, "--dry-run").out
    assert settings(project, agent) == SETTINGS[agent]

    assert main(["connect", agent]) == 0

    servers, hooks = settings(project, agent).values()
    servers = json.loads(servers)["mcpServers"] if agent == "claude" else tomllib.loads(servers)["mcp_servers"]
    theirs, ours = json.loads(hooks)["hooks"]["PreToolUse"]
    assert (servers["db"], theirs) == ({"command": "db"}, THEIRS)
    assert (servers["ghost-es"]["args"], ours["hooks"][0]["command"]) == (["mcp"], "ghost-es hook")
    assert shop.json("connect", agent)["changed"] == []
    shop.json("connect", agent, "--remove")
    assert settings(project, agent) == SETTINGS[agent]


@pytest.mark.parametrize("agent", SETTINGS)
@pytest.mark.parametrize("text", ['{"hooks": {},}', "[]", '{"hooks": {"PreToolUse": "x"}}'])
def test_settings_that_it_cannot_read_are_refused_before_any_is_written(shop, project, agent, text):
    *_, name = SETTINGS[agent]
    fill(project, {name: text})

    ran = shop.cli("connect", agent)

    assert (ran.code, name in ran.err, settings(project, agent)) == (2, True, {name: text})


def test_a_home_elsewhere_in_the_project_is_named_so_that_any_clone_finds_it_from_any_folder(shop, project):
    shop.home = shop.home.rename(project / "our ghosts")

    to_do = shop.json("connect", "codex")["to_do"]

    arguments = tomllib.loads((project / ".codex/config.toml").read_text())["mcp_servers"]["ghost-es"]["args"]
    assert arguments == ["--home", "our ghosts", "mcp"] and "/hooks" in " ".join(to_do)
    assert main([*arguments[:2], "queue"]) == 0


def test_a_home_above_the_repository_is_not_taken_for_its_own(shop, project, capfd):
    shop.home.rename(project.parent / ".ghosts")

    assert main(["queue"]) == 2 and "ghost-es init" in capfd.readouterr().err


def test_variables_that_the_user_gave_our_codex_server_stay_and_so_does_the_server(shop, project):
    shop.json("connect", "codex")
    with (project / ".codex/config.toml").open("a") as settings:
        settings.write('[mcp_servers.ghost-es.env]\nA = "b"\n')

    assert shop.json("connect", "codex")["changed"] == []


def test_it_says_when_git_would_keep_the_settings_from_colleagues(shop, project):
    (project / ".gitignore").write_text(".claude/\n")

    assert "git ignores .claude/settings.json here" in shop.cli("connect", "claude").out
