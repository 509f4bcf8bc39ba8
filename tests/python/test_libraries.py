# SPDX-License-Identifier: LGPL-2.1-or-later
"""PyTorch and CuPy on a GPU, as slow consumers on streams of their own."""

import gc

from package import Case, gstcudafilters, np, support

try:
    import cupy
    import torch
except ImportError as missing:
    support.skip(missing)

COUNT, WIDTH, HEIGHT = 40, 320, 240
TENSOR = f"cudatensor channels=gray width={WIDTH} height={HEIGHT}"
# This is about 5 ms, in which the pipeline could overwrite many frames.
PAUSE_CYCLES = 10_000_000

cupy_pause = cupy.RawKernel(
    """extern "C" __global__ void pause_for (long long cycles) {
      for (long long start = clock64 (); clock64 () - start < cycles;) {}
    }""",
    "pause_for",
)


class Libraries(Case):
    def setUp(self):
        super().setUp()
        self.noise = self.write_noise(COUNT, width=WIDTH, height=HEIGHT)

    def assert_all_frames(self, tensors):
        samples = np.rint(tensors * 255).astype(np.uint8)
        self.assert_equal(samples.reshape(self.noise.shape), self.noise)

    def check_torch(self, import_on, read_on):
        # Nothing is allocated or loaded in the loop, as that could wait for the GPU.
        copies = torch.zeros(COUNT, 1, 1, HEIGHT, WIDTH, device="cuda")
        torch.cuda._sleep(1)
        torch.cuda.synchronize()
        addresses, drops_before_read = set(), 0

        with gstcudafilters.open("noise.mkv", TENSOR) as frames:
            for i in range(COUNT):
                with torch.cuda.stream(import_on):
                    tensor = torch.from_dlpack(next(frames))
                read_on.wait_stream(import_on)
                with torch.cuda.stream(read_on):
                    torch.cuda._sleep(PAUSE_CYCLES)
                    copies[i].copy_(tensor)
                addresses.add(tensor.data_ptr())
                del tensor
                drops_before_read += not read_on.query()

        torch.cuda.synchronize()
        self.assert_all_frames(copies.cpu().numpy())
        self.assertLess(len(addresses), COUNT / 3, "no memory was reused")
        self.assertGreater(drops_before_read, COUNT / 2, "dropping waits for the GPU")

    def test_torch_on_its_own_stream(self):
        stream = torch.cuda.Stream()
        self.check_torch(stream, stream)

    def test_torch_on_the_default_stream(self):
        self.check_torch(torch.cuda.default_stream(), torch.cuda.default_stream())

    def test_torch_on_another_stream_than_it_named(self):
        self.check_torch(torch.cuda.default_stream(), torch.cuda.Stream())

    def test_cupy_on_streams_that_it_destroys(self):
        copies = cupy.zeros((COUNT, 1, 1, HEIGHT, WIDTH), cupy.float32)
        cupy_pause((1,), (1,), (np.int64(1),))
        cupy.cuda.Device().synchronize()

        with gstcudafilters.open("noise.mkv", TENSOR) as frames:
            for i in range(COUNT):
                with cupy.cuda.Stream(non_blocking=True):
                    array = cupy.from_dlpack(next(frames))
                    cupy_pause((1,), (1,), (np.int64(PAUSE_CYCLES),))
                    copies[i] = array
                del array

        cupy.cuda.Device().synchronize()
        self.assert_all_frames(copies.get())

    def test_held_arrays_outlast_their_pipeline_and_the_next(self):
        with gstcudafilters.open("noise.mkv", TENSOR) as frames:
            held = [
                (cupy if i % 2 else torch).from_dlpack(frame)
                for i, frame in enumerate(frames)
            ]
        del frames
        gc.collect()
        with gstcudafilters.open("noise.mkv", f"cudabox ! {TENSOR}") as frames:
            self.assertEqual(sum(1 for _ in frames), COUNT)
        hosts = [x.get() if i % 2 else x.cpu().numpy() for i, x in enumerate(held)]
        self.assert_all_frames(np.array(hosts))

    def test_padded_rows_and_boxes_on_the_gpu(self):
        frame = self.first(
            "noise.mkv", "cudarescale crop-left=3 ! video/x-raw,format=RGB"
        )
        expected = self.noise[0, :, 3:].repeat(3, 2)
        self.assert_equal(torch.from_dlpack(frame).cpu().numpy(), expected)
        self.assert_equal(cupy.from_dlpack(frame).get(), expected)
        for boxes in [torch.ones(1, 4, device="cuda"), cupy.ones((1, 4))]:
            self.assertEqual(frame.to_source(boxes).tolist(), [[4, 1, 4, 1]])

    def test_a_picture_that_is_still_being_computed_on_another_stream(self):
        source = torch.from_numpy(self.noise.copy()).cuda()
        picture = torch.zeros_like(source[0])
        torch.cuda.synchronize()
        with (
            gstcudafilters.writer(None, "cudaminmax") as output,
            torch.cuda.stream(torch.cuda.Stream()),
        ):
            for i in range(8):
                torch.cuda._sleep(PAUSE_CYCLES)
                mean = output.write(picture.copy_(source[i]))["cudaminmax"]["mean"]
                self.assertAlmostEqual(mean, self.noise[i].mean())

    def test_nvdec_feeds_a_network(self):
        support.require_elements("nvh264dec")
        clip = support.media("car-detection.mp4")
        network = torch.nn.Sequential(torch.nn.AvgPool2d(32), torch.nn.Flatten())

        def outputs(backend, count):
            with gstcudafilters.open(clip, f"cudatensor backend={backend}") as frames:
                tensors = (torch.from_dlpack(next(frames)) for _ in range(count))
                return torch.cat([network(tensor) for tensor in tensors])

        on_gpu = outputs("cuda", 377)
        self.assertTrue(on_gpu.is_cuda)
        torch.testing.assert_close(
            on_gpu[:20].cpu(), outputs("cpu", 20), atol=1e-4, rtol=0
        )


support.main()
