# SPDX-License-Identifier: LGPL-2.1-or-later
"""Which frames a stream gives, and what it says of its source, beside FFmpeg."""

import math

from package import Case, decode, ffmpeg, gstcudafilters, np, probe, support

PATTERN = "-f lavfi -i testsrc2=64x48:30 -t 6 -pix_fmt yuv420p"
H264 = "-c:v libx264 -bf 3 -g 25 -x264-params b-adapt=0:scenecut=0"
UNEVEN = r"-vf 'select=lt(mod(n\,50)\,20)*gt(mod(n\,7)\,1)+eq(n\,179)+eq(n\,0)' -fps_mode vfr"
CLIPS = {
    "b-frames.mp4": H264,
    "b-frames.mkv": H264,
    "open-gop.mp4": f"{H264}:open-gop=1",
    "open-gop.mkv": f"{H264}:open-gop=1",
    "uneven.mp4": f"{UNEVEN} {H264}",
    "uneven.webm": f"{UNEVEN} -c:v libvpx -g 20 -deadline realtime",
    "b-frames.ts": H264,
}
# GStreamer's seeks in these give one frame the time of another.
INEXACT_CLIPS = {
    "fragments.mp4": f"{H264} -movflags frag_keyframe+empty_moov",
    "b-frames.avi": "-c:v mpeg4 -bf 2 -g 25",
    "b-frames.mpg": "-c:v mpeg2video -bf 2",
    "raw.mjpeg": "-pix_fmt yuvj420p",
}
# Luma is the decoder's own, so it can be compared exactly.
LUMA = "video/x-raw,format=GRAY8,colorimetry=2:0:0:0"


