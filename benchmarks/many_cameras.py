#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Time RTSP cameras through open_many into PyTorch, and their boxes into cudatrack."""

# mypy: disable-error-code=import
import argparse
import json
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import gstcudafilters
import torch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
RATE = 30
BOXES = 10
Times = dict[int, list[float]]
TRACKER = "cudatrack lines=middle,points=<50%,0,50%,100%>"


@contextmanager
def serve(server: Path, clip: Path, folder: str) -> Iterator[str]:
    """Sends the clip to each client for ever, in real time."""
    h264 = "video/x-h264,stream-format=byte-stream"
    line = f"filesrc location=/dev/stdin ! qtdemux ! h264parse ! {h264}"
    command = ["gst-launch-1.0", "-q", *line.split(), "!", "filesink", "location=clip"]
    with clip.open("rb") as file:
        subprocess.run(command, stdin=file, cwd=folder, check=True)
    camera = (
        f"( multifilesrc location=clip loop=true caps={h264},framerate={RATE}/1"
        " ! h264parse ! identity sync=true ! rtph264pay name=pay0 config-interval=-1 )"
    )
    with subprocess.Popen(
        [server.resolve(), "0", "tcp", camera], cwd=folder, stdout=subprocess.PIPE
    ) as process:
        assert process.stdout
        try:
            yield f"rtsp://127.0.0.1:{int(process.stdout.readline())}/video"
        finally:
            process.kill()


class Job:
    """Its model reads the whole batch, and finds boxes that walk to the right."""

    def __init__(self, batches: gstcudafilters.Batches, outputs: list[Any]) -> None:
        self.batches, self.outputs = batches, outputs
        rows = [[0, 150 + 32 * i, 40, 178 + 32 * i, 0.9, 0] for i in range(BOXES)]
        self.boxes = torch.tensor(rows, device=DEVICE)
        self.step = torch.tensor([1, 0, 1, 0, 0, 0], device=DEVICE)
        self.tracked = 0

    def model(self, tensor: Any) -> Any:
        shift = tensor.mean((1, 2, 3)).float() + time.monotonic() * 100 % 600
        return self.boxes + shift[:, None, None] * self.step

    def run(self, seconds: float, per_batch: bool = False) -> tuple[Times, int]:
        """Returns the times of each camera's frames, and the number of batches."""
        frames: Times = defaultdict(list)
        end = time.monotonic() + seconds
        for n_batches, batch in enumerate(self.batches, 1):
            found = self.model(torch.from_dlpack(batch))
            for frame, boxes in zip(batch, found.cpu().numpy() if per_batch else found):
                results = self.outputs[frame.source].write(
                    frame.picture, frame.to_source(boxes), labels=["person"]
                )
                self.tracked = results["cudatrack"]["count"]
                frames[frame.source].append(frame.timestamp or 0)
            if time.monotonic() > end:
                return frames, n_batches
        raise RuntimeError("The cameras have ended")


def count_dropped(frames: Times, folder: str) -> int:
    """Compares the frames with those that each camera's log says were decoded."""
    dropped = 0
    for source, times in frames.items():
        lines = Path(folder, str(source)).read_text().split("\n")[:-1]
        logged = (json.loads(line).get("stream-time", 0) / 1e9 for line in lines)
        dropped += sum(times[0] <= time <= times[-1] for time in logged) - len(times)
    return dropped


def measure(job: Job, seconds: float, per_batch: bool) -> tuple[Times, str]:
    clocks = time.monotonic, time.thread_time, time.process_time
    before = [clock() for clock in clocks]
    frames, n_batches = job.run(seconds, per_batch)
    wall, thread, process = (clock() - old for clock, old in zip(clocks, before))
    counts = [len(frames[i]) for i in range(len(job.outputs))]
    return frames, (
        f"With the boxes fetched for each {'batch' if per_batch else 'frame'}:\n"
        f"  Each camera sent {wall * RATE:.1f} frames, and {min(counts)} to"
        f" {max(counts)} came, in {n_batches} batches.\n"
        f"  The Python thread was {thread / wall:.0%} busy, and the process used"
        f" {process / wall:.2f} cores.\n"
        f"  The last frame had {job.tracked} objects."
    )


def report_copies(job: Job, folder: str) -> None:
    trace = Path(folder, "trace.json")
    activities = [torch.profiler.ProfilerActivity.CUDA]
    with torch.profiler.profile(activities=activities) as profile:
        frames, _ = job.run(1)
    profile.export_chrome_trace(str(trace))
    sizes: dict[str, list[int]] = {}
    for event in json.loads(trace.read_text())["traceEvents"]:
        if event.get("cat") == "gpu_memcpy":
            sizes.setdefault(event["name"], []).append(event["args"]["bytes"])
    print(f"{sum(map(len, frames.values()))} frames made these copies:")
    for kind, copies in sizes.items():
        print(f"  {kind}: {len(copies)}, of at most {max(copies)} bytes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path, help="an H.264 MP4 file")
    parser.add_argument("--cameras", type=int, default=64)
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument(
        "--server", type=Path, default=Path("build/tests/sources/rtsp-server")
    )
    options = parser.parse_args()

    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        url = stack.enter_context(serve(options.server, options.clip, folder))
        # This cudatrack only logs each frame that has been decoded.
        filters = [
            f'cudatrack attach-meta=false log-location="{folder}/{i}"'
            " ! cudatensor type=float16"
            for i in range(options.cameras)
        ]
        urls = [url] * options.cameras
        batches = gstcudafilters.open_many(urls, filters, reconnect=True)
        stack.enter_context(batches)
        outputs = [gstcudafilters.writer(None, TRACKER) for _ in range(options.cameras)]
        job = Job(batches, outputs)
        # The cameras start one after another, and catch up.
        while len(job.run(1)[0]) < options.cameras:
            pass
        job.run(2)
        for frames, text in [measure(job, options.seconds, b) for b in (False, True)]:
            print(text)
            print(f"  {count_dropped(frames, folder)} frames were dropped.", flush=True)
        if DEVICE == "cuda":
            job.run(0.5)
            report_copies(job, folder)


if __name__ == "__main__":
    main()
