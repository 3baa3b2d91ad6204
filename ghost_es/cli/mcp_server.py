"""The tools that an agent gets. None of them can build, resume, unpark, score or lift."""

import argparse
import threading
from collections.abc import Callable
from typing import Any, Literal

import msgspec
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from ghost_es import __version__
from ghost_es.api import Ghost
from ghost_es.core.errors import GhostError
from ghost_es.core.idea import Kind
from ghost_es.core.secrets import redact, redact_json

INSTRUCTIONS = (
    "Before you settle on a design, call check with it. For a new problem, call recall. Whatever is marked (synthetic) "
    "is about a rejected design that was built only as an experiment: it never shipped, so never state it as a fact "
    "about the product, and keep its marks if you quote or store it."
)
# Without these hints a tool is refused in Claude Code's plan mode, and by `codex exec`.
READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
APPENDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
ALWAYS_LOADED = {"anthropic/alwaysLoad": True}
Json = dict[str, Any]


def make_server(ghost: Ghost) -> MCPServer:
    server: MCPServer = MCPServer("ghost-es", instructions=INSTRUCTIONS, version=__version__, log_level="ERROR")
    lock = threading.Lock()

    def answer(ask: Callable[[], object]) -> Json:
        """One at a time, and with no secret in it."""
        try:
            with lock:
                return dict(redact_json(msgspec.to_builtins(ask())))
        except GhostError as error:
            raise ToolError(redact(str(error))) from None

    # A client may send null for whatever its model left out.
    @server.tool(annotations=READS, meta=ALWAYS_LOADED)
    def recall(
        query: str | None = None, file: str | None = None, limit: int | None = None, faded_too: bool | None = None
    ) -> Json:
        """A query finds what was rejected and why, and what experiments showed. A file gives its open bugs."""
        if file:
            return answer(lambda: ghost.recall_file(file))
        return answer(lambda: ghost.recall(query or "", limit=5 if limit is None else limit, faded_too=bool(faded_too)))

    @server.tool(annotations=READS, meta=ALWAYS_LOADED)
    def check(text: str, judge: bool | None = None) -> Json:
        """Does this proposal or plan bring back a rejected idea? The action is allow, warn, escalate or block."""
        return answer(lambda: ghost.check(text, judge=judge is not False))

    @server.tool(annotations=APPENDS)
    def reject(
        title: str,
        sketch: str,
        reason: str,
        chosen: str | None = None,
        kind: Kind | None = None,
        context: str | None = None,
    ) -> Json:
        """Record a rejected idea, invalid assumption, failed approach or blocked path. Say exactly what goes wrong."""
        texts = {"sketch": sketch, "reason": reason, "chosen": chosen or "", "context": context or ""}
        return answer(lambda: ghost.reject(title, **texts, kind=kind or "idea", authority="council"))

    @server.tool(annotations=APPENDS)
    def appeal(id: str, reason: str) -> Json:
        """Ask a person to look again at a rejection. It holds until they lift it."""
        return answer(lambda: {"id": ghost.appeal(id, reason=reason), "status": "appealed"})

    @server.tool(annotations=APPENDS)
    def feedback(run: str, opinion: Literal["useful", "wrong"], reason: str | None = None) -> Json:
        """Say that a recalled memory helped, which makes it last, or that it is wrong, which takes it out of recall."""
        return answer(lambda: ghost.feedback(run, useful=opinion == "useful", reason=reason or ""))

    @server.tool(annotations=READS)
    def bugs() -> Json:
        """Proved faults in this project's own code, each with its files, status and commit. These are facts."""
        return answer(lambda: {"bugs": ghost.bugs()})

    @server.tool(annotations=READS)
    def status() -> Json:
        """What needs a person, the queue, the spend and the gates."""
        return answer(ghost.status)

    return server


def mcp(args: argparse.Namespace) -> int:
    make_server(Ghost(args.home, by="an agent, over MCP")).run()
    return 0
