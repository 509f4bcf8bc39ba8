# SPDX-License-Identifier: LGPL-2.1-or-later
from typing import Any, Final, NewType, TypeAlias

_Reader = NewType("_Reader", object)
_Feeder = NewType("_Feeder", object)
_Sample = NewType("_Sample", object)
_Events: TypeAlias = list[dict[str, Any]]
_Fraction: TypeAlias = tuple[int, int]

# These stand in for a CUDA device's number: host memory and the CPU, and no choice.
HOST: Final[int]
ANY_DEVICE: Final[int]

class Error(RuntimeError): ...

# Initialises GStreamer too. A copy of the plugin that is loaded already stays.
def load_plugin(path: bytes, /) -> None: ...
def has_element(name: str, /) -> bool: ...

# A source is a location, its filters, and whether HDR is tone-mapped before them.
def open_reader(
    sources: tuple[tuple[bytes, str, bool], ...],
    start: float,
    stop: float,
    rate: float,
    track: int,
    timeout: float,
    reconnect: bool,
    device: int,
    /,
) -> _Reader: ...
def stop(reader: _Reader, /) -> None: ...

# Waits briefly for a batch, which may be empty. Returns None at the end. A frame is its
# sample, the device on which the filters work, the name of any filter that moves the
# picture without transforming metas, its source, a tensor's picture, and its events.
def pull(
    reader: _Reader, /
) -> list[tuple[_Sample, int, str | None, int, _Sample | None, _Events]] | None: ...

# Each warning and each failure comes with the index of its source.
def pop_warnings(reader: _Reader, /) -> list[tuple[int, str]]: ...
def list_failures(reader: _Reader, /) -> list[tuple[int, Error]]: ...

# Returns the events that have come after each source's last frame.
def pop_last_events(reader: _Reader, /) -> list[_Events]: ...

# Waits briefly for the first source's width, height, frame rate and duration, and for
# whether it can seek.
def describe_source(
    reader: _Reader, /
) -> tuple[int, int, float, float, bool] | None: ...
def seek(reader: _Reader, seconds: float, /) -> bool: ...

# Returns None if a source is live, and so never rests.
def is_at_rest(reader: _Reader, /) -> bool | None: ...

# Without a sink, the frames come back from collect().
def open_feeder(
    filters: str, device: int, gives_arrays: bool, sink: str | None, location: bytes, /
) -> _Feeder: ...

# Returns the property `labels` of each cudabox that has it set.
def list_labels(feeder: _Feeder, factory: str, /) -> list[str]: ...

# Copies rows of pixels from the host or a GPU into a frame.
def import_rows(
    feeder: _Feeder, caps: str, address: int, pitch: int, device: int, /
) -> _Sample: ...

# The boxes are rows of doubles, the length of a row, and a label for each row.
def push(
    feeder: _Feeder,
    sample: _Sample,
    nanoseconds: int,
    boxes: tuple[bytes, int, list[str]] | None,
    /,
) -> None: ...

# Returns the frames, the events and the warnings since the last call.
def collect(feeder: _Feeder, /) -> tuple[list[_Sample], _Events, list[str]]: ...
def finish(feeder: _Feeder, /) -> None: ...

# Takes the address of a GstSample.
def sample_at(address: int, /) -> _Sample: ...
def stream_time(sample: _Sample, /) -> float | None: ...
def metas(sample: _Sample, /) -> dict[str, dict[str, Any]]: ...
def find_device(sample: _Sample, /) -> int: ...

# Returns the format, width, height, frame rate and pixel aspect ratio of video.
def describe_sample(
    sample: _Sample, /
) -> tuple[str, int, int, _Fraction, _Fraction] | None: ...

# Returns a DLPack capsule.
def export(
    samples: tuple[_Sample, ...],
    is_batch: bool,
    device: int,
    stream: int,
    must_copy: bool,
    may_copy: bool,
    versioned: bool,
    /,
) -> Any: ...

# Returns the address, the type's code and bits, the shape and the strides.
def describe_capsule(
    capsule: object, /
) -> tuple[int, tuple[int, int], tuple[int, ...], tuple[int, ...] | None]: ...

# See python/native/threads.h.
def count_idle_threads() -> int: ...
def dismiss_threads() -> None: ...
def provide_threads(count: int, /) -> bool: ...
