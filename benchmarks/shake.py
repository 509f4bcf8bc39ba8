#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Measure the shake that cudawarp and FFmpeg's vid.stab leave in a video."""

# mypy: disable-error-code=import
import argparse
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import cv2
import numpy as np

# Debian 12's OpenCV has no types for its arrays. Frames are gray.
Array = Any
Patch = tuple[int, int, int, int]

RATE = 25
PAN = 60
REACH = 32
PATCHES = [(60, 70, 80, 100), (180, 70, 80, 100)]
SMOOTH = "cudamatch ! cudawarp stabilize=smooth"
LOCK = "cudamatch reference=first ! cudawarp stabilize=lock"


def read(path: Path) -> Array:
    video = cv2.VideoCapture(str(path))
    frames = []
    while (frame := video.read()[1]) is not None:
        frames.append(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY))
    return np.array(frames)


def film(photograph: Array, count: int) -> Array:
    """Pans over a photograph by PAN pixels a second, with a hand's tremor."""
    wide = cv2.resize(photograph, (400 + PAN * count // RATE, 360))
    random = np.random.default_rng(1)
    hertz, phases = random.uniform(2, 9, (3, 4)), random.uniform(0, 7, (3, 4))
    frames = []
    for time in np.arange(count) / RATE:
        x, y, angle = np.sin(2 * np.pi * hertz * time + phases).sum(1) * [2, 2, 0.3]
        turn = cv2.getRotationMatrix2D((160, 120), angle, 1)
        turn[:, 2] += 40 + PAN * time + x, 60 + y
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        frames.append(cv2.warpAffine(wide, turn, (320, 240), flags=flags))
    return np.array(frames)


def pipe(command: str, frames: Array, folder: str | None = None) -> bytes:
    data: bytes = frames.tobytes()
    return subprocess.check_output(shlex.split(command), input=data, cwd=folder)


def stabilize(frames: Array, filters: str) -> Array:
    height, width = frames.shape[1:]
    output = pipe(
        f"gst-launch-1.0 -q fdsrc ! rawvideoparse format=gray8 width={width}"
        f" height={height} framerate={RATE}/1 ! {filters} ! fdsink",
        frames,
    )
    return np.frombuffer(output, np.uint8).reshape(frames.shape)


def vidstab(frames: Array) -> Array:
    """It has its defaults, but does not zoom. Its second pass sees the future."""
    height, width = frames.shape[1:]
    start = f"ffmpeg -v error -f rawvideo -pix_fmt gray -s {width}x{height} -i - -vf"
    with tempfile.TemporaryDirectory() as folder:
        pipe(f"{start} format=yuv420p,vidstabdetect -f null -", frames, folder)
        output = pipe(
            f"{start} format=yuv420p,vidstabtransform=optzoom=0,format=gray"
            " -f rawvideo -",
            frames,
            folder,
        )
    return np.frombuffer(output, np.uint8).reshape(frames.shape)


def find_shift(key: Array, frame: Array, patch: Patch) -> Array:
    """Returns how far a patch of `key` has moved in `frame`, by cross-correlation."""
    x, y, width, height = patch
    around = np.pad(frame, REACH, "edge")[y:, x:]
    scores = cv2.matchTemplate(
        around[: height + 2 * REACH, : width + 2 * REACH],
        key[y : y + height, x : x + width],
        cv2.TM_CCOEFF_NORMED,
    )
    column, row = np.add(cv2.minMaxLoc(scores[1:-1, 1:-1])[3], 1)
    peaks = scores[row, column - 1 : column + 2], scores[row - 1 : row + 2, column]
    fractions = [(a - c) / min(2 * (a - 2 * b + c), -1e-9) for a, b, c in peaks]
    return np.clip(fractions, -1, 1) + [column - REACH, row - REACH]


def find_path(frames: Array, patch: Patch, step: int) -> Array:
    """Each frame is compared with the last whose number is a multiple of `step`."""
    path = [np.zeros(2)]
    for number in range(1, len(frames)):
        key = (number - 1) // step * step
        path.append(path[key] + find_shift(frames[key], frames[number], patch))
    return np.array(path)


def measure(frames: Array, patches: list[Patch], step: int) -> tuple[float, float]:
    """Returns the shake in pixels, and the last second's motion to the left.

    Shake is the median distance of a patch from its smooth path, which is the parabola
    that best fits the surrounding second. A median ignores what passes over a patch.
    """
    paths = np.hstack([find_path(frames, patch, step) for patch in patches])
    weights = np.linalg.pinv(np.vander(np.arange(RATE) - RATE // 2, 3))[-1]
    smooth = np.lib.stride_tricks.sliding_window_view(paths, RATE, 0) @ weights
    shake = paths[RATE // 2 : -(RATE // 2)] - smooth
    distances = np.hypot(shake[:, 0::2], shake[:, 1::2])
    return float(np.median(distances)), smooth[-1 - RATE, 0] - smooth[-1, 0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "video", type=Path, help="a fixed camera's video, or a photograph to pan over"
    )
    parser.add_argument(
        "--patch",
        action="append",
        nargs=4,
        type=int,
        metavar=("X", "Y", "WIDTH", "HEIGHT"),
        help="a part of the first frame in which nothing moves; may be repeated",
    )
    options = parser.parse_args()

    frames = read(options.video)
    if len(frames) == 0:
        parser.error(f"OpenCV cannot read {options.video}")
    step, ours = len(frames), {"smooth": SMOOTH, "lock": LOCK}
    if len(frames) == 1:
        frames, step, ours = film(frames[0], 10 * RATE), 5, {"smooth": SMOOTH}

    results = {"input": frames, "vid.stab": vidstab(frames)}
    results |= {name: stabilize(frames, filters) for name, filters in ours.items()}
    for name, result in results.items():
        shake, speed = measure(result, options.patch or PATCHES, step)
        print(f"{name:10}{shake:8.3f} pixels of shake{speed:8.1f} pixels a second")


if __name__ == "__main__":
    main()
