# SPDX-License-Identifier: LGPL-2.1-or-later
"""Real cameras and servers on this machine, each of which can be lost."""

import http.server
import re
import signal
import socket
import subprocess
import threading
import time
from pathlib import Path

import rig
from rig import support

PIXEL_FORMATS = {
    "YUYV": "yuyv422",
    "GREY": "gray",
    "Y16 ": "gray16le",
    "RGGB": "gray",
    "RGBP": "rgb565le",
    "MJPG": "yuvj422p",
}


def free_port(kind=socket.SOCK_STREAM):
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Camera:
    """A mock V4L2 device. A mode is a format, a width, a height and a rate."""

    def __init__(self, _case, modes=(("YUYV", 160, 120, 30),), alignment=1, name="cam"):
        support.require_elements("v4l2src")
        self.location = str(Path(name).absolute())
        lines = (f"{code} {w} {h} {rate} {alignment}\n" for code, w, h, rate in modes)
        Path(f"{name}.modes").write_text("".join(lines))
        for code, width, height in {mode[:3] for mode in modes}:
            rig.ffmpeg(
                f"{rig.pattern(width, height)} -frames 3 -pix_fmt {PIXEL_FORMATS[code]}"
                f" -f {'mjpeg' if code == 'MJPG' else 'rawvideo'}",
                f"{name}.{code}-{width}x{height}",
            )
        self.start()

    def start(self):
        Path(self.location).symlink_to("/dev/full")

    def kill(self):
        Path(self.location).unlink()

    def stall(self):
        Path(f"{self.location}.stalled").touch()

    def resume(self):
        Path(f"{self.location}.stalled").unlink()


class RtspServer:
    """gst-rtsp-server. By default it is a camera: it sends a clip live, for ever."""

    def __init__(
        self, case, protocol="tcp", pipeline=None, credentials=(), sound=False
    ):
        support.require_elements("rtspsrc", "rtph264pay", "h264parse")
        support.require_programs(rig.BUILD / "tests/sources/rtsp-server")
        if not pipeline:
            rig.ffmpeg(f"{rig.pattern()} -frames 50 {rig.LIVE_H264}", "live.h264")
            pipeline = (
                "multifilesrc location=live.h264 loop=true"
                " caps=video/x-h264,stream-format=byte-stream,framerate=25/1"
                " ! h264parse ! identity sync=true"
                " ! rtph264pay name=pay0 config-interval=-1"
            )
        if sound:
            support.require_elements("audiotestsrc", "alawenc")
            pipeline += " audiotestsrc is-live=true ! alawenc ! rtppcmapay name=pay1"
        self.arguments = protocol, f"( {pipeline} )", *credentials
        self.port = 0
        self.start()
        self.location = f"rtsp://127.0.0.1:{self.port}/video"
        case.addCleanup(self.kill)

    def start(self):
        self.process = subprocess.Popen(
            [rig.BUILD / "tests/sources/rtsp-server", str(self.port), *self.arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.port = int(self.process.stdout.readline())

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stall(self):
        self.process.send_signal(signal.SIGSTOP)

    def resume(self):
        self.process.send_signal(signal.SIGCONT)


class RtspOverUdp(RtspServer):
    def __init__(self, case):
        super().__init__(case, "udp")


class HttpServer:
    """Answers each GET by calling `respond` with the request's handler."""

    def __init__(self, case, respond):
        support.require_elements("souphttpsrc")
        self.respond = respond
        self.flowing = threading.Event()
        self.flowing.set()
        self.port = 0
        self.start()
        self.location = f"http://127.0.0.1:{self.port}/video"
        case.addCleanup(self.kill)

    def start(self):
        respond = self.respond

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                respond(self)

            def log_message(self, *_):
                pass

        class Server(http.server.ThreadingHTTPServer):
            request_queue_size = 128
            is_alive = True

            def handle_error(self, *_):
                """A client that has left is no error."""

        self.server = Server(("127.0.0.1", self.port), Handler)
        self.port = self.server.server_port
        threading.Thread(target=self.server.serve_forever, args=[0.05]).start()

    def kill(self):
        self.server.is_alive = False
        self.server.shutdown()
        self.server.server_close()

    def stall(self):
        self.flowing.clear()

    def resume(self):
        self.flowing.set()

    def send_live(self, request, content_type, parts, rate):
        send_head(request, 200, {"Content-Type": content_type})
        for part in parts:
            self.flowing.wait(support.TIMEOUT)
            if not request.server.is_alive:
                return
            request.wfile.write(part)
            time.sleep(1 / rate)


def send_head(request, status, headers):
    request.send_response(status)
    for header in headers.items():
        request.send_header(*header)
    request.end_headers()


def send_file(request):
    """Serves the working directory, with ranges."""
    data = Path(request.path.lstrip("/")).read_bytes()
    start = int(re.search(r"\d+", request.headers.get("Range", "0"))[0])
    headers = {"Content-Length": len(data) - start, "Accept-Ranges": "bytes"}
    if start:
        headers["Content-Range"] = f"bytes {start}-{len(data) - 1}/{len(data)}"
    send_head(request, 206 if start else 200, headers)
    request.wfile.write(data[start:])


class MjpegServer(HttpServer):
    """An IP camera, which hangs up after `count` frames."""

    def __init__(self, case, size=(160, 120), rate=25, count=10_000):
        rig.ffmpeg(f"{rig.pattern(*size)} -frames 1 -pix_fmt yuvj420p", "live.jpg")
        picture = Path("live.jpg").read_bytes()
        part = b"--frame\r\nContent-Type: image/jpeg\r\n"
        part += b"Content-Length: %d\r\n\r\n%s\r\n" % (len(picture), picture)
        kind = "multipart/x-mixed-replace; boundary=frame"
        super().__init__(
            case, lambda request: self.send_live(request, kind, [part] * count, rate)
        )


class TransportStreamServer(HttpServer):
    """Live MPEG-TS, whose timestamps start anew with each connection."""

    def __init__(self, case):
        support.require_elements("tsdemux")
        rig.ffmpeg(f"{rig.pattern()} -t 30 {rig.LIVE_H264}", "live.ts")
        data = Path("live.ts").read_bytes()
        size = len(data) // (30 * 25)
        parts = [data[i : i + size] for i in range(0, len(data), size)]
        super().__init__(
            case, lambda request: self.send_live(request, "video/mp2t", parts, 25)
        )
