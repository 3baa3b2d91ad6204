import shutil
import subprocess

import pytest
from workshop import EXPERIMENT

from ghost_es.adapters.supplies.source import Repository
from ghost_es.cli import main
from ghost_es.core.errors import SourceGone
from ghost_es.storage.home import Home
from ghost_es.storage.workspace import Workspace


def git(folder, *arguments):
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.run(
        ["git", "-C", folder, *identity, *arguments], check=True, capture_output=True, text=True
    ).stdout


def commit(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    git(folder, "add", "--all")
    git(folder, "commit", "--message", "Work")
    return git(folder, "rev-parse", "HEAD").strip()


@pytest.fixture
def team(shop, tmp_path):
    (tmp_path / "team").mkdir()
    git(tmp_path / "team", "init")
    shop.configure(build='source = "../team"')
    return tmp_path / "team"


def looking(shop, script):
    shop.seat(f"{EXPERIMENT}\ncat - run.sh > looks <<'END'\n{script}\nEND\nmv looks run.sh")


def seen(shop):
    return (shop.home / "ghosts" / shop.json("run")["run"] / "evidence.txt").read_text()


@pytest.mark.parametrize("sandbox", ["bubblewrap", "landlock"])
def test_a_ghost_reads_what_is_committed_and_nothing_else(shop, team, sandbox, needs_sandbox):
    needs_sandbox(sandbox)
    shop.configure(build=f'source = "../team"\nsandbox = "{sandbox}"')
    commit(team, {"store.py": "SHARDS = 'CANARY-history'", ".gitattributes": "store.py export-ignore"})
    head = commit(team, {"store.py": "SHARDS = 16"})
    (team / "store.py").write_text("SHARDS = 'CANARY-uncommitted'")
    (team / ".env").write_text("CANARY-untracked")
    looking(
        shop,
        f"""PYTHONPATH=$GHOST_SOURCE python3 -c 'import store; print(f"shards={{store.SHARDS}}")'
        grep -r CANARY $GHOST_SOURCE $GHOST_SOURCE/.. {team}/.env {team}/store.py; cat {team}/.git/HEAD
        cd $GHOST_SOURCE; echo $(ls -A); echo x > store.py || echo x > new || echo unwritable""",
    )

    evidence = seen(shop)

    assert all(part in evidence for part in ("shards=16", ".gitattributes store.py\n", "unwritable"))
    assert not any(part in evidence for part in ("CANARY", "ref:"))
    assert shop.events("BuildStarted")[0]["data"]["inputs"]["commit"] == head
    assert not list((shop.home / "ghosts").rglob("store.py"))
    assert "store.py" in shop.prompts("expand")[0]


def test_submodules_lfs_files_and_outward_links_are_left_out_and_named(shop, team):
    (team / "inward").symlink_to("store.py")
    (team / "out").symlink_to("/etc")
    (team / "through").symlink_to("out/passwd")
    head = commit(team, {"store.py": "kept", "big.bin": "version https://git-lfs.github.com/spec/v1\nsize 9"})
    git(team, "update-index", "--add", "--cacheinfo", f"160000,{head},vendor")
    git(team, "commit", "--message", "Add a submodule")
    looking(shop, "echo $(ls $GHOST_SOURCE) $(cat $GHOST_SOURCE/inward)")

    ran = shop.cli("run")

    left_out = "1 submodule (vendor), 1 Git LFS file (big.bin), 2 outward links (out, through)"
    (ghost,) = (shop.home / "ghosts").iterdir()
    assert left_out in ran.err
    assert left_out in (ghost / "spec.md").read_text()
    assert "inward store.py kept\n" in (ghost / "evidence.txt").read_text()


def test_a_home_that_is_committed_stays_out_of_its_own_source(shop):
    git(shop.home, "init")
    shop.configure(build='source = "."')
    shop.sink.mkdir(parents=True)
    commit(shop.home, {"store.py": "", "memory/synthetic/old.md": "A memory."})
    looking(shop, "cd $GHOST_SOURCE; echo $(find . -type f | sort)")

    assert seen(shop).startswith("./docs/alpha.txt ./store.py\n")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("missing", "not a git repository"),
        ("plain", "not a git repository"),
        ("empty", "no commit"),
        ("large", "limit"),
    ],
)
def test_a_bad_source_is_refused_before_a_run_starts(shop, team, monkeypatch, fault, cause):
    if fault == "large":
        commit(team, {"a": "", "b": ""})
        monkeypatch.setattr("ghost_es.adapters.supplies.source.MAX_FILES", 1)
    elif fault != "empty":
        shutil.rmtree(team if fault == "missing" else team / ".git")

    ran = shop.cli("run")

    assert (ran.code, cause in ran.err, "under [build]" in ran.err) == (2, True, True)
    assert shop.events("RunStarted") == []


