# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs each recipe as the manual prints it, with files for camera and screen."""

import json
import math
import re
import shlex
import shutil
import socket
import struct
import sys
import time
from pathlib import Path

import support

WIDTH, HEIGHT = 320, 240
SCREEN = "identity ! video/x-raw,format=RGB ! filesink location=screen.rgb"
EACH_SECOND = {
    "! cudaminmax": "! capsfilter caps=video/x-raw,framerate=1/1 ! cudaminmax"
}


def read_recipes():
    """Maps the name of each recipe's test to its commands."""
    sections = re.findall(
        r"^## ([^\n]+).*?^```sh\n(.*?)^```",
        support.SUBJECT.read_text(),
        re.MULTILINE | re.DOTALL,
    )
    return {
        "test_" + re.sub(r"\W+", "_", title.lower()): commands
        for title, commands in sections
    }


def draw(shade):
    return [shade(x, y) for y in range(HEIGHT) for x in range(WIDTH)]


def step(x, _y):
    return 40 if x < WIDTH // 2 else 200


def face(x, y):
    def inside(centre_x, centre_y, radius_x, radius_y):
        return ((x - centre_x) / radius_x) ** 2 + ((y - centre_y) / radius_y) ** 2 <= 1

    features = (140, 105, 13, 8), (180, 105, 13, 8), (160, 134, 9, 3), (160, 152, 20, 5)
    if any(inside(*feature) for feature in features) or inside(20, 20, 5, 5):
        return 60
    return 200 if inside(160, 120, 48, 62) else 90


