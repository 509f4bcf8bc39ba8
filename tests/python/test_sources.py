# SPDX-License-Identifier: LGPL-2.1-or-later
"""Files, live sources, failures, and how a reader waits."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

from package import PYTHON, Case, gstcudafilters, np, support

sys.path.append(str(Path(__file__).parents[1] / "sources"))
import peers


class Files(Case):
    def test_a_name_is_never_parsed(self):
        for name in [support.AWKWARD_NAME, "a:b.mkv", os.fsdecode(b"\xff.mkv")]:
            noise = self.write_noise(1, name)
            for source in [name, Path(name), Path(name).absolute().as_uri()]:
                self.assert_equal(self.first(source).numpy(), noise[0])
        with self.assertRaisesRegex(gstcudafilters.Error, "No such file"):
            gstcudafilters.open("videotestsrc ! identity")

    def test_filters_may_be_only_caps(self):
        noise = self.write_noise(1)
        frame = self.first("noise.mkv", "video/x-raw,format=BGR")
        self.assert_equal(frame.numpy(), noise[0].repeat(3, axis=2))

    def test_footage(self):
        support.require_elements("avdec_h264")
        with gstcudafilters.open(
            support.media("car-detection.mp4"), "cudagray"
        ) as frames:
            times = [frame.timestamp for frame in frames]
        np.testing.assert_allclose(times, np.arange(377) / 12.5, atol=1e-6)

    def test_a_closed_stream_has_ended(self):
        self.write_noise(20)
        with gstcudafilters.open("noise.mkv") as frames:
            next(frames)
        frames.close()
        self.assertEqual(list(frames), [])

    def test_a_program_may_exit_without_closing(self):
        self.write_noise(20)
        program = (
            "import gstcudafilters as g; s = g.open('noise.mkv'); a = next(s).numpy()"
        )
        result = support.run(*PYTHON, program)
        self.assertEqual((result.returncode, result.stderr), (0, ""))


class Failures(Case):
    def assert_fails(self, source, filters, cause):
        with self.subTest(cause), self.assertRaisesRegex(gstcudafilters.Error, cause):
            list(gstcudafilters.open(source, filters))

    def test_sources(self):
        """cudasrc's own tests cover its other errors, which arrive in the same ways."""
        Path("junk.mp4").write_bytes(bytes(range(7, 200)) * 50)
        self.assert_fails("missing.mp4", "", "No such file.*missing.mp4")
        self.assert_fails("junk.mp4", "", "not determine type")
        self.assert_fails("nonsense://here", "", 'No URI handler.*"nonsense"')

    def test_filters(self):
        self.write_noise(1)
        self.assert_fails(
            "noise.mkv", "cudanone", '(?s)"cudanone".*gstreamer1.0-plugins'
        )
        self.assert_fails("noise.mkv", "cudabox size=%s", 'no property "size"')
        self.assert_fails("noise.mkv", "cudabox !", "syntax error")
        self.assert_fails("noise.mkv", "cudagray cudabox", '^In the filters.*"!"')
        self.assert_fails("noise.mkv", "cudaminmax zones=door,left=1", "left")
        self.assert_fails("noise.mkv", "video/x-raw,framerate=5/1", "No output suits")

    def test_a_value_that_a_property_refuses(self):
        self.write_noise(1)
        self.assert_fails("noise.mkv", "cudabox radius=500", "radius")
        self.assert_fails("noise.mkv", "cudabox method=none", "method")
        self.assert_fails("noise.mkv", "identity drop-probability=2", "probability")
        for name, value in [
            ("start", -1),
            ("stop", -1),
            ("rate", 0),
            ("rate", float("nan")),
            ("track", -2),
            ("timeout", -1),
            ("device", "tpu"),
        ]:
            with self.assertRaisesRegex(ValueError, name):
                gstcudafilters.open("noise.mkv", **{name: value})
        with self.assertRaisesRegex(TypeError, "rate must be a number, and not str"):
            gstcudafilters.open("noise.mkv", rate="2")

    def test_frames_before_a_failure_are_delivered(self):
        self.write_noise(10)
        frames = gstcudafilters.open("noise.mkv", "identity error-after=4 ! cudabox")
        time.sleep(0.3)
        for _ in range(3):
            next(frames)
        with self.assertRaisesRegex(gstcudafilters.Error, "Failed after"):
            next(frames)

    def test_a_fall_back_to_the_cpu_is_a_warning(self):
        self.write_noise(1)
        program = "import gstcudafilters as g; print(len(list(g.open('noise.mkv'))))"
        hidden = {"GST_CUDAFILTERS_BACKEND": "auto", "CUDA_VISIBLE_DEVICES": ""}
        result = support.run(*PYTHON, program, env=os.environ | hidden)
        self.assertEqual(result.stdout, "1\n")
        self.assertRegex(result.stderr, "<string>:1: RuntimeWarning.*run on the CPU")

    def test_a_missing_library_is_named_with_its_package(self):
        shutil.copytree(Path(gstcudafilters.__file__).parent, "gstcudafilters")
        binary = Path("gstcudafilters/_native.abi3.so")
        renamed = binary.read_bytes().replace(b"video-1.0.so.0", b"video-1.0.so.9")
        binary.write_bytes(renamed)
        self.assertRegex(
            support.run(*PYTHON, "import gstcudafilters").stderr,
            "ImportError.*libgstvideo-1.0.so.9.* in libgstreamer-plugins-base1.0-0",
        )


