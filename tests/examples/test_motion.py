# SPDX-License-Identifier: LGPL-2.1-or-later
"""cudamotion's defaults are judged by the ground truth of ten public sequences.

docs/elements/cudamotion.md defines the scores, which this test prints.
"""

import json
import shlex
import statistics
from collections import Counter
from pathlib import Path

import support

# These are CDnet's values in a true mask. Lower ones mean still or shadow.
UNLABELLED, OUTLINE, MOVING = 85, 170, 255
# Smaller objects are below cudamotion's minimum area, and are not asked for.
MIN_PIXELS = 128


def crop(picture, box):
    x, y, width, height = box
    return picture[y : y + height, x : x + width]


def find_objects(truth):
    """Yields the pixels and the box of each true object."""
    cv2 = support.require_module("cv2")
    count, labels = cv2.connectedComponents((truth >= OUTLINE).view("u1"))
    labels[truth != MOVING] = 0
    for label in range(1, count):
        pixels = (labels == label).view("u1")
        if cv2.countNonZero(pixels) >= MIN_PIXELS:
            yield pixels, cv2.boundingRect(pixels)


def judge_frame(tally, truth, mask, boxes):
    moves = truth == MOVING
    tally["found"] += int((mask & moves).sum())
    tally["wrong"] += int((moves & ~mask).sum() + (mask & (truth < UNLABELLED)).sum())
    for pixels, true_box in find_objects(truth):
        tally["objects"] += 1
        held = max((crop(pixels, box).sum() for box in boxes), default=0)
        tally["boxed"] += bool(held >= pixels.sum() / 2)
        tally["tight"] += any(support.overlap(true_box, box) >= 0.5 for box in boxes)

    n_false = sum(bool(crop(truth, box).max() < UNLABELLED) for box in boxes)
    tally.update(frames=1, false=n_false)
    if truth.max() < OUTLINE:
        tally.update(idle=1, idle_with_box=int(n_false > 0))


class Motion(support.Case):
    def score(self, sequence):
        cv2, numpy = map(support.require_module, ("cv2", "numpy"))
        Path("log").unlink(missing_ok=True)
        self.launch(
            f"cudasrc location={shlex.quote(str(sequence))}/frames.mkv"
            " ! cudamotion output=mask log=results log-location=log"
            " ! video/x-raw,format=GRAY8 ! filesink location=masks"
        )
        results = list(map(json.loads, Path("log").read_text().splitlines()))
        shape = len(results), results[0]["height"], results[0]["width"]
        masks = numpy.memmap("masks", "u1", "r", shape=shape)
        labelled, tally = cv2.VideoCapture(f"{sequence}/truth.mkv"), Counter()
        for result, mask in zip(results, masks, strict=True):
            truth = labelled.read()[1][..., 0].copy()
            if (truth == UNLABELLED).all():
                continue
            boxes = [
                (blob["x"], blob["y"], blob["width"], blob["height"])
                for blob in result["blobs"]
            ]
            judge_frame(tally, truth, mask > 0, boxes)
        self.assertFalse(labelled.read()[0], "frames are missing")

        scores = {
            "F": tally["found"] / (tally["found"] + tally["wrong"] / 2),
            "boxed": tally["boxed"] / tally["objects"],
            "tight": tally["tight"] / tally["objects"],
            "false": tally["false"] / tally["frames"],
        }
        if tally["idle"]:
            scores["idle"] = tally["idle_with_box"] / tally["idle"]
        print(sequence.name, *(f"{key}={value:.3f}" for key, value in scores.items()))
        return scores

    def test_public_sequences(self):
        scores = {
            sequence.name: self.score(sequence)
            for sequence in sorted(support.truth("motion").iterdir())
        }

        def mean(key):
            return statistics.mean(row[key] for row in scores.values() if key in row)

        self.assertEqual(len(scores), 10)
        self.assertGreaterEqual(mean("F"), 0.8)
        self.assertGreaterEqual(mean("boxed"), 0.93)
        self.assertGreaterEqual(mean("tight"), 0.8)
        self.assertLessEqual(mean("false"), 0.15)
        self.assertLessEqual(mean("idle"), 0.05)
        # A tree sways in the first of these, and the second starts with ghosts.
        self.assertLessEqual(scores["cdnet-fall"]["idle"], 0.1)
        self.assertLessEqual(scores["sbi-CAVIAR1"]["false"], 0.15)


support.main()
