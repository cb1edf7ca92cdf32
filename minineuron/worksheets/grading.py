"""Grade a sheet with follow-through credit, also called "error carried forward".

An answer is correct if it follows from the earlier answers, so one mistake costs one point, and a
repeated error pattern at most MAX_PENALTY_PER_PATTERN. Guesses can be consistent too, so on a sheet
that fails `qualifies_for_follow_through`, only the values of the answer key score.

In symbols, d_X is dE/dX, new_X is the updated parameter X, and y_N a perceptron's output in step N.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from math import isnan, nan
from typing import NamedTuple

from ..i18n.formatting import format_fixed, format_short
from ..i18n.messages import gettext
from ..symbolic.derivation import parenthesize_negative
from ..symbolic.parser import parse
from ..value import Value
from .blanks import ANSWER_TOLERANCE, CONVERGENCE_BLANK_NAME, Blank, ErrorPattern, find_symbols
from .generation import Exercise, Sheet, create_sheet
from .parsing import (
    Answer,
    parse_answers,
    parse_exercise,
    parse_student_name,
    validate_given_values,
)

ROUNDING_ERROR = 0.00005  # the maximum, for four decimals
MAX_PENALTY_PER_PATTERN = 2  # points
MIN_COMPUTED_ANSWERS = 3  # One or two distinct answers can be correct by chance.

_parse_cached = lru_cache(maxsize=4096)(parse)


class Mistake(NamedTuple):
    """A blank whose answer is incorrect or missing."""

    name: str
    answer: float | None  # None if the blank is empty, and nan if it is unreadable
    expected: float
    pattern: ErrorPattern | None  # the likely cause, such as a flipped sign
    explanation: str


class Grade(NamedTuple):
    """The result of one sheet. `max_score` is its number of blanks."""

    student_name: str
    exercise: Exercise
    score: int
    max_score: int
    mistakes: list[Mistake]


def grade_sheet(text: str) -> Grade:
    """Grade the sheet `text` against the exercise that is regenerated from its seed."""
    exercise = parse_exercise(text)
    sheet = create_sheet(exercise)
    validate_given_values(text, sheet.text)
    grader = _Grader(sheet, parse_answers(text, sheet))
    mistakes = grader.find_mistakes()
    if grader.qualifies_for_follow_through(mistakes):
        counts = Counter(mistake.pattern for mistake in mistakes.values() if mistake.pattern)
        refunded_points = sum(max(0, n - MAX_PENALTY_PER_PATTERN) for n in counts.values())
    else:
        mistakes, refunded_points = grader.revoke_follow_through(mistakes), 0
    score = len(sheet.blanks) - len(mistakes) + refunded_points
    return Grade(parse_student_name(text), exercise, score, len(sheet.blanks), [*mistakes.values()])


class _Grader:
    def __init__(self, sheet: Sheet, answers: Mapping[str, Answer]):
        self.blanks, self.given_values = sheet.blanks, sheet.given_values
        self.answers = {name: answer.value for name, answer in answers.items()}
        self.possible_comments = {name for name, x in answers.items() if x.may_be_comment}
        # By symbol: the given value, or the student's answer, or else the key's.
        self.values = sheet.given_values | {x.symbol: x.reference_answer for x in sheet.blanks}
        for blank in sheet.blanks:
            if (answer := self.answers[blank.name]) is not None and not isnan(answer):
                self.values[blank.symbol] = answer
        # These wrong answers are 0, or an unchanged weight, and match no error pattern. A
        # perceptron's outputs and weights are exempt, because a zero there saves no arithmetic.
        self.unexplained_zeros: set[str] = set()
        # ErrorPattern.ROUNDING is tested at this precision: 2 if no answer has more decimals.
        self.decimals = 3 if any(x != round(x, 2) for x in self.answers.values() if x) else 2

    def find_mistakes(self) -> dict[str, Mistake]:
        """Return the mistakes by name. Of the patterns that match one, the most frequent counts."""
        matches = [(x, xs) for x in self.blanks if (xs := self._check_answer(x)) is not None]
        counts = Counter(pattern for _, patterns in matches for pattern in set(patterns))
        mistakes = {}
        for blank, patterns in matches:
            pattern = max(patterns, key=counts.__getitem__, default=None)
            mistakes[blank.name] = self._create_mistake(blank, pattern)
        return mistakes

    def _check_answer(self, blank: Blank) -> list[ErrorPattern] | None:
        """Return None if correct, or else the matching patterns. Check the blanks in order."""
        answer = self.answers[blank.name]
        if answer is None or isnan(answer):
            return []
        if abs(answer - blank.reference_answer) <= ROUNDING_ERROR:
            return None
        value, error_bound = self._evaluate_formula(blank.formula)
        # A zero gradient and an unchanged weight follow from an earlier zero with no arithmetic.
        trivial_answer = self.given_values[blank.name] if blank.symbol.startswith("new_") else 0
        is_trivial = abs(answer - trivial_answer) <= ANSWER_TOLERANCE
        propagates_zero = is_trivial and self._uses_unexplained_zero(blank)
        requires_exact_match = answer == trivial_answer or propagates_zero
        tolerance = ROUNDING_ERROR if requires_exact_match else 2 * ROUNDING_ERROR + error_bound
        accepted = [blank.reference_answer] if propagates_zero else [blank.reference_answer, value]
        if any(abs(answer - expected) <= tolerance + 1e-9 for expected in accepted):
            return None
        if blank.name in self.possible_comments:  # Later answers may still follow from it.
            self.answers[blank.name] = nan
            return []
        patterns = [] if propagates_zero else list(self._match_error_patterns(blank, answer))
        # A small gradient that is off by a factor of 10 is near 0, but it was computed.
        zero_tolerance = min(ANSWER_TOLERANCE, abs(value - trivial_answer) / 50)
        is_zero = propagates_zero or abs(answer - trivial_answer) <= zero_tolerance
        if is_zero and not patterns and not blank.prerequisite:
            self.unexplained_zeros.add(blank.symbol)
        return patterns

    def qualifies_for_follow_through(self, mistakes: Mapping[str, Mistake]) -> bool:
        """Return whether two thirds of the computed answers are correct or share one pattern.

        An answer is computed unless it is 0, 1/2, 1, an unchanged weight or an earlier answer.
        It also suffices that one pattern explains every mistake, or that there is only one mistake
        and an updated weight.
        """
        blank_name_by_answer: dict[float, str] = {}
        has_update = False
        for name, x in self.answers.items():
            initial_weight = self.given_values.get(name.split()[-1])
            if x and not isnan(x) and x != initial_weight:
                has_update |= initial_weight is not None
                if abs(x) not in (0.5, 1):
                    blank_name_by_answer.setdefault(x, name)
        outputs = [x.pattern for name, x in mistakes.items() if name.endswith(" y")]
        if not has_update and ErrorPattern.SIGN in outputs:  # The perceptron's y was copied from t.
            return False
        causes = {mistake.pattern for mistake in mistakes.values()}
        if (has_update and len(mistakes) <= 1) or (len(causes) == 1 and None not in causes):
            return True
        names = blank_name_by_answer.values()
        patterns = [mistakes[name].pattern for name in names if name in mistakes]
        explained_count = max(Counter(filter(None, patterns)).values(), default=0)
        consistent_count = len(blank_name_by_answer) - len(patterns) + explained_count
        return consistent_count >= MIN_COMPUTED_ANSWERS and 3 * consistent_count >= 2 * len(names)

    def revoke_follow_through(self, mistakes: Mapping[str, Mistake]) -> dict[str, Mistake]:
        """Return `mistakes`, plus each answer that differs from the key or lacks a prerequisite.

        In a perceptron step, a correct weighted sum is the prerequisite of the other blanks.
        """
        result: dict[str, Mistake] = {}
        for blank in self.blanks:
            deviation = abs(self.values[blank.symbol] - blank.reference_answer)
            if blank.name in mistakes:
                result[blank.name] = mistakes[blank.name]
            elif blank.prerequisite in result or deviation > ANSWER_TOLERANCE:
                result[blank.name] = self._create_mistake(blank, ErrorPattern.NO_FOLLOW_THROUGH)
        return result

    def _uses_unexplained_zero(self, blank: Blank) -> bool:
        return not self.unexplained_zeros.isdisjoint(find_symbols(blank.formula))

    def _create_mistake(self, blank: Blank, pattern: ErrorPattern | None) -> Mistake:
        value, _ = self._evaluate_formula(blank.formula)
        uses_reference = pattern is ErrorPattern.NO_FOLLOW_THROUGH or self._uses_unexplained_zero(
            blank
        )
        expected = blank.reference_answer if uses_reference else value
        explanation = self._format_explanation(blank, value)
        return Mistake(blank.name, self.answers[blank.name], expected, pattern, explanation)

    def _evaluate_formula(self, formula: str) -> tuple[float, float]:
        """Return the value, and a first-order bound on its error from rounded earlier answers."""
        expression = _parse_cached(formula)
        point = {name: Value(self.values.get(name, 0.0)) for name in expression.variables}
        try:
            result = expression.evaluate(point)
            result.backward()
        except ArithmeticError, ValueError:
            return nan, 0
        sensitivity = sum(abs(x.grad) for name, x in point.items() if name not in self.given_values)
        return round(result.data, 12), ROUNDING_ERROR * min(100, sensitivity)

    def _match_error_patterns(self, blank: Blank, answer: float) -> Iterator[ErrorPattern]:
        value, error_bound = self._evaluate_formula(blank.formula)
        tolerance = 10 ** (4 - self.decimals) * (ROUNDING_ERROR + error_bound) + 1e-9
        if abs(answer - value) <= tolerance and answer == round(answer, self.decimals):
            yield ErrorPattern.ROUNDING
        for pattern, formula in blank.error_formulas:
            value, error_bound = self._evaluate_formula(formula)
            if abs(answer - value) <= 1.2 * ROUNDING_ERROR + error_bound:
                yield pattern

    def _format_explanation(self, blank: Blank, value: float) -> str:
        """Return the correct line for `blank`, with the student's earlier answers substituted."""
        if blank.name == CONVERGENCE_BLANK_NAME:
            return gettext("Another epoch is needed only if the last one made a mistake.")
        symbols = find_symbols(blank.formula)
        operands = {x: format_short(self.values[x]) for x in symbols if x in self.values}
        if blank.symbol.startswith("y_"):
            (total,) = operands.values()
            return gettext("y = {y}, as the sum is {sum}", y=format_short(value), sum=total)
        substituted = re.sub(
            r"\b[A-Za-z]\w*",
            lambda m: parenthesize_negative(operands.get(m[0], m[0])),
            blank.formula,
        )
        formula = re.sub(r"(?<=\w)_\d+", "", blank.formula).replace("d_", "dE/d")
        name, formula = gettext(blank.name.split()[-1]), formula.replace("rate", gettext("rate"))
        return f"{name} = {formula} = {substituted} = {format_fixed(value)}"
