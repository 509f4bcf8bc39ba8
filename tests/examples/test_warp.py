# SPDX-License-Identifier: LGPL-2.1-or-later
"""Compares cudawarp with OpenCV, and runs its recipes."""

import os
import sys
import unittest
from pathlib import Path

import support

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))
try:
    import cv2
    import numpy as np
    import shake
except ImportError as error:
    support.skip(error)

SIZE = WIDTH, HEIGHT = 640, 480
MATRIX = np.array([[430.5, 0, 331.2], [0, 428.25, 229.6], [0, 0, 1]])
# In a frame of ramps, a sample's value says where it came from.
RAMP_STEP = 96


def opencv_data(name):
    default = "/usr/share/doc/opencv-doc/examples/data"
    path = Path(os.environ.get("GST_CUDAFILTERS_OPENCV_DATA", default), name)
    if not path.exists():
        raise unittest.SkipTest(f"no {path}")
    return path


def camera(frames):
    height, width = frames.shape[1:]
    frames.tofile("in.raw")
    layout = "gray8" if frames.itemsize == 1 else "gray16-le"
    return (
        f"filesrc location=in.raw ! rawvideoparse format={layout} width={width}"
        f" height={height} framerate=25/1"
    )


def save_calibration(lens, **more):
    storage = cv2.FileStorage("camera.yml", cv2.FILE_STORAGE_WRITE)
    fields = {"image_width": WIDTH, "image_height": HEIGHT, "camera_matrix": MATRIX}
    for name, value in (fields | {"distortion_coefficients": lens} | more).items():
        storage.write(name, value)
    storage.release()
    return "calibration-location=camera.yml"


def turn(pan, tilt):
    """Returns the rotation from the real camera's axes to the virtual one's."""
    about_y, about_x = (
        cv2.Rodrigues(np.radians(angles))[0] for angles in ([0, pan, 0], [tilt, 0, 0])
    )
    return (about_y @ about_x).T


def fisheye_maps(matrix, lens, rotation, new_matrix):
    return cv2.fisheye.initUndistortRectifyMap(
        matrix, lens, rotation, new_matrix, SIZE, cv2.CV_32FC1
    )


def ramps():
    return np.uint16(RAMP_STEP * (np.indices(SIZE).transpose(0, 2, 1) + 1))


def find_bend(picture):
    """Returns how far a chessboard's corners lie from straight rows, in pixels."""
    _, corners = cv2.findChessboardCorners(picture, (9, 6))
    stop = cv2.TERM_CRITERIA_COUNT, 30, 0
    rows = cv2.cornerSubPix(picture, corners, (5, 5), (-1, -1), stop).reshape(6, 9, 2)
    spreads = np.linalg.svd(rows - rows.mean(1, keepdims=True), compute_uv=False)
    return np.sqrt(np.mean(spreads[:, 1] ** 2) / 9)


