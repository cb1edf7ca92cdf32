"""The compiler runs a net on tracers (placeholders for floats). Other threads must not see them."""

import sys
from concurrent.futures import ThreadPoolExecutor

from minineuron import Net, Value, minimize

from ..helpers import BINARY_ROWS, XOR, TestCase


class ThreadSafety(TestCase):
    def test_parameters_and_outputs_hold_floats_while_another_thread_compiles(self):
        net = Net([2, 30, 30, 1])
        parameters = net.parameters()

        def compute_loss(row, targets):
            return (net(row)[0] - targets[0]) ** 2

        def train():
            net.fit(BINARY_ROWS, XOR, epochs=200)
            minimize(compute_loss, parameters, BINARY_ROWS, XOR, compiled=True)

        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1e-5)
        types = set()
        with ThreadPoolExecutor(1) as executor:
            future = executor.submit(train)
            while not future.done():
                types |= {type(p.data) for p in parameters} | {type(p.grad) for p in parameters}
                types |= {type(output) for (output,) in net.predict(BINARY_ROWS * 40)}
        future.result()
        types |= {type(p.data) for p in parameters}
        self.assertEqual((types, set(map(type, parameters))), ({float}, {Value}))
