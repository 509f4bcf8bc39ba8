# SPDX-License-Identifier: LGPL-2.1-or-later
"""cudadenoise on real footage, beside FFmpeg's filters, and its recipes."""

import json
import math
import shlex
import sys
from pathlib import Path

import support

WIDTH, HEIGHT = 768, 432
RAW = f"-f rawvideo -pix_fmt yuv420p -s {WIDTH}x{HEIGHT}"
# The road is empty at first. Then two cars pass, and the exposure changes.
FRAMES = range(150, 260)
# Of all the settings tried, these gave the highest PSNR on the whole clip.
PEERS = (
    "hqdn3d=33:52:7:8",
    "atadenoise=0a=0.15:0b=0.35:1a=0.2:1b=0.8:2a=0.15:2b=1:s=65",
)


class Denoise(support.Case):
    def setUp(self):
        super().setUp()
        self.np = support.require_module("numpy")
        self.random = self.np.random.default_rng(1)
        support.require_elements("rawvideoparse")

    def add_noise(self, clean, deviation, dtype="u1"):
        noise = deviation * self.random.standard_normal(clean.shape, "f4")
        limit = self.np.iinfo(dtype).max
        return (clean + noise).round().clip(0, limit).astype(dtype)

    def read_road(self, name):
        return self.np.fromfile(name, "u1").reshape(-1, HEIGHT * 3 // 2, WIDTH)

    def denoise_road(self, name):
        self.launch(
            f"filesrc location={name} blocksize={WIDTH * HEIGHT * 3 // 2}"
            f" ! rawvideoparse width={WIDTH} height={HEIGHT} format=i420"
            " ! cudadenoise ! filesink location=ours"
        )
        return self.read_road("ours")

    def psnr(self, frames, clean):
        error = frames.astype("f4") - clean
        return 10 * math.log10(255**2 / self.np.square(error).mean(dtype="f8"))

    def test_road(self):
        support.require_programs("ffmpeg")
        trim = f"trim=start_frame={FRAMES.start}:end_frame={FRAMES.stop}"
        self.succeed(
            *("ffmpeg", "-i", support.media("car-detection.mp4")),
            *f"-vf {trim},setpts=PTS-STARTPTS {RAW} clean".split(),
        )
        clean = self.read_road("clean")
        self.assertTrue((self.denoise_road("clean") == clean).all())

        self.add_noise(clean, 8).tofile("noisy")
        ours = self.denoise_road("noisy")
        for peer in PEERS:
            self.succeed(*f"ffmpeg -y {RAW} -i noisy -vf {peer} {RAW} theirs".split())
            theirs = self.read_road("theirs")
            self.assertGreater(self.psnr(ours, clean), self.psnr(theirs, clean), peer)

        # A trail is an error towards what a pixel showed a few frames before.
        for delay in 1, 3:
            earlier = clean[:-delay].astype("i2") - clean[delay:]
            changed = abs(earlier) > 40
            error = ours[delay:][changed].astype("i2") - clean[delay:][changed]
            self.assertGreater(changed.sum(), 100_000)
            self.assertLess((error * self.np.sign(earlier[changed])).mean(), 1.5)

    def cook(self, title, *cameras, stand_ins=None):
        """Runs a recipe whose cameras are these arrays of gray frames, in turn."""
        commands = support.read_recipe(title)
        for index, frames in enumerate(cameras):
            frames.tofile(f"{index}.raw")
            _, height, width = frames.shape
            layout = "gray8" if frames.itemsize == 1 else "gray16-le"
            camera = (
                f"filesrc location={index}.raw ! rawvideoparse format={layout}"
                f" width={width} height={height}"
            )
            commands = commands.replace("cudasrc", camera, 1)
        stand_ins = {
            "autovideosink": "video/x-raw,format=RGB ! filesink location=screen.rgb",
            "/usr/bin/python3": shlex.quote(sys.executable),
            **(stand_ins or {}),
        }
        for name, stand_in in stand_ins.items():
            commands = commands.replace(name, stand_in)
        self.succeed("bash", "-ec", commands)
        return self.np.fromfile("screen.rgb", "u1").reshape(-1, height, width, 3)[-1]

    def test_low_light(self):
        scene = self.np.full((20, 240, 320), 60)
        scene[:, :, 160:] = 130
        camera = self.add_noise(scene, 20)

        def find_edges(denoiser):
            in_color = f"cudarescale ! video/x-raw,format=Y444 ! {denoiser}"
            screen = self.cook("Low light", camera, stand_ins={"cudadenoise": in_color})
            return screen[..., 1].astype(int) - screen[..., 0] > 200

        edges, plain = find_edges("cudadenoise"), find_edges("identity")
        self.assertGreater(edges[:, 159:161].any(axis=1).mean(), 0.98)
        edges[:, 158:162] = plain[:, 158:162] = False
        self.assertEqual(edges.sum(), 0)
        self.assertGreater(plain.sum(), 1000)

    def correct(self, dark, signal, dtype, stand_ins):
        """Returns the last readouts of a scene of `signal` over the dark frame."""
        support.require_module("cv2")
        support.require_elements("pngenc", "multifilesink")
        covered = self.add_noise(self.np.stack([dark] * 70), 3, dtype)
        scene = (dark + signal).round().astype(dtype)[None]
        self.cook("A dark frame", covered, scene, stand_ins=stand_ins)
        return json.loads(Path("signal.jsonl").read_text().splitlines()[-1])

    def check_dark_frame(self, dtype, level, hot, stand_ins=None):
        dark = self.random.normal(level, level / 8, (48, 64))
        dark[5, 7] = hot
        signal = self.np.full(dark.shape, 20)
        signal[30, 40] = 70
        results = self.correct(dark, signal, dtype, stand_ins)
        self.assertEqual((results["max-x"], results["max-y"]), (40, 30))
        self.assertAlmostEqual(results["max-value"], 70, delta=2)
        self.assertAlmostEqual(results["min-value"], 20, delta=2)
        self.assertAlmostEqual(results["mean-value"], 20, delta=0.1)

    def test_a_dark_frame(self):
        self.check_dark_frame("<u2", 1000, 9000)

    def test_a_dark_frame_at_8_bits(self):
        self.check_dark_frame("u1", 30, 200, {"white = 65535": "white = 255"})

    def test_a_dark_frame_keeps_temperatures(self):
        pattern = self.random.normal(0, 80, (48, 64))
        stand_ins = {
            "dark * (white / 65535)": "dark - dark.mean()",
            "offset=100": "",
            "value-offset=-100": "value-scale=0.01 value-offset=-273.15",
        }
        results = self.correct(29315 + pattern - pattern.mean(), 1700, "<u2", stand_ins)
        for field in "min-value", "max-value":
            self.assertAlmostEqual(results[field], 37, delta=0.03)


support.main()
