"""OpenAI's Responses API."""

from ghost_es.adapters.gateway.dialects import (
    Body,
    Demand,
    Report,
    Unpriceable,
    objects_in,
    openai_usage,
    positive,
    refuse_extras,
)

DEFAULT_OUTPUT_TOKENS = 32_000  # Codex sends no limit
IMAGE_TOKENS = 50_000
CLIENT_TOOLS = ("function", "custom", "namespace", "local_shell", "apply_patch")
BILLABLE_AS = ("input", "cache_read", "cache_write")


def demand(body: Body) -> Demand:
    refuse_extras(body, ("previous_response_id", "conversation", "prompt", "background", "context_management"))
    parts = list(objects_in(body.get("input")))
    for offer in (body, *parts):  # an input item can offer tools too
        for tool in offer["tools"] if isinstance(offer.get("tools"), list) else ():
            if tool["type"] not in CLIENT_TOOLS and (tool["type"], tool.get("execution")) != ("tool_search", "client"):
                raise Unpriceable(f"the server-side tool {tool['type']}")
    for part in parts:
        if part.get("type") in ("input_file", "input_audio", "item_reference") or part.keys() == {"id"}:
            raise Unpriceable("a file, or a reference to stored input")
    images = sum(part.get("type") == "input_image" for part in parts)
    return Demand(positive(body.get("max_output_tokens") or DEFAULT_OUTPUT_TOKENS), BILLABLE_AS, images * IMAGE_TOKENS)


def limit(body: Body, output_tokens: int, upstream_url: str) -> None:
    body["max_output_tokens"] = output_tokens


def report(message: Body, earlier: Body) -> Report | None:
    if (usage := message.get("response", message).get("usage")) is None:
        return None
    details, total = usage.get("input_tokens_details"), usage.get("total_tokens")
    return Report(openai_usage(usage["input_tokens"], usage["output_tokens"], details, total))


def is_refusal(message: Body) -> bool:
    answer = message.get("response", message)
    was_filtered = (answer.get("incomplete_details") or {}).get("reason") == "content_filter"
    return was_filtered or any(part.get("type") == "refusal" for part in objects_in(answer.get("output")))
