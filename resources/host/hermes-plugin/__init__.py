"""Tells Reprise which session its pane has on screen, and whether Hermes is at work in it.

Reprise installs this plugin, and `reprise hooks remove` takes it away. Outside a Reprise pane it
registers nothing.
"""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Callable, Optional

from . import failures, questions, reporter, shared_gateway, turn_watch, worktree

# This file is <home>/plugins/reprise/__init__.py. Symlinks are left as the user named them.
HOME = Path(__file__).absolute().parents[2]
# `/background` runs pass for the user's session in all but their ids, which start with "bg_".
SESSION_ID = re.compile(r"\d{8}_\d{6}_[0-9a-f]{6,32}|local-[0-9a-f]{64}")
# Set by the process that speaks for the pane, so any Hermes that it starts keeps quiet.
OWNER_VARIABLE = "REPRISE_HERMES_OWNER"
# Even with every character escaped, this fits in the 8 MB that the listener takes.
LONGEST_TEXT = 500_000
# After these errors Hermes compresses the conversation and tries again at once, or gives up.
TOO_LARGE = ("context_overflow", "payload_too_large")


class Pane:
    """Each public method is a Hermes hook, and is named for it."""

    def __init__(self) -> None:
        self._session_id: Optional[str] = None
        # The turn under way in that session, if there is one.
        self._turn_id: Optional[str] = None
        self._status = "idle"
        # Whether `turn_watch` will tell of that turn's end.
        self._is_watched = False
        # Whether Hermes is pausing before it repeats a request that failed.
        self._is_retrying = False
        self._worktree: Optional[Path] = None
        # The last message of the turn under way.
        self._answer: Optional[str] = None
        # The turn's latest error from the model, until a request succeeds.
        self._failure: Optional[dict] = None

    def on_session_reset(self, session_id=None, platform=None, **_) -> None:
        """The TUI fires this on start, /new, /resume and /branch; the classic interface on /new."""
        if _is_users_session(session_id, platform):
            self._turn_id = None
            self._claim("opened", session_id)

    def pre_llm_call(
        self, session_id=None, platform=None, turn_id=None, user_message=None, **_
    ) -> None:
        thread = turn_watch.thread_of(turn_id)
        # A background review borrows the id and platform of the session that it reviews.
        if _is_users_session(session_id, platform) and thread.name != "bg-review":
            self._turn_id, self._status = turn_id, "working"
            self._is_retrying, self._answer, self._failure = False, None, None
            self._is_watched = turn_watch.call_after_turn(
                thread, _harmless(lambda: self._end_without_hook(turn_id))
            )
            self._claim("prompt", session_id, prompt=_whole_text(user_message))
            self._file_under_worktree(platform)

    def post_llm_call(self, turn_id=None, assistant_response=None, **_) -> None:
        if self._is_current(turn_id):
            self._answer = _whole_text(assistant_response)

    def pre_tool_call(self, tool_name=None, turn_id=None, args=None, **_) -> None:
        if self._is_current(turn_id):
            self._is_retrying, self._failure = False, None
        if tool_name != "clarify":
            self._set_working(turn_id)
        elif self._is_current(turn_id):
            self._report_question("waiting", turn_id, questions.clarification(args))

    def post_tool_call(self, tool_name=None, turn_id=None, **_) -> None:
        if tool_name == "clarify" and self._is_current(turn_id):
            self._report_question("working", turn_id, {"key": questions.CLARIFICATION})

    def pre_approval_request(self, surface=None, turn_id=None, **request) -> None:
        # A "smart" approval is put to a model, not to the user.
        if surface != "smart":
            self._report_question("waiting", turn_id, questions.approval(**request))

    def post_approval_response(self, surface=None, turn_id=None, **request) -> None:
        if surface != "smart":
            self._report_question("working", turn_id, {"key": questions.key_of(**request)})

    def api_request_error(
        self, turn_id=None, retryable=None, retry_count=None, max_retries=None, reason=None, **error
    ) -> None:
        """Even after the last try, a turn can go on with a fallback model."""
        if not self._is_current(turn_id):
            return
        self._failure = failures.describe(reason=reason, **error)
        was_last_try = max_retries is not None and (retry_count or 0) + 1 >= max_retries
        is_final = retryable is False or was_last_try
        self._is_retrying = not is_final and reason not in TOO_LARGE
        if is_final and not self._is_watched:
            self._report_end("failed")

    def on_session_end(
        self, session_id=None, platform=None, turn_id=None, completed=None, interrupted=None, **_
    ) -> None:
        """Fires after most turns, and without a turn id when the session closes."""
        if not self._is_current(turn_id):
            return
        if session_id != self._session_id and _is_users_session(session_id, platform):
            self._claim("compressed", session_id)
        self._turn_id = None
        self._report_end("interrupted" if interrupted else "finished" if completed else "failed")
        self._file_under_worktree(platform)

    def _end_without_hook(self, turn_id: Optional[str]) -> None:
        if self._is_current(turn_id):
            self._turn_id = None
            # Only the user ends a turn during the pause before a retry.
            self._report_end("interrupted" if self._is_retrying else "failed")

    def _report_end(self, outcome: str) -> None:
        self._status = "idle"
        if outcome == "finished" and self._answer:
            self._report("idle", outcome=outcome, answer=self._answer)
        elif outcome == "failed" and self._failure:
            self._report("idle", outcome=outcome, failure=self._failure)
        else:
            self._report("idle", outcome=outcome)

    def _file_under_worktree(self, platform: Optional[str]) -> None:
        if self._worktree and platform == "cli":
            worktree.record_as_folder_of(self._session_id, self._worktree)

    def _is_current(self, turn_id: Optional[str]) -> bool:
        return bool(turn_id) and turn_id == self._turn_id

    def _report_question(self, status: str, turn_id: Optional[str], details: dict) -> None:
        if self._is_current(turn_id):
            self._status = status
            self._report(status, **details)
        elif self._session_id:
            # A delegate's or a /background run's question shows in the pane too.
            self._report("aside-" + status, aside=True, **details)

    def _set_working(self, turn_id: Optional[str]) -> None:
        if self._is_current(turn_id) and self._status != "working":
            self._status = "working"
            self._report("working")
        elif self._session_id and self._turn_id is None:
            # A /background run or a delegate is at work, so the pane must not be put to sleep.
            self._report("background")

    def _claim(self, event: str, session_id: str, **details) -> None:
        if self._session_id is None:
            os.environ[OWNER_VARIABLE] = str(os.getpid())
            with suppress(OSError, ValueError):
                self._worktree = worktree.current()
                if self._worktree:
                    worktree.protect(self._worktree)
        self._session_id = session_id
        self._report(event, worktree=self._worktree and str(self._worktree), **details)

    def _report(self, event: str, **details) -> None:
        reporter.report(
            {"event": event, "session_id": self._session_id, "home": str(HOME), **details}
        )


