"""Plots of a function: with the paths of gradient descent on it, or beside its derivative.

`Plot` and `SvgPlot` parse a rendered plot back into data coordinates. `descend` is the command that
runs gradient descent on a formula.
"""

import math
from itertools import pairwise

from minineuron.render.function_plots import create_derivative_plots, create_descent_plot
from minineuron.render.screen import Screen
from minineuron.render.text_plot import render_plot, render_plots

from ..helpers import TestCase, sigmoid
from ..output_parsers import (
    Plot,
    SvgPlot,
    find_text_layout_errors,
    interpolate_ticks,
    parse_numbers,
    strip_axes,
)


def draw_paths(paths):
    points = [*path for path in paths.values()]
    plot = create_descent_plot(lambda x, y: x * x + y * y, paths, ["x", "y", "f"], points)
    return render_plot(plot, Screen(80, 17))


def draw_derivative(f, at=None, width=80):
    return render_plots(create_derivative_plots(f, at), Screen(width, 11))


def compute_aspect_ratio(plot):
    """Return the length of a unit on the x axis, divided by that on the y axis."""
    x, y = (interpolate_ticks(t, 1) - interpolate_ticks(t, 0) for t in (plot.x_ticks, plot.y_ticks))
    return abs(y / x)


class Paths(TestCase):
    def test_the_points_lie_on_the_curve(self):
        plot = Plot(
            self.run_successfully("descend", "x^2", "x=1", "--rate", "0.2,0.9,1.1"), " f vs. x"
        )
        for marker, x in ("0", 1), ("A", 0.6), ("B", -0.8), ("C", -1.2), ("C", 1.44):
            with self.subTest(marker=marker, x=x):
                self.assertTrue(plot.has_marker(marker, x, x * x))

    def test_the_path_is_plotted_over_elliptical_contours(self):
        text = self.run_successfully("descend", "x^2 + 5*y^2", "x=4", "y=1", "--rate", 0.17)
        plot = Plot(text, " contours")
        for n in range(5):
            with self.subTest(step=n):
                self.assertTrue(plot.has_marker(str(n), 4 * 0.66**n, (-0.7) ** n))
        inner = [(x, y) for x, y in plot.find_markers(".") if x * x + 5 * y * y < 6]
        self.assert_close(
            max(abs(x) for x, _ in inner) / max(abs(y) for _, y in inner), 5**0.5, 0.3
        )
        self.assert_fits_width(text)

    def test_the_axes_of_a_contour_plot_have_equal_scales(self):
        for start in (4, 1), (0.01, 3), (-200, 150):
            with self.subTest(start=start):
                figure = draw_paths({"": [start, (0, 0)]})
                self.assert_close(compute_aspect_ratio(SvgPlot(figure.svg)), 1, 0.01)
                # A character cell is twice as high as it is wide.
                self.assert_close(compute_aspect_ratio(Plot(figure)), 2)

    def test_a_cell_that_several_paths_share_has_the_overlap_marker(self):
        text = draw_paths({"a": [(4, 2), (2, 0), (0, 0)], "b": [(4, 2), (2, 2), (0, 0)]})
        for marker, x, y in ("A", 2, 0), ("B", 2, 2), ("*", 0, 0):
            with self.subTest(marker):
                self.assertTrue(Plot(text).has_marker(marker, x, y))
        self.assertIn("* overlap", text)

    def test_each_of_several_identical_paths_is_wider_than_the_next(self):
        plot = SvgPlot(draw_paths(dict.fromkeys("abc", ((4, 1), (0, 0)))).svg)
        widths = [float(stroke.get("stroke-width")) for stroke in plot.find_strokes()[1:]]
        markers = [element for element in plot.content if element.get("stroke") == "white"][:3]
        scales = [parse_numbers(marker.get("transform"))[2] for marker in markers]
        self.assertEqual([a - b > 2 for a, b in pairwise(widths)], [True, True])
        self.assertEqual([a / b > 1.25 for a, b in pairwise(scales)], [True, True])

    def test_the_step_numbers_are_beside_the_path(self):
        figure = draw_paths({"": [(4, 4), (3, 3), (2, 2), (1, 1), (0, 0)]})
        plot = SvgPlot(figure.svg)
        labels = [element for element in plot.content if element.tag.endswith("text")]
        points = [plot.convert_to_data(e.get("x"), float(e.get("y")) - 8) for e in labels]
        self.assertEqual([0.3 < y - x < 0.5 for x, y in points], [True] * 5)

    def test_more_paths_than_colors_are_rejected(self):
        with self.assertRaisesRegex(ValueError, "number of paths"):
            draw_paths(dict.fromkeys("abcdefg", ((4, 1), (0, 0))))


class Derivative(TestCase):
    def test_the_panels_show_the_function_its_tangent_and_its_derivative(self):
        svg = draw_derivative(lambda x: x.sigmoid(), at=1).svg
        (tangent, curve), (derivative,) = (SvgPlot(svg, panel).find_lines() for panel in (0, 1))
        cases = {
            "f": (curve, sigmoid),
            "tangent": (tangent, lambda x: 0.7311 + 0.1966 * (x - 1)),
            "df/dx": (derivative, lambda x: 0.25 / math.cosh(x / 2) ** 2),
        }
        for name, (points, f) in cases.items():
            with self.subTest(name):
                self.assert_close([y for _, y in points], [f(x) for x, _ in points], 0.005)
        self.assertEqual(find_text_layout_errors(svg), [])

    def test_no_line_crosses_a_discontinuity(self):
        cases = {
            "relu": (lambda x: x.relu(), [1, 2]),
            "pole": (lambda x: 1 / (x - 0.3), [2, 2]),
            "steep": (lambda x: (20 * x).tanh(), [1, 1]),
        }
        for name, (f, expected) in cases.items():
            with self.subTest(name):
                svg = draw_derivative(f).svg
                strokes = [SvgPlot(svg, panel).find_strokes()[0] for panel in (0, 1)]
                self.assertEqual([stroke.get("d").count("M") for stroke in strokes], expected)

    def test_a_function_is_drawn_only_on_its_domain(self):
        (curve,) = SvgPlot(draw_derivative(lambda x: x.sqrt(), at=0).svg).find_lines()
        self.assert_close(min(x for x, _ in curve), 0, 0.05)

    def test_values_near_the_largest_float_give_finite_coordinates(self):
        self.assertNotRegex(draw_derivative(lambda x: x * 1e307).svg, "nan|inf")

    def test_a_narrow_screen_stacks_the_panels(self):
        for width, row_count in (80, 11), (40, 22):
            with self.subTest(width=width):
                text = draw_derivative(lambda x: 3, at=100, width=width)
                self.assert_fits_width(text, width)
                self.assertEqual(len(strip_axes(text)), row_count)
