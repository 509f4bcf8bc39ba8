# SPDX-License-Identifier: LGPL-2.1-or-later
"""Opening a source, and reading its frames."""

from typing import final

from . import _native
from ._frame import Fields, Frame
from ._reader import MAX_SECONDS, Reader, Source, check_range


@final
class Stream:
    """The frames of a running pipeline, from `open`.

    What describes the source waits for its first frame to be decoded.
    """

    def __init__(self, reader: Reader, rate: float | None) -> None:
        self._reader = reader
        self._rate = rate

    def __iter__(self) -> "Stream":
        return self

    def __next__(self) -> Frame:
        if frames := self._reader.pull():
            return frames[0]
        # A file stays open, since a seek may follow.
        if not self._reader.close.alive or not self._describe()[4]:
            self.close()
        raise StopIteration

    def _describe(self) -> tuple[int, int, float, float, bool]:
        while not (facts := _native.describe_source(self._reader.handle)):
            pass
        return facts

    @property
    def width(self) -> int:
        """The width of the upright source, in pixels."""
        return self._describe()[0]

    @property
    def height(self) -> int:
        """The height of the upright source, in pixels."""
        return self._describe()[1]

    @property
    def frame_rate(self) -> float | None:
        """The frames a second that the source states, or `rate` if that is lower."""
        stated = self._describe()[2]
        return min(stated, self._rate or stated) or None

    @property
    def duration(self) -> float | None:
        """The seconds that the whole source lasts, if that is known."""
        return self._describe()[3] or None

    @property
    def events(self) -> list[Fields]:
        """After the end or `close`, the alarms and events that no frame has had."""
        return self._reader.list_last_events()[0]

    def seek(self, seconds: float) -> None:
        """Goes on with the first frame at or after this time, even after the end."""
        check_range("seconds", seconds, 0, MAX_SECONDS)
        if not self._describe()[4]:
            raise _native.Error("The source cannot seek: it is live, or has no index")
        if not self._reader.close.alive:
            raise ValueError("The stream is closed")
        if not self._reader.seek(seconds):
            raise _native.Error(f"The source refuses to seek to {seconds} seconds")

    def close(self) -> None:
        """Stops the pipeline, from any thread. Frames and arrays stay valid."""
        self._reader.close()

    def __enter__(self) -> "Stream":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def open(
    source: Source,
    filters: str = "",
    *,
    start: float | None = None,
    stop: float | None = None,
    rate: float | None = None,
    track: int | None = None,
    timeout: float = 10,
    reconnect: bool = False,
    device: object = None,
) -> Stream:
    """Decodes the video of a file, a camera device or a URI, and filters it.

    `filters` is in the syntax of gst-launch-1.0; `source` is never read as that.
    The frames are those from `start` to before `stop`, in seconds, and `rate` keeps so
    many of them a second. `track`, `timeout` and `reconnect` are cudasrc's properties.
    `device` is a GPU's number, "cuda:N" or "cpu".

    A file loses no frame, and a live source drops the oldest if the reader is slow.
    A failure raises `Error`, here or from the iteration.
    """
    options = start, stop, rate, track, timeout, reconnect, device
    return Stream(Reader([source], [filters], *options), rate)
