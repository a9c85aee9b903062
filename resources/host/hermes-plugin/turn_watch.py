"""Notices the end of a turn for which Hermes calls no hook, as after most errors."""

import sys
import threading
import time
from types import FrameType
from typing import Callable, Iterator, Optional

LOOK_EVERY_SECONDS = 0.1


def call_after_turn(callback: Callable[[], None]) -> bool:
    """Calls back once the turn that is calling this hook has returned.

    False where hooks do not run on their turn's thread, as in Hermes 0.20 and later.
    """
    frames = _stack(sys._getframe())
    turn = next((frame for frame in frames if frame.f_code.co_name == "run_conversation"), None)
    if turn is None:
        return False
    thread_id = threading.get_ident()

    def watch() -> None:
        while turn in _stack(sys._current_frames().get(thread_id)):
            time.sleep(LOOK_EVERY_SECONDS)
        callback()

    threading.Thread(target=watch, name="reprise-turn-watch", daemon=True).start()
    return True


def _stack(frame: Optional[FrameType]) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back
