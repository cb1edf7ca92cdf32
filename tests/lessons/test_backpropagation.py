"""`lesson`, the default command, which trains a small net. It calls the loss the error."""

from ..helpers import TestCase


class LessonCommand(TestCase):
    def test_training_ends_at_the_first_error_below_the_stop_at_flag_and_prints_it(self):
        flags = "--data xor --learn-bias --epochs 3000 --momentum 0.9 --rate 0.3 --stop-at 0.01"
        errors = self.run_json(*flags.split())["errors"]
        self.assertTrue(errors[-1] <= 0.01 < min(errors[:-1]))
        text = self.run_successfully(*flags.split())
        self.assertRegex(text, rf"(?s) {len(errors)} [^\n]* {errors[-1]:.15g}\n\n error.*boundary")

    def test_only_a_run_without_options_suggests_other_commands(self):
        self.assertNotIn("Try next", self.run_successfully("--epochs", 1))
        self.assertIn("Try next", self.run_successfully())
