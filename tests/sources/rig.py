# SPDX-License-Identifier: LGPL-2.1-or-later
"""What the tests of cudasrc share. They take a target, and the build's folder."""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "examples"))
import support

try:
    import numpy as np
except ImportError as missing:
    support.skip(missing)

TARGET, BUILD = sys.argv[1], Path(sys.argv[2])
WIDTH, HEIGHT = 320, 240
USAGE = "megabytes in use, megabytes resident, threads and descriptors"
LIVE_H264 = "-c:v libx264 -pix_fmt yuv420p -tune zerolatency -g 5"
CAMERA_ENV = os.environ | {
    "LD_PRELOAD": str(BUILD / "tests/sources/mock-camera.module")
}
CAMERA_ENV["GST_CUDAFILTERS_BACKEND"] = "cpu" if TARGET == "cpu" else "cuda"
# Leaks in GStreamer's plugins can only be told from ours by exact stack traces.
CAMERA_ENV["ASAN_OPTIONS"] = (
    f"{os.environ.get('ASAN_OPTIONS', '')}:fast_unwind_on_malloc=0:malloc_context_size=12"
)

if TARGET != "cpu":
    support.open_driver()


def pattern(width=WIDTH, height=HEIGHT, rate=25):
    return f"-f lavfi -i testsrc2={width}x{height}:{rate}"


def ffmpeg(options, *output):
    support.require_programs("ffmpeg")
    command = "ffmpeg", "-v", "error", "-y", *shlex.split(options), *output
    result = subprocess.run(command, capture_output=True, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout


def decode(name, pixel_format="yuv420p", options=""):
    """The samples of all frames, as FFmpeg decodes them."""
    data = ffmpeg(
        f"-i {name} {options} -fps_mode passthrough -pix_fmt {pixel_format} -f rawvideo -"
    )
    return np.frombuffer(data, "<u2" if pixel_format.endswith("le") else "u1")


def frame_times(name):
    """FFmpeg's timestamps in seconds, from that of the first frame."""
    text = ffmpeg(
        f"-i {name} -an -fps_mode passthrough -enc_time_base 1:1000000 -f framecrc -"
    )
    stamps = re.findall(rb"^0, *\S+, *(\d+),", text, re.MULTILINE)
    return [(int(stamp) - int(stamps[0])) / 1e6 for stamp in stamps]


def field(text, name):
    """A field of serialized caps, or of a structure."""
    found = re.search(rf'\b{name}=\(\w+\)"?([^,;"]*)', text)
    return found and found[1]


def mode_of(frame):
    width, height = (int(field(frame["caps"], name)) for name in ("width", "height"))
    rate = int(field(frame["caps"], "framerate").split("/")[0])
    return field(frame["caps"], "format"), width, height, rate


class Player:
    """A running player.c, and the lines that it has printed."""

    def __init__(self, case, pipeline, *settings, env=None):
        self.case = case
        self.lines = []
        self.news = threading.Condition()
        self.position = 0
        self.stderr = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        case.addCleanup(self.stderr.close)
        self.process = subprocess.Popen(
            [BUILD / "tests/sources/player", pipeline, *settings],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.stderr,
            env=CAMERA_ENV | (env or {}),
            bufsize=0,
        )
        case.addCleanup(self.process.kill)
        self.reader = threading.Thread(target=self.read)
        self.reader.start()

    def read(self):
        with open(self.process.stdout.fileno(), errors="replace", closefd=False) as out:
            for text in out:
                self.add(
                    json.loads(text)
                    if text[0] == "{"
                    else {"type": "error", "from": "", "text": text}
                )
        self.add({"type": "exit", "from": ""})

    def add(self, line):
        if (line.get("fields") or "").startswith("cudaalarm"):
            line["type"] = "alarm"
        with self.news:
            self.lines.append(line)
            self.news.notify_all()

    def wait_for(self, kind, count=1, source=None):
        """Returns the last of the next `count` lines of this kind."""
        while count:
            with self.news:
                more = self.news.wait_for(
                    lambda: self.position < len(self.lines), support.TIMEOUT
                )
            if not more:
                self.case.fail(f"no {kind}: {self.complaints()}")
            line = self.lines[self.position]
            self.position += 1
            count -= line["type"] == kind and source in (None, line["from"])
            if count and line["type"] == "exit":
                self.case.fail(f"no {kind}: {self.complaints()} {self.printed()}")
        return line

    def send(self, text):
        self.process.stdin.write(f"{text}\n".encode())

    def command(self, text):
        self.send(text)
        self.wait_for("done")

    def usage(self):
        """The least of each of USAGE over a moment, as connections come and go."""
        folder = Path(f"/proc/{self.process.pid}")
        samples = []
        for _ in range(50):
            # The heap keeps its peak, which depends on how many decoders ever overlapped.
            self.send("trim")
            heap = int(self.wait_for("heap")["bytes"]) / 1e6
            self.wait_for("done")
            pages = int((folder / "statm").read_text().split()[1])
            counts = (len(os.listdir(folder / name)) for name in ("task", "fd"))
            samples.append((heap, pages * os.sysconf("SC_PAGE_SIZE") / 1e6, *counts))
            time.sleep(0.02)
        return np.min(samples, axis=0)

    def printed(self):
        self.stderr.seek(0)
        return self.stderr.read()

    def wait(self):
        """Waits for the error or the EOS."""
        self.case.assertEqual(self.process.wait(support.TIMEOUT), 0, self.printed())
        self.reader.join()
        self.case.assertNotRegex(self.printed(), "CRITICAL|WARNING")
        return self

    def stop(self):
        self.process.stdin.close()
        return self.wait()

    def all(self, kind, source=None):
        return [
            line
            for line in self.lines
            if line["type"] == kind and source in (None, line["from"])
        ]

    def complaints(self):
        return [line["text"] for line in self.all("error") + self.all("warning")]

    def times(self, sink=None):
        return [int(frame["time"]) / 1e9 for frame in self.all("frame", sink)]

    def alarms(self):
        names = "name", "active", "reason"
        return [
            tuple(field(line["fields"], name) for name in names)
            for line in self.all("alarm")
        ]


class Case(support.Case):
    def start(self, location, properties="", rest="fakesink", *settings, env=None):
        pipeline = f"cudasrc name=src {properties} ! {rest}"
        return Player(self, pipeline, f"src::location={location}", *settings, env=env)

    def play(self, location, properties="", rest="fakesink"):
        """Plays to the end, which must come without a warning."""
        player = self.start(location, properties, rest).wait()
        self.assertEqual(player.complaints(), [])
        self.assert_rising(player.times())
        return player

    def read(self, location, caps="format=I420", properties=""):
        self.play(location, properties, f"video/x-raw,{caps} ! filesink location=out")
        return np.fromfile("out", "<u2" if "LE" in caps else "u1")

    def assert_fails(self, player, cause):
        player.wait()
        kinds = [line["type"] for line in player.lines]
        self.assertIn("error", kinds)
        self.assertRegex(player.all("error")[0]["text"], cause)
        self.assertNotIn("eos", kinds[: kinds.index("error")])
        self.assertNotIn("frame", kinds[kinds.index("error") :])
        return player

    def assert_rising(self, times):
        self.assertTrue(times)
        self.assertGreaterEqual(times[0], 0)
        self.assertTrue((np.diff(times) > 0).all(), times)

    def assert_close(self, actual, expected, largest=0, mean=None):
        self.assertEqual(actual.size, expected.size)
        difference = abs(actual.ravel().astype(int) - expected.ravel())
        self.assertLessEqual(difference.max(), largest)
        self.assertLessEqual(difference.mean(), mean or largest)
