"""What a metered call must know of an API: what a request could cost, how to limit it, and where the usage is."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple, Protocol

from ghost_es.core.config import Api
from ghost_es.core.errors import Fault
from ghost_es.core.text import one_line
from ghost_es.money.prices import Usage

Body = dict[str, Any]
STANDARD_TIERS = (None, "auto", "default", "standard", "standard_only", "flex")
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)  # from JSON of the wrong shape
ANTHROPIC_IMAGE_TOKENS, OPENAI_IMAGE_TOKENS = 6000, 50_000
CHAT_LIMITS = ("max_completion_tokens", "max_tokens")
OPENAI_BILLABLE_AS = ("input", "cache_read", "cache_write")


class Unpriceable(Fault):
    def __init__(self, what: str) -> None:
        super().__init__(
            f"A call was refused, since the cap cannot price {one_line(what, 100)}.\nTurn that off in the seat."
        )


class Demand(NamedTuple):
    output_tokens: int
    billable_as: tuple[str, ...]  # the fields of Usage that its input could be counted in
    extra_input_tokens: int = 0  # beyond one for each byte
    answers: int = 1


class UsageReport(NamedTuple):
    usage: Usage
    is_final: bool = True


class Dialect(Protocol):
    def demand(self, body: Body) -> Demand:
        """Raises Unpriceable for whatever is billed apart from tokens, or adds input from elsewhere."""

    def limit(self, body: Body, output_tokens: int, upstream_url: str) -> None: ...

    def report(self, message: Body, earlier: Body) -> UsageReport | None:
        """From a whole answer or one event of a stream. `earlier` carries what the events before it said."""

    def is_refusal(self, message: Body) -> bool: ...


class Messages(Dialect):
    """Anthropic's."""

    CLIENT_TOOLS = ("custom", "bash_", "text_editor_")
    MIN_THINKING_TOKENS = 1024

    def demand(self, body: Body) -> Demand:
        _refuse_extras(body, ("mcp_servers", "container", "fallbacks"))
        if body.get("speed", "standard") != "standard" or body.get("inference_geo") not in (None, "", "global"):
            raise Unpriceable("a premium speed or region")
        for tool in body.get("tools") or ():
            if not (tool.get("type") or "custom").startswith(self.CLIENT_TOOLS):
                raise Unpriceable(f"the server-side tool {tool['type']}")
        for edit in (body.get("context_management") or {}).get("edits", ()):
            if not edit["type"].startswith("clear_"):
                raise Unpriceable(f"server-side {edit['type']}")

        images = 0
        for block in _objects_in(body["messages"]):
            if block.get("type") in ("image", "document") and isinstance(source := block.get("source"), dict):
                if block["type"] == "document" and source.get("type") not in ("text", "content"):
                    raise Unpriceable("a document that is not plain text")
                if block["type"] == "image":
                    images += 1
        caching = [
            block["cache_control"] for block in _objects_in(body) if isinstance(block.get("cache_control"), dict)
        ]
        writes = {"cache_write" if control.get("ttl", "5m") == "5m" else "cache_write_1h" for control in caching}
        return Demand(_positive(body["max_tokens"]), ("input", "cache_read", *writes), images * ANTHROPIC_IMAGE_TOKENS)

    def limit(self, body: Body, output_tokens: int, upstream_url: str) -> None:
        body["max_tokens"] = output_tokens
        thinking = body.get("thinking")
        if isinstance(thinking, dict) and isinstance(budget := thinking.get("budget_tokens"), int):
            thinking["budget_tokens"] = min(budget, output_tokens - 1)  # it has to stay under max_tokens
            if thinking["budget_tokens"] < self.MIN_THINKING_TOKENS:
                del body["thinking"]
                body.pop("context_management", None)  # whose edits need thinking

    def report(self, message: Body, earlier: Body) -> UsageReport | None:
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
        return UsageReport(counted, is_final=not is_the_start)

    def is_refusal(self, message: Body) -> bool:
        return bool(message.get("delta", message).get("stop_reason") == "refusal")


class Responses(Dialect):
    """OpenAI's, which Codex speaks."""

    CLIENT_TOOLS = ("function", "custom", "namespace", "local_shell", "apply_patch")
    DEFAULT_OUTPUT_TOKENS = 32_000  # Codex sends no limit

    def demand(self, body: Body) -> Demand:
        _refuse_extras(body, ("previous_response_id", "conversation", "prompt", "background", "context_management"))
        parts = list(_objects_in(body.get("input")))
        for offer in (body, *parts):  # an input item can offer tools too
            for tool in offer["tools"] if isinstance(offer.get("tools"), list) else ():
                is_a_local_search = tool["type"] == "tool_search" and tool.get("execution") == "client"
                if tool["type"] not in self.CLIENT_TOOLS and not is_a_local_search:
                    raise Unpriceable(f"the server-side tool {tool['type']}")
        for part in parts:
            if part.get("type") in ("input_file", "input_audio", "item_reference") or part.keys() == {"id"}:
                raise Unpriceable("a file, or a reference to stored input")
        images = [part.get("type") for part in parts].count("input_image")
        wanted = _positive(body.get("max_output_tokens") or self.DEFAULT_OUTPUT_TOKENS)
        return Demand(wanted, OPENAI_BILLABLE_AS, images * OPENAI_IMAGE_TOKENS)

    def limit(self, body: Body, output_tokens: int, upstream_url: str) -> None:
        body["max_output_tokens"] = output_tokens

    def report(self, message: Body, earlier: Body) -> UsageReport | None:
        if (usage := message.get("response", message).get("usage")) is None:
            return None
        details, total = usage.get("input_tokens_details"), usage.get("total_tokens")
        return UsageReport(openai_usage(usage["input_tokens"], usage["output_tokens"], details, total))

    def is_refusal(self, message: Body) -> bool:
        answer = message.get("response", message)
        was_filtered = (answer.get("incomplete_details") or {}).get("reason") == "content_filter"
        return was_filtered or any(part.get("type") == "refusal" for part in _objects_in(answer.get("output")))


