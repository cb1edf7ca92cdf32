"""The verdict (status and advice) of the `lesson` command, which trains a small net.

"stuck" is the status of stalled training, and the JSON key for its reason. The error is the loss,
in which t is the target and o the output. --stop-at ends training at a given loss, and --signed
encodes binary values as -1 and 1. ADALINE is a single linear neuron.
"""

from ..cases import AdviceCase, parse_advised_value
from ..helpers import TestCase


class Verdicts(TestCase):
    def get_status(self, flags):
        return self.run_json("lesson", *flags.split())["status"]

    def test_the_scale_of_the_loss_does_not_affect_the_status(self):
        for loss in "(t-o)^4/8", "(t-o)^2/100", "(t-o)^2":
            with self.subTest(loss):
                self.assertEqual(self.get_status(f"--data xor --loss {loss}"), "still improving")

    def test_a_large_loss_with_correct_outputs_has_the_status_learned(self):
        self.assertEqual(
            self.get_status("--loss 1000*(t-o)^2 --rate 0.001 --epochs 500"), "learned"
        )

    def test_reaching_stop_at_does_not_imply_the_status_learned(self):
        self.assertEqual(self.get_status("--data xor --stop-at 0.2"), "still improving")

    def test_adaline_has_learned_when_every_row_is_classified_correctly(self):
        net = "--signed --layers 2,1 --activation linear --weights .1,.1 --biases .1 --learn-bias"
        self.assertEqual(self.get_status(f"{net} --data or --rate 0.1 --epochs 100"), "learned")

    def test_a_rising_error_has_diverged(self):
        flags = "--layers 1,1 --activation linear --input 2 --weights 3 --epochs 60"
        for rate in 0.6, 0.5001:
            with self.subTest(rate):
                self.assertEqual(self.get_status(f"{flags} --rate {rate}"), "diverged")

    def test_the_status_uses_the_loss_after_the_last_update(self):
        cases = {
            "--rate 0 --epochs 1": "stuck",
            "--rate 0 --epochs 1 --data xor": "stuck",
            "--weights 0,0,0,0,0,0 --activation relu --epochs 1": "stuck",
            "--activation linear --rate 50 --epochs 1": "diverged",
            "--activation linear --rate 1e100 --epochs 1": "diverged",
            "--activation linear --rate 50 --epochs 1 --data and": "diverged",
            "--activation relu --rate 50 --epochs 2": "stuck",  # It ends with dead neurons.
            "--epochs 1": "still improving",
        }
        for flags, expected in cases.items():
            with self.subTest(flags):
                self.assertEqual(self.get_status(flags), expected)

    def test_stochastic_noise_in_one_epoch_is_not_divergence(self):
        for seed in range(15):
            with self.subTest(seed):
                flags = f"--data and --learn-bias --optimizer adam --epochs 1 --seed {seed}"
                self.assertEqual(self.get_status(flags), "still improving")

    def test_a_net_that_diverged_is_not_saved(self):
        flags = "--activation linear --rate 50 --epochs 1 --save"
        self.assert_command_fails("not saved", *flags.split(), self.directory / "net.json")
        self.assertEqual(list(self.directory.iterdir()), [])

    def test_a_negative_error_is_stuck(self):
        self.assertEqual(self.get_status("--loss t*log(o)"), "stuck")

    def test_a_linear_boundary_cannot_separate_xor(self):
        for flags in "--layers 2,1 --epochs 500", "--layers 2,1", "--activation linear --rate 0.1":
            with self.subTest(flags):
                record = self.run_json("--data", "xor", "--learn-bias", *flags.split())
                self.assertIn("no line separates", record["stuck"])

    def test_a_linear_boundary_can_separate_and(self):
        self.assertEqual(self.get_status("--data and --layers 2,1 --learn-bias"), "still improving")

    def test_the_plateau_of_xor_is_not_stuck(self):
        self.assertEqual(self.get_status("--data xor --learn-bias --epochs 300"), "still improving")

    def test_xor_with_zero_weights_is_stuck_and_reports_identical_neurons(self):
        text = self.run_successfully("--data", "xor", "--weights", "0,0,0,0,0,0", "--learn-bias")
        self.assertRegex(text, "stuck. The hidden neurons are identical")

    def test_xor_with_frozen_biases_is_stuck_after_many_epochs(self):
        self.assertIn("--learn-bias", self.run_json("--data", "xor", "--epochs", 130_000)["stuck"])


class Advice(AdviceCase):
    def test_a_lower_learning_rate_fixes_a_run_that_diverged(self):
        def is_fixed(seed):
            flags = f"--layers 2,1 --activation linear --input 1,2 --seed {seed} --rate".split()
            rate = parse_advised_value("--rate", self.run_json(*flags, 1)["advice"])
            return self.run_json(*flags, rate)["status"] == "learned"

        self.assert_true_for_majority(is_fixed)

    def test_learn_bias_fixes_a_run_that_is_stuck_with_frozen_biases(self):
        def is_fixed(seed):
            flags = f"--data and --layers 2,1 --epochs 1000 --seed {seed}".split()
            was_advised = "--learn-bias" in self.run_json(*flags)["advice"]
            return was_advised and self.run_json(*flags, "--learn-bias")["status"] == "learned"

        self.assert_true_for_majority(is_fixed)
