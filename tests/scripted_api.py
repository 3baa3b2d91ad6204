"""Anthropic's and OpenAI's APIs on loopback, following a script and keeping their own bill.

A step is a dict: `text`, `sh` (a shell command), `tool` (a name and its input), `status` and `headers`, `cut`,
`stall`, `usage` (sent as it is), and the token counts `fresh`, `out`, `read` and `write`.
The last step repeats.
"""

import json
import threading
from contextlib import contextmanager, suppress
from decimal import Decimal

from servers import serving

# Dollars per million tokens, from the makers' price lists: input, output, cache read, cache write.
RATES = {"claude-sonnet-4-6": ("3", "15", "0.3", "3.75"), "gpt-5.5": ("5", "30", "0.5", "5")}


class Api:
    def __init__(self, steps):
        self.steps, self.requests, self.bill_micros = steps, [], Decimal()
        self.lock, self.called, self.released = threading.Lock(), threading.Event(), threading.Event()

    def respond(self, request):
        raw = request.rfile.read(int(request.headers.get("Content-Length", 0)))
        route = request.path.partition("?")[0].rpartition("/")[2]
        if route not in ("messages", "responses", "completions"):
            return request.reply({}, status=404)
        body = json.loads(raw)
        with self.lock:
            number = len(self.requests)
            self.requests.append({"headers": request.headers, "body": body, "bytes": len(raw)})
            step = self.steps(body, raw) if callable(self.steps) else self.steps[min(number, len(self.steps) - 1)]
            if "status" not in step:
                limits = [body.get(name) for name in ("max_tokens", "max_output_tokens", "max_completion_tokens")]
                step = {"fresh": 1001, "out": 203, "read": 0, "write": 0} | step
                step["out"] = min([step["out"], *filter(None, limits)])
                tokens = (step["fresh"], step["out"], step["read"], step["write"])
                self.bill_micros += sum(n * Decimal(rate) for n, rate in zip(tokens, RATES[body["model"]], strict=True))
        self.called.set()
        if "status" in step:
            key = request.headers.get("x-api-key") or request.headers.get("authorization")
            return request.reply(
                {"type": "error", "error": {"message": f"no, {key}"}},
                status=step["status"],
                headers=step.get("headers"),
            )
        whole, events = {"messages": messages, "responses": responses, "completions": chat}[route](number, step, body)
        with suppress(OSError):
            return self._send(request, step, whole, events if body.get("stream") else None)

    def _send(self, request, step, whole, events):
        request.send_response(200)
        request.send_header("Content-Type", "text/event-stream" if events else "application/json")
        request.end_headers()
        named = (
            f"event: {event.get('type')}\n" * ("type" in event) + f"data: {json.dumps(event)}\n\n"
            for event in events or ()
        )
        text = json.dumps(whole)
        for number, piece in enumerate(named if events else (text[:20], text[20:])):
            if number == 1 and (step.get("cut") or (step.get("stall") and not self.released.wait(step["stall"]))):
                return
            request.wfile.write(piece.encode())


def messages(number, step, body):
    blocks = [{"type": "text", "text": step["text"]}] if "text" in step else []
    if call := ("Bash", {"command": step["sh"]}) if "sh" in step else step.get("tool"):
        blocks.append({"type": "tool_use", "id": f"toolu_{number}", "name": call[0], "input": call[1]})
    usage = {"input_tokens": step["fresh"], "output_tokens": 1}
    usage |= {"cache_read_input_tokens": step["read"], "cache_creation_input_tokens": step["write"]}
    final, stop = step.get("usage", {"output_tokens": step["out"]}), "tool_use" if call else "end_turn"
    start = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": body["model"], "usage": usage}
    events = [{"type": "message_start", "message": start | {"content": []}}]
    for index, block in enumerate(blocks):
        empty, delta = {"text": ""}, {"type": "text_delta", "text": block.get("text")}
        if block["type"] == "tool_use":
            empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        events += [
            {"type": "content_block_start", "index": index, "content_block": block | empty},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    events += [{"type": "message_delta", "delta": {"stop_reason": stop}, "usage": final}, {"type": "message_stop"}]
    return start | {"content": blocks, "stop_reason": stop, "usage": usage | final}, events


def responses(number, step, body):
    items = []
    if "text" in step:
        content = [{"type": "output_text", "text": step["text"], "annotations": []}]
        items.append({"type": "message", "id": f"msg_{number}", "role": "assistant", "content": content})
    if "sh" in step:
        arguments = json.dumps({"cmd": step["sh"]})
        items.append({"type": "function_call", "call_id": f"c{number}", "name": "exec_command", "arguments": arguments})
    given = step["fresh"] + step["read"] + step["write"]
    usage = {"input_tokens": given, "output_tokens": step["out"], "total_tokens": given + step["out"]}
    usage |= {"input_tokens_details": {"cached_tokens": step["read"]}} | step.get("usage", {})
    whole = {"id": f"resp_{number}", "status": "completed", "output": items, "usage": usage}
    done = [{"type": "response.output_item.done", "output_index": n, "item": item} for n, item in enumerate(items)]
    opening = {"type": "response.created", "response": {"id": whole["id"], "usage": None}}
    return whole, [opening, *done, {"type": "response.completed", "response": whole}]


def chat(number, step, body):
    usage = {"prompt_tokens": step["fresh"] + step["read"] + step["write"], "completion_tokens": step["out"]}
    usage |= {"prompt_tokens_details": {"cached_tokens": step["read"]}} | step.get("usage", {})
    said = {"role": "assistant", "content": step.get("text", "")}
    chunk = {"id": f"c{number}", "object": "chat.completion.chunk", "model": body["model"]}
    events = [chunk | {"choices": [{"index": 0, "delta": said}], "usage": None}]
    events += [chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]}]
    events += [chunk | {"choices": [], "usage": usage}] * bool(body.get("stream_options", {}).get("include_usage"))
    return {"choices": [{"index": 0, "message": said, "finish_reason": "stop"}], "usage": usage}, events


@contextmanager
def scripted_api(*steps):
    """Takes steps, or one function from a request's body and bytes to a step."""
    api = Api(steps[0] if callable(steps[0]) else list(steps))
    with serving(api.respond) as api.url:
        try:
            yield api
        finally:
            api.released.set()
