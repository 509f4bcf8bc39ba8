#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Counts what moves in an archive of videos, on all machines of a Ray cluster.

It prints a line of JSON for each file, as that is done. Every machine needs this
package and Ray, and must see the files under the same paths.
"""

# mypy: disable-error-code=import
import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ray

SUFFIXES = {".avi", ".mkv", ".mov", ".mp4", ".ts", ".webm"}
# One file cannot keep a GPU's decoders busy, so several share a GPU.
FILES_PER_GPU = 8
# A large archive is handed to the cluster this many files at a time.
MOST_PENDING = 1000


def count(path: str, filters: str) -> dict[str, Any]:
    """Runs on a worker. Only results and events travel back, and no picture."""
    import gstcudafilters

    report: dict[str, Any] = {"file": path, "frames": 0, "events": []}
    try:
        with gstcudafilters.open(path, filters) as frames:
            for frame in frames:
                report["frames"] += 1
                report["events"] += frame.events
                fields = frame.results.get("cudatrack", {})
                report |= {
                    key: fields[key] for key in ("total", "lines") if key in fields
                }
        report["events"] += frames.events
    except gstcudafilters.Error as error:
        report["error"] = str(error)
    return report


def spread(paths: list[Path], filters: str) -> Iterator[dict[str, Any]]:
    share = 1 / FILES_PER_GPU if ray.cluster_resources().get("GPU") else 0
    task = ray.remote(count).options(num_gpus=share)
    pending: dict[Any, Path] = {}
    waiting = paths[::-1]
    while waiting or pending:
        while waiting and len(pending) < MOST_PENDING:
            path = waiting.pop()
            pending[task.remote(str(path), filters)] = path
        (done,), _ = ray.wait(list(pending))
        path = pending.pop(done)
        try:
            yield ray.get(done)
        except ray.exceptions.RayError as error:
            # Ray has already tried again if a worker or its machine died.
            yield {"file": str(path), "error": str(error)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="it is searched with its subfolders")
    parser.add_argument("--address", default="auto", help="that of a running cluster")
    parser.add_argument("--filters", default="cudamotion ! cudatrack")
    options = parser.parse_args()

    found = options.folder.resolve().rglob("*")
    paths = sorted(path for path in found if path.suffix.lower() in SUFFIXES)
    if not paths:
        sys.exit(f"There are no videos in {options.folder}")
    try:
        ray.init(options.address, log_to_driver=False)
    except ConnectionError as error:
        sys.exit(str(error))

    status = 0
    for report in spread(paths, options.filters):
        print(json.dumps(report), flush=True)
        status |= "error" in report
    return status


if __name__ == "__main__":
    sys.exit(main())
