"""The starter files: the exercise templates that a student completes."""

import ast
import doctest
import re
from itertools import product

from minineuron.exercises import EXERCISES, read_starter
from minineuron.i18n.messages import LANGUAGES

from ..helpers import ROOT, TestCase, run_python
from .solutions import create_solution


def extract_code(source):
    """Return the code and the doctests of `source`, without its prose."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            examples = doctest.DocTestParser().get_examples(node.value.value)
            node.value.value = "".join(example.source + example.want for example in examples)
    return ast.unparse(tree)


class Starters(TestCase):
    def test_the_languages_differ_only_in_prose(self):
        for exercise in EXERCISES:
            with self.subTest(exercise):
                english, spanish = (read_starter(exercise, language) for language in LANGUAGES)
                self.assertEqual(extract_code(english), extract_code(spanish))
                self.assertEqual(re.findall(r"\b(?:the|and|Return|of)\b", spanish), [])

    def test_a_completed_starter_passes_its_doctests(self):
        for exercise, language in product(EXERCISES, LANGUAGES):
            with self.subTest(exercise=exercise, language=language):
                path = self.write_file(create_solution(exercise, language=language), "solved.py")
                result = run_python(path, PYTHONPATH=str(ROOT))
                self.assertRegex(result.out, r"\ATestResults\(failed=0, attempted=[1-9]\)\n\Z")
