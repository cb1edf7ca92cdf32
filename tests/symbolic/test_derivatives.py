"""`grad`, which returns each derivative as a Value (an autograd scalar) with its own graph."""

import math

from minineuron import Value, grad

from ..helpers import TestCase


class Grad(TestCase):
    def test_grad_computes_higher_order_derivatives(self):
        x = Value(0.4)
        y = x.sin()
        for expected in math.cos(0.4), -math.sin(0.4), -math.cos(0.4), math.sin(0.4):
            (y,) = grad(y, [x])
            with self.subTest(expected=expected):
                self.assert_close(y.data, expected)

    def test_grad_computes_only_the_requested_derivatives(self):
        x = Value(0.4)
        base = Value(-3)
        self.assertEqual(
            [g.data for g in grad(base ** Value(2) + Value(0).sqrt(), [base, x])], [-6, 0]
        )

    def test_backward_and_grad_agree_after_the_data_changes(self):
        x = Value(3)
        y = x * x * x
        x.data = 100
        y.backward()
        (derivative,) = grad(y, [x])
        self.assertEqual([x.grad, derivative.data, grad(derivative, [x])[0].data], [27, 27, 18])
