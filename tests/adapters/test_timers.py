"""The runners, against stand-ins for crontab, systemctl and launchctl. No real crontab or unit is touched."""

import plistlib
import shlex
import subprocess
from datetime import timedelta

import pytest
from freezegun import freeze_time

from ghost_es.adapters.timers import ExternalTimer
from ghost_es.storage.home import Home
from ghost_es.wiring import Wiring, open_home

CRONTAB = """
if [ "$1" = -l ]; then cat {file} 2>/dev/null || {{ echo no crontab for you >&2; exit 1; }}; exit; fi
cat > {file}; grep -e '-trial$' {file} | cut -d' ' -f6- | sed 's/\\\\%/%/g' | sh
"""
THEIRS = "MAILTO=''\n5 4 * * * backup # ghost-es-like\n"


@pytest.fixture
def schedulers(shop, tmp_path, monkeypatch):
    shop.home = shop.home.rename(tmp_path / 'it\'s "a" 100% $HOME')
    scripts = {
        "crontab": CRONTAB.format(file=shop.tools / "table"),
        "systemctl": f'echo "$@" >> {shop.tools}/calls',
        "systemd-run": """/bin/sh "$(printf %s "$6" | sed 's/\\$\\$/$/g')" """,
        "launchctl": "true",
    }
    (tmp_path / "bin").mkdir()
    for name, script in scripts.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:/usr/bin:/bin")
    monkeypatch.setenv("HOME", str(tmp_path / "user"))


def test_cron_gets_one_line_and_keeps_everybody_elses(shop, schedulers, tmp_path):
    table = shop.tools / "table"
    table.write_text(THEIRS)
    (tmp_path / "other").mkdir()
    (tmp_path / "other/ghost.toml").touch()
    Wiring(open_home(Home(tmp_path / "other"))).timer("cron").enable()
    before = table.read_text()
    shop.configure(tables='[timer]\nrunner = "cron"')

    shop.pass_all_gates()
    enabled, events = table.read_text(), shop.events()
    shop.json("timer", "enable")

    line = enabled.removeprefix(before)
    assert shlex.split(line.replace("\\%", "%"), comments=True)[-3:] == ["--home", str(shop.home), "tick"]
    assert shop.events("GatePassed")[-2]["data"]["report"]["under"] == "cron"
    assert (table.read_text(), shop.events()) == (enabled, events)
    shop.json("timer", "disable")
    assert table.read_text() == before
    assert before.startswith(THEIRS)


def test_a_crontab_that_cannot_be_read_is_not_replaced(shop, schedulers, tmp_path):
    (tmp_path / "bin/crontab").write_text(f'#!/bin/sh\n[ "$1" = -l ] || touch {shop.tools}/written\nexit 1')
    shop.configure(tables='[timer]\nrunner = "cron"')
    shop.json("score", shop.json("run")["run"], 4)

    assert "cannot be read" in shop.json("timer", "enable", code=1)["error"]
    assert not (shop.tools / "written").exists()


def test_systemd_gets_two_units_and_another_runner_takes_them_away(shop, schedulers, tmp_path):
    shop.configure(tables='[timer]\nrunner = "systemd"')
    shop.pass_all_gates()
    service, timer = sorted((tmp_path / "config/systemd/user").iterdir())

    assert """it's \\"a\\" 100%% $$HOME" "tick"\n""" in service.read_text()
    assert f"--user enable --now {timer.name}" in (shop.tools / "calls").read_text()
    shop.configure()
    shop.json("timer", "enable")
    assert not service.exists()


def test_launchds_plist_holds_the_command_as_it_is(shop, schedulers, tmp_path):
    runner = Wiring(open_home(Home(shop.home))).timer("launchd")

    runner.enable()

    (path,) = (tmp_path / "user/Library/LaunchAgents").iterdir()
    assert plistlib.loads(path.read_bytes())["ProgramArguments"][-2:] == [str(shop.home), "tick"]
    runner.disable()
    assert not path.exists()


def test_a_key_that_only_a_shell_knows_is_refused_for_a_timer(shop, schedulers):
    shop.configure(distil='provider = "anthropic"\napi_key_env = "MY_KEY"', tables='[timer]\nrunner = "cron"')

    assert "api_key_file" in shop.json("timer", "enable", code=2)["error"]


def test_the_status_line_shows_a_timer_that_has_stopped(shop):
    with freeze_time("2026-01-01") as time:
        shop.pass_all_gates()
        time.tick(timedelta(hours=5))
        assert "timer stopped" in shop.cli("status", "--line").out
        shop.cli("tick")
        assert "timer" not in shop.cli("status", "--line").out


@pytest.mark.parametrize("proxy", ["http://proxy.invalid:3128", "http://me:hunter2@proxy.invalid:3128"])
@pytest.mark.detached_gate
def test_a_timer_gets_the_proxy_and_its_entry_holds_no_password(shop, monkeypatch, proxy):
    monkeypatch.setenv("HTTPS_PROXY", proxy)
    workspace = open_home(Home(shop.home))
    *variables, python, _, _, _ = ExternalTimer(workspace).unattended("module")
    code = "import os, pathlib, sys, ghost_es.wiring as w; w.open_home(w.Home(pathlib.Path(sys.argv[1])))"
    shown = subprocess.check_output(
        [*variables, python, "-c", f"{code}; print(os.getenv('HTTPS_PROXY'))", shop.home], env={}
    )

    assert (shown.decode().strip(), "hunter2" in " ".join(variables)) == (proxy, False)
