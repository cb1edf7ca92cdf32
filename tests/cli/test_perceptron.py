"""The `perceptron` command, which applies the perceptron learning rule row by row.

--signed encodes binary values as -1 and 1. A tie is a weighted sum of exactly 0. The JSON key
"right" is the number of correctly classified rows. With `strict`, a tie gives the negative label.
"""

from random import Random

from ..helpers import TestCase
from ..student import simulate_perceptron


class PerceptronCommand(TestCase):
    def get_unwrapped_report(self, *arguments):
        return " ".join(self.run_successfully("perceptron", *arguments).split())

    def test_a_frozen_bias_reproduces_the_textbook_weights(self):
        options = "--weights 0.3,-0.1 --bias -0.2 --rate 0.1 --freeze-bias"
        record = self.run_json("perceptron", "and", *options.split())
        self.assertEqual((record["epochs"], record["weights"]), (5, [0.1, 0.1]))

    def test_update_on_tie_reproduces_the_weights_of_scikit_learn(self):
        record = self.run_json("perceptron", "and", "--signed", "--rate", 0.5, "--update-on-tie")
        self.assertEqual((record["weights"], record["bias"]), ([3, 2], -4))

    def test_the_report_states_the_rule_for_a_zero_sum_only_with_update_on_tie(self):
        self.assertIn("0 is always a mistake", self.get_unwrapped_report("and", "--update-on-tie"))
        self.assertNotIn("always a mistake", self.get_unwrapped_report("and"))

    def test_the_report_states_inseparability_only_if_it_is_proved(self):
        for options, expected in {
            "xor": "No line separates the data",
            "and --freeze-bias": "No line with this bias separates",
            # The weights (0.1, 0.1) separate these rows, but steps of 1 cannot reach them.
            "and --bias -0.2 --freeze-bias": "try a lower --rate",
        }.items():
            with self.subTest(options):
                self.assertIn(expected, self.get_unwrapped_report(*options.split()))
        self.assertNotIn("separat", self.get_unwrapped_report("and", "--epochs", 2))

    def test_random_data_is_always_separable(self):
        for seed in range(20):
            with self.subTest(seed=seed):
                options = "--seed", seed, "--inputs", 1 + seed % 5, "--rows", 20
                record = self.run_json("perceptron", *options)
                self.assertEqual((record["status"], record["rows"]), ("converged", 20))

    def test_the_best_weights_have_the_highest_accuracy_of_any_step(self):
        rng = Random(3)
        rows = [[rng.randint(-5, 5), rng.randint(-5, 5)] for _ in range(20)]
        targets = [rng.randint(0, 1) for _ in rows]
        lines = [f"{a},{b},{t}\n" for (a, b), t in zip(rows, targets)]
        path = self.write_file("a,b,t\n" + "".join(lines))
        record = self.run_json("perceptron", path, "--epochs", 5)
        states = simulate_perceptron(
            [0, 0],
            0,
            rows,
            targets,
            rate=1,
            epochs=record["epochs"],
            strict=False,
            negative_label=0,
        )
        correct_counts = [
            sum((w1 * a + w2 * b + bias >= 0) == t for (a, b), t in zip(rows, targets))
            for w1, w2, bias in states
        ]
        self.assertEqual(record["best"]["right"], max(correct_counts))

    def test_the_report_fits_80_columns(self):
        for options in "", "moons --epochs 3", "--inputs 9", "xor --watch --signed":
            with self.subTest(options):
                self.assert_fits_width(self.run_successfully("perceptron", *options.split()))

    def test_a_long_table_counts_its_omitted_lines(self):
        report = self.get_unwrapped_report("moons", "--epochs", 3)
        self.assertIn("572 lines are omitted; --all shows them", report)

    def test_an_update_shows_the_weights_before_and_after(self):
        self.assertRegex(self.get_unwrapped_report(), "before: w = .* after: w = ")
