"""The perceptron learning rule. `rate` is the learning rate.

A tie is a weighted sum of exactly 0, which predicts 1 unless `strict`. The status of a run is
"converged", "cycle" (the parameters repeated) or "limit" (it reached the maximum epoch count).
"""

import decimal
from random import Random

from minineuron import Perceptron

from .helpers import BINARY_ROWS, XOR, TestCase
from .optional_libraries import needs_pandas
from .student import simulate_perceptron  # an independent reference implementation

AND = [0, 0, 0, 1]


class LearningRule(TestCase):
    def test_the_and_gate_converges_from_zero_weights(self):
        p = Perceptron(2)
        history = p.fit(BINARY_ROWS, AND, rate=1)
        self.assertEqual(
            (history.status, history.epochs, p.weights, p.bias), ("converged", 6, [2, 1], -3)
        )
        self.assertEqual(p.predict(BINARY_ROWS), AND)

    def test_a_sum_of_exactly_zero_is_positive_in_any_decimal_context(self):
        p = Perceptron.from_weights([0.3, -0.1], bias=-0.2)
        with decimal.localcontext(decimal.Context(prec=1, traps=[decimal.Inexact])):
            history = p.fit(BINARY_ROWS, AND, rate=0.1, learn_bias=False)
        self.assertEqual((history.epochs, p.weights, p.bias), (5, [0.1, 0.1], -0.2))

    def test_xor_ends_in_a_cycle(self):
        self.assertEqual(Perceptron(2).fit(BINARY_ROWS, XOR).status, "cycle")

    def test_the_and_gate_with_a_frozen_bias_ends_in_a_cycle(self):
        self.assertEqual(Perceptron(2).fit(BINARY_ROWS, AND, learn_bias=False).status, "cycle")

    def test_the_status_is_limit_when_the_epochs_are_exhausted(self):
        self.assertEqual(Perceptron(2).fit(BINARY_ROWS, AND, epochs=2)[:2], ("limit", 2))

    def test_fit_matches_rational_arithmetic_for_each_threshold_and_label_convention(self):
        rng = Random(2)
        for index in range(200):
            strict, negative_label = rng.random() < 0.5, rng.choice([0, -1])
            weights, *rows = [[rng.randint(-4, 4) / 10 for _ in range(3)] for _ in range(6)]
            targets = [negative_label, *(rng.choice([negative_label, 1]) for _ in rows[1:])]
            conventions = {"strict": strict, "negative_label": negative_label}
            with self.subTest(index, **conventions):
                p = Perceptron.from_weights(weights, bias=0.1, strict=strict)
                history = p.fit(rows, targets, rate=0.1, epochs=30)
                states = simulate_perceptron(
                    weights, 0.1, rows, targets, rate=0.1, epochs=history.epochs, **conventions
                )
                self.assertEqual([*p.weights, p.bias], list(map(float, states[-1])))
                is_last_epoch_constant = len(set(map(tuple, states[-6:]))) == 1
                self.assertEqual(history.status == "converged", is_last_epoch_constant)

    def test_invalid_input_changes_nothing(self):
        p = Perceptron(2, seed=1)
        before = p.weights
        self.assertRaisesRegex(ValueError, "0 and 1, or -1 and 1", p.fit, BINARY_ROWS, [1, 2, 1, 2])
        self.assertRaisesRegex(
            ValueError, "0 and 1, or -1 and 1", p.fit, BINARY_ROWS, [0, 1, -1, 1]
        )
        self.assertRaisesRegex(
            ValueError, "2 inputs, but got 3", p.fit, [[1, 1], [1, 1, 1]], [0, 1]
        )
        self.assertEqual(p.weights, before)


class FitArguments(TestCase):
    def test_updating_on_a_tie_matches_scikit_learn(self):
        p = Perceptron(2)
        history = p.fit(BINARY_ROWS, [-1, -1, -1, 1], rate=0.5, update_on_tie=True)
        self.assertEqual((history.status, p.weights, p.bias), ("converged", [3, 2], -4))

    def test_options_are_keyword_only(self):
        self.assertRaisesRegex(TypeError, "positional", Perceptron(2).fit, BINARY_ROWS, AND, 100)

    @needs_pandas
    def test_the_columns_of_a_data_frame_are_matched_by_name(self):
        import pandas as pd

        frame, p = pd.DataFrame(BINARY_ROWS, columns=["a", "b"]), Perceptron(2)
        p.fit(frame, pd.Series([0, 0, 1, 1]))
        self.assertEqual(p.predict(frame[["b", "a"]]), [0, 0, 1, 1])


class TargetValidation(TestCase):
    def test_one_hot_targets_are_rejected(self):
        with self.assertRaisesRegex(TypeError, r"expected a number, got \["):
            Perceptron(1).fit([[0], [1]], [[1, 0], [0, 1]])
