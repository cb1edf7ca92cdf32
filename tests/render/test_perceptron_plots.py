"""`perceptron_plot`, a text plot of a perceptron's decision boundary and weight vector.

Markers: o and # are the classes, ! flags a misclassified row, a backslash is the boundary, and *
leads to W, the weight vector. w is the vector of the earlier model `since`, and + joins w to W.
`Plot` parses the text back into data coordinates.
"""

import math
import re
from random import Random

from minineuron import Perceptron, perceptron_plot

from ..helpers import BINARY_ROWS, TestCase
from ..output_parsers import Plot, strip_axes


class PerceptronPlot(TestCase):
    def test_the_weight_vector_is_to_scale_and_the_boundary_is_visible(self):
        for w in 0.5, 2, 10:
            with self.subTest(w=w):
                plot = Plot(perceptron_plot(Perceptron.from_weights([w, w], -8), [[0, 0]], [0]))
                self.assertTrue(
                    plot.has_marker("W", w, w)
                    and plot.has_marker("o", 0, 0)
                    and plot.find_markers("\\")
                )
                self.assertTrue(
                    all(plot.has_marker("\\", x, 8 / w - x) for x, _ in plot.find_markers("\\"))
                )
                self.assertTrue(
                    all(math.isclose(x * 2, round(x * 2)) for _, x in plot.x_ticks + plot.y_ticks)
                )

    def test_an_update_joins_the_weight_vectors_and_a_misclassified_row_keeps_its_marker(self):
        before, after = Perceptron.from_weights([2, 0]), Perceptron.from_weights([1, 2])
        text = perceptron_plot(after, [[-1, 2], [2, 1]], [1, 0], since=before)
        for marker, x, y in ("w", 2, 0), ("+", 1.5, 1), ("W", 1, 2), ("*", 0.5, 1), ("#", -1, 2):
            with self.subTest(marker):
                self.assertTrue(Plot(text).has_marker(marker, x, y))
        self.assertEqual((text.count("o!"), text.count("#!")), (1, 0))

    def test_no_marker_is_adjacent_to_the_weight_vector_or_its_label(self):
        rng = Random(27)
        for _ in range(100):
            weights = [[rng.randint(-2, 2), rng.randint(-2, 2)] for _ in range(2)]
            with self.subTest(weights=weights):
                after, before = (Perceptron.from_weights(pair, 1) for pair in weights)
                lines = strip_axes(perceptron_plot(after, BINARY_ROWS, [0, 0, 0, 1], since=before))
                self.assertNotRegex("\n".join(lines), r"[o#!wW][*wW]|[*wW][o#!wW]")
                self.assertEqual("".join(lines).count("W"), any(after.weights))

    def test_the_legend_lists_misclassified_rows_only_if_there_are_any(self):
        perceptron = Perceptron.from_weights([1, 1], -1.5)
        self.assertNotIn("misclassified", perceptron_plot(perceptron, BINARY_ROWS, [0, 0, 0, 1]))
        self.assertRegex(
            perceptron_plot(perceptron, BINARY_ROWS, [0, 1, 1, 1]), "output 1(?s:.*)misclassified"
        )

    def test_all_frames_have_the_same_axes(self):
        for seed in range(5):
            with self.subTest(seed=seed):
                frames = self.run_successfully("perceptron", "--watch", "--seed", seed)
                frames = frames[: frames.index(" table ")]  # The report follows the animation.
                self.assertEqual(len(set(re.findall(r"(?m)^ {7}\+-.*\n.*", frames))), 1)
