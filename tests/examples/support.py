# SPDX-License-Identifier: LGPL-2.1-or-later
"""What the tests of the examples share. It needs the standard library alone."""

import ctypes
import importlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TIMEOUT = 60
# Each of these characters means something to a shell, a URI or a pipeline.
AWKWARD_NAME = 'it\'s a "b" ! c #%s%20.mkv'
# This is the program or page under test.
SUBJECT = Path(sys.argv[-1]).resolve()


def run(*command, **options):
    return subprocess.run(
        command, capture_output=True, text=True, timeout=TIMEOUT, check=False, **options
    )


def has_element(name):
    return run("gst-inspect-1.0", "--exists", name).returncode == 0


def require_programs(*names):
    for name in names:
        if not shutil.which(name):
            raise unittest.SkipTest(f"no {name}")


def require_elements(*names):
    require_programs("gst-inspect-1.0", "gst-launch-1.0")
    for name in names:
        if not has_element(name):
            raise unittest.SkipTest(f"no {name} element")


def require_module(name):
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise unittest.SkipTest(str(error)) from None


def require_gst():
    """Returns the initialised Gst module."""
    try:
        require_module("gi").require_versions({"Gst": "1.0", "GstVideo": "1.0"})
    except ValueError as error:
        raise unittest.SkipTest(str(error)) from None
    gst = require_module("gi.repository.Gst")
    gst.init([])
    return gst


def skip(reason):
    print(reason)
    sys.exit(77)


def lack_gpu(reason):
    if os.environ.get("GST_CUDAFILTERS_BACKEND") == "cuda":
        sys.exit(f"No GPU: {reason}")
    skip(f"No GPU: {reason}")


def open_driver():
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError as error:
        lack_gpu(error)
    if driver.cuInit(0) != 0:
        lack_gpu("cuInit failed")
    return driver


def pull_sample(pipeline):
    """Returns the next sample of the appsink named "sink", or None at the end."""
    return pipeline.get_by_name("sink").emit("try-pull-sample", TIMEOUT * 10**9)


def media(name):
    if not (folder := os.environ.get("GST_CUDAFILTERS_MEDIA")):
        raise unittest.SkipTest("no GST_CUDAFILTERS_MEDIA")
    return str(Path(folder, name))


def truth(name):
    if not (folder := os.environ.get("GST_CUDAFILTERS_TRUTH")):
        raise unittest.SkipTest("no GST_CUDAFILTERS_TRUTH")
    return Path(folder, name)


def overlap(a, b):
    """Returns the intersection over union of two boxes of x, y, width and height."""
    width, height = (
        max(min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]), 0) for i in (0, 1)
    )
    return width * height / (a[2] * a[3] + b[2] * b[3] - width * height)


def read_recipe(title, language="sh"):
    """Returns a recipe's commands, as the page under test prints them."""
    pattern = f"## {title}\n.*?```{language}\n(.*?)```"
    return re.search(pattern, SUBJECT.read_text(), re.DOTALL)[1]


def is_green(pixel):
    red, green, blue = pixel
    return green > 150 and red < 100 and blue < 100


class Case(unittest.TestCase):
    """Runs each test in an empty directory."""

    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(directory.name)

    def succeed(self, *command, **options):
        result = run(*command, **options)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def spawn(self, *command, **options):
        """Starts a program whose output is piped, and ends it after the test."""
        process = subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, **options
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.terminate)
        return process

    def start_pipeline(self, description):
        """Returns a playing PyGObject pipeline, which stops after the test."""
        gst = require_gst()
        pipeline = gst.parse_launch(description)
        self.addCleanup(pipeline.set_state, gst.State.NULL)
        pipeline.set_state(gst.State.PLAYING)
        return pipeline

    def assert_green_only_within(self, row, columns):
        green = {x for x, pixel in enumerate(row) if is_green(pixel)}
        self.assertTrue(green)
        self.assertLessEqual(green, set(columns))

    def launch(self, description):
        self.succeed("gst-launch-1.0", "-q", *shlex.split(description))

    def write_video(self, name, frames, width, height):
        """Stores gray frames without loss, at ten a second."""
        require_elements("rawvideoparse", "matroskamux", "uridecodebin")
        Path("frames.raw").write_bytes(b"".join(frames))
        self.launch(
            "filesrc location=frames.raw ! rawvideoparse format=gray8 framerate=10/1"
            f" width={width} height={height} ! matroskamux ! filesink location=new.mkv"
        )
        Path("new.mkv").rename(name)

    def read_last_frame(self, name, width, height):
        """Decodes a video, and returns the RGB pixels of its last frame."""
        self.launch(
            f"filesrc location={name} ! decodebin ! videoconvert"
            " ! video/x-raw,format=RGB ! multifilesink location=last.rgb"
        )
        self.assertEqual(Path("last.rgb").stat().st_size, width * height * 3)
        return Picture("last.rgb", width, height)


class Picture:
    """The last frame in a file of raw RGB, whose width is a multiple of four."""

    def __init__(self, name, width, height):
        self.data = Path(name).read_bytes()[-width * height * 3 :]
        self.width = width

    def __getitem__(self, position):
        start = 3 * (position[1] * self.width + position[0])
        return tuple(self.data[start : start + 3])

    def row(self, y):
        return [self[x, y] for x in range(self.width)]


def main():
    result = unittest.main(
        argv=sys.argv[:1], verbosity=2, warnings="ignore", exit=False
    ).result
    if not result.wasSuccessful():
        sys.exit(1)
    # As in the C suites, only a complete run is a pass.
    sys.exit(77 if result.skipped or not result.testsRun else 0)
