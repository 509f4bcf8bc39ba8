#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Finds objects in a video with DETR, and prints their boxes in the video's pixels.

It needs: pip install torch transformers timm
"""

# mypy: disable-error-code=import
import argparse
import sys
from collections.abc import Callable, Iterator
from typing import Any

import gstcudafilters
import numpy as np
import torch
from numpy.typing import NDArray

WIDTH, HEIGHT = 800, 448
# The network was trained on pictures with these statistics, and without borders.
FILTERS = (
    f"cudatensor width={WIDTH} height={HEIGHT} fit=stretch"
    ' mean="<0.485,0.456,0.406>" std="<0.229,0.224,0.225>"'
)

# Takes a tensor, and gives rows of x1, y1, x2, y2, score, class.
Network = Callable[[Any], Any]


class Detr:
    def __init__(self, name: str, threshold: float) -> None:
        from transformers import AutoModelForObjectDetection

        self.model = AutoModelForObjectDetection.from_pretrained(name).eval()
        self.threshold = threshold

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def __call__(self, tensor: Any) -> Any:
        output = self.model.to(tensor.device)(pixel_values=tensor)
        # The last class is "nothing", and boxes are fractions of the tensor.
        scores, classes = output.logits[0].softmax(-1)[:, :-1].max(-1)
        boxes = output.pred_boxes[0] * tensor.new_tensor([WIDTH, HEIGHT] * 2)
        centres, sizes = boxes.split(2, dim=1)
        rows = [centres - sizes / 2, centres + sizes / 2, scores, classes]
        return torch.column_stack(rows)[scores >= self.threshold]


def detect(
    source: str, network: Network, filters: str = FILTERS
) -> Iterator[tuple[float | None, NDArray[np.float64]]]:
    with gstcudafilters.open(source, filters) as frames:
        for frame in frames:
            yield frame.timestamp, frame.to_source(network(torch.from_dlpack(frame)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a file, a camera device or a URI")
    parser.add_argument(
        "--model", default="facebook/detr-resnet-50", help="a model's name or folder"
    )
    parser.add_argument("--threshold", type=float, default=0.7, help="the lowest score")
    parser.add_argument(
        "--rate", type=int, help="look at so many frames a second at most"
    )
    options = parser.parse_args()

    network = Detr(options.model, options.threshold)
    thinning = (
        f"videorate drop-only=true max-rate={options.rate} ! " if options.rate else ""
    )
    for time, rows in detect(options.source, network, thinning + FILTERS):
        for *box, score, number in rows:
            label = network.model.config.id2label[int(number)]
            print(
                time, label, f"{score:.2f}", *(round(side) for side in box), flush=True
            )


if __name__ == "__main__":
    try:
        main()
    except gstcudafilters.Error as error:
        sys.exit(str(error))
