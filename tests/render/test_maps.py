"""Plots of a model over its input space.

`decision_map` shades the region of each predicted class, `neuron_maps` draws a heatmap of each
hidden neuron's output, `fitted_curve` plots the output of a one-input model, and `perceptron_plot`
draws a decision boundary and its weight vector. `strip_axes` returns the lines inside the axes.
"""

import re

from minineuron import Net, Perceptron, decision_map, fitted_curve, neuron_maps, perceptron_plot

from ..helpers import BINARY_ROWS, XOR, TestCase
from ..output_parsers import SvgPlot, find_texts, strip_axes


class Maps(TestCase):
    def test_empty_single_row_and_duplicate_row_data_are_plotted(self):
        for count in 0, 1, 3:
            with self.subTest(count=count):
                self.assert_fits_width(decision_map(Net([2, 1]), [[1, 1]] * count, [1] * count))
                self.assert_fits_width(
                    perceptron_plot(Perceptron(2), [[0, 0]] * count, [1] * count)
                )
                self.assert_fits_width(fitted_curve(Net([1, 1]), [[1]] * count, [0.5] * count))
                self.assert_fits_width(neuron_maps(Net([2, 2, 1]), [[1, 1]] * count))

    def test_a_decision_map_shows_the_regions_the_rows_and_the_misclassifications(self):
        for model in Net.from_weights([[[10, 0]]], [[-5]]), Perceptron.from_weights([10, 0], -5):
            with self.subTest(type(model).__name__):
                lines = strip_axes(decision_map(model, BINARY_ROWS, XOR, width=32, height=13))
                self.assertEqual(lines[6], " " * 12 + "." * 12)
                markers = [re.findall("[oX#]", lines[row]) for row in (1, 11)]
                self.assertEqual(markers, [["X", "X"], ["o", "#"]])

    def test_the_legend_omits_a_kind_of_error_that_does_not_occur(self):
        perceptron = Perceptron.from_weights([1, 1], -1.5)
        self.assertNotIn("misclassified", decision_map(perceptron, BINARY_ROWS, [0, 0, 0, 1]))
        plot = decision_map(perceptron, BINARY_ROWS, [0, 1, 0, 1], test_indices=[1])
        self.assertEqual(re.findall(r"\w misclassified", plot), ["x misclassified"])

    def test_the_markers_of_test_rows_are_unfilled_in_svg(self):
        svg = decision_map(Net([2, 1]), BINARY_ROWS, XOR, test_indices=[3]).svg
        self.assert_close(SvgPlot(svg).find_markers("circle", "fill"), [[1, 1]], 0.01)
        self.assert_close(SvgPlot(svg).find_markers("circle", "stroke"), [[0, 0]], 0.01)
        self.assertIn("test row", find_texts(svg))

    def test_test_rows_and_their_errors_have_their_own_markers(self):
        plot = decision_map(
            Perceptron.from_weights([10, 0], -5), BINARY_ROWS, XOR, test_indices=[2, 3]
        )
        self.assertEqual(re.findall("[oXx#*]", "".join(strip_axes(plot))), ["X", "x", "o", "*"])
        self.assertRegex(plot, r"\n o 0 .*\* test row +X misclassified\s+x misclassified \(test\)")

    def test_test_indices_refer_to_all_rows_when_only_some_are_plotted(self):
        rows, targets = [[i] for i in range(2000)], [0] * 1000 + [1] * 1000
        net = Net.from_weights([[[0]]])
        plot = fitted_curve(net, rows, targets, test_indices=range(1000, 2000))
        markers = [set(line) - {" "} for line in strip_axes(plot) if line.strip()]
        self.assertEqual(markers, [{"+"}, {"*"}, {"o"}])

    def test_an_invalid_test_index_is_rejected(self):
        for index in -1, 4, 0.5, "0", True:
            with (
                self.subTest(index),
                self.assertRaisesRegex((TypeError, ValueError), "test_indices"),
            ):
                decision_map(Net([2, 1]), BINARY_ROWS, XOR, test_indices=[index])

    def test_each_hidden_neuron_has_its_own_heatmap(self):
        net = Net.from_weights([[[99, 0], [0, 99]], [[1, 1]]], [[-49.5, -49.5], [0]])
        rows = [
            re.findall(r"\|(.{12})\|", line)
            for line in neuron_maps(net, BINARY_ROWS).split("\n")
            if "|" in line
        ]
        self.assertEqual(
            [rows[0], rows[-1]], [["      ######", "#" * 12], ["      ######", " " * 12]]
        )

    def test_a_dead_neuron_is_labeled_and_blank(self):
        maps = neuron_maps(Net.from_weights([[[-1, -1]], [[1]]], [[-5], [0]], "relu"), BINARY_ROWS)
        self.assertEqual(("H1 dead" in maps, maps.count(f"|{' ' * 12}|")), (True, 6))

    def test_a_fitted_line_with_a_positive_slope_rises(self):
        lines = strip_axes(
            fitted_curve(Net.from_weights([[[1]]], output="linear"), [[0], [1]], [0, 1])
        )
        self.assertGreater(lines[0].index("*"), lines[-1].index("*") + 50)
