# SPDX-License-Identifier: LGPL-2.1-or-later
"""The real v4l2src on mock cameras."""

import sys
from pathlib import Path

import rig
from peers import Camera
from rig import np, support

WEBCAM = [
    ("YUYV", 640, 480, 30),
    ("YUYV", 1920, 1080, 5),
    ("MJPG", 320, 240, 120),
    ("MJPG", 1920, 1080, 60),
    ("MJPG", 1920, 1080, 30),
    ("MJPG", 2560, 1440, 30),
]
JPEG = "I420"


class Cameras(rig.Case):
    def first_mode(self, camera, caps="video/x-raw"):
        player = self.start(camera.location, rest=f"{caps} ! cudaminmax ! fakesink")
        frame = player.wait_for("frame", 2)
        self.assertEqual(player.stop().complaints(), [])
        return rig.mode_of(frame)

    def capture(self, camera, caps, *settings):
        """Returns the bytes of three frames or more."""
        rest = f"{caps} ! filesink location=out"
        player = self.start(camera.location, "", rest, *settings)
        player.wait_for("frame", 4)
        player.command("eos")
        self.assertEqual(player.wait().complaints(), [])
        self.assert_rising(player.times())
        return np.fromfile("out", "u1")

    def test_modes(self):
        for index, (modes, best) in enumerate(
            (
                (WEBCAM, (JPEG, 1920, 1080, 30)),
                (
                    [("MJPG", 640, 480, 30), ("YUYV", 640, 480, 30)],
                    ("YUY2", 640, 480, 30),
                ),
                (
                    [("MJPG", 640, 480, 30), ("YUYV", 640, 480, 60)],
                    (JPEG, 640, 480, 30),
                ),
                (
                    [("YUYV", 320, 240, 30), ("YUYV", 640, 480, 25)],
                    ("YUY2", 640, 480, 25),
                ),
                (
                    [("YUYV", 320, 240, 15), ("YUYV", 640, 480, 10)],
                    ("YUY2", 320, 240, 15),
                ),
                ([("YUYV", 320, 240, 9), ("YUYV", 640, 480, 9)], ("YUY2", 640, 480, 9)),
                (
                    [("MJPG", 2560, 1440, 30), ("YUYV", 640, 480, 9)],
                    (JPEG, 2560, 1440, 30),
                ),
            )
        ):
            with self.subTest(modes):
                camera = Camera(self, modes, name=f"cam{index}")
                self.assertEqual(self.first_mode(camera), best)

    def test_caps_narrow_the_choice(self):
        camera = Camera(self, [*WEBCAM, ("Y16 ", 160, 120, 9)])
        for caps, mode in (
            ("width=640", ("YUY2", 640, 480, 30)),
            ("format=YUY2", ("YUY2", 640, 480, 30)),
            ("format=YUY2,height=1080", ("YUY2", 1920, 1080, 5)),
            ("framerate=120/1", (JPEG, 320, 240, 120)),
            ("width=2560", (JPEG, 2560, 1440, 30)),
            ("format=GRAY16_LE", ("GRAY16_LE", 160, 120, 9)),
            ("format=BGR,width=640", ("BGR", 640, 480, 30)),
            ("width=960,height=540", (JPEG, 960, 540, 30)),
        ):
            with self.subTest(caps):
                self.assertEqual(self.first_mode(camera, f"video/x-raw,{caps}"), mode)
        player = self.start(
            camera.location, rest="video/x-raw,framerate=7/1 ! fakesink"
        )
        self.assert_fails(player, r"(?s)no mode.*1920.*1080.*5/1")

    def test_raw_cameras_give_their_pixels(self):
        for code, name in ("YUYV", "YUY2"), ("GREY", "GRAY8"), ("Y16 ", "GRAY16_LE"):
            for alignment, mode in (1, "mmap"), (64, "mmap"), (1, "userptr"):
                with self.subTest(name, alignment=alignment, mode=mode):
                    device = f"{name}-{alignment}-{mode}"
                    camera = Camera(self, [(code, 200, 120, 30)], alignment, device)
                    expected = np.fromfile(f"{device}.{code}-200x120", "u1")
                    actual = self.capture(camera, "identity", f"source::io-mode={mode}")
                    self.assert_close(actual[: expected.size], expected)

    def test_a_jpeg_camera_has_full_range(self):
        camera = Camera(self, [("MJPG", 160, 120, 30)])
        Path("frames.mjpeg").symlink_to("cam.MJPG-160x120")
        expected = rig.decode("frames.mjpeg", "gray")
        actual = self.capture(camera, "cudagray ! video/x-raw,format=GRAY8")
        self.assert_close(actual[: expected.size], expected, 4, 0.5)

    def test_a_format_that_the_filters_lack(self):
        camera = Camera(self, [("RGBP", 160, 120, 30)])
        source = "-f rawvideo -pix_fmt rgb565le -s 160x120 -i cam.RGBP-160x120"
        expected = np.frombuffer(
            rig.ffmpeg(f"{source} -pix_fmt rgb24 -f rawvideo -"), "u1"
        )
        actual = self.capture(camera, "video/x-raw,format=RGB")
        self.assert_close(actual[: expected.size], expected, 1)

    def assert_demosaiced(self, rgb, device):
        sensor = np.fromfile(f"{device}.RGGB-200x120", "u1").reshape(-1, 200)
        rgb = rgb[: sensor.size * 3].reshape(-1, 200, 3)
        self.assert_close(rgb[::2, ::2, 0], sensor[::2, ::2])
        self.assert_close(rgb[1::2, 1::2, 2], sensor[1::2, 1::2])

    def test_bayer(self):
        for alignment in 1, 64:
            device = f"cam{alignment}"
            camera = Camera(self, [("RGGB", 200, 120, 30)], alignment, device)
            for mode in "mmap", "userptr":
                for caps in "identity", "video/x-bayer ! cudarescale":
                    with self.subTest(caps, alignment=alignment, mode=mode):
                        rgb = self.capture(
                            camera,
                            f"{caps} ! video/x-raw,format=RGB",
                            f"source::io-mode={mode}",
                        )
                        self.assert_demosaiced(rgb, device)

    def test_bayer_from_v4l2src_itself(self):
        camera = Camera(self, [("RGGB", 200, 120, 30)], 64)
        for mode in "mmap", "userptr":
            pipeline = (
                f"v4l2src name=src num-buffers=3 io-mode={mode} ! cudarescale"
                " ! video/x-raw,format=RGB ! filesink location=out"
            )
            player = rig.Player(self, pipeline, f"src::device={camera.location}").wait()
            self.assertEqual(player.complaints(), [])
            self.assert_demosaiced(np.fromfile("out", "u1"), "cam")

    def test_python_may_hold_more_frames_than_the_camera_has_buffers(self):
        if rig.TARGET == "fake" or not (rig.BUILD / "python/gstcudafilters").exists():
            return
        Camera(self, [("GREY", 160, 120, 100)])
        program = """if True:
            import gstcudafilters, itertools, sys
            with gstcudafilters.open("cam") as frames:
                held = [frame.numpy() for frame in itertools.islice(frames, 40)]
            sys.stdout.write("".join(f"{array.sum()} " for array in held))
        """
        env = rig.CAMERA_ENV | {"PYTHONPATH": str(rig.BUILD / "python")}
        sums = self.succeed(sys.executable, "-B", "-c", program, env=env).split()
        expected = np.fromfile("cam.GREY-160x120", "u1").reshape(3, -1).sum(axis=1)
        self.assertEqual((len(sums), set(map(int, sums))), (40, set(expected)))


support.main()