class Warp(support.Case):
    def setUp(self):
        super().setUp()
        support.require_elements("rawvideoparse")

    def warp(self, frames, settings):
        self.launch(f"{camera(frames)} ! cudawarp {settings} ! filesink location=out")
        return np.fromfile("out", frames.dtype).reshape(frames.shape)

    def assert_positions(self, output, maps):
        """Checks where the ramps were read, as far as OpenCV's maps lie inside."""
        x, y = maps
        inside = (x > 1) & (x < WIDTH - 2) & (y > 1) & (y < HEIGHT - 2)
        self.assertGreater(inside.mean(), 0.4)
        self.assertLess(abs(output / RAMP_STEP - 1 - maps)[:, inside].max(), 1 / 32)

    def test_plumb_bob_and_rational_lenses(self):
        plumb_bob = [-0.28, 0.07, 0.002, -0.001, 0.01]
        for lens in plumb_bob, [*plumb_bob, 0.1, -0.02, 0.03], [0.1, 0, 0, 0]:
            for pan, tilt in (0, 0), (14, -6):
                with self.subTest(lens=lens, pan=pan):
                    file = save_calibration(np.array(lens, float))
                    maps = cv2.initUndistortRectifyMap(
                        MATRIX,
                        np.array(lens),
                        turn(pan, tilt),
                        MATRIX,
                        SIZE,
                        cv2.CV_32FC1,
                    )
                    output = self.warp(ramps(), f"{file} pan={pan} tilt={tilt}")
                    self.assert_positions(output, maps)

    def test_a_calibrated_fisheye(self):
        lens = np.array([-0.04, 0.01, -0.003, 0.0005])
        file = save_calibration(lens, fisheye_model=1)
        self.assert_positions(
            self.warp(ramps(), f"{file} pan=-20 tilt=10"),
            fisheye_maps(MATRIX, lens, turn(-20, 10), MATRIX),
        )

    def test_corners(self):
        corners = np.float32([[120, 80], [520, 60], [620, 460], [20, 430]])
        outer = np.float32([[0, 0], [WIDTH, 0], SIZE, [0, HEIGHT]])
        back = cv2.getPerspectiveTransform(outer - 0.5, corners - 0.5)
        maps = cv2.perspectiveTransform(np.indices(SIZE, float).T, back)
        text = ",".join(map(str, corners.ravel()))
        self.assert_positions(
            self.warp(ramps(), f"corners=<{text}>"), maps.transpose(2, 0, 1)
        )

    def test_samples_and_borders_are_those_of_undistort(self):
        """Nearly every position rounds as OpenCV's does, which leaves the sampling."""
        if not cv2.__version__.startswith("4.6"):
            self.skipTest("later versions of OpenCV do not round to 1/32 pixel")
        lens = np.array([0.2, -0.05, 0.002, -0.001, 0.03])
        noise = np.random.default_rng(1).integers(0, 256, (1, HEIGHT, WIDTH), np.uint8)
        ours = self.warp(noise, save_calibration(lens))[0]
        difference = cv2.absdiff(ours, cv2.undistort(noise[0], MATRIX, lens))
        self.assertEqual(ours[0, 0], 0)
        self.assertLess(np.mean(difference > 0), 0.005)
        self.assertLessEqual(difference.max(), 16)

    def test_chessboards_get_straight_rows(self):
        names = (opencv_data(f"left{number:02}.jpg") for number in (3, 5, 6, 12))
        boards = np.array([cv2.imread(str(n), cv2.IMREAD_GRAYSCALE) for n in names])
        file = opencv_data("left_intrinsics.yml")
        straight = self.warp(boards, f"calibration-location={file}")
        for before, after in zip(boards, straight, strict=True):
            self.assertGreater(find_bend(before), 0.5)
            self.assertLess(find_bend(after), 0.15)

    def cook(self, title, frames, size):
        screen = "filesink location=out"
        commands = support.read_recipe(title).replace("autovideosink", screen)
        self.succeed("bash", "-ec", commands.replace("cudasrc", camera(frames)))
        return np.fromfile("out", frames.dtype).reshape(-1, size[1], size[0])

    def test_a_virtual_camera_in_a_fisheye(self):
        output = self.cook("A virtual camera in a fisheye", ramps(), (1280, 720))
        focus = HEIGHT / np.pi
        matrix = np.array([[focus, 0, 319.5], [0, focus, 239.5], [0, 0, 1]])
        # This is the middle of the output, which is twice as wide as the input.
        zoomed = matrix * [[6, 1, 1], [1, 6, 1], [1, 1, 1]]
        maps = fisheye_maps(matrix, np.zeros(4), turn(40, -10), zoomed)
        self.assert_positions(output[:, 120:600, 320:960], maps)

    def test_a_controller_sweeps_the_virtual_camera(self):
        gst = support.require_gst()
        support.require_module("gi").require_version("GstController", "1.0")
        pipeline = gst.parse_launch(
            f"{camera(ramps()[[0] * 4])} ! cudawarp name=warp fisheye-fov=180"
            " ! filesink location=out".replace("framerate=25/1", "framerate=2/5")
        )
        self.addCleanup(pipeline.set_state, gst.State.NULL)
        names = {
            "warp": pipeline.get_by_name("warp"),
            "GstController": support.require_module("gi.repository.GstController"),
        }
        exec(support.read_recipe("A virtual camera in a fisheye", "python"), names)  # noqa: S102
        pipeline.set_state(gst.State.PLAYING)
        pipeline.get_bus().timed_pop_filtered(
            support.TIMEOUT * 10**9, gst.MessageType.EOS
        )

        frames = np.fromfile("out", np.uint16).reshape(4, HEIGHT, WIDTH)
        columns = frames[:, 240, 319:321].mean(1) / RAMP_STEP - 0.5
        pans = (columns - WIDTH / 2) * 180 / HEIGHT
        np.testing.assert_allclose(pans, [0, 60, 0, -60], atol=0.05)

    def test_a_steady_picture(self):
        photograph = cv2.imread(str(opencv_data("aero1.jpg")), cv2.IMREAD_GRAYSCALE)
        frames = shake.film(photograph, 150)
        steady = self.cook("A steady picture", frames, (320, 240))
        before, _ = shake.measure(frames, shake.PATCHES, 5)
        after, speed = shake.measure(steady, shake.PATCHES, 5)
        self.assertLess(after, before / 10)
        self.assertAlmostEqual(speed, 1.1 * shake.PAN, delta=2)

    def test_a_tenth_of_a_real_cameras_shake_is_left(self):
        frames = shake.read(support.truth("motion/cdnet-traffic/frames.mkv"))[:400]
        guard_rail = [(20, 130, 80, 85)]
        before, _ = shake.measure(frames, guard_rail, len(frames))
        for filters in shake.SMOOTH, shake.LOCK:
            steady = shake.stabilize(frames, filters)
            self.assertLess(
                shake.measure(steady, guard_rail, len(frames))[0], before / 10
            )


support.main()
