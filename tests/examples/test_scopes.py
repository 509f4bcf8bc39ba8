# SPDX-License-Identifier: LGPL-2.1-or-later
"""Scopes, histograms and trends are read off the screen, against their own axes."""

import json
import re
from pathlib import Path

import support

WIDTH, HEIGHT = 1280, 720
# Each colour bar has its red, green and blue, and the colour of its target.
BARS = {
    (1, 0, 0): 0xFF6A5E,
    (1, 1, 0): 0xF0E050,
    (0, 1, 0): 0x62F070,
    (0, 1, 1): 0x58E0E8,
    (0, 0, 1): 0x6AA2FF,
    (1, 0, 1): 0xF078F0,
}
WEIGHTS = {
    "bt601": (0.299, 0.114),
    "bt709": (0.2126, 0.0722),
    "bt2020": (0.2627, 0.0593),
}
CELSIUS = "value-scale=0.01 value-offset=-273.15 unit=°C"


class Screen(support.Case):
    def setUp(self):
        super().setUp()
        self.np = support.require_module("numpy")
        support.require_elements("multifilesink")

    def show(self, frames, caps, analyser, overlay, size=(WIDTH, HEIGHT)):
        """Returns the last frame's drawing on black, as RGB."""
        frames.tofile("in")
        self.launch(
            f"filesrc location=in blocksize={frames[0].nbytes}"
            f" ! 'video/x-raw,{caps},width={size[0]},height={size[1]},framerate=2/1'"
            f" ! cudaminmax {analyser} ! cudasobel ! video/x-raw,format=GRAY8"
            " ! cudarescale gain=0"
            f" ! video/x-raw,width={WIDTH},height={HEIGHT},colorimetry=1:4:0:0"
            f" ! cudaoverlay {overlay} ! video/x-raw,format=RGB"
            " ! multifilesink location=out"
        )
        return self.np.fromfile("out", "u1").reshape(HEIGHT, WIDTH, 3).astype(int)

    def find_color(self, screen, color, within=60):
        """Returns the rows and the columns of the pixels that have about this colour."""
        rgb = [color >> 16, color >> 8 & 255, color & 255]
        return self.np.nonzero(abs(screen - rgb).max(axis=2) <= within)

    def find_grid(self, screen):
        """Returns the rows of a chart's gray lines, and their first and last column."""
        is_grid = (abs(screen - 78) < 8).all(axis=2)
        rows = self.np.flatnonzero(is_grid.sum(axis=1) > 100)
        runs = self.np.convolve(is_grid[rows].any(axis=0), [1] * 20, "valid") == 20
        columns = self.np.flatnonzero(runs)
        return rows, columns[0], columns[-1] + 19

    def read_trace(self, screen, channel, share):
        """Returns the level, from 0 to 1, of a trace at a share of the chart's width."""
        rows, left, right = self.find_grid(screen)
        self.assertEqual(len(rows), 5)
        column = screen[:, int(left + share * (right - left))]
        glow = (column[:, channel] - column.min(axis=1) - 8).clip(0)
        row = self.np.average(range(HEIGHT), weights=glow)
        return (rows[-1] - row) / (rows[-1] - rows[0])

    def to_yuv(self, rgb, matrix, depth=8):
        """Returns planes of limited range for R'G'B' from 0 to 1."""
        kr, kb = WEIGHTS[matrix]
        luma = rgb @ [kr, 1 - kr - kb, kb]
        cb, cr = (
            (rgb[..., 2] - luma) / (2 - 2 * kb),
            (rgb[..., 0] - luma) / (2 - 2 * kr),
        )
        planes = self.np.stack([16 + 219 * luma, 128 + 224 * cb, 128 + 224 * cr])
        return self.np.rint(planes * 2 ** (depth - 8)).astype(f"<u{(depth + 7) // 8}")


