#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Saves a clip for each alarm, with the seconds before it, and prints its path.

The clips hold the source's own compressed frames, so nothing is encoded again.
"""

# mypy: disable-error-code=import
import argparse
import contextlib
import itertools
import signal
import struct
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

try:
    import gi

    gi.require_version("Gst", "1.0")
    from gi.repository import GLib, Gst
except (ImportError, ValueError) as missing:
    sys.exit(f"{missing}: install python3-gi and gir1.2-gst-plugins-base-1.0")

PIPELINE = """
    cudasrc name=source ! cudamotion post-messages=false
    ! cudatrack name=tracker post-messages=false ! fakesink sync=false
"""
# A decoder may take these codecs in a form that Matroska cannot hold.
PARSERS = {
    "video/x-h264": "h264parse",
    "video/x-h265": "h265parse",
    "video/x-av1": "av1parse",
}
# Neither the frames before an alarm nor those that wait for the disk exceed this.
MAX_BYTES = 256 * 2**20
SECOND = 10**9
# These JPEG markers begin a frame's header, which holds its size.
FRAME_MARKERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


class RecorderError(Exception):
    pass


class Packet(NamedTuple):
    """One compressed frame."""

    buffer: Any
    time: int
    is_key: bool


class History:
    """The last packets, in groups that each begin with a key frame."""

    def __init__(self, seconds: float) -> None:
        self.span = round(seconds * SECOND)
        self.groups: deque[list[Packet]] = deque()
        self.size = 0

    def add(self, packet: Packet, now: int) -> None:
        if packet.is_key:
            self.groups.append([])
        if self.groups:
            self.groups[-1].append(packet)
            self.size += packet.buffer.get_size()
        self.trim(now)

    def trim(self, now: int) -> None:
        while self.size > MAX_BYTES or (
            len(self.groups) > 1 and self.groups[1][0].time <= now - self.span
        ):
            self.size -= sum(old.buffer.get_size() for old in self.groups.popleft())


def read_jpeg_size(buffer: Any) -> tuple[int, int] | None:
    data, at = buffer.extract_dup(0, buffer.get_size()), 2
    while at + 9 <= len(data):
        if data[at] != 0xFF or data[at + 1] in (0, 0xFF):
            at += 1
        elif data[at + 1] in FRAME_MARKERS:
            height, width = struct.unpack_from(">HH", data, at + 5)
            return (width, height) if width and height else None
        else:
            at += 2 + int.from_bytes(data[at + 2 : at + 4], "big")
    return None


def complete_caps(caps: Any, buffer: Any) -> Any:
    """Matroska needs the size, which MJPEG over HTTP has only in its frames.

    Returns None for a damaged frame.
    """
    fields = caps.get_structure(0)
    if not fields.has_name("image/jpeg") or fields.has_field("width"):
        return caps
    if not (size := read_jpeg_size(buffer)):
        return None
    return Gst.Caps.from_string(f"image/jpeg,width={size[0]},height={size[1]}")


def create_file(folder: Path, alarm: str) -> Path:
    stem = f"{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}-{alarm.replace('/', '-')}"
    number = 1
    while True:
        path = folder / f"{stem}-{number}.mkv"
        with contextlib.suppress(FileExistsError):
            path.touch(exist_ok=False)
            return path
        number += 1


class Clip:
    """A Matroska file that is being written. It stays playable after a crash."""

    def __init__(self, path: Path, caps: Any) -> None:
        self.path = path
        self.start: int | None = None
        self.failure = ""
        parser = PARSERS.get(caps.get_structure(0).get_name(), "identity")
        try:
            self.pipeline: Any = Gst.parse_launch(
                f"appsrc name=source format=time ! {parser} ! matroskamux"
                " ! filesink name=file sync=false"
            )
        except GLib.Error as error:
            path.unlink()
            raise RecorderError(f"{path}: {error.message}") from None
        self.source = self.pipeline.get_by_name("source")
        self.source.set_property("caps", caps)
        self.pipeline.get_by_name("file").set_property("location", str(path))
        self.pipeline.set_state(Gst.State.PLAYING)

    def explain(self, message: Any) -> str:
        error, details = message.parse_error()
        if "not-negotiated" in (details or ""):
            kind = self.source.get_property("caps").get_structure(0).get_name()
            return f"Matroska cannot hold this {kind} stream"
        # The first line of the details is only a place in GStreamer's code.
        return " ".join([error.message, *(details or "").splitlines()[1:]])

    def check(self, timeout: int) -> bool:
        """Returns whether the file is complete."""
        kinds = Gst.MessageType.ERROR | Gst.MessageType.EOS
        # A pipeline that has failed posts nothing more, so it is not waited for.
        if not self.failure:
            message = self.pipeline.get_bus().timed_pop_filtered(timeout, kinds)
            if not message or message.type == Gst.MessageType.EOS:
                return bool(message)
            self.failure = self.explain(message)
        raise RecorderError(f"{self.path}: {self.failure}")

    def write(self, packet: Packet) -> None:
        self.check(0)
        if self.source.get_property("current-level-bytes") > 2 * MAX_BYTES:
            self.failure = "the disk is too slow"
            self.check(0)
        if self.start is None and packet.is_key:
            self.start = packet.time
        # A frame that is shown before the key frame refers to frames before it.
        if self.start is not None and (packet.is_key or packet.time >= self.start):
            buffer = packet.buffer.copy_deep()
            buffer.pts = max(packet.time - self.start, 0)
            buffer.dts = Gst.CLOCK_TIME_NONE
            self.source.emit("push-buffer", buffer)

    def close(self) -> None:
        try:
            if self.start is None:
                return
            self.source.emit("end-of-stream")
            if not self.check(30 * SECOND):
                raise RecorderError(f"{self.path}: the file was not finished")
            print(self.path, flush=True)
        finally:
            self.pipeline.set_state(Gst.State.NULL)
            with contextlib.suppress(OSError):
                if self.start is None or not self.path.stat().st_size:
                    self.path.unlink()


class Recorder:
    """Copies what goes into cudasrc's decoder, and writes it during alarms."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.lock = threading.Lock()
        self.history = History(options.before)
        self.clips: dict[str, Clip] = {}
        self.caps: Any = None
        # These are the times of the last packet, and of the last decoded frame.
        self.last_time = self.now = 0
        self.failure = ""

        self.pipeline: Any = Gst.parse_launch(PIPELINE)
        source, tracker = map(self.pipeline.get_by_name, ("source", "tracker"))
        source.set_property("location", options.source)
        source.set_property("reconnect", options.reconnect)
        for name in "zones", "lines", "alarms":
            tracker.set_property(name, getattr(options, name))

        source.connect("deep-element-added", self.on_element)
        source.get_static_pad("src").add_probe(Gst.PadProbeType.BUFFER, self.on_frame)
        # An alarm is handled in the streaming thread, before the stream goes on.
        self.bus = self.pipeline.get_bus()
        self.bus.enable_sync_message_emission()
        self.bus.connect("sync-message::element", self.on_message)

    @contextlib.contextmanager
    def guard(self) -> Iterator[None]:
        """Takes the lock, and keeps an error that a streaming thread would lose."""
        with self.lock:
            try:
                yield
            except (RecorderError, OSError, GLib.Error) as error:
                self.failure = self.failure or str(error)

    def on_element(self, _source: Any, _parent: Any, element: Any) -> None:
        kinds = set((element.get_metadata("klass") or "").split("/"))
        if "Parser" in kinds and (spec := element.find_property("config-interval")):
            # Each key frame then brings the headers that a clip must start with.
            element.set_property("config-interval", max(spec.minimum, -1))
        if "Decoder" in kinds and kinds & {"Video", "Image"}:
            for name, probe in ("sink", self.on_packet), ("src", self.on_decoded):
                element.get_static_pad(name).add_probe(Gst.PadProbeType.BUFFER, probe)
            with self.lock:
                self.caps = None

    def on_decoded(self, _pad: Any, info: Any) -> Any:
        stamp = info.get_buffer().pts
        self.now = self.last_time if stamp == Gst.CLOCK_TIME_NONE else stamp
        return Gst.PadProbeReturn.OK

    def on_frame(self, _pad: Any, _info: Any) -> Any:
        if self.caps is None:
            self.failure = "The source is not compressed, so it has nothing to copy"
        return Gst.PadProbeReturn.REMOVE

    def on_packet(self, pad: Any, info: Any) -> Any:
        # A camera has few buffers, and needs them back.
        buffer = info.get_buffer().copy_deep()
        stamps = buffer.pts, buffer.dts, self.last_time + SECOND // 25
        self.last_time = next(s for s in stamps if s != Gst.CLOCK_TIME_NONE)
        is_key = not buffer.has_flags(Gst.BufferFlags.DELTA_UNIT)
        if (caps := complete_caps(pad.get_current_caps(), buffer)) is not None:
            with self.guard():
                self.follow_caps(caps)
                self.keep(Packet(buffer, self.last_time, is_key))
        return Gst.PadProbeReturn.OK

    def follow_caps(self, caps: Any) -> None:
        """A file cannot change its format, so the clips go on in new files."""
        if self.caps is None or not caps.is_equal(self.caps):
            self.caps, self.now = caps, self.last_time
            self.history = History(self.options.before)
            for alarm in list(self.clips):
                self.clips.pop(alarm).close()
                self.start_clip(alarm)

    def keep(self, packet: Packet) -> None:
        self.history.add(packet, self.now)
        for clip in self.clips.values():
            clip.write(packet)

    def start_clip(self, alarm: str) -> None:
        clip = Clip(create_file(self.options.folder, alarm), self.caps)
        self.clips[alarm] = clip
        self.history.trim(self.now)
        for packet in itertools.chain(*self.history.groups):
            clip.write(packet)

    def on_message(self, _bus: Any, message: Any) -> None:
        if not message.has_name("cudaalarm") or message.src.get_name() != "tracker":
            return
        fields = message.get_structure()
        alarm = fields.get_string("name")
        with self.guard():
            if fields.get_value("active") and self.caps is not None:
                self.start_clip(alarm)
            elif alarm in self.clips:
                self.clips.pop(alarm).close()

    def run(self, stop: threading.Event) -> None:
        """Stopping the pipeline clears the alarms, which finishes their clips."""
        kinds = Gst.MessageType.ERROR | Gst.MessageType.WARNING | Gst.MessageType.EOS
        self.pipeline.set_state(Gst.State.PLAYING)
        while not self.failure and not stop.is_set():
            if not (message := self.bus.timed_pop_filtered(SECOND // 10, kinds)):
                # A clip may fail while the source sends nothing.
                with self.guard():
                    for clip in self.clips.values():
                        clip.check(0)
                continue
            if message.type == Gst.MessageType.EOS:
                break
            if message.type == Gst.MessageType.ERROR:
                self.failure = message.parse_error()[0].message
            else:
                print(message.parse_warning()[0].message, file=sys.stderr)
        self.pipeline.set_state(Gst.State.NULL)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", metavar="CAMERA|FILE|URI")
    parser.add_argument("folder", type=Path, help="the folder for the clips")
    parser.add_argument(
        "--before", type=float, default=5, help="seconds before each alarm (5)"
    )
    parser.add_argument(
        "--alarms",
        default="motion,field=count,above=0,release=3",
        help="cudatrack's alarms; release is the time after each (%(default)s)",
    )
    parser.add_argument("--zones", help="cudatrack's zones")
    parser.add_argument("--lines", help="cudatrack's lines, for alarms on their totals")
    parser.add_argument(
        "--reconnect", action="store_true", help="try a lost source again for ever"
    )
    options = parser.parse_args()
    if not 0 <= options.before <= 3600:
        parser.error("--before must be from 0 to 3600")
    return options


def prepare_folder(folder: Path) -> None:
    """The first alarm may be hours away, so the folder is tried at once."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = error.strerror
        raise RecorderError(f"Cannot write clips to {folder}: {cause}") from None


def main() -> None:
    options = parse_arguments()
    prepare_folder(options.folder)
    stop = threading.Event()
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: stop.set())

    Gst.init([])
    recorder = Recorder(options)
    recorder.run(stop)
    if recorder.failure:
        raise RecorderError(recorder.failure)


if __name__ == "__main__":
    try:
        main()
    except (RecorderError, OSError, GLib.Error) as error:
        sys.exit(f"Error: {error}")
