"""Activation functions. A `Value` is a scalar with autograd, and a `Net` is an MLP."""

import math

from minineuron import Net, Value, check_gradient, log_softmax, softmax

from .helpers import TestCase


class Softmax(TestCase):
    def test_the_probabilities_of_large_logits_sum_to_one(self):
        for logits in [1e16, 1e16], [-1e30] * 3, [1e300, 1e300, 0], [-math.inf, 5, 5]:
            with self.subTest(logits):
                expected = [(z == max(logits)) / logits.count(max(logits)) for z in logits]
                self.assert_close([p.data for p in softmax(logits)], expected)

    def test_the_gradient_is_accurate_for_large_logits(self):
        logits = [Value(1e16), Value(1e16)]
        softmax(logits)[0].backward()
        self.assert_close([z.grad for z in logits], [0.25, -0.25])

    def test_softmax_and_log_softmax_do_not_overflow(self):
        probabilities = softmax([1000, Value(1000 + math.log(3))])
        self.assert_close([p.data for p in probabilities], [0.25, 0.75])
        self.assert_close([p.data for p in log_softmax([0, -2000])], [0, -2000])

    def test_the_gradient_matches_finite_differences(self):
        self.assertTrue(check_gradient(lambda *zs: softmax(zs)[1], [0.3, -1, 2]))


class LayerActivations(TestCase):
    def test_the_output_of_a_relu_net_defaults_to_linear(self):
        layers = Net([1, 2, 1], activation="relu").layers
        self.assertEqual([layer.activation for layer in layers], ["relu", "linear"])

    def test_an_activation_list_of_the_wrong_length_raises(self):
        with self.assertRaisesRegex(ValueError, "each hidden layer"):
            Net([1, 1, 1], activation=["relu", "relu"])


class Classification(TestCase):
    def test_a_single_output_is_thresholded_at_the_midpoint_of_its_range(self):
        for output in "sigmoid", "tanh":
            with self.subTest(output):
                net = Net.from_weights([[[1]]], output=output)
                self.assertEqual(net.classify([[-0.1], [0.1]]), [0, 1])
