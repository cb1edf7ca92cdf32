"""Differentiable operations on `Value`, a scalar with autograd.

In `Op(name, function, derivatives)`, `derivatives` receives the inputs and then the output y.
`formula` returns a graph as an expression, and `explain` lists its forward and backward passes.
The `derive` command differentiates a formula.
"""

import math
import pickle
from unittest import mock

from minineuron import Net, Op, Value, check_gradient, explain, formula, grad, maximum, minimum, ops
from minineuron.symbolic.parser import parse

from .cases import BackendComparisonCase
from .helpers import BINARY_ROWS, XOR, TestCase, compute_value_and_derivative


class Derivatives(TestCase):
    def test_a_power_is_differentiable_at_a_zero_or_negative_base(self):
        self.assertEqual(compute_value_and_derivative(lambda x: x**0, 0), (1, 0))
        self.assertEqual(compute_value_and_derivative(lambda x: x**2, -3), (9, -6))
        self.assertEqual(compute_value_and_derivative(lambda n: Value(0) ** n, 2), (0, 0))
        self.assertEqual(compute_value_and_derivative(lambda x: x ** Value(0), 0), (1, 0))

    def test_x_to_the_x_sums_the_base_and_exponent_derivatives(self):
        actual = compute_value_and_derivative(lambda x: x**x, 2)
        self.assert_close(actual, [4, 4 * (1 + math.log(2))])

    def test_a_saturated_activation_has_the_derivative_zero(self):
        for f, lower_bound in (Value.tanh, -1), (Value.sigmoid, 0):
            with self.subTest(f.__name__):
                actual = [compute_value_and_derivative(f, x) for x in (1000, -1000)]
                self.assertEqual(actual, [(1, 0), (lower_bound, 0)])

    def test_softplus_does_not_overflow(self):
        actual = [compute_value_and_derivative(ops.softplus, x) for x in (1000, -1000)]
        self.assertEqual(actual, [(1000, 1), (0, 0)])

    def test_relu_and_abs_have_the_derivative_zero_at_zero(self):
        actual = [compute_value_and_derivative(f, 0) for f in (Value.relu, abs)]
        self.assertEqual(actual, [(0, 0), (0, 0)])

    def test_every_derivative_rule_matches_finite_differences(self):
        for op in vars(ops).values():
            if isinstance(op, Op) and op is not ops.power:  # Its exponent is a constant.
                with self.subTest(op.name):
                    arity = op.derivatives.__code__.co_argcount - 1  # -1 if it is variadic
                    point = [0.7, 1.9, 0.4, -1.1][: arity if arity > 0 else 4]
                    self.assertTrue(check_gradient(op, point))


class CustomOperations(BackendComparisonCase):
    def test_a_custom_op_works_with_backward_formula_explain_the_compiler_and_the_parser(self):
        atan = Op("atan", math.atan, lambda x, y: [1 / (1 + x * x)])
        x = Value(2, name="x")
        y = atan(x)
        y.backward()
        self.assert_close([y.data, x.grad], [math.atan(2), 0.2])
        self.assertEqual([formula(y), formula(grad(y, [x])[0])], ["atan(x)", "1/(1 + x**2)"])
        self.assertIn("dy/dx = 1/(1 + x**2) = 1/(1 + 2**2) = 0.2000", explain(y))
        net = Net([2, 2, 1], activation=atan)
        self.assertEqual(*self.fit_compiled_and_eager(net, rows=BINARY_ROWS, targets=XOR))
        with mock.patch.object(ops, "atan", atan, create=True):
            self.assert_close(parse("4*atan(x)").evaluate({"x": 1}).data, math.pi)


class Maximum(TestCase):
    def test_the_gradient_flows_to_the_first_largest_argument(self):
        xs = [Value(x) for x in (1, 5, 5, 2)]
        y = maximum(*xs)
        y.backward()
        self.assertEqual((y.data, [x.grad for x in xs]), (5, [0, 1, 0, 0]))
        self.assertEqual([derivative.data for derivative in grad(y, xs)], [0, 1, 0, 0])

    def test_the_derive_command_parses_and_prints_maximum(self):
        record = self.run_json("derive", "maximum(x, 2*y)", "x=1", "y=3")
        self.assertEqual([record[name]["value"] for name in ("f", "df/dx", "df/dy")], [6, 0, 2])
        self.assertEqual(record["f"]["formula"], "maximum(x, 2*y)")


class Minimum(TestCase):
    def test_the_gradient_flows_to_the_first_smallest_argument(self):
        xs = [Value(x) for x in (4, 1, 1, 2)]
        y = minimum(*xs)
        y.backward()
        self.assertEqual((y.data, [x.grad for x in xs]), (1, [0, 1, 0, 0]))


class ArgumentValidation(TestCase):
    def test_a_list_argument_raises(self):
        for op in maximum, minimum, ops.tanh:
            for args in [[Value(1), Value(2)]], [Value(1), [2]]:
                with self.subTest(op=op.name, args=args):
                    self.assertRaisesRegex(TypeError, r"expected a number, got \[", op, *args)


def differentiate_atan(x, y):
    return [1 / (1 + x * x)]


class Pickling(TestCase):
    def test_a_custom_op_round_trips_even_if_it_has_the_name_of_a_builtin_op(self):
        for name in "atan", "tanh":
            with self.subTest(name):
                x = Value(2)
                y = Op(name, math.atan, differentiate_atan)(x)
                y, x = pickle.loads(pickle.dumps([y, x]))
                y.backward()
                self.assertEqual(x.grad, 0.2)
