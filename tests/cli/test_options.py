"""Options that several commands share.

VERSION_1_PATH is a saved model. `lesson` trains a small net, `descend` minimizes a formula,
`worksheet` generates an exercise to solve by hand, and `grade` scores one.
"""

import re

from minineuron import worksheet
from minineuron.cli.main import COMMANDS

from ..helpers import VERSION_1_PATH, TestCase

EXISTING_TEXT = "a,prediction\n1,2\n"


class Force(TestCase):
    def test_no_command_replaces_a_file_without_force(self):
        sheet = self.write_file(worksheet(1), "sheet.txt")
        for arguments in [
            ["train", "xor", "--save"],
            ["perceptron", "and", "--save"],
            ["lesson", "--save"],
            ["export", VERSION_1_PATH, "--out"],
            ["export", VERSION_1_PATH, "--to=svg", "--out"],
            ["predict", VERSION_1_PATH, "2020,York", "--out"],
            ["grade", sheet, "--out"],
            ["grade", sheet, "--json", "--out"],
        ]:
            with self.subTest(arguments):
                path = self.write_file(EXISTING_TEXT)
                self.assert_command_fails("--force", *arguments, path)
                self.assertEqual(path.read_text(), EXISTING_TEXT)
                self.run_successfully(*arguments, path, "--force")
                self.assertNotEqual(path.read_text("utf-8"), EXISTING_TEXT)
                self.assert_command_fails("--force", *arguments, path)  # its previous output


class Aliases(TestCase):
    def test_help_lists_the_aliases_of_rate_and_batch(self):
        for name in COMMANDS:
            with self.subTest(name):
                help_text = self.run_successfully(name, "--help")
                flags = re.findall(r"^  (--(?:rate|batch)\b(?:, \S+\b)*)", help_text, re.M)
                expected = {"--rate, --learning-rate, --lr", "--batch, --batch-size"}
                self.assertLessEqual(set(flags), expected)

    def test_an_alias_has_the_effect_of_its_flag(self):
        for command, flag, value, aliases in [
            ("lesson", "--rate", 0.3, ["--learning-rate", "--lr"]),
            ("perceptron and", "--rate", 0.3, ["--learning-rate", "--lr"]),
            ("descend x^2 x=1", "--rate", "0.3,0.4", ["--learning-rate", "--lr"]),
            ("worksheet", "--rate", 0.3, ["--learning-rate", "--lr"]),
            ("lesson --data xor", "--batch", 2, ["--batch-size"]),
            ("train moons --epochs 1", "--batch", 7, ["--batch-size"]),
        ]:
            expected = self.run_json(*command.split(), flag, value)
            for alias in aliases:
                with self.subTest(command, alias=alias):
                    self.assertEqual(self.run_json(*command.split(), alias, value), expected)
                    self.assertNotEqual(self.run_json(*command.split()), expected)


class Optimizers(TestCase):
    def test_the_lesson_command_rejects_multiple_optimizers(self):
        self.assert_command_fails("takes one --optimizer", "--optimizer", "sgd,adam")
