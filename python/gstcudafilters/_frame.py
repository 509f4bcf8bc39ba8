# SPDX-License-Identifier: LGPL-2.1-or-later
"""A frame or a tensor, with what the analysers found in it."""

from __future__ import annotations

import importlib
import re
import threading
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _fork, _native
from ._arrays import Exporter
from ._geometry import IDENTITY, Transform, move_boxes

TENSOR_META = "GstCudaTensorMeta"
ORIGIN_META = "GstCudaOriginMeta"
EARLIER_META = "GstCudaEarlierMeta"

Fields = dict[str, Any]


@cache
def find_analyser(meta: str) -> str | None:
    """Returns the name of the factory whose results a meta holds."""
    found = re.fullmatch(r"GstCuda(\w+)Meta", meta)
    if not found or meta in (TENSOR_META, ORIGIN_META, EARLIER_META):
        return None
    return f"cuda{found[1].lower()}"


def list_results(metas: dict[str, Fields]) -> dict[str, Fields]:
    by_factory = {
        factory: fields
        for name, fields in metas.items()
        if (factory := find_analyser(name))
    }
    # An application's own meta need not name a source.
    by_element = {
        fields["source"]: fields for fields in by_factory.values() if "source" in fields
    }
    return metas.get(EARLIER_META, {}) | by_element | by_factory


class Converter:
    """Turns one source's pictures into RGB or gray, once an array is asked for."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._feeder: _native._Feeder | None = None

    def convert(self, sample: _native._Sample, device: int) -> _native._Sample:
        with self._lock:
            if self._feeder is None:
                _fork.admit(1)
                self._feeder = _native.open_feeder("", device, True, None, b"")
            _native.push(self._feeder, sample, 0, None)
            _fork.note_use()
            return _native.collect(self._feeder)[0][-1]


class Frame(Exporter):
    """A tensor in its own shape, or a picture as height x width x channels.

    Its arrays share its memory and keep that alive. Copy one to change it.
    """

    source: int
    """The index of the frame's source in `open_many`, and otherwise 0."""

    events: list[Fields]
    """The alarms and events since the frame before. `type` is the message's name."""

    def __init__(
        self,
        sample: _native._Sample,
        filters_device: int = _native.HOST,
        untracked: str | None = None,
        source: int = 0,
        picture: _native._Sample | None = None,
        events: list[Fields] | None = None,
        converter: Converter | None = None,
        *,
        has_origin: bool = True,
    ) -> None:
        device = _native.find_device(sample)
        self.source = source
        self.events = events or []
        self._sample = sample
        # A frame that the filters passed through may still be on the host. It is
        # offered on their GPU, so that all frames of a stream are on one device.
        self._device = filters_device if device == _native.HOST else device
        self._untracked = untracked
        self._has_origin = has_origin
        self._converter = converter
        self._picture: Frame | None = None
        if picture is not None:
            self._picture = _Picture(
                picture, self._device, untracked, source, None, self.events, converter
            )

    @classmethod
    def from_sample(cls, sample: object) -> Frame:
        """Takes a `Gst.Sample` of PyGObject, such as an appsink gives."""
        if getattr(getattr(sample, "__gtype__", None), "name", None) != "GstSample":
            raise TypeError(f"Expected a Gst.Sample, not {type(sample).__name__}")
        # PyGObject's hash of a boxed value is its address.
        boxed = importlib.import_module("gi.repository.GObject").GBoxed
        return cls(_native.sample_at(boxed.__hash__(sample)), has_origin=False)

    @property
    def timestamp(self) -> float | None:
        """Seconds from the start of the stream, if the frame has a time."""
        return _native.stream_time(self._sample)

    @cached_property
    def _metas(self) -> dict[str, Fields]:
        return _native.metas(self._sample)

    @cached_property
    def results(self) -> dict[str, Fields]:
        """The fields of each analyser that measured this frame.

        The keys are the elements' names. The last analyser of each kind is also
        under its factory's name, such as "cudaminmax".
        """
        return list_results(self._metas)

    @property
    def picture(self) -> Frame:
        """The frame that a tensor was made from. A picture is its own."""
        if self._picture is not None:
            return self._picture
        if TENSOR_META in self._metas:
            raise ValueError("Only the tensors of open and open_many have a picture")
        return self

    @property
    def count(self) -> int:
        """The number of items in use in a batch of regions, and otherwise 1."""
        tensor = self._metas.get(TENSOR_META)
        return int(tensor["count"]) if tensor else 1

    def to_source(self, boxes: ArrayLike, item: int = 0) -> NDArray[np.float64]:
        """Maps rows of x1, y1, x2, y2 from this frame's pixels to the source's.

        Further columns, such as scores, are kept. `item` is the index in a batch.
        """
        origin = self._metas.get(ORIGIN_META)
        if self._untracked or (origin is None and self._has_origin):
            raise ValueError(
                f"{self._untracked or 'One of the filters'} does not tell where it"
                " moves the picture: crop, rotate and resize with cudarescale"
            )
        origin = origin or {}
        moved = tuple(origin.get("transform", IDENTITY))
        warps = origin.get("warps", ())
        return move_boxes(boxes, self._item_to_picture(item), moved, warps)

    def to_picture(self, boxes: ArrayLike, item: int = 0) -> NDArray[np.float64]:
        """As `to_source`, but maps to the pixels of `picture`."""
        return move_boxes(boxes, self._item_to_picture(item))

    def _item_to_picture(self, item: int) -> Transform:
        tensor = self._metas.get(TENSOR_META)
        if not 0 <= item < self.count:
            raise IndexError(f"There is no item {item}: the frame has {self.count}")
        return tuple(tensor["transforms"][6 * item :][:6]) if tensor else IDENTITY

    def _get_samples(self) -> tuple[_native._Sample, ...]:
        return (self._sample,)


class _Picture(Frame):
    """A tensor's picture. It stays in the decoder's format, which a writer prefers."""

    @property
    def picture(self) -> Frame:
        return self

    @cached_property
    def _converted(self) -> _native._Sample:
        return (self._converter or Converter()).convert(self._sample, self._device)

    def _get_samples(self) -> tuple[_native._Sample, ...]:
        return (self._converted,)
