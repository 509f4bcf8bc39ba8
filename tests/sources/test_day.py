# SPDX-License-Identifier: LGPL-2.1-or-later
"""Cameras that count, mask, log and record go through all that happens in a day.

Each camera lives through the same incidents, in a seeded order of its own. A
visitor takes a step only once the last one has been seen, so a slow machine
changes no count.
"""

import contextlib
import json
import os
import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import rig
import scenes
from rig import field, support

SEED = int(os.environ.get("GST_CUDAFILTERS_DAY_SEED", "1"))
ROUNDS = int(os.environ.get("GST_CUDAFILTERS_DAY_ROUNDS", "2"))
WINDOW = "window,x={}%,y={}%,width={}%,height={}%".format(*scenes.WINDOW)
FILTERS = (
    f"cudabox name={{0}}-mask method=fill regions=zones zones={WINDOW}"
    " ! cudamotion name={0}-motion history=3600 alarms=moving,field=count,above=0"
    " post-messages=false log=events log-location=day.jsonl"
    " ! cudatrack name={0}-track anchor=center lines=door,points=<50%,0,50%,100%>"
    " zones=room,y=40%,width=100%,height=60% alarms=busy,zone=room,field=count,above=0"
    " log=events log-location=day.jsonl"
    " ! cudabox name={0}-faces method=fill regions=roi-meta"
    " ! cudaoverlay name={0}-overlay ! jpegenc"
)
# Before a muxer, cudasrc hides a new size from the filters. Without one it does not.
RECORDERS = {"mkv": "matroskamux", "mjpeg": "identity"}
CHANGES = (
    "overlay::font-desc=Sans 14",
    "overlay::show=zones+regions",
    "overlay::trend=10",
    "motion::threshold=25",
    "faces::margin=0.2",
    "faces::color=0x404040",
    f"mask::zones={WINDOW},label=Neighbour",
    "track::lines=door,points=<45%,0,45%,100%>",
)
MISTAKES = (
    "mask::zones=window,x=60%,y=10%,widht=30%",
    "mask::zones=",
    "track::lines=door,points=<50%>",
    "motion::alarms=moving,field=cuont,above=0",
)


def fields_of(line):
    """The message's fields, with the nested ones written as the others are."""
    return (line.get("fields") or "").replace("\\", "")


class Post:
    """One camera, its branch of the pipeline, and what has truly happened there."""

    def __init__(self, case, name, kind, suffix):
        self.name, self.suffix = name, suffix
        self.random = random.Random(f"{SEED} {name}")
        self.scene = scenes.Scene(name)
        self.scene.paint()
        self.camera = kind(case, self.scene)
        self.history, self.crossings = [], []
        self.n_losses = self.n_mistakes = 0
        self.player, self.position = None, 0

    def describe(self):
        return (
            f"cudasrc name={self.name}-src location={self.camera.location}"
            f" reconnect=true timeout=4 latency=50 ! {FILTERS.format(self.name)}"
            f" ! {RECORDERS[self.suffix]}"
            f" ! filesink location={self.name}.{self.suffix}"
        )

    def results(self):
        texts = map(fields_of, self.player.all("element", f"{self.name}-track"))
        return [text for text in texts if text.startswith("cudatrack")]

    def wait_for(self, part, pattern, is_wanted=lambda _: True):
        """Waits for the next such message from this part of the branch."""
        lines, deadline = self.player.lines, time.monotonic() + support.TIMEOUT
        while True:
            with self.player.news:
                self.player.news.wait_for(lambda: self.position < len(lines), 1)
            assert time.monotonic() < deadline and self.player.process.poll() is None, (
                f"{self.name}-{part} has no {pattern} after {self.history}."
                f" Its last results: {self.results()[-1:]} {self.player.all('error')}"
            )
            while self.position < len(lines):
                line = lines[self.position]
                self.position += 1
                if line["from"] == f"{self.name}-{part}":
                    text = fields_of(line)
                    if re.search(pattern, text) and is_wanted(text):
                        return

    def watch_the_empty_room(self):
        for _ in range(scenes.RATE):
            self.wait_for("track", "^cudatrack")

    def step(self, x, has_face):
        self.scene.paint(x, has_face)
        width = self.scene.size[0] if self.suffix == "mjpeg" else scenes.SIZES[0][0]
        self.wait_for(
            "track",
            r"\bx=",
            lambda text: abs(int(field(text, "x")) * 100 / width - x) < 2.5,
        )

    def walk(self, places):
        # Nothing can mask a face before it has found the visitor.
        for i, x in enumerate(places):
            self.step(x, has_face=i > 0)

    def visit(self):
        way = self.random.choice(["in", "out"])
        self.walk(range(10, 80, 6)[:: 1 if way == "in" else -1])
        self.crossings.append(way)
        self.scene.paint()
        self.wait_for("track", r"^cudaalarm.*active=\(boolean\)false")

    def lose(self, harm, cure, size):
        if self.random.random() < 0.5:
            self.walk([10, 16])
        harm()
        self.wait_for("src", r"^cudaalarm.*active=\(boolean\)true")
        self.n_losses += 1
        self.scene.size = size
        self.scene.paint()
        cure()
        self.wait_for("src", r"^cudaalarm.*active=\(boolean\)false")
        self.watch_the_empty_room()

    def stall(self):
        self.lose(self.camera.stall, self.camera.resume, self.scene.size)

    def come_back_with_another_size(self):
        others = [size for size in scenes.SIZES if size != self.scene.size]
        self.lose(self.camera.kill, self.camera.start, self.random.choice(others))

    def set(self, setting):
        self.player.send(f"set {self.name}-{setting}")

    def change_a_property(self):
        self.set(self.random.choice(CHANGES))

    def make_a_mistake(self):
        mistake = self.random.choice(MISTAKES)
        self.set(mistake)
        self.wait_for(mistake.partition("::")[0], "^GstMessageWarning")
        self.n_mistakes += 1

    def rotate_the_log(self):
        # Another camera may have just done the same.
        with contextlib.suppress(FileNotFoundError):
            Path("day.jsonl").rename(f"day-{time.monotonic_ns():020}.jsonl")

    def live(self, rounds):
        for _ in range(rounds):
            incidents = [self.visit, self.visit, self.stall, self.rotate_the_log]
            incidents += [self.change_a_property, self.make_a_mistake]
            incidents += [self.come_back_with_another_size]
            for incident in self.random.sample(incidents, len(incidents)):
                self.history.append(incident.__name__)
                incident()


