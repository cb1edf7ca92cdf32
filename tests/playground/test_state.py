"""The state of the playground, a terminal UI for editing and training a net.

Keys: n trains one epoch, s advances one phase (forward, backward, update), e shows the next
example, Space runs, Up selects the previous weight, + and > increase it, l raises the learning
rate, and r resets. XOR_SOLUTION is the keys that enter weights which solve XOR.
"""

import math
from unittest import mock

from minineuron import Table, training
from minineuron.playground import state
from minineuron.playground.state import Phase

from ..helpers import BINARY_ROWS, XOR, TestCase, sigmoid
from .helpers import XOR_SOLUTION, create_playground, get_weights, press_keys


def compute_xor_loss(weights):
    """Return the mean cross-entropy of a 2-2-1 sigmoid net, without the package."""
    w1, w3, b1, w2, w4, b2, w5, w6, b3 = weights
    total = 0
    for (x1, x2), target in zip(BINARY_ROWS, XOR):
        h1, h2 = sigmoid(w1 * x1 + w3 * x2 + b1), sigmoid(w2 * x1 + w4 * x2 + b2)
        output = sigmoid(w5 * h1 + w6 * h2 + b3)
        total -= math.log(output if target else 1 - output)
    return total / 4


class Editing(TestCase):
    def test_an_edit_updates_the_loss(self):
        playground = create_playground(keys=XOR_SOLUTION)
        expected = compute_xor_loss([6, 6, -3, 6, 6, -9, 8, -8, -4])
        self.assert_close(playground.evaluation.loss, expected)
        self.assertEqual(playground.evaluation.correct_count, 4)

    def test_the_gradients_match_finite_differences_after_each_change(self):
        playground = create_playground()
        for key in "+", "n", "r":
            weights = get_weights(press_keys(playground, [key]))
            for i, p in enumerate(playground.parameters):
                with self.subTest(key=key, name=p.name):
                    above, below = (
                        compute_xor_loss([*weights[:i], weights[i] + h, *weights[i + 1 :]])
                        for h in (1e-6, -1e-6)
                    )
                    self.assert_close(playground.gradients[p.name], (above - below) / 2e-6, 1e-8)

    def test_training_restores_a_perturbed_solution(self):
        playground = create_playground(keys=[*XOR_SOLUTION, "Up", *">" * 10])
        self.assertEqual(playground.evaluation.correct_count, 3)
        playground.train(epochs=100)
        self.assertEqual(playground.evaluation.correct_count, 4)


class Training(TestCase):
    def test_an_epoch_matches_fit_after_an_edit_and_a_learning_rate_change(self):
        playground = create_playground(keys="nn+l")
        net = playground.net.copy()
        net.fit(BINARY_ROWS, XOR, epochs=3, rate=0.5, loss="cross-entropy", shuffle=False)
        press_keys(playground, "nnn")
        self.assert_close(get_weights(playground), [p.data for p in net.parameters()])

    def test_stepping_by_phase_and_by_epoch_produces_the_same_weights(self):
        expected = get_weights(create_playground(keys="nn", optimizer="adam"))
        for keys in "s" * 24, "n" + "s" * 12, "ssssnn", "sssesnn":
            with self.subTest(keys):
                playground = create_playground(keys=keys, optimizer="adam")
                self.assertEqual(playground.epoch, 2)
                self.assert_close(get_weights(playground), expected)

    def test_only_the_update_phase_changes_the_weights(self):
        playground = create_playground(keys="sss")
        before = get_weights(playground)
        for expected in Phase.FORWARD, Phase.BACKWARD:
            with self.subTest(expected):
                playground.advance_phase()
                self.assertEqual((playground.phase, playground.example_index), (expected, 1))
                self.assertEqual(get_weights(playground), before)
        (output,) = playground.evaluation.outputs[1]
        playground.advance_phase()
        self.assert_close(playground.changes["b3"], -0.25 * (output - 1))

    def test_training_calls_a_patched_step_function(self):
        for keys in "n", "sss":
            with self.subTest(keys), mock.patch.object(training, "step", lambda *_: 1.0):
                playground = create_playground(keys=keys)
                self.assertEqual(get_weights(playground), get_weights(create_playground()))

    def test_the_default_net_learns_xor(self):
        playground = create_playground(keys=" ")
        for _ in range(100):
            playground.advance_frame()
        self.assertEqual((playground.epoch, playground.evaluation.correct_count), (500, 4))

    def test_the_loss_curve_has_a_bounded_size(self):
        with mock.patch.object(state, "MAX_LOSS_POINTS", 10):
            losses = create_playground(keys="n" * 50).losses
        self.assertLessEqual(len(losses), 10)
        self.assertEqual((min(losses), max(losses)), (0, 50))


class Divergence(TestCase):
    def test_divergence_pauses_and_keeps_bounded_weights(self):
        for keys in " ", "s" * 60:
            with self.subTest(keys):
                playground = create_playground("sine", activation="linear", rate=50)
                for key in keys:
                    press_keys(playground, key).advance_frame()
                    if playground.has_diverged:
                        break
                self.assertEqual((playground.has_diverged, playground.is_running), (True, False))
                self.assertLessEqual(max(map(abs, get_weights(playground))), 1e6)

    def test_reset_recovers_with_a_lower_learning_rate(self):
        playground = create_playground("sine", keys="n", activation="linear", rate=50)
        for _ in range(3):
            if playground.has_diverged:
                press_keys(playground, "rnnn")
        self.assertEqual((playground.has_diverged, playground.epoch), (False, 3))
        self.assertLess(playground.evaluation.loss, 0.5)


class Data(TestCase):
    def test_only_a_table_of_zeros_and_plus_or_minus_ones_is_left_unscaled(self):
        self.assertEqual([row for row, _ in create_playground().examples], BINARY_ROWS)
        table = Table(["size", "price"], [[1000 + 50 * i, 7.5 * i * i] for i in range(30)])
        rows = [x for (x,), _ in create_playground("houses", table=table).examples]
        self.assert_close([sum(rows), sum(x * x for x in rows) / 30], [0, 1], 0.04)