class Live(Case):
    """The camera is this test, which sends each frame as a JPEG in a datagram."""

    def setUp(self):
        super().setUp()
        support.require_elements("udpsrc", "jpegenc")
        with socket.socket(type=socket.SOCK_DGRAM) as free:
            free.bind(("127.0.0.1", 0))
            self.address = free.getsockname()
        self.uri = f"udp://127.0.0.1:{self.address[1]}"

    def test_a_slow_reader_gets_the_newest_frames(self):
        # GStreamer would join datagrams of less than 2 KiB to find their type.
        ramp = [bytes([10 * i]) * 512**2 for i in range(20)]
        self.write_video("ramp.mkv", ramp, 512, 512)
        self.launch(
            "filesrc location=ramp.mkv ! matroskademux ! jpegenc"
            " ! multifilesink location=%02d.jpg"
        )
        with (
            gstcudafilters.open(self.uri, "cudaminmax log-location=log") as frames,
            socket.socket(type=socket.SOCK_DGRAM) as camera,
        ):
            for picture in sorted(Path().glob("*.jpg")):
                camera.sendto(picture.read_bytes(), self.address)
            deadline = time.monotonic() + 20
            while not Path("log").exists() or Path("log").read_text().count("\n") < 19:
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.05)
            # A parser may keep the last one back.
            self.assertGreaterEqual(next(frames).numpy().mean(), 159)

    def test_an_mjpeg_camera_has_the_times_of_arrival(self):
        """The package's pipeline plays before cudasrc knows what the source is."""
        camera = peers.MjpegServer(self)
        began = time.monotonic()
        with gstcudafilters.open(camera.location) as frames:
            times = [next(frames).timestamp for _ in range(10)]
        self.assertLess(times[-1], time.monotonic() - began)
        self.assertGreater(times[-1] - times[0], 0.05)

    def test_a_timeout(self):
        with self.assertRaisesRegex(gstcudafilters.Error, "No frame.* 0.2 seconds"):
            _ = gstcudafilters.open(self.uri, timeout=0.2).width

    def test_other_threads_run_and_may_close_while_one_waits(self):
        frames = gstcudafilters.open(self.uri)
        threading.Timer(0.2, frames.close).start()
        self.assertEqual(list(frames), [])

    def test_ctrl_c(self):
        program = f"""if True:
            import gstcudafilters, signal
            signal.signal(signal.SIGINT, signal.default_int_handler)
            with gstcudafilters.open({self.uri!r}) as frames:
                print(flush=True)
                next(frames)
        """
        child = self.spawn(*PYTHON, program, stderr=subprocess.PIPE)
        child.stdout.readline()
        time.sleep(0.2)
        child.send_signal(signal.SIGINT)
        self.assertIn("KeyboardInterrupt", child.communicate(timeout=10)[1])


support.main()
