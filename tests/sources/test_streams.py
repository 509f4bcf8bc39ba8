# SPDX-License-Identifier: LGPL-2.1-or-later
"""Network streams that work, and the passwords of those that do not."""

import base64
import os
from pathlib import Path

import peers
import rig
from rig import decode, ffmpeg, np, pattern, support

SECRET = "Sesame77"


class Streams(rig.Case):
    def test_rtsp_gives_the_cameras_pixels(self):
        for protocol in "tcp", "udp":
            server = peers.RtspServer(self, protocol)
            rest = "video/x-raw,format=I420 ! filesink location=out"
            player = self.start(server.location, rest=rest)
            player.wait_for("frame", 10)
            player.command("eos")
            self.assertEqual(player.wait().complaints(), [])
            self.assert_rising(player.times())

            clip = [frame.tobytes() for frame in decode("live.h264").reshape(50, -1)]
            frames = np.fromfile("out", "u1").reshape(-1, len(clip[0]))
            numbers = [clip.index(frame.tobytes()) for frame in frames]
            self.assertEqual(set(np.diff(numbers) % 50), {1})

    def test_an_rtsp_recording_ends_normally(self):
        support.require_elements("rtpmp4gpay")
        ffmpeg(f"-t 1 {pattern()} -f lavfi -i sine=d=4 {rig.LIVE_H264} clip.mp4")
        pipeline = (
            "filesrc location=clip.mp4 ! qtdemux name=demux"
            " demux.video_0 ! queue ! h264parse ! rtph264pay name=pay0"
            " demux.audio_0 ! queue ! rtpmp4gpay name=pay1 pt=97"
        )
        server = peers.RtspServer(self, pipeline=pipeline)
        for properties in "", "reconnect=true":
            player = self.play(server.location, properties)
            self.assertEqual((len(player.times()), player.alarms()), (25, []))
        self.assert_fails(self.start(server.location, "track=1"), "no video track 1")

    def test_an_rtsp_recording_that_breaks_off(self):
        ffmpeg(f"{pattern()} -t 20 {rig.LIVE_H264} clip.mp4")
        pipeline = (
            "filesrc location=clip.mp4 ! qtdemux ! h264parse ! rtph264pay name=pay0"
        )
        server = peers.RtspServer(self, pipeline=pipeline)
        player = self.start(server.location)
        player.wait_for("frame")
        server.kill()
        self.assert_fails(player, "ends early, after .* of its 20.0 seconds")

    def test_mjpeg_gives_its_first_frame_at_once(self):
        # The camera sends so little that no buffer fills up, and then waits.
        server = peers.MjpegServer(self, (640, 480), rate=0.1)
        rest = "cudagray ! video/x-raw,format=GRAY8 ! filesink location=out"
        player = self.start(server.location, "timeout=5", rest)
        player.wait_for("frame")
        player.command("eos")
        self.assertEqual((player.wait().complaints(), len(player.times())), ([], 1))
        self.assert_close(np.fromfile("out", "u1"), decode("live.jpg", "gray"), 2)

    def test_mjpeg_frames_have_their_time_of_arrival(self):
        server = peers.MjpegServer(self, rate=10)
        player = self.start(server.location, rest="fakesink sync=true")
        player.wait_for("frame", 20)
        self.assert_rising(player.stop().times())
        self.assertAlmostEqual(np.median(np.diff(player.times())), 0.1, delta=0.03)

    def test_a_file_on_a_server(self):
        support.require_elements("h264parse", "tsdemux")
        server = peers.HttpServer(self, peers.send_file)
        root = server.location.removesuffix("video")
        ffmpeg(f"{pattern()} -t 2 {rig.LIVE_H264} a.mp4")
        for options in "a.mkv", "a.ts", "-movflags faststart fast.mp4":
            ffmpeg(f"-i a.mp4 -c copy {options}")
        for name in "a.mp4", "fast.mp4", "a.mkv", "a.ts":
            for properties in "", "reconnect=true":
                with self.subTest(name, properties=properties):
                    actual = self.read(root + name, properties=properties)
                    self.assert_close(actual, decode(name))
        for name in "fast.mp4", "a.mkv":
            os.truncate(name, Path(name).stat().st_size // 2)
            player = self.assert_fails(self.start(root + name), "truncated")
            self.assertGreater(len(player.times()), 15)

    def test_a_download_that_breaks_off(self):
        support.require_elements("h264parse")
        ffmpeg(f"{pattern()} -t 2 {rig.LIVE_H264} a.mkv")
        data = Path("a.mkv").read_bytes()

        def send_half(request):
            peers.send_head(request, 200, {"Content-Length": len(data)})
            request.wfile.write(data[: len(data) // 2])

        server = peers.HttpServer(self, send_half)
        player = self.assert_fails(self.start(server.location), server.location)
        self.assertGreater(len(player.times()), 15)

    def test_hls(self):
        support.require_elements("hlsdemux")
        server = peers.HttpServer(self, peers.send_file)
        ffmpeg(
            f"{pattern()} -t 3 {rig.LIVE_H264} -hls_time 1 -hls_playlist_type vod a.m3u8"
        )
        actual = self.read(server.location.replace("video", "a.m3u8"))
        self.assert_close(actual, decode("a.m3u8"))


class Passwords(rig.Case):
    def assert_hidden(self, location, cause, properties=""):
        rest = "cudaminmax log-location=log ! fakesink"
        env = {"GST_DEBUG": "cudafilters:9"}
        player = self.start(location, properties, rest, env=env)
        player.wait_for("warning" if properties else "error")
        player.stop()
        self.assertRegex(player.complaints()[0], cause)
        log = Path("log").read_text() if Path("log").exists() else ""
        self.assertNotIn(SECRET, f"{player.lines} {player.printed()} {log}")

    def test_a_refusal_shows_no_secret(self):
        def refuse(request):
            if "moved" in request.path:
                peers.send_head(request, 302, {"Location": f"/new?token={SECRET}"})
            else:
                peers.send_head(request, 401, {"WWW-Authenticate": 'Basic realm="a"'})

        host = f"127.0.0.1:{peers.HttpServer(self, refuse).port}"
        for location in (
            f"http://viewer:{SECRET}@{host}/",
            f" http://viewer:{SECRET}@{host}/\n",
            f"http://viewer:p@{SECRET}#@{host}/",
            f"http://{host}/?password={SECRET}",
            f"http://{host}/?user=a@b&password=x {SECRET}",
            f"http://{host}/moved",
        ):
            for properties in "", "reconnect=true":
                with self.subTest(location, properties=properties):
                    self.assert_hidden(location, "(?i)unauthorized", properties)

    def test_a_mistyped_url_shows_no_secret(self):
        self.assert_hidden(f"rtsp:/viewer:{SECRET}@127.0.0.1/", "No such file")
        self.assert_hidden(f"127.0.0.1/video?password={SECRET}", "No such file")
        self.assert_hidden(f"rstp://viewer:{SECRET}@127.0.0.1/", "No URI handler")

    def test_the_password_reaches_the_server(self):
        password = f"p@{SECRET}#"
        rtsp = peers.RtspServer(self, credentials=("viewer", password))
        camera = peers.MjpegServer(self)
        token = base64.b64encode(f"viewer:{password}".encode()).decode()

        def guard(request):
            if request.headers.get("Authorization") == f"Basic {token}":
                camera.respond(request)
            else:
                peers.send_head(request, 401, {"WWW-Authenticate": 'Basic realm="a"'})

        for server in rtsp, peers.HttpServer(self, guard):
            player = self.start(server.location.replace("//", f"//viewer:{password}@"))
            player.wait_for("frame")
            self.assertNotIn(SECRET, str(player.stop().lines))
            wrong = server.location.replace("//", f"//viewer:{SECRET}@")
            self.assert_hidden(wrong, r"(?i)(?=.*//\*\*\*@127.0.0.1).*unauthorized")


support.main()
