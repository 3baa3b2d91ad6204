"""Claude Code, kept from the user's instructions, hooks, MCP servers and memories."""

from pathlib import Path
from typing import Any

from ghost_es.adapters.coding_clis import MAX_PIECE_CHARS, Heard, Launch, Route
from ghost_es.adapters.gateway.dialects import Messages
from ghost_es.core.config import MAX_USD, Api
from ghost_es.core.text import keep_ends
from ghost_es.money.prices import Usage

NAME = "claude"
API: Api = "anthropic"
TESTED_VERSION = "2.1.358"
INSTALL = "npm install -g @anthropic-ai/claude-code"
COMPANIONS: tuple[str, ...] = ()
TOOLS = "Bash,Read,Write,Edit"
MAX_TURNS = 100
ENV = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # or @/some/path in a document would send that file
    "CLAUDE_CODE_MAX_RETRIES": "2",
    "CLAUDE_CODE_MAX_OUTPUT_TOKENS": "16000",
}


def launch(model: str, route: Route, role: str, *, with_tools: bool) -> Launch:
    arguments = [
        *("-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages", f"--model={model}"),
        *("--safe-mode", "--setting-sources", "", "--strict-mcp-config", "--no-session-persistence"),
        *("--disable-slash-commands", "--permission-mode", "dontAsk", "--max-turns", str(MAX_TURNS)),
        *("--system-prompt", role),
        *(("--tools", TOOLS, "--allowedTools", TOOLS) if with_tools else ("--tools", "")),
    ]
    env = ENV | {"CLAUDE_CODE_OAUTH_TOKEN" if route.is_login else "ANTHROPIC_API_KEY": route.secret}
    return Launch(arguments, env | ({"ANTHROPIC_BASE_URL": route.base_url} if route.base_url else {}), {})


def renewed_login(login: str, its_home: Path) -> str | None:
    return None  # its token lasts a year


def hear(event: dict[str, Any], heard: Heard) -> None:
    match event:
        case {"type": "stream_event", "event": {"type": "message_start" | "message_delta"} as streamed}:
            _meter(streamed, heard)
        case {"type": "system", "status": "requesting"}:
            heard.awaits_the_model = True
        case {"type": "assistant", "message": {"model": model, "content": blocks}} if model != "<synthetic>":
            for block in blocks:
                _tell(block, heard)
        case {"type": "user", "message": {"content": [*blocks]}}:
            results = (block.get("content") for block in blocks if block.get("type") == "tool_result")
            heard.transcript += [keep_ends(result, MAX_PIECE_CHARS) for result in results if isinstance(result, str)]
        case {"type": "result"}:
            usd = event.get("total_cost_usd")
            heard.finished = True
            heard.own_usd = usd if isinstance(usd, int | float) and 0 <= usd < MAX_USD else None
            if event.get("is_error") and event.get("subtype") == "success":  # how it reports a failed API call
                heard.error = str(event.get("result"))
            else:
                heard.answer = str(event.get("result") or "")


def _meter(streamed: dict[str, Any], heard: Heard) -> None:
    heard.in_mid_call = heard.awaits_the_model = streamed["type"] == "message_start"
    try:
        if heard.in_mid_call:
            heard.usage.append(Usage())
            heard.was_refused = False
            usage = reported.usage if (reported := Messages().report(streamed, {})) else Usage()
        else:
            heard.was_refused = Messages().is_refusal(streamed)
            usage = heard.usage[-1]._replace(output=streamed["usage"]["output_tokens"])
        heard.usage[-1] = usage.checked()
    except (ValueError, LookupError, TypeError):
        heard.usage_is_unreadable = True


def _tell(block: dict[str, Any], heard: Heard) -> None:
    match block:
        case {"type": "text", "text": text}:
            heard.transcript.append(text)
        case {"type": "tool_use", "input": {"command": command}}:
            heard.doing.append(f"$ {command}")
            heard.transcript.append(f"$ {keep_ends(command, MAX_PIECE_CHARS)}")
        case {"type": "tool_use", "name": tool, "input": {"file_path": path}}:
            heard.doing.append(f"{tool} {path.rpartition('/build/')[2]}")
            heard.transcript.append(heard.doing[-1])
