import gc

import pytest

pytest.register_assert_rewrite("proofs.crash.recovery")


def pytest_configure(config):
    config.addinivalue_line("markers", "exhaustive: every crash point, and whole decades; takes minutes")


@pytest.fixture
def scene(tmp_path, monkeypatch):
    from proofs.crash.scene import Scene

    gc.freeze()  # so that collecting after each death costs little
    yield Scene(tmp_path, monkeypatch)
    gc.unfreeze()
