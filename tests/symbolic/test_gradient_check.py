"""`check_gradient`, which compares autograd with finite differences.

A `Value` is an autograd scalar, and an `Op` is a name, a function and its derivative rule.
"""

import math

from minineuron import Value, check_gradient, ops

from ..helpers import TestCase


class CheckGradient(TestCase):
    def test_a_wrong_derivative_rule_fails(self):
        wrong = ops.Op("atan", math.atan, lambda x, y: [1 / (1 + x)])
        self.assertFalse(check_gradient(wrong, [0.5]))

    def test_a_point_near_the_boundary_of_the_domain_passes(self):
        self.assertTrue(check_gradient(Value.log, [1e-9]))

    def test_the_finite_differences_are_independent_of_the_derivative_rules(self):
        check = check_gradient(lambda x: Value(x.data).exp(), [1e-12])
        self.assertFalse(check)
        self.assert_close(check.estimates, 1, 1e-8)
