# SPDX-License-Identifier: LGPL-2.1-or-later
"""The NumPy script reads every frame, without its padding, and the right meta."""

import random
import sys

import support

WIDTH, STRIDE, HEIGHT = 33, 36, 17


class NumpyFrames(support.Case):
    def setUp(self):
        super().setUp()
        support.require_gst()
        support.require_module("numpy")

    def test_frames_and_metas(self):
        random.seed(1)
        frames, expected = [], []
        for number in range(8):
            values = range(10 + number, 200 - number)
            rows = [bytes(random.choices(values, k=WIDTH)) for _ in range(HEIGHT)]
            frames.append(b"".join(row.ljust(STRIDE, b"\xff") for row in rows))
            pixels = b"".join(rows)
            figures = f"{min(pixels)} {max(pixels)} {sum(pixels) / len(pixels):.3f}"
            expected.append(f"{WIDTH}x{HEIGHT} meta: {figures} numpy: {figures}")
        self.write_video(support.AWKWARD_NAME, frames, WIDTH, HEIGHT)

        output = self.succeed(sys.executable, support.SUBJECT, support.AWKWARD_NAME)
        self.assertEqual(output.splitlines(), expected)

    def test_names_a_missing_file(self):
        result = support.run(sys.executable, support.SUBJECT, "missing.mkv")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, "No such file.* missing.mkv")


support.main()
