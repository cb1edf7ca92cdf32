"""Generating Python code from a tape, which is the list of operations recorded by tracing.

A tracer is a placeholder for a float that records on the tape. `history.source` is the generated
code, `rate` is the learning rate, and `batch` is the batch size.
"""

import math
from random import Random

from minineuron import Net, Value
from minineuron.compiler.codegen import CodeGenerator
from minineuron.compiler.tape import Tape

from ..cases import BackendComparisonCase
from ..helpers import create_random_expression


class GeneratedCode(BackendComparisonCase):
    def test_skipping_products_with_zero_matches_eager_mode_exactly(self):
        rng = Random(18)
        for index in range(20):
            sizes = [rng.randint(3, 7) for _ in range(rng.randint(3, 5))]
            rows = [[rng.choice([0, rng.random()]) for _ in range(sizes[0])] for _ in range(9)]
            options = {"rows": rows, "targets": [[0.5] * sizes[-1]] * 9, "epochs": 3, "rate": 0.05}
            options.update(batch=rng.choice([1, 4]), optimizer=rng.choice(["sgd", "sgd", "adam"]))
            net = Net(sizes, activation="relu", seed=rng.randrange(99))
            with self.subTest(index, sizes=sizes):
                self.assertEqual(*self.fit_compiled_and_eager(net, **options))

    def test_the_code_skips_zero_inputs_and_inactive_relus(self):
        history = Net([7, 7, 7], activation="relu").fit([[0] * 7], [[0] * 7], compiled=True)
        self.assertRegex(history.source, r"(?s)if x\d:.*if not \(v\d+ <= 0.0\):")

    def test_a_sum_too_long_for_one_python_expression_compiles(self):
        options = {"rows": [[0.01] * 3000], "targets": [1], "epochs": 2}
        self.assertEqual(*self.fit_compiled_and_eager(Net([3000, 1]), **options))

    def test_generated_assignments_are_simultaneous(self):
        rng = Random(6)
        for index in range(600):
            tape, point = Tape(), {name: rng.uniform(-1, 1) for name in "xyz"}
            expressions = {x: create_random_expression(rng, rng.randint(0, 3)) for x in "xyz"}
            for x in rng.sample("xyz", 2):  # These are in-place updates, with a relu as a factor.
                factor = rng.choice(["(y + 0.1).relu()", "(x * z).relu()"])
                expressions[x] = f"{x} - {factor} * {expressions[x]} + {factor} * z + {factor} * x"
            with self.subTest(index, **expressions):
                values = {name: Value(data) for name, data in point.items()}
                tracers = {name: Value(tape.variable(name)) for name in point}
                results = {x: eval(text, {}, tracers).data for x, text in expressions.items()}
                scope = {**vars(math), **point}
                exec("\n".join(CodeGenerator(tape).generate_assignments(results)), scope)
                expected = [eval(text, {}, values).data for text in expressions.values()]
                self.assertEqual([scope[name] for name in "xyz"], expected)
