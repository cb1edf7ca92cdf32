"""Parsing a worksheet that a student has filled in.

A sheet (worksheet) is a text exercise, generated from a seed, that a student solves by hand. A
backpropagation sheet has 31 equations, in which E is the loss. A perceptron sheet has a table.
RECOMMENDED_SEED is the seed that the manual recommends. A mistake's `answer` is None if its blank
is empty, and NaN if it is unreadable.
"""

import math
import re

from minineuron import worksheet
from minineuron.worksheets.generation import Exercise, create_sheet
from minineuron.worksheets.grading import grade_sheet
from minineuron.worksheets.parsing import parse_answers, parse_exercise

from ..helpers import TestCase
from ..student import (
    ERROR_PATTERNS,
    RECOMMENDED_SEED,
    compute_answers,
    fill_sheet,
    solve_perceptron_sheet,
    solve_sheet,
)


def parse_equation_answer(answer):
    """Return the number that is parsed from a wrong `answer` on the line for E."""
    sheet = solve_sheet(worksheet(RECOMMENDED_SEED))
    text = re.sub(r"(?m)^(  E = .* = ).*$", lambda match: match[1] + answer, sheet)
    return grade_sheet(text).mistakes[0].answer


def parse_cell_answer(answer):
    """Return the number that is parsed from a wrong `answer` in a table's first blank."""
    text = worksheet(3, kind="perceptron").replace("______  ___ ", f"{answer}  ___ ", 1)
    return grade_sheet(text).mistakes[0].answer


class Exercises(TestCase):
    def test_deleting_the_diagram_does_not_change_the_default_exercise(self):
        sheet = worksheet(RECOMMENDED_SEED)
        text = re.sub(r"(?s) inputs .*?\nforward", "forward", sheet)
        self.assertNotIn("X1", text)
        self.assertEqual(parse_exercise(text), parse_exercise(sheet))

    def test_an_invalid_options_line_is_rejected(self):
        for option in "--rate=x", "--seed=1", "--speed=1":
            with self.subTest(option):
                text = worksheet(rate=0.3).replace("--rate=0.3", option)
                self.assertRaisesRegex(ValueError, "options is invalid", parse_exercise, text)


