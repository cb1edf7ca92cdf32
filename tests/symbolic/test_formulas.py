"""`formula`, which formats the graph of a Value (an autograd scalar) as Python source."""

from random import Random

from minineuron import Value, formula, grad

from ..helpers import TestCase, create_random_expression, evaluate_formula

UNSIMPLIFIED_PATTERN = r"(?<![\w./])1\*(?!\*)|\+ 0(?![\d.])|\*\*1(?![\d.])|\+ -|--"


class Formulas(TestCase):
    def test_a_formula_evaluates_to_the_value_of_its_graph_and_is_simplified(self):
        rng = Random(7)
        for _ in range(200):
            values = {name: Value(rng.uniform(-1, 1), name) for name in "xyz"}
            y = eval(create_random_expression(rng), {}, values)
            (first,) = grad(y, [values["x"]])
            for node in y, first, grad(first, [values["y"]])[0]:
                with self.subTest(text := formula(node)):
                    point = {name: x.data for name, x in values.items()}
                    self.assert_close(evaluate_formula(text, **point), node.data, 1e-9)
                    self.assertNotRegex(text, UNSIMPLIFIED_PATTERN)

    def test_shared_nodes_do_not_make_the_text_grow_exponentially(self):
        y = x = Value(0.3, "x")
        for _ in range(200):
            y = y.sin() + y.cos()
        (derivative,) = grad(y, [x])
        self.assertLess(len(formula(derivative)), 50_000)
        self.assert_close(evaluate_formula(formula(y), x=0.3), y.data)

    def test_long_sums_and_chains_stay_valid_python(self):
        xs = [Value(i, f"x{i}") for i in range(5000)]
        self.assertEqual(
            evaluate_formula(formula(sum(xs)), **{x.name: x.data for x in xs}), 4999 * 2500
        )
        y = Value(2, "x")
        for _ in range(5000):
            y = (y * 0.5) ** 2 * 2
        self.assertEqual(evaluate_formula(formula(y), x=2.0), 2)

    def test_two_leaves_with_the_same_name_get_distinct_names(self):
        self.assertEqual(formula(Value(1, "x") - Value(2, "x")), "x - x_2")
