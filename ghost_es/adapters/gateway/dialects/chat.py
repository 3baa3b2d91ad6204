"""OpenAI's Chat Completions, which many other servers speak too."""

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
from ghost_es.adapters.gateway.dialects.responses import BILLABLE_AS, IMAGE_TOKENS

DEFAULT_OUTPUT_TOKENS = 16_000
LIMITS = ("max_completion_tokens", "max_tokens")


def demand(body: Body) -> Demand:
    refuse_extras(body, ("web_search_options", "audio", "prediction", "plugins", "best_of"))
    for tool in body.get("tools") or ():
        if tool["type"] not in ("function", "custom"):
            raise Unpriceable(f"the server-side tool {tool['type']}")
    kinds = [part.get("type") for part in objects_in(body["messages"])]
    if "file" in kinds or "input_audio" in kinds or "search" in body["model"]:
        raise Unpriceable("a file, sound or a model that searches the web")
    wanted = min((positive(body[name]) for name in LIMITS if body.get(name)), default=DEFAULT_OUTPUT_TOKENS)
    return Demand(wanted, BILLABLE_AS, kinds.count("image_url") * IMAGE_TOKENS, answers=positive(body.get("n") or 1))


def limit(body: Body, output_tokens: int, upstream_url: str) -> None:
    """OpenAI's newer models refuse the old name, and other servers may not know the new one."""
    body.pop("max_tokens", None)
    body |= dict.fromkeys(LIMITS[:1] if "api.openai.com/" in upstream_url else LIMITS, output_tokens)
    if body.get("stream"):
        body["stream_options"] = {"include_usage": True}


def drop_the_old_limit(body: Body, complaint: str) -> bool:
    """For a host that refuses the old name and asks for the new one, as Azure does. Returns whether it was that."""
    return all(name in complaint and name in body for name in LIMITS) and bool(body.pop("max_tokens"))


def report(message: Body, earlier: Body) -> Report | None:
    if (usage := message.get("usage")) is None:
        return None
    is_a_running_count = message.get("object") == "chat.completion.chunk" and any(
        not choice.get("finish_reason") and choice.get("delta") for choice in message.get("choices") or ()
    )
    counted = openai_usage(
        usage["prompt_tokens"],
        usage["completion_tokens"],
        usage.get("prompt_tokens_details"),
        usage.get("total_tokens"),
    )
    reasoning = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens") or 0
    if reasoning > counted.output:  # so it cannot have been counted there
        counted = counted._replace(output=counted.output + reasoning)
    return Report(counted, is_final=not is_a_running_count)


def is_refusal(message: Body) -> bool:
    return any(
        choice.get("finish_reason") == "content_filter"
        or (choice.get("message") or choice.get("delta") or {}).get("refusal")
        for choice in message.get("choices") or ()
    )
