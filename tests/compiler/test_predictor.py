"""Compiled inference: `Net.predict(compiled=True)`, and `jit`, which traces a function of one row.

A row is one input vector, and a `Value` is a scalar with autograd.
"""

from concurrent.futures import ThreadPoolExecutor
from random import Random

from minineuron import Net, Value, jit, softmax

from ..helpers import TestCase, create_random_net_and_options, flatten


class Predict(TestCase):
    def test_a_changed_closure_is_traced_again(self):
        gain = [2]
        net = Net.from_weights([[[1]]], activation=lambda z: gain[0] * z)
        self.assertEqual(net.predict([[1]], compiled=True), [[2]])
        gain[0] = 3
        self.assertEqual(net.predict([[1]], compiled=True), [[3]])

    def test_threads_may_share_a_net_to_predict(self):
        net, rows = Net([20, 30, 1]), [[0.1] * 20] * 7
        expected = net.predict(rows, compiled=False)
        with ThreadPoolExecutor(4) as executor:
            self.assertEqual(list(executor.map(net.predict, [rows] * 40)), [expected] * 40)


class Jit(TestCase):
    def test_jit_matches_the_eager_outputs_exactly_for_the_current_weights(self):
        rng = Random(25)
        for index in range(30):
            net, kwargs = create_random_net_and_options(rng)
            predict = jit(net)
            for epoch in range(2):
                with self.subTest(index, epoch=epoch):
                    expected = net.predict(kwargs["rows"], compiled=False)
                    self.assertEqual(list(map(predict, kwargs["rows"])), expected)
                net.fit(**kwargs, epochs=1)

    def test_jit_accepts_any_function_and_rows_of_any_length(self):
        w = Value(2)
        predict = jit(lambda row: w * sum(row), [w])
        self.assertEqual([predict([1, 2]), predict([1, 2, 3]), predict([5, 5])], [[6], [12], [20]])

    def test_an_invalid_row_raises(self):
        self.assertRaisesRegex(ValueError, "2 inputs, but got 3", jit(Net([2, 1])), [1, 2, 3])
        self.assertRaisesRegex(TypeError, "expected a number", jit(Net([1, 1])), ["1"])

    def test_a_function_that_branches_raises(self):
        self.assertRaisesRegex(ValueError, "branches", jit(lambda row: max(row)), [1, 2])

    def test_the_parameters_must_be_values(self):
        self.assertRaisesRegex(TypeError, "leaf Value", jit, abs, [1.0])

    def test_an_error_names_the_operation(self):
        compute_log = jit(lambda row: Value(row[0]).log())
        self.assertEqual(compute_log([1]), [0])
        self.assertRaisesRegex(ValueError, r"log\(0\)", compute_log, [0])


class CurrentWeights(TestCase):
    def test_jit_reads_the_current_weights_however_the_function_accesses_them(self):
        net = Net([2, 2], output="linear")
        functions = {
            "graph": lambda row: softmax(net(row)),
            "data": lambda row: [output.data for output in net(row)],
            "comparison": lambda row: (net.layers[0].neurons[0].bias > 0.1) * row[0],
        }
        compiled = {name: jit(function) for name, function in functions.items()}
        before = {name: function([1, 2]) for name, function in compiled.items()}
        net.fit([[1, 2]], [[5, -5]], rate=0.05)
        for name, function in functions.items():
            with self.subTest(name):
                self.assertEqual(compiled[name]([1, 2]), flatten([function([1, 2])]))
                self.assertNotEqual(compiled[name]([1, 2]), before[name])
