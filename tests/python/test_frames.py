# SPDX-License-Identifier: LGPL-2.1-or-later
"""Frames as arrays, their results, and the way back to the source."""

import gc
import pickle
from pathlib import Path

from package import HEIGHT, MIRROR, ON_GPU, WIDTH, Case, gstcudafilters, np, support


class Arrays(Case):
    def setUp(self):
        super().setUp()
        self.noise = self.write_noise(30)

    def test_a_slow_reader_gets_every_frame_and_may_keep_them(self):
        with gstcudafilters.open("noise.mkv", MIRROR) as frames:
            kept = [(frame.timestamp, frame.numpy()) for frame in frames]
        del frames
        gc.collect()
        times, arrays = zip(*kept)
        self.assert_equal(np.array(arrays), self.noise[:, :, ::-1])
        np.testing.assert_allclose(times, np.arange(30) / 10)

    def test_an_array_is_not_overwritten_while_others_are_dropped(self):
        with gstcudafilters.open("noise.mkv", MIRROR) as frames:
            kept = next(frames).numpy()
            self.assertEqual(sum(1 for _ in frames), 29)
        self.assert_equal(kept, self.noise[0, :, ::-1])

    def test_packed_formats(self):
        gray = self.noise[0]
        opaque = np.full_like(gray, 255)
        for name, expected in {
            "RGB": np.dstack([gray] * 3),
            "BGRA": np.dstack([gray, gray, gray, opaque]),
            "ARGB": np.dstack([opaque, gray, gray, gray]),
            "GRAY16_LE": gray.astype(np.uint16) * 257,
        }.items():
            with self.subTest(name):
                frame = self.first(
                    "noise.mkv", f"cudarescale ! video/x-raw,format={name}"
                )
                self.assert_equal(frame.numpy(), expected)

    def test_colour_comes_as_rgb_and_gray_as_gray(self):
        support.require_elements("matroskamux")
        self.launch(
            "videotestsrc pattern=red num-buffers=1"
            " ! video/x-raw,format=I420,width=64,height=48"
            " ! matroskamux ! filesink location=red.mkv"
        )
        for filters in ["", "queue", "cudaminmax", "cudabox ! queue"]:
            with self.subTest(filters):
                pixels = self.first("red.mkv", filters).numpy()
                self.assertEqual(pixels.shape, (48, 64, 3))
                np.testing.assert_allclose(pixels[9, 9], [255, 0, 0], atol=2)
        self.assertEqual(self.first("red.mkv", "cudagray").numpy().shape, (48, 64, 1))

    def test_a_planar_frame_has_results_but_no_array(self):
        frame = self.first("noise.mkv", "cudaminmax ! video/x-raw,format=NV12")
        self.assertEqual(frame.results["cudaminmax"]["max"], self.noise[0].max())
        with self.assertRaisesRegex(BufferError, "packed RGB.*NV12"):
            frame.numpy()

    def test_only_a_copy_is_writable(self):
        frame = self.first("noise.mkv")
        self.assertFalse(frame.numpy().flags.writeable)
        np.array(frame, copy=True)[:] = 0
        self.assert_equal(np.asarray(frame), self.noise[0])

    def test_padded_rows_are_packed(self):
        self.assertTrue(self.first("noise.mkv", MIRROR).numpy().flags.c_contiguous)

    def test_a_device_may_be_chosen(self):
        with gstcudafilters.open("noise.mkv", MIRROR, device="cpu") as frames:
            self.assertEqual(next(frames).__dlpack_device__(), (1, 0))
        if ON_GPU:
            with self.assertRaisesRegex(gstcudafilters.Error, "77"):
                gstcudafilters.open("noise.mkv", device="cuda:77")

    def test_the_device_is_the_back_ends(self):
        for filters in ["", MIRROR, "cudaminmax"]:
            frame = self.first("noise.mkv", filters)
            self.assertEqual(frame.__dlpack_device__(), (2 if ON_GPU else 1, 0))

    def test_what_a_consumer_may_ask_for(self):
        frame = self.first("noise.mkv", MIRROR)
        self.assertIn('"dltensor"', repr(frame.__dlpack__()))
        self.assertIn('"dltensor"', repr(frame.__dlpack__(max_version=(0, 8))))
        self.assertIn("_versioned", repr(frame.__dlpack__(max_version=(1, 3))))
        with self.assertRaisesRegex(BufferError, r"not \(2, 7\)"):
            frame.__dlpack__(dl_device=(2, 7))
        with self.assertRaisesRegex(ValueError, "not a CUDA stream"):
            frame.__dlpack__(stream=-2)

    def test_tensors(self):
        gray = self.noise[0]
        size = f"cudatensor width={WIDTH} height={HEIGHT}"
        planes = np.stack([gray[..., 0]] * 3)[None]

        tensor = self.first("noise.mkv", f"{size} type=uint8 layout=nhwc").numpy()
        self.assert_equal(tensor, np.dstack([gray] * 3)[None])
        for name in ["float16", "float32"]:
            tensor = self.first("noise.mkv", f"{size} type={name}").numpy()
            self.assertEqual((tensor.dtype, tensor.shape), (name, planes.shape))
            np.testing.assert_allclose(tensor, planes / 255, atol=1e-3)


