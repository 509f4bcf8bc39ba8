# SPDX-License-Identifier: LGPL-2.1-or-later
"""`python -m gstcudafilters`, on machines that lack one thing or another.

It takes a target, and the build's folder.
"""

import os
import re
import sys
from pathlib import Path

sys.path += [str(Path(__file__).parents[1] / name) for name in ("examples", "sources")]
import rig
import support
from peers import Camera

PACKAGE = str(Path(__file__).parents[2] / "python")


class Case(support.Case):
    def examine(self, build=rig.BUILD, **environment):
        """Returns the text, with any remedy, by subject."""
        command = sys.executable, "-B", "-m", "gstcudafilters", "--build", build
        result = support.run(
            *command, env=os.environ | {"PYTHONPATH": PACKAGE} | environment
        )
        self.assertNotIn("Traceback", result.stderr)
        self.assertEqual(result.returncode, "To mend:" in result.stdout)
        return dict(re.findall(r"(?m)^(\S[^:]*): *(.*(?:\n .*)*)", result.stdout))


class AnyMachine(Case):
    def test_a_machine_without_codecs_or_fonts(self):
        Path("fonts.conf").write_text("<fontconfig/>")
        report = self.examine(
            GST_PLUGIN_SYSTEM_PATH_1_0="",
            GST_REGISTRY="registry.bin",
            FONTCONFIG_FILE=str(Path("fonts.conf").absolute()),
        )
        self.assertRegex(report["Decoders"], "(?s)missing: H.264.*apt install.*libav")
        self.assertRegex(report["Sources"], "(?s)RTSP.*apt install.*plugins-good")
        self.assertRegex(report["Fonts"], "apt install.*fonts-dejavu-core")
        self.assertRegex(report["Plugin"], r"^\d+\.\d+\.\d+, ")

    def test_a_plugin_that_is_missing_or_does_not_load(self):
        self.assertRegex(self.examine("build")["Plugin"], "(?s)not built.*scripts/run")
        Path("build/gst").mkdir(parents=True)
        Path("build/gst/libgstcudafilters.so").write_text("This is no library.")
        report = self.examine("build")
        self.assertIn("does not load", report["Plugin"])
        self.assertIn("Driver", report)

    def test_hidden_gpus(self):
        report = self.examine(CUDA_VISIBLE_DEVICES="")
        self.assertRegex(
            report["Back end"], "^CPU, as there is no usable GPU. CUDA is not usable: ."
        )
        if rig.TARGET != "cpu":
            self.assertIn("unset CUDA_VISIBLE_DEVICES", report["GPU"])

    def test_cameras(self):
        Camera(self, name="video0")
        Path("video1").touch()
        program = (
            "import sys, types; from pathlib import Path\n"
            "sys.modules['gstcudafilters'] = package = types.ModuleType('package')\n"
            f"package.__path__ = [{PACKAGE + '/gstcudafilters'!r}]\n"
            "from gstcudafilters._doctor.media import cameras\n"
            "for camera in cameras(Path.cwd()): print(camera.text)"
        )
        lines = self.succeed(sys.executable, "-Bc", program, env=rig.CAMERA_ENV)
        self.assertRegex(lines, "video0, Mock camera\n.*video1, which does not answer")


class WithGpu(Case):
    def test_a_gpu_that_works(self):
        report = self.examine()
        self.assertRegex(report["Driver"], r"for CUDA 1\d\.\d")
        self.assertRegex(report["GPU 0"], r"compute capability \d+\.\d$")
        self.assertEqual(report["Back end"], "CUDA, which filtered a test frame")
        shares = "#define HAVE_GST_CUDA" in (rig.BUILD / "config.h").read_text()
        self.assertEqual(report["CUDAMemory"] == "shared with nvcodec", shares)

    def test_the_cpu_is_asked_for(self):
        report = self.examine(GST_CUDAFILTERS_BACKEND="cpu")
        self.assertIn("unset GST_CUDAFILTERS_BACKEND", report["Back end"])


if __name__ == "__main__":
    if rig.TARGET == "cpu":
        del WithGpu
    support.main()
