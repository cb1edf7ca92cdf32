"""Training results against known values. `rate` is the learning rate, and `batch` the batch size.

The lesson net is the fixed 2-2-1 net of the package's tutorial, and LESSON_REFERENCE holds its
expected output and loss in each epoch. `compiled` selects generated code instead of eager mode.
"""

from minineuron import Net

from .cases import OneWeightCase
from .helpers import BINARY_ROWS, LESSON_REFERENCE, XOR, TestCase, create_lesson_net


def create_mazur_net():
    """Return the net of Matt Mazur's "A Step by Step Backpropagation Example"."""
    weights = [[[0.15, 0.20], [0.25, 0.30]], [[0.40, 0.45], [0.50, 0.55]]]
    return Net.from_weights(weights, biases=[[0.35, 0.35], [0.60, 0.60]])


class WorkedExamples(TestCase):
    def test_each_epoch_of_the_lesson_matches_the_reference_values(self):
        for compiled in False, True:
            net = create_lesson_net()
            for epoch, (output, loss) in enumerate(LESSON_REFERENCE, start=1):
                with self.subTest(compiled=compiled, epoch=epoch):
                    outputs = net.predict([[0, 1]], compiled=compiled)
                    history = net.fit(
                        [[0, 1]], [1], epochs=1, rate=0.25, learn_bias=False, compiled=compiled
                    )
                    self.assert_close(outputs, [output], tolerance=2e-15)
                    self.assert_close(history.losses, [loss], tolerance=2e-15)

    def test_the_lesson_net_cannot_learn_xor_with_frozen_biases(self):
        net = create_lesson_net()
        net.fit(BINARY_ROWS, XOR, epochs=100_000, shuffle=False, learn_bias=False)
        self.assert_close(net.predict(BINARY_ROWS), [0.03, 0.88, 0.88, 0.54], tolerance=0.01)

    def test_the_lesson_net_learns_xor_with_trained_biases(self):
        net = create_lesson_net()
        net.fit(BINARY_ROWS, XOR, epochs=4500, shuffle=False)
        self.assert_close(net.predict(BINARY_ROWS), XOR, tolerance=0.1)

    def test_matt_mazurs_example_matches_the_published_values(self):
        options = {"rows": [[0.05, 0.10]], "targets": [[0.01, 0.99]], "rate": 0.5}
        net = create_mazur_net()
        self.assert_close(net.predict(options["rows"]), [0.751365070, 0.772928465], tolerance=1e-9)
        history = net.fit(**options, epochs=1, learn_bias=False)
        self.assert_close(history.losses, [0.298371109], tolerance=1e-9)
        hidden_weights = [0.149780716, 0.199561432, 0.249751144, 0.299502287]
        output_weights = [0.358916480, 0.408666186, 0.511301270, 0.561370121]
        self.assert_close(net.weights, [hidden_weights, output_weights], tolerance=1e-9)
        self.assert_close(net.fit(**options, epochs=1).losses, [0.291027774], tolerance=1e-9)
        history = create_mazur_net().fit(**options, epochs=2)
        self.assert_close(history.losses[1], 0.280471447, tolerance=1e-9)


class TrainingStep(OneWeightCase):
    """`fit_one_weight` returns w after fitting w*x to 0, from w = 1 at learning rate 0.1."""

    def test_a_batch_uses_the_mean_gradient_and_the_last_batch_may_be_smaller(self):
        weight = self.fit_one_weight([[1], [2], [3]], epochs=1, batch=2)
        self.assert_close(weight, (1 - 0.1 * 2.5) * (1 - 0.1 * 9))

    def test_l2_decays_the_weights_but_not_the_biases(self):
        net = Net.from_weights([[[2]]], biases=[[1]], output="linear")
        history = net.fit([[0]], [1], epochs=1, rate=0.1, l2=0.5)
        self.assert_close([net.weights, net.biases, history.losses], [1.9, 1, 0])
