#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Checks what the main job left in the current directory.

Its input was three frames, dark gray on the left and white on the right.
"""

import json
from pathlib import Path

FRAMES, WIDTH, HEIGHT = 3, 640, 480
GRAY, WHITE, GREEN = (64, 64, 64), (255, 255, 255), (0, 255, 0)


def pixels(video, frame, columns, rows):
    starts = (3 * ((frame * HEIGHT + y) * WIDTH + x) for y in rows for x in columns)
    return [tuple(video[start : start + 3]) for start in starts]


reports = [json.loads(line) for line in Path("job.jsonl").read_text().splitlines()]
video = Path("job.rgb").read_bytes()
assert len(reports) == FRAMES
assert len(video) == FRAMES * WIDTH * HEIGHT * 3

for frame, report in enumerate(reports):
    assert (report["min"], report["mean"], report["max"]) == (64, 159.5, 255), report

    # Away from the panels there is the picture, with one thin edge.
    row = [GRAY] * (WIDTH // 2 - 1) + [GREEN] + [WHITE] * (WIDTH // 2)
    assert pixels(video, frame, range(WIDTH), range(200, 280)) == row * 80

    # The readouts are light text on a dark panel, and the histogram is bars on another.
    for rows in range(16, 60), range(430, 465):
        panel = pixels(video, frame, range(16, 100), rows)
        assert sum(max(pixel) < 48 for pixel in panel) > len(panel) / 2
        assert sum(min(pixel) > 160 for pixel in panel) > 30
