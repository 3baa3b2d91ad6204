import os
import shutil
import subprocess

import pytest
from scanning import scan

LOSER = "## Rejected ideas\n- Flat files: too slow.\n"


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-03-25",
        "2024/3/25",
        "25-Mar-2024",
        "March 25th, 2024",
        "25 March 2024",
        "25.03.2024",
        "03/25/2024",
        "2024-03-25T10:00Z",
    ],
)
def test_a_documents_own_date_comes_first(ideas, spelling):
    assert ideas(f"# A\n**Date:** {spelling}\n{LOSER}", "2020-01-02-a.md")[0].date == "2024-03-25"


@pytest.mark.parametrize("stated", ["01/02/2024", "2024-13-45", "YYYY-MM-DD"])
def test_a_date_that_is_ambiguous_or_wrong_gives_way_to_the_name(ideas, stated):
    assert ideas(f"# A\nDate: {stated}\n{LOSER}", "2020-01-02-a/design.md")[0].date == "2020-01-02"


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_first_commit_comes_before_the_mtime(rejecting, tmp_path):
    def git(*arguments):
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        subprocess.run(["git", *identity, *arguments], cwd=tmp_path, check=True, env={"PATH": os.environ["PATH"]})

    git("init", "--quiet")
    for year in (2018, 2019):
        rejecting("café.md", f"Plan of {year}")
        git("add", ".")
        git("commit", "--quiet", "--message=Edit", f"--date={year}-06-07T12:00:00Z")
    os.utime(rejecting("untracked.md"), (0, 1_600_000_000))
    assert [idea.date for idea in scan(["."], base=tmp_path).ideas] == ["2018-06-07", "2020-09-13"]
