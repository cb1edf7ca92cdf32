"""Replacements that the compiler can trace, for Python operations that it cannot.

`pick(items, i)` replaces `items[i]`, `Noise` replaces `random.Random`, and `maximum` replaces
`max`. `minimize(loss, parameters, rows)` trains at the learning rate `rate`.
MININEURON_OPERATIONS passes these replacements to the sample models of DEEP_MODELS.
"""

import random
from functools import partial
from itertools import product
from random import Random

from minineuron import Noise, Value, jit, maximum, minimize, pick

from ..deep_models import DEEP_MODELS, MININEURON_OPERATIONS
from ..helpers import TestCase
from ..models import create_minimize_arguments


class Pick(TestCase):
    def test_pick_indexes_and_only_the_selected_item_receives_a_gradient(self):
        def compute_loss(table, row, _):
            return pick(pick(table, row[0]), row[1])

        for compiled in True, False:
            with self.subTest(compiled=compiled):
                table = [[Value(10 * i + j) for j in range(2)] for i in range(3)]
                options = {"rows": [[0, 0], [2, 1]], "epochs": 1, "rate": 1, "compiled": compiled}
                history = minimize(partial(compute_loss, table), table, **options)
                self.assertEqual((table, history.losses), ([[-1, 1], [10, 11], [20, 20]], [10.5]))

    def test_an_invalid_index_raises_the_same_error_in_compiled_and_eager_mode(self):
        def compute_loss(table, row, _):
            return pick(table, row[0])

        for compiled, index in product((True, False), (3, -1, 1.5)):
            with self.subTest(compiled=compiled, index=index):
                table = [Value(0) for _ in range(3)]
                options = {"rows": [[0], [index]], "shuffle": False, "compiled": compiled}
                with self.assertRaisesRegex(ValueError, f"an integer from 0 to 2, not {index}"):
                    minimize(partial(compute_loss, table), table, **options)

    def test_an_item_that_is_not_selected_may_be_infinite(self):
        predict = jit(lambda row: pick([Value(1), Value(float("inf")), 2], row[0]))
        self.assertEqual([predict([0]), predict([2])], [[1], [2]])


class RandomNumbers(TestCase):
    def test_compiled_and_eager_runs_draw_the_same_numbers_including_unused_ones(self):
        def train(compiled, batch):
            w, noise = Value(0), Noise(3)

            def compute_loss(row, _):
                first, _, third = noise.random(), noise.gauss(), noise.gauss(w, 2)
                return (third - first) ** 2

            options = {"epochs": 3, "rate": 0.1, "batch": batch, "compiled": compiled}
            history = minimize(compute_loss, [w], rows=[[]] * 7, **options)
            return history.losses, w.data, noise.random()

        for batch in 1, 3:
            with self.subTest(batch=batch):
                expected = train(compiled=False, batch=batch)
                self.assertEqual(train(compiled=True, batch=batch), expected)

    def test_each_call_of_a_jit_function_draws_the_next_number(self):
        noise, rng = Noise(4), Random(4)
        predict = jit(lambda row: row[0] + noise.random())
        self.assertEqual([predict([1]) for _ in range(4)], [[1 + rng.random()] for _ in range(4)])


class UntraceableCode(TestCase):
    def test_the_error_names_the_line_and_the_primitive_to_use(self):
        w = Value(1)
        for primitive, loss in [
            ("pick", lambda row, _: [w, w][row[0]]),
            ("pick", lambda row, _: [w, w][int(row[0])]),
            ("pick", lambda row, _: {1: w}[row[0]]),
            ("maximum", lambda row, _: max(w, 0)),
            ("Noise", lambda row, _: w * random.gauss(0, 1)),
            ("Noise", lambda row, _: w * random.choice([1, 2])),
        ]:
            pattern = f"test_primitives.py, line {loss.__code__.co_firstlineno}: .*use {primitive}"
            with self.subTest(pattern), self.assertRaisesRegex(ValueError, pattern):
                minimize(loss, [w], [[1]], compiled=True)


class DeepModels(TestCase):
    def test_compiled_training_matches_eager_training(self):
        for name, create_model in DEEP_MODELS.items():
            with self.subTest(name):
                results = []
                for compiled in True, False:
                    loss, parameters, *data = create_minimize_arguments(
                        create_model, MININEURON_OPERATIONS, Value
                    )
                    history = minimize(
                        loss, parameters, *data, epochs=3, rate=0.01, compiled=compiled
                    )
                    results.append([history.losses, [p.data for p in parameters]])
                self.assert_close(*results, tolerance=1e-9)

    def test_a_comparison_compiles_as_a_0_or_1_multiplier(self):
        predict = jit(lambda row: (Value(row[0]) > 0) * Value(3) + maximum(row[0], -1))
        self.assertEqual([predict([2]), predict([-5])], [[5], [-1]])