def test_a_rerun_gets_the_commit_that_was_built_on(shop, team, monkeypatch):
    commit(team, {"version": "built_on=1\n"})
    looking(shop, "cat $GHOST_SOURCE/version")
    shop.json("gate", "executor")
    with monkeypatch.context() as patch:
        patch.setattr("ghost_es.pipeline.rerun.Experiment.run", lambda *_: open("/no/such/file"))  # noqa: PTH123, SIM115
        assert shop.outcome("run") == "waiting"
    commit(team, {"version": "built_on=2\n"})
    shutil.rmtree(shop.home / "cache")

    assert "built_on=1" in seen(shop)


def test_init_names_the_repository_and_uses_it_only_when_told(shop, team, tmp_path, capfd):
    commit(team, {"docs/adr.md": "# A decision"})

    def init(home, *options):
        assert main(["--home", str(tmp_path / home), "init", str(team / "docs"), *options]) == 0
        return (tmp_path / home / "ghost.toml").read_text(), capfd.readouterr().err

    config, said = init("asked")
    assert "\nsource =" not in config
    assert all(part in said for part in (str(team), "will reach", "--source", "--seat model"))
    config, said = init("told", "--source", str(team), "--packages", "npm", "--seat", "model", "--command", "cat")
    assert f'\nsource = "{team}"\npackages = ["npm"]\n' in config
    assert "will reach" in said
    assert main(["--home", str(tmp_path / "bad"), "init", str(team / "docs"), "--source", str(shop.home)]) == 2
    assert not (tmp_path / "bad/ghost.toml").exists()


TOKEN = "ghp_" + "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"
PRIVATE_KEY = f"-----BEGIN EC PRIVATE KEY-----\n{'MHcCAQEE' * 8}\n-----END EC PRIVATE KEY-----\n"


@pytest.fixture
def repository(tmp_path):
    git(tmp_path, "init", "repository")
    return tmp_path / "repository"


def snapshot_of(repository, files):
    return Repository(repository, repository.with_name("cache")).snapshot(commit(repository, files))


def names_in(tree):
    return sorted(str(path.relative_to(tree)) for path in tree.rglob("*") if path.is_symlink() or path.is_file())


def test_files_that_hold_secrets_by_convention_are_left_out_and_named(repository):
    secret = [".env", "api/.env.production", "prod.env", ".npmrc", ".netrc", ".pypirc", ".aws/credentials", "id_rsa"]
    secret += [
        "tls.key",
        "config/secrets.yml",
        "credentials.json",
        "prod.tfvars",
        "secrets/db.txt",
        "local.settings.json",
    ]
    ordinary = [".env.example", "ca.pem", "credentials.py", "env.go", "id_rsa.pub", "secrets.md", "secrets/a.py"]

    snapshot = snapshot_of(repository, dict.fromkeys(secret + ordinary, "A=1") | {"tls.pem": PRIVATE_KEY})

    assert names_in(snapshot.tree) == ordinary
    assert snapshot.left_out.startswith("15 secret files (")
    assert all(name in snapshot.left_out for name in [*secret, "tls.pem"])


