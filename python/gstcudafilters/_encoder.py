# SPDX-License-Identifier: LGPL-2.1-or-later
"""Takes a writer's finished pictures to a file or a window."""

import os
import weakref
from collections.abc import Iterator
from pathlib import Path

from . import _native
from ._reader import identify_file, is_being_read

MUXERS = {".mp4": "mp4mux", ".mkv": "matroskamux", ".webm": "webmmux"}

# The first that is installed and takes the picture is used. {bits} is the bit rate.
VP9 = (
    "vp9enc deadline=1 cpu-used=6 threads=4 lag-in-frames=0 max-quantizer=32"
    " target-bitrate={bits}"
)
# With B-frames and uneven times, mp4mux's edit list may end before the last pictures.
# The other encoders make none by default.
H264 = [
    "x264enc speed-preset=veryfast pass=qual quantizer=21 vbv-buf-capacity=0 bframes=0",
    "openh264enc bitrate={bits} ! h264parse",
]
SOFTWARE_ENCODERS = {
    ".mp4": [*H264, f"{VP9} ! vp9parse"],
    ".mkv": [*H264, VP9],
    ".webm": [VP9],
}
BITS_PER_PIXEL = 0.15
LEAST_BITS, MOST_BITS = 200_000, 100_000_000
USUAL_FRAME_RATE = 30
# The H.264 encoders take no less, so a smaller picture gets borders or is enlarged.
SHORTEST_SIDE = 16
# A muxer rounds times, and a player may skip a picture that has the time of the last.
SMALLEST_STEP = 1_000_000
# An MP4 has 100 ticks to a frame. Below this rate, it needs more for the smallest step.
LOW_FRAME_RATE, TICKS_PER_SECOND = 20, 3000

# The caller goes on while a software encoder works on these frames.
QUEUE = "queue max-size-buffers=4 max-size-bytes=0 max-size-time=0"
# Browsers assume these colours. A muxer refuses any later change of the caps.
COLORS = "colorimetry=bt709,chroma-site=mpeg2"
# Only the time of day is so many seconds after a picture that had no timestamp.
EPOCH_LEAP = 1e9

_started: "weakref.WeakSet[Encoder]" = weakref.WeakSet()


class Encoder:
    """Its pipeline starts with the first picture, whose size chooses the encoder."""

    def __init__(self, target: str | os.PathLike[str], device: int) -> None:
        self._device = device
        self._feeder: _native._Feeder | None = None
        self._first_time = 0.0
        self._last_nanoseconds = 0
        self._step = SMALLEST_STEP
        self._path = None if target == "window" else Path(target).absolute()
        if not self._path:
            # autovideosink would try DirectFB, which can crash, and then show nothing.
            if not (os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")):
                raise _native.Error(
                    "There is no display for a window: neither DISPLAY nor"
                    " WAYLAND_DISPLAY is set. Write to a file instead"
                )
            return

        self._suffix = self._path.suffix.lower()
        if self._suffix not in MUXERS:
            raise ValueError(
                f'The target is an .mp4, .mkv or .webm file, "window" or None, and not'
                f" {os.fspath(target)!r}"
            )
        self._check_unread()
        # A path that cannot be written fails now. An old file stays as it is, until the
        # first picture has passed the filters.
        self._path.open("ab").close()

    def _check_unread(self) -> None:
        if self._path and is_being_read(self._path):
            raise ValueError(
                f"The target {os.fspath(self._path)!r} is being read, and writing would"
                " destroy it. Write to another file, or close its stream first"
            )

    def _claim_file(self) -> None:
        self._check_unread()
        file = self._path and identify_file(self._path)
        for other in list(_started) if file else ():
            if other is not self and other._path and identify_file(other._path) == file:
                raise ValueError(
                    f"The target {str(self._path)!r} is being written by another"
                    " writer. Give each writer a file of its own"
                )
        _started.add(self)

    def _find_nvenc(self) -> str | None:
        number = f"device{self._device}" if self._device > 0 else ""
        name = f"nvh264{number}enc"
        is_usable = self._device != _native.HOST and self._suffix != ".webm"
        return name if is_usable and _native.has_element(name) else None

    def _list_pipelines(self, sample: "_native._Sample") -> Iterator[str]:
        if not (video := _native.describe_sample(sample)):
            raise _native.Error("The filters put out no video that could be written")
        if not self._path:
            yield f"cudatone ! cudarescale ! {QUEUE}"
            return

        # 4:2:0 has even sides, so an odd last row or column is cut off.
        _, width, height, (frames, seconds), aspect = video
        wide, high = max(width & ~1, SHORTEST_SIDE), max(height & ~1, SHORTEST_SIDE)
        head = (
            f"cudatone ! cudarescale crop-right={max(width - wide, 0)}"
            f" crop-bottom={max(height - high, 0)} ! "
        )
        caps = "width={},height={},pixel-aspect-ratio={}/{},{}".format(
            wide, high, *aspect, COLORS
        )
        muxer = MUXERS[self._suffix]
        if self._suffix == ".mp4" and 0 < frames < LOW_FRAME_RATE * seconds:
            muxer += f" trak-timescale={TICKS_PER_SECOND}"
        # Without a queue, NVENC's refusal of a size or a session shows at once.
        if nvenc := self._find_nvenc():
            for memory in "(memory:CUDAMemory)", "":
                yield (
                    f"{head}video/x-raw{memory},format=NV12,{caps} ! {nvenc}"
                    f" ! h264parse ! {muxer}"
                )

        bits = wide * high * (frames / seconds or USUAL_FRAME_RATE) * BITS_PER_PIXEL
        bits = int(min(max(bits, LEAST_BITS), MOST_BITS))
        encoders = SOFTWARE_ENCODERS[self._suffix]
        installed = [text for text in encoders if _native.has_element(text.split()[0])]
        for encoder in installed or encoders[-1:]:
            encoder = encoder.format(bits=bits)
            yield f"{head}video/x-raw,format=I420,{caps} ! {QUEUE} ! {encoder} ! {muxer}"

    def _start(self, sample: "_native._Sample") -> None:
        self._claim_file()
        sink = "filesink" if self._path else "autovideosink"
        location = os.fsencode(self._path or "")
        *preferred, last = self._list_pipelines(sample)
        # High-speed video keeps its pace.
        if (video := _native.describe_sample(sample)) and video[3][0]:
            self._step = min(SMALLEST_STEP, 10**9 * video[3][1] // video[3][0])
        for text in *preferred, last:
            try:
                self._feeder = _native.open_feeder(
                    text, self._device, False, sink, location
                )
                _native.push(self._feeder, sample, 0, None)
                return
            except _native.Error:
                if text is last:
                    raise
                self._feeder = None

    def write(self, sample: "_native._Sample") -> list[str]:
        """Returns the new warnings. The video's time starts with its first picture."""
        time = _native.stream_time(sample) or 0
        if self._feeder is None:
            self._first_time = time
            self._start(sample)
        else:
            if time - self._first_time > EPOCH_LEAP:
                due = self._last_nanoseconds / 1e9 + 1 / USUAL_FRAME_RATE
                self._first_time = time - due
            self._last_nanoseconds = max(
                round((time - self._first_time) * 1e9),
                self._last_nanoseconds + self._step,
            )
            _native.push(self._feeder, sample, self._last_nanoseconds, None)
        return _native.collect(self._feeder)[2] if self._feeder else []

    def close(self) -> None:
        _started.discard(self)
        if self._feeder is not None:
            _native.finish(self._feeder)
