"""Plots as SVG. `SvgPlot` parses one back into data coordinates.

`decision_map` shades the region of each predicted class, `fitted_curve` plots the output of a
one-input model, and the command `descend` runs gradient descent on a formula.
"""

import itertools
import math
import pickle
import re
from xml.etree import ElementTree

from minineuron import Net, Perceptron, decision_map, fitted_curve, loss_curve, perceptron_plot

from ..helpers import BINARY_ROWS, XOR, TestCase
from ..output_parsers import SvgPlot, find_text_layout_errors, find_texts, parse_numbers


class Plots(TestCase):
    def test_a_curve_and_its_rows_agree_with_the_ticks(self):
        net = Net.from_weights([[[2]]], [[1]], output="linear")
        plot = SvgPlot(fitted_curve(net, [[0], [1], [3]], [1, 4, 7]).svg)
        self.assert_close(plot.find_markers("circle"), [[0, 1], [1, 4], [3, 7]], 0.02)
        (line,) = plot.find_lines()
        self.assert_close([y for _, y in line], [2 * x + 1 for x, _ in line], 0.02)

    def test_the_ticks_are_round_numbers(self):
        plot = SvgPlot(loss_curve([0.5 + 0.0137 * (i % 31) for i in range(173)]).svg)
        self.assertEqual([x for _, x in plot.x_ticks], [50, 100, 150])
        self.assertEqual([y for _, y in plot.y_ticks], [0.5, 0.6, 0.7, 0.8, 0.9])

    def test_a_short_log_scale_has_ticks_between_the_powers_of_ten(self):
        plot = SvgPlot(loss_curve([0.7, 0.03]).svg)
        self.assertEqual([y for _, y in plot.y_ticks], [0.05, 0.1, 0.2, 0.5])

    def test_long_tick_labels_do_not_overlap(self):
        svg = perceptron_plot(Perceptron.from_weights([0.001, 0.002])).svg
        self.assertEqual(find_text_layout_errors(svg), [])

    def test_f_is_constant_along_each_contour(self):
        self.run_successfully("descend", "x^2 + 5*y^2", "x=4", "y=1", "--svg", self.directory)
        contours = SvgPlot((self.directory / "path.svg").read_text()).find_lines()[0]
        levels = sorted(x * x + 5 * y * y for x, y in contours)
        self.assertEqual(sum(b - a > 0.3 for a, b in itertools.pairwise(levels)), 7)

    def test_the_decision_boundary_is_perpendicular_to_the_weight_vector_in_pixels(self):
        svg = perceptron_plot(Perceptron.from_weights([2, 1], -3), BINARY_ROWS, [0, 0, 0, 1]).svg
        segments = [parse_numbers(stroke.get("d")) for stroke in SvgPlot(svg).find_strokes()]
        boundary, vector = (math.atan2(y1 - y0, x1 - x0) for x0, y0, x1, y1 in segments)
        self.assert_close(math.cos(boundary - vector), 0, 0.01)

    def test_a_region_ends_at_the_decision_boundary(self):
        plot = SvgPlot(decision_map(Net.from_weights([[[10, 0]]], [[-3]]), BINARY_ROWS, XOR).svg)
        starts = set(re.findall(r"M(\d+)", plot.content[1].get("d")))  # the region of class 1
        self.assert_close([plot.convert_to_data(x, 0)[0] for x in starts], 0.3, 0.01)

    def test_later_training_does_not_change_the_svg(self):
        net = Net([2, 3, 1])
        expected, figure = (
            decision_map(net, BINARY_ROWS, XOR).svg,
            decision_map(net, BINARY_ROWS, XOR),
        )
        net.fit(BINARY_ROWS, XOR, epochs=3000)
        weights = net.weights
        self.assertEqual((figure._repr_svg_(), net.weights), (expected, weights))
        self.assertEqual(pickle.loads(pickle.dumps(figure)), figure)

    def test_series_names_are_escaped(self):
        svg = loss_curve({"<script>ñ&": [2, 1], "\x1b[2J": [1, 2]}).svg
        self.assertRegex("".join(find_texts(svg)), r"<script>ñ&\s*\\x1b\[2J")

    def test_extreme_losses_give_finite_coordinates(self):
        cases = [], [1], [0, 0], [1e308, 1e-300], [1, math.nan, 2], [1e9 + 1, 1e9 + 2], [-1, 5]
        for losses in cases:
            with self.subTest(losses=losses):
                root = ElementTree.fromstring(loss_curve(losses).svg)
                self.assertNotRegex(ElementTree.tostring(root), b"nan|inf")
