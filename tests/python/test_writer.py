# SPDX-License-Identifier: LGPL-2.1-or-later
"""Pictures and boxes into filters and files. FFmpeg judges the files."""

import os
import pickle
import signal
import subprocess
import warnings
from pathlib import Path
from unittest import mock

from package import (
    ON_GPU,
    PYTHON,
    TARGET,
    Case,
    decode,
    gstcudafilters,
    np,
    probe,
    support,
)

WIDTH, HEIGHT = 96, 64
BLACK = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
COLORS = [(200, 30, 40), (20, 180, 60), (40, 50, 220), (128, 128, 128)]
LINE = "cudatrack lines=gate,points=<48,0,48,64>"


class Analysis(Case):
    def test_boxes_are_tracked_counted_and_raise_alarms(self):
        alarm = "alarms=busy,field=count,above=0"
        for filters in [f"{LINE} {alarm}", f"queue ! {LINE} {alarm} ! queue"]:
            with gstcudafilters.writer(None, filters, frame_rate=10) as output:
                results = [
                    output.write(BLACK, [[x, 20, x + 8, 40, 0.9, 1]], ["cat", "dog"])
                    for x in range(20, 70, 4)
                ]
            last = results[-1]["cudatrack"]
            self.assertEqual(last["lines"]["gate"], {"in": 1, "out": 0})
            self.assertEqual(last["objects"][0]["label"], "dog")
            self.assertAlmostEqual(last["objects"][0]["speed-x"], 40, delta=2)
            events = [
                (i, event["type"], event["running-time"])
                for i, found in enumerate(results)
                for event in found.events
            ]
            self.assertEqual(
                events, [(2, "cudaalarm", 2 * 10**8), (7, "cudaevent", 7 * 10**8)]
            )
            self.assertEqual([event["reason"] for event in output.events], ["end"])
            copy = pickle.loads(pickle.dumps(results[7]))
            self.assertEqual((copy, copy.events), (results[7], results[7].events))

    def covered(self, boxes, labels=None, wanted="face"):
        """Returns the bounds of what a mask for one label covers, or None."""
        filters = (
            f"cudabox method=fill color=0xffffff regions=roi-meta labels={wanted}"
            " ! cudablobs"
        )
        with gstcudafilters.writer(None, filters) as output:
            blobs = output.write(BLACK, boxes, labels)["cudablobs"]["blobs"]
        return [[blob[key] for key in ("x", "y", "width", "height")] for blob in blobs]

    def test_boxes_are_rounded_outwards_and_clipped(self):
        self.assertEqual(self.covered([[3.9, 4, 20.1, 30]], "face"), [[3, 4, 18, 26]])
        self.assertEqual(self.covered([[-9, 50, 20, 1e12]], "face"), [[0, 50, 20, 14]])
        self.assertEqual(self.covered([[200, 0, 300, 9], [5, 5, 5, 9]], "face"), [])
        self.assertEqual(self.covered([], ["car", "face"]), [])
        self.assertFalse(BLACK.any())

    def test_labels(self):
        rows = np.array([[0, 0, 10, 10, 0.9, 0], [30, 30, 50, 50, 0.9, 1]])
        second = [[30, 30, 20, 20]]
        self.assertEqual(self.covered(rows, ["car", "face"]), second)
        self.assertEqual(self.covered(rows, {1: "face", 0: "%s"}), second)
        self.assertEqual(self.covered(rows, ["car", " face\r\n"]), second)
        self.assertEqual(self.covered(rows, wanted="1"), second)
        self.assertEqual(self.covered(rows[:, :4], ["car", "face"]), second)
        self.assertEqual(self.covered(rows[1:, :5], wanted="object"), second)

    def test_a_mask_that_no_box_can_match_warns_once(self):
        mask = 'cudabox method=fill regions=roi-meta labels="Face; plate"'
        box, classed = [[0, 0, 9, 9]], [[0, 0, 9, 9, 0.9, 0]]
        for boxes, labels, cause in [
            (classed, ["face", "licence plate"], "'plate'.*not among"),
            (classed, {0: "head", 1: "plate"}, "'Face'.*not among"),
            (box, "head", "'Face'.*not among"),
            (box, ["faces"], '"faces" are left out'),
            (classed, None, "no names"),
            (box, None, "no names"),
            (classed, ["FACE\n", " plate", "car"], None),
            (box, "face", None),
            (box, ["car"], None),
            ([], None, None),
        ]:
            with (
                self.subTest(boxes=boxes, labels=labels),
                warnings.catch_warnings(record=True) as caught,
                gstcudafilters.writer(None, mask) as output,
            ):
                warnings.simplefilter("always", RuntimeWarning)
                output.write(BLACK, boxes, labels)
                output.write(BLACK, boxes, labels)
                self.assertEqual(len(caught), 1 if cause else 0)
                for warning in caught:
                    self.assertRegex(str(warning.message), cause)
                    self.assertEqual(warning.filename, __file__)

    def test_a_tracker_that_no_box_can_match_warns(self):
        with (
            gstcudafilters.writer(None, "cudatrack labels=persn") as output,
            self.assertWarnsRegex(RuntimeWarning, "cudatrack is to follow 'persn'"),
        ):
            output.write(BLACK, [[0, 0, 9, 9, 0.9, 0]], ["person"])

    def test_normalised_boxes_are_refused_before_they_are_moved(self):
        self.write_noise(1, "a.mkv")
        with gstcudafilters.open("a.mkv", "cudatensor") as frames:
            frame = next(frames)
        for move in frame.to_picture, frame.to_source:
            with self.assertRaisesRegex(ValueError, "normalised"):
                move([[-0.01, 0.3, 0.9, 1.002, 0.9, 0]])

    def test_the_time_of_day_and_the_default_frame_rate(self):
        with gstcudafilters.writer(None, "cudatrack", frame_rate=None) as output:
            output.write(BLACK, timestamp=1.8e9)
            time = output.write(BLACK)["cudatrack"]["running-time"]
        self.assertAlmostEqual(time / 1e9, 1.8e9 + 1 / 30, delta=1e-5)

    def test_boxes_replace_the_regions_of_a_frame(self):
        picture = np.zeros((HEIGHT, WIDTH), np.uint8)
        picture[10:30, 10:30] = 255
        self.write_video("blob.mkv", [picture.tobytes()] * 3, WIDTH, HEIGHT)
        for boxes, label in (None, "blob"), ([[50, 5, 70, 25]], "object"):
            with gstcudafilters.writer(None, "cudatrack") as output:
                for frame in gstcudafilters.open("blob.mkv", "cudablobs ! cudatensor"):
                    results = output.write(frame.picture, boxes)
            found = [item["label"] for item in results["cudatrack"]["objects"]]
            self.assertEqual((found, results["cudablobs"]["count"]), ([label], 1))

    def test_arrays_of_all_formats_and_changing_sizes(self):
        with gstcudafilters.writer(None, "cudaminmax") as output:
            for shape, kind, value in [
                ((1, 1, 1), "u1", 7),
                ((5, 3), "u1", 9),
                ((3, 5, 3), "u1", 200),
                ((7, 9, 4), "u1", 100),
                ((4, 3, 1), "<u2", 40000),
                ((4, 3), ">u2", 258),
                ((2, 3, 4), "u2", 50000),
            ]:
                fields = output.write(np.full(shape, value, kind))["cudaminmax"]
                found = [fields[key] for key in ("height", "width", "min", "max")]
                self.assertEqual(found, [*shape[:2], value, value])

    def test_mistakes_raise_and_leave_the_writer_usable(self):
        with gstcudafilters.writer(None, "cudaminmax") as output:
            output.write(BLACK, timestamp=2)
            for cause, arguments in [
                (r"shape \(3, 64, 96\)", [BLACK.transpose(2, 0, 1)]),
                (r"shape \(1, 64, 96, 3\)", [BLACK[None]]),
                (r"shape \(0, 96, 3\)", [BLACK[:0]]),
                ("not float32", [BLACK.astype(np.float32)]),
                (r"shape \(1, 3\)", [BLACK, [[1, 2, 3]]]),
                (r"shape \(4,\)", [BLACK, [1, 2, 3, 4]]),
                (r"shape \(1, 85\)", [BLACK, np.ones((1, 85))]),
                ("Box 1 is not finite", [BLACK, [[0, 0, 1, 1], [0, 0, np.nan, 1]]]),
                ("score of box 0", [BLACK, [[0, 0, 9, 9, np.nan]]]),
                ("normalised", [BLACK, [[0, 0, 0.5, 1, 0.9], [0, 0, 1, 1, 0.9]]]),
                ("x1 <= x2", [BLACK, [[9, 0, 1, 1]]]),
                ("class 2", [BLACK, [[0, 0, 1, 1, 1, 2]], ["a", "b"]]),
                ("class 0.9", [BLACK, [[0, 0, 1, 1, 1, 0.9]]]),
                ("one for each box", [BLACK, [[0, 0, 1, 1]], ["a", "b"]]),
                ("not after the last", [BLACK, None, None, 2]),
                ("timestamp must", [BLACK, None, None, float("nan")]),
            ]:
                with self.subTest(cause), self.assertRaisesRegex(ValueError, cause):
                    output.write(*arguments)
            with self.assertRaisesRegex(TypeError, "not str"):
                output.write("picture.png")
            time = output.write(BLACK)["cudaminmax"]["running-time"]
            self.assertAlmostEqual(time / 1e9, 2 + 1 / 30)
        with self.assertRaisesRegex(ValueError, "closed"):
            output.write(BLACK)

    def test_mistakes_in_the_target_and_the_filters(self):
        Path("old.mp4").write_text("kept")
        with self.assertRaisesRegex(ValueError, "a.avi"):
            gstcudafilters.writer("a.avi")
        with self.assertRaises(FileNotFoundError):
            gstcudafilters.writer("missing/a.mp4")
        with self.assertRaisesRegex(gstcudafilters.Error, "cudanone"):
            gstcudafilters.writer("old.mp4", "cudanone")
        self.assertEqual(Path("old.mp4").read_text(), "kept")
        for filters, cause in (
            ("cudatrack max-lost=-1", "max-lost"),
            ("cudatensor", "no video"),
        ):
            with (
                self.assertRaisesRegex(gstcudafilters.Error, cause),
                gstcudafilters.writer("a.mkv", filters) as output,
            ):
                output.write(BLACK)


