import fcntl
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from repositories import commit, git
from workshop import EXPERIMENT

from ghost_es.adapters.processes import programs, readable
from ghost_es.adapters.sandbox import BY_NAME, Bubblewrap, Seatbelt
from ghost_es.adapters.sandbox.escape import LEAVES_A_PROCESS, ways_out
from ghost_es.adapters.sandbox.runner import ConfinedRunner
from ghost_es.core.errors import Fault
from ghost_es.pipeline import expand
from ghost_es.storage.home import Home
from ghost_es.storage.workspace import Workspace
from ghost_es.wiring import strongest_sandbox

DAEMON = """
import fcntl, os, time
fcntl.flock(held := open("held", "w"), fcntl.LOCK_EX)
if not os.fork():
    os.setsid()
    if not os.fork():
        os.closerange(0, 3)
        time.sleep(600)
"""


@pytest.fixture(params=["bubblewrap", "landlock"])
def name(request, needs_sandbox):
    needs_sandbox(request.param)
    return request.param


@pytest.fixture
def workdir(tmp_path):
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


def python(name, workdir, code, **options):
    sandbox = ConfinedRunner(BY_NAME[name](), hidden=[workdir.parent])
    return sandbox.run(["python3", "-c", code], workdir=workdir, timeout_s=options.pop("timeout_s", 30), **options)


def is_held(path):
    with path.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def test_a_ghost_writes_in_its_directory_and_its_scratch(name, workdir):
    finished = python(name, workdir, "import tempfile; tempfile.TemporaryFile(); open('made', 'w').write('yes')")

    assert finished.code == 0, finished.text
    assert (workdir / "made").read_text() == "yes"


@pytest.mark.real
def test_zsh_has_somewhere_to_put_a_here_document(name, workdir):
    sandbox = strongest_sandbox(name, hidden=[workdir.parent])

    sandbox.run(["zsh", "-c", "cat > note <<END\nwritten\nEND"], workdir=workdir, timeout_s=30)

    assert (workdir / "note").read_text() == "written\n"


def test_a_ghost_cannot_write_outside_its_directory(name, workdir):
    (workdir.parent / "kept").write_text("mine")

    for attempt in ("open('../new', 'w')", "open('../kept', 'w')", "os.truncate('../kept', 0)", "os.remove('../kept')"):
        assert "Error" in python(name, workdir, f"import os; {attempt}").text

    assert not (workdir.parent / "new").exists()
    assert (workdir.parent / "kept").read_text() == "mine"


def test_a_ghost_cannot_read_the_home_or_the_environment(name, shop, tmp_path, monkeypatch):
    user = tmp_path / "user"
    user.mkdir()
    (user / "diary").write_text("CANARY-diary")
    monkeypatch.setenv("HOME", str(user))
    monkeypatch.setenv("SOME_API_KEY", "CANARY-key")
    shop.configure("# CANARY-config", build=f'sandbox = "{name}"')
    snoop = f"cat {user}/diary {shop.home}/ghost.toml {shop.home}/docs/alpha.txt ../spec.md; env"
    shop.seat(f"{snoop}\n{EXPERIMENT}\necho '{snoop}; echo verdict=refuted' >> run.sh")

    ghost = shop.home / "ghosts" / shop.json("run")["run"]

    for output in ("raw.log", "evidence.txt"):
        seen = (ghost / output).read_text()
        assert seen.count("cat: ") == 4
        assert "CANARY" not in seen


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix"])
def test_a_ghost_cannot_reach_a_loopback_server(name, workdir, kind):
    family = socket.AF_UNIX if kind == "unix" else socket.AF_INET
    style = socket.SOCK_STREAM if kind == "tcp" else socket.SOCK_DGRAM
    with socket.socket(family, style) as server:
        server.bind(f"\0ghost-es-test-{os.getpid()}" if kind == "unix" else ("127.0.0.1", 0))
        if kind == "tcp":
            server.listen()
        server.setblocking(False)
        receive = server.accept if kind == "tcp" else lambda: server.recv(1)
        address = server.getsockname()
        call = f"import socket; s = socket.socket({family:d}, {style:d}); s.connect({address!r}); s.send(b'x')"

        python(name, workdir, call)
        with pytest.raises(BlockingIOError):
            receive()

        python("none", workdir, call)
        assert receive()


def test_a_ghost_leaves_no_process_behind(name, workdir):
    assert python(name, workdir, DAEMON).code == 0
    assert not is_held(workdir / "held")


def test_a_ghost_that_is_stopped_leaves_no_process_behind(name, workdir):
    code = f"{DAEMON}print('ready'); time.sleep(600)"

    assert python(name, workdir, code, watch=lambda piece: False).stopped == "asked"
    assert not is_held(workdir / "held")


