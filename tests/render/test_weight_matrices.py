"""`draw` on layers with too many weights for a diagram of nodes and edges."""

from minineuron import Net, draw

from ..helpers import TestCase


class LargeLayers(TestCase):
    def test_a_large_layer_becomes_a_table_of_every_weight(self):
        net = Net([4, 20, 1])
        text = draw(net)
        for w in net.parameters():
            with self.subTest(w.name):
                self.assertIn(f"{w.data:.4f}", text)

    def test_a_very_large_layer_becomes_a_heatmap_that_states_the_weights_per_character(self):
        text = " ".join(draw(Net([784, 100, 2]), [0] * 784).split())
        self.assertRegex(text, "block of 13 by 2.*shades:.*784 values, not shown")

    def test_tables_and_heatmaps_fit_any_width(self):
        for sizes in [4, 20, 1], [30, 30, 2], [200, 3], [2] * 30:
            for width in 30, 45, 60, 80:
                with self.subTest(sizes=sizes, width=width):
                    row, targets = [1] * sizes[0], [0] * sizes[-1]
                    text = draw(Net(sizes), row, targets, width=width, gradients=True)
                    self.assert_fits_width(text, width)
