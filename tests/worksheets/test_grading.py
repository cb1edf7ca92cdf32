"""Grading a sheet (worksheet): a text exercise, generated from a seed, to solve by hand.

An error pattern is a known incorrect formula that the grader names. "step uphill" is gradient
ascent, and "tie" is the wrong output for a weighted sum of 0. An answer key is a solved sheet.
RECOMMENDED_SEED is the seed that the manual recommends.
"""

import math
import re
from collections import Counter
from functools import partial
from itertools import product
from random import Random

from minineuron import worksheet
from minineuron.worksheets.grading import grade_sheet

from ..helpers import TestCase
from ..student import (
    ERROR_PATTERNS,
    RECOMMENDED_SEED,
    compute_answers,
    fill_sheet,
    solve_perceptron_sheet,
    solve_sheet,
)

EXERCISES = [
    {},
    {"kind": "perceptron", "layers": [4, 1]},
    {"kind": "perceptron", "weights": [0.25, -1], "rate": 1},
    {"layers": [3, 2, 2, 1], "activation": "relu"},
    {"layers": [9, 3, 2], "activation": "tanh", "output": "softmax"},
    {"layers": [2, 1], "activation": "linear"},
    {"signed": True},  # Binary values are -1 and 1.
    {"loss": "cross-entropy"},
    {"layers": [1, 2, 2], "activation": "leaky-relu", "output": "sigmoid"},
    {"activation": "2 / (1 + exp(-z)) - 1", "loss": "(t - o)^2"},
    {"layers": [4, 5, 1], "weights": [-0.125, 0.375, 1e-3, 2, -1] * 5, "learn_bias": True},
]


def fill_table_without_computing(sheet, guess_sum_and_output):
    """Fill a perceptron sheet with the initial weights, and a guess from each row's target."""
    weights, lines = re.search("start(.*)", sheet)[1].split(), []
    for line in sheet.split("\n"):
        if "______  ___ " in line:
            target = int([word for word in line.split() if "_" not in word][-1])
            for number in *guess_sum_and_output(target), *weights:
                line = re.sub("_+", str(number), line, count=1)
        lines.append(line)
    return "\n".join(lines).replace("? ________", "? no")  # Did epoch 2 misclassify a row?


def fill_sheet_without_computing(sheet, guess_answer):
    """Fill a backpropagation sheet with the initial weights, and a guess in each other blank."""
    values = compute_answers(sheet)
    return fill_sheet(sheet, {x: values[x[:-1]] if "'" in x else guess_answer() for x in values})


class CorrectAnswers(TestCase):
    def test_a_correct_sheet_has_the_maximum_score_in_any_rounding_or_format(self):
        def format_irregularly(x):
            return f"__{x:.4f}__ ok".replace(".", ",").replace("-", "\u2212")

        for seed in range(60):
            sheet = worksheet(seed, lang=["en", "es"][seed % 2])
            rounded, exact = compute_answers(sheet), compute_answers(sheet, round_result=float)
            for name, text in {
                "rounded": fill_sheet(sheet, rounded),
                "exact, written rounded": fill_sheet(sheet, exact),
                "exact": fill_sheet(sheet, exact, format_answer=repr),
                "irregular": fill_sheet(sheet, rounded, format_answer=format_irregularly),
            }.items():
                with self.subTest(name, seed=seed):
                    grade = grade_sheet(text)
                    actual = grade.exercise.seed, grade.score, grade.max_score
                    self.assertEqual(actual, (seed, 31, 31))

    def test_an_answer_key_has_no_mistake_and_an_empty_sheet_scores_zero(self):
        formats = [{"lang": "en"}, {"lang": "es"}, {"width": 45}]
        for (seed, exercise), layout in product(enumerate(EXERCISES), formats):
            with self.subTest(**exercise, **layout):
                key = grade_sheet(worksheet(seed, answers=True, **exercise, **layout))
                empty = grade_sheet(worksheet(seed, **exercise, **layout))
                self.assertEqual((key.mistakes, empty.score), ([], 0))
                self.assertEqual({mistake.answer for mistake in empty.mistakes}, {None})


