# SPDX-License-Identifier: LGPL-2.1-or-later
"""Says what this machine lacks for the plugin, and how to mend it."""

import argparse
import sys
from pathlib import Path

from ._doctor import examine


def main() -> int:
    parser = argparse.ArgumentParser("python -m gstcudafilters", description=__doc__)
    parser.add_argument(
        "--build", type=Path, help="examine the plugin in this Meson build directory"
    )
    status = 0
    for finding in examine(parser.parse_args().build):
        print(f"{finding.subject + ':':<12}{finding.text}", flush=True)
        for number, line in enumerate(finding.remedy.splitlines()):
            print(f"{'' if number else '  To mend:':<12}{line}", flush=True)
            status = 1
    if status == 0:
        print("There is nothing to mend.")
    return status


sys.exit(main())
