# SPDX-License-Identifier: LGPL-2.1-or-later
"""The live overlay, into a file and in a window."""

import os
import signal
import subprocess
from pathlib import Path

import support
from support import SUBJECT

# Dark on the left and bright on the right: one vertical edge.
STEP = (bytes([40]) * 160 + bytes([200]) * 160) * 240


def has_red(screen):
    pixels = (screen[x, y] for x in range(70) for y in range(120, 240))
    return any(
        red > green + 40 and red > blue + 40 and green < blue + 30
        for red, green, blue in pixels
    )


class LiveOverlay(support.Case):
    def wait_for(self, process, text):
        """Returns the next status line that holds the text; one comes each second."""
        for _ in range(20):
            if text in (line := process.stdout.readline()):
                return line
        self.fail(f"no {text!r} in {line!r}")

    def grab(self, display):
        self.launch(
            f"ximagesrc display-name={display} num-buffers=1 show-pointer=false"
            " ! videoconvert ! video/x-raw,format=RGB ! filesink location=screen.rgb"
        )
        return support.Picture("screen.rgb", 320, 240)

    def assert_shows_the_edge(self, picture):
        self.assert_green_only_within(picture.row(150), range(156, 164))

    def test_records_a_file_with_an_awkward_name(self):
        support.require_elements("textoverlay", "vp8enc")
        self.write_video(support.AWKWARD_NAME, [STEP] * 5, 320, 240)
        self.succeed(SUBJECT, "--output", "a ! b.webm", support.AWKWARD_NAME)
        Path("a ! b.webm").rename("out.webm")
        self.assert_shows_the_edge(self.read_last_frame("out.webm", 320, 240))

    def test_names_a_missing_camera(self):
        support.require_elements("textoverlay")
        result = support.run(SUBJECT, "/dev/video999")
        self.assertEqual(result.returncode, 1)
        self.assertIn("no camera or file at /dev/video999", result.stderr)

    def test_refuses_what_is_no_video(self):
        support.require_elements("textoverlay", "vp8enc")
        Path("text").write_text("This is not a video.\n" * 100)
        for source in "text", "/dev/null", "nonesuch://video":
            result = support.run(SUBJECT, "--output", "out.webm", source)
            self.assertEqual(result.returncode, 1, source)
            self.assertIn("Error: ", result.stderr)

    def test_ctrl_c_finishes_the_file(self):
        support.require_elements("textoverlay", "vp8enc")
        self.write_video("in.mkv", [STEP] * 50, 320, 240)
        # A pipe that is left open stands for a camera: it never ends by itself.
        process = self.spawn(
            SUBJECT, "--output", "out.webm", "fd://0", stdin=subprocess.PIPE
        )
        video = Path("in.mkv").read_bytes()
        for start in range(0, len(video) - len(STEP), len(STEP)):
            os.write(process.stdin.fileno(), video[start : start + len(STEP)])
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(support.TIMEOUT), 0)
        self.assert_shows_the_edge(self.read_last_frame("out.webm", 320, 240))

    def test_keys_in_a_window(self):
        support.require_programs("Xvfb", "xdotool")
        support.require_elements("textoverlay", "ximagesink", "ximagesrc")
        self.write_video("in.mkv", [STEP] * 400, 320, 240)
        # A reset, after the sink has tried the display, would refuse the next client.
        server = self.spawn(
            "Xvfb", "-noreset", "-displayfd", "1", "-screen", "0", "320x240x24"
        )
        display = ":" + server.stdout.readline().strip()
        env = os.environ | {
            "DISPLAY": display,
            "GST_PLUGIN_FEATURE_RANK": "ximagesink:MAX",
            "LC_ALL": "C",
        }
        process = self.spawn(SUBJECT, "in.mkv", env=env)

        line = self.wait_for(process, "sigma 1.4, thresholds 50 and 150")
        self.assertRegex(line, r"^\d+\.\d fps on (cpu|cuda) .* max 200,")
        self.wait_for(process, "fps")
        screen = self.grab(display)
        self.assert_shows_the_edge(screen)
        corner = {screen[x, y] for x in range(200, 320) for y in range(200, 240)}
        self.assertGreater(len(corner), 10, "no status in the window")

        keys = "mousemove", "20", "200", "key"
        self.succeed("xdotool", *keys, "w", "p", "w", env=env)
        self.succeed("xdotool", *keys, "o", "Up", "Up", "Down", "Left", env=env)
        self.wait_for(process, "sigma 1.2, thresholds 60 and 180")
        # Only the parade has red, and without the waveform it comes first.
        self.assertFalse(has_red(screen))
        self.assertTrue(has_red(self.grab(display)))
        self.succeed("xdotool", *keys, "q", env=env)
        self.assertEqual(process.wait(support.TIMEOUT), 0)


support.main()
