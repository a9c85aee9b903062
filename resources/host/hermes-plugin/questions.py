"""What Reprise is told of a question to the user."""

import hashlib

# Longer than Reprise shows, so it can tell that a text was cut, and well within a hook's size.
LONGEST_TEXT = 50_000
MOST_CHOICES = 10
# The key of a question from the `clarify` tool, of which there is one at a time.
CLARIFICATION = "clarify"


def key_of(command=None, tool_call_id=None, **_) -> str:
    """The same for a request and its response."""
    return hashlib.sha256(ascii((tool_call_id, command)).encode()).hexdigest()[:16]


def approval(command=None, description=None, **request) -> dict:
    key = key_of(command, **request)
    return {"key": key, "command": _cut(command), "description": _cut(description)}


def clarification(args: object) -> dict:
    given = args if isinstance(args, dict) else {}
    choices = given.get("choices") if isinstance(given.get("choices"), list) else []
    return {
        "key": CLARIFICATION,
        "question": _cut(given.get("question")),
        "choices": [_cut(choice) for choice in choices[:MOST_CHOICES]],
    }


def _cut(text: object) -> str:
    return str(text or "")[:LONGEST_TEXT]
