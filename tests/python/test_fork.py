# SPDX-License-Identifier: LGPL-2.1-or-later
"""Forked workers, whose parent has used the package."""

import multiprocessing
import socket

from package import MIRROR, ON_GPU, Case, gstcudafilters, np, support

FORK = multiprocessing.get_context("fork")
inherited = []


def read(start):
    with (
        gstcudafilters.open("noise.mkv", f"queue ! {MIRROR}", start=start) as frames,
        gstcudafilters.writer(None, "cudaminmax") as output,
    ):
        frame = next(frames)
        return frame.numpy(), output.write(frame)["cudaminmax"]["max"]


def read_many(count):
    streams = [gstcudafilters.open("noise.mkv", MIRROR) for _ in range(count)]
    return [next(stream).numpy() for stream in streams]


def use_inherited():
    return next(inherited[0])


def in_child(function, *arguments):
    with FORK.Pool(1) as pool:
        return pool.apply_async(function, arguments).get(support.TIMEOUT)


class Clips:
    def __len__(self):
        return 6

    def __getitem__(self, index):
        return read(index / 2)[0].copy()


class Forks(Case):
    def setUp(self):
        super().setUp()
        self.noise = self.write_noise(30)[:, :, ::-1]
        read(2)

    def load(self, method):
        data = support.require_module("torch.utils.data")
        loader = data.DataLoader(
            Clips(), 3, num_workers=2, timeout=60, multiprocessing_context=method
        )
        return np.concatenate([batch.numpy() for batch in loader])


class WithoutCuda(Forks):
    def test_a_pool_works(self):
        with FORK.Pool(2) as pool:
            found = pool.map_async(read, np.arange(6) / 2).get(support.TIMEOUT)
        self.assert_equal(np.array([pixels for pixels, _ in found]), self.noise[::5])
        self.assertEqual(
            [top for _, top in found], list(self.noise[::5].max((1, 2, 3)))
        )

    def test_a_child_opens_streams_while_others_start(self):
        self.assert_equal(np.array(in_child(read_many, 60)), self.noise[[0] * 60])

    def test_the_parents_open_stream_stays_the_parents(self):
        with gstcudafilters.open("noise.mkv", MIRROR) as frames:
            inherited[:] = [frames]
            next(frames)
            self.assert_equal(in_child(read, 2)[0], self.noise[20])
            with self.assertRaisesRegex(gstcudafilters.Error, "before a fork"):
                in_child(use_inherited)
            self.assert_equal(np.array([f.numpy() for f in frames]), self.noise[1:])

    def test_a_live_source_in_the_parent_is_refused(self):
        support.require_elements("udpsrc")
        with socket.socket(type=socket.SOCK_DGRAM) as free:
            free.bind(("127.0.0.1", 0))
            uri = f"udp://127.0.0.1:{free.getsockname()[1]}"
        with (
            gstcudafilters.open(uri),
            self.assertRaisesRegex(gstcudafilters.Error, "writing a stream.*spawn"),
        ):
            in_child(read, 0)

    def test_a_data_loader_works_in_each_epoch(self):
        for _ in range(2):
            self.assert_equal(self.load("fork"), self.noise[::5])


class WithCuda(Forks):
    def test_a_pool_is_told_to_spawn(self):
        with self.assertRaisesRegex(gstcudafilters.Error, "had used CUDA.*spawn"):
            in_child(read, 0)

    def test_a_data_loader_works_once_it_spawns(self):
        with self.assertRaisesRegex(gstcudafilters.Error, "had used CUDA.*spawn"):
            self.load("fork")
        self.assert_equal(self.load("spawn"), self.noise[::5])


del globals()["WithoutCuda" if ON_GPU else "WithCuda"]
if __name__ == "__main__":
    support.main()
