"""Optimizers. `rate` is the learning rate, and a `Value` is a scalar with autograd.

A rule is the update function of an optimizer: "sgd", "momentum", "adam" or a callable.
`minimize(loss, parameters, rows, targets)` trains eagerly or with generated code (`compiled`).
"""

import json
import math
from fractions import Fraction
from functools import partial

from minineuron import Optimizer, Value, dot, minimize
from minineuron.optimizers import momentum

from .cases import OneWeightCase
from .helpers import TestCase, create_line_loss, run_python


class UpdateRules(OneWeightCase):
    """Each test minimizes w**2 / 2 from w = 1. `fit_one_weight` uses the learning rate 0.1."""

    def test_two_sgd_steps_match_the_formula(self):
        self.assert_close(self.fit_one_weight(epochs=2), 0.81)

    def test_two_momentum_steps_match_the_formula(self):
        weight = self.fit_one_weight(epochs=2, optimizer="momentum")
        self.assert_close(weight, 0.9 - 0.1 * (0.9 * 1 + 0.9))

    def test_two_adam_steps_match_the_formula(self):
        w = 1 - 0.1 / (1 + 1e-8)  # after the first step
        m_hat, v_hat = (0.09 + 0.1 * w) / 0.19, (0.000999 + 0.001 * w * w) / 0.001999
        weight = self.fit_one_weight(epochs=2, optimizer="adam")
        self.assert_close(weight, w - 0.1 * m_hat / (v_hat**0.5 + 1e-8))

    def test_each_rule_has_its_default_learning_rate(self):
        for rule, rate in ("sgd", 0.25), ("momentum", 0.025), ("adam", 0.01):
            with self.subTest(rule):
                w = Value(1)
                minimize(create_line_loss(w), [w], [[1]], [0], epochs=1, optimizer=rule)
                self.assert_close(w.data, 1 - rate, tolerance=1e-9)

    def test_a_rule_may_be_a_functools_partial(self):
        options = {"epochs": 2, "rate": 0.1, "optimizer": partial(momentum, beta=0.5)}
        for compiled in True, False:
            with self.subTest(compiled=compiled):
                w = Value(1)
                minimize(create_line_loss(w), [w], [[1]], [0], compiled=compiled, **options)
                self.assert_close(w.data, 0.9 - 0.1 * (0.5 + 0.9))


class CustomTrainingLoops(TestCase):
    def test_a_shared_parameter_is_updated_once_at_the_current_learning_rate(self):
        w = Value(1)
        optimizer = Optimizer([w, w], rate=0.5)
        for _ in range(2):
            optimizer.zero_grad()
            (w * w / 2).backward()
            optimizer.step()
            optimizer.rate *= 0.5
        self.assertEqual(w.data, 0.5 * 0.75)

    def test_a_parameter_must_be_a_leaf(self):
        self.assertRaisesRegex(TypeError, "parameter", Optimizer, [Value(1) * 2])


RESUME_SCRIPT = """
import json, sys
from minineuron import Net, Optimizer
rule, epochs, source, destination = sys.argv[1:]
net = Net([2, 3, 1], activation="tanh", output="sigmoid")
optimizer = Optimizer(net.parameters(), rule)
if source:
    weights, state = json.load(open(source))
    net.load_state_dict(weights)
    optimizer.load_state_dict(state)
rows, targets = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
options = {"batch": 3, "l2": 1e-4, "rate": lambda epoch: 0.1 / epoch**0.5} if rule == "adam" else {}
net.fit(rows, targets, epochs=int(epochs), optimizer=optimizer, **options)
json.dump([net.state_dict(), optimizer.state_dict()], open(destination, "w"))
"""


class StateDicts(TestCase):
    def test_training_resumed_in_a_new_process_equals_uninterrupted_training(self):
        paths = {name: self.directory / name for name in ("first", "resumed", "uninterrupted")}
        for rule in "sgd", "momentum", "adam":
            with self.subTest(rule):
                run_python("-c", RESUME_SCRIPT, rule, 70, "", paths["first"])
                run_python("-c", RESUME_SCRIPT, rule, 50, paths["first"], paths["resumed"])
                run_python("-c", RESUME_SCRIPT, rule, 120, "", paths["uninterrupted"])
                self.assertEqual(paths["resumed"].read_text(), paths["uninterrupted"].read_text())
                self.assertEqual(json.loads(paths["resumed"].read_text())[1]["epoch_count"], 120)

    def test_a_mismatched_state_dict_raises_and_changes_nothing(self):
        w = Value(1)
        source, optimizer = Optimizer([w], "adam", rate=0.5), Optimizer([w], "adam")
        source.step()
        before = optimizer.state_dict()
        for pattern, invalid in [
            ("'momentum'", Optimizer([w], "momentum").state_dict()),
            ("'adam', 2", Optimizer([w, Value(2)], "adam").state_dict()),
            ("max_grad_norm", source.state_dict() | {"max_grad_norm": -1.0}),
            ("keys", {"w": 1.0}),
            ("not finite", source.state_dict() | {"states": [[math.inf, 0]]}),
        ]:
            with self.subTest(pattern):
                self.assertRaisesRegex(ValueError, pattern, optimizer.load_state_dict, invalid)
                self.assertEqual(optimizer.state_dict(), before)


class GradientClipping(TestCase):
    def test_only_a_gradient_above_max_grad_norm_is_scaled(self):
        for max_grad_norm, expected in (1, [-0.6, -0.8]), (10, [-3, -4]):
            for compiled in False, True:
                with self.subTest(max_grad_norm=max_grad_norm, compiled=compiled):
                    ws = [Value(0), Value(0)]
                    options = {"rate": 1, "max_grad_norm": max_grad_norm, "compiled": compiled}
                    minimize(lambda row, _, ws=ws: dot(ws, row), ws, [[3, 4]], epochs=1, **options)
                    self.assert_close([w.data for w in ws], expected)

    def test_a_zero_gradient_is_not_divided_by_its_norm(self):
        w = Value(1)
        Optimizer([w], max_grad_norm=1).step()
        self.assertEqual(w.data, 1)


class OptimizerAttributes(TestCase):
    def test_a_misspelled_attribute_raises(self):
        self.assertRaises(AttributeError, setattr, Optimizer([Value(1)]), "lr", 0.001)

    def test_the_default_learning_rate_does_not_depend_on_the_name_of_the_rule(self):
        def adam(w, grad, rate, step_count):
            return (w - rate * grad,)

        self.assertEqual(Optimizer([Value(1)], adam).rate, 0.25)


class Hyperparameters(TestCase):
    def test_an_assigned_rate_is_validated_and_converted(self):
        optimizer = Optimizer([Value(1)])
        self.assertRaisesRegex(ValueError, "0 or more", setattr, optimizer, "rate", -1)
        optimizer.rate = Fraction(1, 2)
        self.assertIs(type(optimizer.rate), float)

    def test_a_state_dict_includes_the_learning_rate_and_max_grad_norm(self):
        optimizer = Optimizer([Value(1)])
        optimizer.load_state_dict(Optimizer([Value(1)], rate=3, max_grad_norm=2).state_dict())
        self.assertEqual((optimizer.rate, optimizer.max_grad_norm), (3, 2))
