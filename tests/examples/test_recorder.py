# SPDX-License-Identifier: LGPL-2.1-or-later
"""recorder.py's clips hold the source's own frames, from before each alarm."""

import contextlib
import os
import resource
import signal
import socket
import sys
import threading
import time
from pathlib import Path

import support

RATE = 10
# A box crosses the picture from 8 to 11 seconds, and again from 20 to 23.
SCENE = (
    f"testsrc2=s=320x240:r={RATE},trim=end_frame=1,loop=-1:1,hue=s=0,eq=0.3[still];"
    f"color=white:s=40x40:r={RATE}[box];"
    "[still][box]overlay=x='(t-8-12*gt(t,15))*120-40':y=100,"
    # A gray patch in the corner changes too little to move, but tells frames apart.
    "geq=lum='if(lt(X,4)*lt(Y,4),100+mod(N,7)+mod(X*N,3),lum(X,Y))':cb=128:cr=128"
)
H264 = "-c:v libx264 -preset veryfast -g 10 -sc_threshold 0 -bf 2"
ALWAYS = "--alarms=on,field=count,above=-1"
CODECS = {
    "h264.mp4": H264,
    "h264.ts": H264,
    "jpeg.avi": "-c:v mjpeg -q:v 4",
}


class Recorder(support.Case):
    def setUp(self):
        super().setUp()
        support.require_gst()
        support.require_programs("ffmpeg")
        support.require_elements("matroskamux", "h264parse", "avdec_h264", "jpegdec")

    def film(self, name, codec, seconds=28):
        scene = ["-filter_complex", SCENE, "-t", str(seconds), "-pix_fmt", "yuvj420p"]
        self.succeed("ffmpeg", *scene, *codec.split(), f"file:{name}")

    def checksums(self, path):
        table = self.succeed(
            "ffmpeg", "-i", f"file:{path}", "-vsync", "0", "-f", "framemd5", "-"
        )
        return [row.split()[-1] for row in table.splitlines() if row[0] != "#"]

    def record(self, *arguments):
        return self.succeed(sys.executable, support.SUBJECT, *arguments).splitlines()

    def locate(self, clip, source):
        """Returns the seconds of `source` that `clip` equals, frame for frame."""
        # The frames that the last ones refer to may not be in the clip.
        frames = self.checksums(clip)[:-3]
        starts = [
            i for i in range(len(source)) if source[i : i + len(frames)] == frames
        ]
        self.assertEqual(len(starts), 1, "the clip is no part of the source")
        return starts[0] / RATE, (starts[0] + len(frames)) / RATE

    def test_a_clip_for_each_alarm(self):
        for name, codec in CODECS.items():
            with self.subTest(name):
                self.film(name, codec)
                source = self.checksums(name)
                clips = self.record(name, support.AWKWARD_NAME, "--before=3")
                self.assertEqual(len(clips), 2)
                for clip, begins in zip(clips, (8, 20), strict=True):
                    start, end = self.locate(clip, source)
                    self.assertTrue(begins - 4 <= start <= begins - 1.5, start)
                    self.assertTrue(begins + 5 <= end <= begins + 8, end)

    def test_alarms_that_overlap_and_one_that_outlasts_the_stream(self):
        self.film("in.mp4", H264, 16)
        source = self.checksums("in.mp4")
        clips = self.record(
            "in.mp4",
            "clips",
            "--before=0",
            "--lines=gate,points=<70%,0,70%,100%>",
            "--alarms=seen,field=count,above=0;passed,zone=gate,field=in,above=0",
        )
        self.assertEqual(
            [Path(c).name.split("-")[1] for c in clips], ["seen", "passed"]
        )
        self.assertEqual(self.locate(clips[1], source), (10, 15.7))

    def test_a_signal_finishes_the_clip(self):
        self.film("in.ts", H264, 12)
        os.mkfifo("camera")
        process = self.spawn(sys.executable, support.SUBJECT, "camera", "clips")
        with Path("camera").open("wb") as camera:
            # The padding lets the reader find the stream's type without its end.
            nothing = b"\x47\x1f\xff\x10" + bytes(184)
            camera.write(Path("in.ts").read_bytes() + nothing * 1000)
            camera.flush()
            deadline = time.monotonic() + support.TIMEOUT
            while not list(Path("clips").iterdir()) and time.monotonic() < deadline:
                time.sleep(0.05)
            process.send_signal(signal.SIGTERM)
            self.assertEqual(process.wait(support.TIMEOUT), 0)
        start, end = self.locate(process.stdout.read().strip(), self.checksums("in.ts"))
        self.assertTrue(start <= 4.5 and end >= 7.5, (start, end))

    def serve_jpegs(self, paths):
        """Returns the address of a camera that sends MJPEG over HTTP."""
        server = socket.create_server(("127.0.0.1", 0))
        self.addCleanup(server.close)

        def send():
            with contextlib.suppress(OSError), server.accept()[0] as client:
                client.recv(4096)
                client.sendall(
                    b"HTTP/1.0 200 OK\r\n"
                    b"Content-Type: multipart/x-mixed-replace;boundary=b\r\n\r\n"
                )
                for path in paths:
                    head = b"--b\r\nContent-Type: image/jpeg\r\nContent-Length: %d"
                    data = path.read_bytes()
                    client.sendall(head % len(data) + b"\r\n\r\n" + data + b"\r\n")
                    time.sleep(0.04)
                # The camera stays connected until the recorder leaves.
                client.recv(1)

        threading.Thread(target=send, daemon=True).start()
        return f"http://127.0.0.1:{server.getsockname()[1]}/video"

    def test_mjpeg_over_http_that_changes_its_size(self):
        support.require_elements("souphttpsrc", "multipartdemux")
        sizes = "320x240", "160x120"
        for i, size in enumerate(sizes):
            scene = f"testsrc2=s={size}:r=10:d=2"
            self.succeed("ffmpeg", "-f", "lavfi", "-i", scene, f"{i}-%02d.jpg")
        camera = self.serve_jpegs(sorted(Path().glob("*.jpg")))
        process = self.spawn(sys.executable, support.SUBJECT, camera, "clips", ALWAYS)
        clips = [process.stdout.readline().strip()]
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(10), 0)
        clips += process.stdout.read().splitlines()

        first, second = map(self.checksums, clips)
        self.assertEqual(first, self.checksums("0-%02d.jpg"))
        self.assertTrue(second)
        self.assertEqual(second, self.checksums("1-%02d.jpg")[: len(second)])

    def test_a_clip_that_fails_is_an_error_at_once(self):
        def fill_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        support.require_elements("avdec_flv")
        self.film("full.avi", CODECS["jpeg.avi"], 8)
        # Matroska cannot hold this codec.
        self.film("odd.avi", "-c:v flv", 2)
        for name, limit, cause in (
            ("full.avi", fill_disk, "File too large"),
            ("odd.avi", None, "Matroska cannot hold"),
        ):
            with self.subTest(name):
                start = time.monotonic()
                command = sys.executable, support.SUBJECT, name, "clips", ALWAYS
                result = support.run(*command, preexec_fn=limit)
                self.assertLess(time.monotonic() - start, 20)
                self.assertEqual((result.returncode, result.stdout), (1, ""))
                self.assertRegex(result.stderr, rf"clips/\S+-on-\d.mkv: .*{cause}")
                self.assertTrue(all(p.stat().st_size for p in Path("clips").iterdir()))

    def test_errors_name_the_cause(self):
        self.write_video("raw.mkv", [bytes(64 * 48)] * 3, 64, 48)
        self.film("in.mp4", H264, 1)
        for arguments, cause in (
            (["raw.mkv", "clips"], "not compressed"),
            (["none.mp4", "clips"], "none.mp4"),
            (["in.mp4", "in.mp4"], "File exists"),
            (["in.mp4", "/proc"], "Cannot write clips to /proc"),
            (["in.mp4", "clips", "--alarms=a,field=b,above=1"], 'no number "b"'),
        ):
            result = support.run(sys.executable, support.SUBJECT, *arguments)
            self.assertEqual(result.returncode, 1)
            self.assertIn(cause, result.stderr)
            self.assertNotIn("Traceback", result.stderr)


support.main()
