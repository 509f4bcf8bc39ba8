# SPDX-License-Identifier: LGPL-2.1-or-later
"""A line of the report."""

from typing import NamedTuple


class Finding(NamedTuple):
    subject: str
    text: str
    # It is empty if nothing lacks, or if nothing can be done about it.
    remedy: str = ""