class Day(rig.Case):
    def assert_alarms_end(self, log):
        alarms = [line for line in log if line["type"] == "cudaalarm"]
        for key in {(alarm["source"], alarm["name"]) for alarm in alarms}:
            states = [a["active"] for a in alarms if (a["source"], a["name"]) == key]
            self.assertEqual(states, [True, False] * (len(states) // 2), key)

    def assert_true_to_the_scene(self, post, log, player):
        track, source = f"{post.name}-track", f"{post.name}-src"
        events = [line.get("event") for line in log if line["source"] == track]
        self.assertEqual([e for e in events if e in ("in", "out")], post.crossings)
        totals = post.results()[-1]
        for way in "in", "out":
            self.assertEqual(int(field(totals, way)), post.crossings.count(way))
        losses = [line for line in log if line["source"] == source and line["active"]]
        self.assertEqual(len(losses), post.n_losses)
        warnings = [w for w in player.all("warning") if w["from"].startswith(post.name)]
        self.assertEqual(len(warnings), post.n_losses + post.n_mistakes, warnings)

    def assert_recorded_and_masked(self, post):
        name = f"{post.name}.{post.suffix}"
        frames = rig.decode(name, "yuvj444p", "-s 80x60").reshape(-1, 3, 60 * 80)
        self.assertEqual(len(frames), len(post.results()))
        shown = scenes.is_secret(frames[:, 1], frames[:, 2]).any(axis=1)
        self.assertEqual(list(shown.nonzero()[0]), [])

    def test_a_day(self):
        support.require_elements("jpegenc", "matroskamux")
        posts = [
            Post(self, f"{kind.__name__.lower()}_{suffix}", kind, suffix)
            for kind in (scenes.Webcam, scenes.NetworkCamera)
            for suffix in RECORDERS
        ]
        pipeline = " ".join(post.describe() for post in posts)
        player = rig.Player(self, pipeline, env={"MALLOC_ARENA_MAX": "1"})
        for post in posts:
            post.player = player
            post.watch_the_empty_room()

        usage = []
        for rounds in 1, ROUNDS - 1:
            with ThreadPoolExecutor(len(posts)) as threads:
                list(threads.map(Post.live, posts, [rounds] * len(posts)))
            usage.append(player.usage())
        player.command("eos")
        self.assertEqual(player.wait().all("error"), [])
        print(f"{rig.USAGE}: {usage[0]}, then {usage[1]}")
        self.assertTrue((usage[1] - usage[0] < (5, 40, 16, 16)).all(), usage)

        logs = sorted(Path().glob("day*.jsonl"))
        self.assertGreater(len(logs), 1)
        log = [json.loads(line) for p in logs for line in p.read_text().splitlines()]
        self.assert_alarms_end(log)
        for post in posts:
            with self.subTest(post.name):
                self.assert_true_to_the_scene(post, log, player)
                self.assert_recorded_and_masked(post)


support.main()
