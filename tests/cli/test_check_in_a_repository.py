"""check with no home, on commits, and in a workflow."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from repositories import commit, git
from scripted_api import scripted_api
from workshop import digest

from ghost_es.cli import main

ROOT = Path(__file__).parents[2]
KAFKA = "Publish each order to a Kafka topic through a broker cluster"
ADR = digest("Kafka topic", sketch=KAFKA)


@pytest.fixture
def team(tmp_path, monkeypatch):
    (team := tmp_path / "team").mkdir()
    git(team, "init", "--quiet")
    commit(team, "Start", {"docs/0001.txt": ADR})
    git(team, "tag", "base")
    monkeypatch.chdir(team)
    return team


@pytest.fixture
def check(team, capfd):
    def check(*arguments, code=0):
        capfd.readouterr()
        assert main(["check", "--docs", "docs", *arguments]) == code
        out, err = capfd.readouterr()
        return json.loads(out) if "--json" in arguments else out + err

    return check


def test_it_needs_no_home_and_writes_nothing_in_the_repository(team, check, tmp_path):
    checked = check(KAFKA, "--json")

    assert (checked["action"], checked["matches"][0]["source"]) == ("warn", "docs/0001.txt:7")
    assert git(team, "status", "--porcelain", "--ignored") == ""
    assert list(tmp_path.rglob("events.db")) == []


def test_a_corpus_that_is_missing_or_empty_is_an_error(team, check):
    (team / "docs/0001.txt").unlink()
    assert "holds no document" in check(KAFKA, code=2)
    (team / "docs").rmdir()
    assert "does not exist" in check(KAFKA, code=2)


def test_each_message_and_the_text_added_to_plans_is_checked(team, check):
    commit(
        team, "Add a plan", {'plans/né "q".md': "# Plan\n\nFix the login page.\n", "logo.md": b"\0\1", "a.py": KAFKA}
    )
    proposing = commit(team, KAFKA)
    commit(team, "Extend the plan", {'plans/né "q".md': f"# Plan\n\nFix the login page.\n\n{KAFKA}.\n"})

    places = [
        (m.get("commit"), m.get("file"), m.get("line")) for m in check("--git", "base..HEAD", "--json")["matches"]
    ]

    assert set(places) == {(proposing, None, None), (None, 'plans/né "q".md', 5)}
    assert "Checked 4 texts: 2 warnings." in check("--git", "base...HEAD")
    assert check("--git", proposing, "--json")["checked"] == 1


def test_the_document_that_records_a_rejection_never_matches_itself(team, check):
    redis = "Keep every session in a Redis cluster with sliding expiry"
    commit(team, redis, {"docs/0002.txt": digest("Redis sessions", sketch=redis).replace("Lookups", "Failovers")})

    assert "Redis sessions" not in str(check("--git", "base..HEAD", "--json")["matches"])
    assert "Redis sessions" in str(check(redis, "--json")["matches"])


def test_an_empty_range_allows_and_a_bad_long_or_shallow_one_is_refused(team, check, tmp_path, monkeypatch):
    assert check("--git", "HEAD..HEAD", "--json")["action"] == "allow"
    assert "git said" in check("--git", "nowhere..HEAD", code=2)
    assert "no range" in check("--git=--output=written", code=2)
    commits = "commit refs/heads/long\ncommitter test <test> 0 +0000\ndata 0\n" * 10_000
    subprocess.run(["git", "fast-import", "--quiet"], input=commits, text=True, check=True)
    assert "more than 500 commits" in check("--git", "base..long", code=2)
    commit(team, "Second")
    git(tmp_path, "clone", "--quiet", "--depth=1", team.as_uri(), "shallow")
    monkeypatch.chdir(tmp_path / "shallow")
    for wanted in ("HEAD~1..HEAD", "HEAD"):
        assert "fetch-depth: 0" in check("--git", wanted, code=2)


@pytest.mark.parametrize("form", ["github", "text"])
def test_no_text_starts_a_workflow_command(team, check, form):
    planted = f"{KAFKA} %0A::error::x ##[error]x\r::add-mask::x\n::stop-commands::x\n"
    commit(
        team, planted, {"a,b::c\n::error::.md": planted, "docs/0001.txt": ADR.replace("Lookups", "##[error] ::error::")}
    )
    commit(team, planted)

    lines = check("--git", "base..HEAD", "--format", form).splitlines()

    commands = [line for line in lines if line.lstrip().startswith("::")]
    assert not any("##[" in line for line in lines)
    assert all(line.startswith(("::warning ", "::notice::")) for line in commands)
    assert ("::warning file=a%2Cb%3A%3Ac%0A%3A%3Aerror%3A%3A.md,line=1," in "".join(commands)) == (form == "github")
    assert commands == lines * (form == "github")


def test_a_warning_is_one_line_until_its_details_are_asked_for(team, check):
    (team / "plan.md").write_text(f"# Plan\n\n{KAFKA}.\n")

    short, detailed = check("--files", "plan.md"), check("--files", "plan.md", "--details")

    assert short.startswith('plan.md:3 may bring back "Kafka topic"')
    assert "Checked 1 text: 1 warning." in short
    assert ("Passage:" in short, f"Passage: {KAFKA}" in detailed) == (False, True)
    assert "::notice::Checked 1 text: 1 warning." in check("--files", "plan.md", "--format", "github")


def test_only_histories_licences_and_our_own_files_are_left_out_of_a_range(team, check):
    plans = ["plans/newsletter.md", "plans/history-service.md", "plans/requirements.md"]
    others = ["CHANGELOG.md", "LICENSE-MIT.txt", "requirements-dev.txt", *(f"h/digests/{n}.md" for n in range(201))]
    commit(team, "Add plans", dict.fromkeys([*plans, *others], KAFKA) | {"h/ghost.toml": ""})

    assert {match["file"] for match in check("--git", "HEAD", "--json")["matches"]} == set(plans)


def test_an_added_line_is_read_in_its_place_whatever_git_is_set_to_show(team, check):
    plan = "# Plan\n\nOne.\n\n## Alternatives\n\n{0}\n\n## Steps\n\n{0}\n"
    commit(team, "Add a plan", {"plan.md": plan.format("Wait."), ".gitattributes": "*.md -diff\n"})
    git(team, "config", "diff.interHunkContext", "9")
    commit(team, "Change it", {"plan.md": plan.format(KAFKA)})

    assert [match["line"] for match in check("--git", "HEAD", "--json")["matches"]] == [11]


@pytest.mark.parametrize(
    ("mark", "message", "action"),
    [
        ("#", f"#42 {KAFKA}\n", "warn"),
        ("#", f"Tidy\n\n# {KAFKA}\n", "allow"),
        (";", f"Tidy\n\n; {KAFKA}\n; ------ >8 ------\n{KAFKA}\n", "allow"),
        ("#", f'Revert "{KAFKA}"\n\nThe commit said: {KAFKA}.', "allow"),
        ("#", f'Revert "Revert "{KAFKA}""', "warn"),
    ],
)
def test_a_message_is_read_as_git_will_keep_it_and_a_revert_proposes_nothing(team, check, mark, message, action):
    git(team, "config", "core.commentChar", mark)
    (team / ".git/COMMIT_EDITMSG").write_text(message)

    assert check("--files", ".git/COMMIT_EDITMSG", "--json")["action"] == action


def test_a_file_that_is_no_text_is_left_out_and_stops_no_commit(team, check):
    (team / "logo.md").write_bytes(bytes(range(256)) * 9)
    (team / "huge.md").write_text("a" * 5_000_001)

    assert check("--files", "logo.md", "huge.md").count("was left out") == 2
    assert "Give text files" in check("--files", "missing.md", code=2)


def test_a_judge_from_flags_confirms_with_the_named_key_and_stops_at_its_cap(team, check, monkeypatch):
    monkeypatch.setenv("JUDGE_KEY", "fake")
    with scripted_api({"text": "same"}) as api:
        judge = ("--judge", "anthropic", "--judge-url", api.url, "--judge-key-env", "JUDGE_KEY", "--json")
        confirmed, capped = check(KAFKA, *judge), check(KAFKA, *judge, "--judge-usd", "0.0001")

    assert (confirmed["matches"][0]["confirmed"], capped["matches"][0]["confirmed"]) == (True, False)
    assert "Raise --judge-usd" in capped["notes"][-1]
    assert len(api.requests) == 1
    assert git(team, "status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        ("--judge anthropic", "--judge-key-env"),
        ("--judge-model m", "need both"),
        ("--judge anthropic --judge-key-env sk-ant-1", "not the key itself"),
        ("--judge anthropic --judge-key-env KEY --judge-usd nan", "cannot be nan"),
    ],
)
def test_a_judge_that_is_named_in_part_is_refused(check, flags, why):
    assert why in check(KAFKA, *flags.split(), code=2)


@pytest.mark.real
def test_the_workflow_passes_actionlint():
    subprocess.run([ROOT / ".tools/runtimes/bin/actionlint", ROOT / "docs/check.yml"], check=True)


@pytest.mark.install
def test_the_real_pre_commit_runs_both_hooks(team, tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("PIP_CONSTRAINT", str(ROOT / "requirements/core.txt"))
    monkeypatch.setenv("PIP_COMPILE", "false")
    hooks = [{"id": "ghost-es-message"}, {"id": "ghost-es-plans"}]
    config = {"repos": [{"repo": str(ROOT), "rev": git(ROOT, "rev-parse", "HEAD"), "hooks": hooks}]}
    commit(team, "Add the hooks", {".pre-commit-config.yaml": json.dumps(config)})
    subprocess.run([sys.executable, "-m", "pre_commit", "install", "-t", "pre-commit", "-t", "commit-msg"], check=True)
    (team / "plan.md").write_text(f"{KAFKA}.\n")
    git(team, "add", "plan.md")

    printed = git(team, "commit", "--message", KAFKA)

    assert ("plan.md:1 may" in printed, ".git/COMMIT_EDITMSG:1 may" in printed) == (True, True), printed