class Recipes(support.Case):
    def cook(self, shade=step, deliver="GRAY8", stand_ins=None, source=None):
        """Runs this test's recipe, with a camera that sees `shade`.

        A `source` replaces that camera, and what it shows is thrown away.
        """
        support.require_elements("rawvideoparse", "imagefreeze", "videoconvert")
        code, raw = ("H", "gray16-le") if deliver == "GRAY16_LE" else ("B", "gray8")
        pixels = struct.pack(f"<{WIDTH * HEIGHT}{code}", *draw(shade))
        Path("camera.raw").write_bytes(pixels)
        camera = (
            f"filesrc location=camera.raw ! rawvideoparse format={raw} width={WIDTH}"
            f" height={HEIGHT} ! videoconvert ! video/x-raw,format={deliver}"
            " ! imagefreeze num-buffers=3"
        )

        commands = next(
            text for name, text in read_recipes().items() if name in self.id()
        )
        stand_ins = {
            "cudasrc": source or camera,
            "autovideosink": "fakesink" if source else SCREEN,
            "/usr/bin/python3": shlex.quote(sys.executable),
            **(stand_ins or {}),
        }
        for name, stand_in in stand_ins.items():
            commands = commands.replace(name, stand_in)
        return self.succeed("bash", "-ec", commands)

    def assert_color(self, pixel, color, delta):
        for actual, expected in zip(pixel, color, strict=True):
            self.assertAlmostEqual(actual, expected, delta=delta)

    def screen(self, width=WIDTH, height=HEIGHT):
        self.assertEqual(Path("screen.rgb").stat().st_size, 3 * width * height * 3)
        return support.Picture("screen.rgb", width, height)

    def test_edges_and_statistics_on_a_webcam(self):
        self.cook(deliver="YUY2")
        screen = self.screen()
        self.assert_green_only_within(screen.row(120), range(157, 163))
        rows = {tuple(screen.row(y)) for y in range(HEIGHT)}
        self.assertGreater(len(rows), 5, "no readout")

    def read_log(self, name, kind):
        """Leaves out the alarms that the end of the stream clears."""
        lines = map(json.loads, Path(name).read_text().splitlines())
        return [
            line
            for line in lines
            if line["type"] == kind and line.get("reason") != "end"
        ]

    def film(self, corners):
        """A camera with a frame each second, and a white square at each corner."""
        still = draw(lambda x, y: 60 + x // 40 * 8 + y // 30 % 2 * 30)
        with Path("film.raw").open("wb") as film:
            for corner in corners:
                frame = bytearray(still)
                for y in range(corner[1], corner[1] + 20) if corner else ():
                    start = y * WIDTH + corner[0]
                    frame[start : start + 20] = [255] * 20
                film.write(frame)
        return (
            "filesrc location=film.raw ! rawvideoparse format=gray8"
            f" width={WIDTH} height={HEIGHT} framerate=1/1"
        )

    def test_starting_and_stopping_a_recorder(self):
        in_clock, outside, in_drive = (8, 0), (80, 120), [(180, 120), (240, 140)]
        self.cook(source=self.film([None, in_clock, outside, *in_drive] + [None] * 7))
        counts = [line["count"] for line in self.read_log("events.jsonl", "cudamotion")]
        self.assertEqual(counts, [0, 0, 1, 1, 1] + [0] * 7)
        events = [
            (line["name"], line["active"], line["running-time"] / 1e9)
            for line in self.read_log("events.jsonl", "cudaalarm")
        ]
        self.assertEqual(events, [("record", True, 4), ("record", False, 10)])

    def test_showing_a_detector_only_what_moved(self):
        self.cook(source=self.film([None, (180, 120)]))
        values = memoryview(Path("things.raw").read_bytes()).cast("f")
        size = 3 * 224 * 224
        items = [set(values[i : i + size]) for i in range(0, len(values), size)]
        extremes = [(round(min(item), 3), round(max(item), 3)) for item in items]
        self.assertEqual(extremes, [(0, 0)] * 4 + [(1, 1)] + [(0, 0)] * 3)

    def film_at_speed(self, corners):
        """The same camera with ten frames a second, after six empty seconds."""
        return self.film([None] * 60 + corners).replace("rate=1/1", "rate=10/1")

    def read_events(self, name):
        return [(e["event"], e["name"]) for e in self.read_log(name, "cudaevent")]

    def test_people_through_a_door(self):
        def walk(start, end):
            return [(x, 150) for x in range(start, end, 5 if end > start else -5)]

        pacing = (walk(100, 40) + walk(40, 100)) * 5
        visit = walk(280, 100) + pacing + walk(100, 280)
        self.cook(source=self.film_at_speed(visit))
        self.assertEqual(
            self.read_events("door.jsonl"),
            [("out", "door"), ("enter", "porch"), ("leave", "porch"), ("in", "door")],
        )
        entry = self.read_log("door.jsonl", "cudaevent")[1]
        raised, cleared = self.read_log("door.jsonl", "cudaalarm")
        self.assertEqual((raised["name"], cleared["active"]), ("loitering", False))
        self.assertEqual(raised["running-time"] - entry["running-time"], 10.1e9)

    def test_people_through_a_door_who_stand_still(self):
        arrival = [(x, 150) for x in range(280, 60, -5)]
        self.cook(source=self.film_at_speed(arrival + [(60, 150)] * 400))
        alarms = self.read_log("door.jsonl", "cudaalarm")
        self.assertEqual([alarm["active"] for alarm in alarms], [True])

    def test_cars_by_direction(self):
        Path("video.mp4").symlink_to(support.media("car-detection.mp4"))
        self.cook(source="cudasrc location=video.mp4")
        events = self.read_log("cars.jsonl", "cudaevent")
        self.assertEqual([e["event"] for e in events], ["in", "out", "in", "out"])
        self.assertEqual(len({event["id"] for event in events}), 4)

    def test_a_running_total_of_parts(self):
        parts = [(x, y) for y in (40, 100, 160) for x in range(0, 300, 15)]
        threshold = {"! cudablobs": "! cudablobs threshold=0.9"}
        self.cook(source=self.film_at_speed(parts), stand_ins=threshold)
        last = self.read_log("total.jsonl", "cudatrack")[-1]
        self.assertEqual(last["lines"], {"belt": {"in": 3, "out": 0}})

    def start_broker(self):
        """Returns the options with which a client finds it."""
        if not (broker := shutil.which("mosquitto", path="/usr/sbin:/usr/bin")):
            self.skipTest("no mosquitto")
        support.require_programs("mosquitto_pub", "mosquitto_sub")
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        Path("broker.conf").write_text(
            f"listener {port} 127.0.0.1\nallow_anonymous true\nlog_dest none\n"
        )
        self.spawn(broker, "-c", "broker.conf")
        return ["-h", "127.0.0.1", "-p", str(port)]

    def test_events_to_an_mqtt_broker(self):
        address = self.start_broker()
        # The broker keeps the messages for this session while its client is away.
        listen = [
            "mosquitto_sub",
            *address,
            "-t",
            "gate/#",
            "-q",
            "1",
            "-c",
            "-i",
            "me",
        ]
        deadline = time.monotonic() + support.TIMEOUT
        while support.run(*listen, "-E").returncode and time.monotonic() < deadline:
            time.sleep(0.05)

        there = [(x, 100) for x in range(20, 280, 8)]
        self.cook(
            source=self.film_at_speed(there + there[::-1]),
            stand_ins={"-h localhost": " ".join(address)},
        )
        lines = self.succeed(*listen, "-C", "2").splitlines()
        self.assertEqual(
            [(e["type"], e["event"], e["name"]) for e in map(json.loads, lines)],
            [("cudaevent", "in", "gate"), ("cudaevent", "out", "gate")],
        )

    def test_a_thermal_camera(self):
        def ramp_with_hot_pixel(x, y):
            return 36315 if (x, y) == (172, 128) else 29315 + x

        self.cook(ramp_with_hot_pixel, "GRAY16_LE", EACH_SECOND)
        screen = self.screen(720, 960)
        for y, color in (0, (0, 0, 4)), (480, (188, 55, 84)), (959, (252, 255, 164)):
            self.assert_color(screen[600, y], color, delta=3)
        self.assertEqual(screen[334, 450], (0xE5, 0x26, 0x2B), "the pipe is not red")

        zones = self.read_log("thermal.jsonl", "cudaminmax")[0]["zones"]
        self.assertEqual(list(zones), ["pipe", "wall", "floor"])
        self.assertAlmostEqual(zones["wall"]["max-value"], 21.09)
        (alarm,) = self.read_log("thermal.jsonl", "cudaalarm")
        self.assertEqual(alarm["running-time"], 2 * 10**9)
        self.assertAlmostEqual(alarm["value"], 90)

    def test_a_raw_sensor_on_its_side(self):
        def red_above_blue(x, y):
            return 4095 if (x % 2, y % 2) == ((0, 0) if y < 120 else (1, 1)) else 0

        support.require_elements("x264enc", "capssetter", "mp4mux")
        label = (
            'capssetter join=false replace=true caps="video/x-bayer,format=rggb12le,'
            f'width={WIDTH},height={HEIGHT},framerate=25/1" ! video/x-bayer'
        )
        self.cook(red_above_blue, "GRAY16_LE", {"video/x-bayer": label})
        row = self.read_last_frame("sensor.mp4", HEIGHT - 8, WIDTH).row(100)
        for x, color in (110, (0, 0, 255)), (130, (255, 0, 0)):
            self.assert_color(row[x], color, delta=6)

    def raised_alarms(self, shade):
        Path("health.jsonl").unlink(missing_ok=True)
        self.cook(shade, "NV12", EACH_SECOND | {"num-buffers=3": "num-buffers=5"})
        return [line["name"] for line in self.read_log("health.jsonl", "cudaalarm")]

    def test_camera_health(self):
        def dark_but_for_the_clock(x, y):
            return 255 * (x % 2) if x < 140 and y < 30 else 5

        self.assertEqual(self.raised_alarms(step), ["frozen"])
        screen = support.Picture("screen.rgb", WIDTH, HEIGHT)
        self.assertEqual(screen[280, 90], (0, 0, 0), "the window shows")
        self.assertGreater(screen[280, 180][0], 180)
        self.assertEqual(
            self.raised_alarms(lambda x, _y: 40 + x // 2), ["defocused", "frozen"]
        )
        self.assertEqual(
            self.raised_alarms(dark_but_for_the_clock),
            ["dark", "covered", "defocused", "frozen"],
        )

    def test_a_network_camera_day_and_night(self):
        self.write_video("gate.mkv", [bytes(draw(step))] * 12, WIDTH, HEIGHT)
        address = {"rtsp://viewer:secret@gate/live": "gate.mkv"}
        self.cook(source="cudasrc", stand_ins=address)
        self.assertEqual(len(self.read_log("gate.jsonl", "cudamotion")), 12)

    def test_a_guard_s_wall(self):
        support.require_elements("compositor", "vp8enc", "webmmux")
        across = [(x, 150) for x in range(40, 270, 10)]
        for name, corners in ("gate", across), ("yard", across[::-1]):
            film = self.film([None] * 5 + corners).replace("rate=1/1", "rate=10/1")
            self.launch(f"{film} ! matroskamux ! filesink location={name}")
        self.cook(source="cudasrc", stand_ins={"rtsp://": "", "/live": ""})

        events = self.read_log("wall.jsonl", "cudaevent")
        self.assertCountEqual(
            [(event["source"], event["event"]) for event in events],
            [("gate-count", "in"), ("yard-count", "out")],
        )
        wall = self.read_last_frame("wall.webm", 1280, 360)
        for left in 0, 640:
            self.assertLess(max(wall[left + 500, 60]), 10, "the window shows")
            self.assertGreater(min(wall[left + 200, 330]), 50, "the tile is black")

    def test_camera_health_on_live_footage(self):
        Path("video.mp4").symlink_to(support.media("car-detection.mp4"))
        self.cook(source="cudasrc location=video.mp4")
        self.assertEqual(len(self.read_log("health.jsonl", "cudaminmax")), 31)
        self.assertEqual(self.read_log("health.jsonl", "cudaalarm"), [])

    def test_a_knocked_camera(self):
        """The road's own camera drifts by 12 pixels. The knocks come after 4 s."""
        support.require_programs("ffmpeg")
        views = {
            "sound": "40:40",
            "left": "'40+40*gt(t,4)':40",
            "down": "40:'40-40*gt(t,4)'",
            "covered": "40:40,drawbox=color=gray:t=fill:enable='gt(t,4)'",
        }
        command = ["ffmpeg", "-i", support.media("car-detection.mp4")]
        for name, view in views.items():
            command += ["-vf", f"fps=4,crop=688:392:{view}", f"{name}.y4m"]
        self.succeed(*command)

        support.require_elements("y4mdec")
        alarms = {}
        for name in views:
            Path("knocks.jsonl").unlink(missing_ok=True)
            self.cook(source=f"filesrc location={name}.y4m ! y4mdec")
            alarms[name] = [
                (alarm["name"], alarm["running-time"] > 6 * 10**9)
                for alarm in self.read_log("knocks.jsonl", "cudaalarm")
            ]
        knocked, lost = [("knocked", True)], [("lost", True)]
        self.assertEqual(
            alarms, {"sound": [], "left": knocked, "down": knocked, "covered": lost}
        )

    def watch_video(self):
        """Returns the dark fractions and differences of video.mp4."""
        support.require_elements("h264parse", "qtdemux")
        output = self.cook(source="cudasrc")
        return [
            [float(text) for text in re.findall(rf"{name}=\(double\)([^,;]+)", output)]
            for name in ("dark-fraction", "difference")
        ]

    def test_dark_and_frozen_streams_behind_nvdec(self):
        support.require_programs("gst-inspect-1.0")
        encoder = "x264enc" if support.has_element("x264enc") else "openh264enc"
        support.require_elements(encoder)
        self.launch(
            "videotestsrc pattern=black num-buffers=30"
            " ! video/x-raw,format=I420,framerate=10/1"
            f" ! {encoder} ! h264parse ! mp4mux ! filesink location=video.mp4"
        )
        self.assertEqual(self.watch_video(), [[1, 1, 1], [0, 0]])

    def test_dark_and_frozen_streams_behind_nvdec_on_live_footage(self):
        Path("video.mp4").symlink_to(support.media("car-detection.mp4"))
        dark_fractions, differences = self.watch_video()
        self.assertEqual(len(dark_fractions), 31)  # The clip lasts 30.2 seconds.
        self.assertLess(max(dark_fractions), 0.5)
        self.assertGreater(min(differences), 0)

    def test_recording_edges_to_a_file(self):
        support.require_elements("vp8enc")
        self.cook(deliver="YUY2")
        row = self.read_last_frame("edges.webm", WIDTH, HEIGHT).row(120)
        bright = [x for x, pixel in enumerate(row) if pixel[1] > 128]
        self.assertEqual(bright, [158, 159, 160, 161])

    def test_recording_edges_to_a_file_keeps_weak_ones(self):
        support.require_elements("vp8enc")
        self.cook(lambda x, _y: min(x, 255))
        row = self.read_last_frame("edges.webm", WIDTH, HEIGHT).row(120)
        # A slope of one sample value per pixel has a strength of 8, times the gain.
        self.assertAlmostEqual(row[200][1], 16, delta=3)

    def test_distance_to_the_nearest_edge(self):
        self.cook(deliver="YUY2")
        row = self.screen().row(120)
        # The step's edge is column 159. Turbo starts, is halfway, and ends so.
        colors = {0: (48, 18, 59), 32: (164, 252, 60), 64: (122, 4, 3)}
        for distance, color in colors.items():
            self.assertEqual(row[159 - distance], row[159 + distance])
            self.assert_color(row[159 + distance], color, delta=2)

    def test_privacy_blur(self):
        support.require_elements("facedetect")
        self.cook(face)
        screen = self.screen()
        self.assertGreater(screen[140, 105][0], 140, "the eye is still dark")
        self.assertEqual(screen[20, 20], (60, 60, 60), "the background is blurred")

    def correct_vignette(self, deliver, unit):
        def vignette(x, y):
            return round(unit * (200 - ((x - 140) ** 2 + (y - 80) ** 2) / 600))

        support.require_elements("pngenc")
        support.require_module("cv2")
        self.cook(vignette, deliver)
        shades = self.screen().data
        self.assertLess(min(draw(vignette)), 110 * unit)
        self.assertGreaterEqual(min(shades), 194)
        self.assertLessEqual(max(shades), 204)

    def test_flat_field_correction(self):
        self.correct_vignette("GRAY8", 1)

    def test_flat_field_correction_at_16_bits(self):
        self.correct_vignette("GRAY16_LE", 257)

    def test_input_for_a_neural_network(self):
        self.cook()
        data = Path("tensors.raw").read_bytes()
        border = [114] * 640 * 80
        plane = border + ([40] * 319 + [80, 160] + [200] * 319) * 480 + border
        self.assertEqual(len(data), 4 * len(plane) * 3 * 3)
        samples = [round(255 * v) for v in memoryview(data).cast("f")[-len(plane) :]]
        self.assertTrue(samples == plane)

    def test_the_nearest_thing_in_a_depth_map(self):
        depths = draw(lambda x, y: {(0, 0): math.nan, (70, 30): 0.25}.get((x, y), 2))
        Path("depth.raw").write_bytes(struct.pack(f"<{len(depths)}f", *depths) * 2)
        self.cook()
        result = self.read_log("depth.jsonl", "cudaminmax")[1]
        fields = [result[name] for name in ("min-x", "min-y", "min-value", "nan-count")]
        self.assertEqual(fields, [70, 30, 0.25, 1])
        self.assertEqual(len(self.read_log("depth.jsonl", "cudaalarm")), 1)

    def test_every_recipe_is_tested(self):
        suites = (path.read_text() for path in Path(__file__).parent.glob("test_*.py"))
        tests = re.findall(r"def (test_\w+)", "".join(suites))
        self.assertLessEqual(set(read_recipes()), set(tests))


support.main()
