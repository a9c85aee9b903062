"""Keeps the worktree of `hermes -w` in place for the session that will resume in it."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Optional

GIT_TIMEOUT_SECONDS = 10


def current() -> Optional[Path]:
    folder = Path(os.environ.get("TERMINAL_CWD") or os.getcwd()).absolute()
    is_worktree = folder.parent.name == ".worktrees" and folder.name.startswith("hermes-")
    return folder if is_worktree else None


def protect(folder: Path) -> None:
    _spare_at_exit(folder)
    _take_over_lock(folder)


def record_as_folder_of(session_id: str, folder: Path) -> None:
    """The classic interface files a session under the repository, and a resume goes back there."""
    store = sys.modules["hermes_state"].SessionDB()
    try:
        store.update_session_cwd(session_id, str(folder))
    finally:
        store.close()


def _spare_at_exit(folder: Path) -> None:
    """The classic interface deletes its worktree even when a signal ends it.

    It first asks itself whether there are unpushed commits, so that question is widened. The TUI
    needs none of this: a signal ends its launcher before the launcher's clean-up.
    """
    cli = sys.modules.get("cli")
    has_unpushed_commits = getattr(cli, "_worktree_has_unpushed_commits", None)
    if has_unpushed_commits is None:
        return

    def is_worth_keeping(path, *args, **kwargs) -> bool:
        if Path(path).absolute() == folder and (_has_lost_terminal() or _is_dirty(folder)):
            return True
        return has_unpushed_commits(path, *args, **kwargs)

    cli._worktree_has_unpushed_commits = is_worth_keeping


def _has_lost_terminal() -> bool:
    return not os.isatty(0)


def _is_dirty(folder: Path) -> bool:
    """In doubt, it is."""
    try:
        status = subprocess.run(
            ["git", "status", "--porcelain"],
            cwd=folder,
            capture_output=True,
            timeout=GIT_TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.SubprocessError):
        return True
    return status.returncode != 0 or bool(status.stdout.strip())


def _take_over_lock(folder: Path) -> None:
    """Another `hermes -w` prunes day-old worktrees whose lock names a process that has gone."""
    git_folder = (folder / ".git").read_text(encoding="utf-8").partition("gitdir:")[2].strip()
    lock = folder / git_folder / "locked"
    if lock.exists() and lock.read_text(encoding="utf-8").startswith("hermes pid="):
        lock.write_text(f"hermes pid={os.getpid()}\n", encoding="utf-8")
