"""--surface of `lesson`, the default command, which trains a small net.

It plots the loss over two weights. 0 marks their initial values, and @ their final values.
"""

from ..helpers import TestCase
from ..output_parsers import Plot


class LossSurface(TestCase):
    def test_the_surface_shows_the_trajectory_of_two_weights(self):
        arguments = ["--data", "xor", "--learn-bias", "--epochs", 400, "--rate", 3]
        plot = Plot(self.run_successfully(*arguments, "--surface", "w5,w6"), " contours")
        self.assertTrue(
            plot.has_marker("0", 0.2, 0.4)
            and plot.has_marker("@", *self.run_json(*arguments)["weights"][1][0])
        )

    def test_the_surface_rejects_a_frozen_bias(self):
        self.assert_command_fails("two of the trainable weights", "--surface", "w5,b1")