def test_a_secret_file_is_left_out_at_both_ends_of_a_link(repository):
    for link, target in {".env": "hop", "hop": "live.conf", "settings": ".netrc", ".kube": "cluster"}.items():
        (repository / link).symlink_to(target)

    snapshot = snapshot_of(repository, dict.fromkeys(["live.conf", ".netrc", "cluster/config", "store.py"], "A=1"))

    assert names_in(snapshot.tree) == [".kube", "store.py"]
    assert snapshot.left_out == "6 secret files (.env, .netrc, cluster/config, hop, live.conf, settings)"


def test_tokens_and_keys_in_other_files_are_blanked_and_the_rest_is_untouched(repository):
    code = "# café\nTOKEN = '{}'\nKEY = '''{}'''\npassword = 'for-tests'\n"

    snapshot = snapshot_of(repository, {"settings.py": code.format(TOKEN, PRIVATE_KEY), "store.py": "A = 1"})

    assert (snapshot.tree / "settings.py").read_text() == code.format("[redacted]", "[redacted]\n")
    assert snapshot.left_out == "the secrets in 1 file (settings.py)"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_wide_file_is_blanked_and_keeps_its_encoding(repository, encoding):
    script = "\ufeff$t = '{}' # café\n$password = '{}'"
    (repository / "a.ps1").write_bytes(script.format(TOKEN, TOKEN[4:16]).encode(encoding))

    blanked = (snapshot_of(repository, {}).tree / "a.ps1").read_bytes()

    assert blanked == script.format("[redacted]", "redactedxxxx").encode(encoding)


def test_files_too_many_to_name_are_all_in_a_list(repository):
    names = [f"{number:02}.env" for number in range(25)]

    snapshot = snapshot_of(repository, dict.fromkeys([*names, "store.py"], ""))

    full_list = snapshot.tree.with_name("left-out.txt")
    assert snapshot.left_out.endswith(f"19.env, …; all are listed in {full_list})")
    assert full_list.read_text().splitlines() == [f"secret file: {name}" for name in names]


def test_what_the_corpus_links_to_is_private(shop, tmp_path):
    far = tmp_path / "far"
    (far / "folder").mkdir(parents=True)
    links = {shop.home / "docs/one.md": "one.md", shop.home / "docs/more": "folder", far / "folder/two.md": "two.md"}
    for link, target in (links | {far / "folder/loop": "folder", shop.home / "docs/python": "python"}).items():
        link.symlink_to(far / target)

    private = Workspace(Home(shop.home)).private_paths()

    assert sorted(path.name for path in private if path.parent == far) == ["folder", "one.md", "two.md"]


def test_a_snapshot_made_under_earlier_rules_is_not_used_again(repository, monkeypatch):
    source, head = Repository(repository, repository.with_name("cache")), commit(repository, {"store.py": ""})
    with monkeypatch.context() as patch:
        patch.setattr("ghost_es.adapters.supplies.source.RULES_VERSION", 1)
        (source.snapshot(head).tree / ".env").write_text("A=1")

    assert names_in(source.snapshot(head).tree) == ["store.py"]


def test_a_commit_that_has_left_the_repository_is_gone_unless_it_is_cached(repository, tmp_path):
    old = snapshot_of(repository, {"store.py": "A = 1"})
    shutil.rmtree(repository / ".git")
    git(repository, "init")
    new, source = commit(repository, {"store.py": "A = 2"}), Repository(repository, tmp_path / "cache")

    assert (source.has(new), source.has(old.commit), source.snapshot(old.commit)) == (True, False, old)
    shutil.rmtree(tmp_path / "cache")
    with pytest.raises(SourceGone, match=old.commit[:12]):
        source.snapshot(old.commit)
