"""The chain rule line by line: each line in symbols, then in numbers, then as a result.

A Value is a scalar node of the autograd graph. A Fragment is a formula's text with its precedence.
Results have four decimals, and `format_operands` gives operands enough digits to reproduce them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from math import fsum
from operator import mul
from typing import NamedTuple

from ..i18n.formatting import format_fixed, format_operands, format_short
from ..value import Value, find_leaves, sort_topologically
from .derivatives import grad
from .formulas import PRODUCT, FormulaPrinter, Fragment, generate_names
from .parser import Expression


class Equation(NamedTuple):
    """name = symbolic_text = numeric_text = result. The middle two may be empty."""

    name: str
    symbolic_text: str
    numeric_text: str  # the same, with numbers substituted
    result: float

    def __str__(self) -> str:
        sides = [self.name, self.symbolic_text, self.numeric_text]
        if self.numeric_text in (format_short(self.result), self.symbolic_text):
            sides.pop()
        return " = ".join([*filter(None, sides), format_fixed(self.result)])


class Derivation:
    """The forward pass of `y`, and its backward pass with respect to `parameters`.

    Each node that is in `names` or is used twice has an Equation. Later equations refer to it
    through a new leaf, its symbol, so `grad` of one equation's subgraph gives local derivatives.
    With `round_result`, later equations use each rounded result, as a student would.
    """

    def __init__(
        self,
        y: Value,
        names: Mapping[Value, str],
        parameters: Sequence[Value],
        round_result: Callable[[float], float] = float,
    ):
        self.forward: list[Equation] = []
        self.backward: list[Equation] = []
        self.gradients: dict[str, float] = {}  # by name
        self._round_result = round_result
        self._names: dict[Value, str] = {}  # by symbol
        self._subgraphs: dict[Value, Value] = {}  # the one that computes each symbol
        replacements = self._derive_forward(y, names)
        self._y = replacements[y]
        symbols = {replacements[x] for x in parameters if x in replacements}
        self._derive_backward(symbols - {self._y})

    def _derive_forward(self, y: Value, names: Mapping[Value, str]) -> dict[Value, Value]:
        """Fill `forward`, and return the symbol or the subgraph that replaces each node."""
        nodes = sort_topologically(y)
        use_counts = Counter(arg for node in nodes for arg in node.args if isinstance(arg, Value))
        unused_names = generate_names("v", set(names.values()))
        copies = {x: self._create_symbol(x.data, names[x]) for x in find_leaves(y) if x in names}
        for node in nodes:
            assert node.op
            subgraph = copies[node] = Value.apply(node.op, *[copies.get(x, x) for x in node.args])
            if node in names or use_counts[node] > 1:
                name = names.get(node) or next(unused_names)
                symbol = copies[node] = self._create_symbol(subgraph.data, name)
                self._subgraphs[symbol] = subgraph
                line = derive_equation(name, subgraph, self._names)
                self.forward.append(line._replace(result=symbol.data))
        return copies

    def _derive_backward(self, parameters: set[Value]) -> None:
        """Fill `backward` with dy/d(symbol) for each Equation, in reverse, and for `parameters`."""
        inputs = {
            symbol: [x for x in find_leaves(subgraph) if x in parameters or x in self._subgraphs]
            for symbol, subgraph in self._subgraphs.items()
        }
        use_counts = Counter(*xs for xs in inputs.values())
        terms: dict[Value, list[Equation]] = defaultdict(list)  # the contributions to each gradient
        for symbol, subgraph in reversed(self._subgraphs.items()):
            if symbol is not self._y:
                self._append_gradient_equation(symbol, terms[symbol])
            self._names[subgraph] = symbol.name  # The sigmoid's derivative then reads o1*(1 - o1).
            subgraph.data = symbol.data
            for x, derivative in zip(inputs[symbol], grad(subgraph, inputs[symbol])):
                terms[x].append(self._apply_chain_rule(symbol, derivative))
                if x in parameters and len(terms[x]) == use_counts[x]:
                    self._append_gradient_equation(x, terms[x])
        if not self.backward:
            self.backward.append(Equation(self._format_gradient_name(self._y), "", "", 1.0))

    def _append_gradient_equation(self, symbol: Value, terms: Sequence[Equation]) -> None:
        gradient = self.gradients[symbol.name] = self._round_result(fsum(t.result for t in terms))
        symbolic = " + ".join(term.symbolic_text for term in terms)
        numeric = _normalize_parentheses(" + ".join(term.numeric_text for term in terms))
        name = self._format_gradient_name(symbol)
        self.backward.append(Equation(name, symbolic, numeric, gradient))

    def _apply_chain_rule(self, symbol: Value, derivative: Value) -> Equation:
        """Return the gradient of `symbol` times its local `derivative`, as a line with no name."""
        symbolic, numeric = _format_subgraph(derivative, self._names)
        if symbol is self._y:
            return Equation("", symbolic.text, numeric.text, derivative.data)
        name, gradient = self._format_gradient_name(symbol), self.gradients[symbol.name]
        gradient_text = format_short(gradient)
        if symbolic.text == "1":
            return Equation("", name, gradient_text, gradient)
        if self._round_result is float:
            gradient_text, derivative_text = format_operands([gradient, derivative.data], mul)
            numeric = Fragment(derivative_text)
        return Equation(
            "",
            f"{name} * {_format_factor(symbolic)}",
            f"{gradient_text} * {_format_factor(numeric)}",
            gradient * derivative.data,
        )

    def _format_gradient_name(self, symbol: Value) -> str:
        return f"d{self._y.name}/d{symbol.name}"

    def _create_symbol(self, data: float, name: str) -> Value:
        symbol = Value(self._round_result(data), name)
        self._names[symbol] = name
        return symbol


def derive_equation(name: str, y: Value, names: Mapping[Value, str]) -> Equation:
    """Return the line that computes `y` from the nodes in `names`."""
    symbolic, numeric = _format_subgraph(y, names)
    return Equation(name, symbolic.text, numeric.text, y.data)


def _format_subgraph(y: Value, names: Mapping[Value, str]) -> tuple[Fragment, Fragment]:
    """Return the formula of `y` in terms of `names`, and the same with their data substituted."""
    nodes = [node for node in [*find_leaves(y), *sort_topologically(y)] if node in names]
    placeholders = {node: f"{{{i}}}" for i, node in enumerate(nodes)}  # {0}, {1}, ...
    template = FormulaPrinter(y, placeholders).format_inline()
    assert template
    expression = Expression(y, {placeholder: node for node, placeholder in placeholders.items()})

    def compute_result(*operands: float) -> float:
        return expression.evaluate(dict(zip(expression.variables, operands))).data

    operands = map(parenthesize_negative, format_operands([x.data for x in nodes], compute_result))
    symbolic = template.text.format(*[names[node] for node in nodes])
    numeric = _normalize_parentheses(template.text.format(*operands))
    return template._replace(text=symbolic), template._replace(text=numeric)


def _format_factor(factor: Fragment) -> str:
    return f"({factor.text})" if factor.text[0] == "-" else factor.parenthesize(PRODUCT)


def parenthesize_negative(text: str) -> str:
    """Return `text`, in parentheses if it starts with a minus sign."""
    return f"({text})" if text[0] == "-" else text


def _normalize_parentheses(text: str) -> str:
    """Parenthesize a negative number only where it follows an operator or is a power's base."""
    number = r"-[\d.]+(?:e[-+]\d+)?"
    text = re.sub(rf"(^|\(|, )\(({number})\)(?!\*\*)", r"\1\2", text)
    return re.sub(rf"\+ ({number})(?![\d.e]|\*\*)", r"+ (\1)", text)
