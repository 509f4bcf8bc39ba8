# SPDX-License-Identifier: LGPL-2.1-or-later
"""Pictures and boxes go into filters, and from there to a file or a window."""

import os
import re
import threading
import warnings
import weakref
from fractions import Fraction
from typing import Any, final

from numpy.typing import ArrayLike

from . import _fork, _native
from ._arrays import borrow
from ._boxes import VERBS, Labels, find_idle_filter, name_boxes
from ._encoder import USUAL_FRAME_RATE, Encoder
from ._frame import Fields, Frame, list_results
from ._geometry import check_scale
from ._reader import check_range, parse_device

# The seconds since 1970 fit, and their nanoseconds fit in 63 bits.
MAX_TIMESTAMP = 9e9
MIN_FRAME_RATE, MAX_FRAME_RATE = 0.001, 1000
# A warning points at the call of `write`.
STACK_LEVEL = 2


@final
class Results(dict[str, Fields]):
    """The analysers' fields for a picture, keyed as in `Frame.results`."""

    events: list[Fields]
    """The alarms and events that the picture has caused."""


class Outlet:
    """The pipelines of a writer. It is apart, so that it can close after the writer."""

    def __init__(self, filters: str, device: int) -> None:
        self.lock = threading.RLock()
        self.process = os.getpid()
        self.filters = _native.open_feeder(filters, device, False, None, b"")
        self.encoder: Encoder | None = None
        self.last_events: list[Fields] = []
        self.has_raised = False

    def list_labels(self, factory: str) -> list[str]:
        text = ",".join(_native.list_labels(self.filters, factory))
        return [name.strip() for name in re.split("[,;]", text) if name.strip()]

    def pass_on(self) -> tuple[Results, list[str]]:
        """Encodes what the filters have put out. Returns its results and warnings."""
        samples, events, texts = _native.collect(self.filters)
        results = Results(list_results(_native.metas(samples[-1])) if samples else {})
        results.events = events
        for sample in samples:
            texts += self.encoder.write(sample) if self.encoder else []
        _fork.note_use()
        return results, texts

    def close(self) -> None:
        if os.getpid() != self.process:
            return
        with self.lock:
            try:
                try:
                    _native.finish(self.filters)
                    self.last_events = self.pass_on()[0].events
                finally:
                    if self.encoder:
                        self.encoder.close()
                    _fork.note_use()
            except _native.Error:
                if not self.has_raised:
                    raise


@final
class Writer:
    """Filters with a target, from `writer`."""

    def __init__(
        self,
        target: str | os.PathLike[str] | None,
        filters: str,
        frame_rate: float,
        device: int,
    ) -> None:
        check_range("frame_rate", frame_rate, MIN_FRAME_RATE, MAX_FRAME_RATE)
        _fork.admit(1)
        self._frame_rate = Fraction(frame_rate).limit_denominator(1001)
        self._device = device
        self._importer: _native._Feeder | None = None
        self._last_time: float | None = None
        self._offset = 0.0
        # The filters come first, so that a mistake in them leaves an old file alone.
        self._outlet = Outlet(filters.strip(), device)
        self._wanted = {factory: self._outlet.list_labels(factory) for factory in VERBS}
        self._outlet.encoder = None if target is None else Encoder(target, device)
        # This also runs at exit, so a file is finished even if nobody closes it.
        self._close = weakref.finalize(self, self._outlet.close)

    def _import(self, picture: object) -> "_native._Sample":
        pixels = borrow(picture)
        # This element only lends its memory, which is on the GPU or pinned.
        if self._importer is None:
            self._importer = _native.open_feeder(
                "cudarescale", self._device, False, None, b""
            )
        rate = self._frame_rate
        caps = f"{pixels.caps},framerate={rate.numerator}/{rate.denominator}"
        return _native.import_rows(
            self._importer, caps, pixels.address, pixels.pitch, pixels.device
        )

    def _choose_time(self, given: float | None, sample: "_native._Sample") -> float:
        last, own = self._last_time, _native.stream_time(sample)
        if given is not None:
            check_range("timestamp", given, 0, MAX_TIMESTAMP)
            if last is not None and given <= last:
                raise ValueError(f"The timestamp {given} is not after the last, {last}")
            return given
        if own is None:
            return 0 if last is None else last + 1 / float(self._frame_rate)
        # After a seek back, or with another file, the frames follow on.
        if last is not None and own + self._offset <= last:
            video = _native.describe_sample(sample)
            rate = Fraction(*video[3]) if video else 0
            self._offset = last + 1 / float(rate or self._frame_rate) - own
        return own + self._offset

    def write(
        self,
        picture: Any,
        boxes: ArrayLike | None = None,
        labels: Labels | None = None,
        timestamp: float | None = None,
    ) -> Results:
        """Takes a picture through the filters, and returns what they found.

        `picture` is a frame, or an array of height x width x channels. The rows of
        `boxes` are x1, y1, x2, y2 in its pixels, and perhaps a score and a class.
        `labels` names the classes. `timestamp` is in seconds.
        """
        outlet = self._outlet
        with outlet.lock:
            if not self._close.alive:
                raise ValueError("The writer is closed")
            if isinstance(picture, Frame):
                sample = picture.picture._sample
            else:
                sample = self._import(picture)

            regions = None
            if boxes is not None:
                rows, names = name_boxes(boxes, labels)
                check_scale(rows)
                regions = rows.tobytes(), rows.shape[1], names
                # If warnings are errors, this keeps the picture out of the file.
                for factory, wanted in self._wanted.items():
                    if text := find_idle_filter(factory, wanted, rows, labels):
                        warnings.warn(text, RuntimeWarning, STACK_LEVEL)
                        wanted.clear()

            time = self._choose_time(timestamp, sample)
            try:
                _native.push(outlet.filters, sample, round(time * 1e9), regions)
                self._last_time = time
                results, texts = outlet.pass_on()
            except _native.Error:
                outlet.has_raised = True
                raise
        for text in texts:
            warnings.warn(text, RuntimeWarning, STACK_LEVEL)
        return results

    @property
    def events(self) -> list[Fields]:
        """After `close`, the alarms that the end has cleared."""
        return self._outlet.last_events

    def close(self) -> None:
        """Finishes the file. Raises `Error` if it could not all be written."""
        self._close()
        self._importer = None

    def __enter__(self) -> "Writer":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def writer(
    target: str | os.PathLike[str] | None,
    filters: str = "",
    *,
    frame_rate: float | None = USUAL_FRAME_RATE,
    device: object = None,
) -> Writer:
    """Opens filters that take pictures and their boxes.

    `target` is an MP4, MKV or WebM file, "window", or None to analyse only. The first
    picture overwrites a file. `frame_rate` is that of arrays, which have none of their
    own. `device` is a GPU's number, "cuda:N" or "cpu".
    """
    frame_rate = USUAL_FRAME_RATE if frame_rate is None else frame_rate
    return Writer(target, filters, frame_rate, parse_device(device))
