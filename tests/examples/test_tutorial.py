# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs the tutorial's steps as printed, on a film of one visitor."""

import json
import re
from pathlib import Path

import support

WIDTH, HEIGHT = 320, 240
GRAY = 90
IN_THE_WINDOW = 270, 40


def draw(left):
    frame = bytearray([GRAY] * WIDTH * HEIGHT)
    for y in range(150, 190) if left else ():
        frame[y * WIDTH + left : y * WIDTH + left + 40] = [250] * 40
    return bytes(frame)


class Tutorial(support.Case):
    def setUp(self):
        super().setUp()
        places = [None] * 20 + list(range(10, 270, 10)) + [None] * 40
        self.write_video("in.mkv", map(draw, places), WIDTH, HEIGHT)

    def commands(self, step):
        commands = support.read_recipe(rf"{step}\. [^\n]*")
        return commands.replace("cudasrc", "cudasrc location=in.mkv").replace(
            "autovideosink", "video/x-raw,format=RGB ! filesink location=screen.rgb"
        )

    def show(self, step):
        """Returns the last picture on the screen."""
        self.succeed("sh", "-ec", self.commands(step))
        return support.Picture("screen.rgb", WIDTH, HEIGHT)

    def assert_logged_as_printed(self):
        def without_times(text):
            times = {"utc": None, "running-time": None}
            return [json.loads(line) | times for line in text.splitlines()]

        printed = re.search("```json\n(.*?)```", support.SUBJECT.read_text(), re.DOTALL)
        self.assertEqual(
            without_times(Path("hall.jsonl").read_text()), without_times(printed[1])
        )

    def test_the_steps_before_the_mask(self):
        for step, has_line in (2, False), (3, True):
            screen = self.show(step)
            self.assertEqual(screen[IN_THE_WINDOW], (GRAY,) * 3)
            self.assertEqual(screen[WIDTH // 2, 200] != (GRAY,) * 3, has_line)

    def test_the_mask(self):
        self.assertEqual(self.show(4)[IN_THE_WINDOW], (0, 0, 0))

    def test_a_misspelt_mask_shows_no_frame(self):
        result = support.run("sh", "-ec", self.commands(4).replace("width", "widht"))
        self.assertIn('no key "widht"', result.stderr)
        self.assertFalse(any(path.stat().st_size for path in Path().glob("*.rgb")))

    def test_the_log(self):
        self.show(5)
        self.assert_logged_as_printed()

    def test_the_recording(self):
        support.require_elements("vp8enc", "webmmux")
        self.show(6)
        self.assert_logged_as_printed()
        recorded = self.read_last_frame("hall.webm", WIDTH, HEIGHT)
        self.assertLess(max(recorded[IN_THE_WINDOW]), 10)
        self.assertAlmostEqual(recorded[60, 200][0], GRAY, delta=5)


support.main()
