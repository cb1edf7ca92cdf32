"""The formula parser, which the commands `derive` and `descend` (gradient descent) use."""

import re

from minineuron.symbolic.parser import parse

from ..helpers import TestCase


class Parse(TestCase):
    def test_operators_have_the_standard_precedence_and_associativity(self):
        for text, expected in {
            "-x^2": -9,
            "2^x^2": 512,
            "x^-1": 1 / 3,
            "2*x^2": 18,
            "12/x/2": 2,
            "x--1": 4,
            "x**2-x-1": 5,
            "ln(e^x)": 3,
            "cos(pi*x)": -1,
            "1e1*x": 30,
        }.items():
            with self.subTest(text):
                self.assert_close(self.run_json("derive", text, "x=3")["f"]["value"], expected)

    def test_the_caret_marks_the_position_of_the_error(self):
        for text, index in {
            "1+2x": 3,
            "1+foo(x)": 2,
            "(x": 2,
            "x+": 2,
            "sin x": 4,
            "log(x,2)": 0,
            "x.real": 1,
            "x²": 0,
        }.items():
            with self.subTest(text):
                pattern = rf"\n  {re.escape(text)}\n  {' ' * index}\^"
                self.assert_command_fails(pattern, "derive", text)

    def test_python_code_is_not_a_formula(self):
        self.assert_command_fails("unknown function", "derive", "__import__('os')")

    def test_the_error_for_a_unicode_math_character_suggests_its_ascii_form(self):
        for text, expected in {
            "x²+1": "write x^2, not x²",
            "(x+1)¹⁰": "write ^10, not ¹⁰",
            "eˣ": "write e^x, not eˣ",
            "2*x⁻¹": "write x^(-1), not x⁻¹",
            "xⁿ⁺¹": "write x^(n+1), not xⁿ⁺¹",
            "2×x": "write *, not ×",
            "1 − x": "write -, not −",
        }.items():
            with self.subTest(text):
                self.assert_command_fails(re.escape(expected), "derive", text)


class Evaluate(TestCase):
    def test_an_undefined_value_names_its_cause(self):
        for text, x, cause in [
            ("x^(2/3)", -8, "the base -8 is negative"),
            ("(x - 1)^x", 0.5, "the base -0.5 is negative"),
            ("(-8)^(1/3) + x", 1, "the base -8 is negative"),
            ("x^-1", 0, "divides by 0"),
            ("1/x", 0, "divides by 0"),
            ("ln(x)", 0, "outside the domain of log"),
            ("sqrt(x)", -1, "outside the domain of sqrt"),
            ("x^999", -8, "too large"),
        ]:
            for command in "derive", "descend":
                with self.subTest(text, command=command):
                    self.assert_command_fails(cause, command, text, f"x={x}")

    def test_parsing_does_not_depend_on_a_value_for_the_variable(self):
        for text in "1/step(x)", "1 + log(maximum(0, x))":
            with self.subTest(text):
                self.assertEqual(parse(text).evaluate({"x": 1}).data, 1)

    def test_a_negative_base_accepts_an_integer_exponent(self):
        self.assertEqual(parse("x^3").evaluate({"x": -2}).data, -8)
