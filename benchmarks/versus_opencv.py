#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Compare the CPU back end with OpenCV: its results, or its speed."""

# mypy: disable-error-code=import
import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

try:
    import cv2
    import numpy as np
except ImportError as error:
    print(f"skipped: {error}")
    sys.exit(77)

# Debian 12's OpenCV has no types for its arrays.
Frame = Any
Size = tuple[int, int]

FORMATS: dict[str, tuple[type[np.uint8 | np.uint16], tuple[int, ...]]] = {
    "GRAY8": (np.uint8, ()),
    "GRAY16_LE": (np.uint16, ()),
    "RGB": (np.uint8, (3,)),
    "BGR": (np.uint8, (3,)),
    "RGBA": (np.uint8, (4,)),
    "BGRA": (np.uint8, (4,)),
    "RGBA64_LE": (np.uint16, (4,)),
}
# For each format, OpenCV's array has this many rows per frame row, and these channels.
YUV_SHAPES = {"NV12": (1.5, ()), "YUY2": (1, (2,))}
GRAYS = ["GRAY8", "GRAY16_LE"]
CHECKED_SIZES = [(1, 1), (2, 3), (40, 1), (53, 37), (642, 363)]
TIMED_SIZE = (1920, 1080)
TIMED_RUNS = 51


def random_frame(video_format: str, size: Size, bits: int = 16) -> Frame:
    dtype, channels = FORMATS[video_format]
    largest = min(np.iinfo(dtype).max, 2**bits - 1)
    shape = (size[1], size[0], *channels)
    return np.random.default_rng(1).integers(0, largest, shape, dtype, endpoint=True)


def run_ours(
    program: str, operation: str, video_format: str, frame: Frame, *more: str
) -> bytes:
    height, width = frame.shape[:2]
    rows = frame.reshape(height, -1).view(np.uint8)
    if video_format in YUV_SHAPES:
        height = round(height / YUV_SHAPES[video_format][0])
    padded = np.pad(rows, ((0, 0), (0, -rows.shape[1] % 4)))
    command = [program, operation, video_format, str(width), str(height), *more]
    return subprocess.check_output(command, input=padded.tobytes())


def saturate(values: Frame, dtype: np.dtype) -> Frame:
    return np.clip(np.rint(values), 0, np.iinfo(dtype).max).astype(dtype)


def gray_code(video_format: str) -> int:
    return int(getattr(cv2, f"COLOR_{video_format.removesuffix('64_LE')}2GRAY"))


def zoomed(frame: Frame, zoom: float) -> Size:
    return round(frame.shape[1] * zoom), round(frame.shape[0] * zoom)


def edges(
    frame: Frame,
    size: int,
    norm: Callable[[Frame, Frame], Frame] = lambda x, y: abs(x) + abs(y),
) -> Frame:
    x, y = (cv2.Sobel(frame, cv2.CV_64F, *d, ksize=size) for d in ((1, 0), (0, 1)))
    return saturate(norm(x, y), frame.dtype)


def box(frame: Frame, radius: int) -> Frame:
    """Blurs in floating point, because OpenCV's integer division is approximate."""
    return saturate(cv2.blur(frame * 1.0, (2 * radius + 1,) * 2), frame.dtype)


def median(frame: Frame, radius: int) -> Frame:
    """Pads the frame first, because OpenCV's median can only replicate the border."""
    padded = cv2.copyMakeBorder(frame, *[radius] * 4, cv2.BORDER_REFLECT_101)
    return cv2.medianBlur(padded, 2 * radius + 1)[radius:-radius, radius:-radius]


def morphology(frame: Frame, method: str, radius: int) -> Frame:
    window = np.ones((2 * radius + 1,) * 2, np.uint8)
    return cv2.morphologyEx(frame, getattr(cv2, f"MORPH_{method.upper()}"), window)


def canny(frame: Frame, sigma: float, l2: bool = False) -> Frame:
    smoothed = cv2.GaussianBlur(frame, (0, 0), sigma) if sigma else frame
    return cv2.Canny(smoothed, 50, 150, L2gradient=l2)


