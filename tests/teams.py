"""A team whose code has a bug, and a seat that finds it."""

import shlex

from repositories import commit, git
from workshop import EXPERIMENT, review

BUGGY, SOUND = "from rates import RATE\ndef total(n):\n    return n - 1\n", "def total(n):\n    return n\n"
TITLE = "total drops the last order"
REPORT = f"# {TITLE}\nExpected: 3.\nGot: 2.\n`shop.py:3`\n"
ASKS = 'python3 -c "import shop; print({!r} if shop.total(3) == 2 else {!r})"'
REPRO = "export PYTHONPATH=$GHOST_SOURCE\n" + ASKS.format("bug=present", "bug=absent")
MEASURES = "export PYTHONPATH=$GHOST_SOURCE\necho files=$((200 * 100)) lookup_us=$((7 * 2)) listing_ms=$((31 * 10))\n"
MEASURES += ASKS.format("verdict=refuted", "verdict=confirmed")


def writes(path, text):
    return f"mkdir -p $(dirname {path}); printf %s\\\\n {shlex.quote(text)} > {path}\n"


def leaves(name="last-order", report=REPORT, script=REPRO):
    return writes(f"bugs/{name}/bug.md", report) + writes(f"bugs/{name}/repro.sh", script)


def found_a_team(shop, folder):
    folder.mkdir()
    git(folder, "init")
    commit(folder, "First", {"shop.py": BUGGY, "rates.py": "RATE = 1\n", "README.md": "A shop."})
    hook = f'[hooks]\nattention = ["sh", "-c", "cat >> {shop.tools}/heard"]'
    shop.configure(build='source = "../team"', tables=hook)
    shop.seat(EXPERIMENT + leaves())
    return folder


def reviews(shop, opinion="real"):
    shop.reviewer(review(), before=f'[ "$GHOST_STAGE" != bug ] || {{ echo {opinion}; exit; }}')
