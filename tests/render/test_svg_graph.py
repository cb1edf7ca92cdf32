"""The SVG figure of the computation graph of a Value (an autograd scalar)."""

from random import Random

from minineuron import Value, draw

from ..helpers import TestCase, create_random_expression
from ..output_parsers import find_elements, find_text_layout_errors, find_texts, parse_numbers


def parse_edges(svg):
    """Return (source, destination) for each arrow, from top to bottom at each destination."""
    texts, boxes = find_elements(svg, "text"), []
    names = [element.text for element in texts if element.get("font-weight")]
    for name, rect in zip(names, find_elements(svg, "rect")[1:], strict=True):
        boxes.append((name, *(float(rect.get(key)) for key in ("x", "y", "width", "height"))))

    def find_box(x, y):
        for name, left, top, width, height in boxes:
            if left - 1 <= x <= left + width + 1 and top <= y <= top + height:
                return name
        return None

    paths = [parse_numbers(e.get("d")) for e in find_elements(svg, "path") if e.get("stroke")]
    starts, edges = {(*path[-2:],): (*path[:2],) for path in paths}, []
    for (x, y), start in sorted(starts.items()):
        if destination := find_box(x + 14, y):  # The arrowhead spans the 14 pixels to its box.
            while not find_box(*start):
                start = starts[start]
            edges.append((find_box(*start), destination))
    return edges


class GraphSvg(TestCase):
    def test_each_node_shows_its_data_and_gradient_at_the_time_of_drawing(self):
        x = Value(3, "x")
        y = x * x
        y.backward()
        figure = draw(y)
        x.data = x.grad = 0.0
        self.assertEqual(
            find_texts(figure.svg), ["(*)", "data 9", "grad 1", "x", "data 3", "grad 6"]
        )

    def test_the_edges_enter_each_operation_in_the_order_of_its_arguments(self):
        x = Value(3, "x")
        expected = [("x", "sin"), ("2", "(/)"), ("sin", "(/)"), ("(/)", "(-)"), ("x", "(-)")]
        self.assertEqual(parse_edges(draw(2 / x.sin() - x).svg), expected)

    def test_no_text_elements_overlap(self):
        rng = Random(8)
        for _ in range(30):
            expression = create_random_expression(rng, depth=3)
            with self.subTest(expression):
                result = eval(expression, {name: Value(0.5, name) for name in "xyz"})
                result.backward()
                self.assertEqual(find_text_layout_errors(draw(result).svg), [])

    def test_a_name_is_escaped(self):
        self.assertIn("<a&\\x1b>", find_texts(draw(Value(1, "<a&\x1b>")).svg))

    def test_a_graph_of_over_100_nodes_is_text_only(self):
        y = Value(1)
        for _ in range(99):
            y = y.sin()
        self.assertEqual(find_texts(draw(y).svg).count("sin"), 99)
        self.assertIsNone(draw(y.sin()).svg)
