import gc

import pytest

pytest.register_assert_rewrite("proofs.crash.recovery")


@pytest.fixture
def scene(tmp_path, monkeypatch):
    from proofs.crash.scene import Scene

    gc.collect()
    gc.freeze()  # so that collecting after each death costs little
    return Scene(tmp_path, monkeypatch)
