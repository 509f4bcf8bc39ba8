# SPDX-License-Identifier: LGPL-2.1-or-later
"""Lets a forked child use the package, or else says why it cannot.

A child has none of its parent's threads, but GLib's thread pools still count on them,
and a lock that one of them held stays locked. So a fork waits until they are at rest.
"""

import ctypes
import os
import time
import weakref
from typing import Protocol

from . import _native

# A thread stays in its pool for half a second after its last job.
LINGER_SECONDS = 0.7
# A fork waits this long for files to fill their queues, and for other threads' calls.
PATIENCE_SECONDS = 5
POLL_SECONDS = 0.01
# An RTSP camera takes about half as many of the pools' threads.
THREADS_PER_PIPELINE = 24
# With these, a child seldom has to start more threads while its pipelines run.
SPARE_THREADS = 96

ADVICE = (
    ' Start the workers with "spawn": use multiprocessing.get_context("spawn"), or give'
    ' the DataLoader multiprocessing_context="spawn".'
)


class Restless(Protocol):
    def is_at_rest(self) -> bool | None: ...


readers: "weakref.WeakSet[Restless]" = weakref.WeakSet()
_last_use = -LINGER_SECONDS
_is_child = False
# These say why this process, and why the child that it is forking, cannot work.
_obstacle: str | None = None
_childs_obstacle: str | None = None


def note_use() -> None:
    global _last_use
    _last_use = time.monotonic()


def admit(n_pipelines: int) -> None:
    """Prepares this process for more pipelines."""
    global _obstacle
    count = THREADS_PER_PIPELINE * n_pipelines + (os.cpu_count() or 1)
    if _is_child and not _obstacle and _native.count_idle_threads() < count:
        if readers:
            _come_to_rest()
        if not _native.provide_threads(count + SPARE_THREADS):
            _obstacle = "while GStreamer was at work"
    if _obstacle:
        raise _native.Error(f"This process was forked {_obstacle}.{ADVICE}")
    note_use()


def _has_used_cuda() -> bool:
    """Finds out, without loading or starting the driver, whether any library has."""
    try:
        driver = ctypes.CDLL("libcuda.so.1", os.RTLD_NOLOAD)
    except OSError:
        return False
    return bool(driver.cuDeviceGetCount(ctypes.byref(ctypes.c_int())) == 0)


def _come_to_rest() -> bool:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        answers = [reader.is_at_rest() for reader in list(readers)]
        if not all(answers):
            note_use()
        elif time.monotonic() > _last_use + LINGER_SECONDS:
            return True
        if None in answers or time.monotonic() > deadline:
            return False
        time.sleep(POLL_SECONDS)


def _before_fork() -> None:
    global _childs_obstacle
    if _obstacle:
        _childs_obstacle = _obstacle
    elif _has_used_cuda():
        _childs_obstacle = "after its parent had used CUDA, which a fork cannot share"
    elif not _come_to_rest():
        _childs_obstacle = "while its parent was reading or writing a stream"
    else:
        _native.dismiss_threads()
        _childs_obstacle = None


def _in_child() -> None:
    global _is_child, _obstacle
    _is_child, _obstacle = True, _childs_obstacle
    readers.clear()


os.register_at_fork(before=_before_fork, after_in_child=_in_child)
