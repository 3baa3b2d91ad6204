import pytest
from workshop import Workshop


@pytest.fixture(autouse=True)
def nothing_of_the_users(request, tmp_path, monkeypatch):
    """No test finds the user's home, and only the real-model test finds the model cache or the hub."""
    monkeypatch.delenv("GHOST_HOME", raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    if not request.node.get_closest_marker("real_model"):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.setenv("HF_ENDPOINT", "no-hub://")


@pytest.fixture
def shop(tmp_path, capfd):
    return Workshop(tmp_path / "home", capfd)