class Window(Case):
    PROGRAM = """if True:
        import gstcudafilters, numpy, os, subprocess, time
        with gstcudafilters.writer("window") as output:
            for _ in range(10):
                output.write(numpy.full((64, 96, 3), (200, 30, 40), "u1"))
                time.sleep(0.05)
            grab = f"-f x11grab -video_size 32x32 -i {os.environ['DISPLAY']} -frames 1"
            subprocess.run(f"ffmpeg -v error {grab} screen.png".split(), check=True)
    """

    def test_the_picture_is_on_the_screen(self):
        support.require_programs("xvfb-run", "ffmpeg")
        support.require_elements("autovideosink", "ximagesink")
        self.succeed(
            "xvfb-run",
            "-a",
            "-s",
            "-noreset -screen 0 320x240x24",
            *PYTHON,
            self.PROGRAM,
        )
        np.testing.assert_allclose(decode("screen.png")[1][0, 9, 9], COLORS[0], atol=4)

    def test_no_display(self):
        nowhere = os.environ | {"DISPLAY": "", "WAYLAND_DISPLAY": ""}
        result = support.run(*PYTHON, self.PROGRAM, env=nowhere)
        self.assertIn("Error: There is no display", result.stderr)


class Files(Case):
    def setUp(self):
        super().setUp()
        support.require_programs("ffmpeg", "ffprobe")
        support.require_elements("x264enc", "vp9enc", "mp4mux")

    def test_colours_and_times_in_each_container(self):
        times = [5, 5.1, 5.5, 5.54]
        for name, codec in [
            ("a.MP4", "h264"),
            (support.AWKWARD_NAME, "h264"),
            ("a.webm", "vp9"),
        ]:
            picture = np.empty((HEIGHT + 1, WIDTH + 1, 3), np.uint8)
            with gstcudafilters.writer(name) as output:
                for color, time in zip(COLORS, times):
                    picture[:] = color
                    output.write(picture, timestamp=time)
            keys = "codec_name", "pix_fmt", "width", "height", "color_range"
            facts = [probe(name)[key] for key in keys]
            self.assertEqual(facts, [codec, "yuv420p", WIDTH, HEIGHT, "tv"])
            found, pictures = decode(name)
            np.testing.assert_allclose(found, np.subtract(times, 5), atol=1e-3)
            np.testing.assert_allclose(pictures[:, 9, 9], COLORS, atol=4)

    def test_pictures_that_are_microseconds_apart_are_all_kept(self):
        times = [0, 0.1, 0.10001, 0.10002, 0.2, 0.3]
        levels = np.arange(6) * 40
        for name, rate in ("a.mp4", 30), ("b.mp4", 1), ("a.mkv", 30):
            with gstcudafilters.writer(name, frame_rate=rate) as output:
                for level, time in zip(levels, times):
                    output.write(BLACK + np.uint8(level), timestamp=1.8e9 + time)
            found, pictures = decode(name)
            np.testing.assert_allclose(found, times, atol=0.003)
            self.assertGreater(np.diff(found).min(), 0)
            np.testing.assert_allclose(pictures[:, 9, 9, 1], levels, atol=4)

    def test_a_file_that_is_being_read_is_refused(self):
        self.write_noise(9, "a.mkv")
        kept = Path("a.mkv").read_bytes()
        Path("link.mkv").symlink_to("a.mkv")
        for source in "a.mkv", Path("a.mkv").absolute().as_uri():
            with (
                gstcudafilters.writer("a.mkv") as early,
                gstcudafilters.open(source) as frames,
            ):
                with self.assertRaisesRegex(ValueError, "link.mkv.*being read"):
                    gstcudafilters.writer("link.mkv")
                with self.assertRaisesRegex(ValueError, "a.mkv.*being read"):
                    early.write(next(frames))
            self.assertEqual(Path("a.mkv").read_bytes(), kept)
        with gstcudafilters.writer("a.mkv") as output:
            output.write(BLACK)
        self.assertEqual(len(decode("a.mkv")[0]), 1)

    def test_a_file_that_is_being_written_is_refused(self):
        with (
            gstcudafilters.writer("a.mp4") as first,
            gstcudafilters.writer("a.mp4") as second,
        ):
            first.write(BLACK)
            with self.assertRaisesRegex(ValueError, "a.mp4.*being written"):
                second.write(BLACK)
            first.write(BLACK)
        self.assertEqual(len(decode("a.mp4")[0]), 2)

    def test_the_time_of_day_may_start_late(self):
        with gstcudafilters.writer("a.mkv", frame_rate=10) as output:
            for timestamp in None, 1.8e9, 1.8e9 + 1:
                output.write(BLACK, timestamp=timestamp)
        np.testing.assert_allclose(decode("a.mkv")[0], [0, 0.033, 1.033], atol=0.003)

    def test_an_old_file_stays_until_the_first_picture(self):
        Path("old.mp4").write_text("kept")
        for filters in "cudatensor", "cudatrack lines=door,points=<1,2,3>":
            with (
                self.assertRaises(gstcudafilters.Error),
                gstcudafilters.writer("old.mp4", filters) as output,
            ):
                output.write(BLACK)
            self.assertEqual(Path("old.mp4").read_text(), "kept")

    def test_each_encoder_that_may_stand_in(self):
        encoders = gstcudafilters._encoder.SOFTWARE_ENCODERS
        mp4mux = self.succeed("gst-inspect-1.0", "mp4mux")
        for suffix, choices in list(encoders.items()):
            for choice in choices[1:]:
                # The fake driver runs without GStreamer's "bad" plugins.
                if TARGET == "fake" and "parse" in choice:
                    continue
                support.require_elements(choice.split()[0])
                with (
                    self.subTest(suffix=suffix, encoder=choice),
                    mock.patch.dict(encoders, {suffix: ["absent", choice]}),
                ):
                    if "vp9parse" in choice and "video/x-vp9" not in mp4mux:
                        self.skipTest("mp4mux takes VP9 from GStreamer 1.22")
                    with gstcudafilters.writer(f"a{suffix}") as output:
                        for color in COLORS:
                            output.write(BLACK + np.uint8(color))
                    pictures = decode(f"a{suffix}")[1]
                    np.testing.assert_allclose(pictures[:, 9, 9], COLORS, atol=6)

    def test_a_size_and_a_format_that_change(self):
        with gstcudafilters.writer("a.mkv", "cudaoverlay") as output:
            output.write(BLACK + 50)
            output.write(np.full((HEIGHT * 2, WIDTH * 2), 150 * 257, np.uint16))
            output.write(np.full((1, 1, 4), 255, np.uint8))
        middles = decode("a.mkv")[1][:, HEIGHT // 2, WIDTH // 2, 1]
        np.testing.assert_allclose(middles, [50, 150, 255], atol=3)
        with gstcudafilters.writer("dot.mp4") as output:
            output.write(np.full((1, 1), 90, np.uint8))
        np.testing.assert_allclose(
            decode("dot.mp4")[1], np.full((1, 16, 16, 3), 90), atol=2
        )

    def test_frames_keep_their_pace_and_follow_on_after_a_seek(self):
        levels = np.arange(20) * 12
        self.write_video("a.mkv", [bytes([v]) * 64**2 for v in levels], 64, 64)
        filters = "cudabox method=fill color=0xff0000 regions=roi-meta"
        with (
            gstcudafilters.open("a.mkv", "cudatensor", start=1, rate=5) as frames,
            gstcudafilters.writer("b.mp4", filters) as output,
        ):
            for _ in range(2):
                for frame in frames:
                    output.write(frame.picture, frame.to_source([[0, 0, 160, 160]]))
                frames.seek(1.6)
        times, pictures = decode("b.mp4")
        self.assertEqual(probe("b.mp4")["r_frame_rate"], "5/1")
        np.testing.assert_allclose(times, np.arange(7) / 5, atol=1e-3)
        shown = levels[[10, 12, 14, 16, 18, 16, 18]]
        np.testing.assert_allclose(pictures[:, 40, 40, 1], shown, atol=3)
        np.testing.assert_allclose(pictures[:, 8, 8, 1], 76, atol=4)

    def start_program(self, ending, opening):
        program = f"""if True:
            import gstcudafilters as g, numpy, signal
            signal.signal(signal.SIGINT, signal.default_int_handler)
            noise = numpy.random.default_rng(1).integers(0, 255, (9, 64, 64), "u1")
            def work(output):
                for picture in noise:
                    output.write(picture)
                print(flush=True)
                {ending}
            {opening}
        """
        return self.spawn(*PYTHON, program, stderr=subprocess.PIPE)

    def test_a_file_plays_after_an_exception_and_after_ctrl_c(self):
        child = self.start_program("1 / 0", "with g.writer('a.mp4') as w: work(w)")
        self.assertIn("ZeroDivisionError", child.communicate(timeout=30)[1])
        self.assertEqual(len(decode("a.mp4")[0]), 9)

        ending = "while True: output.write(noise[0])"
        child = self.start_program(ending, "w = g.writer('b.mp4'); work(w)")
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        self.assertIn("KeyboardInterrupt", child.communicate(timeout=30)[1])
        self.assertGreaterEqual(len(decode("b.mp4")[0]), 9)

    def test_a_full_disk(self):
        for name, count in ("a.mp4", 1), ("a.mkv", 10_000):
            Path(name).symlink_to("/dev/full")
            with (
                self.assertRaisesRegex(gstcudafilters.Error, "No space left"),
                gstcudafilters.writer(name) as output,
            ):
                for written in range(count):
                    output.write(BLACK)
            self.assertLess(written, 1000)


# A child process would not have the fake driver's plugin.
if ON_GPU:
    del Window
support.main()
