from textwrap import dedent

import pytest
from scanning import scan


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())
        return path

    return write


@pytest.fixture
def ideas(write, tmp_path):
    """The ideas in one document."""

    def ideas(content, name="notes.md"):
        write(name, content)
        found = scan([name], base=tmp_path)
        assert found.skipped == []
        return found.ideas

    return ideas


@pytest.fixture
def titles(ideas):
    return lambda content, name="notes.md": [idea.title for idea in ideas(content, name)]


@pytest.fixture
def rejecting(write):
    """Writes a document that rejects one design."""
    return lambda name, title="Flat files": write(name, f"## Rejected ideas\n- **{title}**: too slow.\n")
