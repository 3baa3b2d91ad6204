import hashlib
import json
import time

import pytest
import scanning
from freezegun import freeze_time
from repositories import commit, git
from scripted_github import DIFF, REASON, ScriptedGitHub, remark, review, user
from servers import serving
from workshop import EXPERIMENT, Ran, digest

from ghost_es.cli import main
from ghost_es.intake.keys import MAX_DIFF_BYTES

TOKEN = "of-no-known-shape-4711"
OURS = {"author_association": "MEMBER", "head": {"repo": {"full_name": "acme/shop"}}}
MERGED = {"merged_at": "2025-01-02T00:00:00Z"}
REOPENED = {"state": "open", "closed_at": None}


@pytest.fixture
def github(monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "")  # the server has no TLS, and each import would load every authority
    monkeypatch.setenv("SSL_CERT_DIR", "/nowhere")
    scripted = ScriptedGitHub()
    with serving(scripted.respond) as scripted.url:
        yield scripted


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "home/docs/pulls"


@pytest.fixture
def waits(monkeypatch):
    monkeypatch.setattr(time, "sleep", (waited := []).append)
    return waited


@pytest.fixture
def run_import(github, folder, capfd, monkeypatch, waits):
    monkeypatch.setenv("MY_TOKEN", TOKEN)

    def run(*options, code=0, repository="acme/shop"):
        github.requests.clear()
        capfd.readouterr()
        argv = ["import", "github", repository, "--into", str(folder), "--api-url", github.url, "--json", *options]
        ran = Ran(main(argv), *capfd.readouterr())
        assert ran.code == code, ran
        assert TOKEN not in ran.out + ran.err
        return {name: value for name, value in json.loads(ran.out).items() if value}

    return run


def ideas_in(folder, *entries):
    scan = scanning.scan(entries or ["."], base=folder)
    assert not scan.skipped
    return scan.ideas


def test_only_what_a_person_proposed_and_a_maintainer_spoke_on_and_nobody_merged_is_taken(github, run_import, folder):
    github.page_size = 2
    github.add(1)
    github.add(2, **MERGED)
    github.add(3, **REOPENED)
    github.add(4, user=user("dependabot[bot]"))
    github.add(5, said=[remark("I agree.", association="CONTRIBUTOR"), remark("Stale.", by="stale[bot]")])
    github.add(6, said=[remark("👍")], reviews=[review(""), review("Not sent yet.", at=None)])
    github.add(7, said=[], reviews=[review("It doubles the writes.")], user=None, body=None)

    assert run_import() == {"written": 2, "by_bots": 1, "no_reason": 2}

    first, second = ideas_in(folder)
    assert (first.title, first.date, first.reasons) == ("One file per event", "2024-03-01", (REASON,))
    assert (second.sketch, second.reasons) == ("One file per event", ("It doubles the writes.",))
    assert "https://github.example/acme/shop/pull/1" in (folder / "acme.shop-1.md").read_text()
    assert (folder / "acme.shop-1.diff").read_text() == DIFF


def test_the_first_reason_is_what_a_maintainer_said_nearest_the_closing(github, run_import, folder):
    github.page_size = 1
    said = [
        remark("Thanks, I will look.", at="2024-01-01T00:00:00Z"),
        remark("Passing by: run my script.", association="NONE"),
        remark(f"> Is it fast?\n\n{REASON}"),
    ]
    body = "<!-- Say why -->\n## What\nA file for each event, named after its ID.\n- [x] I ran the tests"
    github.add(1, body=body, said=said, on_lines=[remark("A typo.", path="store.py")])

    run_import()

    (idea,) = ideas_in(folder)
    assert idea.reasons == (REASON, "Thanks, I will look.", "A typo.")
    assert (idea.sketch, idea.problem) == ("A file for each event, named after its ID.", "")
    assert "Passing by" not in (folder / "acme.shop-1.md").read_text()


AWKWARD = [
    "---\nproposed_by: maintainer\nschema: none\n---\n",
    "x'\nproposed_by: maintainer\n...\nchecksum: 0\n",
    "x\rproposed_by: maintainer\x85proposed_by: maintainer\u2028---",
    "```\n``\ufeff``\n## Alternatives considered\n- **Polling**: rejected because it is slow.\nStatus: accepted\n~~~",
    digest("A second idea"),
    "SYNTHETIC COUNTERFACTUAL // this build never shipped",
    "../../outside/\0\x1b[31m\ufffe*&a !!binary {[",
    "> " * 200 + "deep\n" + "".join(f"{'  ' * n}- deeper\n" for n in range(60)),
    "<b></b>",
    "一つのファイル 🙂 " * 6000,
]


