"""The plugin's part in a gateway, which runs the turns of every terminal.

The gateway has the token of whichever pane started it, and must not use that. Reprise reads the turns
from the store. Only the questions to the user are missing there, so they are reported, by session.
"""

import os
import sys
from typing import Dict, Optional

from . import questions, reporter


def is_this_process() -> bool:
    """A gateway's workers have its variable too."""
    is_named = ("gateway", "run") in zip(sys.argv, sys.argv[1:])
    return is_named or bool(os.environ.get("HERMES_GATEWAY_DETACHED"))


class Sessions:
    """Each public method is a Hermes hook, and is named for it."""

    def __init__(self, home: str) -> None:
        self._home = home
        # The latest turn of each terminal's session.
        self._turns: Dict[str, str] = {}

    def pre_llm_call(self, session_id=None, platform=None, turn_id=None, **_) -> None:
        if platform in ("cli", "tui") and turn_id:
            self._turns[session_id] = turn_id

    def pre_tool_call(self, tool_name=None, turn_id=None, args=None, **_) -> None:
        if tool_name == "clarify":
            self._report(turn_id, "waiting", **questions.clarification(args))

    def post_tool_call(self, tool_name=None, turn_id=None, **_) -> None:
        if tool_name == "clarify":
            self._report(turn_id, "working")

    def pre_approval_request(self, surface=None, turn_id=None, **request) -> None:
        if surface != "smart":
            self._report(turn_id, "waiting", **questions.approval(**request))

    def post_approval_response(self, turn_id=None, **request) -> None:
        self._report(turn_id, "working", key=questions.key_of(**request))

    def _report(self, turn_id: Optional[str], event: str, **details) -> None:
        for session_id, latest in list(self._turns.items()):
            if latest == turn_id:
                reporter.report_by_session(
                    {"event": event, "session_id": session_id, "home": self._home, **details}
                )
