"""The command line. The classic interface, the TUI and one-shots are all clients of the gateway."""

import argparse
import fcntl
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from .store import INSTALL

ROOT = Path.home() / ".hermes"
ADDRESS = ROOT / "gateway.sock"
MODULE = [sys.executable, "-m", "hermes_cli.main"]
TUI_FILE = "HERMES_TUI_ACTIVE_SESSION_FILE"
READY = "│ mock model"

parser = argparse.ArgumentParser()
parser.add_argument("words", nargs="*")
for names in ("--profile -p", "--model -m", "--resume", "--query -q", "--in", "--reasoning"):
    parser.add_argument(*names.split())
for names in ("--tui", "--cli", "--quiet -Q", "--yolo", "--no-restore-cwd", "--yes", "--idle-exit"):
    parser.add_argument(*names.split(), action="store_true")
args = parser.parse_intermixed_args([word for word in sys.argv[1:] if word != "--"])
HOME = ROOT if args.profile in (None, "default") else ROOT / "profiles" / args.profile


def fail(status, message):
    print(message, file=sys.stderr)
    sys.exit(status)


def connect():
    """The first client starts the gateway: as its child, with its variables, in a new session."""
    with open(ROOT / "start.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        gateway = None
        while (link := socket.socket(socket.AF_UNIX)).connect_ex(str(ADDRESS)) != 0:
            gateway = gateway or subprocess.Popen(
                [*MODULE, "--profile", "default", "gateway", "run", "--quiet", "--idle-exit"],
                cwd=INSTALL,
                env={**os.environ, "HERMES_GATEWAY_DETACHED": "1"},
                start_new_session=True,
                **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL),
            )
            time.sleep(0.05)
        return link


def replies(*request):
    link = connect()
    link.sendall(json.dumps([str(HOME), *request]).encode() + b"\n")
    return map(json.loads, link.makefile())


def call(*request):
    reply = next(replies(*request))
    if "error" in reply:
        fail(1, reply["error"])
    return reply


def open_session(resumed):
    flags = {name: vars(args)[name] for name in ("model", "yolo", "reasoning") if vars(args)[name]}
    folder = vars(args)["in"]
    if not resumed:
        return call("create", "tui" if args.tui else "cli", folder or os.getcwd(), flags)["session_id"]
    receipt = call("resume", resumed)
    frozen = {**json.loads(receipt["policy"]["request_json"]), "in": receipt["policy"]["cwd"]}
    asked = {**flags, **({"in": os.path.realpath(folder)} if folder else {})}
    if any(frozen.get(name) != value for name, value in asked.items()):
        fail(2, "Error: a resume cannot change the settings of the session.")
    return receipt["session_id"]


def note_on_screen(session):
    note = {"session_id": session}
    if args.tui:
        file = Path(os.environ[TUI_FILE])
    else:
        file = HOME / "terminal-sessions" / ("tty" + os.ttyname(0).replace("/", "-"))
        note.update(cwd=os.getcwd(), ts=time.time())
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(note))
    print(f"Session: {session}\n{READY}", flush=True)
    return session


def show_turn(session, text):
    for reply in replies("submit", session, text):
        print(*reply.values(), READY, sep="\n", flush=True)


def converse():
    session = note_on_screen(open_session(args.resume))
    line = args.query or ""
    while line != "/quit":
        if line == "/new":
            session = note_on_screen(open_session(None))
        elif line in ("/approve", "/compress", "/leave"):
            call(line[1:], session)
            print(f"{line[1:]}: done", flush=True)
        elif line:
            threading.Thread(target=show_turn, args=(session, line), daemon=True).start()
        line = input().strip()


def answer_once():
    session = open_session(args.resume)
    reply = call("submit", session, args.query)
    if "needs" in reply:
        fail(3, reply["needs"])
    print(reply["answer"])
    print(f"\nsession_id: {session}", file=sys.stderr)


def launch_tui():
    if args.reasoning:
        fail(2, "Error: the TUI does not take --reasoning.")
    with tempfile.NamedTemporaryFile(dir=ROOT, prefix="hermes-tui-active-session-") as file:
        env = {**os.environ, TUI_FILE: file.name, "PYTHONPATH": str(INSTALL)}
        sys.exit(subprocess.call([*MODULE, *sys.argv[1:]], env=env))


def main():
    if args.words[:1] == ["gateway"]:
        from .gateway import serve

        serve(ADDRESS)
    elif args.words[:1] == ["sessions"]:
        call(*args.words[1:])
    elif args.no_restore_cwd:
        fail(2, "Error: --no-restore-cwd is not supported. Use --in.")
    elif args.tui and TUI_FILE not in os.environ:
        launch_tui()
    elif args.quiet or not sys.stdout.isatty():
        answer_once()
    else:
        converse()


if __name__ == "__main__":
    main()
