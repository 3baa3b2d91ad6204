import os
import shlex
import subprocess
import sys

import pytest

from ghost_es.storage.home import Home
from ghost_es.wiring import Wiring, open_home

pytestmark = pytest.mark.real
# In namespaces of its own, with every place that cron reads emptied, so it can neither see nor run anybody's jobs.
UNDER_A_PRIVATE_CRON = """
set -e
for place in /var/spool/cron /etc/cron.d /run; do mount -t tmpfs none $place; done
mount --bind /dev/null /etc/crontab
mkdir /var/spool/cron/crontabs
# cron knows a change by this folder's time in whole seconds, so it would miss one made in the second that it starts.
touch --date "1 hour ago" /var/spool/cron/crontabs
cron
{ghost_es} timer enable
for second in $(seq 200); do [ "$(ls {sink} | wc -l)" = 2 ] && break; sleep 1; done
sleep 2
{ghost_es} timer disable
test -z "$(crontab -l)"
"""


@pytest.fixture
def awkward_home(shop, tools, tmp_path):
    shop.home = shop.home.rename(tmp_path / 'it\'s "a" 100% $HOME')
    shop.sink = shop.home / "memory/synthetic"


def test_a_real_cron_fires_the_third_gate_and_then_a_tick_that_emits(shop, awkward_home):
    shop.configure('cadence = "1s"', tables='[timer]\nrunner = "cron"')
    shop.json("score", shop.json("run")["run"], 4)
    shop.idea("beta")
    ghost_es = shlex.join([sys.executable, "-m", "ghost_es", "--home", str(shop.home)])
    script = UNDER_A_PRIVATE_CRON.format(ghost_es=ghost_es, sink=shlex.quote(str(shop.sink)))
    as_root = ["sudo", "--non-interactive", "--preserve-env"] * (os.geteuid() != 0)

    subprocess.run(
        [*as_root, "unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc", "sh", "-c", script],
        check=True,
        timeout=420,
    )

    gate = [event["data"]["report"] for event in shop.events("GatePassed") if event["data"]["gate"] == "executor"][-1]
    assert (gate["under"], gate["exit code"]) == ("cron", "0")
    assert shop.started() == ["alpha", "beta"]
    assert len(shop.memories()) == 2


def test_the_units_pass_systemd_analyze(shop, awkward_home, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    units = Wiring(open_home(Home(shop.home))).timer("systemd").units()
    for path, text in units.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    ran = subprocess.run(["systemd-analyze", "--user", "verify", "--recursive-errors=no", *units], capture_output=True)

    assert (ran.returncode, ran.stderr) == (0, b"")