def _whole_text(message: object) -> Optional[str]:
    """A text that is too long is left out, not cut: a prompt may be sent again, and the store has an answer."""
    if isinstance(message, list):
        # A prompt with images comes in parts.
        message = "\n".join(part["text"] for part in message if "text" in part)
    return message if isinstance(message, str) and len(message) <= LONGEST_TEXT else None


def _is_users_session(session_id: object, platform: object) -> bool:
    # A delegate's platform is "subagent".
    return platform in ("cli", "tui") and SESSION_ID.fullmatch(str(session_id)) is not None


def _speaks_for_pane() -> bool:
    own_pid = str(os.getpid())
    # The TUI runs slash commands in a helper that holds a second copy of the session.
    is_helper = "tui_gateway.slash_worker" in getattr(sys, "orig_argv", ())
    is_nested = os.environ.get(OWNER_VARIABLE, own_pid) != own_pid
    return reporter.is_in_pane() and not is_helper and not is_nested


def _harmless(hook: Callable[..., None]) -> Callable[..., None]:
    """Hermes logs what a hook raises, and puts what it returns into the prompt."""

    def call(**details) -> None:
        with suppress(Exception):
            hook(**details)

    return call


def register(context) -> None:
    if reporter.is_in_pane() and shared_gateway.is_this_process():
        hooks = shared_gateway.Sessions(str(HOME))
    elif _speaks_for_pane():
        hooks = Pane()
    else:
        return
    for name in vars(type(hooks)):
        if not name.startswith("_"):
            context.register_hook(name, _harmless(getattr(hooks, name)))
