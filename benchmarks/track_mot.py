#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs cudatrack on detections in MOTChallenge's format, and prints its tracks in it.

A line of that format starts with frame, id, x, y, width, height and score.
"""

# mypy: disable-error-code=import
import argparse
import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import gi

gi.require_versions({"Gst": "1.0", "GstVideo": "1.0"})
from gi.repository import Gst, GstVideo

PIPELINE = (
    "appsrc name=source format=time ! cudatrack name=tracker ! fakesink sync=false"
)
# cudatrack reads no pixels, so all frames share these black ones.
WIDTH, HEIGHT = 1920, 1080

Boxes = list[list[float]]


def read_frames(path: Path) -> list[Boxes]:
    """Returns the lines of each frame, from frame 1."""
    frames: dict[int, Boxes] = defaultdict(list)
    for line in path.read_text().splitlines():
        numbers = [float(text) for text in line.split(",")[:7]]
        frames[int(numbers[0])].append(numbers)
    return [frames[number] for number in range(1, max(frames) + 1)]


def add_region(buffer: Any, box: list[float], score: float) -> None:
    x, y, width, height = (round(number) for number in box)
    region = GstVideo.buffer_add_video_region_of_interest_meta(
        buffer, "person", x % 2**32, y % 2**32, width, height
    )
    region.add_param(Gst.Structure.from_string(f"detection,confidence={score:f}")[0])


def track(frames: list[Boxes], rate: float, lines: str = "") -> list[Any]:
    """Returns cudatrack's results for each frame."""
    Gst.init([])
    pipeline: Any = Gst.parse_launch(PIPELINE)
    source, tracker = map(pipeline.get_by_name, ("source", "tracker"))
    caps = f"video/x-raw,format=GRAY8,width={WIDTH},height={HEIGHT}"
    source.set_property("caps", Gst.Caps.from_string(caps))
    pixels: Any = Gst.Buffer.new_wrapped(bytes(WIDTH * HEIGHT))

    with tempfile.NamedTemporaryFile() as log:
        tracker.set_property("lines", lines)
        tracker.set_property("log-location", log.name)
        Gst.util_set_object_arg(tracker, "log", "results")
        pipeline.set_state(Gst.State.PLAYING)
        for index, boxes in enumerate(frames):
            buffer: Any = Gst.Buffer.new()
            buffer.append_memory(pixels.get_memory(0))
            buffer.pts = round(index * Gst.SECOND / rate)
            buffer.duration = round(Gst.SECOND / rate)
            for box in boxes:
                add_region(buffer, box[2:6], box[6])
            source.emit("push-buffer", buffer)
        source.emit("end-of-stream")

        end = pipeline.get_bus().timed_pop_filtered(
            Gst.CLOCK_TIME_NONE, Gst.MessageType.EOS | Gst.MessageType.ERROR
        )
        pipeline.set_state(Gst.State.NULL)
        if end.type == Gst.MessageType.ERROR:
            sys.exit(end.parse_error()[0].message)
        return [json.loads(line) for line in log]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("detections", type=Path, help="a sequence's det.txt")
    parser.add_argument("rate", type=float, help="its frames per second")
    options = parser.parse_args()
    if options.rate <= 0:
        parser.error("the rate must be above 0")
    try:
        frames = read_frames(options.detections)
    except (OSError, ValueError) as error:
        parser.error(f"cannot read the detections: {error}")

    for number, results in enumerate(track(frames, options.rate), 1):
        for item in results["objects"]:
            fields = "id", "x", "y", "width", "height", "score"
            print(number, *(item[name] for name in fields), -1, -1, -1, sep=",")


if __name__ == "__main__":
    main()
