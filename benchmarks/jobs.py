#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Time the README's jobs at a camera's own rate, beside OpenCV, or many cameras."""

# mypy: disable-error-code=import
import argparse
import json
import os
import re
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
import opencv_jobs

RATE = 30
WIDTH, HEIGHT = opencv_jobs.SIZE
CAMERA_FRAMES = 60
# Each of GStreamer's formats has this name in V4L2, and these samples in NumPy.
FORMATS = {"YUY2": ("YUYV", "(2,)u1"), "GRAY16_LE": ("Y16 ", "<u2")}
README = Path(__file__).resolve().parents[1] / "README.md"
SCREEN = "capsfilter caps=video/x-raw,format=BGRx"
WATCH = (
    "cudamotion ! cudatrack lines=road,points=<0,50%,100%,50%>"
    " zones=yard,width=40%,height=100% alarms=parked,zone=yard,field=dwell,above=10"
)


def readme_jobs() -> dict[str, str]:
    """The filters of each job, with spaces escaped as gst-launch-1.0 does it."""
    row = r"\| \[(.*?)\].*`gst-launch-1.0 cudasrc ! (.*) ! autovideosink`"
    return {
        name: " ".join(word.replace(" ", r"\ ") for word in shlex.split(filters))
        for name, filters in re.findall(row, README.read_text())
    }


def make_camera(clip: Path, video_format: str) -> opencv_jobs.Frame:
    """Makes a mock camera called `video_format`, and returns the frames it shows."""
    code, dtype = FORMATS[video_format]
    caps = f"video/x-raw,format={video_format},width={WIDTH},height={HEIGHT}"
    rest = f"! cudarescale ! {caps} ! identity eos-after={CAMERA_FRAMES} ! fdsink"
    source = "gst-launch-1.0", "-q", "cudasrc", f"location={clip}"
    pixels = Path(f"{video_format}.{code}-{WIDTH}x{HEIGHT}")
    with pixels.open("wb") as file:
        subprocess.run([*source, *rest.split()], stdout=file, check=True)
    Path(f"{video_format}.modes").write_text(f"{code} {WIDTH} {HEIGHT} {RATE} 1\n")
    Path(video_format).symlink_to("/dev/full")
    samples = np.fromfile(pixels, dtype)
    return samples.reshape(-1, HEIGHT, WIDTH, *samples.shape[1:])


def write_calibration() -> None:
    storage = cv2.FileStorage("camera.yml", cv2.FILE_STORAGE_WRITE)
    storage.write("image_width", WIDTH)
    storage.write("image_height", HEIGHT)
    storage.write("camera_matrix", opencv_jobs.CAMERA)
    storage.write("distortion_coefficients", opencv_jobs.LENS)
    storage.release()


def run_ours(
    build: Path, location: Path, filters: str, *options: str
) -> dict[str, float]:
    command = [f"{build}/benchmarks/pipelines/bench-job", *options, str(location)]
    env = os.environ | {"LD_PRELOAD": str(build / "tests/sources/mock-camera.module")}
    return dict(json.loads(subprocess.check_output([*command, filters], env=env)))


def describe(result: dict[str, float]) -> str:
    """Latency, and the filters' and the process's CPU time, in ms for each frame."""
    own, whole = (
        1e3 * result[name] / result["rate"] for name in ("own_cores", "cores")
    )
    return f"{result['median'] / 1e3:.2f}, {own:.2f}, {whole:.2f}"


def run_opencv(job: opencv_jobs.Job, frames: opencv_jobs.Frame, seconds: float) -> str:
    """Latency and CPU time, in ms for each frame."""
    job(frames[0])
    latencies: list[float] = []
    cpu, end = time.process_time(), time.monotonic() + seconds
    while (start := time.monotonic()) < end:
        job(frames[len(latencies) % len(frames)])
        latencies.append(time.monotonic() - start)
        time.sleep(max(1 / RATE - latencies[-1], 0))
    cpu = (time.process_time() - cpu) / len(latencies)
    return f"{1e3 * statistics.median(latencies):.1f}, {1e3 * cpu:.1f}"


def compare_jobs(build: Path, clip: Path, seconds: float, only: str) -> None:
    frames = {name: make_camera(clip, name) for name in FORMATS}
    peers = opencv_jobs.all_jobs()
    options = "--shown", f"--seconds={seconds}"
    write_calibration()
    print("Each cell has the median latency, the filters' CPU time and the process's,")
    print(f"in ms for each frame. OpenCV {cv2.__version__} starts from the raw frame.")
    print("\n| Job | Webcam | H.264 | OpenCV |\n|---|---|---|---|")
    for name, filters in readme_jobs().items():
        if not re.search(only, name):
            continue
        kind = "GRAY16_LE" if "GRAY16_LE" in filters else "YUY2"
        line = f"{filters} ! {SCREEN}"
        webcam = describe(run_ours(build, Path(kind).absolute(), line, *options))
        decoded = (
            describe(run_ours(build, clip, line, *options, f"--rate={RATE}"))
            if kind == "YUY2"
            else ""
        )
        opencv = run_opencv(peers[name], frames[kind], seconds)
        print(f"| {name} | {webcam} | {decoded} | {opencv} |", flush=True)


def watch_cameras(build: Path, clip: Path, seconds: float, count: int) -> None:
    options = f"--cameras={count}", f"--rate={RATE}"
    bare = run_ours(build, clip, "cudatrack", *options, "--seconds=0.5")
    result = run_ours(build, clip, WATCH, *options, f"--seconds={seconds}")
    megabytes = (result["gpu_bytes"] - bare["gpu_bytes"]) / count / 1e6
    print(
        f"{count} cameras gave {result['rate'] / count:.2f} frames per second each.\n"
        f"{result['late']} frames were late. The median took {result['median']} µs,"
        f" and the slowest {result['most']} µs.\n"
        f"The filters used {result['own_cores']:.2f} cores, and the process"
        f" {result['cores']:.2f}.\n"
        f"They took {megabytes:.1f} MB of GPU memory for each camera, and the source"
        f" {bare['gpu_bytes'] / count / 1e6:.1f} MB."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "clip", type=Path, help="1080p H.264, a few seconds longer than --seconds"
    )
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--seconds", type=float, default=5, help="for each figure")
    parser.add_argument("--only", default="", help="a regular expression for the jobs")
    parser.add_argument("--cameras", type=int, help="watch this many instead")
    args = parser.parse_args()
    build, clip = args.build.resolve(), args.clip.resolve()

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        if args.cameras:
            watch_cameras(build, clip, args.seconds, args.cameras)
        else:
            compare_jobs(build, clip, args.seconds, args.only)


if __name__ == "__main__":
    main()
