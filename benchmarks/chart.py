#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Draw the headline rows of the kernel benchmark's JSON as an SVG chart."""

import argparse
import json
import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

Fields = dict[str, Any]

HEADLINES = {
    ("gray", "RGBA"): "Gray",
    ("sobel", "GRAY8"): "Sobel 3×3",
    ("canny-0", "GRAY8"): "Canny",
    ("gaussian-2", "GRAY8"): "Gaussian 5×5",
    ("median-1", "GRAY8"): "Median 3×3",
    ("box-31", "GRAY8"): "Box 63×63",
    ("to-rgb", "NV12"): "To RGB",
    ("linear", "RGBA"): "Linear to 2/3",
    ("lanczos", "RGBA"): "Lanczos to 2/3",
    ("minmax", "GRAY8"): "Min and max",
    ("blobs", "GRAY8"): "Blobs",
    ("distance", "GRAY8"): "Distance",
}
SERIES = [
    ("us", "gst-cudafilters", "#1667c9"),
    ("npp_us", "NPP", "#e08a1e"),
    ("floor_us", "Copy of the same bytes", "#a9b0b8"),
]
WIDTH, TOP, LEFT = 760, 96, 150
BAR_HEIGHT, ROW_HEIGHT = 12, 52
# Longer bars are cut, or the slowest rows would flatten all the others.
FULL_BAR_WIDTH, FULL_BAR_MICROSECONDS = 480, 120
INK, FAINT_INK = "#1f2328", "#59636e"


def text(
    x: float,
    y: float,
    words: str,
    size: int = 12,
    fill: str = INK,
    anchor: str = "start",
) -> str:
    style = f'font-size="{size}" fill="{fill}" text-anchor="{anchor}"'
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def rectangle(x: float, y: float, width: float, height: int, fill: str) -> str:
    size = f'width="{width:.1f}" height="{height}"'
    return f'<rect x="{x:.0f}" y="{y:.0f}" {size} fill="{fill}"/>'


def draw_bar(y: int, microseconds: float, color: str, remark: str) -> Iterator[str]:
    width = FULL_BAR_WIDTH * min(microseconds / FULL_BAR_MICROSECONDS, 1)
    yield rectangle(LEFT, y, width, BAR_HEIGHT - 1, color)
    if microseconds > FULL_BAR_MICROSECONDS:
        for distance in 14, 22:
            yield rectangle(LEFT + width - distance, y, 3, BAR_HEIGHT, "white")
    yield text(LEFT + width + 6, y + 10, f"{microseconds:.1f}{remark}", 11)


def draw_row(y: int, label: str, row: Fields) -> Iterator[str]:
    yield text(LEFT - 12, y + 15, label, 14, anchor="end")
    yield text(LEFT - 12, y + 30, row["format"], 11, FAINT_INK, "end")
    for key, _, color in SERIES:
        if row[key] is not None:
            remark = f" ({row[key] / row['us']:.1f}× ours)" if key == "npp_us" else ""
            yield from draw_bar(y, row[key], color, remark)
            y += BAR_HEIGHT


def draw_chart(report: Fields, rows: list[tuple[str, Fields]]) -> Iterator[str]:
    height = TOP + ROW_HEIGHT * len(rows)
    versions = report["driver"] + (f", NPP {report['npp']}" if "npp" in report else "")
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif">'
    )
    yield rectangle(0, 0, WIDTH, height, "white")
    yield text(20, 30, "Microseconds for a 3840×2160 frame (shorter is better)", 18)
    yield text(20, 50, f"{report['gpu']}, {versions}", 12, FAINT_INK)

    x = LEFT
    for _, name, color in SERIES:
        yield rectangle(x, 67, 11, 11, color)
        yield text(x + 16, 77, name)
        x += 46 + 7 * len(name)
    for index, (label, row) in enumerate(rows):
        yield from draw_row(TOP + ROW_HEIGHT * index, label, row)
    yield "</svg>"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("json", type=Path, help="written by bench-kernels --json")
    parser.add_argument("svg", type=Path)
    args = parser.parse_args()

    report = json.loads(args.json.read_text(encoding="utf-8"))
    at_4k = {
        (r["operation"], r["format"]): r for r in report["rows"] if r["size"] == "4K"
    }
    rows = [(label, at_4k[key]) for key, label in HEADLINES.items() if key in at_4k]
    if not rows:
        sys.exit(f"{args.json} has none of the headline rows at 4K")
    args.svg.write_text("\n".join(draw_chart(report, rows)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
