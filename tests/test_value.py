"""`Value`, a scalar with autograd. `grad(y, xs)` returns the derivatives as Values."""

import math
import pickle
from random import Random

from minineuron import Value, check_gradient, dot, draw, grad

from .helpers import TestCase, compute_value_and_derivative, create_random_expression
from .optional_libraries import needs_pandas


class Backward(TestCase):
    """The cs231n examples are from the backpropagation notes of Stanford's course CS231n."""

    def test_gradients_match_the_cs231n_sum_and_product_example(self):
        x, y, z = Value(-2), Value(5), Value(-4)
        ((x + y) * z).backward()
        self.assertEqual((x.grad, y.grad, z.grad), (-4, -4, 3))

    def test_the_gradient_matches_the_cs231n_sigmoid_neuron_example(self):
        actual = compute_value_and_derivative(
            lambda b: (2 * Value(-1) + Value(-3) * -2 + b).sigmoid(), -3
        )
        self.assert_close(actual, [0.7310585786, 0.1966119332], tolerance=1e-10)

    def test_a_shared_node_accumulates_the_gradient_of_every_path(self):
        a = Value(1)
        b = a + a
        (b + b).backward()
        self.assertEqual(a.grad, 4)

    def test_backward_twice_accumulates_only_in_the_leaves(self):
        a = Value(1)
        y = (a + 2) * 1
        y.backward()
        y.backward()
        self.assertEqual(a.grad, 2)

    def test_derivatives_use_the_inputs_saved_in_the_forward_pass(self):
        x = Value(3)
        y = x * x
        x.data = 100
        y.backward()
        self.assertEqual(x.grad, 6)

    def test_a_graph_of_depth_100_000_does_not_exceed_the_recursion_limit(self):
        xs = [Value(1) for _ in range(100_000)]
        y = sum(xs)
        y.backward()
        self.assertEqual((xs[0].grad, grad(y, xs[:1])[0].data), (1, 1))
        self.assertIn("100000.0", repr(y))
        self.assertIn("more nodes not shown", " ".join(draw(y).split()))

    def test_a_constant_may_be_the_left_operand(self):
        self.assertEqual(compute_value_and_derivative(lambda x: 5 - x, 2), (3, -1))
        self.assertEqual(compute_value_and_derivative(lambda x: 6 / x, 2), (3, -1.5))
        self.assert_close(compute_value_and_derivative(lambda x: 2**x, 3), [8, 8 * math.log(2)])

    def test_errors_name_the_operation_and_its_arguments(self):
        for error_type, pattern, f in [
            (ValueError, r"power\(-8, 0.333", lambda: Value(-8) ** (1 / 3)),
            (ValueError, r"exponential\(-8, 0.5", lambda: (-8) ** Value(0.5)),
            (ValueError, r"log\(0\)", lambda: Value(0).log()),
            (ZeroDivisionError, r"divide\(1, 0\)", lambda: 1 / Value(0)),
            (OverflowError, r"exp\(1000\)", lambda: Value(1000).exp()),
            (ZeroDivisionError, r"sqrt\(0\) has no derivative", lambda: Value(0).sqrt().backward()),
            (TypeError, r"v\.tanh\(\).*v\.data", lambda: math.tanh(Value(1))),
            (TypeError, "number, got '2'", lambda: Value(1) + "2"),
            (TypeError, "number, got 1j", lambda: Value(1) * 1j),
        ]:
            with self.subTest(pattern):
                self.assertRaisesRegex(error_type, pattern, f)

    def test_a_graph_can_be_pickled(self):
        x = Value(3)
        y, x_copy = pickle.loads(pickle.dumps([(x * x).relu(), x]))
        y.backward()
        self.assertEqual((x_copy.grad, x.grad), (6, 0))

    def test_first_and_second_derivatives_of_random_expressions_match_finite_differences(self):
        rng = Random(1)
        for _ in range(150):
            text = create_random_expression(rng)
            f, point = eval(f"lambda x, y, z: {text}"), [rng.uniform(-1, 1) for _ in range(3)]
            with self.subTest(text, point=point):
                xs = [Value(x) for x in point]
                f(*xs).backward()
                result = check_gradient(f, point)
                self.assertTrue(result)
                self.assertEqual([x.grad for x in xs], result.slopes)  # the analytic gradient
                self.assertTrue(check_gradient(lambda *v, f=f: grad(f(*v), v)[0], point))


class Dot(TestCase):
    def test_dot_accepts_values_and_constants(self):
        a, b = Value(2), Value(3)
        y = dot([a, 5, a], [b, b, 1])
        y.backward()
        self.assertEqual([y.data, a.grad, b.grad], [23, 4, 7])

    def test_lists_of_different_lengths_raise(self):
        a, b = Value(2), Value(3)
        self.assertRaisesRegex(ValueError, "2 and 1", dot, [a, b], [a])


class NumpyArrays(TestCase):
    @needs_pandas
    def test_arithmetic_with_a_numpy_array_returns_an_array_of_values(self):
        import numpy as np

        self.assertEqual([v.data for v in Value(2) * np.array([1, 3])], [2, 6])
        self.assertEqual([v.data for v in np.array([1, 3]) - Value(2)], [-1, 1])


class Comparisons(TestCase):
    def test_comparisons_use_the_data(self):
        x = Value(2)
        self.assertTrue(1 < x <= 2 and x == 2 == Value(2) and x != 3 and x > Value(1) >= 1)

    def test_bool_and_format_use_the_data_but_hash_uses_the_identity(self):
        x = Value(2)
        self.assertEqual((bool(Value(0)), f"{x:.3f}", len({x, Value(2)})), (False, "2.000", 2))

    def test_round_uses_the_data(self):
        self.assertEqual([round(Value(2.346), 2), round(Value(2.6))], [2.35, 3])


class Detach(TestCase):
    def test_no_gradient_flows_through_a_detached_value(self):
        x = Value(3)
        y = x * (x * x).detach()
        y.backward()
        self.assertEqual((y.data, x.grad), (27, 9))
