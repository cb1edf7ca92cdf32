"""Display a derivation as titled sections of equations.

>>> x = Value(3.0, name="x")
>>> print(explain((2 * x).sin()))
given
  x = 3
forward
  v1 = 2*x = 2*3 = 6.0000
  y = sin(v1) = sin(6) = -0.2794
backward
  dy/dv1 = cos(v1) = cos(6) = 0.9602
  dy/dx = dy/dv1 * 2 = 0.9602 * 2 = 1.9203
"""

from collections.abc import Iterable, Mapping

from ..i18n.formatting import escape_text
from ..i18n.messages import gettext
from ..symbolic.derivation import Derivation
from ..symbolic.formulas import deduplicate_names, generate_names
from ..value import Value, as_value, find_leaves, sort_topologically
from .text import Figure, wrap_equation


def explain(y: Value, width: int = 80) -> Figure:
    """Return the forward and backward passes of `y`, one operation per line. No `grad` changes."""
    y = as_value(y)
    leaves = find_leaves(y)
    nodes = [*leaves, *sort_topologically(y)]
    explicit_names = deduplicate_names(
        {node: escape_text(node.name) for node in nodes if node.name}
    )
    used_names = set(explicit_names.values())
    if "y" not in used_names:
        explicit_names.setdefault(y, "y")
    unused_names = generate_names("v", used_names)
    names = {node: explicit_names.get(node) or next(unused_names) for node in nodes}
    derivation = Derivation(y, names, leaves)
    sections: dict[str, Iterable[object]] = {
        gettext("given"): [f"{names[leaf]} = {leaf.data:.15g}" for leaf in leaves],
        gettext("forward"): derivation.forward,
        gettext("backward"): derivation.backward,
    }
    return format_sections(sections, width)


def format_sections(sections: Mapping[str, Iterable[object]], width: int) -> Figure:
    """Return each title of `sections`, followed by its equations, indented and wrapped."""
    lines = []
    for title, equations in sections.items():
        lines += [title, *[wrap_equation(f"  {equation}", width) for equation in equations]]
    return Figure("\n".join(lines))
