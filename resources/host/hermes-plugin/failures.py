"""What Reprise is told of a request to the model that failed."""

import sys
import time
from contextlib import suppress

LONGEST_TEXT = 20_000


def describe(error=None, status_code=None, reason=None, **_) -> dict:
    said = error.get("message") if isinstance(error, dict) else error
    failure = {
        "message": str(said or "")[:LONGEST_TEXT],
        "is_limit": status_code == 429 or reason == "rate_limit",
    }
    # The hook is given no headers, but Hermes 0.19 calls it while handling the provider's error.
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        seconds = int(sys.exc_info()[1].response.headers["retry-after"])
        failure["retry_at"] = time.time() + seconds
    return failure
