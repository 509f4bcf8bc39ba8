# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs the README's line for counting parts on real footage of bottles."""

import json
import re
import shlex
from pathlib import Path

import support

# These are the first and last frames without a hand in view, and the bottles that
# stand there. They are model-labelled, from every tenth frame.
COUNTS = (
    (0, 170, 3),
    (220, 330, 2),
    (410, 470, 3),
    (540, 650, 1),
    (740, 810, 2),
    (870, 920, 3),
    (960, 1030, 2),
    (1100, 1188, 3),
)


class Bottles(support.Case):
    def test_every_frame_without_a_hand_has_the_true_count(self):
        clip = support.media("bottle-detection.mp4")
        if not Path(clip).is_file():
            self.skipTest(f"no {clip}")
        support.require_elements("qtdemux", "avdec_h264")

        line = re.search(r"\[Counting parts\].*`(.*)`", support.SUBJECT.read_text())[1]
        line = line.replace("cudasrc", f"cudasrc location={shlex.quote(clip)}")
        self.succeed("sh", "-ec", line.replace("autovideosink", "fakesink"))
        results = Path("parts.jsonl").read_text().splitlines()
        counts = [json.loads(result)["count"] for result in results]
        self.assertEqual(len(counts), 1189)
        for first, last, count in COUNTS:
            self.assertEqual(set(counts[first : last + 1]), {count}, first)


support.main()
