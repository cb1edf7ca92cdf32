"""Images and weights as ASCII art. H64 is the 64th hidden neuron, and O1 the first output."""

from minineuron import Net
from minineuron.render.pixels import render_image_row, render_weight_images
from minineuron.serialization.csv_output import format_csv

from ..helpers import TestCase


class Pixels(TestCase):
    def test_pixels_are_drawn_in_row_major_order(self):
        self.assertEqual(
            render_image_row([("a", [1, 0, 0, 0, 0, 0.5])], 3, 80).split("\n")[2:4],
            [" |##    |", " |    ::|"],
        )

    def test_omitted_neurons_are_counted(self):
        text = " ".join(render_weight_images(Net([4, 70, 1]), image_width=2, width=80).split())
        self.assertRegex(text, "first 64 of 70.* H64 ")

    def test_train_and_show_draw_the_rows_and_weights_of_an_image(self):
        rows = [[0, 0, 9 * (i % 2), 0, 0, i % 7, int(i % 2 and i % 9 > 0)] for i in range(90)]
        path, net = self.write_file(format_csv(rows)), self.directory / "net.json"
        flags = "--image", "3x2", "--hidden", 0, "--test", 0, "--save", net
        # 5 images are misclassified. The caption "0 as 1" means target 0, prediction 1.
        self.assertRegex(
            self.run_successfully("train", path, *flags), r": 5 .*\n  0 as 1.*\n.*\n \|    ##\|"
        )
        self.assertRegex(self.run_successfully("show", net), r"O1\n.*\n \|....##\|\n")
        self.assert_command_fails("4x2 image needs 8", "train", path, "--image", "4x2")
