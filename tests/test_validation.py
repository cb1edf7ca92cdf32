"""Validation and conversion of the input rows and targets for `Net` and `minimize`."""

from minineuron import Net, Value, minimize

from .helpers import BINARY_ROWS, XOR, TestCase
from .optional_libraries import needs_pandas


class RowValidation(TestCase):
    def test_a_dict_as_a_row_raises(self):
        self.assertRaisesRegex(TypeError, "list of numbers", Net([2, 1]).predict, [{0: 5, 1: 6}])

    @needs_pandas
    def test_a_net_accepts_numpy_and_pandas_data(self):
        import numpy as np
        import pandas as pd

        net, reference = Net([2, 2, 1], seed=np.int64(3)), Net([2, 2, 1], seed=3)
        frame = pd.DataFrame(BINARY_ROWS, columns=["a", "b"])
        net.fit(frame, pd.Series(XOR), epochs=np.int64(3), rate=np.float32(0.5), seed=np.int64(1))
        reference.fit(BINARY_ROWS, XOR, epochs=3, rate=0.5, seed=1)
        self.assertEqual(net.predict(np.array(BINARY_ROWS)), reference.predict(BINARY_ROWS))
        self.assertEqual(net.fit(frame, XOR, callback=lambda _: np.True_).status, "stopped")

    def test_a_custom_loss_receives_integers_strings_and_nested_lists_unchanged(self):
        w, received = Value(0), []
        rows, targets = [[1, 2], "word", [[1], [2, 3]], 7], [3, "yes", [[0.5]], (1, 2)]

        def compute_loss(row, target):
            received.append((row, target))
            return w * w

        minimize(compute_loss, [w], rows, targets, epochs=1, shuffle=False)
        self.assertEqual(repr(received), repr(list(zip(rows, [[3], *targets[1:]]))))


class TargetValidation(TestCase):
    def test_class_indices_are_equivalent_to_one_hot_targets(self):
        net, reference = (Net([2, 6, 3], activation="tanh", output="softmax") for _ in range(2))
        one_hot = [[1, 0, 0], [0, 0, 1], [0, 1, 0], [1, 0, 0]]
        net.fit(BINARY_ROWS, [0, 2, 1, 0], epochs=200, loss="cross-entropy")
        reference.fit(BINARY_ROWS, one_hot, epochs=200, loss="cross-entropy")
        self.assertEqual((net, net.classify(BINARY_ROWS)), (reference, [0, 2, 1, 0]))

    def test_a_class_index_out_of_range_raises(self):
        net = Net([2, 3], output="softmax")
        self.assertRaisesRegex(ValueError, "0 to 2, not 3", net.fit, BINARY_ROWS, [0, 1, 2, 3])

    def test_the_targets_of_a_custom_loss_may_have_any_length(self):
        def compute_weighted_loss(outputs, targets):
            return targets[1] * (outputs[0] - targets[0]) ** 2

        net = Net.from_weights([[[0]]], output="linear")
        history = net.fit([[1]], [[3, 2]], epochs=1, loss=compute_weighted_loss)
        self.assertEqual(history.losses, [18])
