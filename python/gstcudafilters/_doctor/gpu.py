# SPDX-License-Identifier: LGPL-2.1-or-later
"""Examines the driver, the GPUs, NVDEC and the plugin's back end."""

import ctypes
import os
from collections.abc import Iterator
from pathlib import Path

from .finding import Finding
from .gstreamer import Failure, GStreamer

CAPABILITY_MAJOR, CAPABILITY_MINOR = 75, 76
OLDEST_CAPABILITY = 7, 5
NVIDIA_VENDOR, DISPLAY_CLASS = "0x10de", "0x03"

INSTALL_DRIVER = (
    "Install NVIDIA's driver 580 or later (on Ubuntu: sudo ubuntu-drivers install),"
    " and restart.\nIn a container: docker run --gpus all"
    " -e NVIDIA_DRIVER_CAPABILITIES=compute,utility,video"
)
BUILD_AGAIN = (
    "Build again on this machine: rm -rf build && scripts/run, or"
    " pip install --force-reinstall --no-cache-dir ."
)


def has_nvidia_hardware() -> bool:
    return any(
        (device / "vendor").read_text().startswith(NVIDIA_VENDOR)
        and (device / "class").read_text().startswith(DISPLAY_CLASS)
        for device in Path("/sys/bus/pci/devices").glob("*")
    )


class Driver:
    """What libcuda says about itself and its GPUs."""

    def __init__(self) -> None:
        self.has_usable_gpu = False
        self.findings = list(self._examine())

    def _examine(self) -> Iterator[Finding]:
        try:
            self._library = ctypes.CDLL("libcuda.so.1")
        except OSError:
            is_needed = has_nvidia_hardware()
            yield Finding("Driver", "none", INSTALL_DRIVER if is_needed else "")
            yield Finding("GPU", "NVIDIA, without a driver" if is_needed else "none")
            return
        try:
            major, rest = divmod(self._number("cuDriverGetVersion"), 1000)
            yield Finding("Driver", f"NVIDIA's, for CUDA {major}.{rest // 10}")
            self._call("cuInit", 0)
            for index in range(self._number("cuDeviceGetCount")):
                yield self._examine_gpu(index)
        except Failure as failure:
            yield Finding("GPU", f"none: {failure}", self._remedy(str(failure)))

    def _call(self, name: str, *arguments: object) -> None:
        if result := self._library[name](*arguments):
            text = ctypes.c_char_p()
            self._library.cuGetErrorName(result, ctypes.byref(text))
            raise Failure(
                f"{name} failed with {os.fsdecode(text.value or str(result))}"
            )

    def _number(self, name: str, *arguments: int) -> int:
        number = ctypes.c_int()
        self._call(name, ctypes.byref(number), *arguments)
        return number.value

    def _examine_gpu(self, index: int) -> Finding:
        device = self._number("cuDeviceGet", index)
        name = ctypes.create_string_buffer(256)
        self._call("cuDeviceGetName", name, len(name), device)
        major = self._number("cuDeviceGetAttribute", CAPABILITY_MAJOR, device)
        minor = self._number("cuDeviceGetAttribute", CAPABILITY_MINOR, device)
        text = f"{os.fsdecode(name.value)}, compute capability {major}.{minor}"
        if (major, minor) < OLDEST_CAPABILITY:
            text += "; it is too old, as the kernels need 7.5 (Turing)"
        else:
            self.has_usable_gpu = True
        return Finding(f"GPU {index}", text)

    @staticmethod
    def _remedy(failure: str) -> str:
        if "NO_DEVICE" in failure and "CUDA_VISIBLE_DEVICES" in os.environ:
            return "unset CUDA_VISIBLE_DEVICES"
        if "MISMATCH" in failure:
            return "The driver was upgraded while it was loaded: sudo reboot"
        return INSTALL_DRIVER


def nvdec(gst: GStreamer, driver: Driver) -> Finding:
    if gst.has_element("nvh264dec"):
        return Finding("NVDEC", "available")
    if not driver.has_usable_gpu:
        return Finding("NVDEC", "none, as there is no usable GPU")
    if Path("/etc/nv_tegra_release").exists():
        return Finding("NVDEC", "none: GStreamer's nvcodec does not support Jetson")
    try:
        ctypes.CDLL("libnvcuvid.so.1")
    except OSError:
        return Finding(
            "NVDEC",
            "none: the driver's libnvcuvid.so.1 is missing",
            "sudo apt install libnvcuvid1 (on Ubuntu: libnvidia-decode-NNN, with the"
            " driver's version)\nIn a container: docker run"
            " -e NVIDIA_DRIVER_CAPABILITIES=compute,utility,video",
        )
    if not gst.has_plugin("nvcodec"):
        return Finding(
            "NVDEC",
            "none: GStreamer's nvcodec plugin is missing",
            "sudo apt install gstreamer1.0-plugins-bad",
        )
    return Finding(
        "NVDEC",
        "none: nvcodec found no decoder when GStreamer last scanned its plugins",
        "rm ~/.cache/gstreamer-1.0/registry.*.bin",
    )


def back_end(gst: GStreamer, driver: Driver, build_advice: str) -> Iterator[Finding]:
    """Filters a frame on the GPU, so that the plugin itself gives the reason."""
    element = "cudasobel backend=cuda"
    try:
        gst.play(f"videotestsrc num-buffers=1 ! {element} ! fakesink")
    except Failure as failure:
        remedy = build_advice or remedy_for(str(failure))
        if driver.has_usable_gpu:
            yield Finding("Back end", f"CPU. {failure}", remedy)
        else:
            yield Finding("Back end", f"CPU, as there is no usable GPU. {failure}")
        return

    if os.environ.get("GST_CUDAFILTERS_BACKEND") == "cpu":
        yield Finding(
            "Back end",
            "CPU, as GST_CUDAFILTERS_BACKEND asks; CUDA works too",
            "unset GST_CUDAFILTERS_BACKEND",
        )
    else:
        yield Finding("Back end", "CUDA, which filtered a test frame")
    yield sharing(gst, "memory:CUDAMemory" in gst.input_caps(element))


def remedy_for(failure: str) -> str:
    if "driver is too old" in failure:
        return f"{INSTALL_DRIVER}\nOr: {BUILD_AGAIN}"
    if "out of memory" in failure:
        return "Stop the programs that fill the GPU's memory; nvidia-smi lists them."
    if "no element" in failure:
        return "sudo apt install gstreamer1.0-plugins-base"
    return BUILD_AGAIN


def sharing(gst: GStreamer, is_shared: bool) -> Finding:
    if is_shared:
        return Finding("CUDAMemory", "shared with nvcodec")
    copied = "not shared, so NVDEC's frames pass through system memory"
    if int(gst.version.split(".")[1]) < 22:
        return Finding("CUDAMemory", f"{copied}. Sharing needs GStreamer 1.22")
    return Finding(
        "CUDAMemory",
        f"{copied}. The plugin was built for another version of GStreamer, or without"
        " gstreamer-cuda",
        f"sudo apt install libgstreamer-plugins-bad1.0-dev libgl-dev\n{BUILD_AGAIN}",
    )
