#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Usage: list_kernels.py FATBIN PTX...; prints the rows of launches.c's table."""

import math
import re
import sys
from pathlib import Path

for fatbin, ptx in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
    size = int.from_bytes(Path(fatbin).read_bytes()[8:16], "little")
    entries = re.findall(
        r"\.entry (\w+)\((.*?)\)(.*?)^\{(.*?)^\}",
        Path(ptx).read_text(),
        re.DOTALL | re.MULTILINE,
    )
    for name, parameters, bounds, body in entries:
        arguments = sum(map(int, re.findall(r"\[(\d+)\]", parameters)))
        sides = re.search(r"\.maxntid (.*)", bounds)
        threads = math.prod(map(int, sides[1].split(","))) if sides else 0
        shared = sum(map(int, re.findall(r"\.shared .* \.b8 \w+\[(\d+)\];", body)))
        print(f'{{ {size}, "{name}", {arguments}, {threads}, {shared} }},')
