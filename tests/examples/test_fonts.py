# SPDX-License-Identifier: LGPL-2.1-or-later
"""cudaoverlay on a machine without fonts, such as a small container."""

import os
from pathlib import Path

import support

WIDTH, HEIGHT = 320, 240


class Fonts(support.Case):
    def test_text_is_drawn_in_the_dot_matrix_font(self):
        support.require_elements("videotestsrc")
        Path("fonts.conf").write_text("<fontconfig/>")
        os.environ["FONTCONFIG_FILE"] = str(Path("fonts.conf").resolve())
        self.launch(
            "videotestsrc num-buffers=3 pattern=black"
            f" ! video/x-raw,format=RGB,width={WIDTH},height={HEIGHT}"
            " ! cudaminmax zones=door,x=100,y=100,width=80,height=60,label=T,ignore=true"
            " ! cudaoverlay show=zones ! filesink location=out.rgb"
        )
        picture = support.Picture("out.rgb", WIDTH, HEIGHT)
        above_zone = [picture.row(y) for y in range(96)]
        dots = [sum(min(pixel) > 150 for pixel in row) for row in above_zone]
        self.assertEqual([count for count in dots if count], [5, 1, 1, 1, 1, 1, 1])


support.main()
