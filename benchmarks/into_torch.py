#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Time an H.264 MP4 on its way into PyTorch, beside the decoder alone and OpenCV."""

# mypy: disable-error-code=import
import argparse
import itertools
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import gstcudafilters
import torch

SIDE = 640
PAD = 114
OPENCV_FRAMES = 100


class Timing(NamedTuple):
    """Seconds for each frame; `cpu` adds up all threads."""

    frames: int
    wall: float
    cpu: float


def finish(tensor: Any) -> None:
    if tensor.is_cuda:
        torch.cuda.synchronize()


def measure(tensors: Iterator[Any]) -> Timing:
    """Times the first frame to the last, which leaves out starting and closing."""
    tensor = next(tensors)
    finish(tensor)
    first = last = time.perf_counter(), time.process_time()
    frames = 0
    for tensor in tensors:
        frames += 1
        last = time.perf_counter(), time.process_time()
    finish(tensor)
    return Timing(frames, (last[0] - first[0]) / frames, (last[1] - first[1]) / frames)


def time_decoder(clip: Path, decoder: str) -> float:
    """Seconds from the first frame to the end."""
    memory = "(memory:CUDAMemory)" if decoder.startswith("nv") else ""
    line = f"filesrc location=/dev/stdin ! qtdemux ! h264parse ! {decoder}"
    command = ["gst-launch-1.0", *line.split(), "!", f"video/x-raw{memory}"]
    with clip.open("rb") as file:
        log = subprocess.check_output(
            [*command, "!", "fakesink"], stdin=file, text=True
        )
    hours, minutes, seconds = re.findall(r"(\d+):(\d\d):(\d\d\.\d{9})", log)[-1]
    return 3600 * int(hours) + 60 * int(minutes) + float(seconds)


def ours(frames: gstcudafilters.Stream) -> Iterator[Any]:
    return map(torch.from_dlpack, frames)


def open_ours(clip: Path) -> gstcudafilters.Stream:
    return gstcudafilters.open(clip, f"cudatensor width={SIDE} height={SIDE}")


def decode_with_opencv(clip: Path) -> Iterator[Any]:
    capture = cv2.VideoCapture(str(clip))
    for _ in range(OPENCV_FRAMES):
        decoded, picture = capture.read()
        if not decoded:
            return
        yield picture


def preprocess(picture: Any, device: Any) -> Any:
    """Letterboxes on the CPU, uploads the bytes, and makes floats on the device."""
    scale = SIDE / max(picture.shape[:2])
    height, width = (round(length * scale) for length in picture.shape[:2])
    top, left = (SIDE - height) // 2, (SIDE - width) // 2
    borders = top, SIDE - height - top, left, SIDE - width - left
    picture = cv2.resize(picture, (width, height))
    picture = cv2.copyMakeBorder(
        picture, *borders, cv2.BORDER_CONSTANT, value=[PAD] * 3
    )
    tensor = torch.from_numpy(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)).to(device)
    return tensor.permute(2, 0, 1)[None].contiguous().float() / 255


def report(name: str, timing: Timing) -> None:
    print(
        f"{name:44} {1 / timing.wall:7.0f} frames/s {timing.wall * 1e6:7.0f} us"
        f" {timing.cpu * 1e6:7.0f} us of CPU"
    )


def compare(clip: Path, decoder: str, runs: int) -> None:
    pictures = list(decode_with_opencv(clip))
    with open_ours(clip) as frames:
        frame = next(frames)
    first = torch.from_dlpack(frame)
    device = first.device
    difference = (first - preprocess(pictures[0], device)).abs().mean() * 255
    height, width = pictures[0].shape[:2]
    print(f"{width}x{height} to {SIDE}x{SIDE} floats on {device}")
    print(f"OpenCV's tensor differs from ours by {difference:.2f}/255 on average")

    alone, timings = [], []
    for _ in range(runs):
        with open_ours(clip) as frames:
            timings.append(measure(ours(frames)))
        alone.append(time_decoder(clip, decoder) / timings[-1].frames)
    best = min(timings, key=lambda timing: timing.wall)

    print(f"{decoder + ' alone':44} {1 / min(alone):7.0f} frames/s", end=" ")
    print(f"{min(alone) * 1e6:7.0f} us")
    with open_ours(clip) as frames:
        report("Decoder, cudatensor", measure(first for _ in frames))
    report("Decoder, cudatensor, torch.from_dlpack", best)
    report(
        "torch.from_dlpack and its release alone",
        measure(torch.from_dlpack(frame) for _ in range(1000)),
    )
    report(
        "OpenCV's decoder and preprocessing",
        measure(preprocess(picture, device) for picture in decode_with_opencv(clip)),
    )
    report(
        "OpenCV's preprocessing alone",
        measure(preprocess(picture, device) for picture in pictures),
    )
    shares = [seconds / timing.wall for seconds, timing in zip(alone, timings)]
    print(
        f"Ours has {statistics.median(shares):.1%} of the decoder's rate (target 95%)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("--decoder", default="nvh264dec", help="the one to time alone")
    parser.add_argument("--runs", type=int, default=3, help="the best is shown")
    parser.add_argument(
        "--only", type=int, metavar="N", help="just read N frames, for a profiler"
    )
    options = parser.parse_args()

    if options.only:
        with open_ours(options.clip) as frames:
            report("Ours", measure(itertools.islice(ours(frames), options.only)))
    else:
        compare(options.clip, options.decoder, options.runs)


if __name__ == "__main__":
    main()