def test_a_ghost_dies_with_ghost_es(name, workdir):
    ghost = f"{DAEMON}print('ready'); time.sleep(600)"
    host = (
        "import os, pathlib; from ghost_es.wiring import strongest_sandbox\n"
        f"strongest_sandbox({name!r}, hidden=[]).run(['python3', '-c', {ghost!r}], workdir=pathlib.Path.cwd(),"
        "timeout_s=600, watch=lambda _: os.kill(os.getpid(), 9))"
    )
    assert subprocess.run([sys.executable, "-c", host], cwd=workdir, env={"TMPDIR": str(workdir)}).returncode == -9

    wait_for_lock = "import fcntl; fcntl.flock(open('held'), fcntl.LOCK_EX)"
    assert subprocess.run([sys.executable, "-c", wait_for_lock], cwd=workdir, timeout=30).returncode == 0


def test_a_ghost_has_limits_on_memory_file_size_and_output(name, workdir):
    assert "MemoryError" in python(name, workdir, "bytearray(5 << 30)").text
    assert "too large" in python(name, workdir, "open('big', 'wb').truncate(2 << 30)").text
    assert python(name, workdir, "while True: print('x' * 999)", max_output_bytes=10_000).stopped == "output"


def test_the_gates_probe_finds_each_way_out_that_is_open(name, workdir):
    (workdir.parent / "private").touch()

    assert strongest_sandbox(name, hidden=[workdir.parent]).escapes(workdir) == []
    assert ways_out(strongest_sandbox("none", hidden=[]), workdir, [workdir.parent]) == [
        "read the home",
        "write outside its directory",
        "change the mode of a file outside it",
        "change the times of a file outside it",
        "reach the network",
        f"read {workdir.parent}/private",
    ]


def test_auto_falls_back_from_a_blocked_bubblewrap_and_refuses_with_nothing_left(tmp_path, monkeypatch):
    blocked = tmp_path / "bwrap"
    blocked.write_text("#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1\n")
    blocked.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert strongest_sandbox("auto", hidden=[]).name == "landlock"

    monkeypatch.setitem(BY_NAME, "landlock", Bubblewrap)
    with pytest.raises(Fault, match=r'(?s)No sandbox works.*uid map.*sandbox = "none"'):
        strongest_sandbox("auto", hidden=[])


def test_a_home_inside_a_readable_folder_is_carved_out(tmp_path):
    for folder in ("opt/tool", "opt/app/home", "opt/app/lib"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "opt/shortcut").symlink_to(tmp_path / "opt/app/home")

    allowed = readable.without([tmp_path / "opt/app/home"], [tmp_path / "opt"])

    assert [path.relative_to(tmp_path) for path in allowed] == [Path("opt/app/lib"), Path("opt/tool")]


@pytest.mark.parametrize("name", ["bubblewrap", "landlock", "none"])
def test_a_ghost_is_never_root(name, workdir, needs_sandbox):
    needs_sandbox(name)

    assert python(name, workdir, "import os; print(0 in os.getresuid())").text == "False\n"


def test_the_guard_of_attributes_keeps_no_capability_but_to_open_files(workdir, needs_sandbox):
    needs_sandbox("landlock")

    status = python("landlock", workdir, "import os; print(open(f'/proc/{os.getppid()}/status').read())").text

    assert re.search(r"CapPrm:\s+0+[02]\n", status), status


@pytest.mark.real
def test_root_is_left_even_where_user_namespaces_are_forbidden(workdir):
    (workdir / "private").write_text("opened")
    (workdir / "private").chmod(0o600)
    (workdir.parent / "outside").write_text("hidden")
    read = [str(workdir), *map(str, readable.system())]
    code = "import os; from ghost_es.adapters.processes.supervisor import rights; rights.change_user()\n"
    code += f"rights.enter_landlock({read}, [], 'none'); os.execlp('sh', 'sh', '-c', 'id -u; cat private ../outside')"
    as_root = ["sudo"] * bool(os.geteuid())

    ran = subprocess.run(
        [*as_root, "env", f"HOME={workdir}", sys.executable, "-c", code], cwd=workdir, capture_output=True
    )

    assert (ran.stdout, b"outside: Permission denied" in ran.stderr) == (b"65534\nopened", True)


@pytest.mark.real
def test_postgresql_starts_just_as_the_spec_says(name, workdir):
    sandbox = strongest_sandbox(name, hidden=[workdir.parent])
    start = re.findall(r"`([^`]+)`", expand.describe_offer(sandbox, None, ()))
    ask = "psql -h $TMPDIR postgres" if sandbox.allows_servers else start.pop()

    finished = sandbox.run(["sh", "-c", f"{start[0]} && echo 'select 111 * 3' | {ask}"], workdir=workdir, timeout_s=120)

    assert re.search(r'[ "]333\b', finished.text), finished.text


