"""Delivers an event to Reprise, by the same protocol as hooks/forward.sh."""

import http.client
import json
import os
import threading
import uuid
from typing import Optional
from urllib.parse import urlsplit

TIMEOUT_SECONDS = 2


def is_in_pane() -> bool:
    return bool(os.environ.get("REPRISE_LAUNCH"))


def report(payload: dict) -> None:
    body = json.dumps(payload)
    event_id = str(uuid.uuid4())
    settled = threading.Event()
    # A socket's timeout starts again with each read; a thread gives one limit for the whole call.
    poster = threading.Thread(target=_post, args=(body, event_id, settled), daemon=True)
    try:
        poster.start()
        poster.join(TIMEOUT_SECONDS)
    finally:
        if not settled.is_set():
            _spool(body, event_id, os.environ.get("REPRISE_PANE"), os.environ["REPRISE_LAUNCH"])


def report_by_session(payload: dict) -> None:
    """For a gateway, which outlasts the launch and the listener that its variables name."""
    _spool(json.dumps(payload), str(uuid.uuid4()), "shared", "-")


def _post(body: str, event_id: str, settled: threading.Event) -> None:
    """Unlike urllib, http.client knows nothing of proxies or redirects."""
    try:
        url = urlsplit(os.environ["REPRISE_HOOK_URL"])
        headers = {
            "Authorization": "Bearer " + os.environ["REPRISE_LAUNCH"],
            "Content-Type": "application/json",
            "X-Reprise-Pid": str(os.getpid()),
            "X-Reprise-Event": event_id,
        }
        connection = http.client.HTTPConnection(url.netloc, timeout=TIMEOUT_SECONDS)
        try:
            connection.request("POST", url.path or "/", body, headers)
            # A refusal is an answer too: sending it again would change nothing.
            if connection.getresponse().status // 100 in (2, 4):
                settled.set()
        finally:
            connection.close()
    except Exception:
        pass


def _spool(body: str, event_id: str, pane: Optional[str], token: str) -> None:
    """Leaves the event where the host looks before it plans a restore."""
    folder = os.environ.get("REPRISE_SPOOL")
    if not folder or not pane:
        return
    stem = os.path.join(folder, f"{pane}.{event_id}")
    descriptor = os.open(stem + ".part", os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    with open(descriptor, "w", encoding="utf-8", newline="\n") as file:
        file.write(f"{token} {os.getpid()} {event_id}\n{body}")
    os.replace(stem + ".part", stem + ".event")
