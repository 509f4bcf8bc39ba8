# SPDX-License-Identifier: LGPL-2.1-or-later
"""Calls GStreamer through ctypes, which works where nothing has been built."""

import ctypes
import os
from ctypes import byref, c_char_p, c_int, c_uint64, c_void_p
from pathlib import Path
from typing import Any

STATE_NULL, STATE_READY, STATE_PLAYING = 1, 2, 4
MESSAGE_EOS, MESSAGE_ERROR = 1, 2
# The driver may first have to compile the kernels for a new GPU.
TIMEOUT_NANOSECONDS = 120 * 10**9


class Failure(Exception):
    """Holds the message of a GError."""


class GError(ctypes.Structure):
    _fields_ = (("domain", c_int), ("code", c_int), ("message", c_char_p))


class Pointer(c_void_p):
    """ctypes does not convert a subclass to int, so it can be passed back."""


class GStreamer:
    """The process is short-lived, so the objects that it gets are never freed."""

    def __init__(self) -> None:
        self._library = ctypes.CDLL("libgstreamer-1.0.so.0")
        self._call("gst_init", None, None)
        self.version = self._text("gst_version_string").removeprefix("GStreamer ")

    def _call(self, name: str, *arguments: object, result: Any = Pointer) -> Any:
        function = self._library[name]
        function.restype = result
        return function(*arguments)

    def _text(self, name: str, *arguments: object) -> str:
        return os.fsdecode(self._call(name, *arguments, result=c_char_p))

    def _call_checked(self, name: str, argument: object, *rest: object) -> Any:
        """Calls a function whose second parameter is a place for a GError."""
        error = ctypes.POINTER(GError)()
        result = self._call(name, argument, byref(error), *rest)
        if error:
            raise Failure(os.fsdecode(error.contents.message))
        return result

    def load_plugin(self, path: Path) -> str:
        """Returns the plugin's version."""
        plugin = self._call_checked("gst_plugin_load_file", os.fsencode(path))
        return self._text("gst_plugin_get_version", plugin)

    def has_element(self, name: str) -> bool:
        return bool(self._call("gst_element_factory_find", name.encode()))

    def has_plugin(self, name: str) -> bool:
        registry = self._call("gst_registry_get")
        return bool(self._call("gst_registry_find_plugin", registry, name.encode()))

    def input_caps(self, description: str) -> str:
        """Returns the caps that an element takes once it is ready."""
        element = self._call_checked("gst_parse_launch", description.encode())
        self._call("gst_element_set_state", element, STATE_READY)
        pad = self._call("gst_element_get_static_pad", element, b"sink")
        caps = self._call("gst_pad_query_caps", pad, None)
        self._call("gst_element_set_state", element, STATE_NULL)
        return self._text("gst_caps_to_string", caps)

    def play(self, description: str) -> None:
        """Plays a pipeline to its end, or raises its first error."""
        pipeline = self._call_checked("gst_parse_launch", description.encode())
        bus = self._call("gst_element_get_bus", pipeline)
        try:
            self._call("gst_element_set_state", pipeline, STATE_PLAYING)
            timeout, kinds = c_uint64(TIMEOUT_NANOSECONDS), MESSAGE_EOS | MESSAGE_ERROR
            message = self._call("gst_bus_timed_pop_filtered", bus, timeout, kinds)
            if not message:
                raise Failure("a test frame did not come through")
            # Only the error has a structure.
            if self._call("gst_message_get_structure", message):
                self._call_checked("gst_message_parse_error", message, None)
        finally:
            self._call("gst_element_set_state", pipeline, STATE_NULL)
