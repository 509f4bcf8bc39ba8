# SPDX-License-Identifier: LGPL-2.1-or-later
"""Each array library, as a consumer of frames and batches and a producer of pictures."""

import os

from package import HEIGHT, MIRROR, ON_GPU, WIDTH, Case, gstcudafilters, np, support

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"


class Library:
    """A subclass has `take`, `upload` and `download` for its arrays."""

    def test_consumer(self):
        noise = self.write_noise(3)
        tensor = f"cudatensor type=uint8 channels=gray width={WIDTH} height={HEIGHT}"
        padded = self.first("noise.mkv", MIRROR)
        self.assert_equal(self.download(self.take(padded)), noise[0, :, ::-1])

        with gstcudafilters.open_many(["noise.mkv"] * 2, tensor) as batches:
            for batch, gray in zip(batches, noise, strict=True):
                both = np.stack([gray.transpose(2, 0, 1)] * 2)
                self.assert_equal(self.download(self.take(batch)), both)
                self.assert_equal(self.download(self.take(batch[1])), both[1:])
                self.assert_equal(self.download(self.take(batch[0].picture)), gray)

    def test_producer(self):
        rgb = np.random.default_rng(1).integers(0, 256, (3, HEIGHT, WIDTH), np.uint8)
        boxes = self.upload(np.float32([[3, 2, 13, 12, 0.75, 1]]))
        for change in [
            lambda planes: planes[1],
            lambda planes: planes[1, 1:, 3:50, None],
            lambda planes: planes[1, ::2, ::2],
            lambda planes: planes.swapaxes(0, 2),
        ]:
            picture, expected = change(self.upload(rgb)), change(rgb)
            filters = "cudatrack ! cudarescale ! video/x-raw,format=RGB ! cudaminmax"
            with gstcudafilters.writer(None, filters) as output:
                for _ in range(3):
                    results = output.write(picture, boxes, ["cat", "dog"])
            gray = np.atleast_3d(expected) * np.ones(3) @ [0.299, 0.587, 0.114]
            fields = results["cudaminmax"]
            self.assertEqual((fields["height"], fields["width"]), gray.shape)
            self.assertAlmostEqual(fields["mean"], gray.mean(), delta=0.05)
            brightest = gray[fields["max-y"], fields["max-x"]]
            self.assertAlmostEqual(brightest, gray.max(), delta=1)
            (found,) = results["cudatrack"]["objects"]
            self.assertEqual([found[key] for key in ("label", "x")], ["dog", 3])


class NumPy(Library, Case):
    take = upload = download = staticmethod(np.asarray)


class Torch(Library, Case):
    def setUp(self):
        super().setUp()
        self.torch = support.require_module("torch")
        self.take = self.torch.from_dlpack

    def upload(self, array):
        return self.torch.from_numpy(array).to("cuda" if ON_GPU else "cpu")

    def download(self, array):
        self.assertEqual(array.is_cuda, ON_GPU)
        return array.cpu().numpy()


class Jax(Library, Case):
    download = staticmethod(np.asarray)

    def setUp(self):
        super().setUp()
        jnp = support.require_module("jax.numpy")
        self.take, self.upload = jnp.from_dlpack, jnp.asarray


if ON_GPU:

    class CuPy(Library, Case):
        def setUp(self):
            super().setUp()
            cupy = support.require_module("cupy")
            self.take, self.upload = cupy.from_dlpack, cupy.asarray
            self.download = cupy.asnumpy


support.main()
