# SPDX-License-Identifier: LGPL-2.1-or-later
"""The choice of a compiler, among mock ones, for drivers of each age."""

import contextlib
import io
import os
import sys
from pathlib import Path
from unittest import mock

sys.path += [
    str(Path(__file__).parents[1] / "examples"),
    str(Path(sys.argv[-1]).parent),
]
import find_nvcc
import support

CLASH = "math.h(12): error: exception specification is incompatible"


class Choice(support.Case):
    def add_nvcc(self, folder, release, error=None, name="bin/nvcc"):
        nvcc = Path(folder, name).absolute()
        nvcc.parent.mkdir(parents=True)
        nvcc.with_name("bin2c").touch()
        compilation = (
            f"printf 'a note\\n%s\\n' '{error}' >&2; exit 1" if error else "true"
        )
        nvcc.write_text(
            "#!/bin/sh\n"
            f'[ "$1" = --version ] && echo "release {release}, V{release}.1" && exit\n'
            f"{compilation}\n"
        )
        nvcc.chmod(0o755)
        return str(nvcc)

    def choose(self, driver, *options):
        """Returns the compiler and the advice. pip has no index."""
        Path("build").mkdir(exist_ok=True)
        environment = {"PATH": str(Path("on path/bin").absolute()), "PIP_NO_INDEX": "1"}
        with (
            mock.patch.dict(os.environ, environment),
            mock.patch.object(find_nvcc, "driver_cuda", lambda: driver),
            mock.patch.object(find_nvcc, "TOOLKITS", Path("local").absolute()),
            mock.patch.object(sys, "path", [str(Path("site").absolute())]),
            mock.patch.object(sys, "argv", ["find_nvcc", "build", *options]),
            contextlib.redirect_stdout(io.StringIO()) as output,
        ):
            find_nvcc.main()
        advice = Path("build/nvcc-advice.txt")
        return output.getvalue().strip(), advice.read_text() if advice.exists() else ""

    def test_the_system_comes_before_pypi(self):
        pypi = self.add_nvcc("site", "13.0", name=find_nvcc.PYPI_NVCC)
        self.assertEqual(self.choose(13), (pypi, ""))
        toolkit = self.add_nvcc("local/cuda", "12.6")
        self.assertEqual(self.choose(13), (toolkit, ""))
        on_path = self.add_nvcc("on path", "13.1")
        self.assertEqual(self.choose(13), (on_path, ""))
        self.assertEqual(self.choose(None), (on_path, ""))
        self.assertEqual(self.choose(13, f"--nvcc={pypi}"), (pypi, ""))

    def test_compilers_that_do_not_work_are_passed_over(self):
        self.add_nvcc("on path", "11.5")
        self.add_nvcc("local/cuda", "12.4", CLASH)
        own = self.add_nvcc("build/nvcc", "13.0", name=find_nvcc.PYPI_NVCC)
        self.assertEqual(self.choose(13, "--install"), (own, ""))

    def test_an_older_toolkit_serves_an_older_driver(self):
        self.add_nvcc("on path", "13.0")
        older = self.add_nvcc("local/cuda-12.6", "12.6")
        self.assertEqual(self.choose(12), (older, ""))

    def test_a_driver_that_no_compiler_suits(self):
        nvcc, advice = self.choose(12, "--install")
        self.assertEqual(nvcc, "")
        self.assertRegex(advice, "(?s)CPU back end only.*driver 580.*cuda-nvcc-12")
        self.assertNotIn("pip", advice)

        too_new = self.add_nvcc("on path", "13.0")
        nvcc, advice = self.choose(11)
        self.assertEqual(nvcc, too_new)
        self.assertRegex(advice, "(?s)cannot use the GPU.*only CUDA 11.*driver 580")
        self.assertNotIn("cuda-nvcc-12", advice)
        self.assertEqual(self.choose(13), (too_new, ""))

    def test_each_failure_is_explained(self):
        self.add_nvcc("on path", "12.4", CLASH)
        Path(self.add_nvcc("local/cuda", "13.0")).chmod(0o644)
        nvcc, advice = self.choose(13, "--install")
        self.assertEqual(nvcc, "")
        for cause in "CPU back end only", CLASH, "Permission denied", "pip could not":
            self.assertIn(cause, advice)

    def test_a_named_compiler_is_not_replaced(self):
        self.add_nvcc("on path", "13.0")
        nvcc, advice = self.choose(13, "--nvcc=/no/nvcc", "--install")
        self.assertEqual(nvcc, "")
        self.assertIn("/no/nvcc does not work: No such file", advice)


if __name__ == "__main__":
    support.main()
