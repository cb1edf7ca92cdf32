"""Axis tick labels. `Plot` and `SvgPlot` parse a rendered plot back into its ticks."""

import re
from random import Random

from minineuron import Net, fitted_curve, loss_curve
from minineuron.render.plot import choose_tick_step, format_ticks, list_ticks, sample_range

from ..helpers import TestCase
from ..output_parsers import Plot, SvgPlot


class TickLabels(TestCase):
    def test_labels_have_enough_digits_to_be_distinct(self):
        cases = [
            ([0, 0.5, 1], ("f", ["0", "0.5", "1"])),
            ([-0.1, 0.1 + 0.2 - 0.3, 0.1], ("f", ["-0.1", "0", "0.1"])),
            ([1000, 1000.05, 1000.1], ("f", ["1000", "1000.05", "1000.1"])),
            ([1e9 + 1, 1e9 + 2], ("f - 1000000000", ["1", "2"])),
            ([-1e6 - 0.5, -1e6], ("f + 1000000", ["-0.5", "0"])),
        ]
        for ticks, expected in cases:
            with self.subTest(ticks=ticks):
                self.assertEqual(format_ticks("f", ticks), expected)

    def test_labels_are_short_distinct_and_accurate_given_the_offset_and_scale(self):
        rng = Random(3)
        for _ in range(1000):
            start = rng.uniform(-1, 1) * 10.0 ** rng.choice([0, 2, 3, 6, 9, -4, -7, 150, -150])
            length = abs(start) * 10 ** rng.uniform(-11, 1)
            limits, step = (start, start + length), choose_tick_step(length / 7.5)
            ticks = rng.choice([list_ticks(limits, step), sample_range(limits, 3)])
            with self.subTest(ticks=ticks):
                name, labels = format_ticks("f", ticks)
                self.assertEqual(len(set(labels)), len(ticks))
                self.assertLessEqual(max(map(len, labels)), 7)
                scale = float(name.partition(" / ")[2] or 1)
                offset = -eval(name.partition(" / ")[0], {"f": 0})
                errors = [offset + scale * float(text) - x for text, x in zip(labels, ticks)]
                self.assertLess(max(map(abs, errors)), (ticks[1] - ticks[0]) / 4)

    def test_a_function_with_a_large_constant_term_has_distinct_ticks(self):
        plot = Plot(self.run_successfully("descend", "x^2+1000", "x=0.5"), " f vs. x")
        self.assertEqual([y for _, y in plot.y_ticks][-3:], [1000.1, 1000.05, 1000])

    def test_the_text_and_svg_renderers_show_the_offset_of_an_axis(self):
        figure = loss_curve([1e9 + 1, 1e9 + 3])
        self.assertRegex(figure, r"(?s)^ loss - 1000000000\n +3\+.* 2\+.* 1\+")
        self.assertEqual(SvgPlot(figure.svg).names, ("epoch", "loss - 1000000000"))

    def test_nearly_equal_inputs_have_distinct_ticks(self):
        text = fitted_curve(Net([1, 1]), [[2020.1], [2020.2]], [0, 1])
        self.assertEqual(re.findall(r"2020\S*", text), ["2020.09", "2020.21"])
