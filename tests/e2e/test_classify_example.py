"""functions/classify, installed, against a stand-in for a chat completions API."""

import json
import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from engine import Engine
from examples import EXAMPLES
from harness import VENV, chudf

FOLDER = EXAMPLES / "classify"
# What goes wrong with each request for a text, before one succeeds.
TROUBLES = {
    "busy": [429, 503],
    "dropped": ["hang up"],
    "garbled": ["Sure! Here it is:", '{"topic": "billing", "urgency": 9, "summary": ""}'],
    "refused": [400] * 9,
    "down": [503] * 9,
}


class Service(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        assert (self.path, request["model"]) == ("/v1/chat/completions", "small")
        assert self.headers["Authorization"] == "Bearer key"
        text = request["messages"][-1]["content"]
        times = self.server.requests[text]
        times.append(time.monotonic())
        topic = "delivery" if "parcel" in text else "billing"
        good = json.dumps({"topic": topic, "urgency": 3, "summary": text})
        reply = [*TROUBLES.get(text, []), good][len(times) - 1 if text in TROUBLES else 0]
        if reply == "hang up":
            return
        self.send_response(reply if isinstance(reply, int) else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": reply}}]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def service():
    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as server:
        server.requests = defaultdict(list)
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def installed(service, tmp_path, monkeypatch):
    place = ["--config-dir", tmp_path, "--scripts-dir", tmp_path, "--venv", VENV]
    result = chudf("install", FOLDER / "classify.py", *place)
    assert result.returncode == 0, result.stderr
    monkeypatch.setenv("LLM_URL", f"http://127.0.0.1:{service.server_port}/v1")
    monkeypatch.setenv("LLM_MODEL", "small")
    monkeypatch.setenv("LLM_API_KEY", "key")
    engine = Engine(tmp_path)
    yield engine
    engine.close()


def test_it_pays_once_for_each_text_and_retries_what_may_pass(service, installed):
    *preparations, query = (FOLDER / "classify.sql").read_text().split(";\n")
    for statement in preparations:
        installed.query(statement)
    assert installed.rows(query) == [
        [1, "billing", 3, ""],
        [2, "delivery", 3, ""],
        [3, "billing", 3, ""],
    ]
    answers = [answer for [answer] in installed.rows(f"SELECT classify(arrayJoin({[*TROUBLES]}))")]
    assert answers[:3] == [
        {"value": {"topic": "billing", "urgency": 3, "summary": text}, "error": ""}
        for text in ("busy", "dropped", "garbled")
    ]
    assert "ClientResponseError: 400" in answers[3]["error"]
    assert "ClientResponseError: 503" in answers[4]["error"]
    assert {text: len(times) for text, times in service.requests.items()} == {
        "I was charged twice.": 1,
        "Where is my parcel?": 1,
        **{"busy": 3, "dropped": 2, "garbled": 3, "refused": 1, "down": 4},
    }
    # A slow machine can only make this longer.
    start = time.monotonic()
    installed.query("SELECT classify(toString(number)) FROM numbers(6)")
    assert max(map(max, service.requests.values())) - start >= 5 / 20 - 0.01