def distance(frame: Frame) -> Frame:
    others = (frame < 128).astype(np.uint8)
    distances = cv2.distanceTransform(others, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return saturate(distances, np.dtype(np.uint16))


def blotches(size: Size, side: int) -> Frame:
    """Random squares of black and white, faded from left to right, and noisy."""
    coarse = random_frame("GRAY8", (size[0] // side + 1, size[1] // side + 1), 1)
    squares = coarse.repeat(side, 0).repeat(side, 1)[: size[1], : size[0]]
    faded = squares * np.linspace(248, 0, size[0])
    return faded.astype(np.uint8) + random_frame("GRAY8", size, 3)


def resize(frame: Frame, zoom: float, method: int) -> Frame:
    return cv2.resize(frame, zoomed(frame, zoom), interpolation=method)


def expectations(
    video_format: str, size: Size
) -> Iterator[tuple[str, Frame, Frame, int]]:
    """Yield an operation, its input, OpenCV's result and the tolerance."""
    frame = random_frame(video_format, size)
    if video_format in GRAYS:
        # This frame has so few bits that most edges stay below saturation.
        faint = random_frame(video_format, size, 8 * frame.itemsize - 4)
        for name, aperture in (
            ("simple", 1),
            ("sobel", 3),
            ("scharr", -1),
            ("sobel5", 5),
        ):
            yield name, faint, edges(faint, aperture), 0
        yield "sobel-l2", faint, edges(faint, 3, np.hypot), 0
    else:
        yield "gray", frame, cv2.cvtColor(frame, gray_code(video_format)), 0

    if video_format == "GRAY8":
        for name in "inferno", "turbo", "viridis":
            colors = cv2.applyColorMap(frame, getattr(cv2, f"COLORMAP_{name.upper()}"))
            yield name, frame, cv2.cvtColor(colors, cv2.COLOR_BGR2RGBA), 1
        for picture in frame, blotches(size, 23):
            for sigma in 0, 1.4, 3:
                yield f"canny-{sigma}", picture, canny(picture, sigma), 0
            yield "canny-0-l2", picture, canny(picture, 0, l2=True), 0
            thick = cv2.dilate(canny(picture, 1.4), np.ones((4, 4), np.uint8))
            yield "canny-thick", picture, thick, 0
            if picture.max() >= 128:
                yield "distance", picture, distance(picture), 0
    yield "rotate", frame, cv2.rotate(frame, cv2.ROTATE_90_CLOCKWISE), 0
    yield "mirror", frame, cv2.flip(frame, 1), 0

    for radius in 1, 3, 127:
        yield f"box-{radius}", frame, box(frame, radius), 0

    for radius in 1, 2, 15:
        blurred = cv2.GaussianBlur(frame, (2 * radius + 1,) * 2, 0)
        yield f"gaussian-{radius}", frame, blurred, 0
    for radius in (1, 2, 3) if frame.dtype == np.uint8 else (1, 2):
        yield f"median-{radius}", frame, median(frame, radius), 0
    for method, radius in ("dilate", 1), ("dilate", 127), ("erode", 7), ("open", 7):
        yield f"{method}-{radius}", frame, morphology(frame, method, radius), 0
    yield "close-1", frame, morphology(frame, "close", 1), 0

    # OpenCV's own weights are too coarse to be within one 16-bit sample value.
    if frame.dtype == np.uint8:
        yield "linear", frame, resize(frame, 2 / 3, cv2.INTER_LINEAR_EXACT), 1
        yield "upscale", frame, resize(frame, 1.5, cv2.INTER_LINEAR_EXACT), 1
        yield "area", frame, resize(frame, 2 / 3, cv2.INTER_AREA), 1


def largest_error(output: bytes, expected: Frame) -> int:
    rows = expected.reshape(len(expected), -1)
    ours = np.frombuffer(output, expected.dtype).reshape(len(rows), -1)
    return int(abs(ours[:, : rows.shape[1]].astype(int) - rows).max())


def statistics_agree(output: bytes, frame: Frame) -> bool:
    low, high, low_at, high_at = cv2.minMaxLoc(frame)
    theirs = [low, high, *low_at, *high_at, *(v.item() for v in cv2.meanStdDev(frame))]
    return all(map(math.isclose, json.loads(output), theirs))


def blobs_agree(output: bytes, frame: Frame, connectivity: int) -> bool:
    mask = (frame > np.iinfo(frame.dtype).max // 2).astype(np.uint8)
    count, labels, boxes, centers = cv2.connectedComponentsWithStats(
        mask, connectivity=connectivity
    )
    starts = dict(zip(*np.unique(labels, return_index=True), strict=True))
    ranked = sorted(range(1, count), key=lambda i: (-boxes[i, 4], starts[i]))
    theirs = [count - 1, *([*boxes[i], *centers[i]] for i in ranked[:256])]
    return bool(json.loads(output) == theirs)


def check_results(program: str) -> int:
    verdicts: dict[tuple[str, str, Size], bool] = {}
    for size in CHECKED_SIZES:
        for name in FORMATS:
            for operation, frame, expected, tolerance in expectations(name, size):
                output = run_ours(program, operation, name, frame)
                error = largest_error(output, expected)
                case = operation, name, size
                verdicts[case] = verdicts.get(case, True) and error <= tolerance
        for name in GRAYS:
            frame = random_frame(name, size)
            output = run_ours(program, "minmax", name, frame)
            verdicts["minmax", name, size] = statistics_agree(output, frame)
            for connectivity in 4, 8:
                case = f"blobs-noise-{connectivity}", name, size
                output = run_ours(program, case[0], name, frame)
                verdicts[case] = blobs_agree(output, frame, connectivity)

    wrong = [case for case, right in verdicts.items() if not right]
    for case in wrong:
        print("differs:", *case)
    print(f"{len(wrong)} of {len(verdicts)} differ from OpenCV {cv2.__version__}")
    return 1 if wrong else 0


def opencv_call(
    operation: str, video_format: str, frame: Frame
) -> Callable[[], object]:
    """OpenCV's way to do the same work, into arrays that already exist."""
    if operation.startswith("to-"):
        name = "RGB2YUV_I420" if video_format == "RGB" else f"YUV2RGBA_{video_format}"
        code = getattr(cv2, f"COLOR_{name}")
        converted = cv2.cvtColor(frame, code)
        return lambda: cv2.cvtColor(frame, code, converted)

    gray, other = (np.empty(frame.shape[:2], frame.dtype) for _ in range(2))
    x, y = (np.empty(frame.shape[:2], np.int16) for _ in range(2))
    same = np.empty_like(frame)
    small = cv2.resize(frame, zoomed(frame, 2 / 3))
    rotated = cv2.transpose(frame)

    # OpenCV reads a map that was computed before, in its fastest format.
    height, width = frame.shape[:2]
    focus, lens = 0.8 * width, np.array([-0.27, 0.06, 0.002, -0.0003, 0.01])
    camera = np.array([[focus, 0, width / 2], [0, focus, height / 2], [0, 0, 1]])
    maps = cv2.initUndistortRectifyMap(
        camera, lens, None, camera, (width, height), cv2.CV_16SC2
    )

    def sobel() -> None:
        cv2.spatialGradient(frame, x, y)
        cv2.add(cv2.convertScaleAbs(x, gray), cv2.convertScaleAbs(y, other), same)

    return {
        "gray": lambda: cv2.cvtColor(frame, gray_code(video_format), gray),
        "sobel": sobel,
        "canny-0": lambda: cv2.Canny(frame, 50, 150, gray),
        "canny-1.4": lambda: cv2.Canny(
            cv2.GaussianBlur(frame, (0, 0), 1.4, same), 50, 150, gray
        ),
        "box-1": lambda: cv2.blur(frame, (3, 3), same),
        "gaussian-2": lambda: cv2.GaussianBlur(frame, (5, 5), 0, same),
        "gaussian-15": lambda: cv2.GaussianBlur(frame, (31, 31), 0, same),
        "median-1": lambda: cv2.medianBlur(frame, 3, same),
        "median-2": lambda: cv2.medianBlur(frame, 5, same),
        "dilate-1": lambda: cv2.dilate(frame, np.ones((3, 3), np.uint8), same),
        "dilate-7": lambda: cv2.dilate(frame, np.ones((15, 15), np.uint8), same),
        "linear": lambda: cv2.resize(frame, zoomed(frame, 2 / 3), small),
        "rotate": lambda: cv2.rotate(frame, cv2.ROTATE_90_CLOCKWISE, rotated),
        "mirror": lambda: cv2.flip(frame, 1, same),
        "warp-lens": lambda: cv2.remap(frame, *maps, cv2.INTER_LINEAR, same),
        "gain": lambda: cv2.convertScaleAbs(frame, same, 1.5),
        "minmax": lambda: (cv2.minMaxLoc(frame), cv2.meanStdDev(frame)),
    }[operation]


def median_microseconds(call: Callable[[], object]) -> float:
    times = []
    for _ in range(TIMED_RUNS):
        start = time.perf_counter()
        call()
        times.append(1e6 * (time.perf_counter() - start))
    return statistics.median(times)


def timed_frame(operation: str, video_format: str) -> Frame:
    if video_format in YUV_SHAPES:
        rows, channels = YUV_SHAPES[video_format]
        shape = (round(rows * TIMED_SIZE[1]), TIMED_SIZE[0], *channels)
        return np.random.default_rng(1).integers(0, 256, shape, np.uint8)
    if operation.startswith("canny"):
        return blotches(TIMED_SIZE, 23)
    return random_frame(video_format, TIMED_SIZE)


def time_row(
    program: str, operation: str, video_format: str, threads: int
) -> dict[str, object]:
    """With 0 for `threads`, each side has its default: all cores."""
    frame = timed_frame(operation, video_format)
    counts = [TIMED_RUNS, threads] if threads else [TIMED_RUNS]
    ours = float(run_ours(program, operation, video_format, frame, *map(str, counts)))
    cv2.setNumThreads(threads or -1)
    theirs = median_microseconds(opencv_call(operation, video_format, frame))
    return {
        "operation": operation,
        "format": video_format,
        "threads": threads or "all",
        "us": round(ours),
        "opencv_us": round(theirs),
        "x_opencv": round(ours / theirs, 2),
        "target": "met" if ours <= theirs else "MISSED",
    }


def compare_speed(program: str, json_path: Path | None) -> int:
    packed = ["GRAY8", "RGB", "RGBA"]
    formats = {
        "gray": ["RGB", "RGBA"],
        "sobel": ["GRAY8"],
        "canny-0": ["GRAY8"],
        "canny-1.4": ["GRAY8"],
        "box-1": packed,
        "gaussian-2": ["GRAY8"],
        "gaussian-15": ["GRAY8"],
        "median-1": ["GRAY8"],
        "median-2": ["GRAY8"],
        "dilate-1": ["GRAY8"],
        "dilate-7": ["GRAY8"],
        "linear": packed,
        "rotate": packed,
        "mirror": packed,
        "warp-lens": packed,
        "gain": ["GRAY8"],
        "minmax": GRAYS,
        "to-rgba": ["NV12", "YUY2"],
        "to-i420": ["RGB"],
    }
    rows = [
        time_row(program, operation, name, threads)
        for threads in (1, 0)
        for operation, names in formats.items()
        for name in names
    ]

    print(f"1080p, {os.cpu_count()} cores; at most OpenCV {cv2.__version__}'s time")
    heading: dict[str, object] = {name: name for name in rows[0]}
    for cells in heading, *rows:
        print("{:12}{:10}{:>8}{:>8}{:>11}{:>10} {}".format(*cells.values()))
    report = {"opencv": cv2.__version__, "size": "1080p", "rows": rows}
    if json_path:
        json_path.write_text(json.dumps(report, indent=2) + "\n")
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["results", "speed"])
    parser.add_argument("program", help="the path of run-on-cpu")
    parser.add_argument("--json", type=Path, help="write the speeds here too")
    args = parser.parse_args()
    if args.what == "results":
        return check_results(args.program)
    return compare_speed(args.program, args.json)


if __name__ == "__main__":
    sys.exit(main())
