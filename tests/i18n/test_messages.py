from unittest import mock

from ..helpers import TestCase, run_python


class LanguageSelection(TestCase):
    def test_the_environment_selects_spanish_and_an_ascii_console_strips_accents(self):
        with mock.patch.dict("os.environ", MININEURON_LANG="es"):
            accented = self.run_successfully("perceptron", "and")
            self.assertIn("epoch", self.run_successfully("--lang", "en", "perceptron", "and"))
            result = run_python("-m", "minineuron", "perceptron", "and", PYTHONIOENCODING="ascii")
        self.assertIn("época", accented)
        self.assertEqual(result.out, accented.translate(str.maketrans("áéíóúÉ«»", 'aeiouE""')))
