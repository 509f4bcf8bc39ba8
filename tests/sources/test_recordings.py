# SPDX-License-Identifier: LGPL-2.1-or-later
"""A camera's faults spoil no recording."""

from pathlib import Path

import peers
import rig
from rig import support

MP4 = "jpegenc ! qtmux ! filesink name=file location=out.mov"
MKV = "jpegenc ! matroskamux ! filesink name=file location=out.mkv"


class Recordings(rig.Case):
    def setUp(self):
        super().setUp()
        support.require_elements("jpegenc", "qtmux", "matroskamux")

    def test_the_file_is_finished_before_the_error(self):
        camera = peers.Camera(self)
        player = self.start(camera.location, "", f"queue ! {MP4}")
        player.wait_for("frame", 10)
        camera.kill()
        self.assert_fails(player, "unplugged")
        self.assertGreater(len(rig.frame_times("out.mov")), 3)

    def test_a_camera_that_comes_back_changed_keeps_its_caps(self):
        camera = peers.Camera(self, [("YUYV", 640, 480, 30)])
        player = self.start(camera.location, "reconnect=true", MKV)
        player.wait_for("frame", 5)
        camera.kill()
        player.wait_for("warning")
        peers.Camera(self, [("MJPG", 320, 180, 30)])
        player.wait_for("alarm")
        player.wait_for("frame", 20)
        player.command("eos")
        self.assertEqual(player.wait().all("error"), [])
        count = len(rig.frame_times("out.mkv"))
        self.assertGreater(count, 8)
        samples = rig.decode("out.mkv", "gray", "-autoscale 0")
        self.assertEqual(samples.size, count * 640 * 480)
        self.assertGreater(samples[-640:].mean(), 40, "there is a border")

    def test_a_camera_that_comes_back_at_another_rate(self):
        support.require_elements("vp8enc", "webmmux")
        camera = peers.Camera(self, [("YUYV", 160, 120, 10)])
        rest = "cudaminmax ! vp8enc deadline=1 ! webmmux ! filesink location=out.webm"
        player = self.start(camera.location, "reconnect=true", rest)
        player.wait_for("element", 5)
        camera.kill()
        player.wait_for("warning")
        peers.Camera(self, [("YUYV", 160, 120, 25)])
        player.wait_for("alarm")
        player.wait_for("element", 20)
        player.command("eos")
        self.assertEqual(player.wait().all("error"), [])
        times = rig.frame_times("out.webm")
        self.assertEqual(len(times), len(player.all("element")))
        self.assertAlmostEqual(rig.np.median(rig.np.diff(times[-15:])), 0.04, 2)

    def test_a_recorder_that_holds_frames_back_delays_no_reconnection(self):
        support.require_elements("splitmuxsink", "x264enc", "h264parse")
        camera = peers.Camera(self)
        recorder = "x264enc tune=zerolatency ! h264parse ! splitmuxsink location=%d.mp4"
        player = self.start(camera.location, "reconnect=true", recorder)
        player.wait_for("frame", 10)
        camera.kill()
        player.wait_for("warning")
        camera.start()
        player.wait_for("alarm")
        player.wait_for("frame", 10)
        player.command("eos")
        self.assertEqual(player.wait().all("error"), [])
        self.assertGreater(len(rig.frame_times("0.mp4")), 15)

    def test_a_rotated_clip_is_recorded_upright(self):
        rig.ffmpeg(f"{rig.pattern()} -frames 3 -c:v mjpeg -pix_fmt yuvj420p flat.mov")
        rig.ffmpeg("-i flat.mov -c copy -metadata:s:v rotate=90 phone.mov")
        player = self.start("phone.mov", "", MKV).wait()
        self.assertEqual(player.complaints(), [])
        header = rig.ffmpeg("-i out.mkv -frames 1 -pix_fmt gray -f yuv4mpegpipe -")
        self.assertIn(f"W{rig.HEIGHT} H{rig.WIDTH}".encode(), header[:40])

    def test_a_camera_that_is_dead_at_the_start_holds_up_no_other(self):
        server = peers.MjpegServer(self)
        dead = "jpegenc ! matroskamux ! filesink location=dead.mkv"
        player = rig.Player(
            self,
            f"cudasrc reconnect=true location=cam ! {dead}"
            f" cudasrc reconnect=true location={server.location} ! {MKV}",
        )
        player.wait_for("frame", 20, "file")
        player.command("eos")
        self.assertEqual(player.wait().all("error"), [])
        self.assertGreater(len(rig.frame_times("out.mkv")), 5)

    def test_a_wall_records_without_one_of_its_cameras(self):
        support.require_elements("compositor")
        server = peers.MjpegServer(self)
        # The compositor may start before any camera, and a muxer needs fixed caps.
        wall = (
            "video/x-raw,format=I420,width=320,height=240,framerate=25/1,"
            "pixel-aspect-ratio=1/1,colorimetry=bt601,chroma-site=jpeg"
        )
        player = rig.Player(
            self,
            "cudasrc reconnect=true location=cam ! queue ! mix."
            f" cudasrc reconnect=true location={server.location} ! queue"
            f" ! compositor name=mix ! {wall} ! {MKV}",
        )
        player.wait_for("frame", 80, "file")
        self.assertEqual(player.stop().all("error"), [])

    def test_analysers_that_share_a_log_write_a_loss_once(self):
        analysers = "cudaminmax log-location=log ! cudablobs log-location=log"
        player = self.start("cam", "reconnect=true", f"{analysers} ! fakesink")
        player.wait_for("warning")
        player.stop()
        lines = Path("log").read_text().splitlines()
        self.assertEqual(['"reason":"end"' in line for line in lines], [False, True])


support.main()