class Tensors(Case):
    def test_the_picture_is_the_tensors_input(self):
        noise = self.write_noise(12)
        crop = "cudarescale crop-left=5"
        for filters in [f"{crop} ! cudatensor", f"{crop} ! cudatensor ! queue"]:
            frames = list(gstcudafilters.open("noise.mkv", filters))
            pictures = [frame.picture.numpy() for frame in frames]
            self.assert_equal(np.array(pictures), noise[:, :, 5:])
        frame = frames[3]
        self.assertEqual((frame.picture.timestamp, frame.count), (0.3, 1))
        self.assertIs(frame.picture.picture, frame.picture)
        across = [0, 320, 640, 320]
        np.testing.assert_allclose(frame.to_picture(across), [0, 24, 56, 24], atol=0.1)
        np.testing.assert_allclose(frame.to_source(across), [5, 24, 61, 24], atol=0.1)

    def test_a_picture_in_yuv_is_read_as_rgb(self):
        support.require_elements("matroskamux")
        self.launch(
            "videotestsrc pattern=red num-buffers=1"
            " ! video/x-raw,format=I420,width=64,height=48"
            " ! matroskamux ! filesink location=red.mkv"
        )
        pixels = self.first("red.mkv", "cudatensor").picture.numpy()
        np.testing.assert_allclose(pixels, np.tile([255, 0, 0], (48, 64, 1)), atol=2)

    def test_count_is_the_items_in_use(self):
        pictures = np.zeros((3, 48, 96), np.uint8)
        pictures[1:, 10:30, 10:30] = pictures[2, 10:30, 50:70] = 255
        self.write_video("blobs.mkv", [pictures.tobytes()], 96, 48)
        filters = "cudablobs ! cudatensor regions=roi-meta width=8 height=8"
        frames = gstcudafilters.open("blobs.mkv", filters)
        self.assertEqual([frame.count for frame in frames], [0, 1, 2])


class Results(Case):
    def test_events_come_with_their_frame(self):
        levels = [0, 0, 200, 200, 0, 0, 0, 0, 200]
        self.write_video("a.mkv", [bytes([v]) * 16 for v in levels], 4, 4)
        watch = "cudaminmax name=eye alarms=lit,field=mean,above=100"
        for filters in [watch, f"{watch} ! queue ! identity sleep-time=2000"]:
            with gstcudafilters.open("a.mkv", filters) as stream:
                frames = list(stream)
            states = [[event["active"] for event in frame.events] for frame in frames]
            self.assertEqual(states, [[], [], [True], [], [False], [], [], [], [True]])
            self.assertEqual([event["reason"] for event in stream.events], ["end"])
        both = frames[2].results, frames[2].events
        self.assertEqual(pickle.loads(pickle.dumps(both)), both)
        self.assertEqual(
            [frames[2].events[0][key] for key in ("type", "source", "name", "value")],
            ["cudaalarm", "eye", "lit", 200],
        )

    def test_fields_and_zones(self):
        noise = self.write_noise(3)
        filters = (
            'cudaminmax histogram-bins=4 zones="door,x=2,y=3,width=10,height=5,label=Tür"'
            " ! cudatensor"
        )
        with gstcudafilters.open("noise.mkv", filters) as frames:
            for frame, gray in zip(frames, noise, strict=True):
                self.assertEqual(len(frame.results), 2)
                fields = frame.results["cudaminmax"]
                self.assertAlmostEqual(fields["mean"], gray.mean())
                self.assertEqual(
                    fields["histogram"], list(np.bincount(gray.ravel() >> 6))
                )
                self.assertEqual(fields["zones"]["door"]["min"], gray[3:8, 2:12].min())
                self.assertEqual(fields["zones"]["door"]["label"], "Tür")

    def test_two_of_a_kind(self):
        (gray,) = self.write_noise(1)
        filters = "cudaminmax name=all ! cudaminmax name=top roi-height=1"
        with gstcudafilters.open("noise.mkv", filters) as frames:
            results = next(iter(frames)).results
        self.assertAlmostEqual(results["all"]["mean"], gray.mean())
        self.assertAlmostEqual(results["top"]["mean"], gray[0].mean())
        self.assertEqual(results["cudaminmax"], results["top"])

    def test_frames_that_were_not_measured_have_none(self):
        self.write_noise(4)
        with gstcudafilters.open(
            "noise.mkv", "cudaminmax interval=200000000"
        ) as frames:
            self.assertEqual([len(frame.results) for frame in frames], [2, 0, 2, 0])


