"""What a ghost may read: the system, the interpreter and the seat's install, less anything private inside them."""

import fnmatch
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ghost_es.storage.credentials import CERTIFICATES

# Outside any virtual environment, so that a ghost cannot import ghost-es's own dependencies.
PYTHON = Path(vars(sys)["_base_executable"]).resolve()
SYSTEM_FOLDERS = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/sys/devices/system/cpu")
MACOS_FOLDERS = ("/System", "/Library/Developer", "/Library/Frameworks", "/opt/homebrew", "/private/var/db/dyld")
# Not all of /etc: it holds secrets, which a ghost run by root could read.
ETC = ("alternatives", "group", "hosts", "ld.so.*", "localtime", "nsswitch.conf", "passwd", "python3*", "java*")
MAX_LINKS = 20


def system() -> list[Path]:
    names = os.listdir("/etc")  # noqa: PTH208  (once, where each glob would list it again)
    etc = [Path("/etc", name) for pattern in ETC for name in fnmatch.filter(names, pattern)]
    return [*map(Path, SYSTEM_FOLDERS + MACOS_FOLDERS), *etc, *install_of(PYTHON), Path(sys.base_prefix)]


def search_path(*first: Path) -> str:
    """A ghost's PATH. Debian keeps PostgreSQL's server programs off the usual one."""
    postgresql = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    return ":".join(map(str, [*first, "/usr/local/bin", "/usr/bin", "/bin", *postgresql]))


def for_the_network() -> list[Path]:
    names = ("resolv.conf", "gai.conf", "ssl/certs", "ssl/cert.pem", "pki/tls/certs", "pki/ca-trust", "ca-certificates")
    return [*(Path("/etc", name) for name in names), *(Path(os.environ[n]) for n in CERTIFICATES if os.environ.get(n))]


def install_of(program: Path) -> Iterator[Path]:
    """A program, each link on the way to it, and the virtual environment, package or prefix that it runs from."""
    for _ in range(MAX_LINKS):
        yield program
        prefix = program.parent.parent
        if program.parent.name == "bin" and (prefix / "pyvenv.cfg").is_file():
            yield prefix
        if not program.is_symlink():
            break
        program = Path(os.path.normpath(program.parent / program.readlink()))
    if program.parent.name == "bin":
        yield prefix / "lib"  # not the whole prefix, which may be ~/.local
    yield from (folder for folder in program.parents if folder.name == "node_modules")


def only_looks_installed(path: Path, hidden: Sequence[Path]) -> bool:
    """A script in a repository's bin/ does not make the repository a prefix, nor its lib/ a part of the seat."""
    return path.name == "lib" and path.parent.resolve() in map(Path.resolve, hidden)


def without(hidden: Sequence[Path], wanted: Iterable[Path]) -> tuple[Path, ...]:
    """Rules can only allow, so a folder with something hidden inside it is replaced by its other children.

    What is wanted inside a hidden folder stays, such as a virtual environment in the repository.
    """
    private = [path.resolve() for path in hidden]
    allowed = {part for path in wanted if path.exists() for part in _carve(path, private)}
    return tuple(sorted(path for path in allowed if allowed.isdisjoint(path.parents)))


def _carve(path: Path, private: Sequence[Path]) -> Iterator[Path]:
    real = path.resolve()
    if not any(secret.parts[: len(real.parts)] == real.parts for secret in private):
        yield path
    elif real not in private and os.access(path, os.R_OK):
        for child in path.iterdir():
            if not child.is_symlink():
                yield from _carve(child, private)
