# SPDX-License-Identifier: LGPL-2.1-or-later
"""cudatone agrees with OpenCV, OpenColorIO and libplacebo, and its recipes work."""

import itertools
import json
from pathlib import Path

import support

SCREEN = "identity ! video/x-raw,format=RGB ! filesink location=screen.rgb"
MASTERING = (
    "master-display=G(8500,39850)B(6550,2300)R(35400,14600)WP(15635,16450)L({}0000,1)"
)
# These options choose the same method as cudatone's.
LIBPLACEBO = (
    "libplacebo=format=rgba64le:colorspace=gbr:range=pc:color_primaries=bt709"
    ":color_trc=bt709:tonemapping=bt.2390:tonemapping_param=0.5:tonemapping_mode=rgb"
    ":tonemapping_crosstalk=0:peak_detect=0:dithering=none"
)


class Tone(support.Case):
    def setUp(self):
        super().setUp()
        self.np = support.require_module("numpy")
        self.random = self.np.random.default_rng(1)

    def play(self, frame, caps, filters):
        """Returns what the filters make of a frame, in its own shape and type."""
        frame.tofile("in")
        self.launch(
            f"filesrc location=in blocksize={frame.nbytes} ! 'video/x-raw,{caps}"
            f",width={frame.shape[1]},height={frame.shape[0]},framerate=1/1'"
            f" ! {filters} ! filesink location=out"
        )
        return self.np.fromfile("out", frame.dtype).reshape(frame.shape)

    def cook(self, title, stand_ins):
        """Runs a recipe as the manual prints it, but for the stand-ins."""
        commands = support.read_recipe(title)
        for name, stand_in in stand_ins.items():
            commands = commands.replace(name, stand_in)
        self.succeed("bash", "-ec", commands)

    def assert_close(self, actual, expected, tolerance):
        self.assertLessEqual(abs(actual.astype(float) - expected).max(), tolerance)


class LocalContrast(Tone):
    def setUp(self):
        super().setUp()
        self.cv2 = support.require_module("cv2")

    def scene(self, width, height, dtype):
        """Returns noise on a slope."""
        np, white = self.np, self.np.iinfo(dtype).max
        slope = np.linspace(0.2, 0.7, width) * np.linspace(1, 0.5, height)[:, None]
        noise = self.random.normal(0, 0.02, slope.shape)
        return ((slope + noise).clip(0, 1) * white).astype(dtype)

    def test_equal_to_opencv(self):
        formats = ("GRAY8", "u1"), ("GRAY16_LE", "<u2")
        rows = (320, 240, 2, 8), (324, 240, 40, 8), (100, 77, 0.5, 3), (4, 3, 900, 5)
        for (name, dtype), row in itertools.product(formats, rows):
            width, height, limit, tiles = row
            gray = self.scene(width, height, dtype)
            element = f"cudatone local-contrast={limit} tiles={tiles}"
            theirs = self.cv2.createCLAHE(limit, (tiles, tiles)).apply(gray)
            with self.subTest(name, row=row):
                self.assert_close(self.play(gray, f"format={name}", element), theirs, 1)

    def test_colors_keep_their_chroma(self):
        cv2 = self.cv2
        rgb = self.np.dstack([self.scene(64, 48, "u1") for _ in range(3)])
        luma, *chroma = cv2.split(cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb))
        equalized = cv2.merge([cv2.createCLAHE(2, (2, 2)).apply(luma), *chroma])
        ours = self.play(rgb, "format=RGB", "cudatone local-contrast=2 tiles=2")
        # OpenCV rounds luma and chroma on the way there, and RGB on the way back.
        self.assert_close(ours, cv2.cvtColor(equalized, cv2.COLOR_YCrCb2RGB), 3)


