"""`explain`, which prints the chain rule for a Value (an autograd scalar) as equations."""

from random import Random

from minineuron import Value, explain

from ..helpers import TestCase, create_random_expression, evaluate_formula
from ..output_parsers import parse_equations


class Explain(TestCase):
    def test_the_derived_gradient_of_any_expression_is_that_of_backward(self):
        rng = Random(9)
        for _ in range(60):
            variables = {name: Value(rng.uniform(-1, 1), name) for name in "xyz"}
            text = create_random_expression(rng, depth=3)
            with self.subTest(text):
                y = eval(text, {}, variables) + sum(variables.values())
                y.name = "f"
                results = {line[0]: float(line[-1]) for line in parse_equations(explain(y))}
                y.backward()
                actual = [results[f"df/d{name}"] for name in variables]
                self.assert_close(actual, [x.grad for x in variables.values()], 6e-5)

    def test_every_line_evaluates_to_its_result_even_if_it_is_sensitive_to_rounding(self):
        for text, x in ("1/x", 0.00014), ("exp(x*3)/x", 3.33333), ("log(x)*1e4", 1.00004):
            report = self.run_successfully("derive", text, f"x={x}", "--explain")
            for *_, formula, result in parse_equations(report):
                with self.subTest(text, formula=formula):
                    self.assertAlmostEqual(evaluate_formula(formula), float(result), delta=2.5e-4)
