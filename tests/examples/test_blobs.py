# SPDX-License-Identifier: LGPL-2.1-or-later
"""Compares cudablobs with OpenCV and scikit-image, and runs its recipes."""

import json
import math
from pathlib import Path

import support

try:
    import cv2
    import numpy as np
    from skimage import data, measure
except ImportError as error:
    support.skip(error)

WIDTH, HEIGHT = 640, 480
LAYOUTS = {(2, 1): "gray8", (2, 2): "gray16-le", (3, 1): "rgb"}


def camera(*frames):
    """Returns a source of these frames, whose width is a multiple of four."""
    height, width = frames[0].shape[:2]
    np.stack(frames).tofile("in.raw")
    return (
        f"filesrc location=in.raw ! rawvideoparse width={width} height={height}"
        f" format={LAYOUTS[frames[0].ndim, frames[0].itemsize]} framerate=25/1"
    )


def read_log(name, kind):
    lines = map(json.loads, Path(name).read_text().splitlines())
    return [line for line in lines if line["type"] == kind]


def photograph_bars(bars, seed=0):
    """Bars of 30 pixels' breadth on a noisy belt, whose light falls to a third.

    Each has a centre's x and y, an angle in degrees, a length and a number of holes.
    """
    y, x = np.ogrid[:HEIGHT, :WIDTH]
    cover = np.zeros((HEIGHT, WIDTH))
    for centre_x, centre_y, angle, length, holes in bars:
        near = np.s_[:, max(int(centre_x) - 50, 0) : max(int(centre_x) + 50, 0)]
        dx, dy = x[near] - centre_x, y - centre_y
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        depth = np.minimum(
            length / 2 - abs(dx * cos + dy * sin), 15 - abs(dy * cos - dx * sin)
        )
        if holes:
            depth = np.minimum(depth, np.hypot(dx, dy) - 6)
        cover[near] += np.clip(depth + 0.5, 0, 1)
    light = np.linspace(1, 1 / 3, WIDTH)
    noise = np.random.default_rng(seed).normal(0, 1.5, cover.shape)
    return np.rint((60 + 140 * cover) * light + noise).astype(np.uint8)