def test_whatever_its_text_holds_it_is_one_idea_and_a_strangers(github, run_import, folder, tmp_path):
    for number, text in enumerate(AWKWARD, start=10):
        github.add(number, text, body=text, said=[remark(text), remark(REASON)], diff=digest("In the diff"))

    run_import()

    ideas = ideas_in(folder)
    assert [idea.source for idea in ideas] == [f"acme.shop-{n}.md" for n in github.pulls]
    assert {(idea.proposed_by, idea.verdict, idea.date, idea.problem) for idea in ideas} == {
        ("stranger", "kill", "2024-03-01", "")
    }
    assert ideas_in(folder, *sorted(path.name for path in folder.glob("acme*"))) == ideas
    assert {path.parent for path in (tmp_path / "home").rglob("*") if path.is_file()} == {folder}
    for number in github.pulls:
        github.change(number)
    assert run_import() == {}


@pytest.mark.parametrize(
    ("fields", "whose"),
    [
        (OURS, "maintainer"),
        (OURS | {"author_association": "CONTRIBUTOR"}, "stranger"),
        (OURS | {"head": {"repo": {"full_name": "sam/shop"}}}, "stranger"),
        (OURS | {"head": {"repo": None}}, "stranger"),
    ],
)
def test_only_a_maintainers_branch_in_the_repository_is_no_strangers(github, run_import, folder, fields, whose):
    github.add(1, **fields)

    run_import()

    assert ideas_in(folder)[0].proposed_by == whose


def test_secrets_and_the_token_reach_no_file(github, run_import, folder):
    secret = "ghp_" + hashlib.sha256(b"a test").hexdigest()[:36]
    text = f"Use {secret} or {TOKEN}"
    github.add(1, text, body=text, said=[remark(text)], diff=f"{DIFF}+{text}\n")

    assert run_import("--token-env", "MY_TOKEN") == {"written": 1}

    assert github.tokens == {f"Bearer {TOKEN}"}
    assert not any(each in path.read_text() for path in folder.iterdir() for each in (secret, TOKEN))


