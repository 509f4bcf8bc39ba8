# SPDX-License-Identifier: LGPL-2.1-or-later
"""What the tests of the package share. They take a target, and the package's folder."""

import ctypes
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "examples"))
import support

TARGET = sys.argv[1]
ON_GPU = TARGET != "cpu"
WIDTH, HEIGHT = 61, 48
PYTHON = sys.executable, "-B", "-c"
MIRROR = "cudarescale video-direction=horiz"


def load_fake_plugin():
    """The package keeps a plugin that is loaded, and this one supplies the pixels."""
    gst = ctypes.CDLL("libgstreamer-1.0.so.0")
    gst.gst_init(None, None)
    gst.gst_plugin_load_by_name.restype = ctypes.c_void_p
    assert gst.gst_plugin_load_by_name(b"cudafilters")


if len(sys.argv) < 3:
    support.skip("The build has no Python package")
sys.path.insert(0, sys.argv[2])
os.environ["PYTHONPATH"] = sys.argv[2]
try:
    import numpy as np
except ImportError as missing:
    support.skip(missing)

DRIVER = support.open_driver() if ON_GPU else None
os.environ["GST_CUDAFILTERS_BACKEND"] = "cuda" if ON_GPU else "cpu"
if TARGET == "fake":
    load_fake_plugin()
elif ON_GPU:
    # Without this, each pipeline would spend 0.3 s on making the context.
    assert DRIVER.cuDevicePrimaryCtxRetain(ctypes.byref(ctypes.c_void_p()), 0) == 0

import gstcudafilters


def ffmpeg(options, *arguments, program="ffmpeg"):
    support.require_programs(program)
    command = program, "-v", "error", *shlex.split(options), *arguments
    # FFmpeg would load the fake driver.
    env = {key: text for key, text in os.environ.items() if key != "LD_LIBRARY_PATH"}
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, env=env).stdout


def probe(name):
    """The facts of a file's video, with its frames' times."""
    options = "-of json -select_streams v:0 -show_entries stream:frame=pts_time"
    found = json.loads(ffmpeg(options, f"file:{name}", program="ffprobe"))
    times = np.array([float(frame["pts_time"]) for frame in found["frames"]])
    return found["streams"][0] | {"times": times}


def decode(name, pixels="-pix_fmt rgb24"):
    """The times and the pictures that FFmpeg finds in a file."""
    facts = probe(name)
    output = f"{pixels} -fps_mode passthrough -enc_time_base -1 -f rawvideo -".split()
    data = np.frombuffer(ffmpeg("-i", f"file:{name}", *output), np.uint8)
    shape = len(facts["times"]), facts["height"], facts["width"], -1
    return facts["times"], data.reshape(shape)


class Case(support.Case):
    def write_noise(self, count, name="noise.mkv", width=WIDTH, height=HEIGHT):
        """Stores gray frames, and returns them as height x width x 1."""
        pitch = (width + 3) // 4 * 4
        shape = count, height, pitch, 1
        rows = np.random.default_rng(count).integers(1, 255, shape, np.uint8)
        self.write_video(name, [frame.tobytes() for frame in rows], width, height)
        return rows[:, :, :width]

    def first(self, source, filters=""):
        with gstcudafilters.open(source, filters) as frames:
            return next(frames)

    def assert_equal(self, actual, expected):
        np.testing.assert_array_equal(actual, expected, strict=True)
