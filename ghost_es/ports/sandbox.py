"""Ghost code is untrusted. It runs only in a sandbox, which can touch only what it is given."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from ghost_es.core.events import BuildInputs, File
from ghost_es.core.text import one_line

MEMORY_GIB = 4  # for each process
MAX_OUTPUT_BYTES = 64 << 20
Stop = Literal["timeout", "output", "asked"]
Watcher = Callable[[bytes], bool]  # sees each piece of output; returns whether the command may go on


class Finished(Struct, frozen=True):
    code: int
    output: bytes
    stopped: Stop | None
    errors: bytes = b""  # the end of its stderr, if that was kept apart

    @property
    def text(self) -> str:
        return self.output.decode(errors="replace")

    @property
    def last_line(self) -> str:
        return one_line((self.errors.strip() or self.output.strip()).rpartition(b"\n")[2].decode(errors="replace"))


class GatewayAddress(NamedTuple):
    """The gateway, as a port on loopback and as a socket that can be bound into a sandbox."""

    port: int
    socket: Path


Network = Literal["none", "open"] | GatewayAddress


class Supplies(Struct, frozen=True, kw_only=True):
    """What a ghost is given beyond the system. All of it is read-only."""

    readable: tuple[Path, ...] = ()
    env: dict[str, str] = {}
    site_packages: tuple[Path, ...] = ()  # for its python3
    programs: tuple[Path, ...] = ()  # folders for its PATH
    tmp: Path | None = None  # the one exception: a $TMPDIR that outlasts the command


NO_SUPPLIES = Supplies()


class Sandbox(Protocol):
    name: str
    allows_servers: bool  # a ghost can listen on a socket of its own

    def gaps(self) -> str:
        """What it does not cover, for status."""

    def offers(self, program: str) -> bool:
        """Whether a ghost can start it."""

    def escapes(self, folder: Path) -> list[str]:
        """Tries to get out of it, against targets made in `folder`, and names each way that worked."""

    def run(
        self,
        argv: Sequence[str],
        *,
        workdir: Path,
        timeout_s: float,
        stdin: str = "",
        also_readable: Sequence[Path] = (),
        supplies: Supplies = NO_SUPPLIES,
        env: Mapping[str, str] | None = None,
        network: Network = "none",
        home_files: Mapping[str, str] | None = None,
        max_output_bytes: int = MAX_OUTPUT_BYTES,
        watch: Watcher = lambda piece: True,
        errors_apart: bool = False,
        look_at_its_home: Callable[[Path], None] = lambda home: None,
    ) -> Finished:
        """Raises Fault if the command could not be started. Its home can be looked at once, when it has ended."""


class Snapshot(NamedTuple):
    commit: str
    tree: Path
    left_out: str  # in words; empty if nothing was
    toolchains: tuple[str, ...] = ()  # the programs that are lent for its languages


class Opened(Struct):
    """The files of a snapshot that were read. Filled in when the watching ends; None if that cannot be told."""

    files: tuple[str, ...] | None = None


class Supplier(Protocol):
    def head(self) -> str | None:
        """The source's commit; None if the config names no source."""

    def source(self, commit: str | None = None) -> Snapshot | None:
        """The team's code at a commit, or else at that one."""

    def changed(self, since: str, until: str) -> set[str] | None:
        """The files that have changed; None if the first commit has gone. Going back to older code changes none."""

    def watching(self, supplies: Supplies) -> AbstractContextManager[Opened]: ...

    def gather(self, packages: Sequence[str]) -> BuildInputs:
        """Fetches what a build needs, and says exactly what that was. Raises PlanFailed or Fault."""

    def supplies(self, inputs: BuildInputs, document: File | None) -> Supplies:
        """Fetches again whatever has left the cache."""