class ToSource(Case):
    BOX = 24, 20, 40, 28

    def setUp(self):
        super().setUp()
        picture = np.zeros((48, 96), np.uint8)
        picture[20:28, 24:40] = 255
        self.write_video("box.mkv", [picture.tobytes()], 96, 48)

    def test_a_box_that_is_found_in_the_output_lands_on_the_sources(self):
        framing = "cudarescale crop-left=8 crop-top=4 video-direction"
        tensor = "cudatensor type=uint8 layout=nhwc width=192 height=192"
        for filters in [
            "",
            f"{framing}=90r",
            f"{framing}=180 ! video/x-raw,width=300,height=300,pixel-aspect-ratio=1/1",
            f"{framing}=ul-lr ! cudabox ! queue ! cudaminmax ! {framing}=vert",
            "videoscale ! video/x-raw,width=192,height=96 ! cudagray",
            tensor,
            f"{tensor} fit=crop",
            f"{framing}=90l ! cudaminmax ! {tensor} fit=stretch",
        ]:
            with self.subTest(filters):
                frame = self.first("box.mkv", filters)
                pixels = frame.numpy()[..., 0].squeeze()
                ys, xs = np.nonzero(pixels > 127)
                found = [[xs.min(), ys.min(), xs.max() + 1, ys.max() + 1]]
                np.testing.assert_allclose(frame.to_source(found), [self.BOX], atol=0.5)

    def test_a_point_is_followed_back_through_warps(self):
        lens = "[-0.3, 0.1, 0.01, -0.02, 0, 0.2, 0, 0]"
        Path("lens.yml").write_text(f"K: [70, 0, 48, 0, 70, 24, 0, 0, 1]\nD: {lens}")
        ramps = np.uint8(2 * np.indices((96, 48)).transpose(0, 2, 1) + 1)
        self.write_video("ramps.mkv", [ramp.tobytes() for ramp in ramps], 96, 48)
        fisheye = "cudawarp fisheye-fov=60 tilt=5 zoom=0.6"
        double = "videoscale ! video/x-raw,width=176,height=96"
        for filters in [
            "cudawarp roll=20 zoom=0.7",
            "cudawarp calibration-location=lens.yml zoom=0.7 ! queue ! cudaminmax",
            f"cudarescale crop-left=8 ! {fisheye} ! {double} ! cudawarp pan=6 roll=180",
        ]:
            with (
                self.subTest(filters),
                gstcudafilters.open("ramps.mkv", filters) as frames,
            ):
                across, down = frames
                places = np.dstack([across.numpy(), down.numpy()]) / 2
                y, x = len(places) // 3, len(places[0]) // 4
                point = across.to_source([x + 0.5, y + 0.5] * 2)
                np.testing.assert_allclose(point[:2], places[y, x], atol=0.6)

                box = across.to_source([x + 0.5, y + 0.5, 2 * x + 0.5, 2 * y + 0.5])
                seen = places[y : 2 * y + 1, x : 2 * x + 1].reshape(-1, 2)
                np.testing.assert_allclose(box, [*seen.min(0), *seen.max(0)], atol=0.6)

    def test_shapes_of_boxes(self):
        frame = self.first("box.mkv", "cudarescale crop-left=8")
        scored = np.array([[[0, 1, 2, 3, 0.5, 7]]])
        self.assertEqual(frame.to_source(scored).tolist(), [[[8, 1, 10, 3, 0.5, 7]]])
        self.assertEqual(scored[0, 0, 0], 0)
        self.assertEqual(frame.to_source([0, 1, 2, 3]).tolist(), [8, 1, 10, 3])
        self.assertEqual(frame.to_source([]).shape, (0, 4))
        self.assertEqual(frame.to_source(np.empty((0, 6))).shape, (0, 6))
        with self.assertRaisesRegex(ValueError, r"x1, y1, x2, y2.*\(1, 3\)"):
            frame.to_source([[1, 2, 3]])
        with self.assertRaisesRegex(IndexError, "no item 1"):
            frame.to_source([], item=1)

    def test_borders_are_refused(self):
        square = "video/x-raw,width=96,height=96,pixel-aspect-ratio=1/1"
        for scaler in ["videoscale", "( videoscale )"]:
            frame = self.first("box.mkv", f"{scaler} ! {square} ! cudatensor")
            with self.assertRaisesRegex(ValueError, "videoscale with borders"):
                frame.to_source([self.BOX])
        frame = self.first("box.mkv", f"videoscale add-borders=false ! {square}")
        self.assertEqual(frame.to_source([24, 40, 40, 56]).tolist(), list(self.BOX))

    def test_an_element_that_hides_its_geometry_is_named(self):
        support.require_elements("videoflip")
        frame = self.first("box.mkv", "videoflip method=rotate-180")
        with self.assertRaisesRegex(ValueError, "videoflip"):
            frame.to_source([self.BOX])


support.main()
