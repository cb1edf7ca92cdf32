"""The formula that each blank of a sheet asks for, and its common error patterns.

A formula uses the sheet's given values and earlier blanks. An error pattern is that formula with
one change, so the grader identifies a student's error by evaluating each of them.

In symbols, zN is a weighted sum, d_X is dE/dX, and new_X is the updated parameter X. In step N of
a perceptron, sum_N is the weighted sum and y_N the output. step(x) is 1 if x > 0, or else 0.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from itertools import product
from typing import NamedTuple

from ..lessons.perceptron_table import PerceptronLog
from ..symbolic.derivation import Equation

ANSWER_TOLERANCE = 0.0002  # Closer numbers count as equal.
CONVERGENCE_BLANK_NAME = "another epoch"  # the last blank of a perceptron sheet


class ErrorPattern(StrEnum):
    """The likely cause of a mistake. The values are the documented text of JSON and CSV output."""

    SIGN = "flipped sign"
    GRADIENT_ASCENT = "step uphill"
    TIE = "tie"  # A weighted sum of 0 was classified as 0.
    NO_BIAS = "forgotten bias"
    NO_LEARNING_RATE = "forgotten rate"
    NO_ACTIVATION_DERIVATIVE = "forgotten slope of the activation"
    UPDATED_WEIGHT = "already updated weight"  # It was used in the backward pass.
    WRONG_WEIGHT = "wrong wire's weight"  # Another connection's weight was used.
    ROUNDING = "rounding to fewer than four decimals"
    # Follow-through credit, for following from a wrong earlier answer, is denied: see grading.py.
    NO_FOLLOW_THROUGH = "too little arithmetic to follow"


class Blank(NamedTuple):
    """One answer that a sheet asks for."""

    name: str  # as on the sheet
    symbol: str  # as in the formulas of later blanks
    formula: str
    reference_answer: float  # as in the answer key
    error_formulas: Iterable[tuple[ErrorPattern, str]] = ()  # It may be iterated only once.
    shows_formula: bool = False  # The sheet prints the formula, as it does for the forward pass.
    prerequisite: str = ""  # a blank that must be correct too, if follow-through credit is denied


def find_symbols(formula: str) -> list[str]:
    """Return the variables of `formula`, in order of first use."""
    return list(dict.fromkeys(re.findall(r"\b[A-Za-z]\w*\b(?!\()", formula)))


def create_propagation_blank(line: Equation, given_values: Mapping[str, float]) -> Blank:
    """Return the blank for a line of the forward or the backward pass."""
    symbol, formula = (x.replace("dE/d", "d_") for x in (line.name, line.symbolic_text or "1"))
    variants = _generate_error_formulas(symbol, formula, given_values)
    return Blank(
        line.name, symbol, formula, line.result, variants, shows_formula=symbol == line.name
    )


def _generate_error_formulas(
    symbol: str, formula: str, given_values: Mapping[str, float]
) -> Iterator[tuple[ErrorPattern, str]]:
    """Yield the variants of `formula` on demand, because only a wrong answer needs them."""

    def substitute_symbols(pattern: str, replacement: str) -> str:
        return re.sub(rf"\b({pattern})\b", f"({replacement})", formula)

    operands, weights = find_symbols(formula), [name for name in given_values if name[0] == "w"]
    used_weights = [operand for operand in operands if operand in weights]
    for bias in re.findall(r"\bb\d+\b", formula):
        yield ErrorPattern.NO_BIAS, substitute_symbols(bias, "0")
    if symbol.startswith("d_z"):
        upstream = " + ".join(operand for operand in operands if operand.startswith("d_"))
        yield ErrorPattern.NO_ACTIVATION_DERIVATIVE, upstream or "1"
    if symbol.startswith("d_") and used_weights:
        for pattern in [*used_weights, "|".join(used_weights)]:  # one weight, or all of them
            yield ErrorPattern.UPDATED_WEIGHT, substitute_symbols(pattern, r"\1 - rate*d_\1")
    yield ErrorPattern.SIGN, f"-({formula})"
    for weight, other_weight in product(used_weights, weights):
        if other_weight != weight:
            yield ErrorPattern.WRONG_WEIGHT, substitute_symbols(weight, other_weight)
    for operand in operands:
        yield ErrorPattern.SIGN, substitute_symbols(operand, r"-\1")


def create_update_blank(line: Equation) -> Blank:
    """Return the blank for a parameter's new value."""
    w, gradient = line.name, f"d_{line.name}"
    error_formulas = [
        (ErrorPattern.GRADIENT_ASCENT, f"{w} + rate*{gradient}"),
        (ErrorPattern.NO_LEARNING_RATE, f"{w} - {gradient}"),
        (ErrorPattern.SIGN, f"rate*{gradient} - {w}"),
        (ErrorPattern.SIGN, f"-{w} - rate*{gradient}"),
    ]
    return Blank(w, f"new_{w}", f"{w} - rate*{gradient}", line.result, error_formulas)


def create_perceptron_blanks(log: PerceptronLog) -> tuple[list[Blank], dict[str, float]]:
    """Return the table's blanks and given values. "2.3 w1" names w1 in epoch 2, row 3."""
    names = [*(f"w{i + 1}" for i in range(len(log.initial.weights))), "b"]
    given_values = dict(zip(names, [*log.initial.weights, log.initial.bias]), rate=log.rate)
    blanks, old_symbols, error_terms = [], names, []
    for i, step in enumerate(log.first_steps, 1):
        label, inputs = f"{step.epoch}.{step.row + 1}", [f"({x})" for x in log.rows[step.row]]
        products = " + ".join(f"{w}*{x}" for w, x in zip(old_symbols, inputs))
        z, y, bias = f"sum_{i}", f"y_{i}", old_symbols[-1]
        formula = f"{products} + {bias}"
        negations = [f"-({formula})", f"{products} - {bias}"]
        negations += [formula.replace(w, f"(-{w})") for w in old_symbols[:-1]]
        variants = [(ErrorPattern.NO_BIAS, products), *((ErrorPattern.SIGN, x) for x in negations)]
        sum_blank = Blank(f"{label} sum", z, formula, float(step.total), variants)
        variants = [(ErrorPattern.TIE, f"step({z})"), (ErrorPattern.SIGN, f"step(-{z})")]
        dependents = [Blank(f"{label} y", y, f"1 - step(-{z})", step.output, variants)]
        for name, old, x, new in zip(
            names, old_symbols, [*inputs, "1"], [*step.weights, step.bias]
        ):
            delta = f"({step.target} - {y})*{x}"
            variants = [(ErrorPattern.NO_BIAS, old)] if name == "b" else []
            variants.append((ErrorPattern.SIGN, f"{old} - rate*{delta}"))
            variants.append((ErrorPattern.NO_LEARNING_RATE, f"{old} + {delta}"))
            formula = f"{old} + rate*{delta}"
            dependents.append(
                Blank(f"{label} {name}", f"{name}_{i}", formula, float(new), variants)
            )
        blanks += [sum_blank, *(x._replace(prerequisite=sum_blank.name) for x in dependents)]
        old_symbols = [f"{name}_{i}" for name in names]
        error_terms.append((f"abs({step.target} - {y})", step.output != step.target))
    terms, misclassified = zip(*error_terms[-len(log.rows) :])
    formula = f"step({' + '.join(terms)})"
    blanks.append(Blank(CONVERGENCE_BLANK_NAME, "repeat", formula, float(any(misclassified))))
    return blanks, given_values
