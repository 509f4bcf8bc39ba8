#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Time pipelines on the CPU back end, beside videoscale and videoconvert."""

import argparse
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

FULL_HD = "width=1920,height=1080"
ULTRA_HD = "width=3840,height=2160"
HD = "width=1280,height=720"
TRIAL_FRAMES = 6
ROW = "{:26}{:>8}{:>8}{:>9}{:>9}{:>8} {}"


@dataclass(frozen=True)
class Job:
    name: str
    source: str  # This and `sink` are the fields of the input and output caps.
    sink: str
    ours: str  # This and `theirs` are elements with " ! " between them.
    theirs: str = ""
    streams: int = 1


def resize(name: str, video_format: str, method: str, sizes: tuple[str, str]) -> Job:
    return Job(
        f"{method} {name} {video_format}",
        f"format={video_format},{sizes[0]}",
        f"format={video_format},{sizes[1]}",
        f"cudarescale method={method}",
        f"videoscale method={'bilinear' if method == 'linear' else method}",
    )


def convert(source: str, sink: str) -> Job:
    return Job(
        f"{source} to {sink}",
        f"format={source},{FULL_HD}",
        f"format={sink}",
        "cudarescale",
        "videoconvert",
    )


JOBS = [
    *(
        resize("4K/2", name, "lanczos", (ULTRA_HD, FULL_HD))
        for name in ("RGBA", "NV12")
    ),
    *(resize("4K/2", name, "linear", (ULTRA_HD, FULL_HD)) for name in ("RGB", "NV12")),
    *(resize("2/3", name, "linear", (FULL_HD, HD)) for name in ("RGBA", "NV12")),
    resize("3/2", "NV12", "linear", (HD, FULL_HD)),
    resize(
        "QVGA/2", "NV12", "linear", ("width=320,height=240", "width=160,height=120")
    ),
    *(convert(name, "BGRx") for name in ("NV12", "I420", "YUY2", "RGB")),
    convert("NV12", "RGB"),
    *(convert("BGRx", name) for name in ("NV12", "YUY2")),
    *(convert(name, "I420") for name in ("RGB", "NV12", "YUY2")),
    Job(
        "webcam, Sobel",
        f"format=YUY2,{FULL_HD}",
        "format=BGRx",
        "cudasobel output=overlay ! cudaminmax overlay=true post-messages=false",
    ),
    Job(
        "webcam, Canny",
        f"format=YUY2,{FULL_HD}",
        "format=BGRx",
        "cudaminmax histogram-bins=64 sharpness=true post-messages=false"
        " ! cudacanny output=overlay ! cudaoverlay",
    ),
    Job("tensor", f"format=NV12,{FULL_HD}", "", "cudatensor"),
    Job("32 streams", f"format=NV12,{FULL_HD}", HD, "cudarescale", "videoscale", 32),
]


def run_seconds(job: Job, elements: str, threads: int, frames: int) -> float:
    """The time for `frames` of each stream, once the first has gone through."""
    steps = [
        "videotestsrc num-buffers=1",
        f"video/x-raw,{job.source}",
        f"imagefreeze num-buffers={frames + 1}",
        *(f"{element} n-threads={threads}" for element in elements.split(" ! ")),
        *([f"video/x-raw,{job.sink}"] if job.sink else []),
        "fakesink",
    ]
    output = subprocess.check_output(
        ["gst-launch-1.0", *" ! ".join(steps).split() * job.streams],
        env={**os.environ, "GST_CUDAFILTERS_BACKEND": "cpu", "LC_ALL": "C"},
        text=True,
    )
    ended = re.search(r"Execution ended after 0:(\d+):([\d.]+)", output)
    if not ended:
        sys.exit(f"gst-launch-1.0 gave no time:\n{output}")
    return 60 * int(ended[1]) + float(ended[2])


def microseconds(job: Job, elements: str, threads: int, seconds: float) -> int:
    """Returns the elapsed time divided by the number of frames of all streams."""
    trial = run_seconds(job, elements, threads, TRIAL_FRAMES)
    frames = max(round(TRIAL_FRAMES * seconds / trial), TRIAL_FRAMES)
    return round(
        1e6 * run_seconds(job, elements, threads, frames) / frames / job.streams
    )


def time_row(job: Job, threads: int, seconds: float) -> dict[str, object]:
    ours = microseconds(job, job.ours, threads, seconds)
    theirs = microseconds(job, job.theirs, threads, seconds) if job.theirs else None
    return {
        "job": job.name,
        "streams": job.streams,
        "threads": threads or "all",
        "us": ours,
        "peer_us": theirs,
        "x_peer": theirs and round(ours / theirs, 2),
        "target": theirs and ("met" if ours <= theirs else "MISSED"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="jobs that match this expression")
    parser.add_argument("--seconds", type=float, default=1, help="for each figure")
    parser.add_argument("--json", type=Path, help="write the rows here too")
    args = parser.parse_args()
    rows: list[dict[str, object]] = []

    print(f"{os.cpu_count()} cores; at most the peer's time with as many threads")
    for job in JOBS:
        for threads in (1, 0) if re.search(args.only, job.name) else ():
            row = time_row(job, threads, args.seconds)
            if not rows:
                print(ROW.format(*row))
            print(ROW.format(*(cell or "-" for cell in row.values())), flush=True)
            rows.append(row)
    if args.json:
        report = {"cores": os.cpu_count(), "rows": rows}
        args.json.write_text(json.dumps(report, indent=2) + "\n")


if __name__ == "__main__":
    main()
