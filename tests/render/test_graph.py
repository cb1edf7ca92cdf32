"""`draw` on a Value (an autograd scalar), which prints its computation graph as a tree.

"[1] above" and "[1] below" refer to node 1, whose subtree is printed elsewhere.
"""

import re

from minineuron import Value, draw

from ..helpers import TestCase


class Tree(TestCase):
    def test_a_graph_numbers_its_shared_nodes(self):
        x = Value(3, "x")
        square = x * x
        y = square + square.tanh()
        y.backward()
        self.assertRegex(draw(y), r"(?s)\(\*\) \[1\] +9.0000.*x \[2\] +3.0000 +6.0000.*\[1\] above")

    def test_a_deep_graph_fits_and_shows_every_node(self):
        x = Value(3, "x")
        square = x * x
        y = square + square.tanh()
        for _ in range(60):
            y = y.sin() + x
        self.assert_fits_width(draw(y))
        self.assertEqual(len(re.findall(r"sin(?! \[\d+\] below)", draw(y))), 60)
