"""Activations and losses given as formulas in the weighted sum z, the target t and the output o.

LESSON_REFERENCE holds the default command's (output, loss) in each epoch, for the loss (t-o)^2/2
and the learning rate 0.25. The JSON key "errors" holds the losses.
"""

from ..helpers import LESSON_REFERENCE, TestCase


class FormulaOptions(TestCase):
    def test_the_activation_and_the_loss_may_be_formulas(self):
        record = self.run_json(
            "--activation", "1/(1+exp(-z))", "--loss", "(t-o)^2", "--rate", 0.125
        )
        self.assert_close(
            list(zip(record["outputs"], record["errors"])),
            [(o, 2 * e) for o, e in LESSON_REFERENCE],
        )

    def test_a_misspelled_activation_is_not_parsed_as_a_formula(self):
        self.assert_command_fails("formula in z", "--activation", "sigmod")
