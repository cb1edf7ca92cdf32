"""When training compiles, and how the generated code behaves. `rate` is the learning rate.

`compiled=True` runs generated code, False runs eagerly, and None (the default) chooses one.
"""

from unittest import mock

from minineuron import Net, Optimizer, Value, minimize
from minineuron.compiler import backends, steps

from ..helpers import BINARY_ROWS, LINE_ROWS, LINE_TARGETS, XOR, TestCase


class CompileAttempts(TestCase):
    def test_short_runs_that_alternate_between_two_losses_never_call_the_compiler(self):
        w, v = Value(0), Value(0)
        with mock.patch.object(backends, "compile_program", side_effect=AssertionError) as spy:
            for _ in range(200):
                minimize(lambda row, t: (w - v) ** 2 / len(LINE_ROWS), [w], LINE_ROWS, epochs=1)
                minimize(lambda row, t: (v - 1) ** 2, [v], LINE_ROWS, epochs=1)
        self.assertEqual((spy.call_count, round(w, 3)), (0, 1))

    def test_a_failed_compilation_is_not_repeated_after_each_callback(self):
        net = Net([2, 1], output=lambda z: z.tanh())  # User code compiles only with compiled=True.
        with mock.patch.object(backends, "compile_program", wraps=steps.compile_program) as spy:
            net.fit(BINARY_ROWS * 50, XOR * 50, epochs=5, callback=lambda history: None)
        self.assertEqual(spy.call_count, 1)


class CompiledTraining(TestCase):
    def test_an_error_in_generated_code_names_the_operation(self):
        net = Net.from_weights([[[1]]], output="linear")
        options = {"rows": [[2]] * 5 + [[-2]], "targets": [0] * 6, "rate": 0.001, "shuffle": False}
        with self.assertRaisesRegex(ValueError, r"log\(-1.9"):
            net.fit(**options, loss=lambda outputs, _: outputs[0].log(), compiled=True)

    def test_the_step_count_and_the_gradients_match_eager_training(self):
        for compiled in True, False:
            with self.subTest(compiled=compiled):
                w, frozen = Value(0), Value(2)
                optimizer = Optimizer([w], rate=0.01)

                def compute_loss(row, targets, w=w, frozen=frozen):
                    return (w * frozen - targets[0]) ** 2

                options = {"epochs": 100, "optimizer": optimizer, "compiled": compiled}
                minimize(compute_loss, [w], LINE_ROWS, LINE_TARGETS, **options)
                actual = repr([optimizer.step_count, frozen.grad, w.grad])
                self.assertEqual(actual, "[400, 0.0, 0.0]")
