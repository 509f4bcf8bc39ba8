# SPDX-License-Identifier: LGPL-2.1-or-later
"""This DLPack consumer calls the driver API, so it also runs on the fake driver."""

import ctypes
from ctypes import POINTER, byref, c_int32, c_int64, c_size_t, c_uint8, c_void_p

from package import DRIVER, np

NON_BLOCKING = 1
IS_COPIED = 2


class Managed(ctypes.Structure):
    _fields_ = [
        ("version", ctypes.c_uint32 * 2),
        ("owner", c_void_p),
        ("deleter", ctypes.CFUNCTYPE(None, c_void_p)),
        ("flags", ctypes.c_uint64),
        ("data", c_void_p),
        ("device", c_int32 * 2),
        ("n_dimensions", c_int32),
        ("type", c_uint8 * 4),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
    ]


def call(name, *arguments):
    result = getattr(DRIVER, name)(*arguments)
    assert result == 0, f"{name} gave {result}"


def create(name, *arguments):
    handle = c_void_p()
    call(name, byref(handle), *arguments)
    return handle


def enter_primary_context(case):
    call("cuCtxPushCurrent_v2", create("cuDevicePrimaryCtxRetain", 0))
    case.addCleanup(call, "cuDevicePrimaryCtxRelease_v2", 0)
    case.addCleanup(create, "cuCtxPopCurrent_v2")


def new_stream():
    return create("cuStreamCreate", NON_BLOCKING)


class Borrowed:
    """An array of bytes on the GPU."""

    def __init__(self, frame, **terms):
        api = ctypes.pythonapi
        capsule = ctypes.py_object(frame.__dlpack__(max_version=(1, 0), **terms))
        api.PyCapsule_GetPointer.restype = POINTER(Managed)
        self.managed = api.PyCapsule_GetPointer(capsule, b"dltensor_versioned").contents
        api.PyCapsule_SetName(capsule, b"used_dltensor_versioned")
        assert list(self.managed.device) == [2, 0]
        assert list(self.managed.type) == [1, 8, 1, 0]
        self.address = self.managed.data
        self.is_copy = bool(self.managed.flags & IS_COPIED)
        self.shape = self.managed.shape[: self.managed.n_dimensions]
        self.strides = self.managed.strides[: self.managed.n_dimensions]
        self.size = int(np.prod(self.shape))
        assert tuple(self.strides) == np.empty(self.shape, np.uint8).strides

    def start_reading(self, stream):
        size = c_size_t(self.size)
        self.pinned = create("cuMemHostAlloc", size, 0)
        call("cuMemcpyDtoHAsync_v2", self.pinned, c_void_p(self.address), size, stream)

    def drop(self):
        self.managed.deleter(ctypes.addressof(self.managed))

    def finish_reading(self):
        call("cuCtxSynchronize")
        data = ctypes.string_at(self.pinned, self.size)
        call("cuMemFreeHost", self.pinned)
        return np.ndarray(self.shape, np.uint8, data, strides=self.strides)


def read(frame, **terms):
    """Returns the frame's pixels as the GPU has them, and whether they were copied."""
    stream = new_stream()
    array = Borrowed(frame, **{"stream": stream.value} | terms)
    array.start_reading(stream)
    array.drop()
    call("cuStreamDestroy_v2", stream)
    return array.finish_reading(), array.is_copy
