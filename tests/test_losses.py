"""Loss functions, eager and as generated code (`compiled`). `rate` is the learning rate."""

from minineuron import Net

from .helpers import TestCase


class CrossEntropy(TestCase):
    def test_the_loss_and_the_gradient_are_exact_at_extreme_logits(self):
        # `expected` is (losses, weights after one step).
        for output, weights, targets, expected in [
            ("sigmoid", [[[40]]], [0], ([40], [[[39]]])),
            ("softmax", [[[1000], [-1000]]], [[0, 1]], ([2000], [[[999], [-999]]])),
        ]:
            for compiled in False, True:
                with self.subTest(output, compiled=compiled):
                    net = Net.from_weights(weights, output=output)
                    history = net.fit(
                        [[1]], targets, epochs=1, rate=1, loss="cross-entropy", compiled=compiled
                    )
                    self.assertEqual((history.losses, net.weights), expected)
