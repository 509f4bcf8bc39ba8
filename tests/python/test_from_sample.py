# SPDX-License-Identifier: LGPL-2.1-or-later
"""Frames of a program's own PyGObject pipeline."""

from package import HEIGHT, ON_GPU, WIDTH, Case, gstcudafilters, np, support

if ON_GPU:
    import consumer


class FromSample(Case):
    def setUp(self):
        super().setUp()
        self.gst = support.require_gst()

    def frames_of(self, filters):
        pipeline = self.start_pipeline(
            f"filesrc location=noise.mkv ! matroskademux ! {filters}"
            " ! appsink name=sink sync=false"
        )
        while sample := support.pull_sample(pipeline):
            yield gstcudafilters.Frame.from_sample(sample)
        pipeline.set_state(self.gst.State.NULL)

    def test_frames_outlast_their_samples_and_pipeline(self):
        noise = self.write_noise(5)
        # Rows of 48 bytes need no padding, so such a frame is shared as it is.
        flip = f"cudarescale video-direction=vert crop-right={WIDTH - 48}"
        frames = list(self.frames_of(f"cudaminmax ! {flip}"))
        self.assertEqual([frame.timestamp for frame in frames], [0, 0.1, 0.2, 0.3, 0.4])
        for frame, gray in zip(frames, noise):
            self.assertAlmostEqual(frame.results["cudaminmax"]["mean"], gray.mean())
            self.assert_equal(frame.numpy(), gray[::-1, :48])

        if ON_GPU:
            # Any pipeline works in the primary context, unless it is given another.
            consumer.enter_primary_context(self)
            pixels, is_copy = consumer.read(frames[2])
            self.assert_equal(pixels, noise[2, ::-1, :48])
            self.assertFalse(is_copy)

    def test_boxes_go_to_the_input_of_cudatensor(self):
        self.write_noise(1)
        (frame,) = self.frames_of("cudatensor width=100 height=50 fit=stretch")
        boxes = frame.to_source([[0, 0, 100, 50]])
        np.testing.assert_allclose(boxes, [[0, 0, WIDTH, HEIGHT]], atol=1e-9)

    def test_each_item_of_a_batch_has_its_own_way_back(self):
        video = support.require_module("gi.repository.GstVideo")
        pipeline = self.start_pipeline(
            "appsrc name=source caps=video/x-raw,format=GRAY8,width=64,height=48"
            " ! cudatensor regions=roi-meta batch-size=4 width=8 height=8 fit=stretch"
            " ! appsink name=sink"
        )
        buffer = self.gst.Buffer.new_wrapped(bytes(64 * 48))
        video.buffer_add_video_region_of_interest_meta(buffer, "a", 2, 4, 10, 20)
        video.buffer_add_video_region_of_interest_meta(buffer, "b", 30, 8, 16, 6)
        pipeline.get_by_name("source").emit("push-buffer", buffer)

        frame = gstcudafilters.Frame.from_sample(support.pull_sample(pipeline))
        self.assertEqual(frame.numpy().shape, (4, 3, 8, 8))
        boxes = [frame.to_source([0, 0, 8, 8], item) for item in range(2)]
        np.testing.assert_allclose(boxes, [[2, 4, 12, 24], [30, 8, 46, 14]])
        with self.assertRaisesRegex(IndexError, "no item 2: the frame has 2"):
            frame.to_source([0, 0, 8, 8], 2)

    def frame_of(self, data, caps):
        buffer = self.gst.Buffer.new_wrapped(data)
        sample = self.gst.Sample.new(
            buffer, self.gst.Caps.from_string(caps), None, None
        )
        return gstcudafilters.Frame.from_sample(sample)

    def test_a_sample_made_by_hand(self):
        numbers = np.arange(-12, 12, dtype=np.int16).reshape(2, 3, 4)
        for dimensions in "4:3:2", "4:3:2:0:0:0:0:0", "4 : 3 : 2 : 0":
            caps = f'other/tensors,types=int16,dimensions="{dimensions}"'
            with self.subTest(dimensions):
                frame = self.frame_of(numbers.tobytes(), caps)
                self.assert_equal(np.from_dlpack(frame), numbers)
                self.assertIsNone(frame.timestamp)

    def test_bad_samples(self):
        with self.assertRaisesRegex(TypeError, "Gst.Sample, not Buffer"):
            gstcudafilters.Frame.from_sample(self.gst.Buffer.new())
        with self.assertRaisesRegex(ValueError, "needs a buffer"):
            gstcudafilters.Frame.from_sample(
                self.gst.Sample.new(None, None, None, None)
            )
        for caps, cause in {
            "other/tensors,types=uint8,dimensions=(string)4:4": "of 8 bytes",
            "video/x-raw,format=RGB,width=4,height=4": "of 8 bytes",
            "other/tensors,types=uint8,dimensions=(string)4:-1": "single tensors",
            "other/tensors,types=uint8,dimensions=(string)4:0:2": "single tensors",
            "other/tensors,types=int8,dimensions=2000000000:2000000000:99": "single",
            "audio/x-raw": "audio/x-raw",
        }.items():
            frame = self.frame_of(bytes(8), caps)
            with self.subTest(caps), self.assertRaisesRegex(BufferError, cause):
                frame.numpy()


support.main()
