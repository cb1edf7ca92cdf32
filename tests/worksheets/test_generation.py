"""Generating worksheets and their answer keys.

A sheet (worksheet) is a text exercise, generated from a seed, that a student solves by hand. In its
equations, x is an input, t a target, E the loss, and w1' is w1 after the update. RECOMMENDED_SEED
is the seed that the manual recommends.
"""

import re
from random import Random

from minineuron import worksheet

from ..helpers import TestCase, evaluate_formula
from ..output_parsers import parse_equations
from ..student import RECOMMENDED_SEED, compute_answers

ARCHITECTURES = [([2, 2, 1], None), ([3, 2, 2, 1], None), ([2, 3, 2], "softmax")]


class AnswerKeys(TestCase):
    def assert_lines_evaluate_to_their_results(self, key):
        values = {name: float(x) for name, x in re.findall(r"([wb]\d+) = +(-?[\d.]+) -[-.+']", key)}
        for name, *sides, result in parse_equations(key):
            formula = sides[0].replace("dE/d", "d_")
            if not re.search(r"\b[xt]\d*\b", formula):  # `values` lacks the inputs and targets.
                self.assert_close(evaluate_formula(formula, **values), float(result), 5.1e-5)
            if not re.search(r"\b[a-zE]\d+|dE|\bt\b", sides[-1]):
                self.assertAlmostEqual(evaluate_formula(sides[-1]), float(result), delta=5.1e-5)
            values[name.replace("dE/d", "d_")] = float(result)

    def test_each_line_of_a_backpropagation_answer_key_evaluates_to_its_result(self):
        rng = Random(10)
        for seed in range(60):
            activation = rng.choice(["sigmoid", "tanh", "relu", "linear"])
            layers, output = rng.choice(ARCHITECTURES)
            options = {"layers": layers, "activation": activation, "output": output}
            with self.subTest(seed=seed, **options):
                key = worksheet(seed, answers=True, **options)
                self.assert_fits_width(key)
                self.assert_lines_evaluate_to_their_results(key)

    def test_float_error_does_not_activate_a_relu_whose_weighted_sum_is_0(self):
        key = worksheet(214, activation="relu", answers=True)
        lines = {name: sides for name, *sides in parse_equations(key)}
        self.assertEqual(lines["z1"][1:], ["-0.5*2 + (-0.8)*(-1) + 0.2", "0.0000"])
        self.assertEqual(lines["dE/dz1"][-1], "0.0000")

    def test_the_perceptron_answer_key_follows_the_update_rule(self):
        for seed in range(20):
            with self.subTest(seed=seed):
                key = worksheet(seed, kind="perceptron", answers=True).replace("<- wrong", "")
                rate = float(re.search(r"rate ([\d.]+)", key)[1])
                w = list(map(float, re.search(r"start(.*)", key)[1].split()))
                lines = re.findall(r"^ +[12] +[1-4] (.*)", key, re.M)
                self.assertEqual(len(lines), 8)
                for line in lines:
                    x1, x2, total, y, t, *actual = map(float, line.split())
                    self.assert_close([total, y], [w[0] * x1 + w[1] * x2 + w[2], total >= 0])
                    expected = [a + rate * (t - y) * x for a, x in zip(w, (x1, x2, 1))]
                    self.assert_close(actual, expected)
                    w = actual


class Sheets(TestCase):
    def test_a_seed_determines_a_distinct_sheet(self):
        bodies = [worksheet(seed).split("\n", 1)[1] for seed in [*range(30), 0]]
        self.assertEqual((len(set(bodies)), bodies[0]), (30, bodies[-1]))

    def test_a_sheet_shows_no_answer(self):
        self.assertEqual({line[-1] for line in parse_equations(worksheet(0))}, {"________"})

    def test_each_keyword_argument_is_printed_in_the_options_line(self):
        options = {"loss": "squared", "weights": [1, 2], "biases": [3], "input": [4, 5]}
        options |= {"target": [1], "rate": 0.7, "learn_bias": True}
        options["signed"] = True  # Binary values are -1 and 1.
        self.assertIn(
            "--layers=2,1 --loss=squared --weights=1,2 --biases=3 --input=4,5 --target=1 "
            "--rate=0.7 --learn-bias=True --signed=True",
            worksheet(layers=[2, 1], width=200, **options),
        )

    def test_every_weight_of_the_recommended_sheet_changes_by_more_than_0_002(self):
        values = compute_answers(worksheet(RECOMMENDED_SEED))
        changes = [abs(values[f"w{i}'"] - values[f"w{i}"]) for i in range(1, 7)]
        self.assertGreater(min(changes), 0.002)

    def test_the_inputs_and_weights_of_the_recommended_sheet_all_differ(self):
        values = compute_answers(worksheet(RECOMMENDED_SEED))
        self.assertEqual(len({abs(values[x]) for x in values if re.fullmatch(r"[xw]\d", x)}), 8)