class ErrorPatterns(TestCase):
    def test_each_backpropagation_error_is_identified_as_the_only_mistake(self):
        rng, identified_counts = Random(22), Counter()
        for (error, (name, _)), _ in product(ERROR_PATTERNS.items(), range(20)):
            sheet = worksheet(seed := rng.randrange(10**6))
            correct, answers = compute_answers(sheet), compute_answers(sheet, error)
            if abs(answers[name] - correct[name]) <= 0.0004:  # indistinguishable from rounding
                continue
            with self.subTest(error, seed=seed):
                (mistake,) = grade_sheet(fill_sheet(sheet, answers)).mistakes
                self.assertEqual(mistake.name, name.rstrip("'"))
                # If w5 = -w6, the wrong weight and a flipped sign give the same answer.
                if "sign" in error or not math.isclose(answers[name], -correct[name], abs_tol=2e-4):
                    self.assertEqual(mistake.pattern, error)
                    identified_counts[error] += 1
        self.assertGreaterEqual(min(identified_counts[error] for error in ERROR_PATTERNS), 10)

    def test_each_perceptron_error_is_identified_as_the_only_mistake(self):
        counts = Counter()
        for seed in range(60):
            sheet = worksheet(seed, kind="perceptron")
            for error in None, "tie", "flipped sign", "forgotten bias":
                with self.subTest(error, seed=seed):
                    text, has_error = solve_perceptron_sheet(sheet, error)
                    patterns = [mistake.pattern for mistake in grade_sheet(text).mistakes]
                    self.assertEqual(patterns, [error] * has_error)
                    counts[error] += has_error
        self.assertGreater(min(counts[error] for error in counts if error), 5)

    def test_one_arithmetic_error_in_a_perceptron_table_costs_one_point(self):
        for seed in range(150):
            with self.subTest(seed=seed):
                text, _ = solve_perceptron_sheet(worksheet(seed, kind="perceptron"), "arithmetic")
                self.assertEqual(grade_sheet(text).score, 40)

    def test_an_error_that_makes_every_update_unnecessary_is_the_only_mistake(self):
        text, _ = solve_perceptron_sheet(worksheet(160, kind="perceptron"), error="tie")
        self.assertEqual(grade_sheet(text).score, 40)

    def test_one_error_pattern_costs_two_points_even_if_few_numbers_are_distinct(self):
        sums = iter([-0.2, -0.2, 0.6, 0.6] * 2)  # w = (-0.2, 0.4), without the bias of 0.5
        sheet = worksheet(196, kind="perceptron")
        grade = grade_sheet(fill_table_without_computing(sheet, lambda t: (next(sums), t)))
        self.assertEqual((grade.score, grade.mistakes[0].pattern), (39, "forgotten bias"))

    def test_an_error_with_the_result_zero_is_the_only_mistake(self):
        text, _ = solve_perceptron_sheet(worksheet(138, kind="perceptron"), error="flipped sign")
        actual = [(mistake.answer, mistake.pattern) for mistake in grade_sheet(text).mistakes]
        self.assertEqual(actual, [(0, "flipped sign")])

    def test_feedback_shows_a_weighted_sum_of_0_without_float_error(self):
        sheet = worksheet(214).replace("b1 = ________", "b1 = 0.4")  # -0.5*2 + 0.8 + 0.2
        mistake = grade_sheet(sheet).mistakes[0]
        self.assertEqual((mistake.name, mistake.answer, mistake.expected), ("z1", 0.4, 0))

    def test_too_few_decimals_are_identified(self):
        for seed, decimals in product(range(20), [2, 3]):
            with self.subTest(seed=seed, decimals=decimals):
                sheet = worksheet(seed)
                answers = compute_answers(sheet, round_result=partial(round, ndigits=decimals))
                grade = grade_sheet(fill_sheet(sheet, answers, format_answer=repr))
                patterns = {mistake.pattern for mistake in grade.mistakes}
                self.assertEqual(patterns, {"rounding to fewer than four decimals"})
                self.assertGreaterEqual(grade.score, 29)

    def test_one_error_pattern_in_all_nine_updates_costs_two_points(self):
        sheet = worksheet(RECOMMENDED_SEED)
        values = compute_answers(sheet)
        names = [x[:-1] for x in values if "'" in x]  # An updated weight has a prime, as in w1'.
        ascent = {f"{x}'": values[x] + values["rate"] * values[f"dE/d{x}"] for x in names}
        grade = grade_sheet(fill_sheet(sheet, values | ascent))
        self.assertEqual([mistake.pattern for mistake in grade.mistakes], ["step uphill"] * 9)
        self.assertEqual(grade.score, 29)

    def test_an_answer_that_also_looks_rounded_has_the_pattern_of_the_other_mistakes(self):
        for seed in 40, 119:
            with self.subTest(seed=seed):
                values = compute_answers(sheet := worksheet(seed))
                names = [x[:-1] for x in values if "'" in x]
                updates = {f"{x}'": values[x] - values[f"dE/d{x}"] for x in names}
                grade = grade_sheet(fill_sheet(sheet, values | updates))
                patterns = {mistake.pattern for mistake in grade.mistakes}
                self.assertEqual((grade.score, patterns), (29, {"forgotten rate"}))

    def test_a_gradient_that_is_ten_times_too_small_costs_at_most_one_point(self):
        for seed, name in product(range(100, 140), ["dE/dz1", "dE/dz2", "dE/dw1"]):
            sheet = worksheet(seed)
            if answer := round(compute_answers(sheet)[name] / 10, 4):
                with self.subTest(name, seed=seed):
                    text = solve_sheet(sheet, (name, lambda _, answer=answer: answer))
                    self.assertGreaterEqual(grade_sheet(text).score, 30)


