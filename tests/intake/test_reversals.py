"""A design that lost in one document may win in a later one."""

import pytest
from scanning import scan

FIRST = "# 2. Cookies\nStatus: Accepted\n## Alternatives\n- **Redis**: one more server\n- **Files**: slow\n"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("0007.md", "# 7. Use Redis for sessions\nStatus: Accepted", ["Files"]),
        ("0007.md", "# 7. Sessions again\nStatus: Accepted\n## Decision\nWe will switch to Redis.", ["Files"]),
        ("0007.md", "# 7. Use Redis\nStatus: Proposed", ["Redis", "Files"]),
        ("0007.md", "# 7. Remove Redis\nStatus: Accepted", ["Redis", "Files"]),
        ("0001.md", "# 1. Use Redis\nStatus: Accepted", ["Redis", "Files"]),
    ],
)
def test_only_a_later_accepted_document_takes_an_idea_back(write, tmp_path, name, text, expected):
    def titles():
        return [idea.title for idea in scan(["adr"], base=tmp_path, cache=tmp_path / "cache").ideas]

    write("adr/0002.md", FIRST)
    other = write(f"adr/{name}", text)
    assert titles() == titles() == expected
    other.unlink()
    assert titles() == ["Redis", "Files"]