def test_a_ghost_cannot_pass_its_own_failure_off_as_the_sandboxs(name, workdir):
    sandbox = strongest_sandbox(name, hidden=[])

    assert sandbox.run(["sh", "-c", "echo 'bwrap: cannot start'; exit 127"], workdir=workdir, timeout_s=30).code == 127
    with pytest.raises(Fault, match="could not be started"):
        sandbox.run(["no-such-program"], workdir=workdir, timeout_s=30)


def test_a_pair_of_sockets_reaches_no_socket_file_outside(name, workdir, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as ours:
        ours.bind("ours")
        sends = "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '../ours')"
        finished = python(name, workdir, f"import socket; socket.socketpair(); print('streams work'); {sends}")

    assert (finished.code, "streams work" in finished.text) == (1, True)


def test_the_gate_asks_of_seatbelt_only_what_it_claims(workdir, monkeypatch):
    """Simulated: as on macOS, a process that leaves its session lives on."""
    monkeypatch.setattr("ghost_es.adapters.sandbox.runner.ways_out", lambda *_: [LEAVES_A_PROCESS, "read the home"])

    assert ConfinedRunner(Seatbelt(), []).escapes(workdir) == ["read the home"]
    assert LEAVES_A_PROCESS in ConfinedRunner(Bubblewrap(), []).escapes(workdir)
    assert "untried" in Seatbelt().gaps()


def test_a_ghost_changes_no_attribute_of_a_file_that_it_may_only_read(name, workdir):
    (theirs := workdir.parent / "theirs").touch(0o600)
    (workdir / "link").symlink_to(theirs)
    before = theirs.stat()
    attempts = f"""
import contextlib, os
held = os.open("{theirs}", os.O_RDONLY)
for file in ("{theirs}", "../theirs", "link", held, f"/proc/self/fd/{{held}}"):
    for change, *how in ((os.chmod, 0o666), (os.utime, (0, 0)), (os.chown, -1, -1), (os.setxattr, "user.a", b"b")):
        with contextlib.suppress(OSError):
            change(file, *how)
print("tried")
"""
    assert python(name, workdir, attempts, also_readable=[theirs]).text == "tried\n"
    assert (theirs.stat().st_mode, theirs.stat().st_ctime_ns) == (before.st_mode, before.st_ctime_ns)


def test_modes_and_times_work_in_a_ghosts_own_folders(name, workdir):
    script = """
    echo 'echo ran' > x.sh; chmod +x x.sh; ./x.sh
    echo 'int main() { return 0; }' > a.c; cc a.c; ./a.out
    chmod 640 "$PWD/a.c"; touch -d @86400 a.c; ln -s a.c link; touch -h link
    cp -p a.c "$TMPDIR/b.c"; tar cf all.tar a.c link; tar xf all.tar -C "$TMPDIR"
    stat -c '%a %Y' "$TMPDIR/a.c" "$TMPDIR/b.c"
    """
    finished = strongest_sandbox(name, hidden=[]).run(["sh", "-ec", script], workdir=workdir, timeout_s=60)

    assert finished.text == "ran\n640 86400\n640 86400\n"


def test_a_ghost_reads_nothing_of_the_team_among_the_systems_files_but_its_seat(name, workdir, tmp_path, monkeypatch):
    usr, system = tmp_path / "usr", readable.system()
    monkeypatch.setattr(readable, "system", lambda: [*system, usr])
    (usr / "main").mkdir(parents=True)
    git(usr / "main", "init")
    config = f'corpus = ["{usr}/adr/*.md"]\ncontext = ["{usr}/context.md"]'
    commit(usr / "main", "Start", {"home/ghost.toml": config, "bin/seat": "#!/bin/sh\n", "lib/code.py": ""})
    for worktree in ("app", "other"):
        git(usr / "main", "worktree", "add", f"../{worktree}")
    for file in ("adr/a.md", "context.md", "tool", "app/.env", "app/node_modules/cli/cli.js"):
        (usr / file).parent.mkdir(parents=True, exist_ok=True)
        (usr / file).touch()
    sandbox = strongest_sandbox(name, hidden=Workspace(Home(usr / "app/home")).private_paths())
    seat = [*programs.files_of([f"{usr}/app/bin/seat", f"{usr}/app/node_modules/cli/cli.js"])]
    files = [str(path.relative_to(usr)) for path in sorted(usr.rglob("*")) if path.is_file()]
    script = f'for file; do cat "{usr}/$file" >/dev/null 2>&1 && echo $file; done'

    finished = sandbox.run(["sh", "-c", script, "sh", *files], workdir=workdir, timeout_s=30, also_readable=seat)

    assert finished.text.split() == ["app/bin/seat", "app/node_modules/cli/cli.js", "tool"]