def film_at_a_slant(frames):
    """Returns what the recipe's camera sees of the belt, and writes its calibration."""
    matrix = np.array([[700, 0, 405], [0, 700, 296], [0, 0, 1.0]])
    lens = np.array([-0.25, 0.05, 0.001, -0.002, 0])
    storage = cv2.FileStorage("camera.yml", cv2.FILE_STORAGE_WRITE)
    storage.write("camera_matrix", matrix)
    storage.write("distortion_coefficients", lens)
    storage.release()

    pixels = np.indices((800, 600), float).T.reshape(-1, 1, 2)
    marks = np.float32([[160, 120], [640, 120], [760, 540], [40, 540]]) - 0.5
    belt = np.float32([[0, 0], [WIDTH, 0], [WIDTH, HEIGHT], [0, HEIGHT]]) - 0.5
    places = cv2.perspectiveTransform(
        cv2.undistortPoints(pixels, matrix, lens, P=matrix),
        cv2.getPerspectiveTransform(marks, belt),
    )
    places = np.float32(places.reshape(600, 800, 2))
    return [
        cv2.remap(frame, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        for frame in frames
    ]


class Blobs(support.Case):
    def setUp(self):
        super().setUp()
        support.require_elements("rawvideoparse")

    def mask(self, frame, settings):
        gray = "GRAY16_LE" if frame.itemsize == 2 else "GRAY8"
        self.launch(
            f"{camera(frame)} ! cudablobs output=mask {settings}"
            f" ! video/x-raw,format={gray} ! filesink location=out.raw"
        )
        return np.fromfile("out.raw", frame.dtype).reshape(frame.shape[:2])

    def blobs(self, frame, settings, before="identity"):
        Path("log").unlink(missing_ok=True)
        self.launch(
            f"{camera(frame)} ! {before} ! cudablobs {settings} log-location=log"
            " ! fakesink"
        )
        return read_log("log", "cudablobs")[0]["blobs"]

    def cook(self, title, source):
        """Runs a recipe as the manual prints it, and keeps its last picture."""
        commands = support.read_recipe(title)
        screen = "identity ! video/x-raw,format=RGB ! multifilesink location=screen.rgb"
        commands = commands.replace("cudasrc", source)
        self.succeed("bash", "-ec", commands.replace("autovideosink", screen))

    def test_otsu_equals_opencv(self):
        coins = data.coins()
        fine = np.random.default_rng(0).integers(0, 40, coins.shape, np.uint16)
        deep = 20000 + 40 * coins.astype(np.uint16) + fine
        for frame in coins, data.camera(), deep, np.full((4, 4), 9, np.uint8):
            white = np.iinfo(frame.dtype).max
            for invert, kind in (0, cv2.THRESH_BINARY), (1, cv2.THRESH_BINARY_INV):
                _, expected = cv2.threshold(frame, 0, white, kind | cv2.THRESH_OTSU)
                actual = self.mask(frame, f"method=otsu invert={invert}")
                np.testing.assert_array_equal(actual, expected)

    def test_local_equals_opencv(self):
        """OpenCV's mean is approximate, so it may round a near tie the other way."""
        frame = data.coins()
        for radius, contrast in (1, 3), (15, 0), (0, 10), (200, -5), (1023, 10):
            side = 2 * (radius or min(frame.shape) // 8) + 1
            mean = cv2.blur(frame * 1.0, (side, side), borderType=cv2.BORDER_REPLICATE)
            is_clear = abs(mean % 1 - 0.5) > 1e-4
            for invert, kind, constant in (
                (False, cv2.THRESH_BINARY, -contrast),
                (True, cv2.THRESH_BINARY_INV, contrast),
            ):
                expected = cv2.adaptiveThreshold(
                    frame, 255, cv2.ADAPTIVE_THRESH_MEAN_C, kind, side, constant
                )
                actual = self.mask(
                    frame,
                    f"method=local radius={radius} contrast={contrast} invert={invert}",
                )
                np.testing.assert_array_equal(actual[is_clear], expected[is_clear])

    def test_color_equals_opencv(self):
        """The slack makes up for OpenCV's rounding of colours that lie on a limit."""
        frame = np.random.default_rng(0).integers(0, 256, (512, 512, 3), np.uint8)
        frame[:16] = frame[:16, :, :1]
        hsv = cv2.cvtColor(frame.astype(np.float32), cv2.COLOR_RGB2HSV) / (1, 1, 255)
        slack = np.array([1e-3, 1e-6, 1e-6])

        def in_range(*ranges):
            low, high = np.transpose(ranges)
            return cv2.inRange(hsv, low - slack, high + slack)

        usual = (0.3, 1), (0.1, 1)
        for settings, expected in (
            ("", in_range((0, 360), *usual)),
            ("hue=<90,150> invert=true", ~in_range((90, 150), *usual)),
            ("hue=<350,20>", in_range((350, 360), *usual) | in_range((0, 20), *usual)),
            (
                "hue=<0,200> saturation=<0,0.5> value=<0.2,0.8>",
                in_range((0, 200), (0, 0.5), (0.2, 0.8)),
            ),
        ):
            actual = self.mask(frame, f"method=color {settings}")
            np.testing.assert_array_equal(actual, expected)

    def test_shapes_equal_scikit_image(self):
        frame = data.astronaut()
        is_set = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) >= 128
        for neighbours, hops in (8, 2), (4, 1):
            labels = measure.label(is_set, connectivity=hops)
            regions = [r for r in measure.regionprops(labels, frame) if r.area >= 20]
            regions.sort(key=lambda region: -region.area)
            settings = f"shape=true min-area=20 connectivity={neighbours}"
            blobs = self.blobs(frame, settings)
            self.assertGreater(sum(blob["holes"] for blob in blobs), 100)
            for blob, region in zip(blobs, regions, strict=True):
                self.assert_shape(blob, region, hops, is_set.shape)

    def assert_shape(self, blob, region, hops, size):
        """scikit-image 0.19's own `orientation` has the wrong sign at exactly 45°."""
        moments = region.moments_central
        angle = math.atan2(2 * moments[1, 1], moments[0, 2] - moments[2, 0]) / 2
        rows, columns = region.coords.T
        along = columns * math.cos(angle) + rows * math.sin(angle)
        across = rows * math.cos(angle) - columns * math.sin(angle)
        top, left, bottom, right = region.bbox

        self.assertAlmostEqual(math.sin(math.radians(blob["angle"]) - angle), 0)
        self.assertLessEqual(abs(blob["angle"]), 90)
        self.assertAlmostEqual(blob["length"], np.ptp(along) + 1, delta=1e-3)
        self.assertAlmostEqual(blob["breadth"], np.ptp(across) + 1, delta=1e-3)
        self.assertEqual(blob["holes"], 1 - measure.euler_number(region.image, hops))
        self.assertEqual(
            blob["touches-edge"], 0 in (top, left, size[0] - bottom, size[1] - right)
        )
        color = [blob[name] for name in ("red", "green", "blue")]
        np.testing.assert_allclose(color, region.intensity_mean)

    def test_bars_under_uneven_light(self):
        for first_angle in range(-90, -75, 3):
            bars = [
                (80.3 + i % 4 * 160, 80.6 + i // 4 * 160, first_angle + 15 * i, 80, 0)
                for i in range(12)
            ]
            bars[7] = (*bars[7][:4], 1)
            blobs = self.blobs(photograph_bars(bars), "method=local shape=true")
            blobs.sort(key=lambda b: (b["center-y"] // 160, b["center-x"]))
            for blob, (x, y, angle, _, holes) in zip(blobs, bars, strict=True):
                centre = blob["center-x"], blob["center-y"]
                self.assertLess(math.dist(centre, (x, y)), 1)
                self.assertLess(abs((blob["angle"] - angle + 90) % 180 - 90), 1)
                self.assertAlmostEqual(blob["length"], 80, delta=2)
                self.assertAlmostEqual(blob["breadth"], 30, delta=2)
                self.assertEqual(blob["holes"], holes)

    def test_a_photograph_of_24_coins(self):
        blobs = self.blobs(
            data.coins(), "method=local min-area=500", "cudabox method=median radius=2"
        )
        self.assertEqual(len(blobs), 24)
        for blob in blobs:
            self.assertAlmostEqual(blob["width"] / blob["height"], 1, delta=0.2)

    def test_counting_parts(self):
        caps = (60, 120, 14), (230, 70, 12), (280, 200, 10)
        frame = np.full((240, 320, 3), (150, 145, 135), np.uint8)
        frame[140:, :] = 225, 220, 205
        cv2.circle(frame, (150, 150), 30, (130, 150, 165), -1)
        cv2.circle(frame, (150, 40), 30, (170, 30, 30), -1)
        for x, y, radius in (*caps, (20, 20, 3)):
            cv2.circle(frame, (x, y), radius, (15, 25, 150), -1)

        to_yuv = "cudarescale ! video/x-raw,format=NV12"
        self.cook("Counting parts", f"{camera(frame, frame // 2)} ! {to_yuv}")
        results = read_log("parts.jsonl", "cudablobs")
        self.assertEqual([result["count"] for result in results], [3, 3])
        for blob, cap in zip(results[1]["blobs"], caps, strict=True):
            self.assertLess(math.dist((blob["center-x"], blob["center-y"]), cap[:2]), 1)

    def test_inspecting_parts(self):
        """Of six parts, the second is 32 mm long and the fifth has no hole."""
        parts = [
            (
                -50 - 110 * i,
                100 + i % 3 * 140,
                37 * i - 80,
                64 if i == 1 else 80,
                i != 4,
            )
            for i in range(6)
        ]
        step, n_frames = 16, 84
        frames = [
            photograph_bars([(x + step * n, *rest) for x, *rest in parts], n)
            for n in range(n_frames)
        ]
        self.cook("Inspecting parts", camera(*film_at_a_slant(frames)))

        last = read_log("parts.jsonl", "cudatrack")[-1]
        self.assertEqual(last["lines"], {"belt": {"in": 6, "out": 0}})
        self.assertEqual(
            [event.get("alarms") for event in read_log("parts.jsonl", "cudaevent")],
            [None, ["short"], None, None, ["no-hole"], None],
        )
        alarms = read_log("parts.jsonl", "cudaalarm")
        self.assertEqual(
            [(alarm["name"], alarm.get("reason")) for alarm in alarms],
            [("short", None), ("no-hole", None)]
            + [("short", "condition"), ("no-hole", "condition")],
        )
        self.assertAlmostEqual(alarms[0]["value"], 32, delta=1.5)
        for alarm, part in (alarms[0], parts[1]), (alarms[1], parts[4]):
            x = part[0] + step * 25 * alarm["running-time"] / 1e9
            self.assertTrue(15 < x < 45 + step, "not raised as the part came into view")

        whole = [
            blob
            for result in read_log("parts.jsonl", "cudablobs")
            for blob in result["blobs"]
            if not blob["touches-edge"]
        ]
        self.assertGreater(len(whole), 6 * 30)
        for blob in whole:
            self.assertLess(min(abs(blob["length-value"] - mm) for mm in (32, 40)), 1.5)
            self.assertAlmostEqual(blob["breadth-value"], 15, delta=1.5)


support.main()
