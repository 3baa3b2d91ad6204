"""The gates and the ingest, against a store that is two shell commands."""

import json

import pytest
from workshop import review

from ghost_es.storage import home

GREP = 'grep -h "$1" "$GHOST_SINK"/*.md'


def use_store(shop, recall=GREP, ingest="true", more=""):
    (shop.tools / "recall.sh").write_text(recall)
    (shop.tools / "ingest.sh").write_text(ingest)
    commands = "\n".join(f'{name} = ["sh", "{shop.tools}/{name}.sh"]' for name in ("ingest", "recall"))
    shop.configure(tables=f'[recall]\nstore = "command"\n{commands}\n{more}')


@pytest.mark.parametrize("recall", [GREP, f"{GREP} | python3 -c 'import json, sys; print(json.dumps([*sys.stdin]))'"])
def test_a_store_that_keeps_the_marks_passes(shop, recall):
    use_store(shop, recall)

    assert "all marked" in shop.json("gate", "provenance")["report"]["recalled"]
    assert shop.memories() == []


def test_a_store_that_strips_the_marks_stops_everything(shop):
    shop.pass_all_gates()
    shop.idea("beta")
    use_store(shop, f"{GREP} | sed 's/(synthetic) //'")

    assert "describes no build" in shop.json("gate", "provenance", code=3)["error"]
    assert shop.outcome("run") == shop.outcome("tick") == "gated"
    assert shop.cli("timer", "enable").code == 3
    assert "provenance  failed" in shop.cli("gate").out
    assert len(shop.events("RunStarted")) == 1


@pytest.mark.parametrize(
    ("recall", "why"), [("true", "recalled nothing"), ("sleep 60", "no answer in 1s"), ("exit 127", "code 127")]
)
def test_a_store_that_is_empty_hangs_or_is_missing_fails_its_gate(shop, recall, why):
    use_store(shop, recall, more='timeout = "1s"')

    assert why in shop.json("gate", "provenance", code=3)["error"]
    assert shop.memories() == []


def test_a_failed_ingest_shows_in_status_until_a_tick_mends_it(shop):
    use_store(shop, ingest=f"[ ! -e {shop.tools}/down ]")
    shop.json("gate", "provenance")
    (shop.tools / "down").touch()
    shop.pass_all_gates()
    shop.cli("tick")
    assert "ingest failed" in shop.cli("status", "--line").out

    (shop.tools / "down").unlink()
    shop.cli("tick")

    assert "ingest" not in shop.cli("status", "--line").out
    assert [event["type"] for event in shop.events("IngestFailed", "StoreIngested")] == [
        "IngestFailed",
        "StoreIngested",
    ]


def test_a_sink_swapped_for_a_link_after_the_gate_is_refused_and_status_says_so(shop, tmp_path):
    shop.pass_all_gates()
    shop.idea("beta")
    shop.sink.rename(tmp_path / "vault")
    shop.sink.symlink_to(tmp_path / "vault")

    for command in ("run", "tick"):
        assert f"now leads to {tmp_path}/vault" in shop.json(command, code=2)["error"]
    assert "cannot tick" in shop.cli("status", "--line").out
    shop.json("gate", "inspect")
    assert shop.outcome("run") == "emitted"


def test_the_first_gate_reports_the_distiller_and_what_is_stored_as_fact(shop):
    shop.configure(tables='[layers]\n"memory/synthetic" = "synthetic"\n"docs" = "human"')

    report = shop.json("gate", "inspect")["report"]

    assert report["distiller"].endswith(" answers")
    assert report["stored as fact"].startswith("1 document")


def test_a_home_on_a_network_file_system_gets_a_warning(shop, monkeypatch):
    (shop.tools / "mounts").write_text(f"/dev/a / ext4 rw 0 0\nbox:/h {shop.home} nfs4 rw 0 0\n")
    monkeypatch.setattr(home, "MOUNTS", shop.tools / "mounts")

    assert "network file system (nfs4)" in shop.cli("status").out


class TestHooks:
    @pytest.fixture
    def heard(self, shop):
        (shop.tools / "hook.sh").write_text(f"[ ! -e {shop.tools}/down ] && cat >> {shop.tools}/heard")
        (shop.tools / "heard").touch()
        hook = f'["sh", "{shop.tools}/hook.sh"]'
        shop.configure(tables=f"[hooks]\nemitted = {hook}\nattention = {hook}")
        return lambda: [json.loads(line) for line in (shop.tools / "heard").read_text().splitlines()]

    def test_each_cause_is_announced_once(self, shop, heard):
        shop.reviewer(review())
        shop.pass_all_gates()
        shop.idea("beta")
        shop.seat("true")
        for command in ("run", "run", "tick", "tick"):
            shop.cli(command)

        assert [news.get("kind", news["event"]) for news in heard()] == ["emitted", "appeal", "parked"]
        assert heard()[0]["message"].startswith("(synthetic)")

    def test_a_failing_hook_loses_nothing(self, shop, heard):
        (shop.tools / "down").touch()
        shop.pass_all_gates()
        assert "hook failed" in shop.cli("status", "--line").out

        (shop.tools / "down").unlink()
        shop.cli("tick")

        assert heard()[0]["memory"] == str(shop.memories()[0])
        assert "hook" not in shop.cli("status", "--line").out

    def test_a_tick_that_is_refused_calls_for_help(self, shop, heard, tmp_path):
        shop.json("gate", "inspect")
        shop.sink.parent.mkdir(exist_ok=True)
        shop.sink.symlink_to(tmp_path)

        assert [shop.cli("tick").code for _ in range(2)] == [2, 2]
        assert [news["kind"] for news in heard()] == ["error"]
