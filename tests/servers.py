"""Scripted servers on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def serving(respond):
    """`respond(request)` answers with request.reply(...). Yields the server's address."""

    class Handler(BaseHTTPRequestHandler):
        def reply(self, body, status=200, headers=None):
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body)

        def do_GET(self):
            respond(self)

        do_HEAD = do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def chat(answer):
    """An OpenAI-compatible server whose model is the function `answer(prompt)`."""

    def respond(request):
        body = json.loads(request.rfile.read(int(request.headers["Content-Length"])))
        first, last = body["messages"][0], body["messages"][-1]
        opens_a_build = first["role"] == "system" and len(body["messages"]) == 2
        prompt = first["content"] if opens_a_build else last["content"]
        request.reply({"choices": [{"message": {"content": answer(prompt)}}]})

    return serving(respond)
