# SPDX-License-Identifier: LGPL-2.1-or-later
"""The examples that use the package, on a square that crosses the picture."""

import json
import os
import runpy
import sys
from pathlib import Path
from unittest import mock

from package import Case, decode, np, support

EXAMPLES = Path(__file__).parents[2] / "examples"
WIDTH, HEIGHT, SIDE = 320, 200, 60
LINES = 'gate,points=<50%,0,50%,100%>,label="A \\"gate\\" ! here"'


class Example(Case):
    def write_square(self, name, step):
        """The square is striped, and stands out from the ground in each stripe."""
        pictures = np.zeros((30, HEIGHT, WIDTH), np.uint8)
        for i, picture in enumerate(pictures[5:]):
            x = (WIDTH - SIDE) // 2 + step * (i - 12)
            picture[100 : 100 + SIDE, x : x + SIDE] = 255
            picture[104 : 100 + SIDE : 8, x : x + SIDE] = 150
        self.write_video(name, [pictures.tobytes()], WIDTH, HEIGHT)


class Detect(Example):
    """A threshold stands in for the network."""

    def setUp(self):
        super().setUp()
        self.torch = support.require_module("torch")
        self.example = runpy.run_path(str(EXAMPLES / "detect.py"))
        self.labels = {0: "cat", 1: "square"}

    def find(self, picture):
        ys, xs = self.torch.nonzero(picture[0] > -1, as_tuple=True)
        return (
            [[xs.min(), ys.min(), xs.max() + 1, ys.max() + 1, 0.9, 1]]
            if len(xs)
            else []
        )

    def detect(self, *arguments):
        def network(batch):
            return [self.find(picture) for picture in batch]

        network.labels = self.labels
        options = self.example["parse_options"](arguments)
        return list(self.example["detect"](options, network))

    def test_two_videos_are_counted_and_blurred(self):
        self.write_square("right.mkv", 8)
        self.write_square("left.mkv", -8)
        common = "right.mkv", "left.mkv", "--lines", LINES, "--output"
        lines = self.detect(*common, "sharp", "--blur", "cat")
        events = [(line["video"], line["event"]) for line in lines[:-2]]
        self.assertEqual(sorted(events), [(0, "in"), (1, "out")])
        gate = {"in": 0, "out": 1, "label": 'A "gate" ! here'}
        self.assertEqual(
            lines[-1],
            {"video": 1, "type": "totals", "total": 1, "lines": {"gate": gate}},
        )

        self.assertEqual(self.detect(*common, "hidden", "--blur", "square"), lines)
        stripes = np.s_[-1, 110:145, 250, 0]
        self.assertGreater(decode("sharp/0.mp4")[1][stripes].std(), 20)
        self.assertLess(decode("hidden/0.mp4")[1][stripes].std(), 5)

    def test_only_the_chosen_class_is_counted(self):
        self.write_square("right.mkv", 8)
        for name, total in ("cat", 0), ("square", 1):
            totals = self.detect("right.mkv", "--count", name)[-1]
            self.assertEqual(totals["total"], total)

    def test_the_totals_follow_ctrl_c(self):
        self.write_square("right.mkv", 8)
        self.find = mock.Mock(
            side_effect=[[[9, 9, 50, 50, 1, 1]]] * 5 + [KeyboardInterrupt]
        )
        self.assertEqual(self.detect("right.mkv")[-1]["total"], 1)

    def test_a_mistyped_class_is_refused(self):
        with self.assertRaisesRegex(SystemExit, "no class 'sqare'.*cat, square"):
            self.detect("a.mkv", "--blur", "sqare")


class Ray(Example):
    def start_cluster(self):
        """Returns the address of a cluster that stays on this machine."""
        # Without this file, Ray asks the clouds' metadata services where it runs.
        Path("ray_bootstrap_config.yaml").write_text("{}")
        environment = {
            "HOME": str(Path.cwd()),
            "RAY_USAGE_STATS_ENABLED": "0",
            # This binds Ray to the loopback address, on Linux too.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        }
        patch = mock.patch.dict(os.environ, environment)
        patch.start()
        self.addCleanup(patch.stop)
        ray = support.require_module("ray")
        self.addCleanup(ray.shutdown)
        cluster = ray.init(
            "local", num_cpus=2, include_dashboard=False, object_store_memory=10**8
        )
        self.assertRegex(cluster["gcs_address"], r"^127\.0\.0\.1:")
        return cluster["gcs_address"]

    def test_an_archive_with_a_broken_file(self):
        address = self.start_cluster()
        Path("archive/day").mkdir(parents=True)
        self.write_square("archive/right.mkv", 8)
        self.write_square("archive/day/left.MKV", -8)
        Path("archive/broken.mp4").write_bytes(bytes(range(7, 200)) * 50)
        filters = "cudablobs ! cudatrack lines=a,points=<50%,0,50%,100%>"
        program = sys.executable, "-B", EXAMPLES / "ray_archive.py", "archive"
        result = support.run(*program, "--address", address, "--filters", filters)

        self.assertEqual(result.returncode, 1, result.stderr)
        lines = map(json.loads, result.stdout.splitlines())
        reports = {Path(line["file"]).stem: line for line in lines}
        self.assertIn("not determine type", reports["broken"]["error"])
        for name, event in ("right", "in"), ("left", "out"):
            report = reports[name]
            self.assertEqual((report["frames"], report["total"]), (30, 1))
            self.assertEqual([item["event"] for item in report["events"]], [event])
            self.assertEqual(report["lines"]["a"][event], 1)


support.main()
