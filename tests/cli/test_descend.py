"""The `descend` command, which runs gradient descent on a formula. --rate is the learning rate."""

from ..helpers import TestCase, run_command
from ..output_parsers import find_text_layout_errors, find_texts

PARABOLA = "descend", "x^2", "x=1"
COMPARISON = "descend", "x^2 + 5*y^2", "x=4", "y=1", "--optimizer", "sgd,momentum,adam"


class Errors(TestCase):
    def test_every_variable_requires_an_initial_value(self):
        self.assert_command_fails("value for y", "descend", "x*y", "x=1")

    def test_a_constant_cannot_be_minimized(self):
        self.assert_command_fails("no variable", "descend", "3")

    def test_invalid_options_are_rejected(self):
        for options, pattern in {
            "--rate 0,5": "write 0.5, not 0,5",
            "--rate 0.1,-1": "--rate must be above 0",
            "--steps 10001": "--steps must be at most 10,000",
            "--optimizer sgd,nesterov": "unknown optimizer 'nesterov'",
            "--optimizer sgd,adam --momentum 0.5": "requires --optimizer momentum",
            "--optimizer sgd,adam --rate 1,2,3,4": "8 runs, but at most 6",
        }.items():
            with self.subTest(options):
                self.assert_command_fails(pattern, *PARABOLA, *options.split())


class Statuses(TestCase):
    def test_an_inconclusive_second_derivative_test_is_reported(self):
        report = " ".join(self.run_successfully("descend", "x^2*y", "x=0", "y=0").split())
        self.assertRegex(report, "stationary: .* the second-derivative test is inconclusive")


class SeveralOptimizers(TestCase):
    def test_each_optimizer_and_rate_pair_matches_its_separate_run(self):
        options = "--optimizer", "sgd,momentum,adam", "--rate", "0.1,0.2"
        expected = [
            *self.run_json(*PARABOLA, "--optimizer", name, "--rate", rate)["runs"]
            for name in ("sgd", "momentum", "adam")
            for rate in (0.1, 0.2)
        ]
        self.assertEqual(self.run_json(*PARABOLA, *options)["runs"], expected)

    def test_each_run_follows_its_own_update_rule(self):
        options = "--optimizer", "sgd,momentum,adam", "--momentum", 0.5, "--steps", 2
        runs = {
            run["optimizer"]: run["points"] for run in self.run_json(*PARABOLA, *options)["runs"]
        }
        self.assert_close([runs["sgd"], runs["momentum"]], [[1, 0.8, 0.64], [1, 0.8, 0.54]])
        self.assert_close(runs["adam"][1], 0.9, 1e-8)  # Adam's first step is the learning rate.

    def test_the_plots_and_the_statuses_name_each_run(self):
        report = self.run_successfully(*COMPARISON)
        self.assert_fits_width(report)
        self.assertEqual(report.count("A sgd, rate 0.1   B momentum, rate 0.1   C adam, rate"), 2)
        # The status "creeping" means that f is still decreasing, and "swinging" that it oscillates.
        self.assertRegex(report, r"\n sgd, 0.1 {7}creeping.*\n momentum, 0.1  swinging")

    def test_the_figures_name_each_run(self):
        self.run_successfully(*COMPARISON, "--svg", self.directory)
        labels = {"sgd, rate 0.1", "momentum, rate 0.1", "adam, rate 0.1"}
        for name in "path.svg", "curve.svg":
            with self.subTest(name):
                svg = (self.directory / name).read_text("utf-8")
                self.assertLessEqual(labels, set(find_texts(svg)))
                self.assertEqual(find_text_layout_errors(svg), [])

    def test_a_variable_named_f_is_distinct_from_the_function(self):
        self.assertIn("F vs. f", self.run_successfully("descend", "f^2", "f=3"))

    def test_similar_rates_have_distinct_labels(self):
        report = run_command(*PARABOLA, "--rate", "0.1,0.1000001").out
        self.assertIn("A rate 0.1   B rate 0.1000001", report)
