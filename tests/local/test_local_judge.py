"""The local model may dismiss a match, and never confirms one."""

from types import SimpleNamespace

import pytest
from memory.test_rejections import POLLING, PROPOSAL, REASON, RELATED
from small_model import stand_in

from ghost_es.core.config import ModelConfig
from ghost_es.core.errors import Fault
from ghost_es.ports.models import Ask
from ghost_es.storage.home import Home
from ghost_es.wiring import open_home
from ghost_local.provider import LocalProvider


@pytest.mark.parametrize(("letter", "action", "confirmed"), [("A", "warn", [False]), ("B", "allow", [])])
def test_it_is_asked_only_about_a_strong_match_and_confirms_nothing(shop, monkeypatch, letter, action, confirmed):
    asked = []
    stand_in(lambda prompt: asked.append(prompt) or letter, monkeypatch.setattr)
    config = shop.home / "ghost.toml"
    config.write_text(config.read_text().partition("[judge]")[0] + '[judge]\nprovider = "local"')
    shop.json("reject", *POLLING, *REASON)

    assert (shop.json("check", RELATED)["action"], asked) == ("allow", [])
    checked = shop.json("check", PROPOSAL)
    assert (checked["action"], [match["confirmed"] for match in checked["matches"]]) == (action, confirmed)
    assert len(asked) == 1


def test_no_strong_match_is_dismissed_unread(shop, monkeypatch):
    def strong(title):
        rejection = SimpleNamespace(title=title, sketch="", chosen="")
        return SimpleNamespace(is_strong=True, passage="Poll it.", standing=SimpleNamespace(rejection=rejection))

    stand_in(lambda prompt: "A" if "Polling" in prompt else "C", monkeypatch.setattr)
    provider = LocalProvider(open_home(Home(shop.home)), ModelConfig(provider="local"), None)
    candidates = [strong(title) for title in ("Pushing", "Queueing", "Batching", "Polling")]

    with pytest.raises(Fault, match="never confirms"):
        provider.answer(Ask(stage="judge", prompt="", facts={"candidates": candidates}))
