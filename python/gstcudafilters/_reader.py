# SPDX-License-Identifier: LGPL-2.1-or-later
"""What `open` and `open_many` share: their options, and the running sources."""

import math
import operator
import os
import re
import sys
import warnings
import weakref
from collections.abc import Sequence
from urllib.parse import unquote_to_bytes

from . import _fork, _native
from ._frame import Converter, Fields, Frame

Source = str | os.PathLike[str]

MAX_TIMEOUT = 1e6
MAX_TRACK = 2**31 - 1
# These bounds keep a time within GStreamer's clock, and a rate within its fractions.
MAX_SECONDS = 1e9
MIN_RATE, MAX_RATE = 1e-6, 1e6
# A warning points at the user's loop, and not at `__next__` or `Reader.pull`.
CALLER_DEPTH = 4

# Filters like these get HDR as it is.
KEEPS_HDR = re.compile(
    r"\bcudatone\b|x-bayer|\bformat\s*=[^!]*(P01[026]|Y210|1[026]_?[LB]E|A64|10A2)"
)


_readers: "weakref.WeakSet[Reader]" = weakref.WeakSet()


def check_range(name: str, value: float, least: float, most: float) -> float:
    try:
        is_within = least <= value <= most
    except TypeError:
        kind = type(value).__name__
        raise TypeError(f"{name} must be a number, and not {kind}") from None
    if not is_within:
        raise ValueError(f"{name} must be from {least:g} to {most:g}, and not {value}")
    return value


def parse_device(device: object) -> int:
    """Takes None, a GPU's number, or a device as PyTorch names it."""
    if device is None:
        return _native.ANY_DEVICE
    if str(device) == "cpu":
        return _native.HOST
    if found := re.fullmatch(r"cuda|(?:cuda:)?([0-9]{1,4})", str(device)):
        return int(found[1] or 0)
    raise ValueError(f'device is a number, "cuda:N" or "cpu", and not {device!r}')


def identify_file(source: Source | bytes) -> tuple[int, int] | None:
    """Returns what all paths, links and URIs of one file have in common."""
    path = os.fsencode(source)
    if uri := re.fullmatch(rb"(?i)file:(?://[^/]*)?(/.*)", path):
        path = unquote_to_bytes(uri[1])
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def is_being_read(path: Source) -> bool:
    file = identify_file(path)
    return file is not None and any(
        reader.close.alive and file in reader.files for reader in list(_readers)
    )


def warn(text: str) -> None:
    """`warnings.warn` would hide a camera's second loss, as a repeat of the first."""
    caller = sys._getframe(1)
    for _ in range(CALLER_DEPTH - 1):
        caller = caller.f_back or caller
    place = caller.f_code.co_filename, caller.f_lineno
    shown = caller.f_globals.setdefault("__warningregistry__", {})
    warnings.warn_explicit(
        text,
        RuntimeWarning,
        *place,
        caller.f_globals.get("__name__", ""),
        None if "No signal" in text else shown,
    )


def stop_reader(handle: "_native._Reader") -> None:
    _native.stop(handle)
    _fork.note_use()


class Reader:
    def __init__(
        self,
        sources: Sequence[Source],
        filters: Sequence[str],
        start: float | None,
        stop: float | None,
        rate: float | None,
        track: int | None,
        timeout: float,
        reconnect: bool,
        device: object,
    ) -> None:
        start = check_range("start", start or 0, 0, MAX_SECONDS)
        track = -1 if track is None else operator.index(track)
        check_range("track", track, -1, MAX_TRACK)
        terms = tuple(
            (os.fsencode(source), text.strip(), not KEEPS_HDR.search(text))
            for source, text in zip(sources, filters)
        )
        _fork.admit(len(terms))
        try:
            self.handle = _native.open_reader(
                terms,
                start,
                math.inf
                if stop is None
                else check_range("stop", stop, start, math.inf),
                0 if rate is None else check_range("rate", rate, MIN_RATE, MAX_RATE),
                track,
                check_range("timeout", timeout, 0, MAX_TIMEOUT),
                reconnect,
                parse_device(device),
            )
        finally:
            _fork.note_use()
        # This also runs at exit, so the pipelines stop before CUDA shuts down.
        self.close = weakref.finalize(self, stop_reader, self.handle)
        self._converters = [Converter() for _ in terms]
        self._failed: set[int] = set()
        self._last_events: list[list[Fields]] = [[] for _ in terms]
        self._has_ended = False
        self.files = {identify_file(source) for source in sources}
        _readers.add(self)
        _fork.readers.add(self)

    def is_at_rest(self) -> bool | None:
        return _native.is_at_rest(self.handle)

    def _warn(self) -> None:
        has_many = len(self._converters) > 1
        for index, text in _native.pop_warnings(self.handle):
            prefix = f"Source {index}: " if has_many else ""
            warn(prefix + text)
        for index, failure in _native.list_failures(self.handle) if has_many else ():
            if index not in self._failed:
                self._failed.add(index)
                warn(str(failure))

    def pull(self) -> list[Frame]:
        """Returns the next batch, which is empty at the end."""
        while self.close.alive:
            self._warn()
            pulled = _native.pull(self.handle)
            _fork.note_use()
            if pulled is None:
                break
            if pulled:
                return [Frame(*item, self._converters[item[3]]) for item in pulled]

        self._has_ended = True
        if self.close.alive:
            self._warn()
            if failures := _native.list_failures(self.handle):
                self.close()
                raise failures[0][1]
        return []

    def seek(self, seconds: float) -> bool:
        self._has_ended = False
        self._last_events = [[] for _ in self._converters]
        has_sought = _native.seek(self.handle, seconds)
        _fork.note_use()
        return has_sought

    def list_last_events(self) -> list[list[Fields]]:
        """Until the end, an event is left for the next frame."""
        if self._has_ended or not self.close.alive:
            news = _native.pop_last_events(self.handle)
            for events, new in zip(self._last_events, news):
                events += new
        return self._last_events