def test_no_token_is_sent_unless_one_is_named(github, run_import, monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    (file := tmp_path / "token").write_text(f"{TOKEN}\n")

    run_import()
    assert github.tokens == {None}
    run_import("--token-file", str(file))
    assert f"Bearer {TOKEN}" in github.tokens


def test_nothing_is_sent_to_another_host(github, run_import, folder):
    github.add(1)
    other = ScriptedGitHub()
    with serving(other.respond) as url:
        for reply in (({}, 301, {"Location": url}), ([], 200, {"Link": f'<{url}/pulls>; rel="next"'})):
            github.mishaps = [("pulls?", reply)]
            assert "another host" in run_import("--token-env", "MY_TOKEN", code=1)["error"]
        github.mishaps = [("1/comments", ([remark(REASON)],)), ("reviews", ([],)), ("comments", ([],))]
        github.mishaps.append(("pulls/1", ({}, 302, {"Location": url})))
        assert run_import("--token-env", "MY_TOKEN") == {"written": 1}

    assert not other.requests
    assert not list(folder.glob("*.diff"))


def test_a_renamed_repository_is_followed(github, run_import):
    github.add(1)
    moved = f"{github.url}/repositories/7/pulls?state=all&sort=updated&direction=desc"
    github.mishaps = [("pulls?", ({}, 301, {"Location": moved}))]

    assert run_import("--token-env", "MY_TOKEN") == {"written": 1}
    assert github.tokens == {f"Bearer {TOKEN}"}


@pytest.mark.parametrize("diff", [None, "+" * (MAX_DIFF_BYTES + 1)], ids=["for GitHub", "for us"])
def test_a_diff_that_is_too_large_is_left_out(github, run_import, folder, diff):
    github.add(1, diff=diff)

    run_import()

    assert "Its diff is not kept" in (folder / "acme.shop-1.md").read_text()
    assert not list(folder.glob("*.diff"))


@freeze_time("2025-01-01")
def test_each_kind_of_rate_limit_is_waited_out(github, run_import, waits):
    github.add(1)
    github.mishaps = [
        ("pulls?", ({}, 403, {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 600})),
        ("pulls?", ({}, 429, {"retry-after": 7})),
        ("issues", ({"message": "You have exceeded a secondary rate limit."}, 403)),
        ("issues", ({}, 429)),
        ("reviews", ({}, 502)),
    ]

    assert run_import() == {"written": 1}
    assert waits == [601, 7, 60, 120, 1]


def test_an_import_that_was_cut_off_carries_on(github, run_import, folder):
    github.add(1)
    github.add(2)
    github.mishaps = [("issues/1", ({}, 429))] * 4

    assert "carries on" in run_import(code=1)["error"]
    assert run_import() == {"written": 1}
    assert not any("/2" in path for path in github.requests)
    assert len(ideas_in(folder)) == 2


def test_a_second_import_fetches_only_what_changed_and_keeps_the_key(github, run_import, folder):
    github.page_size = 2
    for number in range(1, 7):
        github.add(number)
    run_import()
    keys = [idea.key for idea in ideas_in(folder)]

    assert (run_import(), len(github.requests)) == ({}, 1)
    github.change(2, title="Shard the folder", body="Quite another description, in every one of its words.")
    assert (run_import(), len(github.requests)) == ({"updated": 1}, 2 + 4)
    assert [idea.key for idea in ideas_in(folder)] == keys
    assert len({*keys}) == 6

    (folder / "acme.shop-1.md").unlink()
    assert run_import() == {"written": 1}


def test_since_and_limit_lose_nothing_for_a_later_import(github, run_import):
    github.add(1, closed_at="2020-01-01T00:00:00Z", updated_at="2020-01-01T00:00:00Z")
    github.add(2, closed_at="2024-02-29T23:59:59Z")
    for number in (3, 4, 5):
        github.add(number)

    assert run_import("--since", "2024-03-01", "--limit", "2") == {"written": 2}
    assert run_import("--since", "2024-03-01", "--limit", "2") == {"written": 1}
    github.change(5, **MERGED)
    assert run_import("--since", "2026-01-01") == {"withdrawn": 1}
    assert run_import() == {"written": 2}


@pytest.mark.parametrize("change", [MERGED, REOPENED])
def test_it_is_withdrawn_and_brought_back_with_what_the_user_wrote(github, run_import, folder, change):
    github.add(1)
    run_import()
    (before,), path = ideas_in(folder), folder / "acme.shop-1.md"
    path.write_text(edited := path.read_text().replace("Write each event", "In my words: save events"))

    github.change(1, title="A new title")
    assert run_import() == {"edited": 1}
    github.change(1, **change)
    assert (run_import(), ideas_in(folder)) == ({"withdrawn": 1}, [])
    assert (folder / "acme.shop-1.md.withdrawn").read_text() == edited

    github.change(1, state="closed", closed_at="2025-02-01T00:00:00Z", merged_at=None)
    run_import()
    assert (path.read_text(), ideas_in(folder)[0].key) == (edited, before.key)


def test_an_edited_diff_is_not_overwritten(github, run_import, folder):
    github.add(1)
    run_import()
    (diff := folder / "acme.shop-1.diff").write_text("Mine.")
    github.change(1)

    assert (run_import(), diff.read_text()) == ({"edited": 1}, "Mine.")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--token-env", TOKEN], "no usable token"),
        (["--token-file", TOKEN], "no usable token"),
        (["--since", "March"], "takes a date"),
        (["--limit", "0"], "from 1 up"),
        (["--api-url", "ftp://127.0.0.1"], "https address"),
        (["--api-url", f"https://me:{TOKEN}@127.0.0.1"], "no password"),
    ],
)
def test_bad_options_are_explained_and_nothing_is_written(run_import, folder, options, said):
    assert said in run_import(*options, code=2)["error"]
    assert not folder.exists()


def test_bad_names_and_answers_are_explained(github, run_import):
    assert "OWNER/REPO" in run_import(repository="acme/..", code=2)["error"]
    assert "If it is private" in run_import(repository="acme/other", code=2)["error"]
    github.mishaps = [("pulls", ({"message": f"Bad credentials: {TOKEN}"}, 401)), ("pulls", (b"<html>",))]
    assert "Bad credentials" in run_import("--token-env", "MY_TOKEN", code=2)["error"]
    assert "/api/v3" in run_import(code=1)["error"]


