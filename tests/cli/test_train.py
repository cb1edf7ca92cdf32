"""Options of the `train` command.

--watch animates training, --feature adds an input computed by a formula, and `show` draws a saved
net. The verdict is the diagnosis that ends a training report, to which --full adds plots of the
weights and of each hidden neuron's output.
"""

import re
from unittest import mock

from ..helpers import TestCase


class Options(TestCase):
    def test_watch_does_not_change_the_trained_net(self):
        paths = [self.directory / name for name in "ab"]
        text = self.run_successfully("train", "moons", "--watch", "--save", paths[0])
        self.run_successfully("train", "moons", "--save", paths[1])
        self.assertEqual(paths[0].read_text(), paths[1].read_text())
        self.assertIn(len(re.findall(r"epoch \d+ of", text)), range(2, 6))
        self.assert_fits_width(text)

    def test_the_aliases_of_rate_and_batch_are_accepted(self):
        for flag in "--rate", "--learning-rate", "--lr":
            with self.subTest(flag):
                settings = self.run_json("train", "xor", flag, 0.2, "--batch-size", 3)["settings"]
                self.assertEqual((settings["rate"], settings["batch"]), (0.2, 3))

    def test_a_large_test_file_is_sampled_with_a_note_unless_rows_is_given(self):
        rows = [f"{i / 7},{i % 2}\n" for i in range(300)]
        train = self.write_file("x,y\n" + "".join(rows[:100]), "train.csv")
        test = self.write_file("x,y\n" + "".join(rows[100:]), "test.csv")
        arguments = "train", train, "--test", test, "--epochs", 1
        # A test file is sampled if it has more than MAX_CELLS / 4 cells.
        with mock.patch("minineuron.cli.train.MAX_CELLS", 800):
            self.assertIn("in the test file, only a random", self.run_json(*arguments)["notes"][0])
            self.assertEqual(self.run_json(*arguments, "--rows", 1000)["test_rows"], 200)

    def test_the_language_may_precede_the_command(self):
        for flags in ["--lang=es"], ["--lang", "es"]:
            with self.subTest(flags):
                self.assertIn("veredicto", self.run_successfully(*flags, "train", "xor"))

    def test_the_full_report_accepts_a_feature_that_is_undefined_in_part_of_the_plot(self):
        rows = "".join(f"{i / 9 + 0.01},{i * 7 % 11 / 2},{i % 2}\n" for i in range(40))
        flags = "--feature", "log(a)", "--epochs", 2, "--full"
        self.assertIn(
            "verdict", self.run_successfully("train", self.write_file("a,b,y\n" + rows), *flags)
        )

    def test_show_centers_the_activation_heatmaps_on_unscaled_inputs(self):
        rows = "".join(f"{7 + i % 3 - 1},{20 + i % 5 - 2},{i % 2}\n" for i in range(30))
        table, path = self.write_file("a,b,y\n" + rows), self.directory / "net.json"
        self.run_successfully(
            "train", table, "--no-scale", "--test", 0, "--epochs", 1, "--save", path
        )
        self.assertIn("5.3 <= a <= 8.7, 18.3 <= b <= 21.7", self.run_successfully("show", path))

    def test_svg_includes_a_large_net(self):
        flags = "--hidden", "40,40", "--epochs", 1, "--svg", self.directory
        self.run_successfully("train", "xor", *flags)
        self.assertIn("<svg", (self.directory / "net.svg").read_text("utf-8"))
