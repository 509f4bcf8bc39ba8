# SPDX-License-Identifier: LGPL-2.1-or-later
"""Reading many sources in batches."""

import os
import resource
from collections.abc import Iterable, Iterator, Sequence
from typing import final, overload

from . import _native
from ._arrays import Exporter
from ._frame import Fields, Frame
from ._reader import Reader, Source

# An RTSP camera and its writer take about half as many file descriptors.
FILES_PER_SOURCE = 40
OTHER_FILES = 512


def allow_files(count: int) -> None:
    """The usual soft limit of 1024 descriptors would not do for 64 cameras."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft < count:
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(count, hard), hard))


@final
class Batch(Exporter, Sequence[Frame]):
    """At most one frame of each source, in the sources' order.

    As an array, it stacks pictures, and joins tensors along their first dimension.
    """

    _is_batch = True

    def __init__(self, frames: Sequence[Frame]) -> None:
        self._frames = frames
        self._device = frames[0]._device if frames else _native.HOST

    def __len__(self) -> int:
        return len(self._frames)

    def __iter__(self) -> Iterator[Frame]:
        return iter(self._frames)

    @overload
    def __getitem__(self, index: int) -> Frame: ...
    @overload
    def __getitem__(self, index: slice) -> "Batch": ...
    def __getitem__(self, index: int | slice) -> "Frame | Batch":
        if isinstance(index, slice):
            return Batch(self._frames[index])
        return self._frames[index]

    def _get_samples(self) -> "tuple[_native._Sample, ...]":
        if not self._frames:
            raise BufferError("An empty batch is no array")
        return tuple(frame._sample for frame in self._frames)


@final
class Batches:
    """The batches of running pipelines, from `open_many`."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def __iter__(self) -> "Batches":
        return self

    def __next__(self) -> Batch:
        if frames := self._reader.pull():
            return Batch(frames)
        self.close()
        raise StopIteration

    @property
    def events(self) -> list[list[Fields]]:
        """After the end or `close`, each source's events that no frame has had."""
        return self._reader.list_last_events()

    def close(self) -> None:
        """Stops the pipelines, from any thread. Frames and arrays stay valid."""
        self._reader.close()

    def __enter__(self) -> "Batches":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def open_many(
    sources: Iterable[Source],
    filters: str | Sequence[str] = "",
    *,
    start: float | None = None,
    stop: float | None = None,
    rate: float | None = None,
    track: int | None = None,
    timeout: float = 10,
    reconnect: bool = False,
    device: object = None,
) -> Batches:
    """Opens each source as `open` does, and yields their frames in batches.

    `filters` is for all sources, or is a list with an entry for each. Files go in step
    and lose no frame. A live source that is slow or lost is left out of a batch.

    A source that fails later on causes a warning, and the others go on. Its `Error` is
    raised after the last batch.
    """
    if isinstance(sources, str | bytes | os.PathLike):
        raise TypeError("open_many takes a list of sources, and open takes one")
    sources = list(sources)
    filters = [filters] * len(sources) if isinstance(filters, str) else filters
    if not sources:
        raise ValueError("There are no sources")
    if len(filters) != len(sources):
        raise ValueError(
            f"There are {len(sources)} sources, but {len(filters)} filters"
        )
    allow_files(OTHER_FILES + FILES_PER_SOURCE * len(sources))
    options = start, stop, rate, track, timeout, reconnect, device
    return Batches(Reader(sources, filters, *options))
