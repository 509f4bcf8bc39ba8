#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Prints the path of the nvcc to build with, or nothing if none works.

Meson runs this. If the choice will not let this machine use its GPU, then the
reason and the remedy go to nvcc-advice.txt in the build directory.
"""

import argparse
import ctypes
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
TOOLKITS = Path("/usr/local")
OLDEST_CUDA = 12
PYPI_CUDA = 13
PYPI_NVCC = f"nvidia/cu{PYPI_CUDA}/bin/nvcc"

# It includes what the kernels include, as a toolkit may lack those headers, or
# have some that clash with the C library's.
TRIAL_KERNEL = """
#include <cooperative_groups/reduce.h>
#include <cuda.h>
#include <cuda_fp16.h>
#include <math.h>
#include <type_traits>
__global__ void trial (float *x) { *x = fmaf (*x, *x, 1); }
"""

NEWER_DRIVER = (
    "Install NVIDIA's driver 580 or later (on Ubuntu: sudo ubuntu-drivers install)"
)
CUDA_12_COMPILER = (
    ", or CUDA 12's compiler: sudo apt install cuda-nvcc-12-6 (from NVIDIA's"
    " repository or JetPack), or conda install -c conda-forge cuda-nvcc-impl=12.9"
)


class Unusable(Exception):
    """Says why a compiler cannot be used."""


def run(*command: str | Path) -> str:
    """Returns the output of a command, or raises its first error."""
    try:
        result = subprocess.run(
            command, capture_output=True, text=True, errors="replace", check=False
        )
    except OSError as error:
        raise Unusable(error.strerror) from None
    if result.returncode != 0:
        lines = result.stderr.strip().splitlines() or ["it failed without a message"]
        errors = [line for line in lines if "error" in line.lower()]
        raise Unusable((errors or lines)[0])
    return result.stdout


def driver_cuda() -> int | None:
    """Returns the newest major version of CUDA that the driver, if any, runs."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None
    version = ctypes.c_int()
    if driver.cuDriverGetVersion(ctypes.byref(version)) != 0:
        return None
    return version.value // 1000 or None


def try_compiler(nvcc: Path) -> int:
    """Returns the major version of CUDA of an nvcc that compiles a kernel."""
    release = re.search(r"release (\d+)\.", run(nvcc, "--version"))
    if not release or int(release[1]) < OLDEST_CUDA:
        raise Unusable(f"it is not of CUDA {OLDEST_CUDA} or later")
    if not (nvcc.with_name("bin2c").exists() or shutil.which("bin2c")):
        raise Unusable("the toolkit's bin2c is missing")
    with tempfile.TemporaryDirectory() as folder:
        kernel = Path(folder, "trial.cu")
        kernel.write_text(TRIAL_KERNEL)
        options = "-std=c++17", "--fatbin", "-arch=sm_75"
        run(nvcc, *options, "-o", kernel.with_suffix(".fatbin"), kernel)
    return int(release[1])


def installed_compilers(own_folder: Path) -> Iterator[Path]:
    """Yields the system's compilers first, and then those from PyPI."""
    toolkits = [TOOLKITS / "cuda", *sorted(TOOLKITS.glob("cuda-*"), reverse=True)]
    paths = [Path(folder, "nvcc") for folder in os.get_exec_path()]
    paths += [Path(toolkit, "bin/nvcc") for toolkit in toolkits]
    paths += [own_folder / PYPI_NVCC, *(Path(folder, PYPI_NVCC) for folder in sys.path)]
    # nvcc finds its toolkit from the path that it is called by.
    yield from dict.fromkeys(path.resolve() for path in paths if path.is_file())


def install_compiler(folder: Path) -> Path:
    """Installs the compiler that pip builds with."""
    pyproject = (SOURCE / "pyproject.toml").read_text()
    requirement = re.findall(r'"(cuda-toolkit\[.*?)"', pyproject)[0]
    pip = sys.executable, "-m", "pip", "install", "--upgrade", "--only-binary=:all:"
    run(*pip, "--target", folder, requirement)
    return folder / PYPI_NVCC


def choose(
    compilers: Iterator[Path], driver: int | None, notes: list[str]
) -> tuple[Path | None, bool]:
    """Returns the best compiler that works, and whether it suits the driver."""
    too_new = None
    for nvcc in compilers:
        try:
            cuda = try_compiler(nvcc)
        except Unusable as reason:
            notes.append(f"{nvcc} does not work: {reason}")
            continue
        if driver is None or cuda <= driver:
            return nvcc, True
        notes.append(f"{nvcc} is of CUDA {cuda}, which is too new for the driver.")
        too_new = too_new or nvcc
    return too_new, False


def remedy(driver: int | None) -> str:
    if driver is None or driver >= PYPI_CUDA:
        return (
            "The scripts, pip and Meson's -Dinstall_nvcc=true download NVIDIA's compiler"
            " from PyPI. They need access to it, and: sudo apt install g++ python3-pip"
        )
    compiler = CUDA_12_COMPILER if driver == OLDEST_CUDA else ""
    return f"The driver supports only CUDA {driver}. {NEWER_DRIVER}{compiler}."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build directory")
    parser.add_argument("--nvcc", help="the only compiler to try")
    parser.add_argument("--install", action="store_true", help="PyPI's, if need be")
    arguments = parser.parse_args()
    own_folder = arguments.build / "nvcc"
    driver = driver_cuda()
    notes: list[str] = []

    def compilers() -> Iterator[Path]:
        if arguments.nvcc:
            yield Path(shutil.which(arguments.nvcc) or arguments.nvcc).resolve()
            return
        yield from installed_compilers(own_folder)
        if arguments.install and (driver or PYPI_CUDA) >= PYPI_CUDA:
            try:
                yield install_compiler(own_folder)
            except Unusable as reason:
                notes.append(f"pip could not install NVIDIA's compiler: {reason}")

    nvcc, suits = choose(compilers(), driver, notes)
    advice = arguments.build / "nvcc-advice.txt"
    if suits:
        advice.unlink(missing_ok=True)
    else:
        outcome = (
            "This build cannot use the GPU with this driver."
            if nvcc
            else "This build has the CPU back end only, as no working nvcc was found."
        )
        lines = outcome, *notes, remedy(driver), "Then build again."
        advice.write_text("\n".join(lines) + "\n")
    print(nvcc or "")


if __name__ == "__main__":
    main()
