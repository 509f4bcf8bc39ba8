# SPDX-License-Identifier: LGPL-2.1-or-later
"""examples/detect.py, with a few layers of fixed weights in place of its network."""

import runpy
from pathlib import Path

from package import Case, np, support


class Detect(Case):
    def test_boxes_land_on_the_source(self):
        torch = support.require_module("torch")
        example = runpy.run_path(str(Path(__file__).parents[2] / "examples/detect.py"))
        picture = np.zeros((200, 300), np.uint8)
        picture[40:100, 150:270] = 255
        self.write_video("box.mkv", [picture.tobytes()] * 2, 300, 200)

        def find_white(tensor):
            layers = torch.nn.Sequential(torch.nn.AvgPool2d(3, 1, 1), torch.nn.ReLU())
            ys, xs = torch.nonzero(layers(tensor)[0, 0], as_tuple=True)
            box = xs.min(), ys.min(), xs.max() + 1, ys.max() + 1, 0.95, 1
            return torch.tensor([box])

        found = list(example["detect"]("box.mkv", find_white))
        self.assertEqual([time for time, _ in found], [0, 0.1])
        np.testing.assert_allclose(found[1][1], [[150, 40, 270, 100, 0.95, 1]], atol=1)


support.main()
