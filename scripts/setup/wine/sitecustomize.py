"""Python runs this at its start. Its own getppid makes a call that Wine lacks, and crashes."""
import os


def _parent_pid():
    import psutil

    return psutil.Process().ppid()


os.getppid = _parent_pid