class Selection(Case):
    def setUp(self):
        super().setUp()
        support.require_elements("avdec_h264", "qtdemux", "vp8dec")

    def make(self, name):
        ffmpeg(f"{PATTERN} {CLIPS[name]} {name}")
        times, self.pictures = decode(name, "-vf extractplanes=y")
        self.times = times - times[0]

    def assert_frames(self, frames, indices):
        frames = list(frames)
        times = [frame.timestamp for frame in frames]
        np.testing.assert_allclose(times, self.times[indices], atol=1e-4)
        for frame, index in zip(frames, indices):
            self.assert_equal(frame.numpy(), self.pictures[index])

    def between(self, start, stop=math.inf):
        return np.flatnonzero((self.times > start - 1e-5) & (self.times < stop - 1e-5))

    def test_each_kind_of_file(self):
        for name in CLIPS:
            with self.subTest(name):
                if name.endswith(".ts"):
                    support.require_elements("tsdemux")
                self.make(name)
                self.check_spans(name)
                self.check_seeks(name)

    def check_spans(self, name):
        for start, stop in (
            (0, 0.5),
            (0.51, 1.01),
            (2.45, 3.5),
            (5.9, 9),
            (7, 8),
            (2, 2),
        ):
            frames = gstcudafilters.open(name, LUMA, start=start, stop=stop)
            self.assert_frames(frames, self.between(start, stop))

        # These are the first frames at or after each multiple of the period.
        marks = np.arange(1.2, 6, 0.4)
        firsts = sorted({int(i) for mark in marks for i in self.between(mark)[:1]})
        self.assert_frames(gstcudafilters.open(name, LUMA, start=1.2, rate=2.5), firsts)

    def check_seeks(self, name):
        with gstcudafilters.open(name, LUMA) as frames:
            around_keys = [24, 25, 26, 23, 49, 48, 0, 1, len(self.times) - 1]
            for index in [*around_keys, *range(len(self.times) - 2, 0, -13)]:
                frames.seek(self.times[index])
                self.assert_frames([next(frames)], [index])
                frames.seek(self.times[index - 1] + 0.002 if index else 0)
                self.assert_frames([next(frames)], [index])
            for seconds in 5.2, 100, 0:
                frames.seek(seconds)
                self.assert_frames(frames, self.between(seconds))

    def test_files_whose_seeks_are_inexact(self):
        for name, options in INEXACT_CLIPS.items():
            with self.subTest(name):
                ffmpeg(f"{PATTERN} -t 3 {options} {name}")
                whole = list(gstcudafilters.open(name, LUMA))
                self.assertEqual(len(whole), 90)
                self.times = np.array([frame.timestamp for frame in whole])
                self.pictures = [frame.numpy() for frame in whole]
                with gstcudafilters.open(name, LUMA, start=self.times[50]) as frames:
                    self.assert_frames(frames, np.arange(50, 90))
                    for index in 40, 0, 1, 77, 26, 89:
                        frames.seek(self.times[index])
                        self.assert_frames([next(frames)], [index])

    def test_ffmpeg_cuts_at_the_same_frames(self):
        self.make("b-frames.mkv")
        for start in 1 / 3, 2 / 3, 2.01:
            cut = f"-ss {start:.6f} -i b-frames.mkv -frames 3 -vf extractplanes=y"
            expected = ffmpeg(f"{cut} -fps_mode passthrough -f rawvideo -")
            frames = gstcudafilters.open("b-frames.mkv", LUMA, start=start)
            self.assertEqual(
                b"".join(next(frames).numpy().tobytes() for _ in range(3)), expected
            )

    def test_the_filters_see_only_the_selection_and_its_times(self):
        self.make("b-frames.mp4")
        filters = "cudaminmax log-location=log"
        frames = gstcudafilters.open("b-frames.mp4", filters, start=3, stop=5, rate=2)
        times = [frame.results["cudaminmax"]["running-time"] / 1e9 for frame in frames]
        np.testing.assert_allclose(times, [3, 3.5, 4, 4.5], atol=1e-6)
        with open("log") as log:
            self.assertEqual(len(log.readlines()), 4)
        frames.seek(4.2)
        np.testing.assert_allclose([frame.timestamp for frame in frames], [4.2, 4.7])

    def test_a_source_without_an_index_is_decoded_up_to_the_start(self):
        self.make("b-frames.mkv")
        ffmpeg("-i b-frames.mkv -c copy -live 1 -f matroska pipe.mkv")
        pipe = self.spawn("cat", "pipe.mkv").stdout.fileno()
        with gstcudafilters.open(f"/dev/fd/{pipe}", LUMA, start=4) as frames:
            with self.assertRaisesRegex(gstcudafilters.Error, "seek"):
                frames.seek(1)
            self.assert_frames(frames, self.between(4))

    def test_the_facts_of_a_source(self):
        ffmpeg(f"{PATTERN} -r 30000/1001 {H264} flat.mp4")
        ffmpeg("-i flat.mp4 -c copy -metadata:s:v rotate=90 a.mp4")
        with gstcudafilters.open("a.mp4", "cudatensor") as frames:
            self.assertEqual((frames.width, frames.height), (48, 64))
            self.assertAlmostEqual(frames.frame_rate, 30000 / 1001)
            duration = float(probe("a.mp4")["duration"])
            self.assertAlmostEqual(frames.duration, duration, delta=0.002)
        self.assertAlmostEqual(frames.duration, duration, delta=0.002)
        with self.assertRaisesRegex(ValueError, "closed"):
            frames.seek(0)
        self.assertEqual(gstcudafilters.open("a.mp4", rate=2).frame_rate, 2)

    def test_a_track(self):
        inputs = "-f lavfi -i color=s=32x16:d=0.2 -f lavfi -i color=s=48x16:d=0.2"
        ffmpeg(f"{inputs} -map 0 -map 1 {H264} two.mkv")
        widths = [gstcudafilters.open("two.mkv", track=i).width for i in (0, 1)]
        self.assertEqual(widths, [32, 48])

    def test_hdr_is_tone_mapped_unless_a_deep_format_is_asked_for(self):
        tags = "-color_trc smpte2084 -color_primaries bt2020 -colorspace bt2020nc"
        gray = "format=yuv420p10le,geq=lum=64+X*10:cb=512:cr=512"
        ffmpeg(
            f"-f lavfi -i color=s=64x48:d=0.1 -vf {gray} {tags} -c:v libx264 -qp 0 pq.mkv"
        )
        pq = np.arange(64) * 10 / 876
        deep = self.first("pq.mkv", "video/x-raw,format=RGBA64_LE").numpy()
        np.testing.assert_allclose(deep[9, :, 1] / 65535, pq, atol=0.002)

        self.launch(
            "cudasrc location=pq.mkv ! cudatone ! video/x-raw,format=RGB"
            " ! filesink location=sdr"
        )
        expected = np.fromfile("sdr", np.uint8).reshape(-1, 48, 64, 3)[0]
        self.assertGreater(abs(expected[9, :, 1] - pq * 255).max(), 30)
        tensor = "cudatensor type=uint8 layout=nhwc width=64 height=48"
        for filters in ["", "video/x-raw,format=BGR", "cudatone", "cudaminmax", tensor]:
            with self.subTest(filters):
                pixels = self.first("pq.mkv", filters).numpy().squeeze()
                np.testing.assert_allclose(pixels, expected, atol=2)


support.main()