class Answers(TestCase):
    def test_an_answer_away_from_its_line_is_unreadable_and_not_empty(self):
        sheet = worksheet(RECOMMENDED_SEED)
        for name, text in {
            "a later line": sheet.replace("b1 = ________\n", "b1 = ________\nAnswer: -1.1\n"),
            "a retyped name": sheet.replace("  z1 =", "  sum1 ="),
        }.items():
            with self.subTest(name):
                mistakes = grade_sheet(text).mistakes
                self.assertEqual([x.name for x in mistakes if x.answer is not None], ["z1"])

    def test_an_output_that_is_typed_into_the_diagram_is_unreadable_and_not_empty(self):
        text = re.sub(r"(?<!_)_{6}(?!_)", "0.2497", worksheet(RECOMMENDED_SEED), count=1)
        unreadable = [x.name for x in grade_sheet(text).mistakes if x.answer is not None]
        self.assertEqual(unreadable, ["h1", "h2", "o1"])

    def test_a_note_does_not_replace_an_answer(self):
        solved = solve_sheet(worksheet(RECOMMENDED_SEED))
        notes = "w1 = 0.9", "  e = 2.7183", "o1' = 0.23", "==== notes ====", "  w5 = 0.8, w6 = -0.6"
        notes += ("  e = o1 - t = 0.5870",)
        for note in notes:
            for line in "\n  h1 =", "\nbackward", "\nupdate", "\n  b3 =":
                with self.subTest(note, line=line):
                    text = solved.replace(line, f"\n{note}{line}") + f"\n{note}"
                    self.assertEqual(grade_sheet(text).mistakes, [])

    def test_a_line_with_words_gets_follow_through_credit(self):
        sheet = worksheet(RECOMMENDED_SEED)
        for error, (name, _) in ERROR_PATTERNS.items():
            with self.subTest(error):
                solved = fill_sheet(sheet, compute_answers(sheet, error))
                worded = re.sub(r"(?m)^(  \S+ = ).* = (\S+)$", r"\g<1>2 times h1 = \2", solved)
                self.assertNotEqual(worded, solved)
                self.assertEqual([x.name for x in grade_sheet(worded).mistakes], [name.rstrip("'")])

    def test_an_update_may_take_two_lines(self):
        solved = solve_sheet(worksheet(RECOMMENDED_SEED))
        for first_line in "0.9 - 0.5*(-0.0213)", "0.9":
            with self.subTest(first_line):
                text = re.sub(r"(?m)^(  [wb]\d) = _+ =", rf"\1 = {first_line}\n\1' =", solved)
                self.assertNotEqual(text, solved)
                self.assertEqual(grade_sheet(text).mistakes, [])

    def test_a_note_in_a_table_is_not_the_reply(self):
        table, _ = solve_perceptron_sheet(worksheet(3, kind="perceptron"))
        for note in "update needed: yes", "Segunda época:":
            with self.subTest(note):
                text = table.replace("\n     2    1", f"\n{note}\n     2    1")
                self.assertEqual(grade_sheet(text).mistakes, [])

    def test_a_table_row_away_from_its_line_is_unreadable_and_not_empty(self):
        sheet = worksheet(3, kind="perceptron")
        for name, replacement in {"a later line": r"\g<0>0.3 1 -0.2 -0.8 -1\n", "gone": ""}.items():
            with self.subTest(name):
                mistakes = grade_sheet(re.sub(r"(?m)^ +2 +1 .*\n", replacement, sheet)).mistakes
                unreadable = [x.name for x in mistakes if x.answer is not None]
                self.assertEqual(unreadable, ["2.1 sum", "2.1 y", "2.1 w1", "2.1 w2", "2.1 b"])

    def test_the_answer_to_whether_another_epoch_is_needed_is_parsed_as_yes_or_no(self):
        sheet = worksheet(0, "perceptron").rpartition("?")[0]
        original = create_sheet(Exercise(0, "perceptron"))
        for expected, replies in {
            "0.0": [
                *["? All y = t, so no", "? Since every y equals t, no", "? __N__", ": no"],
                *["? ________\nNo.", "? no\nDid it converge? Yes.", "? Creo que no, gracias"],
            ],
            "1.0": ["? y", "? Si, hace falta", "? There is no convergence, so yes", "? así que sí"],
            "nan": [
                *["? False", "? It's not needed", "? N/A", "? yes or no", "? y = t", ""],
                *["? Converge y no hace falta", "? Si no hay errores, no hace falta"],
                *["? Si repetimos sale igual, así que no hace falta", "? Si hace falta"],
            ],
            "None": ["? ________\n"],
        }.items():
            for reply in replies:
                with self.subTest(reply):
                    answer = parse_answers(sheet + reply, original)["another epoch"].value
                    self.assertEqual(str(answer), expected)

    def test_correct_equations_may_be_formatted_freely(self):
        solved = worksheet(RECOMMENDED_SEED, answers=True)
        for pattern, replacement in [
            (r"(?m)^(  [zho]\d) = .* = ", r"\1 = "),  # The answers replace the formulas.
            (r"(?m)^(  [wb]\d) = ", r"\1' = "),
            (r"(?m)^(  .*) = (\S+)$", r"\1 = ____\n     \2"),
            (r"(?m)= (-?\d)\.(\d+)$", r"= \1'\2"),
            (r"(?m)= -(\S+)$", "= \u2014\\1"),
            (r"(?m)^(  h1 = .*)$", r"\1\n  - see slide 12"),
            (r"(?m)^(  \S+ = .*)$", r"\1 = ________"),
            (r"(?m)^(  \S+ = ).* = (\S+)$", r"\g<1>0.5 times h1 = \2"),
            (r"\Z", "\n\ncheck:\no1 = 0.5334"),
        ]:
            with self.subTest(replacement):
                self.assertEqual(grade_sheet(re.sub(pattern, replacement, solved)).score, 31)

    def test_correct_table_cells_may_be_formatted_freely(self):
        table, _ = solve_perceptron_sheet(worksheet(3, kind="perceptron"))
        for pattern, replacement in [
            (r"(?m)^( +[12] +[1-4] .*)$", r"\1 ok"),
            (r"(?m)^( +[12] +[1-4] .*)$", r"\1 (t - y = 1)"),
            (r"(?m)^( +[12] +[1-4] +\S+ +\S+) ", r"\1 1+2 = __ "),
            (r"\? no", "? Since there are no mistakes, (no)"),
        ]:
            with self.subTest(replacement):
                self.assertEqual(grade_sheet(re.sub(pattern, replacement, table)).mistakes, [])

    def test_an_answer_is_parsed_in_each_number_notation(self):
        for answer, expected in {
            "1/10": 0.1,
            "-3.02*10^-2": -0.0302,
            "-3,02 x 10^(-2)": -0.0302,
            "0.7006 (to 4 decimals)": 0.7006,
            "\u20100.25": -0.25,
            "2.5e\u20112": 0.025,
            "(-0.25)": -0.25,
            "0.24974 -> 0.2497": 0.2497,
            "0.25 (as t = 0)": 0.25,
            "0.5 x 0.5 = 0.25": 0.25,
            "0.25 (4 decimals).": 0.25,
        }.items():
            with self.subTest(answer):
                self.assertAlmostEqual(parse_equation_answer(answer), expected)

    def test_an_answer_that_is_not_a_single_number_is_parsed_as_nan(self):
        for answer in (
            "0.1 + 0.2",
            "about half",
            "1/0",
            "0.25 because t = 0",
            "0,25, with o1 = 0.7",
            "0.25  # t = 0",
            "0.25 - because z1 = -1.1",
            "0.25 -> since t=0",
            "0.25: t = 0",
            "0.25   e^1.1 = 3.0042",
            "__0.25__\tsince t = 0",
            "0.3 or 0.4",
            "\ufffd0.3",
            "__import__('os')",
        ):
            with self.subTest(answer):
                self.assertTrue(math.isnan(parse_equation_answer(answer)))

    def test_a_table_cell_is_parsed_in_each_number_notation(self):
        for answer in "77/10", "77 / 10", "7.7 (to 1 decimal)", "0.77 * 10^1":
            with self.subTest(answer):
                self.assertAlmostEqual(parse_cell_answer(answer), 7.7)

    def test_a_table_cell_with_two_numbers_is_parsed_as_nan(self):
        for answer in "7 or 8", "7 + 1":
            with self.subTest(answer):
                self.assertTrue(math.isnan(parse_cell_answer(answer)))

    def test_a_spanish_sheet_may_name_the_learning_rate_in_either_language(self):
        for kind in "backprop", "perceptron":
            with self.subTest(kind):
                solved = worksheet(RECOMMENDED_SEED, kind=kind, answers=True, lang="es")
                self.assertIn("tasa *", solved)  # Spanish for "rate"
                self.assertEqual(grade_sheet(solved).mistakes, [])
                self.assertEqual(grade_sheet(solved.replace("tasa *", "rate*")).mistakes, [])
