"""Finds the thread that runs a turn, and notices the end of a turn for which Hermes calls no hook."""

import sys
import threading
import time
from types import FrameType
from typing import Callable, Iterator, Optional

LOOK_EVERY_SECONDS = 0.1


def thread_of(turn_id: Optional[str]) -> threading.Thread:
    """The thread that is calling this hook.

    From Hermes 0.20 on, a hook runs on a worker, while the turn's thread waits in `invoke_hook`.
    """
    tops = sys._current_frames()
    for thread in threading.enumerate() if turn_id else ():
        for frame in _stack(tops.get(thread.ident)):
            is_dispatch = frame.f_code.co_name == "invoke_hook"
            if is_dispatch and frame.f_locals.get("kwargs", {}).get("turn_id") == turn_id:
                return thread
    return threading.current_thread()


def call_after_turn(thread: threading.Thread, callback: Callable[[], None]) -> bool:
    """Calls back once the turn on that thread has returned, as it does after most errors.

    False if the thread shows no turn.
    """

    def frames() -> Iterator[FrameType]:
        return _stack(sys._current_frames().get(thread.ident))

    turn = next((frame for frame in frames() if frame.f_code.co_name == "run_conversation"), None)
    if turn is None:
        return False

    def watch() -> None:
        while turn in frames():
            time.sleep(LOOK_EVERY_SECONDS)
        callback()

    threading.Thread(target=watch, name="reprise-turn-watch", daemon=True).start()
    return True


def _stack(frame: Optional[FrameType]) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back
