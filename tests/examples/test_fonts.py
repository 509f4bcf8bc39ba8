# SPDX-License-Identifier: LGPL-2.1-or-later
"""cudaoverlay on a machine without fonts, such as a small container."""

import os
import shlex
from pathlib import Path

import support

WIDTH, HEIGHT = 320, 240


class Fonts(support.Case):
    def test_no_font_is_one_warning_and_no_text(self):
        support.require_elements("videotestsrc")
        Path("fonts.conf").write_text("<fontconfig/>")
        line = (
            "videotestsrc num-buffers=3 pattern=white"
            f" ! video/x-raw,format=RGB,width={WIDTH},height={HEIGHT}"
            " ! cudaminmax zones=door,x=100,y=100,width=80,height=60"
            " ! cudaoverlay show=zones ! filesink location=out.rgb"
        )
        result = support.run(
            "gst-launch-1.0",
            *shlex.split(line),
            env=os.environ | {"FONTCONFIG_FILE": str(Path("fonts.conf").resolve())},
        )

        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual((result.stdout + result.stderr).count("draws no text"), 1)
        picture = support.Picture("out.rgb", WIDTH, HEIGHT)
        drawn = [y for y in range(HEIGHT) if set(picture.row(y)) != {(255, 255, 255)}]
        self.assertAlmostEqual(drawn[0], 100, delta=2)
        self.assertAlmostEqual(drawn[-1], 160, delta=2)


if __name__ == "__main__":
    support.main()
