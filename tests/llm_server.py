"""A scripted LLM server on loopback: OpenAI, Anthropic, Gemini, Ollama and Bedrock in one."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}


@dataclass
class Say:
    content: object
    finish_reason: str = "stop"
    usage: dict | None = field(default_factory=USAGE.copy)
    refusal: str | None = None
    delay: float = 0


@dataclass
class Fail:
    status: int
    message: str = "Something went wrong"
    code: str | None = None
    headers: dict = field(default_factory=dict)
    body: object = None  # The whole document, where it is not in OpenAI's form.


DROP, HANG = "drop the connection", "never answer"


@dataclass
class Call:
    path: str
    headers: dict
    body: dict
    time: float

    @property
    def system(self):
        return self.body["messages"][0]["content"]

    @property
    def user(self):
        content = self.body.get("prompt") or self.body["messages"][-1]["content"]
        return content if isinstance(content, str) else content[0]["text"]

    @property
    def query(self):
        return re.search(r"Query: (.*)", self.user)[1]

    @property
    def words(self):
        return re.findall(r"^\d+\. (.*)", self.user, re.MULTILINE)

    @property
    def topn(self):
        return int(re.search(r"(?:How many|Top N): (\d+)", self.user)[1])


def first_words(call):
    return {"reranked": list(range(call.topn))}


class ScriptedServer(ThreadingHTTPServer):
    """Answers from `script` while it lasts, then from `respond(call)`."""

    key = "sk-test-0123456789abcdef"
    request_queue_size = 128
    block_on_close = False

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.root = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.root}/v1"
        self.script, self.respond, self.calls = [], first_words, []
        self.in_flight = self.most_in_flight = 0
        self.lock, self.closing = threading.Lock(), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":  # litellm asks Ollama about the model after each call.
            self._send(200, {"model_info": {}}, {})
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        call = Call(self.path, headers, body, time.monotonic())
        with server.lock:
            server.calls.append(call)
            server.in_flight += 1
            server.most_in_flight = max(server.most_in_flight, server.in_flight)
            scripted = server.script.pop(0) if server.script else None
        action = server.respond(call) if scripted is None else scripted
        server.closing.wait(60 if action is HANG else getattr(action, "delay", 0))
        with server.lock:
            server.in_flight -= 1
        if isinstance(action, Fail):
            error = {"message": action.message, "type": action.code, "code": action.code}
            self._send(action.status, action.body or {"error": error}, action.headers)
        elif action not in (DROP, HANG):
            self._send(200, _reply(call, action if isinstance(action, Say) else Say(action)), {})

    def _send(self, status, document, headers):
        data = json.dumps(document).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


def _reply(call, say):
    text = json.dumps(say.content) if isinstance(say.content, dict) else say.content
    if call.path.endswith("/messages"):
        return {
            "id": "1",
            "type": "message",
            "role": "assistant",
            "model": call.body["model"],
            "content": [{"type": "text", "text": text}],
            "stop_reason": "end_turn",
            "usage": {"input_tokens": 1000, "output_tokens": 100},
        }
    if "generateContent" in call.path:
        content = {"role": "model", "parts": [{"text": text}]}
        counts = {"promptTokenCount": 1000, "candidatesTokenCount": 100, "totalTokenCount": 1100}
        return {
            "candidates": [{"content": content, "finishReason": "STOP"}],
            "usageMetadata": counts,
        }
    if call.path.endswith("/converse"):
        return {
            "output": {"message": {"role": "assistant", "content": [{"text": text}]}},
            "stopReason": "max_tokens" if say.finish_reason == "length" else "end_turn",
            "usage": {"inputTokens": 1000, "outputTokens": 100, "totalTokens": 1100},
        }
    if call.path in ("/api/chat", "/api/generate"):
        return {
            "model": call.body["model"],
            "message": {"role": "assistant", "content": text},
            "response": text,
            "done": True,
            "done_reason": say.finish_reason,
            "prompt_eval_count": say.usage["prompt_tokens"],
            "eval_count": say.usage["completion_tokens"],
        }
    message = {"role": "assistant", "content": text, "refusal": say.refusal}
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 0,
        "model": call.body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": say.finish_reason}],
        **({"usage": say.usage} if say.usage else {}),
    }
