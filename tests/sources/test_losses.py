# SPDX-License-Identifier: LGPL-2.1-or-later
"""Each kind of camera stalls, dies and comes back."""

import json
import socket
from pathlib import Path

import peers
import rig
from rig import np, support

KINDS = (
    peers.Camera,
    peers.RtspServer,
    peers.RtspOverUdp,
    peers.MjpegServer,
    peers.TransportStreamServer,
)
# It also covers the wait for a first frame, which is longest with NVDEC.
TIMEOUT = "timeout=4" if rig.TARGET == "cuda" else "timeout=2"
LOST = "no-signal", "true", None
BACK = "no-signal", "false", "condition"


class Losses(rig.Case):
    def each_kind(self, test):
        for kind in KINDS:
            with self.subTest(kind.__name__):
                self.setUp()
                test(kind(self))
                self.doCleanups()

    def test_a_lost_source_is_an_error(self):
        def lose(camera):
            for harm, cause in (
                (camera.stall, "No frame"),
                (camera.kill, camera.location),
            ):
                player = self.start(camera.location, TIMEOUT)
                player.wait_for("frame", 3)
                harm()
                self.assertEqual(self.assert_fails(player, cause).alarms(), [])
                if harm == camera.stall:
                    camera.resume()
            self.assert_fails(self.start(camera.location, TIMEOUT), camera.location)

        self.each_kind(lose)

    def test_a_source_comes_back(self):
        def lose_twice(camera):
            rest = "cudaminmax alarms=lit,field=max,above=0 log-location=log ! fakesink sync=true"
            player = self.start(camera.location, f"{TIMEOUT} reconnect=true", rest)
            for harm, cure in (
                (camera.stall, camera.resume),
                (camera.kill, camera.start),
            ):
                player.wait_for("frame", 5)
                harm()
                player.wait_for("warning")
                cure()
                player.wait_for("alarm", source="src")
            player.wait_for("frame", 5)
            player.stop()

            self.assertEqual(player.all("error") + player.all("eos"), [])
            self.assert_rising(player.times())
            # The timestamps have gone on with the clock. The first frames may be
            # late, because they wait while NVDEC starts.
            arrivals = np.array([f["microseconds"] for f in player.all("frame")])
            leads = np.array(player.times()) - arrivals / 1e6
            usual = leads[arrivals < player.all("warning")[0]["microseconds"]].max()
            self.assertAlmostEqual(leads[-1], usual, delta=1.5)
            self.assertLess(leads.max() - usual, 1.5)

            lit = "lit", "true", None
            outage = [LOST, ("lit", "false", "lost"), BACK, lit]
            expected = [lit, *outage, *outage, ("lit", "false", "end")]
            self.assertEqual(player.alarms(), expected)
            lines = map(json.loads, Path("log").read_text().splitlines())
            logged = [
                (line["name"], json.dumps(line["active"]), line.get("reason"))
                for line in lines
                if line["type"] == "cudaalarm"
            ]
            self.assertEqual(logged, expected)

        self.each_kind(lose_twice)

    def test_a_source_that_is_missing_at_the_start(self):
        def start_late(camera):
            camera.kill()
            player = self.start(camera.location, "reconnect=true")
            player.wait_for("warning")
            camera.start()
            player.wait_for("frame", 3)
            self.assertEqual(player.stop().alarms(), [LOST, BACK])

        self.each_kind(start_late)

    def test_a_mistyped_file_is_not_waited_for(self):
        self.assert_fails(self.start("missing.mp4", "reconnect=true"), "No such file")

    def test_a_web_server_that_is_off_is_named(self):
        support.require_elements("souphttpsrc")
        player = self.start(f"http://127.0.0.1:{peers.free_port()}/")
        self.assert_fails(player, "(?i)connect")

    def test_a_mistake_behind_a_missing_source_is_an_error_at_once(self):
        for filters, cause in (
            ("cudabox regions=zones zones=a,widht=9", 'no key "widht"'),
            ("cudabox regions=zones", "needs a zone"),
            ("cudabox method=median radius=9", "radii up to 3"),
            ("queue ! cudagray ! cudacanny sigma=-1", "sigma is -1"),
            ("cudaminmax alarms=a,field=maen,above=1", 'no number "maen"'),
            ("cudamotion alarms=a,zone=b,field=count,above=1", 'no zone "b"'),
            ("cudatrack lines=a,points=<1,2>", "two ends"),
            ("cudatone lut-location=look.cube", "look.cube.*No such file"),
            ("cudawarp calibration-location=lens.yml", "lens.yml.*No such file"),
            ("cudawarp corners=<0,0,50%,0>", "eight numbers"),
            ("cudawarp corners=<0,0,9,9,9,0,0,9>", "convex"),
            ("cudarescale offset-map-location=dark.pfm", "dark.pfm.*No such file"),
            ("cudablobs hue=<0,400>", "hue has the limit 400"),
            ("cudablobs zones=a,widht=9", 'no key "widht"'),
            ("cudatensor std=<1,2>", "std has 2 values"),
        ):
            with self.subTest(filters):
                player = self.start("cam", "reconnect=true", f"{filters} ! fakesink")
                self.assert_fails(player, cause)

    def test_settings_that_need_a_frame_wait_for_a_missing_source(self):
        filters = (
            "cudabox method=fill regions=zones zones=a,x=100,width=9,height=9"
            " ! cudawarp corners=<10,10,90%,10,90%,90%,10,90%>"
            " ! cudatrack lines=a,points=<5,0,5,9> alarms=b,zone=a,field=in,above=1"
            " ! cudaminmax alarms=a,field=max,above=300 ! cudatensor width=8 height=8"
            " ! cudaminmax alarms=a,field=nan-count,above=0 ! fakesink"
        )
        player = self.start("cam", "reconnect=true", filters)
        player.wait_for("warning")
        peers.Camera(self)
        player.wait_for("frame", 3)
        self.assertEqual(len(player.stop().complaints()), 1)

    def test_a_source_that_never_sends(self):
        support.require_elements("souphttpsrc")
        # The server describes its stream from the first frame, and has no second.
        pipeline = (
            "videotestsrc is-live=true ! video/x-raw,format=I420,framerate=1/100"
            " ! jpegenc ! rtpjpegpay name=pay0"
        )
        silent = peers.RtspServer(self, pipeline=pipeline)
        with socket.create_server(("127.0.0.1", 0)) as deaf:
            for location in (
                silent.location,
                f"udp://127.0.0.1:{peers.free_port(socket.SOCK_DGRAM)}",
                f"rtsp://127.0.0.1:{deaf.getsockname()[1]}/",
                f"http://127.0.0.1:{deaf.getsockname()[1]}/",
            ):
                with self.subTest(location):
                    player = self.start(location, "timeout=0.5")
                    self.assert_fails(player, "No frame has arrived for 0.5 seconds")

    def test_an_eos_gets_out_while_the_source_is_lost(self):
        for command in "eos", "restart":
            player = self.start("cam", "reconnect=true")
            player.wait_for("warning")
            player.command(command)
            if command == "eos":
                player.wait()
            ended = "no-signal", "false", "end"
            self.assertEqual(player.stop().alarms()[:2], [LOST, ended])

    def test_a_pause_or_a_slow_consumer_is_no_loss(self):
        camera = peers.Camera(self)
        player = self.start(
            camera.location, "timeout=1", "identity sleep-time=1200000 ! fakesink"
        )
        player.wait_for("frame", 2)
        self.assertEqual(player.stop().complaints(), [])

        player = self.start(camera.location, "timeout=1")
        player.wait_for("frame")
        player.command("pause")
        self.assertRaises(rig.subprocess.TimeoutExpired, player.process.wait, 1.5)
        player.command("play")
        player.wait_for("frame", 3)
        self.assertEqual(player.stop().complaints(), [])

    def test_a_camera_with_sound_resumes_after_a_pause(self):
        server = peers.RtspServer(self, sound=True)
        player = self.start(server.location, "", "fakesink sync=true")
        for _ in range(3):
            player.wait_for("frame", 3)
            player.command("pause")
            player.command("play")
        player.wait_for("frame", 3)
        self.assertEqual(player.stop().all("error"), [])

    def test_a_loss_during_a_pause_blocks_no_change_of_state(self):
        server = peers.MjpegServer(self)
        player = self.start(server.location, "reconnect=true", "fakesink sync=true")
        for _ in range(3):
            player.wait_for("frame", 3)
            player.command("pause")
            server.kill()
            for command in "play", "pause", "play":
                player.command(command)
            server.start()
            player.wait_for("alarm", 2)
        self.assertEqual(player.stop().all("error"), [])

    def test_a_camera_may_come_back_with_another_size(self):
        camera = peers.Camera(self)
        player = self.start(camera.location, "reconnect=true", "cudasobel ! fakesink")
        player.wait_for("frame")
        camera.kill()
        player.wait_for("warning")
        peers.Camera(self, [("MJPG", 320, 240, 30)])
        self.assertEqual(rig.mode_of(player.wait_for("frame"))[1:], (320, 240, 30))
        self.assertEqual(player.stop().all("error"), [])

    def test_a_fault_downstream_is_not_retried(self):
        camera = peers.Camera(self)
        player = self.start(
            camera.location, "reconnect=true", "identity error-after=3 ! fakesink"
        )
        self.assertEqual(self.assert_fails(player, "Failed after").alarms(), [])

    def test_a_dead_camera_does_not_disturb_another(self):
        support.require_elements("compositor")
        server = peers.RtspServer(self)
        sources = (
            "cudasrc name=dead reconnect=true location=cam ! {}"
            f" cudasrc location={server.location} latency=1000 ! {{}}"
        )
        # Without its latency, this sink would drop all frames as late.
        screen = "fakesink name=screen sync=true qos=true max-lateness=500000000"
        for pipeline in (
            sources.format("fakesink sync=true", screen),
            sources.format("mix.", f"compositor name=mix ! {screen}"),
        ):
            with self.subTest(pipeline):
                player = rig.Player(self, pipeline)
                player.wait_for("frame", 100, "screen")
                camera = peers.Camera(self)
                player.wait_for("alarm", source="dead")
                camera.kill()
                player.wait_for("alarm", source="dead")
                player.wait_for("frame", 25, "screen")
                self.assertEqual(player.stop().all("error"), [])
                late = [line["microseconds"] for line in player.all("qos", "screen")]
                settled = player.all("frame", "screen")[50]["microseconds"]
                self.assertLess(max(late, default=0), settled)


support.main()
