"""The gateway: one process for all profiles, which runs every turn and every hook."""

import functools
import json
import re
import socketserver
import sys
import threading
import types
import urllib.request
import uuid
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from .store import Refusal, Store

approvals = {}


@functools.cache
def hooks_of(home):
    hooks = {}
    plugin = Path(home, "plugins/reprise/__init__.py")
    if plugin.exists():
        spec = spec_from_file_location(f"plugin_{uuid.uuid4().hex}", plugin)
        module = sys.modules[spec.name] = module_from_spec(spec)
        spec.loader.exec_module(module)
        module.register(types.SimpleNamespace(register_hook=hooks.__setitem__))
    return hooks


def ask_model(home, model, messages):
    url = re.search(r"base_url: (\S+)", Path(home, "config.yaml").read_text())[1]
    body = {
        "model": model,
        "messages": [{"role": role, "content": content} for role, content, _ in messages],
        "tools": [{"type": "function", "function": {"name": "terminal"}}],
    }
    with urllib.request.urlopen(f"{url}/chat/completions", json.dumps(body).encode()) as response:
        return json.load(response)["choices"][0]["message"]["content"]


def run_turn(store, home, first, text, tell):
    pending = "SELECT 1 FROM session_admissions WHERE target_session_id = ? AND status = 'unknown'"
    if store.run(pending, first):
        return {"needs": f"To continue, run `hermes sessions discard {first} --yes`."}
    receipt = store.receipt(first)
    tip, request = receipt["entry"]["session_id"], json.loads(receipt["policy"]["request_json"])
    admit = "INSERT INTO session_admissions VALUES (NULL, ?, 'started', NULL) RETURNING seq"
    [(seq,)] = store.run(admit, first)

    def fire(hook, **details):
        call = hooks_of(home).get(hook, dict)
        call(session_id=tip, platform="tui", turn_id=f"turn-{seq}", **details)

    store.say(tip, "user", text)
    fire("pre_llm_call", user_message=text)
    if "DANGER" in text:
        approvals[first] = threading.Event()
        fire("pre_approval_request")
        tell({"needs": "Input required; detached without cancelling."})
        approvals[first].wait()
        fire("post_approval_response")
    try:
        answer = ask_model(home, request.get("model", "mock-model"), store.messages(tip))
        store.say(tip, "assistant", answer)
        outcome, reply = "completed", {"answer": answer}
    except OSError as error:
        outcome, reply = "failed", {"error": str(error)}
    fire("on_session_end", completed=outcome == "completed")
    settle = "UPDATE session_admissions SET status = 'terminal', outcome = ? WHERE seq = ?"
    store.run(settle, outcome, seq)
    return reply


@functools.cache
def recover(home):
    Store(home).run("UPDATE session_admissions SET status = 'unknown' WHERE status = 'started'")


class Connection(socketserver.StreamRequestHandler):
    def tell(self, reply):
        """A client that has gone has only detached: its turn goes on."""
        try:
            self.wfile.write(json.dumps(reply).encode() + b"\n")
        except OSError:
            pass

    def handle(self):
        home, verb, *values = json.loads(self.rfile.readline())
        recover(home)
        store = Store(home)
        verbs = {
            "create": lambda *launch: store.receipt(store.create(*launch)),
            "resume": store.receipt,
            "submit": lambda first, text: run_turn(store, home, first, text, self.tell),
            "approve": lambda first: approvals[first].set(),
            "compress": store.compress,
            "leave": store.leave,
            "delete": store.delete,
            "rename": lambda session, title: store.run(
                "UPDATE sessions SET title = ? WHERE id = ?", title, session
            ),
        }
        try:
            self.tell(verbs[verb](*values) or {})
        except Refusal as refusal:
            self.tell({"error": str(refusal)})


def serve(address):
    address.unlink(missing_ok=True)
    socketserver.ThreadingUnixStreamServer(str(address), Connection).serve_forever()
