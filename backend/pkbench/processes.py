"""Child processes that cannot outlive their parent."""

import ctypes
import os
import signal
import subprocess
from collections.abc import Sequence
from typing import Any

_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl


def spawn(command: Sequence[str], death_signal: signal.Signals, **options: Any) -> subprocess.Popen[bytes]:
    """Starts a child that gets `death_signal` when the calling thread ends, even by SIGKILL.

    It has a session of its own, so that Ctrl-C reaches only the parent, which then stops its children in order.
    """
    parent = os.getpid()

    def follow_parent() -> None:
        _prctl(_PR_SET_PDEATHSIG, int(death_signal))
        if os.getppid() != parent:
            os._exit(1)

    return subprocess.Popen(command, preexec_fn=follow_parent, start_new_session=True, **options)


def stop(process: subprocess.Popen[bytes], grace_s: float, first: signal.Signals = signal.SIGTERM) -> None:
    """Asks the child to end, and kills its process group if it has not after `grace_s`."""
    process.send_signal(first)
    try:
        process.wait(grace_s)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
