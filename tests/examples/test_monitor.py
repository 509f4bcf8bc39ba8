# SPDX-License-Identifier: LGPL-2.1-or-later
"""The monitor tells streams apart, and waits out its hold time."""

import json
import random
import shlex
import signal
import socket
import subprocess
import sys
from pathlib import Path

import support

WIDTH, HEIGHT = 64, 48
MONITOR = sys.executable, support.SUBJECT, "--interval=0", "--hold=0.5"


def live(count):
    return [random.randbytes(WIDTH * HEIGHT) for _ in range(count)]


def dark(count):
    return [bytes([20]) * WIDTH * HEIGHT] * count


def frozen_with_clock(count):
    (picture,) = live(1)
    return [random.randbytes(8 * WIDTH) + picture[8 * WIDTH :] for _ in range(count)]


def read_changes(output):
    """Maps each video's name to its states, each with the time when it began."""
    seen = {}
    for line in map(json.loads, output.splitlines()):
        change = line["state"], line.get("since")
        seen.setdefault(Path(line["uri"]).stem, []).append(change)
    return seen


class Monitor(support.Case):
    def setUp(self):
        super().setUp()
        support.require_gst()
        random.seed(1)

    def watch(self, *arguments):
        """Maps each video's name to its states, but for its end."""
        output = self.succeed(sys.executable, support.SUBJECT, *arguments)
        return {
            name: [state for state, _ in changes if state != "ended"]
            for name, changes in read_changes(output).items()
        }

    def test_frozen_pictures_are_told_from_a_small_mover(self):
        support.require_elements("x264enc", "timeoverlay", "imagefreeze")
        caps = "video/x-raw,format=I420,framerate=25/1"
        clip = shlex.quote(support.media("car-detection.mp4"))
        still = f"filesrc location={clip} ! decodebin ! imagefreeze num-buffers=100 ! {caps}"
        videos = {
            "still": still,
            "clock": f"{still} ! timeoverlay",
            "ball": "videotestsrc pattern=ball foreground-color=0xff282828"
            f" num-buffers=100 ! {caps},width=1920,height=1080",
        }
        for name, source in videos.items():
            self.launch(
                f"{source} ! x264enc bitrate=800 key-int-max=15 speed-preset=veryfast"
                f" ! matroskamux ! filesink location={name}.mkv"
            )
        options = "--hold=1", "--dark=0", "--covered=0", "--defocused=0"
        self.assertEqual(
            self.watch(*options, "still.mkv", "ball.mkv", "clock.mkv"),
            {"still": ["frozen"], "ball": ["live"], "clock": ["live"]},
        )
        self.assertEqual(
            self.watch(*options, "--ignore=0,0,300,80", "clock.mkv"),
            {"clock": ["frozen"]},
        )

    def test_tampering(self):
        support.require_programs("ffmpeg")
        clip = support.media("car-detection.mp4")
        harms = {
            "sound": "null",
            "covered": "drawbox=color=gray:t=fill,noise=alls=4:allf=t",
            "blurred": "gblur=sigma=8",
        }
        # The clips run ten times as fast, since the monitor keeps to a video's clock.
        for name, harm in harms.items():
            options = f"-vf {harm},setpts=PTS/10 -r 25 -preset ultrafast {name}.mkv"
            self.succeed("ffmpeg", "-i", clip, *options.split())
        self.assertEqual(
            self.watch("--interval=0.1", "--hold=0.3", *Path().glob("*.mkv")),
            {"sound": ["live"], "covered": ["covered"], "blurred": ["defocused"]},
        )

    def test_frozen_by_the_mean_change(self):
        self.write_video("noise.mkv", live(10), WIDTH, HEIGHT)
        for limit, state in (0, "live"), (100, "frozen"):
            seen = self.watch(*MONITOR[2:], f"--frozen={limit}", "noise.mkv")
            self.assertEqual(seen, {"noise": [state]})

    def test_states(self):
        videos = {
            "blink.mkv": live(10) + dark(3) + live(10),
            "lights-out.mkv": live(10) + dark(10) + live(10),
            "frozen.mkv": frozen_with_clock(10),
        }
        for name, frames in videos.items():
            self.write_video(name, frames, WIDTH, HEIGHT)
        result = support.run(*MONITOR, "--skip-rows=8", *videos, "missing.mkv")

        ended = "ended", None
        expected = {
            "blink": [("live", 0.1), ended],
            "lights-out": [("live", 0.1), ("dark", 1.0), ("live", 2.0), ended],
            "frozen": [("frozen", 0.1), ended],
            "missing": [("error", None)],
        }
        self.assertEqual(read_changes(result.stdout), expected, result.stderr)
        self.assertEqual(result.returncode, 1)

    def test_reconnects_and_hides_the_password(self):
        with socket.create_server(("127.0.0.1", 0)) as deaf:
            place = f"127.0.0.1:{deaf.getsockname()[1]}/live"
            options = "--reconnect", "--timeout=0.5", f"rtsp://me:Sesame@{place}"
            process = self.spawn(*MONITOR, *options, stderr=subprocess.PIPE)
            deaf.settimeout(support.TIMEOUT)
            attempts = [deaf.accept() for _ in range(3)]
            process.send_signal(signal.SIGINT)
            output, warnings = process.communicate(timeout=support.TIMEOUT)
            del attempts
        line = {"uri": f"rtsp://***@{place}", "state": "stalled"}
        self.assertEqual(json.loads(output), line)
        self.assertNotIn("Sesame", warnings)

    def test_reports_a_source_that_sends_nothing(self):
        process = self.spawn(*MONITOR, "--timeout=0.5", "fd://0", stdin=subprocess.PIPE)
        line = process.stdout.readline()
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(support.TIMEOUT), 0)
        self.assertEqual(json.loads(line), {"uri": "fd://0", "state": "stalled"})


support.main()
