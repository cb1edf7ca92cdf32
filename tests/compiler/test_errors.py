"""Code that cannot be compiled either runs eagerly or raises.

`compiled=True` runs generated code, False runs eagerly, and None (the default) chooses one.
After an eager run, `history.source` (the generated code) is None, and `history.why_plain` is the
reason for not compiling.
"""

import contextlib
import math
from unittest import mock

from minineuron import Net, Op, Value, minimize
from minineuron.activations import ACTIVATIONS, Activation

from ..helpers import BINARY_ROWS, LEAKY_RELU, XOR, TestCase


def fit_xor(net, epochs=500, compiled=None):
    return net.fit(BINARY_ROWS, XOR, epochs=epochs, rate=0.01, compiled=compiled)


class UncompilableCode(TestCase):
    def test_user_code_runs_eagerly_and_the_reason_gives_its_location(self):
        def activate(z):
            return z.tanh()

        history = fit_xor(Net([2, 2, 1], activation=activate))
        self.assertIsNone(history.source)
        self.assertIn(f"{__file__}, line {activate.__code__.co_firstlineno}:", history.why_plain)

    def test_compiled_true_raises_with_the_line_of_the_branch(self):
        def activate(z):
            scaled = 0.1 * z
            return z if z > 0 else scaled

        line_number = activate.__code__.co_firstlineno + 2
        with self.assertRaisesRegex(ValueError, f"line {line_number}: .*branch"):
            fit_xor(Net([2, 2, 1], activation=activate), compiled=True)

    def test_compiled_true_raises_for_rows_that_are_not_numbers(self):
        w = Value(0)
        with self.assertRaisesRegex(ValueError, "lists of numbers"):
            minimize(lambda row, _: w * len(row), [w], ["word"], compiled=True)

    def test_an_untraceable_function_is_eager_by_default_and_raises_under_compiled_true(self):
        def suppress_branch_error(z):
            with contextlib.suppress(Exception):
                return z if z > 0 else 0.1 * z
            return z

        for name, f in {
            "if": lambda z: z if z > 0 else 0.1 * z,
            "max": lambda z: max(z, 0),
            "math function": lambda z: z * math.tanh(z.data),
            "dict lookup": lambda z: z * {0: 1}.get(z.data, 2),
            "suppressed error": suppress_branch_error,
            "if in a derivative": LEAKY_RELU,
            "math function in a derivative": Op("sine", math.sin, lambda x, y: [math.cos(x)]),
        }.items():
            with self.subTest(name):
                # 50 epochs of 4 rows is enough rows for the default mode to try compiling.
                self.assertIsNone(fit_xor(Net([2, 2, 1], activation=f), epochs=50).source)
                net = Net([2, 2, 1], activation=f)
                with self.assertRaisesRegex(ValueError, "the code (branches|needs a)|index"):
                    fit_xor(net, compiled=True)
                self.assertEqual(net, Net([2, 2, 1], activation=f))
                with mock.patch.dict(ACTIVATIONS, custom=Activation(f)):
                    net = Net([2, 2, 1], activation="custom")
                    self.assertIsNone(fit_xor(net, epochs=50).source)
