# SPDX-License-Identifier: LGPL-2.1-or-later
"""Opening a source, and reading its frames."""

import os
import re
import weakref
from pathlib import Path
from typing import Self

from . import _native
from ._frame import Frame


def to_uri(source: str | os.PathLike[str]) -> bytes:
    if isinstance(source, str) and re.match(r"[A-Za-z][A-Za-z0-9+.-]*://", source):
        return os.fsencode(source)
    path = Path(source).absolute()
    if path.is_char_device():
        return b"v4l2://" + os.fsencode(path)
    return path.as_uri().encode()


class Stream:
    """The frames of a running pipeline, from `open`."""

    def __init__(self, source: str | os.PathLike[str], filters: str = "") -> None:
        reader = _native.open(to_uri(source), filters.strip())
        self._reader: _native._Reader | None = reader
        # This also runs at exit, before CUDA goes from under the pipeline's threads.
        self._stop = weakref.finalize(self, _native.stop, reader)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Frame:
        reader = self._reader
        if reader is not None and (pulled := _native.pull(reader)):
            return Frame(*pulled)
        self.close()
        raise StopIteration

    def close(self) -> None:
        """Stops the pipeline, from any thread. Frames and arrays stay valid."""
        self._reader = None
        self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def open(source: str | os.PathLike[str], filters: str = "") -> Stream:
    """Decodes the video of a file, a camera device or a URI, and filters it.

    `filters` is in the syntax of gst-launch-1.0; `source` is never read as that.
    A file loses no frame, and a live source drops the oldest if the reader is slow.
    A failure raises `Error`, here or from the iteration.
    """
    return Stream(source, filters)
