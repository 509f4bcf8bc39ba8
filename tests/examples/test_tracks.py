# SPDX-License-Identifier: LGPL-2.1-or-later
"""cudatrack's identities are judged by the ground truth of three MOT15 sequences.

Boxes and identities are paired greedily, so the IDF1 here is a lower bound of
TrackEval's, and the number of switches may differ from it by a few.
"""

import sys
from collections import Counter, defaultdict

import support

RATES = {"ADL-Rundle-6": 30, "TUD-Campus": 25, "TUD-Stadtmitte": 25}


def read_boxes(text):
    """Maps each frame's number to its boxes, by id."""
    frames = defaultdict(dict)
    for line in text.splitlines():
        frame, identity, *box, score = map(float, line.split(",")[:7])
        if score:
            frames[frame][identity] = box
    return frames


def pair_greedily(weights):
    pairs = {}
    for person, track in sorted(weights, key=weights.get, reverse=True):
        if person not in pairs and track not in pairs.values():
            pairs[person] = track
    return pairs


def score(truth, tracks):
    together, last, previous, switches = Counter(), {}, {}, 0
    for frame in sorted(truth):
        weights = {
            (person, track): share + (previous.get(person) == track)
            for person, true_box in truth[frame].items()
            for track, box in tracks[frame].items()
            if (share := support.overlap(true_box, box)) >= 0.5
        }
        together.update(weights.keys())
        previous = pair_greedily(weights)
        switches += sum(last.get(person, t) != t for person, t in previous.items())
        last |= previous
    return Counter(
        right=sum(together[pair] for pair in pair_greedily(together).items()),
        boxes=sum(map(len, [*truth.values(), *tracks.values()])),
        switches=switches,
    )


class Tracks(support.Case):
    def test_identities(self):
        support.require_gst()
        totals = Counter()
        for name, rate in RATES.items():
            sequence = support.truth("tracks") / name
            tracks = self.succeed(
                sys.executable, support.SUBJECT, sequence / "det.txt", str(rate)
            )
            truth = (sequence / "gt.txt").read_text()
            totals += score(read_boxes(truth), read_boxes(tracks))
        self.assertGreaterEqual(2 * totals["right"] / totals["boxes"], 0.54)
        self.assertLessEqual(totals["switches"], 60)


support.main()
