# SPDX-License-Identifier: LGPL-2.1-or-later
"""A consumer on its own streams. The fake driver aborts on any missing wait."""

import consumer
from package import HEIGHT, MIRROR, WIDTH, Case, gstcudafilters, np, support

# This leaves rows that need no padding, so that a frame is shared as it is.
DENSE = f"{MIRROR} crop-left={WIDTH - 48}"
TENSOR = f"cudatensor type=uint8 channels=gray width={WIDTH} height={HEIGHT}"


class Foreign:
    """A frame that a writer knows only as some library's array."""

    def __init__(self, frame):
        self.__dlpack__ = frame.__dlpack__
        self.__dlpack_device__ = frame.__dlpack_device__


class Streams(Case):
    def setUp(self):
        super().setUp()
        consumer.enter_primary_context(self)
        self.noise = self.write_noise(30)
        self.dense = self.noise[:, :, :-49:-1]

    def read_all(self, filters, start_reading, are_copies=False):
        arrays = []
        with gstcudafilters.open("noise.mkv", filters) as frames:
            for frame in frames:
                arrays.append(start_reading(frame))
                arrays[-1].drop()
        self.assertEqual({array.is_copy for array in arrays}, {are_copies})
        self.assertLess(len({array.address for array in arrays}), 12, "no reuse")
        return np.array([array.finish_reading() for array in arrays])

    def test_memory_is_reused_only_after_it_was_read(self):
        stream = consumer.new_stream()
        self.addCleanup(consumer.call, "cuStreamDestroy_v2", stream)

        def start_reading(frame):
            array = consumer.Borrowed(frame, stream=stream.value)
            array.start_reading(stream)
            return array

        self.assert_equal(self.read_all(DENSE, start_reading), self.dense)
        packed = self.read_all(MIRROR, start_reading, are_copies=True)
        self.assert_equal(packed, self.noise[:, :, ::-1])
        tensors = self.read_all(TENSOR, start_reading)
        self.assert_equal(tensors, self.noise.reshape(30, 1, 1, HEIGHT, WIDTH))

    def test_on_a_stream_that_the_package_never_saw_and_that_is_gone(self):
        def start_reading(frame):
            array = consumer.Borrowed(frame)
            stream = consumer.new_stream()
            event = consumer.create("cuEventCreate", 0)
            consumer.call("cuEventRecord", event, None)
            consumer.call("cuStreamWaitEvent", stream, event, 0)
            array.start_reading(stream)
            consumer.call("cuEventDestroy_v2", event)
            consumer.call("cuStreamDestroy_v2", stream)
            return array

        self.assert_equal(self.read_all(DENSE, start_reading), self.dense)
        packed = self.read_all(MIRROR, start_reading, are_copies=True)
        self.assert_equal(packed, self.noise[:, :, ::-1])

    def test_a_held_array_outlasts_other_frames_and_the_pipeline(self):
        with gstcudafilters.open("noise.mkv", MIRROR) as frames:
            array = consumer.Borrowed(next(frames))
            self.assertEqual(sum(1 for _ in frames), 29)
        array.start_reading(None)
        array.drop()
        self.assert_equal(array.finish_reading(), self.noise[0, :, ::-1])

    def test_terms(self):
        frame = self.first("noise.mkv", DENSE)
        for terms in [{"stream": -1}, {"copy": True}, {"copy": False}]:
            pixels, is_copy = consumer.read(frame, **terms)
            self.assert_equal(pixels, self.dense[0])
            self.assertEqual(is_copy, terms.get("copy", False))
        with self.assertRaises(BufferError):
            frame.__dlpack__(dl_device=(1, 0), copy=False)

    def assert_is_copied(self, filters, expected):
        frame = self.first("noise.mkv", filters)
        self.assert_equal(consumer.read(frame)[0], expected)
        self.assert_equal(frame.numpy(), expected)
        with self.assertRaisesRegex(BufferError, "needs a copy"):
            frame.__dlpack__(copy=False)

    def test_system_memory_is_copied(self):
        self.assert_is_copied("cudaminmax", self.noise[0])

    def test_cuda_memory_is_copied(self):
        if "CUDAMemory" not in support.run("gst-inspect-1.0", "cudarescale").stdout:
            self.skipTest("the plugin shares no CUDAMemory")
        filters = "cudarescale ! video/x-raw(memory:CUDAMemory),format=RGB"
        self.assert_is_copied(filters, self.noise[0].repeat(3, 2))

    def test_a_picture_in_cuda_memory_goes_to_a_writer_and_becomes_an_array(self):
        if "CUDAMemory" not in support.run("gst-inspect-1.0", "cudarescale").stdout:
            self.skipTest("the plugin shares no CUDAMemory")
        filters = (
            "cudarescale ! video/x-raw(memory:CUDAMemory),format=RGBA ! cudatensor"
        )
        with (
            gstcudafilters.open("noise.mkv", filters) as frames,
            gstcudafilters.writer(None, "cudatrack ! cudaminmax") as output,
        ):
            for frame, gray in zip(frames, self.noise, strict=True):
                fields = output.write(frame.picture, [[1, 1, 9, 9]])["cudaminmax"]
                self.assertAlmostEqual(fields["mean"], gray.mean())
                self.assert_equal(consumer.read(frame.picture)[0], gray.repeat(3, 2))

    def test_batches_on_streams_that_take_turns(self):
        streams = consumer.new_stream(), consumer.new_stream()
        arrays = []
        filters = [TENSOR, f"{MIRROR} ! {TENSOR}"]
        with gstcudafilters.open_many(["noise.mkv"] * 2, filters) as batches:
            for i, batch in enumerate(batches):
                arrays.append(consumer.Borrowed(batch, stream=streams[i % 2].value))
                arrays[-1].start_reading(streams[i % 2])
                arrays[-1].drop()
        for stream in streams:
            consumer.call("cuStreamDestroy_v2", stream)
        self.assertEqual(len({array.address for array in arrays}), 1, "no reuse")
        both = np.stack([self.noise, self.noise[:, :, ::-1]], 1)
        self.assert_equal(
            np.array([array.finish_reading() for array in arrays]),
            both.reshape(30, 2, 1, HEIGHT, WIDTH),
        )

    def test_a_writer_takes_arrays_on_the_gpu(self):
        for device in [None, "cpu"]:
            with (
                gstcudafilters.open("noise.mkv", MIRROR) as frames,
                gstcudafilters.writer(None, "cudaminmax", device=device) as output,
            ):
                for frame, gray in zip(frames, self.noise, strict=True):
                    fields = output.write(Foreign(frame))["cudaminmax"]
                    self.assertAlmostEqual(fields["mean"], gray.mean())

    def test_filters_on_the_cpu_give_arrays_on_the_host(self):
        frame = self.first("noise.mkv", f"{TENSOR} backend=cpu")
        self.assertEqual(frame.__dlpack_device__(), (1, 0))


support.main()