class Scopes(Screen):
    def test_waveform_and_parade_show_each_columns_level(self):
        np = self.np
        across = np.linspace(0, 1, WIDTH)
        curves = np.stack([0.1 + 0.8 * across, 0.9 - 0.5 * across, across**2], axis=1)
        rgb = np.broadcast_to(curves, (16, WIDTH, 3))
        for caps, frame, matrix in (
            ("format=Y444,colorimetry=bt709", self.to_yuv(rgb, "bt709"), "bt709"),
            ("format=RGB", np.rint(255 * rgb).astype("u1"), "bt601"),
        ):
            waveform, parade = (
                self.show(frame[None], caps, f"scopes={s}", "show=scopes", (WIDTH, 16))
                for s in ("waveform", "parade")
            )
            kr, kb = WEIGHTS[matrix]
            for share in 0.15, 0.4, 0.6:
                color = curves[int(share * WIDTH)]
                luma = color @ [kr, 1 - kr - kb, kb]
                level = self.read_trace(waveform, 1, share)
                self.assertAlmostEqual(level, luma, delta=0.012)
                for c in range(3):
                    level = self.read_trace(parade, c, (c + 0.97 * share) / 3)
                    self.assertAlmostEqual(level, color[c], delta=0.025)

    def test_pq_has_a_graticule_in_nits(self):
        # ST 2084 gives 100 nits the sample value 509, and 1000 nits 723.
        frame = self.np.full((1, 3, 16, WIDTH), 512, "<u2")
        frame[0, 0] = self.np.repeat([509, 723], WIDTH // 2)
        caps = "format=Y444_10LE,colorimetry=bt2100-pq"
        screen = self.show(frame, caps, "scopes=waveform", "show=scopes", (WIDTH, 16))
        rows, left, right = self.find_grid(screen)
        for line, x in (2, left + 20), (1, right - 20):
            self.assertAlmostEqual(screen[:, x, 1].argmax(), rows[line], delta=1)

    def test_colour_bars_land_in_their_targets(self):
        np = self.np
        rgb = np.repeat(0.75 * np.array([list(BARS)] * 16), 200, axis=1)
        cases = [
            (f"format=Y444,colorimetry={m}", self.to_yuv(rgb, m), m) for m in WEIGHTS
        ]
        deep = self.to_yuv(rgb, "bt709", 16)
        cases += [("format=Y444_16LE,colorimetry=bt709", deep, "bt709")]
        cases += [("format=RGB", np.rint(255 * rgb).astype("u1"), "bt601")]
        for caps, frame, matrix in cases:
            gray = np.full_like(frame, 128 << 8 * (frame.itemsize - 1))
            bare, screen = (
                self.show(
                    f[None], caps, "scopes=vectorscope", "show=scopes", (1200, 16)
                )
                for f in (gray, frame)
            )
            middle = np.argwhere((bare - screen)[..., 1] > 60).mean(axis=0)
            dots = np.argwhere((screen - bare)[..., 1] > 60)
            for bar, ink in BARS.items():
                with self.subTest(caps=caps, bar=bar):
                    _, cb, cr = self.to_yuv(np.array(bar), matrix, 16) - 32768.0
                    away = dots - middle
                    turn = np.angle((away[:, 1] - 1j * away[:, 0]) / (cb + 1j * cr))
                    self.assertLess(abs(turn[abs(turn) < 0.3].mean()), 0.02)
                    self.assert_in_target(bare, dots[abs(turn) < 0.3].mean(axis=0), ink)

    def assert_in_target(self, screen, dot, ink):
        """The target's four sides must be about equally far from the dot."""
        y, x = self.np.rint(dot).astype(int)
        # A thin line may share its colour between two pixels.
        hue = self.np.array([ink >> 16, ink >> 8 & 255, ink & 255]) / 255
        ink_share = screen @ (hue - hue.mean())
        rays = (
            ink_share[y, x:],
            ink_share[y, x::-1],
            ink_share[y:, x],
            ink_share[y::-1, x],
        )
        for ray in rays:
            self.assertGreater(ray[:9].max(), 20)
            self.assertAlmostEqual(ray[:9].argmax(), 5.5, delta=1.6)


class Measurements(Screen):
    def thermal(self, celsius):
        return self.np.rint(100 * celsius + 27315).astype("<u2")

    def test_a_deep_histogram_spans_the_range_in_use(self):
        np = self.np
        # A fifth of the frame is at 22 °C, and the rest is spread from 20 to 25 °C.
        celsius = np.linspace(19.9, 25.1, 320 * 240)
        celsius[::5] = 22
        frame = self.thermal(celsius).reshape(1, 240, 320)
        for dead_pixel, clip in (False, 0), (True, 0.01):
            frame[0, 0, 0] *= not dead_pixel
            screen = self.show(
                frame,
                "format=GRAY16_LE",
                f"histogram-bins=64 clip={clip} {CELSIUS}",
                "show=histogram",
                (320, 240),
            )
            rows, columns = self.find_color(screen, 0xDDE3EC, 0)
            self.assertGreater(len(set(columns)), 100 if dead_pixel else 200)
            peak = columns[rows == rows.min()].mean()
            # The ticks hang below the axis, at even numbers of degrees at least.
            ticks = self.find_color(screen[rows.max() + 2][None], 0xB8C0CC, 0)[1]
            self.assertGreaterEqual(len(ticks), 3)
            self.assertLessEqual(abs(ticks - peak).min(), 3)
            share = (peak - columns.min()) / (columns.max() - columns.min())
            self.assertAlmostEqual(share, 2.1 / 5.2, delta=0.1 if dead_pixel else 0.02)
            self.assertTrue(screen[rows.max() + 8 :].max() > 150, "no numbers")

    def test_the_waveform_of_deep_gray_spans_the_range_in_use(self):
        celsius = self.np.broadcast_to(self.np.linspace(20, 22, 320), (1, 240, 320))
        screen = self.show(
            self.thermal(celsius),
            "format=GRAY16_LE",
            f"scopes=waveform {CELSIUS}",
            "show=scopes",
            (320, 240),
        )
        rows, _ = self.np.nonzero(screen[..., 1] - screen[..., 0] > 20)
        self.assertGreater(rows.max() - rows.min(), 100)

    def test_a_trend_plots_each_zone_over_time(self):
        # Over 80 s, one zone steps from 20 to 40 °C at 60 s, and one stays at 30 °C.
        celsius = self.np.full((161, 8, 16), 30.0)
        celsius[:120, :, :8], celsius[120:, :, :8] = 20, 40
        # A peak before the last minute must be gone.
        celsius[10] = 90
        screen = self.show(
            self.thermal(celsius),
            "format=GRAY16_LE",
            f"zones='a,width=8,height=8;b,x=8,width=8,height=8' {CELSIUS}",
            "show=0 trend=60",
            (16, 8),
        )
        grid, left, right = self.find_grid(screen)
        plot = screen[:, left : right + 1]
        rows, columns = self.find_color(plot, 0x3DDC84)
        low, high = rows[columns < 20].mean(), rows[columns > right - left - 20].mean()
        steady, _ = self.find_color(plot, 0xFF7AB8)

        step = columns[abs(rows - (low + 3 * high) / 4) < 5].mean() / (right - left)
        self.assertAlmostEqual(step, 40 / 60, delta=0.02)
        self.assertAlmostEqual(steady.mean(), (low + high) / 2, delta=1)
        self.assertGreater(low - high, 100)
        # 20 and 40 °C are round numbers, and so lie on lines of the grid.
        self.assertLessEqual(max(abs(grid - row).min() for row in (low, high)), 1.5)


class Recipes(Screen):
    def cook(self, title, frames, stand_ins, shape):
        """Runs a recipe on a camera that has these frames, and returns its last screen."""
        pattern = rf"^## {title}\n.*?^```sh\n(.*?)^```"
        text = support.SUBJECT.read_text()
        commands = re.search(pattern, text, re.MULTILINE | re.DOTALL)[1]
        layout = "rgb" if frames.ndim == 4 else "gray16-le"
        frames.tofile("camera.raw")
        stand_ins = {
            "cudasrc": f"filesrc location=camera.raw ! rawvideoparse format={layout}"
            f" width={frames.shape[2]} height={frames.shape[1]} framerate=1/4",
            "autovideosink": "identity ! video/x-raw,format=RGB"
            " ! multifilesink location=screen.rgb",
            **stand_ins,
        }
        for name, stand_in in stand_ins.items():
            commands = commands.replace(name, stand_in)
        self.succeed("bash", "-ec", commands)
        return self.np.fromfile("screen.rgb", "u1").reshape(*shape, 3).astype(int)

    def test_a_field_monitor(self):
        # The look doubles all values. A sharp edge is at 300, and a soft one at 800.
        Path("look.cube").write_text("LUT_1D_SIZE 3\n0 0 0\n1 1 1\n1 1 1\n")
        row = self.np.interp(range(WIDTH), [299, 300, 790, 810], [13, 102, 102, 125])
        frames = self.np.broadcast_to(row[:, None], (1, HEIGHT, WIDTH, 3)).astype("u1")
        screen = self.cook("A field monitor", frames, {}, (HEIGHT, WIDTH))

        _, peaking = self.find_color(screen[:400], 0xFF2020, 0)
        self.assertEqual(len(peaking), 400)
        self.assertLessEqual(set(peaking), {299, 300})
        self.assertEqual(set(screen[:400, 310:780].flat), {204})
        self.assertAlmostEqual((screen[:400, 820:] < 100).mean(), 0.5, delta=0.01)

        waveform = screen[:, :340].copy()
        waveform[:520] = 0
        for share, level in (0.1, 0.1), (0.45, 0.8), (0.85, 0.98):
            self.assertAlmostEqual(
                self.read_trace(waveform, 1, share), level, delta=0.012
            )
        self.assertTrue(
            self.find_color(screen[520:, 340:], 0xF078F0)[0].size, "no targets"
        )

    def test_exposing_a_clean_recording(self):
        # The camera clips on the right, and the look dims that to half of white.
        support.require_elements("x264enc")
        Path("look.cube").write_text("LUT_1D_SIZE 2\n0 0 0\n0.5 0.5 0.5\n")
        frames = self.np.full((1, HEIGHT, WIDTH, 3), 102, "u1")
        frames[:, :, WIDTH // 2 :] = 255
        camera = (
            f"filesrc location=camera.raw ! rawvideoparse format=rgb width={WIDTH}"
            f" height={HEIGHT} ! cudarescale ! video/x-raw,format=I420,width={WIDTH}"
        )
        title = "Exposing a clean recording"
        screen = self.cook(title, frames, {"cudasrc": camera}, (540, 960))

        self.assertLessEqual(abs(screen[:300, :470] - 51).max(), 2)
        self.assertAlmostEqual((screen[:300, 490:] < 100).mean(), 0.5, delta=0.02)
        self.succeed("sh", "-c", "ffmpeg -i take.mkv -pix_fmt gray -f rawvideo take")
        take = self.np.fromfile("take", "u1").reshape(HEIGHT, WIDTH)
        self.np.testing.assert_allclose(take[:, 700:], 255, atol=2)
        self.np.testing.assert_allclose(take[:, :600], 102, atol=2)

    def test_detail_and_trends_on_a_thermal_camera(self):
        np = self.np
        random = np.random.default_rng(1)
        # A slope from 20 to 60 °C has stripes of a quarter of a kelvin. In the last
        # third of a minute, the pipe is at 70 °C.
        scene = np.linspace(29315, 33290, 240)[:, None] + np.arange(320) // 4 % 2 * 25
        scenes = np.stack([scene] * 16)
        scenes[11:, 112:144, 160:192] = 34315
        dark = random.normal(0, 200, scene.shape).round().astype("<f4")
        Path("dark.pfm").write_bytes(b"Pf\n320 240\n-1\n" + dark[::-1].tobytes())
        frames = np.rint(scenes + dark + random.normal(0, 3, scenes.shape)).astype(
            "<u2"
        )

        def show(changes):
            stand_ins = {"cudaminmax": "cudaminmax log-location=log", **changes}
            title = "Detail and trends on a thermal camera"
            return self.cook(title, frames, stand_ins, (720, 960))

        screen = show({})
        results = json.loads(Path("log").read_text().splitlines()[-1])
        self.assertAlmostEqual(results["min-value"], 20, delta=0.1)
        self.assertAlmostEqual(results["zones"]["pipe"]["max-value"], 70, delta=0.1)

        rows, columns = self.find_color(screen[530:, :390], 0x3DDC84, 30)
        cool, hot = columns[rows > rows.min() + 20], columns[rows < rows.min() + 3]
        self.assertAlmostEqual(
            np.ptp(hot) / (hot.max() - cool.min()), 16 / 60, delta=0.04
        )

        stretched = show({"! cudatone local-contrast=2": ""})
        second_step = (
            "! video/x-raw,format=GRAY8 ! cudatone local-contrast=2 \\\n  ! cudarescale"
        )
        plain = show({second_step: ""})
        stripes, faint = (
            abs(np.diff(p[120:170, :800], axis=1)) for p in (screen, plain)
        )
        self.assertGreater(stripes.mean(), 1.5 * faint.mean())

        # Only a palette on the measured values has a scale, whose numbers are white.
        for picture, has_scale in (screen, False), (stretched, False), (plain, True):
            numbers, _ = self.find_color(picture[200:500, 850:], 0xFFFFFF, 0)
            self.assertEqual(numbers.size > 0, has_scale)


support.main()
