# SPDX-License-Identifier: LGPL-2.1-or-later
from typing import Any, Final, NewType

_Reader = NewType("_Reader", object)
_Sample = NewType("_Sample", object)

# This stands for host memory, in place of a CUDA device's number.
HOST: Final[int]

class Error(RuntimeError): ...

# Initialises GStreamer too. A copy of the plugin that is loaded already stays.
def load_plugin(path: bytes, /) -> None: ...
def open(location: bytes, filters: str, /) -> _Reader: ...
def stop(reader: _Reader, /) -> None: ...

# Returns the next sample, the device on which the filters work, and the name of any
# filter that moves the picture without transforming metas. Returns None at the end.
def pull(reader: _Reader, /) -> tuple[_Sample, int, str | None] | None: ...

# Takes the address of a GstSample.
def sample_at(address: int, /) -> _Sample: ...
def stream_time(sample: _Sample, /) -> float | None: ...
def metas(sample: _Sample, /) -> dict[str, dict[str, Any]]: ...
def find_device(sample: _Sample, /) -> int: ...

# Returns a DLPack capsule.
def export(
    sample: _Sample,
    device: int,
    stream: int,
    must_copy: bool,
    may_copy: bool,
    versioned: bool,
    /,
) -> Any: ...
