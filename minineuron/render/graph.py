"""The computation graph of a Value: in text, a tree with the result at the root."""

from collections import Counter

from ..i18n.formatting import escape_text, format_fixed, format_short
from ..i18n.messages import gettext
from ..ops import Number
from ..symbolic.parser import OPERATOR_SYMBOLS
from ..value import Value, sort_topologically
from .svg import Box, shorten_name
from .svg_graph import GraphNode, render_graph_svg
from .text import Figure, format_table, wrap_text

MAX_LINES, MAX_SVG_NODES = 1000, 100


def render_graph(result: Value, width: int) -> Figure:
    """Return the graph of `result`, with the data and the gradient of each node."""
    figure, operations = Figure(_render_tree(result, width)), sort_topologically(result)
    if len({result, *(*node.args for node in operations)}) > MAX_SVG_NODES:
        return figure
    nodes = _create_nodes(result, operations)  # now, because training changes data and gradients
    return figure.attach_svg(lambda: render_graph_svg(nodes))


def _create_nodes(result: Value, operations: list[Value]) -> list[GraphNode]:
    """Return a record for each Value and each constant, after those of its arguments."""
    nodes: list[GraphNode] = []
    indices: dict[Value, int] = {}

    def add_node(node: Number) -> int:
        if not isinstance(node, Value):
            nodes.append(GraphNode(Box(format_short(float(node))), []))
            return len(nodes) - 1
        if node not in indices:
            data = f"{gettext('data')} {format_short(node.data)}"
            gradient = f"{gettext('grad')} {format_short(node.grad)}"
            box = Box(shorten_name(_format_label(node)), [data], gradient)
            nodes.append(GraphNode(box, list(map(add_node, node.args))))
            indices[node] = len(nodes) - 1
        return indices[node]

    for node in [*operations, result]:
        add_node(node)
    return nodes


def _render_tree(result: Value, width: int) -> str:
    arguments = [*node.args for node in sort_topologically(result)]
    use_counts = Counter(arg for arg in arguments if isinstance(arg, Value))
    reference_labels: dict[Value, str] = {}
    visited: set[Value] = set()
    rows = [["", gettext("data"), gettext("grad")]]
    max_indent = max(4, width - 48)

    # A subtree too deep for the width becomes a new root below. The dict is an ordered set.
    roots = {result: None}
    while roots and len(rows) <= MAX_LINES:
        if visited:
            rows.append(["", "", ""])
        stack: list[tuple[Number, str, str]] = [(next(iter(roots)), "", "")]
        while stack and len(rows) <= MAX_LINES:
            node, prefix, indent = stack.pop()
            if not isinstance(node, Value):
                rows.append([f"{prefix}{format_short(float(node))}", "", ""])
                continue
            is_deferred = len(indent) > max_indent and node.op is not None and node not in visited
            if use_counts[node] > 1 or is_deferred:
                reference_labels.setdefault(node, f"[{len(reference_labels) + 1}]")
            label = f"{prefix}{_format_label(node)} {reference_labels.get(node, '')}".rstrip()
            if is_deferred:
                roots[node] = None
                label += " " + gettext("below")
            elif node not in visited:
                visited.add(node)
                roots.pop(node, None)
                for i, arg in enumerate(reversed(node.args)):
                    branch, continuation = ("+-- ", "|   ") if i else ("'-- ", "    ")
                    stack.append((arg, indent + branch, indent + continuation))
            elif node.op:
                label += " " + gettext("above")
            rows.append([label, format_fixed(node.data), format_fixed(node.grad)])

    notes = []
    if reference_labels:
        notes.append(
            gettext(
                "The same [number] marks the same node, which is used twice or is continued below."
            )
        )
    if omitted_count := len({result, *use_counts}) - len(visited):
        template = "Truncated at {maximum} lines: {n} more nodes not shown."
        notes.append(gettext(template, maximum=f"{MAX_LINES:,}", n=f"{omitted_count:,}"))
    table = format_table(rows, width, left_columns=1)
    return "\n\n".join([table, *(wrap_text(note, width, " ") for note in notes)])


def _format_label(node: Value) -> str:
    if node.op is None:
        return escape_text(node.name) or gettext("value")
    symbol = OPERATOR_SYMBOLS.get(node.op)
    operation = f"({symbol})" if symbol else escape_text(node.op.name)
    return f"{escape_text(node.name)} = {operation}" if node.name else operation
