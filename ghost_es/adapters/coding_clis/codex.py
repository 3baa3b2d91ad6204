"""Codex, kept from the user's instructions, hooks, MCP servers and memories."""

import json
import re
from base64 import urlsafe_b64decode
from contextlib import suppress
from pathlib import Path
from typing import Any

from ghost_es.adapters.coding_clis import MAX_PIECE_CHARS, Heard, Launch, Route
from ghost_es.adapters.gateway.dialects import openai_usage
from ghost_es.core.config import Api
from ghost_es.core.text import iso, keep_ends
from ghost_es.storage import clock
from ghost_es.storage.files import is_plain_file

NAME = "codex"
API: Api = "openai"
TESTED_VERSION = "0.177.3"
INSTALL = "npm install -g @openai/codex"
COMPANIONS: tuple[str, ...] = ("codex-code-mode-host",)
SETTINGS = (
    "agents.enabled=false",  # the multi_agent feature does not hold for the newer models
    "approval_policy=never",
    "analytics.enabled=false",
    "project_doc_max_bytes=0",
    "skills.include_instructions=false",
    "web_search=disabled",
    "shell_environment_policy.inherit=all",  # which the sandbox has cleared of all but the ghost's own
    'shell_environment_policy.exclude=["GHOST_KEY"]',
    "allow_login_shell=false",  # a login shell would reset PATH, and run.sh must meet the same programs later
)
LOGIN_FILE, MAX_LOGIN_BYTES = ".codex/auth.json", 100_000
TOKENS = ("id_token", "access_token", "refresh_token")
FEATURES_OFF = ("memories", "hooks", "plugins", "apps", "multi_agent", "unbounded_connection_retries")


def launch(model: str, route: Route, role: str, *, with_tools: bool) -> Launch:
    settings = list(SETTINGS)
    if route.base_url:
        key = "requires_openai_auth=true" if route.is_login else 'env_key="GHOST_KEY"'
        provider = f'name="ghost",base_url={json.dumps(route.base_url)},{key},wire_api="responses"'
        settings += [
            "model_provider=ghost",
            f"model_providers.ghost={{{provider},request_max_retries=1,stream_max_retries=1}}",
        ]
    arguments = [
        *("exec", "--json", "--skip-git-repo-check", f"--model={model}"),
        *("--ephemeral", "--ignore-user-config", "--ignore-rules"),
        *("--sandbox", "danger-full-access"),  # it is inside ours, where its own fails silently for root
        *(word for setting in settings for word in ("-c", setting)),
        *(word for feature in FEATURES_OFF for word in ("--disable", feature)),
        "-",
    ]
    if route.is_login:
        return Launch(arguments, {}, {LOGIN_FILE: route.secret})
    return Launch(arguments, {"GHOST_KEY": route.secret}, {})


def renewed_login(login: str, its_home: Path) -> str | None:
    """Ghost code can write that copy, so only tokens are taken from it, and only if they name the same account."""
    copy = its_home / LOGIN_FILE
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        if not (is_plain_file(copy) and copy.resolve() == copy and copy.stat().st_size <= MAX_LOGIN_BYTES):
            return None
        old, new = json.loads(login), json.loads(copy.read_bytes())
        tokens = {name: new["tokens"][name] for name in TOKENS}
        are_plain = all(re.fullmatch(r"[\w.~+/=-]+", token, re.ASCII) for token in tokens.values())
        if are_plain and _owner(new["tokens"]) == _owner(old["tokens"]) and tokens.items() - old["tokens"].items():
            return json.dumps(old | {"tokens": old["tokens"] | tokens, "last_refresh": iso(clock.now())})
    return None


def _owner(tokens: dict[str, str]) -> list[object]:
    named: list[object] = [tokens.get("account_id")]
    for name in ("id_token", "access_token"):
        parts = tokens[name].split(".")
        claims = json.loads(urlsafe_b64decode(f"{parts[1]}==")) if len(parts) == 3 else {}
        chatgpt = claims.get("https://api.openai.com/auth", {})
        named += [claims.get("sub"), chatgpt.get("chatgpt_account_id"), chatgpt.get("chatgpt_user_id")]
    return named


def hear(event: dict[str, Any], heard: Heard) -> None:
    match event:
        case {"type": "item.started", "item": {"type": "command_execution", "command": command}}:
            heard.doing.append(f"$ {command}")
            heard.awaits_the_model = False
        case {"type": "turn.started"}:
            heard.awaits_the_model = True
        case {"type": "item.completed", "item": item}:
            heard.in_mid_call = True  # it has used the model, and reports how much only at the very end
            heard.awaits_the_model = True
            _tell(item, heard)
        case {"type": "turn.completed", "usage": usage}:
            heard.finished = True
            cached = {"cached_tokens": usage.get("cached_input_tokens")}
            heard.usage.append(openai_usage(usage["input_tokens"], usage["output_tokens"], cached).checked())
            heard.in_mid_call = False
        case {"type": "turn.failed", "error": {"message": message}}:
            heard.finished, heard.error = True, str(message)


def _tell(item: dict[str, Any], heard: Heard) -> None:
    match item:
        case {"type": "agent_message", "text": text}:
            heard.answer = text
            heard.transcript.append(text)
        case {"type": "command_execution", "command": command, "aggregated_output": output}:
            heard.transcript += [f"$ {keep_ends(command, MAX_PIECE_CHARS)}", keep_ends(output, MAX_PIECE_CHARS)]
        case {"type": "file_change", "changes": changes}:
            heard.doing += [f"Write {change['path'].rpartition('/build/')[2]}" for change in changes]
            heard.transcript += heard.doing[-len(changes) :]
