# SPDX-License-Identifier: LGPL-2.1-or-later
"""Conversions agree with FFmpeg's zscale, which is an independent converter."""

import itertools
from pathlib import Path

import support

WIDTH, HEIGHT = 64, 48
# A row holds GStreamer's name, FFmpeg's, bits per sample and samples per pixel.
YUV_FORMATS = [
    ("I420", "yuv420p", 8, 1.5),
    ("Y42B", "yuv422p", 8, 2),
    ("I420_10LE", "yuv420p10le", 10, 1.5),
    ("Y444_12LE", "yuv444p12le", 12, 3),
]
RGB = ("GBR", "gbrp", 8, 3)
# These map zscale's names to GStreamer's numbers or names.
MATRICES = {"709": 3, "170m": 4, "2020_ncl": 6}
RANGES = {"full": 1, "limited": 2}
SITES = {"center": "jpeg", "left": "mpeg2", "topleft": "cosited"}


def yuv_tags(matrix, value_range, site):
    colorimetry = f"{RANGES[value_range]}:{MATRICES[matrix]}:0:0"
    return f",colorimetry=(string){colorimetry},chroma-site={SITES[site]}"


class Zscale(support.Case):
    def setUp(self):
        super().setUp()
        support.require_programs("ffmpeg")
        self.np = support.require_module("numpy")
        if " zscale " not in self.succeed("ffmpeg", "-hide_banner", "-filters"):
            self.skipTest("no zscale")

    def compare(self, source, target, tags, options, zoom=1):
        np = self.np
        dtypes = ["u1" if depth == 8 else "<u2" for _, _, depth, _ in (source, target)]
        count = int(WIDTH * HEIGHT * source[3])
        samples = np.random.default_rng(1).integers(0, 1 << source[2], count)
        samples.astype(dtypes[0]).tofile("in")
        width, height = WIDTH * zoom, HEIGHT * zoom

        self.launch(
            f"filesrc location=in blocksize={Path('in').stat().st_size}"
            f" ! 'video/x-raw,format={source[0]},width={WIDTH},height={HEIGHT}"
            f",framerate=1/1{tags[0]}' ! cudarescale"
            f" ! 'video/x-raw,format={target[0]},width={width},height={height}"
            f"{tags[1]}' ! filesink location=ours"
        )
        self.succeed(
            *f"ffmpeg -y -f rawvideo -pix_fmt {source[1]} -s {WIDTH}x{HEIGHT} -i in"
            f" -vf zscale=w={width}:h={height}:f=bilinear:{options},format={target[1]}"
            " -f rawvideo theirs".split()
        )
        ours, theirs = (np.fromfile(name, dtypes[1]) for name in ("ours", "theirs"))
        self.assertLessEqual(abs(ours.astype(int) - theirs).max(), 1)

    def test_to_rgb(self):
        colors = itertools.product(MATRICES, RANGES, SITES)
        for yuv, color in zip(itertools.cycle(YUV_FORMATS), colors):
            options = "min={}:rin={}:cin={}:r=full".format(*color)
            with self.subTest(yuv[0], color=color):
                self.compare(yuv, RGB, (yuv_tags(*color), ""), options)

    def test_to_rgb_enlarged(self):
        # zscale interpolates chroma twice, which equals one pass only if cosited.
        tags = yuv_tags("709", "limited", "topleft"), ""
        options = "min=709:rin=limited:cin=topleft:r=full"
        self.compare(YUV_FORMATS[0], RGB, tags, options, zoom=2)

    def test_from_rgb(self):
        for matrix, value_range in itertools.product(MATRICES, RANGES):
            tags = "", yuv_tags(matrix, value_range, "center")
            options = f"rin=full:m={matrix}:r={value_range}"
            with self.subTest(matrix, range=value_range):
                self.compare(RGB, YUV_FORMATS[3], tags, options)

    def test_to_cosited_chroma(self):
        tags = "", yuv_tags("709", "limited", "left")
        self.compare(RGB, YUV_FORMATS[1], tags, "rin=full:m=709:r=limited:c=left")


support.main()
