"""The report of `derive`: a formula and each partial derivative, with their values at a point."""

from collections.abc import Container, Mapping
from functools import cached_property
from math import isfinite
from typing import NamedTuple

from ..compiler.tracing import find_branching_derivative
from ..i18n.messages import gettext
from ..render.screen import Screen
from ..render.text import Figure, wrap_equation
from ..symbolic.derivatives import grad
from ..symbolic.formulas import formula
from ..symbolic.parser import Expression
from ..value import Value
lazy from ..render.equations import explain
lazy from ..render.function_plots import create_derivative_plots
lazy from ..render.graph import MAX_SVG_NODES, render_graph
lazy from ..render.text_plot import render_plots

MAX_TITLE_LENGTH = 36  # A longer formula does not fit above a plot.


class EvaluatedFormula(NamedTuple):
    """The function or one of its partial derivatives."""

    formula: str
    value: float | None  # None if no point is given, or if the derivative is undefined there


def choose_function_name(variables: Container[str]) -> str:
    """Return "f", unless that is the name of a variable."""
    return "F" if "f" in variables else "f"


class DerivativeReport:
    """The derivatives of `f`. `point` has a value for every variable, or is empty."""

    def __init__(self, f: Expression, point: Mapping[str, Value]):
        if op_name := find_branching_derivative(f.graph):
            template = (
                "the derivative rule of {name} has no formula, because it needs a float, as an "
                "`if` or a call such as math.cos(x) does: use the operations of ops.py"
            )
            raise ValueError(gettext(template, name=op_name))
        self.f, self.point, self.name = f, point, choose_function_name(f.variables)
        self.y = y = f.evaluate(point) if len(point) == len(f.variables) else None
        if y is not None and not isfinite(y.data):
            raise OverflowError(gettext("the formula's value is too large"))
        result = EvaluatedFormula(formula(f.graph), None if y is None else y.data)
        self.results = {self.name: result}
        for name, derivative in zip(f.variables, grad(f.graph, f.variables.values())):
            value = None if y is None else _evaluate_derivative(y, point[name])
            self.results[f"d{self.name}/d{name}"] = EvaluatedFormula(formula(derivative), value)

    def create_record(self) -> dict[str, object]:
        """Return the object that --json prints."""
        return {name: result._asdict() for name, result in self.results.items()}

    def format_text(self, width: int, include_graph: bool, include_chain_rule: bool) -> str:
        """Return the equations, and optionally the computation graph and the chain rule."""
        parts = [self._format_equations(width)]
        if include_graph:
            parts.append(render_graph(self._root, width))
        if include_chain_rule:
            parts.append(explain(self._root, width))
        return "\n\n".join(parts)

    def render_figures(self, screen: Screen, include_graph: bool) -> dict[str, Figure]:
        """Return the figures of --svg.

        Raise ValueError if none applies, or the graph is too large.
        """
        figures, variable_count = {}, len(self.f.variables)
        if variable_count == 1:
            figures["derivative"] = self._render_plots(screen)
        if include_graph:
            figures["graph"] = render_graph(self._root, screen.width)
            if figures["graph"].svg is None:
                template = (
                    "--svg draws a graph of at most {n} nodes: omit --svg to print it as text"
                )
                raise ValueError(gettext(template, n=MAX_SVG_NODES))
        if not figures:
            template = (
                "--svg plots a function of one variable, not {n}: add --graph to draw its graph"
            )
            raise ValueError(gettext(template, n=variable_count))
        return figures

    def _format_equations(self, width: int) -> str:
        lines, placeholder = [], gettext("undefined here") if self.point else ""
        for name, result in self.results.items():
            *assignments, expression = result.formula.split("\n")  # Subexpressions come first.
            value = placeholder if result.value is None else f"{result.value + 0.0:.15g}"
            sides = dict.fromkeys(filter(None, [name, expression, value]))  # not "f = 2 = 2"
            lines += [*assignments, " = ".join(sides)]
        return "\n".join(wrap_equation(line, width) for line in lines)

    def _render_plots(self, screen: Screen) -> Figure:
        """Return a function of one variable beside its derivative, with the point's tangent."""
        (variable,) = self.f.variables
        plots = create_derivative_plots(
            lambda x: self.f.evaluate({variable: x}),
            tangent_x=self.point[variable].data if self.point else None,
            names=(variable, self.name),
        )
        for i, (name, result) in enumerate(self.results.items()):
            title = f"{name} = {result.formula}"
            plots[i] = plots[i]._replace(title=title if len(title) <= MAX_TITLE_LENGTH else name)
        return render_plots(plots, screen)

    @cached_property
    def _root(self) -> Value:
        """The function's node at the point, after one backward pass."""
        assert self.y is not None
        self.y.name = self.y.name or self.name
        self.y.backward()
        return self.y


def _evaluate_derivative(y: Value, x: Value) -> float | None:
    """Return dy/dx, or None where it is undefined, as for sqrt(x) at 0."""
    try:
        derivative = grad(y, [x])[0].data
    except ArithmeticError, ValueError:
        return None
    return derivative if isfinite(derivative) else None
