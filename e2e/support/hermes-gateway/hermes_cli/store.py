"""A profile's `state.db`, as the gateway keeps it."""

import hashlib
import json
import sqlite3
import time
import uuid
from pathlib import Path

INSTALL = Path(__file__).parents[1]
RECEIPT = "gateway.local_policy.v1:"
RETIRED = "gateway.retired_session.v1."


class Refusal(Exception):
    pass


class Store:
    def __init__(self, home):
        self.database = sqlite3.connect(Path(home, "state.db"), timeout=30, isolation_level=None)
        self.run("PRAGMA journal_mode = WAL")
        if not self.run("SELECT 1 FROM sqlite_master"):
            schema = "".join((INSTALL / name).read_text() for name in ("schema-31.sql", "gateway.sql"))
            self.database.executescript(f"BEGIN; {schema} COMMIT;")

    def run(self, sql, *values):
        return self.database.execute(sql, values).fetchall()

    def add_session(self, session, first, parent, source, cwd):
        self.run(
            """INSERT INTO sessions (id, chat_id, session_key, parent_session_id, source, cwd, started_at)
            VALUES (?, ?, ?, ?, ?, ?, ?)""",
            *(session, first, f"agent:main:local:dm:{first}", parent, source, cwd, time.time()),
        )

    def point_at(self, first, tip, policy):
        entry = {"session_id": tip}
        receipt = json.dumps({"session_id": first, "entry": entry, "policy": policy})
        self.run("REPLACE INTO state_meta VALUES (?, ?)", RECEIPT + first, receipt)
        route = f"agent:main:local:dm:{first}"
        self.run("REPLACE INTO gateway_routing VALUES ('', ?, ?, 0)", route, json.dumps(entry))

    def create(self, source, cwd, request):
        session = "local-" + hashlib.sha256(uuid.uuid4().bytes).hexdigest()
        self.add_session(session, session, None, source, cwd)
        self.point_at(session, session, {"cwd": cwd, "request_json": json.dumps(request)})
        return session

    def receipt(self, session):
        """A session opens only with its receipt and its route, and without the mark of a delete."""
        found = self.run(
            """SELECT value FROM sessions JOIN state_meta ON key = ? || chat_id
            JOIN gateway_routing USING (session_key)
            WHERE id = ? AND NOT EXISTS (SELECT 1 FROM state_meta WHERE key = ? || id)""",
            *(RECEIPT, session, RETIRED),
        )
        if not found:
            raise Refusal(f"No session found matching '{session}'.")
        return json.loads(found[0][0])

    def say(self, session, role, content, at=None):
        insert = "INSERT INTO messages (session_id, role, content, timestamp) VALUES (?, ?, ?, ?)"
        self.run("BEGIN IMMEDIATE")
        self.run(insert, session, role, content, at or time.time())
        self.run("UPDATE sessions SET message_count = message_count + 1 WHERE id = ?", session)
        self.run("COMMIT")

    def messages(self, session):
        query = "SELECT role, content, timestamp FROM messages WHERE session_id = ? ORDER BY id"
        return self.run(query, session)

    def compress(self, first):
        """The messages go on in a successor. Clients go on using the first id."""
        receipt = self.receipt(first)
        parent = receipt["entry"]["session_id"]
        child = time.strftime("%Y%m%d_%H%M%S_") + uuid.uuid4().hex[:6]
        self.run("UPDATE sessions SET end_reason = 'compression', ended_at = 1 WHERE id = ?", parent)
        self.add_session(child, first, parent, "tui", receipt["policy"]["cwd"])
        self.point_at(first, child, receipt["policy"])
        self.say(child, "assistant", "[CONTEXT COMPACTION] summary")
        for message in self.messages(parent)[-2:]:
            self.say(child, *message)

    def leave(self, session):
        """What `/resume` does in 0.22's classic interface, which then writes no new note."""
        update = "UPDATE sessions SET end_reason = 'resumed_other', ended_at = ? WHERE id = ?"
        self.run(update, time.time(), session)

    def delete(self, session):
        self.run("INSERT INTO state_meta VALUES (?, '{}')", RETIRED + session)
        self.run("DELETE FROM state_meta WHERE key = ?", RECEIPT + session)
        self.run("DELETE FROM gateway_routing WHERE instr(entry_json, ?)", session)
        self.run("DELETE FROM session_admissions WHERE target_session_id = ?", session)
        self.run("DELETE FROM messages WHERE session_id = ?", session)
        self.run("DELETE FROM sessions WHERE id = ?", session)
