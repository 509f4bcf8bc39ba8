# SPDX-License-Identifier: LGPL-2.1-or-later
"""A frame or a tensor, with what the analysers found in it."""

from __future__ import annotations

import importlib
import re
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._geometry import IDENTITY, move_boxes, to_matrix

DLPACK_HOST = (1, 0)
DLPACK_CUDA = 2
LEGACY_STREAM = 1

TENSOR_META = "GstCudaTensorMeta"
ORIGIN_META = "GstCudaOriginMeta"
EARLIER_META = "GstCudaEarlierMeta"


class Frame:
    """A tensor in its own shape, or a picture as height x width x channels.

    Its arrays share its memory and keep that alive. Copy one to change it.
    """

    def __init__(
        self,
        sample: _native._Sample,
        filters_device: int = _native.HOST,
        untracked: str | None = None,
        *,
        has_origin: bool = True,
    ) -> None:
        device = _native.find_device(sample)
        self._sample = sample
        # A frame that the filters passed through may still be on the host. It is
        # offered on their GPU, so that all frames of a stream are on one device.
        self._device = filters_device if device == _native.HOST else device
        self._untracked = untracked
        self._has_origin = has_origin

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
    def _metas(self) -> dict[str, dict[str, Any]]:
        return _native.metas(self._sample)

    @cached_property
    def results(self) -> dict[str, dict[str, Any]]:
        """The fields of each analyser that measured this frame.

        The keys are the elements' names. The last analyser of each kind is also
        under its factory's name, such as "cudaminmax".
        """
        by_factory = {
            f"cuda{analyser[1].lower()}": fields
            for name, fields in self._metas.items()
            if name not in (TENSOR_META, ORIGIN_META, EARLIER_META)
            and (analyser := re.fullmatch(r"GstCuda(\w+)Meta", name))
        }
        by_element = {fields["source"]: fields for fields in by_factory.values()}
        return self._metas.get(EARLIER_META, {}) | by_element | by_factory

    def to_source(self, boxes: ArrayLike, item: int = 0) -> NDArray[np.float64]:
        """Maps rows of x1, y1, x2, y2 from this frame's pixels to the source's.

        Further columns, such as scores, are kept. `item` is the index in a batch.
        """
        return move_boxes(boxes, self._input_to_source() @ self._item_to_input(item))

    def _item_to_input(self, item: int) -> NDArray[np.float64]:
        tensor = self._metas.get(TENSOR_META)
        count = tensor["count"] if tensor else 1
        if not 0 <= item < count:
            raise IndexError(f"There is no item {item}: the frame has {count}")
        if not tensor:
            return IDENTITY
        return to_matrix(tensor["transforms"][6 * item : 6 * item + 6])

    def _input_to_source(self) -> NDArray[np.float64]:
        origin = self._metas.get(ORIGIN_META)
        if self._untracked or (origin is None and self._has_origin):
            raise ValueError(
                f"{self._untracked or 'One of the filters'} does not tell where it"
                " moves the picture: crop, rotate and resize with cudarescale"
            )
        if origin and "transform" in origin:
            return np.asarray(np.linalg.inv(to_matrix(origin["transform"])), np.float64)
        return IDENTITY

    def numpy(self) -> NDArray[Any]:
        """A read-only array on the host. With CUDA, this downloads the frame."""
        return np.from_dlpack(_OnHost(self._sample))

    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[Any]:
        return (np.array if copy else np.asarray)(self.numpy(), dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        if self._device == _native.HOST:
            return DLPACK_HOST
        return DLPACK_CUDA, self._device

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Exports the frame to `torch.from_dlpack` and similar functions.

        If the frame is shared on a CUDA stream, this does not wait for the GPU.
        """
        own = self.__dlpack_device__()
        wanted = own if dl_device is None else tuple(dl_device)
        if wanted != own and (wanted != DLPACK_HOST or copy is False):
            raise BufferError(f"The frame is on the DLPack device {own}, not {wanted}")
        if stream is not None and stream < -1:
            raise ValueError(f"{stream} is not a CUDA stream")
        return _native.export(
            self._sample,
            self._device if wanted == own else _native.HOST,
            LEGACY_STREAM if stream is None else stream,
            copy is True,
            copy is not False,
            max_version is not None and max_version[0] >= 1,
        )


class _OnHost(Frame):
    """A frame that exports host memory, which NumPy cannot ask for before 2.1."""

    def __init__(self, sample: _native._Sample) -> None:
        super().__init__(sample)
        self._device = _native.HOST
