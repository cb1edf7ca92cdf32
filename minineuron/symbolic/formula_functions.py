"""Activations and losses that are given as the text of a formula.

>>> FormulaFunction("2/(1 + exp(-z)) - 1", "z")(Value(0.0)).data
0.0
"""

from collections.abc import Sequence
from functools import reduce
from operator import add

from ..activations import ACTIVATIONS, ActivationSpec
from ..i18n.formatting import escape_text
from ..i18n.messages import Message
from ..losses import LOSS_NAMES, Loss
from ..ops import Number
from ..value import Value
from .parser import parse


class FormulaFunction:
    """The function of `variables` that `text` defines. It must use the first of them."""

    name = "formula"  # for diagrams

    def __init__(self, text: str, *variables: str):
        self.text, self.variables, self.expression = text, variables, parse(text)
        used_names = set(self.expression.variables)
        if variables[0] not in used_names or used_names - set(variables):
            template = "{text!r} is neither a built-in name nor a formula in {names}"
            raise ValueError(Message(template, text=text[:40], names=", ".join(variables)))

    def __call__(self, *args: Number) -> Value:
        return self.expression.evaluate(dict(zip(self.variables, args)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FormulaFunction) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return escape_text(self.text)


def parse_activation(text: str | None) -> ActivationSpec | None:
    """Return the name of an activation unchanged, and other `text` as a formula in its input z."""
    return text if text is None or text in ACTIVATIONS else FormulaFunction(text, "z")


def parse_loss(text: str | None) -> str | Loss:
    """Return the name of a built-in loss unchanged, and other `text` as a loss function.

    That function sums the formula `text` over each output o and its target t.
    """
    if text is None or text in LOSS_NAMES:
        return text or "squared"
    formula = FormulaFunction(text, "o", "t")

    def compute_loss(outputs: Sequence[Value], targets: Sequence[Number]) -> Number:
        return reduce(add, map(formula, outputs, targets, strict=False))

    return compute_loss
