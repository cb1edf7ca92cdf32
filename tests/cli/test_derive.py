"""The `derive` command, which prints and plots the derivatives of a formula.

An `Op` is a primitive operation: a name, a function and a derivative rule.
"""

import math
from unittest import mock

from minineuron import ops
from minineuron.activations import ACTIVATIONS

from ..helpers import LEAKY_RELU, TestCase, sigmoid
from ..output_parsers import SvgPlot, find_text_layout_errors, find_texts

# Each activation and its derivative, written independently of the package.
REFERENCES = {
    "sigmoid": (sigmoid, lambda x: 0.25 / math.cosh(x / 2) ** 2),
    "tanh": (math.tanh, lambda x: 1 / math.cosh(x) ** 2),
    "relu": (lambda x: max(x, 0), lambda x: float(x > 0)),
    "leaky-relu": (lambda x: max(x, 0.01 * x), lambda x: 1 if x > 0 else 0.01),
    "linear": (lambda x: x, lambda x: 1),
    "softmax": (sigmoid, lambda x: 0.25 / math.cosh(x / 2) ** 2),
}


class Derive(TestCase):
    def test_a_derivative_rule_that_needs_a_float_has_no_formula(self):
        wave = ops.Op("wave", math.sin, lambda x, y: (math.cos(x),))
        for op in LEAKY_RELU, wave:
            with self.subTest(op.name), mock.patch.object(ops, op.name, op, create=True):
                pattern = rf"rule of {op.name} has no formula.*`if` or a call such as math\.cos"
                self.assert_command_fails(pattern, "derive", f"{op.name}(x)")

    def test_without_a_point_only_the_formulas_are_printed(self):
        self.assertEqual(self.run_successfully("derive", "x*y"), "f = x*y\ndf/dx = y\ndf/dy = x\n")

    def test_an_undefined_derivative_is_reported(self):
        self.assertIn("= undefined here", self.run_successfully("derive", "sqrt(x)", "x=0"))

    def test_a_point_requires_a_value_for_every_variable(self):
        self.assert_command_fails("value for y", "derive", "x*y", "x=1")

    def test_a_variable_may_have_the_name_of_an_activation(self):
        self.assertEqual(self.run_json("derive", "relu", "relu=-2")["f"]["value"], -2)


class Figures(TestCase):
    def render_svg(self, name, *arguments):
        self.run_successfully("derive", *arguments, "--svg", self.directory, "--force")
        return (self.directory / f"{name}.svg").read_text("utf-8")

    def test_every_activation_is_plotted_beside_its_derivative(self):
        for name in ACTIVATIONS:
            svg = self.render_svg("derivative", name)
            for panel, f in enumerate(REFERENCES[name]):
                with self.subTest(name, panel=panel):
                    points = [*line for line in SvgPlot(svg, panel).find_lines()]
                    points = [(x, y) for x, y in points if abs(x) > 0.05]  # relu's step is at 0.
                    self.assertGreater(len(points), 1)
                    self.assert_close([y for _, y in points], [f(x) for x, _ in points], 0.01)
                    self.assertEqual(find_text_layout_errors(svg), [])

    def test_a_point_is_marked_with_its_tangent(self):
        for name in ACTIVATIONS:
            svg = self.render_svg("derivative", name, "x=1.5")
            for panel, f in enumerate(REFERENCES[name]):
                with self.subTest(name, panel=panel):
                    self.assertIn("tangent", find_texts(svg))
                    markers = SvgPlot(svg, panel).find_markers("circle")
                    self.assert_close(markers, [1.5, f(1.5)], 0.01)

    def test_a_short_formula_is_the_plot_title(self):
        svg = self.render_svg("derivative", "tanh(t)*sin(t)")
        self.assertLessEqual({"f = tanh(t)*sin(t)", "df/dt"}, set(find_texts(svg)))
        self.assertEqual(find_text_layout_errors(svg), [])

    def test_the_graph_has_each_nodes_data_and_gradient(self):
        texts = find_texts(
            self.render_svg("graph", "(x + y) * z", "x=-2", "y=5", "z=-4", "--graph")
        )
        nodes = {texts[i]: texts[i + 1 : i + 3] for i in range(0, len(texts), 3)}
        self.assertEqual(nodes["x"], ["data -2", "grad -4"])
        self.assertEqual(nodes["z"], ["data -4", "grad 3"])

    def test_writing_the_figures_does_not_change_the_report(self):
        arguments = "derive", "x*x", "x=3", "--graph", "--explain"
        actual = self.run_successfully(*arguments, "--svg", self.directory)
        self.assertEqual(actual, self.run_successfully(*arguments))

    def test_a_figure_that_cannot_be_drawn_is_an_error_and_nothing_is_written(self):
        for pattern, arguments in {
            "one variable, not 2: add --graph": ["x*y", "x=1", "y=2"],
            "one variable, not 0": ["3"],
            "at most 100 nodes": ["x" + "+x" * 100, "x=1", "--graph"],
        }.items():
            with self.subTest(pattern):
                directory = self.directory / "figures"
                self.assert_command_fails(pattern, "derive", *arguments, "--svg", directory)
                self.assertFalse(directory.exists())