class ChatCompletions(Dialect):
    """OpenAI's, which many other servers speak too."""

    DEFAULT_OUTPUT_TOKENS = 16_000

    def demand(self, body: Body) -> Demand:
        _refuse_extras(body, ("web_search_options", "audio", "prediction", "plugins", "best_of"))
        for tool in body.get("tools") or ():
            if tool["type"] not in ("function", "custom"):
                raise Unpriceable(f"the server-side tool {tool['type']}")
        kinds = [part.get("type") for part in _objects_in(body["messages"])]
        if "file" in kinds or "input_audio" in kinds or "search" in body["model"]:
            raise Unpriceable("a file, sound or a model that searches the web")
        limits = [_positive(body[name]) for name in CHAT_LIMITS if body.get(name)]
        wanted, images = min(limits, default=self.DEFAULT_OUTPUT_TOKENS), kinds.count("image_url")
        return Demand(wanted, OPENAI_BILLABLE_AS, images * OPENAI_IMAGE_TOKENS, answers=_positive(body.get("n") or 1))

    def limit(self, body: Body, output_tokens: int, upstream_url: str) -> None:
        """OpenAI's newer models refuse the old name, and other servers may not know the new one."""
        body.pop("max_tokens", None)
        body |= dict.fromkeys(CHAT_LIMITS[:1] if "api.openai.com/" in upstream_url else CHAT_LIMITS, output_tokens)
        if body.get("stream"):
            body["stream_options"] = {"include_usage": True}

    def report(self, message: Body, earlier: Body) -> UsageReport | None:
        if (usage := message.get("usage")) is None:
            return None
        is_a_running_count = message.get("object") == "chat.completion.chunk" and any(
            not choice.get("finish_reason") and choice.get("delta") for choice in message.get("choices") or ()
        )
        details, total = usage.get("prompt_tokens_details"), usage.get("total_tokens")
        counted = openai_usage(usage["prompt_tokens"], usage["completion_tokens"], details, total)
        reasoning = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens") or 0
        if reasoning > counted.output:  # so it cannot have been counted there
            counted = counted._replace(output=counted.output + reasoning)
        return UsageReport(counted, is_final=not is_a_running_count)

    def is_refusal(self, message: Body) -> bool:
        return any(
            choice.get("finish_reason") == "content_filter"
            or (choice.get("message") or choice.get("delta") or {}).get("refusal")
            for choice in message.get("choices") or ()
        )


ROUTES: dict[tuple[Api, str], Dialect] = {
    ("anthropic", "/v1/messages"): Messages(),
    ("openai", "/v1/responses"): Responses(),
    ("openai", "/v1/chat/completions"): ChatCompletions(),
}


def messages_in(answer: bytes) -> list[bytes]:
    """The JSON of each event of a stream, or of a whole answer, whichever was asked for."""
    if answer.lstrip().startswith(b"{"):
        return [answer]
    return [line[5:] for line in answer.splitlines() if line.startswith(b"data:") and b"{" in line]


def error_in(message: Body) -> Body | None:
    """An answer that began with 200 can still end in one. The three APIs put it in nearly the same place."""
    error = message.get("error") or (message.get("response") or {}).get("error")
    if error:
        return error if isinstance(error, dict) else {"message": error}
    return message if message.get("type") in ("error", "response.failed") else None


def drop_the_old_limit(body: Body, complaint: str) -> bool:
    """For a host that refuses the old name and asks for the new one, as Azure does. Returns whether it was that."""
    return all(name in complaint and name in body for name in CHAT_LIMITS) and bool(body.pop("max_tokens"))


def _refuse_extras(body: Body, fields: Collection[str]) -> None:
    for field in fields:
        if body.get(field) not in (None, False, [], ""):
            raise Unpriceable(f"a request with {field}")
    if body.get("service_tier") not in STANDARD_TIERS:
        raise Unpriceable(f"the service tier {body['service_tier']}")


def _positive(value: object) -> int:
    if type(value) is not int or value < 1:
        raise ValueError(value)
    return value


def _objects_in(value: object) -> Iterator[Body]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from _objects_in(inner)


def openai_usage(input_tokens: int, output_tokens: int, details: Body | None, total_tokens: int | None = None) -> Usage:
    """OpenAI counts cached tokens within the input. Some other servers count reasoning in the total alone."""
    Usage(output=output_tokens).checked()  # or the total could hide a count that makes no sense
    output_tokens += max((total_tokens or 0) - input_tokens - output_tokens, 0)
    read, written = ((details or {}).get(name) or 0 for name in ("cached_tokens", "cache_write_tokens"))
    return Usage(input_tokens - read - written, output_tokens, read, written)
