#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Finds objects in videos with DETR, follows and counts them, and draws the result.

It prints each alarm and event as a line of JSON, and each source's totals at the end.
It needs: pip install torch transformers timm
"""

# mypy: disable-error-code=import
import argparse
import json
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import gstcudafilters
import torch

WIDTH, HEIGHT = 800, 448
# The network was trained on pictures with these statistics, and without borders.
TENSOR = (
    f"cudatensor width={WIDTH} height={HEIGHT} fit=stretch"
    ' mean="<0.485,0.456,0.406>" std="<0.229,0.224,0.225>"'
)
MASK = "cudabox method=pixelate radius=24 regions=roi-meta margin=0.1"


class Detr:
    def __init__(self, name: str, threshold: float) -> None:
        from transformers import AutoModelForObjectDetection

        self.model = AutoModelForObjectDetection.from_pretrained(name).eval()
        self.labels: dict[int, str] = self.model.config.id2label
        self.threshold = threshold

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def __call__(self, batch: Any) -> list[Any]:
        """Returns rows of x1, y1, x2, y2, score and class for each picture."""
        output = self.model.to(batch.device)(pixel_values=batch)
        # The last class is "nothing", and boxes are fractions of the tensor.
        scores, classes = output.logits.softmax(-1)[..., :-1].max(-1, keepdim=True)
        boxes = output.pred_boxes * batch.new_tensor([WIDTH, HEIGHT] * 2)
        centres, sizes = boxes.split(2, dim=-1)
        columns = [centres - sizes / 2, centres + sizes / 2, scores, classes]
        # The boxes of the whole batch come to the host in one copy.
        found = torch.cat(columns, -1).cpu().numpy()
        return [rows[rows[:, 4] >= self.threshold] for rows in found]


def setting(name: str, value: str | None) -> str:
    """Quotes a value, so that none of it is read as a part of the pipeline."""
    escaped = re.sub(r'(["\\])', r"\\\1", value or "")
    return f' {name}="{escaped}"' if value else ""


def describe_filters(options: argparse.Namespace, labels: dict[int, str]) -> str:
    # A mistyped class would hide or count nothing, and the package would only warn.
    if unknown := {*options.blur, *options.count} - set(labels.values()):
        known = ", ".join(sorted(set(labels.values())))
        sys.exit(f"The model has no class {min(unknown)!r}. It has: {known}")
    mask = (
        f"{MASK}{setting('labels', ','.join(options.blur))} ! " if options.blur else ""
    )
    tracker = f"cudatrack name=tracker min-score={options.threshold}"
    tracker += setting("labels", ",".join(options.count))
    for name in "lines", "zones", "alarms":
        tracker += setting(name, getattr(options, name))
    is_shown = options.output or options.window
    return f"{mask}{tracker} ! cudaoverlay" if is_shown else tracker


def detect(options: argparse.Namespace, network: Detr) -> Iterator[dict[str, Any]]:
    filters = describe_filters(options, network.labels)
    indices = range(len(options.sources))
    targets: list[Any] = ["window" if options.window else None for _ in indices]
    if options.output:
        options.output.mkdir(parents=True, exist_ok=True)
        targets = [options.output / f"{i}.mp4" for i in indices]
    totals = {}

    # Ctrl-C is the usual end of a live run, so the totals follow it too.
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        names = "start", "stop", "rate", "reconnect"
        batches = gstcudafilters.open_many(
            options.sources, TENSOR, **{name: getattr(options, name) for name in names}
        )
        stack.enter_context(batches)
        outputs = [
            stack.enter_context(gstcudafilters.writer(t, filters)) for t in targets
        ]
        for batch in batches:
            for frame, boxes in zip(batch, network(torch.from_dlpack(batch))):
                results = outputs[frame.source].write(
                    frame.picture, frame.to_picture(boxes), network.labels
                )
                totals[frame.source] = results["cudatrack"]
                for event in frame.events + results.events:
                    yield {"video": frame.source, **event}

    for source, fields in sorted(totals.items()):
        for event in outputs[source].events:
            yield {"video": source, **event}
        counts: dict[str, Any] = {
            key: fields[key] for key in ("total", "lines", "zones") if key in fields
        }
        yield {"video": source, "type": "totals", **counts}


def parse_options(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sources", nargs="+", metavar="SOURCE", help="a file, a camera device or a URI")
    shown = parser.add_mutually_exclusive_group()
    shown.add_argument(
        "--output", type=Path, help="a folder for 0.mp4, 1.mp4 and so on"
    )
    shown.add_argument("--window", action="store_true", help="show the videos")
    add("--blur", action="append", default=[], metavar="CLASS", help="hide this class")
    add("--count", action="append", default=[], metavar="CLASS", help="count only this")
    for name in "lines", "zones", "alarms":
        add(f"--{name}", help=f"cudatrack's {name}")
    add("--model", default="facebook/detr-resnet-50", help="a model's name or folder")
    add("--threshold", type=float, default=0.7, help="the lowest score")
    add("--rate", type=float, help="look at so many frames a second at most")
    add("--start", type=float, help="begin at this second")
    add("--stop", type=float, help="end at this second")
    add("--reconnect", action="store_true", help="try a lost camera again for ever")
    return parser.parse_args(arguments)


def main() -> None:
    options = parse_options(sys.argv[1:])
    # A service is stopped with this signal, and its videos must be finished.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        for line in detect(options, Detr(options.model, options.threshold)):
            print(json.dumps(line), flush=True)
    except (gstcudafilters.Error, OSError, ValueError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
