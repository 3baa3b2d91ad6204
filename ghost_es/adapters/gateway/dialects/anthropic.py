"""Anthropic's Messages API."""

from ghost_es.adapters.gateway.dialects import Body, Demand, Report, Unpriceable, objects_in, positive, refuse_extras
from ghost_es.money.prices import Usage

IMAGE_TOKENS = 6000
MIN_THINKING_TOKENS = 1024
CLIENT_TOOLS = ("custom", "bash_", "text_editor_")


def demand(body: Body) -> Demand:
    refuse_extras(body, ("mcp_servers", "container", "fallbacks"))
    if body.get("speed", "standard") != "standard" or body.get("inference_geo") not in (None, "", "global"):
        raise Unpriceable("a premium speed or region")
    for tool in body.get("tools") or ():
        if not (tool.get("type") or "custom").startswith(CLIENT_TOOLS):
            raise Unpriceable(f"the server-side tool {tool['type']}")
    for edit in (body.get("context_management") or {}).get("edits", ()):
        if not edit["type"].startswith("clear_"):
            raise Unpriceable(f"server-side {edit['type']}")

    images = 0
    for block in objects_in(body["messages"]):
        if block.get("type") in ("image", "document") and isinstance(source := block.get("source"), dict):
            if block["type"] == "document" and source.get("type") not in ("text", "content"):
                raise Unpriceable("a document that is not plain text")
            images += block["type"] == "image"
    caching = [block["cache_control"] for block in objects_in(body) if isinstance(block.get("cache_control"), dict)]
    writes = {"cache_write" if control.get("ttl", "5m") == "5m" else "cache_write_1h" for control in caching}
    return Demand(positive(body["max_tokens"]), ("input", "cache_read", *writes), images * IMAGE_TOKENS)


def limit(body: Body, output_tokens: int, upstream_url: str) -> None:
    body["max_tokens"] = output_tokens
    thinking = body.get("thinking")
    if isinstance(thinking, dict) and isinstance(budget := thinking.get("budget_tokens"), int):
        thinking["budget_tokens"] = min(budget, output_tokens - 1)  # it has to stay under max_tokens
        if thinking["budget_tokens"] < MIN_THINKING_TOKENS:
            del body["thinking"]
            body.pop("context_management", None)  # whose edits need thinking


def report(message: Body, earlier: Body) -> Report | None:
    is_the_start = message.get("type") == "message_start"
    if (usage := (message["message"] if is_the_start else message).get("usage")) is None:
        return None
    earlier |= {name: value for name, value in usage.items() if value is not None}
    long_lived = (earlier.get("cache_creation") or {}).get("ephemeral_1h_input_tokens") or 0
    counted = Usage(
        input=earlier["input_tokens"],
        output=usage.get("output_tokens", 0) if is_the_start else usage["output_tokens"],
        cache_read=earlier.get("cache_read_input_tokens") or 0,
        cache_write=(earlier.get("cache_creation_input_tokens") or 0) - long_lived,
        cache_write_1h=long_lived,
    )
    return Report(counted, is_final=not is_the_start)


def is_refusal(message: Body) -> bool:
    return bool(message.get("delta", message).get("stop_reason") == "refusal")
