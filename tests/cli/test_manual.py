import os
import pty
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from servers import chat
from workshop import EXPERIMENT, digest, draft, review

from ghost_es import __version__
from ghost_es.cli import main
from ghost_es.cli.commands import COMMANDS
from ghost_es.cli.parser import make_parser
from ghost_local.provider import LocalProvider

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SEAT = ["--seat", "command", "--command", "sh ./seat.sh"]


def commands_on(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text().replace("\\\n", ""), re.DOTALL | re.MULTILINE)
    lines = (shlex.split(line, comments=True) for block in blocks for line in block.splitlines())
    return [words[1:] for words in lines if words and words[0].endswith("ghost-es")]


def capable_model(prompt):
    if "tests_the_reason" in prompt:
        return review()
    return draft() if "six sections" in prompt else "different" if "bring one back" in prompt else "Time a lookup."


@pytest.fixture
def newcomer(tmp_path, monkeypatch):
    """In a project with the folders that the manual speaks of, with a scripted model and seat. Gives the answers."""
    for name in ("notes", "project/docs/adr"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "project/docs/adr/events.txt").write_text(digest("One JSON file per event"))
    (tmp_path / "project/strong.toml").write_text('[distil]\nprovider = "local"')
    (tmp_path / "project/seat.sh").write_text(EXPERIMENT)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setattr("ghost_es.adapters.timers.best_timer", lambda: "external")
    monkeypatch.setattr(LocalProvider, "answer", lambda _, ask: draft() if ask.stage == "distil" else "Time a lookup.")
    monkeypatch.setattr(LocalProvider, "prepare", lambda _: None)
    with chat(capable_model) as url:
        yield {"try": SEAT, "init": [*SEAT, "--base-url", f"{url}/v1", "--model", "capable"], "score": ["4"]}


@pytest.mark.parametrize("page", [page for page in PAGES if commands_on(page)], ids=lambda page: page.name)
@pytest.mark.exhaustive
def test_the_commands_on_a_page_run_in_order(page, newcomer, tmp_path, capfd):
    commands = commands_on(page)
    if not any(words[0] == "init" for words in commands):
        commands = [["init", "docs"], ["run"], *commands]
    for words in commands:
        if "--seat" in words:  # tests/real and the seats' own tests drive those
            make_parser().parse_args(words)
            continue
        argv = [word.replace("~", str(tmp_path)) for word in words]
        for placeholder, listed_by in (("RUN", "show"), ("ID", "rejections")):
            if placeholder in words:
                main([listed_by, "--json"])
                argv[words.index(placeholder)] = re.findall(
                    rf'"{placeholder.lower()}": "(.*)"', capfd.readouterr().out
                )[-1]

        assert main(argv + newcomer.get(words[0], [])) == 0, f"{words}: {capfd.readouterr().err}"


def test_the_generated_parts_have_not_drifted():
    for page, content in runpy.run_path(ROOT / "docs/generate.py")["pages"]().items():
        assert page.read_text() == content, "run docs/generate.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings]


def test_version(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])

    assert capsys.readouterr().out == f"ghost-es {__version__}\n"
    assert f'version = "{__version__}"' in (ROOT / "pyproject.toml").read_text()


@pytest.mark.parametrize("no_color", ["", "1"])
@pytest.mark.exhaustive
def test_no_color_leaves_a_terminal_without_colour(shop, no_color):
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm-256color", "NO_COLOR": no_color}
    argv = [sys.executable, "-m", "ghost_es", "--home", shop.home, "run"]
    with subprocess.Popen(argv, stdout=theirs, stderr=theirs, env=env), open(ours, "rb", 0) as terminal:  # noqa: PTH123
        os.close(theirs)
        shown = b""
        with pytest.raises(OSError):  # which is how a terminal ends
            while chunk := terminal.read(4096):
                shown += chunk

    assert b"emitted" in shown
    assert bool(re.search(rb"\x1b\[(\d+;)*[349]\d[;m]", shown)) != bool(no_color)


ASKING = {
    "bash": "source $1; COMP_WORDS=(ghost-es replay --ve); COMP_CWORD=2; _shtab_ghost_es; echo $COMPREPLY",
    "fish": "source $argv[-1]; complete --do-complete 'ghost-es replay --ve'",
    "zsh": "compdef() { : }; source $1; print -l $_shtab_ghost_es_replay_options",
}


@pytest.mark.parametrize("shell", ["bash", *(pytest.param(name, marks=pytest.mark.real) for name in ("fish", "zsh"))])
def test_a_real_shell_completes_a_flag(shop, shell, tmp_path):
    (script := tmp_path / "script").write_text(shop.cli("completion", shell).out)

    ran = subprocess.run([shell, "-c", ASKING[shell], shell, script], capture_output=True, text=True, cwd=tmp_path)

    assert "--verify" in ran.stdout, ran.stderr


def test_help_lists_every_command_once_under_its_task():
    listed = re.findall(r"^    (\w+) ", make_parser().format_help().partition("\ncommands:")[2], re.MULTILINE)

    assert sorted(listed) == sorted(command.name for command in COMMANDS)
    assert listed[0] == "try"
