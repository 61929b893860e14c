"""A server on this machine that answers as a chat model's does, with what a test tells it to."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


def completion(content, finish_reason="stop", **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 7}}, {}


def failure(status, headers=None, **error):
    return status, {"error": error}, headers or {}


def given(request):
    """What a request's last message holds."""
    return json.loads(request["messages"][-1]["content"])


def copied(request):
    """A true text, which is not quite the pattern writer's."""
    sentences = [sentence for group in given(request)["facts"] for sentence in group]
    return " ".join(sentences).replace(" is in ", " lies in ")


@contextmanager
def chat_server(*answers):
    """Each answer is a text, a `completion`, a `failure`, or a function from the request to one.
    The last one is repeated."""
    seen = SimpleNamespace(requests=[], headers=[], lock=threading.Lock())

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            with seen.lock:
                answer = answers[min(len(seen.requests), len(answers) - 1)]
                seen.requests.append(request)
                seen.headers.append(self.headers)
            answer = answer(request) if callable(answer) else answer
            status, body, headers = completion(answer) if isinstance(answer, str) else answer
            content = json.dumps(body).encode()
            self.send_response(status)
            sizes = {"Content-Type": "application/json", "Content-Length": len(content)}
            for name, value in (sizes | headers).items():
                self.send_header(name, value)
            with suppress(ConnectionError):  # a client that has given up
                self.end_headers()
                self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        seen.url = f"http://127.0.0.1:{server.server_port}/v1"
        seen.flags = ["--model", "chat:small", "--endpoint", seen.url]
        try:
            yield seen
        finally:
            server.shutdown()
