"""Anthropic's and OpenAI's APIs on loopback, following a script and keeping their own bill.

A step is a dict: `text`, `sh` (a shell command), `tool` (a name and its input, after a server for Codex),
`finds` (Codex's search for tools), `status` and `headers`, `cut`,
`stall`, `usage` (sent as it is), `error` (the body of a `status`, or else inside a 200), `refuses`, `thinks` (for so
many tokens), `busy_s` (429 for so long, then the next step), and the token counts `fresh`, `out`, `read` and `write`.
The last step repeats.
"""

import json
import math
import threading
import time
from contextlib import contextmanager, suppress
from decimal import Decimal

from servers import serving

# Dollars per million tokens, from the makers' price lists: input, output, cache read, cache write.
RATES = {
    "claude-sonnet-4-6": ("3", "15", "0.3", "3.75"),
    "claude-sonnet-5-6": ("2", "10", "0.1", "2.5"),
    "gpt-5.5": ("5", "30", "0.5", "5"),
    "gpt-6.1-sol": ("2", "10", "0.1", "2"),
}
COUNTS = ("fresh", "out", "read", "write")


class Api:
    def __init__(self, steps):
        self.steps, self.requests, self.bill_micros = steps, [], Decimal()
        self._taken, self._busy_until = 0, None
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
            step = self._next_step(body, raw)
            if "status" not in step:
                step = self._billed(step, body, route)
        self.called.set()
        if "status" in step:
            key = request.headers.get("x-api-key") or request.headers.get("authorization")
            error = step.get("error", {"message": f"no, {key}"})
            return request.reply({"type": "error", "error": error}, status=step["status"], headers=step.get("headers"))
        whole, events = {"messages": messages, "responses": responses, "completions": chat}[route](number, step, body)
        with suppress(OSError):
            return self._send(request, step, whole, events if body.get("stream") else None)

    def _next_step(self, body, raw):
        if callable(self.steps):
            return self.steps(body, raw)
        step = self.steps[min(self._taken, len(self.steps) - 1)]
        if "busy_s" in step:
            self._busy_until = self._busy_until or time.monotonic() + step["busy_s"]
            if (left_s := self._busy_until - time.monotonic()) > 0:
                error = {"type": "rate_limit_error", "code": "rate_limit_exceeded", "message": "Rate limit reached."}
                return {"status": 429, "error": error, "headers": {"Retry-After": math.ceil(left_s)}}
        self._taken, self._busy_until = self._taken + 1, None
        return self._next_step(body, raw) if "busy_s" in step else step

    def _billed(self, step, body, route):
        """Thinking comes out of the output limit. A failed answer is billed for what it had reported."""
        limits = [body.get(name) for name in ("max_tokens", "max_output_tokens", "max_completion_tokens")]
        limit, step = (
            min(filter(None, limits), default=math.inf),
            {"fresh": 1001, "out": 203, "read": 0, "write": 0} | step,
        )
        step["out"] = min(step["out"] + step.get("thinks", 0), limit)
        if step.get("thinks", 0) >= limit:
            step |= {"text": "", "ran_out": True}
        if "error" in step:
            step |= {"out": 1} if route == "messages" and body.get("stream") else dict.fromkeys(COUNTS, 0)
        self.bill_micros += sum(step[n] * Decimal(rate) for n, rate in zip(COUNTS, RATES[body["model"]], strict=True))
        return step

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
    stop = "refusal" if step.get("refuses") else "max_tokens" if step.get("ran_out") else stop
    start = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": body["model"], "usage": usage}
    events = [{"type": "message_start", "message": start | {"content": []}}]
    if "error" in step:
        return (failed := {"type": "error", "error": step["error"]}), [*events, failed]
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
    if "sh" in step and "exec_command" not in [tool.get("name") for tool in body.get("tools") or ()]:  # code mode
        script = f"text(await tools.exec_command({json.dumps({'cmd': step['sh']})}))"
        items.append({"type": "custom_tool_call", "call_id": f"c{number}", "name": "exec", "input": script})
    elif "sh" in step:
        arguments = json.dumps({"cmd": step["sh"]})
        items.append({"type": "function_call", "call_id": f"c{number}", "name": "exec_command", "arguments": arguments})
    elif "finds" in step:
        search = {"execution": "client", "arguments": {"query": step["finds"]}}
        items.append({"type": "tool_search_call", "call_id": f"c{number}", **search})
    elif "tool" in step:
        server, name, arguments = step["tool"]
        call = {"namespace": server, "name": name, "arguments": json.dumps(arguments)}
        items.append({"type": "function_call", "call_id": f"c{number}", **call})
    given = step["fresh"] + step["read"] + step["write"]
    usage = {"input_tokens": given, "output_tokens": step["out"], "total_tokens": given + step["out"]}
    usage |= {"input_tokens_details": {"cached_tokens": step["read"]}} | step.get("usage", {})
    whole = {"id": f"resp_{number}", "status": "completed", "output": items, "usage": usage}
    done = [{"type": "response.output_item.done", "output_index": n, "item": item} for n, item in enumerate(items)]
    opening = {"type": "response.created", "response": {"id": whole["id"], "usage": None}}
    if error := step.get("error", step.get("refuses") and {"code": "invalid_prompt", "message": "Flagged."}):
        failed = (
            whole | {"status": "failed", "output": [], "error": error} | ({"usage": None} if "error" in step else {})
        )
        return failed, [opening, {"type": "response.failed", "response": failed}]
    return whole, [opening, *done, {"type": "response.completed", "response": whole}]


def chat(number, step, body):
    usage = {"prompt_tokens": step["fresh"] + step["read"] + step["write"], "completion_tokens": step["out"]}
    usage |= {"prompt_tokens_details": {"cached_tokens": step["read"]}} | step.get("usage", {})
    said = {"role": "assistant", "content": step.get("text", "")}
    chunk = {"id": f"c{number}", "object": "chat.completion.chunk", "model": body["model"]}
    events = [chunk | {"choices": [{"index": 0, "delta": said}], "usage": None}]
    if "error" in step:
        return {"error": step["error"]}, [*events, {"error": step["error"]}]
    stop = "content_filter" if step.get("refuses") else "length" if step.get("ran_out") else "stop"
    events += [chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": stop}]}]
    events += [chunk | {"choices": [], "usage": usage}] * bool(body.get("stream_options", {}).get("include_usage"))
    return {"choices": [{"index": 0, "message": said, "finish_reason": stop}], "usage": usage}, events


@contextmanager
def scripted_api(*steps):
    """Takes steps, or one function from a request's body and bytes to a step."""
    api = Api(steps[0] if callable(steps[0]) else list(steps))
    with serving(api.respond) as api.url:
        try:
            yield api
        finally:
            api.released.set()
