"""The `exercise` command, which writes a starter file: a template for a student to complete."""

from contextlib import chdir

from minineuron.exercises import EXERCISES, read_starter

from ..helpers import TestCase


class Exercise(TestCase):
    def test_without_a_name_the_exercises_are_listed(self):
        text = self.run_successfully("exercise")
        self.assert_fits_width(text)
        self.assertEqual([line.split()[0] for line in text.split("\n")[:5]], list(EXERCISES))

    def test_the_default_file_name_is_importable(self):
        with chdir(self.directory):
            text = self.run_successfully("exercise", "gradient-descent", "--lang", "es")
        self.assertIn("check gradient-descent gradient_descent.py", text)
        actual = (self.directory / "gradient_descent.py").read_text("utf-8")
        self.assertEqual(actual, read_starter("gradient-descent", "es"))

    def test_replacing_a_file_requires_force(self):
        path = self.write_file("my work", "mine.py")
        self.assert_command_fails("--force", "exercise", "net", "--out", path)
        self.assertEqual(path.read_text(), "my work")
        self.run_successfully("exercise", "net", "--out", path, "--force")
        self.assertEqual(path.read_text("utf-8"), read_starter("net", "en"))

    def test_an_unknown_name_lists_the_choices(self):
        self.assert_command_fails("choose from perceptron, gradient-descent", "exercise", "xor")
