# SPDX-License-Identifier: LGPL-2.1-or-later
"""The README's first job runs unchanged on a file, an RTSP camera and a webcam."""

import re
from pathlib import Path

import peers
import rig
from rig import np, support

README = Path(__file__).parents[2] / "README.md"
WIDTH, HEIGHT = 1920, 1080
BAR = f"-f lavfi -i color=gray:{WIDTH}x{HEIGHT}:30,drawbox=w=iw/6:color=white:t=fill"


class Jobs(rig.Case):
    def assert_draws_edges(self, location):
        filters = re.search(
            r"launch-1.0 cudasrc ! (.*) ! autovideosink", README.read_text()
        )
        rest = (
            f"{filters[1]} ! video/x-raw,format=RGB ! multifilesink location=last.rgb"
        )
        player = self.start(location, rest=rest)
        frame = player.wait_for("frame", 10)
        self.assertEqual(player.stop().complaints(), [])
        self.assertEqual(rig.mode_of(frame)[1:], (WIDTH, HEIGHT, 30))

        picture = np.fromfile("last.rgb", "u1").reshape(HEIGHT, WIDTH, 3)
        edge = picture[500:, WIDTH // 6 - 3 : WIDTH // 6 + 3]
        rows = [any(map(support.is_green, row)) for row in edge]
        self.assertGreater(np.mean(rows), 0.5)
        self.assertFalse(any(map(support.is_green, picture[700, 100:250])))
        return {line["from"] for line in player.all("added")}

    def assert_decodes_on_the_gpu(self, location):
        elements = self.assert_draws_edges(location)
        if rig.TARGET == "cuda" and support.has_element("nvh264dec"):
            self.assertIn("nvh264dec", elements)

    def test_file_and_rtsp(self):
        support.require_elements("h264parse")
        rig.ffmpeg(f"{BAR} -frames 60 {rig.LIVE_H264} -preset veryfast a.mp4")
        self.assert_decodes_on_the_gpu("a.mp4")
        pipeline = "filesrc location=a.mp4 ! qtdemux ! h264parse ! rtph264pay name=pay0"
        self.assert_decodes_on_the_gpu(
            peers.RtspServer(self, pipeline=pipeline).location
        )

    def test_webcam(self):
        modes = [
            ("YUYV", 640, 480, 30),
            ("YUYV", WIDTH, HEIGHT, 5),
            ("MJPG", WIDTH, HEIGHT, 30),
        ]
        camera = peers.Camera(self, modes)
        rig.ffmpeg(
            f"{BAR} -frames 1 -pix_fmt yuvj422p -f mjpeg cam.MJPG-{WIDTH}x{HEIGHT}"
        )
        self.assert_draws_edges(camera.location)


support.main()