class GuessedAnswers(TestCase):
    def assert_scores_under_a_third(self, text):
        grade = grade_sheet(text)
        self.assertLess(grade.score, grade.max_score / 3)

    def test_zeros_score_only_where_the_answer_is_zero(self):
        for seed in range(20):
            with self.subTest(seed=seed):
                sheet = worksheet(seed)
                values = compute_answers(sheet)
                gradients = [values[x] for x in values if x.startswith("dE/d")]
                changes = [values[x] - values[x[:-1]] for x in values if "'" in x]
                zero_count = sum(abs(x) < 1e-4 for x in gradients + changes)
                self.assertLessEqual(
                    grade_sheet(fill_sheet_without_computing(sheet, lambda: 0)).score, zero_count
                )
                near_zeros = fill_sheet_without_computing(sheet, lambda: 0.0001)
                self.assertLessEqual(grade_sheet(near_zeros).score, zero_count + 2)

    def test_near_zeros_after_a_correct_forward_pass_earn_no_follow_through_credit(self):
        for seed in range(20):
            with self.subTest(seed=seed):
                values = compute_answers(sheet := worksheet(seed))
                guesses = {x: 0.0001 for x in values if x.startswith("dE/d")}
                guesses |= {x: values[x[:-1]] for x in values if "'" in x}
                self.assert_scores_under_a_third(fill_sheet(sheet, values | guesses))

    def test_a_fixed_strategy_scores_under_a_third_of_a_perceptron_sheet(self):
        strategies = [lambda t: (2 * t - 1, t), lambda t: (t - 0.5, t), lambda t: (0, 1)]
        strategies += [lambda t: (1, 1), lambda t: (-1, 0), lambda t: (t, t)]
        for seed in range(60):
            sheet = worksheet(seed, kind="perceptron")
            for index, strategy in enumerate(strategies):
                with self.subTest(seed=seed, strategy=index):
                    self.assert_scores_under_a_third(fill_table_without_computing(sheet, strategy))

    def test_a_perceptron_table_with_no_update_scores_under_half(self):
        for seed in range(60):
            sheet = worksheet(seed, kind="perceptron")
            *weights, bias = map(float, re.search("start(.*)", sheet)[1].split())
            rows = re.findall(r"(\S+) +(\S+)  ______  ___ ", sheet)
            sums = (round(math.sumprod(weights, map(int, row)) + bias, 4) for row in rows)
            text = fill_table_without_computing(sheet, lambda t, sums=sums: (next(sums), t))
            with self.subTest(seed=seed):
                self.assertLess(grade_sheet(text).score, 41 / 2)

    def test_a_constant_scores_under_a_third_of_a_backpropagation_sheet(self):
        for seed, constant in product(range(20), [0, 0.5, 1]):
            with self.subTest(seed=seed, constant=constant):
                text = fill_sheet_without_computing(worksheet(seed), partial(float, constant))
                self.assert_scores_under_a_third(text)

    def test_random_guesses_score_under_a_third_and_correct_answers_the_maximum(self):
        rng = Random(5)
        for seed in (rng.randrange(10**12) for _ in range(40)):
            with self.subTest(seed=seed):
                table, sheet = worksheet(seed, kind="perceptron"), worksheet(seed)
                text = fill_sheet_without_computing(
                    sheet, lambda: rng.choice([-1, 0, 0.01, 0.125, 0.25, 0.5])
                )
                self.assert_scores_under_a_third(text)
                text = fill_table_without_computing(
                    table, lambda t: ((2 * t - 1) * rng.randint(1, 20) / 10, t)
                )
                self.assert_scores_under_a_third(text)
                for grade in map(
                    grade_sheet, [solve_perceptron_sheet(table)[0], solve_sheet(sheet)]
                ):
                    self.assertEqual(grade.score, grade.max_score)

    def test_a_sheet_with_a_changed_seed_is_rejected(self):
        exercises = [{}, {"kind": "perceptron"}, {"kind": "perceptron", "weights": [0.25, -1]}]
        for seed, options in product(range(20), exercises):
            text = worksheet(seed, answers=True, **options)
            with self.subTest(seed=seed, **options):
                text = text.replace(f"Worksheet {seed}:", "Worksheet 99:")
                self.assertRaisesRegex(ValueError, "not those of the seed", grade_sheet, text)
