"""`classify_point`: "stationary" means a zero gradient of unknown type, and None a nonzero one."""

from itertools import product
from random import Random

from minineuron.lessons.stationary_points import classify_point
from minineuron.symbolic.parser import parse

from ..helpers import TestCase


class ClassifyPoint(TestCase):
    def assert_origin_type(self, expected, *formulas):
        for text in formulas:
            with self.subTest(text):
                f = parse(text)
                self.assertEqual(classify_point(f, dict.fromkeys(f.variables, 0.0)), expected)

    def test_a_positive_definite_hessian_is_a_minimum(self):
        self.assert_origin_type("minimum", "x^2", "x^2 + x*y + 5*y^2")

    def test_a_minimum_of_one_variable_needs_no_second_derivative(self):
        self.assert_origin_type("minimum", "x^4", "x^1.5", "abs(x)", "relu(x)")

    def test_a_local_maximum_is_detected(self):
        self.assert_origin_type("maximum", "-x^2", "-x^4", "cos(x) + cos(y)")

    def test_a_saddle_point_is_detected(self):
        self.assert_origin_type("saddle", "x^2 - y^2", "x^2 + 3*x*y + y^2", "x^3", "x^2 - y^4")

    def test_a_singular_hessian_is_inconclusive_if_f_decreases_only_between_its_eigenvectors(self):
        peano_surface = "(y - x^2) * (y - 2*x^2)"
        self.assert_origin_type("stationary", "x^2*y", "x*y*z", "x^2 + x*y^2", peano_surface)

    def test_a_singular_hessian_is_inconclusive_at_a_true_minimum_too(self):
        self.assert_origin_type("stationary", "x^4 + y^4", "(x + y + z)^2")

    def test_a_point_with_a_nonzero_gradient_is_not_stationary(self):
        self.assert_origin_type(None, "x", "x^2 + y/1000000")

    def test_a_curvature_that_overflows_does_not_make_a_point_stationary(self):
        self.assert_origin_type(None, "x + (1e200*x)^2", "x + (1e200*x)^2 + y^2")

    def test_a_large_constant_term_does_not_change_the_type(self):
        self.assert_origin_type("maximum", "1e12 - x^2")
        self.assert_origin_type("saddle", "1e12 + x^2 - y^2")

    def test_a_quadratic_form_has_the_type_that_its_discriminant_implies(self):
        rng = Random(1)
        for scale, _ in product([1e-9, 1, 1e9], range(20)):
            a, b, c = (scale * rng.uniform(-1, 1) for _ in range(3))
            expected = "saddle" if b * b > 4 * a * c else "minimum" if a > 0 else "maximum"
            self.assert_origin_type(expected, f"{a}*x^2 + {b}*x*y + {c}*y^2")
