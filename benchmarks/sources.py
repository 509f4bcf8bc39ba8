#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Time cudasrc beside decodebin, on a video file, with one cudaminmax behind each."""

import argparse
import statistics
import subprocess
import time
from pathlib import Path

RUNS = 5
SOURCES = {
    "cudasrc": ["cudasrc", "location={}"],
    "decodebin": ["filesrc", "location={}", "!", "decodebin"],
}


def milliseconds(source: list[str], clip: Path, frames: int) -> float:
    """The median time of a whole process. With -1 frames, it reads them all."""
    line = [word.format(clip.name) for word in source]
    line += ["!", "cudaminmax", "!", "fakesink", f"num-buffers={frames}"]
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        subprocess.run(["gst-launch-1.0", "-q", *line], cwd=clip.parent, check=True)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    clip = parser.parse_args().clip.resolve()

    print(f"{'source':12}{'first frame':>14}{'the others':>14}")
    for name, source in SOURCES.items():
        first = milliseconds(source, clip, 1)
        rest = milliseconds(source, clip, -1) - first
        print(f"{name:12}{first:11.0f} ms{rest:11.0f} ms", flush=True)


if __name__ == "__main__":
    main()
