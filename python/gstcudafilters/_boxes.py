# SPDX-License-Identifier: LGPL-2.1-or-later
"""Names a detector's boxes, and finds the mistakes that would leave them unmasked."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._geometry import to_rows

Labels = str | Sequence[str] | Mapping[int, str]
Rows = NDArray[np.float64]

CLASS_COLUMN = 5
# These filters select boxes by their labels.
VERBS = {"cudabox": "hide", "cudatrack": "follow"}


def name_classes(classes: list[float], labels: Labels | None) -> list[str]:
    names = {}
    for number in set(classes):
        try:
            if number < 0 or not number.is_integer():
                raise IndexError
            names[number] = str(int(number) if labels is None else labels[int(number)])
        except LookupError:
            raise ValueError(
                f"There is no label for the class {number:g}. The columns of boxes are"
                " x1, y1, x2, y2, score and class"
            ) from None
    return [names[number] for number in classes]


def name_boxes(boxes: ArrayLike, labels: Labels | None) -> tuple[Rows, list[str]]:
    rows = to_rows(boxes)
    if rows.ndim != 2 or rows.shape[1] > CLASS_COLUMN + 1:
        raise ValueError(
            "Boxes are rows of x1, y1, x2, y2, and perhaps score and class, not of"
            f" shape {rows.shape}"
        )
    count, n_columns = rows.shape
    if n_columns > CLASS_COLUMN and not isinstance(labels, str):
        names = name_classes(rows[:, CLASS_COLUMN].tolist(), labels)
    elif labels is None or isinstance(labels, str) or count == 0:
        names = [labels if isinstance(labels, str) else "object"] * count
    elif isinstance(labels, Mapping) or len(labels) != count:
        raise ValueError(
            f"The {count} boxes have no column for a class, so labels must be one"
            " string, or a list with one for each box"
        )
    else:
        names = [str(label) for label in labels]
    return rows, [name.strip() for name in names]


def find_idle_filter(
    factory: str, wanted: list[str], rows: Rows, labels: Labels | None
) -> str | None:
    """Returns a warning if a filter waits for a label that these boxes cannot have."""
    verb = VERBS[factory]
    has_classes = rows.shape[1] > CLASS_COLUMN
    if not wanted or not (len(rows) or has_classes):
        return None

    if labels is None:
        if not any(n.isdecimal() if has_classes else n == "object" for n in wanted):
            return (
                f"{factory} is to {verb} {wanted[0]!r}, but the boxes have no names, so it"
                f" {verb}s nothing. Give write the labels"
            )
        return None

    # Names for single boxes say nothing of the classes that other pictures may have.
    if isinstance(labels, str):
        if any(name.casefold() == labels.strip().casefold() for name in wanted):
            return None
        labels = [labels]
    elif not has_classes:
        return None

    names = labels.values() if isinstance(labels, Mapping) else labels
    known = {str(name).strip().casefold() for name in names}
    for name in wanted:
        if name.casefold() not in known:
            return (
                f"{factory} is to {verb} {name!r}, which is not among the labels given to"
                f" write, so it {verb}s nothing of that class"
            )
    return None