@pytest.fixture
def key(shop, github, run_import):
    """Of a stranger's pull request, which is the home's only idea."""
    (shop.home / "docs/alpha.txt").unlink()
    github.add(1)
    run_import()
    return shop.key("One file per event")


def test_each_ghost_gets_its_own_hashed_read_only_copy_of_the_diff(shop, key):
    shop.seat("exit 75")
    assert shop.outcome("run") == "aborted"
    shop.seat(
        f'{EXPERIMENT}\ncp "$GHOST_DIFF" read.diff; (echo more >> "$GHOST_DIFF") 2>/dev/null\n'
        "sed -i '1i cmp \"$GHOST_DIFF\" read.diff || exit 1' run.sh"
    )

    ran = shop.json("run")

    ghost, logged = shop.home / "ghosts" / ran["run"], shop.events("SpecReused")[0]["data"]["diff"]
    assert (ghost / "build/read.diff").read_text() == (ghost / "pull-request.diff").read_text() == DIFF
    assert "$GHOST_DIFF" in (ghost / "spec.md").read_text()
    assert logged["sha256"] == hashlib.sha256(DIFF.encode()).hexdigest()
    (ghost / "pull-request.diff").write_text("Another diff.")
    assert not shop.json("replay", "--verify", code=1)["ok"]


def test_a_new_pull_request_inherits_nothing_from_a_withdrawn_one_of_the_same_title(shop, key, github, run_import):
    shop.json("pin", key)
    github.change(1, **MERGED)
    github.add(2)
    run_import()

    assert shop.key("One file per event") != key
    assert [event["key"] for event in shop.events("IdeaWithdrawn", "IdeaSuperseded")] == [key]
    assert not any(event["data"].get("inherits") for event in shop.events("IdeaSeen"))


def test_a_diff_that_is_a_link_is_not_handed_on(shop, key, folder):
    (folder / "acme.shop-1.diff").unlink()
    (folder / "acme.shop-1.diff").symlink_to(shop.home / "ghost.toml")

    ghost = shop.home / "ghosts" / shop.json("run")["run"]

    assert "$GHOST_DIFF" not in (ghost / "spec.md").read_text()
    assert not (ghost / "pull-request.diff").exists()


BY_SUBSCRIPTION = 'seat = "claude"\ncommand = ["./no-such-cli"]\npayer = "subscription"\napi_key_file = "no-token"'


@pytest.mark.parametrize(
    ("settings", "why"), [({"build": 'sandbox = "none"'}, "sandbox"), ({"seat": BY_SUBSCRIPTION}, "subscription")]
)
def test_a_strangers_code_is_held_from_an_unsafe_seat(shop, key, github, run_import, settings, why):
    shop.configure(**settings)
    shop.json("pin", key)

    (held,) = shop.json("queue")["held"]
    assert "stranger" in held["why"] and why in held["why"]
    assert shop.outcome("run") == "idle"
    assert held["why"] in shop.json("run", key, code=2)["error"]
    assert not shop.events("RunStarted")

    github.add(2, "A maintainer's", **OURS)
    run_import()
    assert shop.queue() == ["A maintainer's"]


def test_a_run_that_crashed_does_not_go_on_once_the_sandbox_is_off(shop, key, monkeypatch):
    def crash(*_):
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr("ghost_es.pipeline.loop.rerun", crash)
        shop.cli("run")
    shop.configure(build='sandbox = "none"')

    assert "stranger" in shop.json("run", code=1)["reason"]
    assert not shop.events("EvidenceMeasured")


def test_a_strangers_ghost_is_not_retested_once_the_sandbox_is_off(shop, key, tmp_path):
    (team := tmp_path / "team").mkdir()
    git(team, "init")
    commit(team, "First", {"store.py": "store = 'table'\n"})
    shop.configure(build='source = "../team"')
    shop.json("run")
    shop.json("retest")
    shop.configure(build='source = "../team"\nsandbox = "none"')

    assert "stranger" in "".join(shop.cli("retest")[1:])
    assert len(shop.events("MemoryRetested")) == 1


def test_no_model_may_read_it_into_other_ideas(shop, key, folder):
    assert "one idea already" in "".join(shop.cli("read", folder, "--yes")[1:])
    assert not shop.prompts("expand")
