from minineuron import loss_curve

from ..helpers import TestCase
from ..output_parsers import strip_axes


class LossCurve(TestCase):
    def test_each_named_series_has_a_marker_and_a_legend_entry(self):
        lines = loss_curve({"flat": [2, 2], "low": [1, 1]}, height=3).split("\n")
        self.assertEqual(
            [set(lines[1][8:]), set(lines[3][8:]), lines[-1]], [{"*"}, {"o"}, " * flat   o low"]
        )

    def test_a_test_loss_argument_is_rejected_with_named_series(self):
        self.assertRaisesRegex(ValueError, "add `test`", loss_curve, {"a": [1]}, test=[2])

    def test_exponential_decay_is_a_diagonal_on_the_log_scale(self):
        plot = loss_curve([10.0**-k for k in range(11)], width=29, height=11)
        self.assertRegex(plot, r"(?s)log scale.* 1\+.*1e-05\+.*1e-10\+.*epoch +11")
        for row, line in enumerate(strip_axes(plot)):
            with self.subTest(row=row):
                self.assertEqual(line[2 * row], "*", plot)

    def test_empty_single_point_and_constant_series_are_plotted(self):
        cases = ([], 0), ([0.5], 1), ([2, 2, 2], 1), ([0, 0], 1), ([1, float("nan")], 1)
        for losses, row_count in cases:
            with self.subTest(losses=losses):
                plot = loss_curve(losses)
                self.assert_fits_width(plot)
                self.assertEqual(sum("*" in line for line in strip_axes(plot)), row_count)
