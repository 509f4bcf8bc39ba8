# SPDX-License-Identifier: LGPL-2.1-or-later
"""Opening a source, and reading its frames."""

import os
import weakref
from typing import final

from . import _native
from ._frame import Frame


@final
class Stream:
    """The frames of a running pipeline, from `open`."""

    def __init__(self, source: str | os.PathLike[str], filters: str = "") -> None:
        reader = _native.open(os.fsencode(source), filters.strip())
        self._reader: _native._Reader | None = reader
        # This also runs at exit, so the pipeline stops before CUDA shuts down.
        self._stop = weakref.finalize(self, _native.stop, reader)

    def __iter__(self) -> "Stream":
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

    def __enter__(self) -> "Stream":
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
