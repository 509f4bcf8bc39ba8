# SPDX-License-Identifier: LGPL-2.1-or-later
"""Many files and cameras in batches."""

import resource
import sys
import time
import warnings
from pathlib import Path

from package import HEIGHT, MIRROR, WIDTH, Case, gstcudafilters, np, support

sys.path.append(str(Path(__file__).parents[1] / "sources"))
import peers

TENSOR = (
    f"cudatensor type=uint8 layout=nhwc channels=gray width={WIDTH} height={HEIGHT}"
)


class Files(Case):
    def test_files_go_in_step_until_each_ends(self):
        clips = [self.write_noise(count, f"{count}.mkv") for count in (12, 3, 20)]
        names = "12.mkv", Path("3.mkv"), "20.mkv"
        slow = [TENSOR, TENSOR, f"identity sleep-time=5000 ! {TENSOR}"]
        for filters in ["", slow]:
            batches = list(gstcudafilters.open_many(names, filters))
            self.assertEqual(len(batches), 20)
            for i, batch in enumerate(batches):
                sources = [j for j, clip in enumerate(clips) if i < len(clip)]
                self.assertEqual([frame.source for frame in batch], sources)
                expected = np.array([clips[j][i] for j in sources])
                self.assert_equal(batch.numpy(), expected)
                self.assert_equal(batch[-1:].numpy(), expected[-1:])

    def test_the_options_apply_to_each(self):
        self.write_noise(40)
        batches = gstcudafilters.open_many(["noise.mkv"] * 2, start=2, stop=3, rate=2)
        times = [[frame.timestamp for frame in batch] for batch in batches]
        self.assertEqual(times, [[2, 2], [2.5, 2.5]])

    def test_frames_of_different_sizes_are_no_array(self):
        self.write_noise(1)
        filters = ["", f"{MIRROR} crop-top=1"]
        (batch,) = gstcudafilters.open_many(["noise.mkv"] * 2, filters)
        self.assertEqual([len(frame.numpy()) for frame in batch], [HEIGHT, HEIGHT - 1])
        with self.assertRaisesRegex(BufferError, "differ in shape.*cudatensor"):
            batch.numpy()

    def test_a_failure_is_raised_after_the_others_have_ended(self):
        self.write_noise(8)
        filters = ["", "identity error-after=3"]
        sizes = []
        with (
            self.assertWarnsRegex(RuntimeWarning, "Source 1.*Failed after"),
            self.assertRaisesRegex(gstcudafilters.Error, "Source 1.*Failed after"),
        ):
            sizes += map(len, gstcudafilters.open_many(["noise.mkv"] * 2, filters))
        self.assertEqual(sizes, [2, 2, 1, 1, 1, 1, 1, 1])

    def test_more_sources_than_the_limit_of_descriptors_allows(self):
        noise = self.write_noise(1)
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        self.addCleanup(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, limits[1]))
        (batch,) = gstcudafilters.open_many(["noise.mkv"] * 32)
        self.assert_equal(batch.numpy(), noise.repeat(32, 0))

    def test_mistakes(self):
        self.write_noise(1)
        for kind, cause, arguments in [
            (gstcudafilters.Error, "Source 1.*gone", [["noise.mkv", "gone", "x"]]),
            (TypeError, "list of sources", ["noise.mkv"]),
            (ValueError, "no sources", [[]]),
            (ValueError, "1 sources, but 2", [["noise.mkv"], ["", ""]]),
        ]:
            with self.assertRaisesRegex(kind, cause):
                gstcudafilters.open_many(*arguments)


class Cameras(Case):
    def read_until(self, batches, condition):
        """Returns the frames up to the first that meets the condition."""
        frames = []
        deadline = time.monotonic() + support.TIMEOUT
        while not any(map(condition, batch := next(batches))):
            self.assertLess(time.monotonic(), deadline)
            frames += batch
        return frames + list(batch)

    def test_a_camera_that_stalls_or_dies_holds_up_no_other_and_comes_back(self):
        steady, shaky = peers.MjpegServer(self), peers.MjpegServer(self)
        self.addCleanup(shaky.resume)
        urls = steady.location, shaky.location

        def is_back(frame):
            return any(event.get("reason") == "condition" for event in frame.events)

        with (
            gstcudafilters.open_many(
                urls, TENSOR, reconnect=True, timeout=1
            ) as batches,
            warnings.catch_warnings(record=True) as caught,
        ):
            # This filter drops repeats, and the second stall is one.
            warnings.simplefilter("default")
            stall = shaky.stall, shaky.resume
            for lose, restore in stall, stall, (shaky.kill, shaky.start):
                self.read_until(batches, lambda frame: frame.source == 1)
                caught.clear()
                lose()
                self.read_until(batches, lambda _: caught)
                self.assertRegex(str(caught[0].message), "Source 1.*No signal")
                alone = [[frame.source for frame in next(batches)] for _ in range(8)]
                self.assertEqual(alone[2:], [[0]] * 6)

                restore()
                frames = self.read_until(
                    batches, lambda f: f.source == 1 and is_back(f)
                )
                states = [(e["name"], e["active"]) for e in frames[-1].events]
                self.assertEqual(states, [("no-signal", True), ("no-signal", False)])

    def test_files_lose_nothing_beside_a_camera_that_never_comes(self):
        noise = self.write_noise(10)
        sources = f"http://127.0.0.1:{peers.free_port()}/", "noise.mkv"
        with gstcudafilters.open_many(sources, reconnect=True) as batches:
            self.assert_equal(
                np.array([next(batches).numpy()[0] for _ in noise]), noise
            )

    def test_a_slow_reader_gets_the_newest_frame_and_all_events(self):
        camera = peers.MjpegServer(self)
        filters = "cudaminmax log-location=log log=results alarms=on,field=max,above=0"
        with gstcudafilters.open_many([camera.location], filters) as batches:
            log = Path("log")
            while not log.exists() or (seen := log.read_text().count("\n")) < 15:
                time.sleep(0.05)
            (frame,) = next(batches)
            lines = log.read_text().splitlines()
        stamp = f'"timestamp":{frame.results["cudaminmax"]["timestamp"]},'
        self.assertIn(stamp, "".join(lines[seen - 2 :]))
        self.assertEqual([event["name"] for event in frame.events], ["on"])


support.main()
