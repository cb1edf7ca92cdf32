"""Simplification. `grad` returns derivatives as graphs, and `formula` formats a graph as text."""

from minineuron import formula, grad
from minineuron.symbolic.parser import parse

from ..helpers import TestCase


class Simplification(TestCase):
    def test_derivatives_are_simplified_to_their_textbook_form(self):
        for text, expected in {
            "sigmoid(x)": "sigmoid(x)*(1 - sigmoid(x))",
            "1/(1+exp(-x))": "exp(-x)/(1 + exp(-x))**2",
            "tanh(x)": "1 - tanh(x)**2",
            "x*x*x - x": "3*x**2 - 1",
            "sin(x^2)": "2*x*cos(x**2)",
            "sqrt(x)": "1/(2*sqrt(x))",
            "x^(1/3)": "1/(3*x**(2/3))",
            "2^x": "2**x*log(2)",
            "(t - x)^2/2": "x - t",
            "ln(x) + 0*x": "1/x",
            "0.1*x*3": "0.3",
            "x/7.3": "1/7.3",
            "x - x": "0",
        }.items():
            with self.subTest(text):
                f = parse(text)
                self.assertEqual(formula(grad(f.graph, [f.variables["x"]])[0]), expected)