class Luts(Tone):
    def setUp(self):
        super().setUp()
        self.ocio = support.require_module("PyOpenColorIO")

    def write_cube(self, name, header, curves=0, cube=0):
        """Writes tables that are rough enough to tell interpolations apart."""
        np = self.np
        ramp = np.linspace(0, 1, curves)[:, None] ** [0.8, 1, 1.5]
        grid = np.indices((cube,) * 3).reshape(3, -1)[::-1].T / max(cube - 1, 1)
        points = np.vstack([ramp, grid[:, [1, 2, 0]] * 0.4 + grid * 0.6])
        points += self.random.uniform(-1, 1, points.shape) / max(curves, cube) / 2
        np.savetxt(name, points, "%.6f", header=header, comments="")

    def look_up(self, name, rgb):
        ocio = self.ocio
        ocio.ClearAllCaches()
        transform = ocio.FileTransform(
            str(Path(name).resolve()), interpolation=ocio.INTERP_BEST
        )
        processor = ocio.Config.CreateRaw().getProcessor(transform)
        colors = self.np.ascontiguousarray(rgb, "float32")
        processor.getOptimizedCPUProcessor(ocio.OPTIMIZATION_NONE).applyRGB(colors)
        return colors.clip(0, 1)

    def test_equal_to_opencolorio(self):
        files = [
            ("LUT_3D_SIZE 2", 0, 2),
            ('# A look\nTITLE "Dusk 2"\n\nLUT_3D_SIZE 33', 0, 33),
            ("LUT_3D_SIZE 9\nDOMAIN_MIN 0.1 0 -0.2\nDOMAIN_MAX 0.9 1 1.5", 0, 9),
            ("LUT_3D_SIZE 17\nLUT_3D_INPUT_RANGE -0.1 1.2", 0, 17),
            ("LUT_1D_SIZE 1024", 1024, 0),
            ("LUT_1D_SIZE 5\nDOMAIN_MIN 0.1 0 0\nDOMAIN_MAX 1 1 2", 5, 0),
            ("LUT_1D_SIZE 64\nLUT_1D_INPUT_RANGE 0 1.1\nLUT_3D_SIZE 17", 64, 17),
        ]
        formats = ("RGBA", "u1", 255), ("RGBA64_LE", "<u2", 65535)
        for (header, *sizes), (name, dtype, white) in itertools.product(files, formats):
            self.write_cube("a.cube", header, *sizes)
            frame = self.random.integers(0, white + 1, (64, 128, 4)).astype(dtype)
            frame[0] = (frame[0] > white // 2) * white
            ours = self.play(frame, f"format={name}", "cudatone lut-location=a.cube")
            theirs = self.look_up("a.cube", frame[..., :3] / white) * white
            with self.subTest(name, header=header):
                self.assert_close(ours[..., :3], theirs.round(), 1)
                self.assert_close(ours[..., 3], frame[..., 3], 0)

    def test_a_look_on_a_live_picture(self):
        self.write_cube("look.cube", "LUT_3D_SIZE 17", cube=17)
        text = Path("look.cube").read_bytes()
        camera = (
            "videotestsrc num-buffers=1 pattern=solid-color foreground-color=0xffc87832"
            " ! video/x-raw,format=YUY2,width=32,height=8"
        )
        expected = self.look_up("look.cube", self.np.array([[200, 120, 50]]) / 255)
        # This is the same file as Windows saves it.
        Path("look.cube").write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
        self.cook(
            "A look on a live picture", {"cudasrc": camera, "autovideosink": SCREEN}
        )
        screen = self.np.fromfile("screen.rgb", "u1").reshape(-1, 3)
        # The camera and cudatone each round to 8-bit YUV.
        self.assert_close(screen, expected * 255, 3)


class Hdr(Tone):
    def setUp(self):
        super().setUp()
        support.require_programs("ffmpeg")
        support.require_elements("avdec_h265", "qtdemux")
        probe = "ffmpeg -init_hw_device vulkan -f lavfi -i color=d=0.04"
        probe += " -vf hwupload,libplacebo,hwdownload,format=yuv420p -c:v libx265"
        if support.run(*probe.split(), "-f", "null", "-").returncode != 0:
            self.skipTest("no FFmpeg with libx265, libplacebo and Vulkan")

    def film(self, transfer, peak):
        """Writes phone.mp4, with ramps of gray and of six colours in blocks."""
        np = self.np
        tints = [(1, 1, 1), *itertools.permutations((1, 0.9, 0.75))]
        blocks = np.array(tints)[:, None] * np.linspace(0, 0.95, 24)[:, None]
        frame = blocks.repeat(16, axis=0).repeat(16, axis=1)
        np.rint(frame * 65535).astype("<u2").tofile("hdr.raw")
        self.succeed(
            *"ffmpeg -y -f rawvideo -pix_fmt rgb48le -s 384x112 -i hdr.raw"
            " -vf scale=out_color_matrix=bt2020 -pix_fmt yuv420p10le -c:v libx265"
            " -preset ultrafast -color_primaries bt2020 -colorspace bt2020nc"
            f" -color_trc {transfer} -x265-params lossless=1:{MASTERING.format(peak)}"
            " phone.mp4".split()
        )

    def read_blocks(self, name, dtype, channels):
        frame = self.np.fromfile(name, dtype).reshape(112, 384, channels)
        return frame[8::16, 8::16, :3] * 255.0 / self.np.iinfo(dtype).max

    def libplacebo(self):
        self.succeed(
            *"ffmpeg -y -init_hw_device vulkan -i phone.mp4 -vf"
            f" hwupload,{LIBPLACEBO},hwdownload,format=rgba64le -f rawvideo theirs".split()
        )
        return self.read_blocks("theirs", "<u2", 4)

    def test_close_to_libplacebo(self):
        for row in ("smpte2084", 1000), ("smpte2084", 4000), ("arib-std-b67", 1000):
            self.film(*row)
            self.launch(
                "cudasrc location=phone.mp4 ! cudatone"
                " ! video/x-raw,format=RGBA64_LE ! filesink location=ours"
            )
            with self.subTest(row):
                ours = self.read_blocks("ours", "<u2", 4)
                self.assert_close(ours, self.libplacebo(), 3)

    def test_hdr_for_an_ordinary_screen(self):
        support.require_programs("ffprobe")
        support.require_elements("x264enc")
        self.film("smpte2084", 4000)
        self.cook(
            "HDR for an ordinary screen", {"x264enc": "x264enc pass=quant quantizer=4"}
        )

        probe = "ffprobe -show_streams -show_frames -of json sdr.mp4"
        described = self.succeed(*probe.split())
        stream = json.loads(described)["streams"][0]
        tags = "pix_fmt", "color_space", "color_transfer", "color_primaries"
        self.assertEqual([stream[tag] for tag in tags], ["yuv420p", *["bt709"] * 3])
        self.assertNotIn("Mastering", described)

        self.launch(
            "cudasrc location=sdr.mp4 ! video/x-raw,format=RGB ! filesink location=ours"
        )
        self.assert_close(self.read_blocks("ours", "u1", 3), self.libplacebo(), 5)

    def test_a_stream_that_changes_between_sdr_and_hdr(self):
        support.require_programs("ffmpeg", "ffprobe")
        support.require_elements("x264enc", "avdec_h264")
        hdr = "-color_trc smpte2084 -color_primaries bt2020 -colorspace bt2020nc"
        sdr = "-color_trc bt709 -color_primaries bt709 -colorspace bt709"
        for number, tags in enumerate([sdr, hdr]):
            source = "-v error -f lavfi -i testsrc2=64x48 -frames 3 -bf 0"
            self.succeed("ffmpeg", *f"{source} {tags} {number}.h264".split())
        parts = [Path(f"{number}.h264").read_bytes() for number in range(2)]

        for first in 0, 1:
            Path("phone.mp4").write_bytes(
                parts[first] + parts[1 - first] + parts[first]
            )
            self.cook("HDR for an ordinary screen", {})
            probe = self.succeed("ffprobe", "-show_streams", "sdr.mp4")
            self.assertIn("nb_frames=9", probe)


support.main()
