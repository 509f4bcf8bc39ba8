# SPDX-License-Identifier: LGPL-2.1-or-later
"""Hands arrays to other libraries, and takes theirs, through DLPack."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native

DLPACK_HOST = (1, 0)
DLPACK_CUDA = 2
DLPACK_TYPES = {0: "int", 1: "uint", 2: "float", 4: "bfloat"}
LEGACY_STREAM = 1

# The keys are a type and a number of channels.
FORMATS = {
    ("uint8", 1): "GRAY8",
    ("uint8", 3): "RGB",
    ("uint8", 4): "RGBA",
    ("uint16", 1): "GRAY16_LE",
    ("uint16", 4): "RGBA64_LE",
}


class Exporter(ABC):
    """One or more frames, as one dense array."""

    _device: int
    _is_batch = False

    @abstractmethod
    def _get_samples(self) -> "tuple[_native._Sample, ...]": ...

    def numpy(self) -> NDArray[Any]:
        """A read-only array on the host. With CUDA, this downloads the pixels."""
        array = np.from_dlpack(_OnHost(self))
        array.flags.writeable = False
        return array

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
        """Exports the array to `torch.from_dlpack` and similar functions.

        If the array is shared on a CUDA stream, this does not wait for the GPU.
        """
        own = self.__dlpack_device__()
        wanted = own if dl_device is None else tuple(dl_device)
        if wanted != own and (wanted != DLPACK_HOST or copy is False):
            raise BufferError(f"The frame is on the DLPack device {own}, not {wanted}")
        if stream is not None and stream < -1:
            raise ValueError(f"{stream} is not a CUDA stream")
        return _native.export(
            self._get_samples(),
            self._is_batch,
            self._device if wanted == own else _native.HOST,
            LEGACY_STREAM if stream is None else stream,
            copy is True,
            copy is not False,
            max_version is not None and max_version[0] >= 1,
        )


class _OnHost(Exporter):
    """This exports host memory, which NumPy cannot ask for before 2.1."""

    def __init__(self, original: Exporter) -> None:
        self._original = original
        self._device = _native.HOST
        self._is_batch = original._is_batch

    def _get_samples(self) -> "tuple[_native._Sample, ...]":
        return self._original._get_samples()


@dataclass
class Pixels:
    """Another library's picture, as rows of packed pixels."""

    owner: object
    address: int
    pitch: int
    device: int
    caps: str


def describe_picture(type_name: str, shape: tuple[int, ...]) -> str:
    """Returns the caps of a picture."""
    channels = shape[2] if len(shape) == 3 else 1
    if len(shape) not in (2, 3) or channels not in (1, 3, 4) or 0 in shape:
        raise ValueError(
            "A picture is height x width x channels, with 1, 3 or 4 channels,"
            f" and not of shape {shape}"
        )
    if (type_name, channels) not in FORMATS:
        raise ValueError(
            f"A picture is uint8, or uint16 with 1 or 4 channels, and not {type_name}"
            f" of shape {shape}"
        )
    name = FORMATS[type_name, channels]
    size = f"width={shape[1]},height={shape[0]},pixel-aspect-ratio=1/1"
    return f"video/x-raw,format={name},{size}"


def borrow_from_host(picture: Any) -> Pixels:
    array = picture if isinstance(picture, np.ndarray) else np.from_dlpack(picture)
    caps = describe_picture(array.dtype.name, array.shape)
    array = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
    return Pixels(array, array.ctypes.data, array[0].nbytes, _native.HOST, caps)


def borrow_from_gpu(picture: Any, device: int) -> Pixels | None:
    """Returns None unless each row's pixels lie side by side."""
    capsule = picture.__dlpack__(stream=LEGACY_STREAM)
    address, (code, bits), shape, strides = _native.describe_capsule(capsule)
    caps = describe_picture(f"{DLPACK_TYPES.get(code, 'other')}{bits}", shape)
    channels = shape[2] if len(shape) > 2 else 1
    dense = shape[1] * channels, channels, 1
    pitch, *inner = (
        usual if length == 1 else stride
        for length, stride, usual in zip(shape, strides or dense, dense)
    )
    if pitch < dense[0] or inner != list(dense[1 : len(shape)]):
        return None
    return Pixels(capsule, address, pitch * bits // 8, device, caps)


def borrow(picture: Any) -> Pixels:
    if not hasattr(picture, "__dlpack_device__"):
        raise TypeError(
            "A picture is a frame, or a NumPy or DLPack array, and not"
            f" {type(picture).__name__}"
        )
    kind, device = picture.__dlpack_device__()
    if kind != DLPACK_CUDA:
        return borrow_from_host(picture)

    pixels = borrow_from_gpu(picture, device)
    # PyTorch and CuPy pack a view, such as a transposed one, on the GPU.
    if not pixels and hasattr(picture, "contiguous"):
        pixels = borrow_from_gpu(picture.contiguous(), device)
    elif not pixels and hasattr(picture, "flags"):
        pixels = borrow_from_gpu(picture.copy(order="C"), device)
    if not pixels:
        raise ValueError("The picture on the GPU is not contiguous")
    return pixels
